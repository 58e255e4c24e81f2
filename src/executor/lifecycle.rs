//! The five run states, from shutdown to the last join.

use super::{
    Executor, RunState,
    job::Job,
    state::{Locked, State},
};
use crate::{
    error::{Error, Result},
    sync::{Deadline, Release},
    task::TaskCallback,
};

impl State {
    pub fn refuse_if_shut_down(&mut self) -> Result {
        if self.run_state == RunState::Running {
            return Ok(());
        }
        self.totals.rejected += 1;
        Err(Error::ShutDown)
    }

    fn has_nothing_left(&mut self) -> bool {
        matches!(self.run_state, RunState::Shutdown | RunState::Stop)
            && (self.crew.attached, self.dropping) == (0, 0)
            && self.queue.is_empty()
    }
}

impl Executor {
    pub fn shutdown(&self) -> Result {
        let staffed = self.staff(self.stop_admitting(RunState::Shutdown));
        self.scheduler.review(self);
        self.finish_if_done();
        staffed
    }

    pub fn shutdown_now(&self, take: TaskCallback) {
        let mut state = self.stop_admitting(RunState::Stop);
        state.queue.recall();
        if state.run_state > RunState::Stop {
            return;
        }
        self.while_dropping(state, || {
            self.deliver_interrupts();
            loop {
                let mut state = self.lock();
                let Some(work) = state.queue.pop(false) else { break };
                if take.is_set() && matches!(work.job, Job::Plain(_)) {
                    state.totals.handed_back += 1;
                    drop(state);
                    self.call_back(None, || take.call(work.task()));
                } else {
                    self.discard_work(state, &work);
                }
            }
            self.scheduler.review(self);
        });
    }

    pub fn shutdown_gracefully(&self, grace_ns: u64) -> Result {
        self.refuse_to_wait_for_self()?;
        let _the_wait_keeps_trying_for_a_thread = self.shutdown();
        self.await_termination(grace_ns).or_else(|_| {
            self.shutdown_now(TaskCallback::NONE);
            self.await_termination(grace_ns).and(Err(Error::Cancelled))
        })
    }

    /// All of `tp_executor_free` but dropping the caller's reference.
    pub fn close(&self) {
        let _stranded_tasks_run_below = self.shutdown();
        self.scheduler.close(self);
        let may_wait = !self.encloses_this_thread();
        loop {
            self.run_stranded_tasks();
            if !may_wait {
                return;
            }
            let mut terminated = false;
            let _cannot_time_out = self.wait_until(Deadline::NEVER, |state| {
                terminated = state.run_state == RunState::Terminated;
                terminated || state.is_stranded()
            });
            if terminated {
                break;
            }
        }
        self.orderings.after_callbacks();
        self.join_departed();
    }

    /// Nobody will call the pool again, so if it cannot get a thread, this one must keep the promise.
    fn run_stranded_tasks(&self) {
        while self.staff_if_stranded().is_err() {
            let mut state = self.lock();
            let Some(work) = state.queue.pop(false) else { return };
            if work.is_void() {
                self.discard_work(state, &work);
            } else {
                self.while_dropping(state, || {
                    self.orderings.around_callback(|| self.run_on_caller(self.lock(), &work))
                });
            }
        }
    }

    pub(super) fn staff_if_stranded(&self) -> Result {
        let mut state = self.lock();
        if state.is_stranded() { self.staff(state) } else { Ok(()) }
    }

    fn stop_admitting(&self, run_state: RunState) -> Locked<'_> {
        self.orderings.before_callbacks();
        let mut state = self.lock();
        if state.run_state < run_state {
            self.advance_to(&mut state, run_state);
            state.admit_blocked();
            state.recall_idle(u32::MAX);
            state.unpause();
        }
        state
    }

    fn advance_to(&self, state: &mut State, run_state: RunState) {
        state.run_state = run_state;
        // Release pairs with the Acquire in `run_state`.
        self.run_state.store(run_state as i32, Release);
        state.announce();
    }

    /// May call `on_terminated`, so no lock may be held.
    pub fn finish_if_done(&self) {
        self.wind_down(self.lock());
    }

    /// Ends every step that takes away a task, a thread or a hold: the pool may now be idle, or finished.
    pub(super) fn wind_down(&self, mut state: Locked<'_>) {
        state.announce_if_idle();
        if !state.has_nothing_left() {
            return;
        }
        self.advance_to(&mut state, RunState::Tidying);
        // Dead entries refer to the pool, and would keep it alive.
        state.queue.compact();
        drop(state);
        self.orderings.after_callbacks();
        self.call_back(None, || self.config.hooks.on_terminated());
        self.advance_to(&mut self.lock(), RunState::Terminated);
    }
}
