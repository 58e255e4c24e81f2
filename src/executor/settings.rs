//! Changing a running pool.

use super::{Executor, RunState, state::State};
use crate::{
    config::{Limits, Policy, Sizes},
    error::{Error, Result},
};
use std::mem;

impl State {
    pub fn unpause(&mut self) {
        if !mem::take(&mut self.paused) {
            return;
        }
        if mem::take(&mut self.helper_refused) {
            self.queue.tickets().for_each(|ticket| ticket.wake_helpers());
        }
        self.rouse_if_work_waits();
        self.admit_blocked();
        // The last worker may have stayed for tasks that have since been cancelled.
        if self.crew.workers == 1 {
            self.nudge_sleepers();
        }
    }
}

impl Executor {
    pub fn resize(&self, sizes: Sizes) {
        let mut state = self.lock();
        state.limits.sizes = sizes;
        state.crew.highest_max = state.crew.highest_max.max(sizes.max);
        state.announce();
        let excess = state.crew.workers.saturating_sub(sizes.max);
        if excess > 0 {
            state.queue.recall();
            state.recall_idle(excess);
        }
        state.nudge_sleepers();
        // The sizes are set either way, and later submits try for the missing threads.
        let _ = self.staff(state);
    }

    pub fn set_keep_alive(&self, keep_alive_ns: u64) -> Result {
        self.change_expiry(|limits| Limits { keep_alive_ns, ..limits })?;
        self.scheduler.review(self);
        Ok(())
    }

    pub fn set_core_timeout(&self, core_timeout: bool) -> Result {
        self.change_expiry(|limits| Limits { core_timeout, ..limits })
    }

    fn change_expiry(&self, change: impl FnOnce(Limits) -> Limits) -> Result {
        let mut state = self.lock();
        state.limits = change(state.limits).checked()?;
        state.nudge_sleepers();
        Ok(())
    }

    pub fn keep_alive_ns(&self) -> u64 {
        self.lock().limits.keep_alive_ns
    }

    pub fn set_queue_capacity(&self, capacity: u64) {
        let mut state = self.lock();
        state.limits.capacity = capacity;
        state.admit_blocked();
    }

    pub fn set_policy(&self, policy: Policy) {
        self.lock().limits.policy = policy;
    }

    pub fn prestart(&self, at_most: u32, started: &mut u32) -> Result {
        let wanted = |state: &mut State| {
            state.crew.workers < state.limits.sizes.core
                && (state.run_state == RunState::Running || !state.queue.is_empty())
        };
        // Bounded by the core size too, as a short keep-alive could retire threads as fast as they start.
        let at_most = at_most.min(self.lock().limits.sizes.core);
        while *started < at_most && self.add_worker(wanted)? {
            *started += 1;
        }
        Ok(())
    }

    pub fn pause(&self) -> Result {
        let mut state = self.lock();
        if state.run_state != RunState::Running {
            return Err(Error::ShutDown);
        }
        state.paused = true;
        state.queue.recall();
        Ok(())
    }

    /// If waiting tasks have no thread and none can be started, the pool stays paused.
    pub fn resume(&self) -> Result {
        self.orderings.before_callbacks();
        let lacks_thread = |state: &mut State| state.paused && state.crew.workers == 0 && state.has_waiting_tasks();
        loop {
            let mut state = self.lock();
            if !lacks_thread(&mut state) {
                state.unpause();
                return self.staff(state);
            }
            drop(state);
            self.add_worker(lacks_thread)?;
        }
    }
}
