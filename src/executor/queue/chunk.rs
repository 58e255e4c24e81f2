use crate::{
    error::Result,
    executor::job::{Job, Work},
    os::memory,
    sync::Relaxed,
    task::Priority,
};
use std::{collections::VecDeque, mem};

/// Small enough to stay in cache while a stream cycles through a few of them.
const SMALL: usize = 1 << 10;
/// Large enough that giving its pages back is worth a system call.
const LARGE: usize = 1 << 14;

/// A run of entries that never reallocates, and that moves between submitters and workers as a whole.
#[derive(Default)]
#[repr(C)]
pub struct Chunk {
    jobs: VecDeque<Job>,
    /// When each plain job was admitted; tickets carry their own time. Unallocated without timing.
    times: VecDeque<u64>,
}

impl Chunk {
    pub fn for_backlog(backlog: usize, timing: bool) -> Result<Self> {
        let capacity = if backlog < 4 * LARGE { SMALL } else { LARGE };
        let (mut jobs, mut times) = (Vec::new(), VecDeque::new());
        jobs.try_reserve_exact(capacity)?;
        times.try_reserve_exact(if timing { capacity } else { 0 })?;
        if capacity == LARGE {
            memory::populate(jobs.spare_capacity_mut());
        }
        Ok(Self { jobs: jobs.into(), times })
    }

    /// Frees an empty chunk.
    pub fn free(self) {
        if self.is_large() {
            memory::release(Vec::from(self.jobs).spare_capacity_mut());
            memory::release(Vec::from(self.times).spare_capacity_mut());
        }
    }

    /// Takes the buffer out of an empty chunk, if it has one.
    #[inline]
    pub fn take_if_spent(&mut self) -> Option<Self> {
        (self.is_empty() && self.room() > 0).then(|| {
            // Start again from the cache lines that were used last time.
            self.jobs.clear();
            mem::take(self)
        })
    }

    pub fn is_large(&self) -> bool {
        self.jobs.capacity() >= LARGE
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.jobs.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    #[inline]
    pub fn room(&self) -> usize {
        self.jobs.capacity() - self.jobs.len()
    }

    pub fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.jobs.iter()
    }

    #[inline]
    pub fn push(&mut self, Work { job, admitted_at, .. }: Work) {
        match &job {
            Job::Plain(_) if self.times.capacity() == 0 => {}
            Job::Plain(_) => self.times.push_back(admitted_at),
            Job::Tracked(ticket, _) => ticket.admitted_at.store(admitted_at, Relaxed),
        }
        self.jobs.push_back(job);
    }

    pub fn append(&mut self, other: &mut Self) {
        self.jobs.append(&mut other.jobs);
        self.times.append(&mut other.times);
    }

    /// Claims the first live job. This and the methods below add the dead entries that they remove to `swept`.
    #[inline]
    pub fn pop(&mut self, priority: Priority, swept: &mut usize) -> Option<Work> {
        loop {
            let job = self.jobs.pop_front()?;
            if !job.is_dead() {
                return Some(self.claim(job, priority));
            }
            *swept += 1;
        }
    }

    /// Claims the first live job that is not a timer.
    pub fn evict(&mut self, priority: Priority, swept: &mut usize) -> Option<Work> {
        loop {
            let is_timer = |job: &Job| job.ticket().is_some_and(|ticket| ticket.booking().is_some());
            let position = self.jobs.iter().position(|job| job.is_dead() || !is_timer(job))?;
            let job = self.jobs.remove(position)?;
            if !job.is_dead() {
                return Some(self.claim(job, priority));
            }
            *swept += 1;
        }
    }

    pub fn sweep(&mut self, swept: &mut usize) {
        let before = self.jobs.len();
        self.jobs.retain(|job| !job.is_dead());
        *swept += before - self.jobs.len();
    }

    pub fn sweep_end(&mut self, swept: &mut usize) {
        while self.jobs.back().is_some_and(Job::is_dead) {
            self.jobs.pop_back();
            *swept += 1;
        }
    }

    /// `job` was just removed, with no plain job ahead of it.
    #[inline]
    fn claim(&mut self, job: Job, priority: Priority) -> Work {
        let admitted_at = match &job {
            Job::Plain(_) => self.times.pop_front().unwrap_or(0),
            Job::Tracked(ticket, _) => {
                ticket.next_turn();
                ticket.admitted_at.load(Relaxed)
            }
        };
        Work { job, priority, admitted_at }
    }
}
