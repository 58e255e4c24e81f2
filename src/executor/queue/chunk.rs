use super::slots::Slots;
use crate::{
    error::Result,
    executor::{
        Ticket,
        job::{Job, Work},
    },
    os::memory,
    sync::{Arc, Relaxed},
    task::Priority,
};
use std::{collections::VecDeque, mem};

/// Small enough to stay in cache while a stream cycles through a few of them.
const SMALL: u16 = 1 << 12;
/// Large enough that giving its pages back is worth a system call.
const LARGE: u16 = 1 << 14;

/// A run of entries that moves between submitters and workers as a whole.
#[derive(Default)]
#[repr(C)]
pub struct Chunk {
    /// In a pool that records no timing, plain jobs may be pushed and popped here directly.
    pub slots: Slots,
    /// When each plain job was admitted; tickets carry their own time. Unallocated without timing.
    times: VecDeque<u64>,
}

impl Chunk {
    pub fn for_backlog(backlog: usize, timing: bool) -> Result<Self> {
        let capacity = if backlog < 4 * usize::from(LARGE) { SMALL } else { LARGE };
        let mut chunk = Self { slots: Slots::with_capacity(capacity)?, times: VecDeque::new() };
        chunk.times.try_reserve_exact(if timing { capacity.into() } else { 0 })?;
        if backlog >= SMALL.into() {
            chunk.slots.populate_pages();
        }
        Ok(chunk)
    }

    /// Frees an empty chunk.
    pub fn free(mut self) {
        if self.is_large() {
            self.slots.release_pages();
            memory::release(Vec::from(self.times).spare_capacity_mut());
        }
    }

    /// Takes the buffers out of an empty chunk, if it has any.
    #[inline]
    pub fn take_if_spent(&mut self) -> Option<Self> {
        (self.is_empty() && self.room() > 0).then(|| mem::take(self))
    }

    pub fn is_large(&self) -> bool {
        self.slots.capacity() >= LARGE.into()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    #[inline]
    pub fn room(&self) -> usize {
        self.slots.room()
    }

    pub fn live_tickets(&self) -> impl Iterator<Item = &Arc<Ticket>> {
        self.slots.tickets().filter_map(|(ticket, is_live)| ticket.filter(|_| is_live))
    }

    #[inline]
    pub fn push(&mut self, Work { job, admitted_at, .. }: Work) {
        match &job {
            Job::Plain(_) if self.times.capacity() == 0 => {}
            Job::Plain(_) => self.times.push_back(admitted_at),
            Job::Tracked(ticket, _) => ticket.admitted_at.store(admitted_at, Relaxed),
        }
        self.slots.push(job);
    }

    pub fn append(&mut self, other: &mut Self) {
        while let Some(job) = other.slots.pop() {
            self.slots.push(job);
        }
        self.times.append(&mut other.times);
    }

    /// Claims the first live job. This and `evict` add the dead entries that they remove to `swept`.
    #[inline]
    pub fn pop(&mut self, priority: Priority, swept: &mut usize) -> Option<Work> {
        loop {
            let job = self.slots.pop()?;
            if let Some(work) = self.claim(job, priority, swept) {
                return Some(work);
            }
        }
    }

    /// Claims the first live job that is not a timer.
    pub fn evict(&mut self, priority: Priority, swept: &mut usize) -> Option<Work> {
        loop {
            let is_timer = |ticket: &Arc<Ticket>| ticket.booking().is_some();
            let position =
                self.slots.tickets().position(|(ticket, is_live)| !(is_live && ticket.is_some_and(is_timer)))?;
            let job = self.slots.remove(position)?;
            if let Some(work) = self.claim(job, priority, swept) {
                return Some(work);
            }
        }
    }

    /// `job` was just removed, with no plain job ahead of it.
    #[inline(always)]
    fn claim(&mut self, job: Job, priority: Priority, swept: &mut usize) -> Option<Work> {
        let admitted_at = match &job {
            Job::Plain(_) => self.times.pop_front().unwrap_or(0),
            Job::Tracked(ticket, turn) if ticket.turn() != *turn => {
                *swept += 1;
                return None;
            }
            Job::Tracked(ticket, _) => {
                ticket.mark_claimed();
                ticket.admitted_at.load(Relaxed)
            }
        };
        Some(Work { job, priority, admitted_at })
    }
}
