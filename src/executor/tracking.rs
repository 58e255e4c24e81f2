//! What the layers above can do with a ticket. Workers, helpers and cancellers all claim a queued ticket under the lock
//! that covers its entry, so exactly one of them gets it.

use super::{Desk, Executor, Outcome, Ticket};
use crate::sync::{Arc, Relaxed};

#[derive(PartialEq)]
pub enum Help {
    Ran,
    /// Someone else has claimed it, or it is not due.
    NotQueued,
    /// No task may start now. The ticket's helpers are woken when that changes.
    Refused,
}

impl Desk<'_> {
    /// Runs a queued ticket on this worker.
    pub fn help(&self, ticket: &Arc<Ticket>) -> Help {
        if let Some(fork) = self.claim_fork(ticket) {
            self.run_fork(fork);
            return Help::Ran;
        }
        let mut state = self.executor.lock_leaving_forks();
        if ticket.is_forked() {
            state.gather_forks();
        }
        if !state.may_start_tasks() {
            state.helper_refused = true;
            return Help::Refused;
        }
        if !state.queue.withdraw(ticket) {
            return Help::NotQueued;
        }
        state.admit_blocked();
        drop(state);
        self.executor.run_ticket(self.seat, ticket, ticket.admitted_at.load(Relaxed));
        Help::Ran
    }
}

impl Executor {
    /// Tells whether the ticket was queued, and so has been discarded.
    pub fn discard_if_queued(&self, ticket: &Arc<Ticket>) -> bool {
        let mut state = self.lock();
        let was_queued = state.queue.withdraw(ticket);
        if was_queued {
            state.admit_blocked();
            self.discard(state, ticket.task, Some(ticket), Outcome::CANCELLED);
        }
        was_queued
    }

    /// A watcher has been cancelled: turns its blocked submitters away and wakes its running tasks.
    pub fn spread_cancellation(&self) {
        self.lock().release_void_blocked();
        self.deliver_interrupts();
    }
}
