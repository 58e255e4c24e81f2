//! How a decision made under the pool's lock reaches the one thread that is waiting for it.

use super::job::Work;
use crate::{
    error::Result,
    sync::{Arc, Deadline, Event, Lock},
};

/// What a worker counts as in the wake-up protocol of `idle.rs`.
#[derive(Clone, Copy)]
pub enum Standing {
    Active,
    Searching,
    Coming,
}

pub enum Letter {
    /// To a worker: this job is yours.
    Run(Work),
    /// From a worker to itself: run this job, and then those at the front.
    RunFront(Work),
    /// To a worker: look at the queue. This is what you count as until you have.
    Look(Standing),
    /// To a new worker: you already count as idle.
    Rest,
    /// To a thread that is not, or is no longer, one of the workers.
    Leave,
    /// To a blocked submitter: what its call returns.
    Verdict(Result),
}

/// One cache line, so that a polling worker gets the signal and the job together.
#[derive(Default)]
#[repr(align(64))]
pub struct Mailbox {
    pub event: Event,
    letter: Lock<Option<Letter>>,
}

impl Mailbox {
    #[inline]
    pub fn take(&self) -> Option<Letter> {
        self.letter.lock().take()
    }

    /// The owner must be the pool's poller, which cannot sleep without the pool's lock, and the caller must hold that.
    #[inline]
    pub fn post_to_poller(&self, letter: Letter) {
        *self.letter.lock() = Some(letter);
        self.event.notify_alone();
    }

    pub fn receive(&self, deadline: Deadline, spin_ns: u64) -> Result<Letter> {
        loop {
            let key = self.event.key();
            if let Some(letter) = self.take() {
                return Ok(letter);
            }
            self.event.wait(key, deadline, spin_ns)?;
        }
    }
}

/// The system calls owed to sleeping threads, put off until the pool's lock is released.
#[derive(Default)]
pub struct Wakes {
    pub any: bool,
    pool_waiters: bool,
    first: Option<Arc<Mailbox>>,
    more: Vec<Arc<Mailbox>>,
}

impl Wakes {
    #[inline]
    pub fn post(&mut self, mailbox: &Arc<Mailbox>, letter: Letter) {
        *mailbox.letter.lock() = Some(letter);
        self.nudge(mailbox);
    }

    /// Ends the owner's wait, with or without a letter.
    #[inline]
    pub fn nudge(&mut self, mailbox: &Arc<Mailbox>) {
        if mailbox.event.advance() {
            self.owe(mailbox);
        }
    }

    #[cold]
    fn owe(&mut self, mailbox: &Arc<Mailbox>) {
        self.any = true;
        if self.first.is_none() {
            self.first = Some(mailbox.clone());
        } else if self.more.try_reserve(1).is_ok() {
            self.more.push(mailbox.clone());
        } else {
            mailbox.event.wake_sleepers();
        }
    }

    pub fn owe_pool_waiters(&mut self) {
        (self.any, self.pool_waiters) = (true, true);
    }

    /// Touches `pool_changed` only if it is owed. A plain submit never owes it, and its task may by now have freed the
    /// pool.
    pub fn deliver(self, pool_changed: &Event) {
        if self.pool_waiters {
            pool_changed.notify();
        }
        self.first.into_iter().chain(self.more).for_each(|mailbox| mailbox.event.wake_sleepers());
    }
}
