//! One thread's wait on a group. In an untimed wait, a worker of the pool runs queued members meanwhile.

use super::{Group, members::Members};
use crate::{
    error::Result,
    executor::Help,
    sync::{Deadline, Guard},
};

pub struct Waiter<'a> {
    group: &'a Group,
    deadline: Deadline,
    was_refused: bool,
}

impl<'a> Waiter<'a> {
    pub fn new(group: &'a Group, timeout_ns: u64) -> Self {
        Self { group, deadline: Deadline::after(timeout_ns), was_refused: false }
    }

    /// Returns when the members are worth another look.
    #[inline]
    pub fn help_or_wait(&mut self, mut members: Guard<'_, Members>) -> Result {
        let Group { executor, changed, .. } = self.group;
        let helps = self.deadline == Deadline::NEVER && executor.worker_index().is_some();
        let member = if helps { members.oldest_queued().cloned() } else { None };
        // Asking to be notified costs the members, so a helper asks only when it may really have to wait.
        let may_sleep = member.is_none() || self.was_refused;
        members.awaited |= may_sleep;
        members.helper_waits |= may_sleep && helps;
        let key = changed.key();
        drop(members);

        let help = member.map(|member| executor.help(&member));
        self.was_refused = help == Some(Help::Refused);
        if may_sleep && (help.is_none() || self.was_refused) {
            changed.wait(key, self.deadline, executor.spin_ns())?;
        }
        Ok(())
    }
}
