//! A worker that keeps up with a stream would come back for every few jobs, and take the lock's cache line from the
//! submitter each time. Standing back for a moment lets a batch build up, which makes both several times faster.

use super::state::State;
use crate::sync::{AtomicBool, Relaxed};

/// A batch that makes the trip to the lock negligible.
const GOOD_BATCH: u64 = 2048;
/// About what a submit takes.
const NS_PER_JOB: u64 = 8;
/// The first wait. Each one that sees a stream doubles the next, so that a short burst is not held up for long.
const FIRST_WAIT_NS: u64 = 1_000;
/// Tasks that arrive further apart than this are not a stream: a worker can take them one by one.
const WIDEST_GAP_NS: u64 = 500;

/// Set by a thread that has begun to wait for tasks: no more will come from it. Relaxed: it is only advice.
#[derive(Default)]
pub struct Hurry(AtomicBool);

impl Hurry {
    #[inline]
    pub fn set(&self) {
        if !self.is_set() {
            self.0.store(true, Relaxed);
        }
    }

    #[inline]
    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }
}

#[derive(Default)]
pub struct Linger {
    /// 0 outside a stream.
    next_wait_ns: u64,
    /// If the last visit ended in a wait: the pool's count of accepted tasks then, and the wait's length.
    last_wait: Option<(u64, u64)>,
}

impl Linger {
    /// How long the worker should wait before it looks again, if at all. It never waits twice in a row, and never for a
    /// lone task or in a hurry. `contended` says that it found the lock held.
    pub fn advise(&mut self, state: &mut State, contended: bool, hurry: &Hurry, spin_ns: u64) -> Option<u64> {
        let in_stream = self.next_wait_ns > 0;
        if !(in_stream || contended || self.last_wait.is_some()) {
            return None;
        }
        if hurry.is_set() {
            hurry.0.store(false, Relaxed);
            *self = Self::default();
            return None;
        }
        if let Some((accepted, ns)) = self.last_wait.take() {
            let is_stream = (state.accepted - accepted).saturating_mul(WIDEST_GAP_NS) > ns;
            self.next_wait_ns = if is_stream { FIRST_WAIT_NS.max(2 * ns) } else { 0 };
            return None;
        }
        let queued = state.queue.len_of_first_priority() as u64;
        let missing = GOOD_BATCH.min(state.limits.capacity / 2).saturating_sub(queued);
        let ns = self.next_wait_ns.max(FIRST_WAIT_NS).min(missing * NS_PER_JOB).min(spin_ns);
        if ns == 0 || !(in_stream || queued > 1) {
            return None;
        }
        self.last_wait = Some((state.accepted, ns));
        Some(ns)
    }
}
