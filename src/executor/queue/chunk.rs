use crate::{
    error::Result,
    executor::{
        Ticket,
        job::{Job, Work},
    },
    os::memory::{self, CACHE_LINE},
    sync::Relaxed,
    task::{Call, Priority},
};
use std::{collections::VecDeque, mem};

/// Small enough to stay in cache while a stream cycles through a few of them.
const SMALL: usize = 1 << 12;
/// Large enough that giving its pages back is worth a system call.
const LARGE: usize = 1 << 14;

/// How far ahead to fetch. A line that another core touched last takes as long to come as dozens of jobs do.
const PREFETCH_BYTES: usize = 1536;
const PREFETCH_TICKETS: usize = 8;

/// A run of entries that never reallocates, and that moves between submitters and workers as a whole.
#[derive(Default)]
#[repr(C)]
pub struct Chunk {
    /// Slots before this one have been taken, and hold nothing that needs dropping. 0 whenever the chunk is empty.
    first: usize,
    slots: Vec<Job>,
    /// When each plain job was admitted; tickets carry their own time. Unallocated without timing.
    times: VecDeque<u64>,
}

impl Chunk {
    pub fn for_backlog(backlog: usize, timing: bool) -> Result<Self> {
        let capacity = if backlog < 4 * LARGE { SMALL } else { LARGE };
        let mut chunk = Self::default();
        chunk.slots.try_reserve_exact(capacity)?;
        chunk.times.try_reserve_exact(if timing { capacity } else { 0 })?;
        if backlog >= SMALL {
            memory::populate(chunk.slots.spare_capacity_mut());
        }
        Ok(chunk)
    }

    /// Frees an empty chunk.
    pub fn free(mut self) {
        if self.is_large() {
            memory::release(self.slots.spare_capacity_mut());
            memory::release(Vec::from(self.times).spare_capacity_mut());
        }
    }

    /// Takes the buffer out of an empty chunk, if it has one.
    #[inline]
    pub fn take_if_spent(&mut self) -> Option<Self> {
        (self.is_empty() && self.room() > 0).then(|| mem::take(self))
    }

    pub fn is_large(&self) -> bool {
        self.slots.capacity() >= LARGE
    }

    #[inline]
    pub fn jobs(&self) -> &[Job] {
        &self.slots[self.first..]
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.slots.len() - self.first
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    #[inline]
    pub fn room(&self) -> usize {
        self.slots.capacity() - self.slots.len()
    }

    #[inline]
    pub fn push(&mut self, Work { job, admitted_at, .. }: Work) {
        match &job {
            Job::Plain(_) if self.times.capacity() == 0 => {}
            Job::Plain(_) => self.times.push_back(admitted_at),
            Job::Tracked(ticket, _) => ticket.admitted_at.store(admitted_at, Relaxed),
        }
        self.push_untimed(job);
    }

    #[inline(always)]
    pub fn push_untimed(&mut self, job: Job) {
        memory::prefetch_to_write(self.slots.as_ptr_range().end, PREFETCH_BYTES);
        self.slots.push(job);
    }

    /// Fetches the slots that `push_untimed` comes to too soon to fetch for itself.
    pub fn prepare_to_push(&self) {
        (0..PREFETCH_BYTES).step_by(CACHE_LINE).for_each(|bytes| memory::prefetch_to_write(self.slots.as_ptr(), bytes));
    }

    pub fn prepare_to_pop(&self) {
        let bytes = PREFETCH_BYTES.min(size_of_val(self.jobs()));
        (0..bytes).step_by(CACHE_LINE).for_each(|bytes| memory::prefetch_to_read(self.jobs().as_ptr(), bytes));
    }

    pub fn append(&mut self, other: &mut Self) {
        self.slots.extend(other.slots.drain(other.first..));
        self.times.append(&mut other.times);
        other.reset_if_empty();
    }

    /// Claims the first job if it is plain and not the last, in a pool that records no timing.
    #[inline(always)]
    pub fn pop_if_simple(&mut self) -> Option<Call> {
        let Some([job @ Job::Plain(call), _, ..]) = self.slots.get(self.first..) else { return None };
        memory::prefetch_to_read(job, PREFETCH_BYTES);
        self.first += 1;
        Some(*call)
    }

    /// Claims the first live job. This and the methods below add the dead entries that they remove to `swept`.
    #[inline]
    pub fn pop(&mut self, priority: Priority, swept: &mut usize) -> Option<Work> {
        while !self.is_empty() {
            if let Some(work) = self.claim_first(priority, swept) {
                return Some(work);
            }
        }
        None
    }

    /// Claims the first live job that is not a timer.
    pub fn evict(&mut self, priority: Priority, swept: &mut usize) -> Option<Work> {
        loop {
            let is_timer = |job: &Job| job.ticket().is_some_and(|ticket| ticket.booking().is_some());
            let position = self.jobs().iter().position(|job| job.is_dead() || !is_timer(job))?;
            self.slots[self.first..][..=position].rotate_right(1);
            if let Some(work) = self.claim_first(priority, swept) {
                return Some(work);
            }
        }
    }

    pub fn sweep(&mut self, swept: &mut usize) {
        self.slots.drain(..mem::take(&mut self.first));
        let before = self.len();
        self.slots.retain(|job| !job.is_dead());
        *swept += before - self.len();
    }

    pub fn sweep_end(&mut self, swept: &mut usize) {
        while self.slots.last().is_some_and(Job::is_dead) {
            self.slots.pop();
            *swept += 1;
        }
        self.reset_if_empty();
    }

    #[inline(always)]
    fn claim_first(&mut self, priority: Priority, swept: &mut usize) -> Option<Work> {
        if let Some(Job::Tracked(ahead, _)) = self.slots.get(self.first + PREFETCH_TICKETS) {
            Ticket::prefetch(ahead);
        }
        let slot = &mut self.slots[self.first];
        memory::prefetch_to_read(slot, PREFETCH_BYTES);
        let job = match slot {
            // Left in place, so that the line is only read.
            Job::Plain(call) => Job::Plain(*call),
            Job::Tracked(..) => mem::replace(slot, Job::Plain(Call::NOTHING)),
        };
        self.first += 1;
        self.reset_if_empty();
        let admitted_at = match &job {
            Job::Plain(_) => self.times.pop_front().unwrap_or(0),
            Job::Tracked(..) if job.is_dead() => {
                *swept += 1;
                return None;
            }
            Job::Tracked(ticket, _) => {
                ticket.next_turn();
                ticket.admitted_at.load(Relaxed)
            }
        };
        Some(Work { job, priority, admitted_at })
    }

    #[inline]
    fn reset_if_empty(&mut self) {
        if self.first == self.slots.len() {
            self.slots.clear();
            self.first = 0;
        }
    }
}
