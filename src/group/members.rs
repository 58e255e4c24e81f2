//! What a group's lock guards.

use super::outcomes::Outcomes;
use crate::{
    error::{Result, invalid},
    executor::Ticket,
    sync::Arc,
};
use std::{collections::VecDeque, mem};

/// How many spent tickets an open group keeps for its next members: enough for a stream to need no new ones.
const MOST_SPENT: usize = 1024;
/// How far ahead of the next ticket to be reused to fetch. A worker wrote to it last.
const PREFETCH_TICKETS: usize = 6;

#[derive(Default)]
pub struct Members {
    /// Accepted and not yet settled, less those for whom there are passes. It is 0 only when every member is settled.
    pub outstanding: usize,
    /// Every queued member, oldest first, and some that have since been claimed.
    list: VecDeque<Arc<Ticket>>,
    /// How many at the start of the list are known to be claimed.
    claimed: usize,
    pub first_failure: i32,
    pub any_cancelled: bool,
    /// Whether anyone, and any helper, has begun to wait since the last notification.
    pub awaited: bool,
    pub helper_waits: bool,
    is_closed: bool,
    /// `Some` in a collecting group.
    pub outcomes: Option<Outcomes>,
}

impl Members {
    pub fn new(outcomes: Option<Outcomes>) -> Self {
        Self { outcomes, ..Self::default() }
    }

    pub fn listed(&self) -> usize {
        self.list.len()
    }

    #[inline]
    pub fn list(&mut self, ticket: &Arc<Ticket>) -> Result {
        self.list.try_reserve(1)?;
        self.list.push_back(ticket.clone());
        Ok(())
    }

    #[inline]
    pub fn oldest_queued(&mut self) -> Option<&Arc<Ticket>> {
        while !self.list.get(self.claimed)?.is_queued() {
            self.claimed += 1;
        }
        self.list.get(self.claimed)
    }

    /// Takes the oldest ticket off the list, if it has been claimed.
    #[inline]
    pub fn take_claimed(&mut self) -> Option<Arc<Ticket>> {
        if self.list.front()?.is_queued() {
            return None;
        }
        self.list.get(PREFETCH_TICKETS).map(Ticket::prefetch);
        self.claimed = self.claimed.saturating_sub(1);
        self.list.pop_front()
    }

    /// Whether a member that is not settled may have left the queue.
    #[inline]
    pub fn any_started(&mut self, passes: usize) -> bool {
        self.oldest_queued();
        let mut rest = self.list.range(self.claimed..);
        rest.len() != self.outstanding + passes || rest.any(|member| !member.is_queued())
    }

    /// Keeps memory in proportion to the members outstanding, for whom there must be no passes.
    #[inline]
    pub fn prune(&mut self) {
        let most = 2 * self.outstanding + if self.is_closed { 0 } else { MOST_SPENT };
        if self.list.len() > most {
            self.prune_to(most);
        }
    }

    #[cold]
    fn prune_to(&mut self, most: usize) {
        while self.list.len() > most && self.take_claimed().is_some() {}
        if self.list.len() > 2 * most {
            self.list.retain(|ticket| ticket.is_queued());
            self.claimed = 0;
        }
        if self.outstanding == 0 && self.list.capacity() > 8 * MOST_SPENT {
            (self.list, self.claimed) = Default::default();
        }
    }

    /// Returns what nobody needs any more, to be dropped outside the lock. `prune` sees to members still to end.
    pub fn close(&mut self) -> impl Sized + use<> {
        self.is_closed = true;
        let spent = (self.outstanding == 0).then(|| (mem::take(&mut self.list), mem::take(&mut self.claimed)));
        (spent, self.outcomes.take())
    }

    pub fn outcomes(&mut self) -> Result<&mut Outcomes> {
        self.outcomes.as_mut().ok_or_else(|| invalid("the group was made without TP_GROUP_COLLECT"))
    }
}
