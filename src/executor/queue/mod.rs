//! The queue: a lane of chunks for each priority, under the pool's lock, and one chunk lent to the workers.
//!
//! The loan is only a cache. Whatever needs a say in the next job taken (a pause, a higher priority, a blocked
//! submitter, a lower maximum) calls [`Queue::recall`], after which workers must ask under the pool's lock.

mod chunk;
mod front;
mod lane;
mod slots;
mod spares;

pub use self::front::Front;
use self::{
    chunk::Chunk,
    lane::{Lane, Lanes},
};
use super::{Ticket, job::Work};
use crate::{
    error::Result,
    sync::Arc,
    task::{Functions, Opaque, Priority, Task},
};
use std::mem;

/// Fewer entries than this are not worth a loan.
const LEAST_LOAN: usize = 4;
/// Fewer dead entries than this are not worth a compaction.
const LEAST_COMPACTION: usize = 64;

#[repr(C)]
pub struct Queue {
    /// Live jobs, counting any that workers have taken from the front since `catch_up`.
    len_at_most: usize,
    lanes: Lanes,
    /// Entries in the front at the last `catch_up`.
    lent: usize,
    /// Their priority; `High` when there are none, so that no push recalls them.
    lent_priority: Priority,
    timing: bool,
    dead: usize,
    front: Arc<Front>,
}

impl Queue {
    pub fn new(front: Arc<Front>, timing: bool) -> Self {
        let lanes = Default::default();
        Self { len_at_most: 0, lent: 0, lent_priority: Priority::High, timing, dead: 0, lanes, front }
    }

    pub fn len(&mut self) -> usize {
        self.catch_up(|_| ());
        self.len_at_most
    }

    pub fn is_empty(&mut self) -> bool {
        self.len() == 0
    }

    pub fn may_have_jobs(&self) -> bool {
        self.len_at_most > 0
    }

    pub fn has_loan(&self) -> bool {
        self.lent > 0
    }

    /// About how many jobs of the highest waiting priority there are: as many as workers could take undisturbed.
    pub fn len_of_first_priority(&mut self) -> usize {
        let len = self.len();
        let lane_len = |priority| self.lanes[priority].len_if_short().unwrap_or(len);
        let first = Priority::ASCENDING.into_iter().rev().map(lane_len).find(|&len| len > 0);
        len.min(self.lent + first.unwrap_or(0))
    }

    /// Reads the workers' progress only when the queue looks full.
    #[inline]
    pub fn is_shorter_than(&mut self, limit: u64) -> bool {
        (self.len_at_most as u64) < limit || (self.len() as u64) < limit
    }

    /// Makes sure that the next `count` pushes of this priority, up to a small chunk of them, need no memory.
    #[inline]
    pub fn reserve(&mut self, priority: Priority, count: usize) -> Result {
        let lane = &mut self.lanes[priority];
        if lane.tail.room() >= count {
            return Ok(());
        }
        lane.extend(|| self.front.spares.take().map_or_else(|| Chunk::for_backlog(self.len_at_most, self.timing), Ok))
    }

    #[inline]
    pub fn push(&mut self, work: Work) {
        let priority = work.priority;
        self.lanes[priority].tail.push(work);
        self.len_at_most += 1;
        self.recall_below(priority);
    }

    /// Keeps workers from taking jobs of a lower priority without the pool's lock.
    #[inline]
    pub fn recall_below(&mut self, priority: Priority) {
        if priority > self.lent_priority {
            self.recall();
        }
    }

    /// How many plain jobs need only be stored, in a pool that records no timing, before the queue may reach `limit`.
    #[inline(always)]
    pub fn simple_room(&self, priority: Priority, limit: u64) -> usize {
        let below_limit = limit.saturating_sub(self.len_at_most as u64);
        if priority > self.lent_priority {
            0
        } else {
            below_limit.min(self.lanes[priority].tail.room() as u64) as usize
        }
    }

    /// There must be `simple_room`.
    #[inline(always)]
    pub fn push_simply(&mut self, Task { call, priority }: Task) {
        self.lanes[priority].tail.slots.push_plain(call);
        self.len_at_most += 1;
    }

    /// There must be `simple_room` for them all.
    #[inline]
    pub fn push_alike(
        &mut self,
        priority: Priority,
        functions: Functions,
        args: impl ExactSizeIterator<Item = Opaque>,
    ) {
        self.len_at_most += args.len();
        self.lanes[priority].tail.slots.push_alike(functions, args);
    }

    /// Claims the next job. With `lend`, workers may take those behind it without the pool's lock.
    pub fn pop(&mut self, lend: bool) -> Option<Work> {
        while self.lent > 0 {
            if let Some(work) = self.front.pop() {
                return Some(work);
            }
            self.catch_up(|_| ());
        }
        if self.len_at_most == 0 {
            return None;
        }
        for priority in Priority::ASCENDING.into_iter().rev() {
            while let Some(chunk) = self.lanes[priority].first(&self.front.spares) {
                let mut swept = 0;
                let work = chunk.pop(priority, &mut swept);
                self.dead -= swept;
                if work.is_some() {
                    self.len_at_most -= 1;
                    if lend && chunk.len() >= LEAST_LOAN {
                        (self.lent, self.lent_priority) = (chunk.len(), priority);
                        chunk.slots.prepare_to_pop();
                        let mut loan = self.front.loan.lock();
                        (loan.chunk, loan.priority) = (mem::take(chunk), priority);
                    }
                    return work;
                }
            }
        }
        None
    }

    /// Takes the loan back.
    #[cold]
    pub fn recall(&mut self) {
        let (mut chunk, priority) = (Chunk::default(), self.lent_priority);
        self.catch_up(|lent| chunk = mem::take(lent.unwrap_or(&mut Chunk::default())));
        if !chunk.is_empty() {
            self.lanes[priority].head = chunk;
            (self.lent, self.lent_priority) = (0, Priority::High);
        }
    }

    /// Claims a ticket wherever it stands, if it is queued. Its place is free at once; its entry goes later.
    pub fn withdraw(&mut self, ticket: &Ticket) -> bool {
        let claimed = self.catch_up(|_| ticket.has_entry().then(|| ticket.mark_claimed()).is_some());
        if claimed {
            let swept = self.lanes[ticket.task.priority].tail.slots.sweep_end();
            self.len_at_most -= 1;
            self.dead = self.dead + 1 - swept;
            if self.dead > self.len_at_most.max(LEAST_COMPACTION) {
                self.compact();
            }
        }
        claimed
    }

    /// Claims the oldest job of the lowest priority, other than a timer or a job above `at_most`.
    pub fn evict(&mut self, at_most: Priority) -> Option<Work> {
        self.recall();
        let mut swept = 0;
        let mut candidates = Priority::ASCENDING.into_iter().filter(|&priority| priority <= at_most);
        let work = candidates.find_map(|priority| self.lanes[priority].evict(priority, &self.front.spares, &mut swept));
        self.dead -= swept;
        self.len_at_most -= usize::from(work.is_some());
        work
    }

    #[cold]
    pub fn compact(&mut self) {
        self.recall();
        let mut swept = 0;
        self.lanes.0.iter_mut().for_each(|lane| lane.compact(&self.front.spares, &mut swept));
        self.dead -= swept;
    }

    pub fn tickets(&mut self) -> impl Iterator<Item = &Arc<Ticket>> {
        self.recall();
        self.lanes.0.iter().flat_map(Lane::chunks).flat_map(Chunk::live_tickets)
    }

    /// Moves the large buffers that a burst left empty to the spares.
    pub fn shed(&mut self) {
        self.lanes.0.iter_mut().for_each(|lane| lane.shed(&self.front.spares));
    }

    /// Accounts for what workers have taken from the front, and runs `then` before they can take more.
    #[inline]
    fn catch_up<R>(&mut self, then: impl FnOnce(Option<&mut Chunk>) -> R) -> R {
        if self.lent == 0 {
            return then(None);
        }
        let mut loan = self.front.loan.lock();
        let swept = mem::take(&mut loan.swept);
        self.len_at_most -= self.lent - loan.chunk.len() - swept;
        self.dead -= swept;
        self.lent = loan.chunk.len();
        if self.lent == 0 {
            self.lent_priority = Priority::High;
        }
        then(Some(&mut loan.chunk))
    }
}
