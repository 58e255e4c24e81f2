//! A worker's life: run jobs, look for more, rest, and in the end retire.

use super::{
    Executor, RunState,
    crew::Seat,
    linger::Linger,
    mailbox::{Letter, Standing},
    state::{Locked, State},
};
use crate::{
    os::{memory, name_this_thread, sanitizer},
    sync::{Deadline, Key, Patience, nap, now, poll, stall},
};
use std::{iter, mem};

/// About what waking a worker takes. The system's timer slack may double it.
const NAP_NS: u64 = 50_000;

struct Worker<'a> {
    executor: &'a Executor,
    seat: &'a Seat,
    linger: Linger,
    patience: Patience,
    came_in_vain: bool,
}

/// Returns once the thread has stopped counting as a worker and its last hook has run.
pub fn serve(executor: &Executor, seat: &Seat, first: Letter) {
    let (hooks, orderings) = (&executor.config.hooks, &executor.orderings);
    name_this_thread(executor.config.name(), seat.index + 1);
    // With one CPU, polling probably keeps the submitter off it.
    let patience = if executor.cpu_count > 1 { Patience::FRESH } else { Patience::WARY };
    executor.at_desk(seat, || {
        sanitizer::acquire(seat);
        orderings.around_callback(|| hooks.on_thread_start(seat.index));
        Worker { executor, seat, linger: Linger::default(), patience, came_in_vain: false }.follow(first);
        orderings.around_callback(|| hooks.on_thread_stop(seat.index));
        sanitizer::release(seat);
    });
}

impl Worker<'_> {
    /// Each step ends in a letter that says what comes next, from another thread or from this one.
    fn follow(&mut self, mut letter: Letter) {
        let (executor, seat) = (self.executor, self.seat);
        loop {
            letter = match letter {
                Letter::Run(work) => {
                    executor.run_on_worker(seat, work);
                    self.look(Standing::Active)
                }
                Letter::RunFront(first) => {
                    for work in iter::once(first).chain(iter::from_fn(|| executor.front.pop())) {
                        let is_plain = work.job.ticket().is_none();
                        executor.run_on_worker(seat, work);
                        if is_plain {
                            executor.run_simple_jobs(seat);
                        }
                    }
                    self.look(Standing::Active)
                }
                Letter::Look(standing) => self.look(standing),
                Letter::Rest => self.sleep(),
                Letter::Leave | Letter::Verdict(_) => return,
            }
        }
    }

    /// One visit to the pool's lock.
    #[inline(never)]
    fn look(&mut self, standing: Standing) -> Letter {
        let executor = self.executor;
        let uncontended = executor.try_lock();
        let contended = uncontended.is_none();
        let mut state = uncontended.unwrap_or_else(|| executor.lock());
        self.came_in_vain |= state.arrive(standing);

        if state.run_state >= RunState::Stop || state.crew.workers > state.limits.sizes.max {
            return state.retire();
        }
        if state.may_start_tasks() {
            if let Some(ns) = self.linger.advise(&mut state, contended, &executor.hurry, executor.config.spin_ns) {
                state.set_out(Standing::Searching);
                state.announce_if_idle();
                drop(state);
                stall(ns, || executor.hurry.is_set());
                return Letter::Look(Standing::Searching);
            }
            let lend = state.blocked.is_empty();
            if let Some(work) = state.queue.pop(lend) {
                state.admit_blocked();
                state.rouse_if_work_waits();
                return if state.queue.has_loan() { Letter::RunFront(work) } else { Letter::Run(work) };
            }
            if let Some(errand) = state.open_errand().cloned() {
                let place = errand.enlist();
                state.rouse_if_work_waits();
                drop(state);
                errand.take_part(place, executor);
                return Letter::Look(Standing::Active);
            }
        }
        if state.run_state == RunState::Shutdown {
            return state.retire();
        }
        self.rest(state)
    }

    /// There is nothing to do. `state` has been held since that was seen.
    #[inline(always)]
    fn rest(&mut self, mut state: Locked<'_>) -> Letter {
        let may_spin = self.executor.config.spin_ns > 0;
        let polls = may_spin && !state.awake.has_poller() && self.patience.will_poll();
        // In a run of short bursts, each would call this worker in vain, at the price of a system call. Napping, it
        // counts as already called. A hand-off needs its free workers idle.
        if mem::take(&mut self.came_in_vain) && may_spin && !polls && state.limits.capacity > 0 {
            state.set_out(Standing::Coming);
            state.announce_if_idle();
            drop(state);
            nap(NAP_NS);
            return Letter::Look(Standing::Coming);
        }
        let key = self.seat.mailbox.event.key();
        state.enter_idle(self.seat.number(), polls);
        state.admit_blocked();
        state.announce_if_idle();
        drop(state);
        if polls { self.poll(key) } else { Letter::Rest }
    }

    fn poll(&mut self, key: Key) -> Letter {
        let mailbox = &self.seat.mailbox;
        let found = poll(self.executor.config.spin_ns, 1, || {
            // Asking to own the line now saves a second trip for it when the letter is taken.
            memory::prefetch_to_write(&**mailbox, 0);
            mailbox.event.key() != key
        });
        self.patience.record(found);
        mailbox.take().unwrap_or(Letter::Rest)
    }

    /// Sleeps, listed as idle, until a letter comes or the keep-alive runs out.
    #[inline(never)]
    fn sleep(&mut self) -> Letter {
        let Self { executor, seat, .. } = *self;
        let mut expendable_since = None;
        loop {
            let key = seat.mailbox.event.key();
            let mut state = executor.lock();
            if let Some(letter) = seat.mailbox.take() {
                return letter;
            }
            state.stop_polling(seat.number());
            expendable_since = state.can_spare_a_worker().then(|| expendable_since.unwrap_or_else(now));
            let deadline = expendable_since.map_or(Deadline::NEVER, |at| Deadline(at).plus(state.limits.keep_alive_ns));
            state.queue.shed();
            let all_idle = state.idle_workers() == state.crew.workers;
            let farewell = deadline.has_passed().then(|| {
                state.remove_sleeper(seat.number());
                // Submitters have counted on this worker for whatever is queued.
                if state.may_start_tasks() && !state.queue.is_empty() {
                    Letter::Look(Standing::Active)
                } else {
                    state.retire()
                }
            });
            drop(state);
            if all_idle {
                executor.front.spares.shed();
            }
            if let Some(letter) = farewell.or_else(|| {
                seat.mailbox.event.sleep(key, deadline).ok()?;
                seat.mailbox.take()
            }) {
                return letter;
            }
        }
    }
}

impl State {
    /// Submits decide under the same lock whether a worker exists, so the last one never leaves a task behind.
    fn can_spare_a_worker(&mut self) -> bool {
        let above_minimum = self.limits.core_timeout || self.crew.workers > self.limits.sizes.core;
        above_minimum && (self.crew.workers > 1 || !self.has_waiting_tasks())
    }

    fn retire(&mut self) -> Letter {
        self.crew.workers -= 1;
        self.rouse_if_work_waits();
        self.announce_if_idle();
        Letter::Leave
    }
}
