//! The pool's side of the scheduler. A ticket can be deferred and given up again without the pool's lock: the
//! scheduler's own lock guards the counts, and its thread, which stays while it holds a ticket, delays termination.

use super::{Executor, Outcome, Repeat, RunState, Ticket, job::Work, tally::Counter};
use crate::{
    error::{Error, Result},
    sync::{Arc, Deadline},
    task::Task,
};

/// Keeps tickets until they are due. It may call the pool with its own lock held; the pool never does the reverse.
pub trait Scheduler: Send + Sync {
    /// If it accepts the task, it shows `accepted` the ticket before that can fall due.
    fn schedule(
        &self,
        executor: &Executor,
        task: Task,
        due: Deadline,
        repeat: Repeat,
        accepted: &dyn Fn(&Arc<Ticket>),
    ) -> Result;
    /// The body of the thread that [`Executor::start_scheduler_thread`] starts.
    fn serve(&self, executor: &Executor);
    /// Discards the ticket if it is still waiting here. Else interrupts it, so that it does not come back, and returns
    /// a reference that was made before that.
    fn cancel(&self, ticket: &Arc<Ticket>) -> Option<Arc<Ticket>>;
    /// Takes a repeating ticket back after a run, unless it has been interrupted or the pool is shut down.
    fn rearm(&self, executor: &Executor, ticket: &Arc<Ticket>) -> bool;
    /// A repeating ticket has ended for good.
    fn forget_repeating(&self, executor: &Executor);
    /// The pool's run state or keep-alive has changed.
    fn review(&self, executor: &Executor);
    /// The pool is being freed: queue what is due and discard the rest.
    fn close(&self, executor: &Executor);
}

/// Written only under the scheduler's lock.
#[derive(Default)]
pub struct Deferrals {
    pub accepted: Counter,
    pub held: Counter,
    pub discarded: Counter,
}

/// Called under the scheduler's lock. A shutdown takes that lock after it has changed the run state, so it finds every
/// ticket that was deferred in time.
impl Executor {
    /// Accepts a ticket that the scheduler will hold.
    #[inline]
    pub fn defer(&self) -> Result {
        self.orderings.before_callbacks();
        if !self.defer_again() {
            return self.lock().refuse_if_shut_down();
        }
        self.deferrals.accepted.add(1);
        Ok(())
    }

    /// Lets the scheduler hold a repeating ticket again, unless the pool is shut down.
    #[inline]
    pub fn defer_again(&self) -> bool {
        let is_running = !self.has_reached(RunState::Shutdown);
        self.deferrals.held.add(is_running.into());
        is_running
    }

    /// Queues a deferred ticket whatever the capacity. [`Self::staff_for_queue`] must follow.
    pub fn enqueue_deferred(&self, ticket: &Arc<Ticket>) -> Result {
        let mut state = self.lock();
        if state.run_state >= RunState::Stop {
            return Err(Error::ShutDown);
        }
        state.enqueue(Work::tracked(ticket.clone()), |state, work| {
            self.deferrals.held.subtract(1);
            state.stamp(work);
            Ok(())
        })?;
        if state.crew.workers == 0 {
            state.announce();
        }
        drop(state);
        ticket.wake_helpers();
        Ok(())
    }

    /// Begins to discard a deferred ticket, and tells whether [`Self::finish_giving_up`] must follow. With no callback
    /// to make, it is over at once.
    #[inline]
    #[must_use]
    pub fn give_up(&self, ticket: &Ticket) -> bool {
        self.deferrals.held.subtract(1);
        self.deferrals.discarded.add(1);
        let has_callbacks = ticket.task.call.has_discard() || self.config.hooks.on_discard.is_set() || ticket.repeats();
        if has_callbacks {
            self.lock_leaving_forks().dropping += 1;
        } else {
            ticket.settle(Outcome::CANCELLED);
        }
        has_callbacks
    }
}

/// Called with no lock held.
impl Executor {
    pub fn finish_giving_up(&self, ticket: &Arc<Ticket>) {
        self.finish_discarding(ticket.task, Some(ticket), Outcome::CANCELLED);
    }

    /// Fails if queued tasks are left with no thread.
    pub fn staff_for_queue(&self) -> Result {
        self.staff(self.lock())
    }
}
