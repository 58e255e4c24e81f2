//! The submit that a stream repeats. The lock's atomic instruction waits for every store around it, so this path makes
//! as few as it can. It decides nothing: the last full admission leaves word of how long its answer holds, and anyone
//! else who takes the lock withdraws it.

use super::{Executor, state::State};
use crate::{
    os::sanitizer,
    task::{Batch, Task},
};

/// A batch releases the lock this often, to let workers and other submitters in.
const BATCH_SLICE: usize = 256;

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
        let is_simple = self.queue.simple_room(task.priority, self.express_below) > 0;
        if is_simple {
            self.queue.push_simply(task);
            self.accepted += 1;
        }
        is_simple
    }

    /// Tells whether it took any of the batch.
    #[inline]
    pub fn try_express_batch(&mut self, batch: &mut Batch<'_>) -> bool {
        let mut pushed = 0;
        while let Ok(Some(Task { call, priority })) = batch.first() {
            let room = self.queue.simple_room(priority, self.express_below).min(BATCH_SLICE - pushed);
            if room == 0 {
                break;
            }
            let args = batch.take_alike(room);
            pushed += args.len();
            self.queue.push_alike(priority, call.functions(), args);
        }
        self.accepted += pushed as u64;
        pushed > 0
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
