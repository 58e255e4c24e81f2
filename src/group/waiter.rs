//! One thread's wait on a group. In an untimed wait, a worker of the pool runs queued members meanwhile.

use super::{Group, members::Members};
use crate::{
    error::Result,
    executor::{Desk, Help},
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
    pub fn help_or_wait(&mut self, members: Guard<'_, Members>) -> Result {
        let helps = self.deadline == Deadline::NEVER;
        self.group.executor.with_desk(|desk| self.step(members, desk.filter(|_| helps)))
    }

    #[inline]
    fn step(&mut self, mut members: Guard<'_, Members>, helper: Option<&Desk<'_>>) -> Result {
        let Group { executor, changed, .. } = self.group;
        let chosen = helper.and_then(|desk| Some((desk, members.oldest_queued()?)));
        if let Some((desk, fork)) = chosen.and_then(|(desk, member)| Some((desk, desk.claim_fork(member)?))) {
            drop(members);
            desk.run_fork(fork);
            return Ok(());
        }
        let chosen = chosen.map(|(desk, member)| (desk, member.clone()));
        // Asking to be notified costs the members, so a helper asks only when it may really have to wait.
        let may_sleep = chosen.is_none() || self.was_refused;
        members.awaited |= may_sleep;
        members.helper_waits |= may_sleep && helper.is_some();
        let key = changed.key();
        drop(members);

        let help = chosen.map(|(desk, member)| desk.help(&member));
        self.was_refused = help == Some(Help::Refused);
        if may_sleep && (help.is_none() || self.was_refused) {
            executor.wait_for(changed, key, self.deadline)?;
        }
        Ok(())
    }
}
