//! Everything that the pool's lock guards, and the guard.

use super::{
    Errand,
    blocked::Blocked,
    crew::Crew,
    express::Express,
    forks::Forking,
    idle::{Awake, Calls},
    mailbox::Wakes,
    queue::Front,
    queue::Queue,
};
use crate::{
    abi::*,
    config::Limits,
    sync::{Arc, Event, GAP, Gap, Guard},
};
use std::{
    collections::VecDeque,
    mem,
    ops::{Deref, DerefMut},
};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
#[repr(i32)]
pub enum RunState {
    Running = TP_STATE_RUNNING,
    Shutdown = TP_STATE_SHUTDOWN,
    Stop = TP_STATE_STOP,
    Tidying = TP_STATE_TIDYING,
    Terminated = TP_STATE_TERMINATED,
}

/// In this order, all that a submit of normal priority or a hand-over writes shares the lock's cache line.
#[repr(C)]
pub struct State {
    pub accepted: u64,
    pub awake: Awake,
    pub queue: Queue,
    pub express: Express,
    pub forking: Forking,
    /// The seats of idle workers that are not polling, oldest first.
    pub sleepers: VecDeque<u16>,
    pub calls: Calls,
    pub limits: Limits,
    pub run_state: RunState,
    pub paused: bool,
    pub timing: bool,
    pub crew: Crew,
    pub wakes: Wakes,
    pub blocked: VecDeque<Blocked>,
    pub errands: Vec<Arc<dyn Errand>>,
    /// Threads that are discarding or handing back tasks. They delay idleness and termination.
    pub dropping: u32,
    /// Whether a helper was refused a ticket during this pause.
    pub helper_refused: bool,
    /// Whether anyone has begun to wait for a change since the last announcement.
    pub awaited: bool,
    /// Lets a waiter see that the pool was idle, even if it no longer is.
    pub times_idle: u64,
    /// Each refusal writes these, so they are kept from what workers read.
    _gap: Gap,
    pub totals: Totals,
}

/// The counts that no worker keeps.
#[derive(Default)]
pub struct Totals {
    pub rejected: u64,
    pub caller_ran: u64,
    pub caller_failed: u64,
    pub discarded: u64,
    pub handed_back: u64,
}

impl State {
    pub fn new(limits: Limits, front: Arc<Front>, timing: bool) -> Self {
        Self {
            express: Express::CLOSED,
            forking: Forking::default(),
            accepted: 0,
            awake: Awake::default(),
            sleepers: VecDeque::new(),
            queue: Queue::new(front, timing),
            totals: Totals::default(),
            calls: Calls::default(),
            limits,
            run_state: RunState::Running,
            paused: false,
            timing,
            crew: Crew::new(limits.sizes.max),
            wakes: Wakes::default(),
            blocked: VecDeque::new(),
            errands: Vec::new(),
            dropping: 0,
            helper_refused: false,
            awaited: false,
            times_idle: 0,
            _gap: GAP,
        }
    }

    pub fn may_start_tasks(&self) -> bool {
        !self.paused && self.run_state < RunState::Stop
    }

    pub fn active_workers(&self) -> u32 {
        self.crew.workers - self.free_workers()
    }

    pub fn has_waiting_tasks(&mut self) -> bool {
        !self.queue.is_empty() || !self.blocked.is_empty()
    }

    /// Tasks could start but have no thread, which lasts only while the system refuses one.
    pub fn is_stranded(&mut self) -> bool {
        self.crew.workers == 0 && self.may_start_tasks() && !self.queue.is_empty()
    }

    pub fn is_idle(&mut self) -> bool {
        self.active_workers() == 0 && self.dropping == 0 && self.queue.is_empty()
    }

    pub fn announce_if_idle(&mut self) {
        if self.awaited && self.is_idle() {
            self.times_idle += 1;
            self.announce();
        }
    }

    /// Has the pool's waiters check their conditions again.
    pub fn announce(&mut self) {
        if mem::take(&mut self.awaited) {
            self.wakes.owe_pool_waiters();
        }
    }
}

/// The pool's lock, held. Dropping it unlocks and then wakes the threads that were written to.
pub struct Locked<'a> {
    /// `None` only while being dropped.
    guard: Option<Guard<'a, State>>,
    pool_changed: &'a Event,
}

impl<'a> Locked<'a> {
    #[inline]
    pub fn new(mut guard: Guard<'a, State>, pool_changed: &'a Event) -> Self {
        // Checked first, so that the line stays shared while no stream is running.
        if guard.express != Express::CLOSED {
            guard.express = Express::CLOSED;
        }
        Self { guard: Some(guard), pool_changed }
    }
}

impl Drop for Locked<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        #[cold]
        fn unlock_and_wake(mut guard: Guard<'_, State>, pool_changed: &Event) {
            let wakes = mem::take(&mut guard.wakes);
            drop(guard);
            wakes.deliver(pool_changed);
        }
        if let Some(guard) = self.guard.take().filter(|guard| guard.wakes.any) {
            unlock_and_wake(guard, self.pool_changed);
        }
    }
}

impl Deref for Locked<'_> {
    type Target = State;

    #[inline]
    fn deref(&self) -> &State {
        self.guard.as_ref().expect("held")
    }
}

impl DerefMut for Locked<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut State {
        self.guard.as_mut().expect("held")
    }
}
