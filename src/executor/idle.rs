//! The wake-up protocol.
//!
//! A worker is *active* (it has a job), *idle* (listed here, polling or asleep on its own mailbox) or *searching* (it
//! has no job, and will look at the queue before it waits again).
//!
//! # Why no wake-up is lost
//!
//! Whenever the pool's lock is free, and the pool is not paused: **if work is waiting and a worker is idle, then a
//! worker is searching.** Each step that could break this is made under that lock, and mends it:
//! - A submit, a due timer, a resume or a newly idle recruit is followed by [`State::rouse`].
//! - A worker becomes idle only in the same hold of the lock in which it found no work.
//! - A searcher that takes a job, or retires, rouses the next worker if work remains.
//! - An idle worker does not expire while there is a task that it could start.
//!
//! The one step made without the lock, taking a job from the queue's front, only removes work. A letter cannot be missed
//! either: a worker takes its mailbox's key before it looks for one, and leaves on a timeout only after a last look
//! under the lock.
//!
//! So a submit wakes nobody while a worker is searching, and sleepers wake one another in a chain.

use super::{job::Work, mailbox::Letter, state::State};
use crate::error::Result;
use std::collections::VecDeque;

/// Idle workers, by seat. The most recently idle is chosen first, so that a trickle of work lets the rest expire.
#[derive(Default)]
#[repr(C)]
pub struct Idle {
    pub searching: u32,
    /// At most one idle worker polls. It counts as the most recent.
    poller: Option<u32>,
    sleepers: VecDeque<u32>,
}

impl Idle {
    #[inline]
    pub fn len(&self) -> u32 {
        self.sleepers.len() as u32 + u32::from(self.has_poller())
    }

    /// Workers with no job.
    pub fn available(&self) -> u32 {
        self.len() + self.searching
    }

    #[inline]
    pub fn has_poller(&self) -> bool {
        self.poller.is_some()
    }

    /// Makes sure that listing this many workers needs no memory.
    pub fn reserve(&mut self, workers: usize) -> Result {
        Ok(self.sleepers.try_reserve(workers - self.sleepers.len())?)
    }

    pub fn enter(&mut self, seat: u32, polls: bool) {
        if polls {
            self.poller = Some(seat);
        } else {
            self.sleepers.push_back(seat);
        }
    }

    pub fn stop_polling(&mut self, seat: u32) {
        self.sleepers.extend(self.poller.take_if(|poller| *poller == seat));
    }

    pub fn remove_sleeper(&mut self, seat: u32) {
        // Those who expire are the oldest, so the search is short.
        if let Some(position) = self.sleepers.iter().position(|&sleeper| sleeper == seat) {
            self.sleepers.remove(position);
        }
    }

    #[inline]
    fn pop_newest(&mut self) -> Option<u32> {
        self.poller.take().or_else(|| self.sleepers.pop_back())
    }

    fn pop_oldest(&mut self) -> Option<u32> {
        self.sleepers.pop_front().or_else(|| self.poller.take())
    }
}

impl State {
    /// Work is waiting: makes sure that a worker is on its way, if any is free.
    #[inline]
    pub fn rouse(&mut self) {
        if self.idle.searching == 0 && self.idle.len() > 0 && !self.paused {
            self.send_newest_searching();
        }
    }

    pub fn rouse_if_work_waits(&mut self) {
        if self.queue.may_have_jobs() || self.open_errand().is_some() {
            self.rouse();
        }
    }

    /// Gives a job straight to an idle worker, of which there must be one.
    pub fn hand_over(&mut self, work: Work) {
        let seat = self.idle.pop_newest().expect("an idle worker");
        self.wakes.post(self.crew.mailbox(seat), Letter::Run(work));
    }

    /// Has up to `count` of the longest idle workers look again, and so find that they should retire.
    pub fn recall_idle(&mut self, count: u32) {
        for _ in 0..count {
            let Some(seat) = self.idle.pop_oldest() else { break };
            self.send_searching(seat);
        }
    }

    /// Has the sleepers work out their keep-alive again, without losing their places.
    pub fn nudge_sleepers(&mut self) {
        self.idle.sleepers.iter().for_each(|&seat| self.wakes.nudge(self.crew.mailbox(seat)));
    }

    #[cold]
    fn send_newest_searching(&mut self) {
        if let Some(seat) = self.idle.pop_newest() {
            self.send_searching(seat);
        }
    }

    fn send_searching(&mut self, seat: u32) {
        self.idle.searching += 1;
        self.wakes.post(self.crew.mailbox(seat), Letter::Search);
    }
}
