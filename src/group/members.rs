//! What a group's lock guards.

use super::outcomes::Outcomes;
use crate::{
    error::{Result, invalid},
    executor::Ticket,
    sync::Arc,
};
use std::collections::VecDeque;

#[derive(Default)]
pub struct Members {
    /// Accepted and not yet settled.
    pub outstanding: usize,
    /// Every queued member, oldest first, and some that have since been claimed.
    pub queued: VecDeque<Arc<Ticket>>,
    pub first_failure: i32,
    pub any_cancelled: bool,
    /// `Some` in a collecting group.
    pub outcomes: Option<Outcomes>,
    /// Whether anyone, and any helper, has begun to wait since the last notification.
    pub awaited: bool,
    pub helper_waits: bool,
}

impl Members {
    pub fn oldest_queued(&mut self) -> Option<&Arc<Ticket>> {
        while self.queued.front().is_some_and(|ticket| !ticket.is_queued()) {
            self.queued.pop_front();
        }
        self.queued.front()
    }

    pub fn any_started(&self) -> bool {
        self.queued.len() != self.outstanding || self.queued.iter().any(|member| !member.is_queued())
    }

    /// Keeps memory in proportion to the members outstanding. It also ends the cycle between a group and its tickets.
    pub fn prune(&mut self) {
        self.oldest_queued();
        if self.queued.len() > 2 * self.outstanding + 16 {
            self.queued.retain(|ticket| ticket.is_queued());
        }
        if self.outstanding == 0 && self.queued.capacity() > 1024 {
            self.queued = VecDeque::new();
        }
    }

    pub fn outcomes(&mut self) -> Result<&mut Outcomes> {
        self.outcomes.as_mut().ok_or_else(|| invalid("the group was made without TP_GROUP_COLLECT"))
    }
}
