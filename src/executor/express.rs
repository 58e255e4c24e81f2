//! The submit that a stream repeats. The lock's atomic instruction waits for every store around it, so this path makes
//! as few as it can. It decides nothing: the last full admission leaves word of how long its answer holds, and anyone
//! else who takes the lock withdraws it.

use super::{Executor, WhenFull, state::State};
use crate::{
    os::sanitizer,
    task::{Batch, Task},
};

/// A batch releases the lock this often, to let workers and other submitters in.
const BATCH_SLICE: usize = 256;

/// The word that was left.
#[derive(PartialEq)]
pub struct Express {
    /// While the queue is shorter than this, a submit need only push.
    below: u64,
    /// The pool is saturated, and its policy is to run the task on the caller.
    runs_on_caller: bool,
}

impl Express {
    pub const CLOSED: Self = Self { below: 0, runs_on_caller: false };
}

pub enum Attempt {
    Queued,
    /// Accepted: [`Executor::run_inline`] must follow. The task may free the pool, hence the reference.
    RunsOnCaller(Executor),
    /// Nothing has happened, and [`Executor::execute`] must follow.
    Missed,
}

impl State {
    /// Follows an enqueue, after which no worker needs waking, and only the queue's length can change the route.
    #[inline]
    pub fn open_express(&mut self) {
        if !(self.may_grow_instead_of_queueing() || self.timing || sanitizer::is_present()) {
            self.express.below = self.limits.capacity;
        }
    }

    /// Follows a refusal that the pool's policy turns into a run on the caller. With a chunk on loan, workers could
    /// make room unseen.
    pub fn open_express_to_caller(&mut self) {
        let is_at_max = self.crew.workers >= self.limits.sizes.max;
        self.express.runs_on_caller = is_at_max && !self.queue.has_loan() && !sanitizer::is_present();
    }

    /// Tells whether it took any of the batch.
    #[inline]
    pub fn try_express_batch(&mut self, batch: &mut Batch<'_>) -> bool {
        let mut pushed = 0;
        while let Ok(Some(Task { call, priority })) = batch.first() {
            let room = self.queue.simple_room(priority, self.express.below).min(BATCH_SLICE - pushed);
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
    #[inline(always)]
    pub fn try_express(&self, task: Task, when_full: WhenFull) -> Attempt {
        let Some(mut state) = self.state.try_lock() else { return Attempt::Missed };
        if state.queue.simple_room(task.priority, state.express.below) > 0 {
            state.queue.push_simply(task);
            state.accepted += 1;
            return Attempt::Queued;
        }
        if state.express.runs_on_caller && matches!(when_full, WhenFull::ApplyPolicy) {
            state.accepted += 1;
            state.totals.rejected += 1;
            state.totals.caller_ran += 1;
            return Attempt::RunsOnCaller(self.clone());
        }
        Attempt::Missed
    }
}
