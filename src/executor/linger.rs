//! A worker that keeps up with a stream would come back for every few jobs, and take the lock's cache line from the
//! submitter each time. Standing back for a moment lets a batch build up, which makes both several times faster.

use super::state::State;

/// A batch that makes the trip to the lock negligible.
const GOOD_BATCH: u64 = 512;
/// About what a submit takes.
const NS_PER_JOB: u64 = 8;
/// Fewer arrivals than this during a wait mean that there is no stream.
const LEAST_ARRIVALS: u64 = 4;

#[derive(Default)]
pub struct Linger {
    streaming: bool,
    /// The pool's count of accepted tasks, if the last visit ended in a wait.
    waited_from: Option<u64>,
}

impl Linger {
    /// How long the worker should wait before it looks again, if at all. It never waits twice in a row, and never for a
    /// lone task. `contended` says that it found the lock held.
    pub fn advise(&mut self, state: &mut State, contended: bool, spin_ns: u64) -> Option<u64> {
        if let Some(accepted) = self.waited_from.take() {
            self.streaming = state.accepted - accepted >= LEAST_ARRIVALS;
            return None;
        }
        if !(self.streaming || contended) || spin_ns == 0 {
            return None;
        }
        let queued = state.queue.len() as u64;
        let missing = GOOD_BATCH.min(state.limits.capacity / 2).saturating_sub(queued);
        if missing < LEAST_ARRIVALS || !(self.streaming || queued > 1) {
            return None;
        }
        self.waited_from = Some(state.accepted);
        Some(spin_ns.min(missing * NS_PER_JOB))
    }
}
