//! The submit that a stream repeats. The lock's atomic instruction waits for every store around it, so this path makes
//! as few as it can. It decides nothing: the last full admission leaves word of how long its answer holds, and anyone
//! else who takes the lock withdraws it.

use super::{Executor, state::State};
use crate::{os::sanitizer, task::Task};

impl State {
    /// Follows an enqueue, after which no worker needs waking, and only the queue's length can change the route.
    #[inline]
    pub fn open_express(&mut self) {
        if !(self.may_grow_instead_of_queueing() || self.timing || sanitizer::is_present()) {
            self.express_below = self.limits.capacity;
        }
    }

    #[inline(always)]
    pub fn try_express(&mut self, task: Task) -> bool {
        let pushed = self.queue.push_if_simple(task, self.express_below);
        self.accepted += u64::from(pushed);
        pushed
    }
}

impl Executor {
    /// If this returns false nothing has happened, and [`Self::execute`] must follow.
    #[inline(always)]
    pub fn try_express(&self, task: Task) -> bool {
        let Some(mut state) = self.state.try_lock() else { return false };
        state.try_express(task)
    }
}
