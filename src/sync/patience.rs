use super::{per_thread, poll};
use std::cell::Cell;

/// Decides whether polling is worth its CPU time. Each poll that finds nothing doubles the number of waits that
/// then go straight to sleep, and each that finds something halves it.
#[derive(Clone, Copy)]
pub struct Patience {
    misses: u8,
    skips_left: u8,
}

impl Patience {
    pub const FRESH: Self = Self { misses: 0, skips_left: 0 };
    /// As after a long run of misses.
    pub const WARY: Self = Self { misses: Self::MOST_MISSES, skips_left: 1 << (Self::MOST_MISSES - 1) };
    const MOST_MISSES: u8 = 7;

    /// Whether this wait should poll. If so, `record` must follow.
    pub fn will_poll(&mut self) -> bool {
        let skips_left = self.skips_left;
        self.skips_left = skips_left.saturating_sub(1);
        skips_left == 0
    }

    pub fn record(&mut self, found: bool) {
        self.misses = if found { self.misses.saturating_sub(1) } else { Self::MOST_MISSES.min(self.misses + 1) };
        self.skips_left = if found { 0 } else { (1 << (self.misses - 1)) - 1 };
    }

    pub fn poll_on_this_thread(budget_ns: u64, stride: u32, done: impl FnMut() -> bool) -> bool {
        per_thread!(static PATIENCE: Cell<Patience> = Cell::new(Patience::FRESH));
        budget_ns > 0
            && PATIENCE.with(|kept| {
                let mut patience = kept.get();
                let found = patience.will_poll() && {
                    let found = poll(budget_ns, stride, done);
                    patience.record(found);
                    found
                };
                kept.set(patience);
                found
            })
    }
}

#[cfg(test)]
mod tests {
    use super::Patience;

    fn polls_among(waits: usize, patience: &mut Patience, found: bool) -> usize {
        (0..waits).filter(|_| patience.will_poll().then(|| patience.record(found)).is_some()).count()
    }

    #[test]
    fn polling_becomes_rare_while_it_fails_and_returns_when_it_works() {
        let mut patience = Patience::FRESH;
        polls_among(1000, &mut patience, false);
        assert_eq!(polls_among(640, &mut patience, false), 10);
        polls_among(64, &mut patience, true);
        assert_eq!(polls_among(100, &mut patience, true), 100);
    }
}
