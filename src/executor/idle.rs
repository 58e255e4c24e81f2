//! The wake-up protocol.
//!
//! A worker is *active* (it has a job), *idle* (listed here, polling or asleep on its own mailbox) or *on its way*: it
//! has no job, and will look at the queue before it waits again. One on its way is *searching* if it is on a CPU, and
//! *coming* if it has yet to wake up.
//!
//! # Why no wake-up is lost
//!
//! Whenever the pool's lock is free, and the pool is not paused: **if work is waiting and a worker is idle, then a
//! worker is on its way.** Each step that could break this is made under that lock, and mends it:
//! - A submit, a due timer, a resume or a newly idle recruit is followed by [`State::rouse`].
//! - A worker becomes idle only in the same hold of the lock in which it found no work.
//! - A worker that takes a job, or retires, rouses the next one if work remains.
//! - An idle worker does not expire while there is a task that it could start.
//!
//! Two steps are made without the lock. Taking a job only removes work. Forking is allowed only while it would rouse
//! nobody, and whoever could change that ends it. A letter cannot be missed either: a worker takes its mailbox's key
//! before it looks for one, and leaves on a timeout only after a last look under the lock.
//!
//! So a submit wakes nobody while a worker is on its way, and sleepers wake one another in a chain.

use super::{
    job::Work,
    mailbox::{Letter, Standing},
    state::State,
};
use crate::error::Result;

/// The part of the protocol that a busy pool keeps writing.
#[derive(Default)]
pub struct Awake {
    searching: u16,
    /// How often a worker has found nothing to do, wrapping around.
    drains: u16,
    /// The seat of the one idle worker that may poll. It counts as the most recently idle.
    poller: Option<u16>,
}

/// The part that changes only around a system call.
#[derive(Default)]
pub struct Calls {
    coming: u16,
    /// `drains` when a sleeper was first needed, until a worker that was coming arrives.
    needed_at: Option<u16>,
}

impl Awake {
    #[inline]
    pub fn has_poller(&self) -> bool {
        self.poller.is_some()
    }

    /// If so, and the pool is not paused, the queue is empty: a job handed to the poller overtakes nothing.
    #[inline]
    pub fn has_only_a_poller(&self) -> bool {
        self.has_poller() && self.searching == 0
    }
}

impl State {
    #[inline]
    pub fn idle_workers(&self) -> u32 {
        self.sleepers.len() as u32 + u32::from(self.awake.has_poller())
    }

    /// Workers with no job.
    pub fn free_workers(&self) -> u32 {
        self.idle_workers() + u32::from(self.awake.searching + self.calls.coming)
    }

    /// Makes sure that listing this many workers as idle needs no memory.
    pub fn reserve_idle(&mut self, workers: usize) -> Result {
        Ok(self.sleepers.try_reserve(workers - self.sleepers.len())?)
    }

    /// The worker will look again by itself.
    pub fn set_out(&mut self, standing: Standing) {
        match standing {
            Standing::Active => {}
            Standing::Searching => self.awake.searching += 1,
            Standing::Coming => self.calls.coming += 1,
        }
    }

    /// Tells whether the worker came in vain: it was needed, but the others have since caught up twice.
    #[inline]
    pub fn arrive(&mut self, standing: Standing) -> bool {
        match standing {
            Standing::Active => {}
            Standing::Searching => self.awake.searching -= 1,
            Standing::Coming => {
                self.calls.coming -= 1;
                return self.calls.needed_at.take().is_some_and(|then| self.awake.drains.wrapping_sub(then) >= 2);
            }
        }
        false
    }

    pub fn enter_idle(&mut self, seat: u16, polls: bool) {
        self.awake.drains = self.awake.drains.wrapping_add(1);
        if polls {
            self.awake.poller = Some(seat);
        } else {
            self.sleepers.push_back(seat);
        }
    }

    pub fn stop_polling(&mut self, seat: u16) {
        self.sleepers.extend(self.awake.poller.take_if(|poller| *poller == seat));
    }

    pub fn remove_sleeper(&mut self, seat: u16) {
        // Those who expire are the oldest, so the search is short.
        if let Some(position) = self.sleepers.iter().position(|&sleeper| sleeper == seat) {
            self.sleepers.remove(position);
        }
    }

    /// The most recently idle is chosen first, so that a trickle of work lets the rest expire.
    #[inline]
    fn write_to_newest_idle(&mut self, letter: Letter) {
        if let Some(poller) = self.awake.poller.take() {
            return self.crew.mailbox(poller).post_to_poller(letter);
        }
        let sleeper = self.sleepers.pop_back().expect("an idle worker");
        self.wakes.post(self.crew.mailbox(sleeper), letter);
    }

    /// Work is waiting: makes sure that a worker is on its way, if any is free.
    #[inline]
    pub fn rouse(&mut self) {
        if self.awake.searching > 0 || self.paused {
            return;
        }
        if !self.awake.has_poller() && self.calls.needed_at.is_none() && self.free_workers() > 0 {
            self.calls.needed_at = Some(self.awake.drains);
        }
        if self.must_rouse() {
            self.call_newest_idle();
        }
    }

    /// A poller is quicker than a worker that is coming, and costs no system call.
    #[inline]
    pub fn must_rouse(&self) -> bool {
        self.awake.searching == 0 && (self.awake.has_poller() || (self.calls.coming == 0 && !self.sleepers.is_empty()))
    }

    pub fn rouse_if_work_waits(&mut self) {
        if self.queue.may_have_jobs() || self.open_errand().is_some() {
            self.rouse();
        }
    }

    /// Gives a job straight to an idle worker, of which there must be one.
    pub fn hand_over(&mut self, work: Work) {
        self.write_to_newest_idle(Letter::Run(work));
    }

    /// Has up to `count` of the longest idle workers look again, and so find that they should retire.
    pub fn recall_idle(&mut self, count: u32) {
        for _ in 0..count {
            let Some(seat) = self.sleepers.pop_front().or_else(|| self.awake.poller.take()) else { break };
            self.set_out(Standing::Searching);
            self.wakes.post(self.crew.mailbox(seat), Letter::Look(Standing::Searching));
        }
    }

    /// Has the sleepers work out their keep-alive again, without losing their places.
    pub fn nudge_sleepers(&mut self) {
        self.sleepers.iter().for_each(|&seat| self.wakes.nudge(self.crew.mailbox(seat)));
    }

    #[cold]
    fn call_newest_idle(&mut self) {
        let standing = if self.awake.has_poller() { Standing::Searching } else { Standing::Coming };
        self.set_out(standing);
        self.write_to_newest_idle(Letter::Look(standing));
    }
}
