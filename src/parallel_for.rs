//! Parallel loops. The caller and any free workers take ranges from one shared cursor.

use crate::{
    error::{Error, Result},
    executor::{Errand, Executor},
    os::sanitizer,
    sync::{AcqRel, Acquire, Arc, AtomicBool, AtomicUsize, Deadline, Event, Relaxed, now},
    task::RangeCall,
};
use std::ops::Range;
use unsize::{CoerceUnsize, Coercion};

/// With an automatic grain, ranges grow until they take about this long, which makes claiming them negligible.
const GOOD_RANGE_NS: u64 = 16_000;

struct Loop {
    body: RangeCall,
    end: usize,
    /// 0 for automatic.
    grain: usize,
    /// The threads that may take part.
    threads: usize,
    /// Relaxed: it only divides up the indices.
    next: AtomicUsize,
    /// Indices neither done nor abandoned. Each AcqRel subtraction pairs with the caller's Acquire load.
    unfinished: AtomicUsize,
    /// Relaxed: published by the subtraction that follows it.
    failed: AtomicBool,
    finished: Event,
}

pub fn run(executor: &Executor, indices: Range<usize>, grain: usize, body: RangeCall) -> Result {
    let len = indices.len();
    if len == 0 {
        return Ok(());
    }
    let other_ranges = (len - 1) / grain.max(1);
    let workers = (executor.errand_workers() as usize).min(other_ranges);
    let shared = Arc::try_new(Loop {
        body,
        end: indices.end,
        grain,
        threads: workers + 1,
        next: AtomicUsize::new(indices.start),
        unfinished: AtomicUsize::new(len),
        failed: AtomicBool::new(false),
        finished: Event::default(),
    })?;
    sanitizer::release(&shared.body);
    let key = shared.finished.key();
    if workers == 0 {
        shared.take_part(executor, false);
    } else {
        executor.share(shared.clone().unsize(Coercion!(to dyn Errand)), workers as u32);
    }
    if shared.unfinished.load(Acquire) > 0 {
        if executor.is_inherited() {
            return Err(Error::Forked);
        }
        shared.finished.wait(key, Deadline::NEVER, executor.spin_ns())?;
    }
    sanitizer::acquire(&shared.finished);
    if shared.failed.load(Relaxed) { Err(Error::Failed) } else { Ok(()) }
}

impl Loop {
    /// An automatic range is never more than a small share of what is left, in case the costly indices lie ahead.
    fn claim(&self, wanted: usize) -> Option<Range<usize>> {
        let end_from = |start: usize| {
            let left = self.end - start;
            start + wanted.min(if self.grain == 0 { left.div_ceil(4 * self.threads) } else { left })
        };
        let start = self.next.fetch_update(Relaxed, Relaxed, |start| (start < self.end).then(|| end_from(start)));
        start.ok().map(|start| start..end_from(start))
    }
}

impl Errand for Loop {
    fn is_open(&self) -> bool {
        self.next.load(Relaxed) < self.end
    }

    fn take_part(&self, executor: &Executor, on_worker: bool) {
        sanitizer::acquire(&self.body);
        let (mut wanted, mut accounted) = (self.grain.max(1), 0);
        let mut started_at = now();
        while let Some(range) = self.claim(wanted) {
            let len = range.len();
            accounted += len;
            if executor.run_as_task(None, on_worker, || self.body.run(range)) != 0 {
                self.failed.store(true, Relaxed);
                accounted += self.end - self.next.swap(self.end, Relaxed);
            }
            if self.grain == 0 {
                let took = now() - started_at;
                started_at += took;
                wanted = len.saturating_mul((4 * GOOD_RANGE_NS / took.max(1)).clamp(1, 32) as usize).div_ceil(4);
            }
        }
        if accounted > 0 {
            sanitizer::release(&self.finished);
            if self.unfinished.fetch_sub(accounted, AcqRel) == accounted {
                self.finished.notify();
            }
        }
    }
}
