//! What the pool carries from a submitter to a worker.

use super::Ticket;
use crate::{
    sync::Arc,
    task::{Call, Priority, Task},
};

/// A queue entry.
pub enum Job {
    Plain(Call),
    /// Others can claim a ticket where it stands, which leaves this entry dead. The number is the ticket's turn in the
    /// queue that this entry was made for.
    Tracked(Arc<Ticket>, u32),
}

impl Job {
    #[inline]
    pub fn ticket(&self) -> Option<&Arc<Ticket>> {
        match self {
            Self::Plain(_) => None,
            Self::Tracked(ticket, _) => Some(ticket),
        }
    }
}

/// A job outside the queue, with what its place in the queue would have said about it.
pub struct Work {
    pub job: Job,
    pub priority: Priority,
    /// When it was admitted, if the pool records timing.
    pub admitted_at: u64,
}

impl Work {
    #[inline]
    pub fn plain(task: Task) -> Self {
        Self { job: Job::Plain(task.call), priority: task.priority, admitted_at: 0 }
    }

    #[inline]
    pub fn tracked(ticket: Arc<Ticket>) -> Self {
        Self { priority: ticket.task.priority, job: Job::Tracked(ticket, 0), admitted_at: 0 }
    }

    #[inline]
    pub fn task(&self) -> Task {
        match &self.job {
            Job::Plain(call) => Task { call: *call, priority: self.priority },
            Job::Tracked(ticket, _) => ticket.task,
        }
    }

    #[inline]
    pub fn mark_queued(&mut self) {
        if let Job::Tracked(ticket, turn) = &mut self.job {
            *turn = ticket.mark_queued();
        }
    }

    pub fn is_void(&self) -> bool {
        self.job.ticket().is_some_and(|ticket| ticket.is_void())
    }
}
