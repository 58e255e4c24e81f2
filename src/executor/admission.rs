//! Where a submitted task goes.

use super::{
    Desk, Executor, RunState, Ticket,
    job::Work,
    state::{Locked, State},
};
use crate::{
    error::{Error, Result},
    sync::{Arc, now},
    task::{Batch, Priority, Task},
};

/// Well below what waking a sleeper costs its waker.
const BUSY_WORKER_NS: u64 = 2_000;

#[derive(Clone, Copy)]
pub enum WhenFull {
    ApplyPolicy,
    WaitUpTo(u64),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    Enqueue,
    HandOver,
    NewThread,
    /// `Rejected`, `ShutDown` or `NoThread`.
    Refuse(Error),
}

/// A task that could not be admitted, with the lock still held.
pub struct Refusal<'a> {
    pub state: Locked<'a>,
    pub work: Work,
    /// `Rejected` or `ShutDown`.
    pub why: Error,
}

impl State {
    /// The admission order. Without `may_grow`, the steps that start a thread are skipped.
    #[inline(always)]
    pub fn route(&mut self, may_grow: bool) -> Route {
        let (limits, workers) = (self.limits, self.crew.workers);
        let can_grow = may_grow && workers < limits.sizes.max && !self.paused;
        if self.run_state != RunState::Running {
            return Route::Refuse(Error::ShutDown);
        }
        if can_grow && workers < limits.sizes.core {
            return Route::NewThread;
        }
        if !self.paused {
            if workers == 0 {
                return if may_grow { Route::NewThread } else { Route::Refuse(Error::NoThread) };
            }
            if self.awake.has_only_a_poller() {
                return Route::HandOver;
            }
        }
        if can_grow && limits.threads_first && self.queue.len() >= self.free_workers() as usize {
            return Route::NewThread;
        }
        if self.queue.is_shorter_than(limits.capacity) {
            return Route::Enqueue;
        }
        if limits.capacity == 0 && !self.paused && self.idle_workers() > 0 && self.queue.is_empty() {
            return Route::HandOver;
        }
        if can_grow { Route::NewThread } else { Route::Refuse(Error::Rejected) }
    }

    pub fn may_grow_instead_of_queueing(&self) -> bool {
        self.limits.threads_first && self.crew.workers < self.limits.sizes.max
    }

    /// The moment of acceptance: after it, the task must end in one of the three ways.
    #[inline(always)]
    pub fn accept(&mut self, work: &mut Work) -> Result {
        work.job.ticket().map_or(Ok(()), Ticket::admit)?;
        self.accepted += 1;
        self.stamp(work);
        Ok(())
    }

    #[inline(always)]
    pub fn stamp(&self, work: &mut Work) {
        if self.timing {
            work.admitted_at = now();
        }
    }

    /// Enqueues whatever the capacity, if there is memory and `accept` agrees.
    #[inline(always)]
    pub fn enqueue(&mut self, mut work: Work, accept: impl FnOnce(&mut Self, &mut Work) -> Result) -> Result {
        self.queue.reserve(work.priority, 1)?;
        // Before `accept`, which shows the ticket to its watcher.
        work.mark_queued();
        if let Err(error) = accept(self, &mut work) {
            work.job.ticket().inspect(|ticket| ticket.mark_claimed());
            return Err(error);
        }
        self.queue.push(work);
        self.rouse();
        Ok(())
    }

    /// Follows `Enqueue` or `HandOver`.
    #[inline(always)]
    pub fn place(&mut self, mut work: Work, route: Route) -> Result {
        if route == Route::Enqueue {
            return self.enqueue(work, Self::accept);
        }
        self.accept(&mut work)?;
        self.hand_over(work);
        Ok(())
    }
}

impl Executor {
    pub fn execute(&self, task: Task, when_full: WhenFull) -> Result {
        self.orderings.before_callbacks();
        self.offer(self.lock(), Work::plain(task), when_full)
    }

    /// Given this thread's desk, it may fork.
    #[inline(always)]
    pub fn submit(&self, desk: Option<&Desk<'_>>, ticket: Arc<Ticket>, when_full: WhenFull) -> Result {
        self.orderings.before_callbacks();
        match desk {
            Some(desk) if ticket.task.priority == Priority::Normal => self.fork(desk.seat, ticket, when_full),
            _ => self.offer(self.lock(), Work::tracked(ticket), when_full),
        }
    }

    /// Stops at the first error, leaving that task and the rest in `batch`.
    pub fn execute_batch(&self, batch: &mut Batch<'_>) -> Result {
        while let Some(task) = batch.first()? {
            if !self.state.lock().try_express_batch(batch) {
                self.execute(task, WhenFull::ApplyPolicy)?;
                batch.skip_first();
            }
        }
        Ok(())
    }

    /// Unlocking is the last touch of the pool, which cannot be freed before that, so this needs no reference of its
    /// own.
    #[inline(always)]
    pub(super) fn offer(&self, mut state: Locked<'_>, work: Work, when_full: WhenFull) -> Result {
        match state.route(true) {
            // Tickets never go express, and opening it would only dirty another cache line.
            Route::Enqueue if work.job.ticket().is_some() => state.place(work, Route::Enqueue),
            Route::Enqueue => state.place(work, Route::Enqueue).map(|()| state.open_express()),
            Route::HandOver if state.awake.has_poller() => state.place(work, Route::HandOver),
            _ => self.offer_slowly(state, work, when_full),
        }
    }

    #[cold]
    fn offer_slowly(&self, state: Locked<'_>, work: Work, when_full: WhenFull) -> Result {
        // From here on the pool may be freed under us, by a callback or by the task itself.
        let executor = self.clone();
        let state = executor.await_busy_worker(state);
        let Some(refusal) = executor.admit(state, work)? else { return Ok(()) };
        match when_full {
            WhenFull::ApplyPolicy => executor.reject(refusal),
            WhenFull::WaitUpTo(timeout_ns) => executor.wait_for_room(refusal, timeout_ns, true),
        }
    }

    /// In a hand-off pool that runs short tasks, a busy worker is back long before a sleeping one could be.
    fn await_busy_worker<'a>(&'a self, state: Locked<'a>) -> Locked<'a> {
        if state.limits.capacity > 0 || state.sleepers.is_empty() || state.active_workers() == 0 {
            return state;
        }
        self.poll_until(state, BUSY_WORKER_NS, 1, |state| state.awake.has_poller())
    }

    /// The whole admission order, starting a thread where it says so.
    pub(super) fn admit<'a>(&'a self, mut state: Locked<'a>, work: Work) -> Result<Option<Refusal<'a>>> {
        let mut spawn_error = None;
        loop {
            match state.route(spawn_error.is_none()) {
                Route::Refuse(Error::NoThread) => return Err(spawn_error.unwrap_or(Error::NoThread)),
                Route::Refuse(why) => return Ok(Some(Refusal { state, work, why })),
                Route::NewThread => drop(state),
                route => return state.place(work, route).map(|()| None),
            }
            match self.recruit(|state| state.route(true) == Route::NewThread) {
                Ok(Some(recruit)) => return recruit.start_with(work).map(|()| None),
                Ok(None) => {}
                Err(error) => spawn_error = Some(error),
            }
            state = self.lock();
        }
    }
}
