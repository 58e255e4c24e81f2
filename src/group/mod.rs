//! Groups: tasks that are waited for, cancelled or collected together.

mod members;
mod outcomes;
mod waiter;

pub use self::outcomes::Collected;
use self::{members::Members, outcomes::Outcomes, waiter::Waiter};
use crate::{
    abi::*,
    error::{Error, Result, invalid},
    executor::{Executor, Outcome, Owner, Ticket, Watcher, count_on_this_thread},
    os::sanitizer,
    sync::{Acquire, Arc, AtomicBool, Event, Guard, Lock, Release},
    task::Task,
};
use std::{mem, os::fd::RawFd, ptr};
use unsize::{CoerceUnsize, Coercion};

pub struct Group {
    executor: Executor,
    cancels_on_failure: bool,
    collects: bool,
    /// Set under the lock. Its Release stores pair with the Acquire in `is_cancelled`.
    cancelled: AtomicBool,
    /// Whether every member so far has ended well, which spares the usual wait the lock. Set under the lock; its
    /// Release stores pair with the Acquire in `wait`.
    all_well: AtomicBool,
    /// May be taken under the pool's lock, never the reverse.
    members: Lock<Members>,
    changed: Event,
}

impl Group {
    pub fn new(executor: &Executor, flags: u32) -> Result<Arc<Self>> {
        if flags & !(TP_GROUP_CANCEL_ON_FAILURE | TP_GROUP_COLLECT) != 0 {
            return Err(invalid(format_args!("flags ({flags:#x}) has bits that are not TP_GROUP_ flags")));
        }
        let outcomes = (flags & TP_GROUP_COLLECT != 0).then(Outcomes::default);
        Ok(Arc::try_new(Self {
            executor: executor.clone(),
            cancels_on_failure: flags & TP_GROUP_CANCEL_ON_FAILURE != 0,
            collects: outcomes.is_some(),
            cancelled: AtomicBool::new(false),
            all_well: AtomicBool::new(true),
            members: Lock::new(Members { outcomes, ..Members::default() }),
            changed: Event::default(),
        })?)
    }

    /// A ticket that joins the group if the pool accepts it.
    pub fn ticket(group: &Arc<Self>, task: Task) -> Result<Arc<Ticket>> {
        if group.is_cancelled() {
            return Err(Error::Cancelled);
        }
        Ticket::new(task, Owner::Watcher(group.clone().unsize(Coercion!(to dyn Watcher))))
    }

    pub fn wait(&self, timeout_ns: u64) -> Result {
        let (mut waiter, mut first_look) = (Waiter::new(self, timeout_ns), true);
        while !self.all_well.load(Acquire) || self.is_cancelled() {
            let members = self.members.lock();
            if members.outstanding == 0 {
                sanitizer::acquire(self);
                return match members.first_failure {
                    0 if members.any_cancelled || self.is_cancelled() => Err(Error::Cancelled),
                    failure => Outcome::of_run(failure).result,
                };
            }
            // In fork-join no member has started yet, which saves walking a deep stack.
            if mem::take(&mut first_look) && members.any_started() && self.members_on_this_thread() > 0 {
                return Err(Error::WouldDeadlock);
            }
            waiter.help_or_wait(members)?;
        }
        sanitizer::acquire(self);
        Ok(())
    }

    pub fn next(&self, timeout_ns: u64) -> Result<Collected> {
        let mut waiter = Waiter::new(self, timeout_ns);
        loop {
            let mut members = self.members.lock();
            match members.outcomes()?.pop() {
                Some(collected) => {
                    sanitizer::acquire(self);
                    return Ok(collected);
                }
                None if members.outstanding == 0 => return Err(Error::Empty),
                None if members.outstanding == self.members_on_this_thread() => return Err(Error::WouldDeadlock),
                None => waiter.help_or_wait(members)?,
            }
        }
    }

    pub fn code(&self) -> i32 {
        self.members.lock().first_failure
    }

    pub fn fd(&self) -> Result<RawFd> {
        self.members.lock().outcomes()?.fd()
    }

    pub fn cancel(&self) {
        let members = self.members.lock();
        self.cancelled.store(true, Release);
        drop(members);
        self.stop_members();
    }

    /// All of `tp_group_free` but dropping the caller's reference. Futures may keep the rest alive for long.
    pub fn close(&self) {
        let _whatever_the_result = self.wait(TP_FOREVER);
        let outcomes = self.collects.then(|| self.members.lock().outcomes.take());
        drop(outcomes);
    }

    fn stop_members(&self) {
        self.executor.spread_cancellation();
        let take_oldest = || {
            let mut members = self.members.lock();
            members.oldest_queued()?;
            members.queued.pop_front()
        };
        while let Some(ticket) = take_oldest() {
            self.executor.discard_if_queued(&ticket);
        }
    }

    fn members_on_this_thread(&self) -> usize {
        count_on_this_thread(|ticket| ticket.watcher().is_some_and(|watcher| ptr::addr_eq(watcher, self)))
    }

    fn unlock_and_notify_if(&self, mut members: Guard<'_, Members>, has_news: bool) {
        if has_news && members.awaited {
            (members.awaited, members.helper_waits) = (false, false);
            drop(members);
            self.changed.notify();
        }
    }
}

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
            members.queued.try_reserve(1)?;
            members.queued.push_back(ticket.clone());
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
        let mut members = self.members.lock();
        let is_first_failure = outcome.code != 0 && members.first_failure == 0;
        let cancels = is_first_failure && self.cancels_on_failure;
        if is_first_failure {
            members.first_failure = outcome.code;
        }
        if cancels {
            self.cancelled.store(true, Release);
        }
        members.any_cancelled |= outcome.result == Err(Error::Cancelled);
        members.outstanding -= 1;
        let outstanding = members.outstanding;
        if let Some(outcomes) = &mut members.outcomes {
            outcomes.push(Collected { arg: ticket.task.call.arg(), outcome }, outstanding);
        }
        // Under the lock, so that whoever sees the future settled sees the group updated, and the reverse.
        ticket.record(outcome);
        self.all_well.store(outstanding == 0 && members.first_failure == 0 && !members.any_cancelled, Release);
        members.prune();
        let has_news = outstanding == 0 || members.outcomes.is_some();
        self.unlock_and_notify_if(members, has_news);
        if cancels {
            self.stop_members();
        }
    }
}
