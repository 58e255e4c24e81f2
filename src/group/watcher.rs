//! How a group follows its members, from their admission to their end.

use super::{Collected, Group, members::Members};
use crate::{
    abi::TP_GROUP_CANCEL_ON_FAILURE,
    error::{Error, Result},
    executor::{Executor, Outcome, Ticket, Watcher},
    os::sanitizer,
    sync::{Acquire, Arc, Guard, Relaxed, Release},
};

impl Watcher for Group {
    fn executor(&self) -> &Executor {
        &self.executor
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Acquire)
    }

    fn admit(&self, ticket: &Arc<Ticket>) -> Result {
        let mut members = self.members.lock();
        if self.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let outstanding = members.outstanding + 1;
        members.outcomes.as_mut().map_or(Ok(()), |outcomes| outcomes.reserve(outstanding))?;
        if ticket.is_queued() {
            members.list(ticket)?;
        }
        members.outstanding = outstanding;
        self.all_well.store(false, Release);
        let helper_waits = members.helper_waits;
        self.unlock_and_notify_if(members, helper_waits);
        Ok(())
    }

    fn wake_helpers(&self) {
        self.changed.notify();
    }

    fn settle(&self, ticket: &Ticket, outcome: Outcome) {
        sanitizer::release(self);
        let changes_only_the_count = outcome.result.is_ok() && !ticket.has_future.load(Relaxed);
        if changes_only_the_count && self.passes.take() {
            return;
        }
        let mut members = self.members.lock();
        let is_first_failure = outcome.code != 0 && members.first_failure == 0;
        let cancels = is_first_failure && self.flags & TP_GROUP_CANCEL_ON_FAILURE != 0;
        if is_first_failure {
            members.first_failure = outcome.code;
        }
        if cancels {
            self.cancelled.store(true, Release);
        }
        members.any_cancelled |= outcome.result == Err(Error::Cancelled);
        let used_pass = self.passes.take();
        members.outstanding -= usize::from(!used_pass);
        let outstanding = members.outstanding;
        if let Some(outcomes) = &mut members.outcomes {
            outcomes.push(Collected { arg: ticket.task.call.arg(), outcome }, outstanding);
        }
        // Under the lock, so that whoever sees the future settled sees the group updated, and the reverse.
        ticket.record(outcome);
        if !used_pass {
            members.prune();
            // A collector needs the exact count.
            if members.outcomes.is_none() {
                members.outstanding -= self.passes.issue(outstanding);
            }
        }
        if outstanding == 0 {
            self.listed.store(members.listed(), Relaxed);
            self.all_well.store(members.first_failure == 0 && !members.any_cancelled, Release);
        }
        let has_news = outstanding == 0 || members.outcomes.is_some();
        self.unlock_and_notify_if(members, has_news);
        if cancels {
            self.stop_members();
        }
    }
}

impl Group {
    fn unlock_and_notify_if(&self, mut members: Guard<'_, Members>, has_news: bool) {
        if has_news && members.awaited {
            (members.awaited, members.helper_waits) = (false, false);
            drop(members);
            self.changed.notify();
        }
    }
}
