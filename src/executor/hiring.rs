//! Starting and ending threads. A thread is created first, outside the pool's lock, and counted as a worker only once
//! it exists. So a failure has nothing to undo, and no task is ever accepted on the strength of a thread that never
//! came.

use super::{
    Executor, RunState,
    crew::Seat,
    job::Work,
    mailbox::{Letter, Standing},
    state::{Locked, State},
    worker,
};
use crate::{
    abi::TP_MILLISECOND,
    error::Result,
    os::name_this_thread,
    sync::{Arc, Deadline, Joinable, Patience},
};
use std::mem;

/// How soon to try again when accepted work needs a thread or memory that the system refuses.
pub const RETRY_NS: u64 = 10 * TP_MILLISECOND;

/// A leaving thread stops joining others once this many have not yet ended.
const MOST_JOIN_MISSES: usize = 4;

/// A new thread that is waiting for its first letter, and the pool's lock.
pub struct Recruit<'a> {
    state: Locked<'a>,
    seat: Arc<Seat>,
}

impl Recruit<'_> {
    pub fn start_with(mut self, mut work: Work) -> Result {
        let accepted = self.state.accept(&mut work);
        self.send(if accepted.is_ok() { Letter::Run(work) } else { Letter::Leave });
        accepted
    }

    /// A thread that has a hook to run, or a seat to wait for, may be slow to start, so nothing may depend on it yet.
    fn start_free(mut self, has_start_hook: bool) {
        if has_start_hook || !self.state.crew.is_showable(&self.seat) || self.state.run_state != RunState::Running {
            return self.send(Letter::Look(Standing::Active));
        }
        self.send(Letter::Rest);
        self.state.enter_idle(self.seat.number(), false);
        self.state.rouse_if_work_waits();
        self.state.admit_blocked();
    }

    fn send(&mut self, letter: Letter) {
        let State { crew, wakes, .. } = &mut *self.state;
        crew.workers += u32::from(!matches!(letter, Letter::Leave));
        crew.largest = crew.largest.max(crew.workers);
        wakes.post(&self.seat.mailbox, letter);
    }
}

impl State {
    /// How many workers the tasks that are already waiting call for.
    fn workers_wanted(&mut self) -> u32 {
        let (limits, workers) = (self.limits, self.crew.workers);
        let queued = self.queue.len().min(u32::MAX as usize) as u32;
        let mut wanted = workers.saturating_add(queued).min(limits.sizes.core.max(1)).max(workers);
        if limits.grows_eagerly() {
            wanted = wanted.max(workers.saturating_add(queued.saturating_sub(self.free_workers())));
        }
        wanted.saturating_add(self.blocked.len() as u32)
    }
}

impl Executor {
    /// Creates a thread if `wanted` says so, both before and after.
    pub(super) fn recruit(&self, wanted: impl Fn(&mut State) -> bool) -> Result<Option<Recruit<'_>>> {
        let one_at_a_time = self.hiring.lock();
        let mut state = self.lock();
        if !wanted(&mut state) {
            return Ok(None);
        }
        let seats = state.crew.seats.len() + 1;
        state.reserve_idle(seats)?;
        state.crew.reserve_departure()?;
        let seat = state.crew.take_seat(self.config.timing)?;
        state.crew.attached += 1;
        drop(state);

        let (executor, own_seat) = (self.clone(), seat.clone());
        let main = move |thread| executor.worker_thread(own_seat, thread);
        if let Err(error) = self.listeners.reserve(seats).and_then(|()| self.template.spawn(main)) {
            drop(one_at_a_time);
            self.detach(self.lock(), Some(&seat));
            return Err(error);
        }
        let mut recruit = Recruit { state: self.lock(), seat };
        if wanted(&mut recruit.state) {
            return Ok(Some(recruit));
        }
        recruit.send(Letter::Leave);
        Ok(None)
    }

    /// Starts a worker with no task of its own if `wanted` says so, and tells whether it did.
    pub(super) fn add_worker(&self, wanted: impl Fn(&mut State) -> bool) -> Result<bool> {
        let has_room = |state: &State| state.run_state < RunState::Stop && state.crew.workers < state.limits.sizes.max;
        let recruit = self.recruit(|state| has_room(state) && wanted(state))?;
        Ok(recruit.map(|recruit| recruit.start_free(self.config.hooks.has_on_thread_start())).is_some())
    }

    /// Starts the workers that waiting tasks call for. It is an error only if they are left with none at all.
    pub(super) fn staff(&self, mut state: Locked<'_>) -> Result {
        let missing = state.workers_wanted().min(state.limits.sizes.max).saturating_sub(state.crew.workers);
        drop(state);
        for _ in 0..missing {
            match self.add_worker(|state| !state.paused && state.workers_wanted() > state.crew.workers) {
                Ok(true) => {}
                Err(error) if self.lock().is_stranded() => return Err(error),
                _ => break,
            }
        }
        Ok(())
    }

    /// Fails with `ShutDown` as a submit would.
    pub fn start_scheduler_thread(&self) -> Result {
        let mut state = self.lock();
        state.refuse_if_shut_down()?;
        state.crew.reserve_departure()?;
        state.crew.attached += 1;
        drop(state);
        let executor = self.clone();
        let started = self.template.spawn(move |thread| {
            name_this_thread(executor.config.name(), "timer");
            executor.scheduler.serve(&executor);
            executor.depart(None, thread);
        });
        // The caller holds the scheduler's lock, and goes on to `finish_if_done` without it.
        started.inspect_err(|_| self.lock().crew.attached -= 1)
    }

    fn worker_thread(&self, mut seat: Arc<Seat>, thread: Joinable) {
        match seat.mailbox.receive(Deadline::NEVER, 0) {
            Ok(Letter::Leave) | Err(_) => {}
            Ok(first) => {
                self.await_showable_seat(&mut seat);
                worker::serve(self, &seat, first);
            }
        }
        self.depart(Some(&seat), thread);
    }

    fn await_showable_seat(&self, seat: &mut Arc<Seat>) {
        let _cannot_time_out = self.wait_until(Deadline::NEVER, |state| {
            if !state.crew.is_showable(seat) {
                state.crew.trade_down(seat);
            }
            state.crew.is_showable(seat)
        });
    }

    /// Joins earlier leavers that have ended. It waits for none: threads that did would pile up behind a slow one.
    fn depart(&self, seat: Option<&Seat>, thread: Joinable) {
        let mut state = self.lock();
        let mut misses_left = state.crew.departed.len().min(MOST_JOIN_MISSES);
        while misses_left > 0 {
            let Some(earlier) = state.crew.departed.pop_front() else { break };
            drop(state);
            let unended = earlier.try_join();
            misses_left -= usize::from(unended.is_some());
            state = self.lock();
            state.crew.departed.extend(unended);
        }
        state.crew.departed.push_back(thread);
        self.detach(state, seat);
    }

    /// Joins every thread that has left. Each is all but gone, and sleeping for it would take longer than its exit.
    pub(super) fn join_departed(&self) {
        let departed = mem::take(&mut self.lock().crew.departed);
        for thread in departed {
            let mut unended = Some(thread);
            Patience::poll_on_this_thread(self.config.spin_ns, 1, || {
                unended = unended.take().and_then(Joinable::try_join);
                unended.is_none()
            });
            unended.into_iter().for_each(Joinable::join);
        }
    }

    fn detach(&self, mut state: Locked<'_>, seat: Option<&Seat>) {
        state.crew.attached -= 1;
        if let Some(seat) = seat {
            state.crew.vacate(seat);
            if state.crew.seats.len() > state.crew.highest_max as usize {
                state.announce();
            }
        }
        self.wind_down(state);
    }
}
