//! Waiting for the pool as a whole.

use super::{Executor, RETRY_NS, RunState, state::State};
use crate::{
    error::{Error, Result},
    sync::{Deadline, Event, Key},
};

impl Executor {
    pub fn await_termination(&self, timeout_ns: u64) -> Result {
        self.wait_as_user(timeout_ns, |state| state.run_state == RunState::Terminated)
    }

    pub fn wait_idle(&self, timeout_ns: u64) -> Result {
        let mut times_idle = None;
        self.wait_as_user(timeout_ns, |state| {
            *times_idle.get_or_insert(state.times_idle) != state.times_idle || state.is_idle()
        })?;
        // The workers would too, but only once they have stopped polling.
        self.front.spares.shed();
        Ok(())
    }

    /// Waits for an event that the pool's tasks bring about.
    pub fn wait_for(&self, event: &Event, key: Key, deadline: Deadline) -> Result {
        self.hurry.set();
        self.with_desk(|desk| desk.map(|desk| desk.close_seat_if_empty()));
        event.wait(key, deadline, self.config.spin_ns)
    }

    pub(super) fn refuse_to_wait_for_self(&self) -> Result {
        if self.encloses_this_thread() { Err(Error::WouldDeadlock) } else { Ok(()) }
    }

    fn wait_as_user(&self, timeout_ns: u64, condition: impl FnMut(&mut State) -> bool) -> Result {
        self.refuse_to_wait_for_self()?;
        self.wait_until(Deadline::after(timeout_ns), condition)?;
        self.orderings.after_callbacks();
        Ok(())
    }

    /// While tasks are stranded, it keeps trying to start a thread for them.
    pub(super) fn wait_until(&self, deadline: Deadline, mut condition: impl FnMut(&mut State) -> bool) -> Result {
        loop {
            let key = self.changed.key();
            let mut state = self.lock();
            if condition(&mut state) {
                return Ok(());
            }
            state.awaited = true;
            let is_stranded = state.is_stranded();
            drop(state);
            let must_retry = is_stranded && self.staff_if_stranded().is_err();
            if deadline.has_passed() {
                return Err(Error::TimedOut);
            }
            let until = if must_retry { deadline.min(Deadline::after(RETRY_NS)) } else { deadline };
            let _the_condition_gets_a_last_look = self.wait_for(&self.changed, key, until);
        }
    }
}
