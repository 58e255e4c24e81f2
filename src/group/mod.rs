//! Groups: tasks that are waited for, cancelled or collected together.

mod outcomes;

pub use self::outcomes::Collected;
use self::outcomes::Outcomes;
use crate::{
    abi::*,
    error::{Error, Result, invalid},
    executor::{Executor, Help, Outcome, Owner, Ticket, Watcher, count_on_this_thread},
    os::sanitizer,
    sync::{Acquire, Arc, AtomicBool, Deadline, Event, Guard, Lock, Release},
    task::Task,
};
use std::{collections::VecDeque, mem, os::fd::RawFd, ptr};
use unsize::{CoerceUnsize, Coercion};

pub struct Group {
    executor: Executor,
    cancels_on_failure: bool,
    /// Set under the lock. Its Release stores pair with the Acquire in `is_cancelled`.
    cancelled: AtomicBool,
    /// May be taken under the pool's lock, never the reverse.
    members: Lock<Members>,
    changed: Event,
}

#[derive(Default)]
struct Members {
    /// Accepted and not yet settled.
    outstanding: usize,
    /// Every queued member, oldest first, and some that have since been claimed.
    queued: VecDeque<Arc<Ticket>>,
    first_failure: i32,
    any_cancelled: bool,
    /// `Some` in a collecting group.
    outcomes: Option<Outcomes>,
    /// Whether anyone, and any helper, has begun to wait since the last notification.
    awaited: bool,
    helper_waits: bool,
}

impl Members {
    fn oldest_queued(&mut self) -> Option<&Arc<Ticket>> {
        while self.queued.front().is_some_and(|ticket| !ticket.is_queued()) {
            self.queued.pop_front();
        }
        self.queued.front()
    }

    /// Keeps memory in proportion to the members outstanding. It also ends the cycle between a group and its tickets.
    fn prune(&mut self) {
        self.oldest_queued();
        if self.queued.len() > 2 * self.outstanding + 16 {
            self.queued.retain(|ticket| ticket.is_queued());
        }
        if self.outstanding == 0 && self.queued.capacity() > 1024 {
            self.queued = VecDeque::new();
        }
    }

    fn outcomes(&mut self) -> Result<&mut Outcomes> {
        self.outcomes.as_mut().ok_or_else(|| invalid("the group was made without TP_GROUP_COLLECT"))
    }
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
            cancelled: AtomicBool::new(false),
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
        let mut first_look = true;
        self.wait_for(timeout_ns, |members| {
            if members.outstanding == 0 {
                let is_cancelled = members.any_cancelled || self.is_cancelled();
                return Some(match members.first_failure {
                    0 if is_cancelled => Err(Error::Cancelled),
                    failure => Outcome::of_run(failure).result,
                });
            }
            // In fork-join no member has started yet, which saves walking a deep stack.
            let none_started = || {
                members.queued.len() == members.outstanding && members.queued.iter().all(|member| member.is_queued())
            };
            let waits_for_itself = mem::take(&mut first_look) && !none_started() && self.members_on_this_thread() > 0;
            waits_for_itself.then_some(Err(Error::WouldDeadlock))
        })
    }

    pub fn next(&self, timeout_ns: u64) -> Result<Collected> {
        self.wait_for(timeout_ns, |members| match members.outcomes().map(Outcomes::pop).transpose() {
            None if members.outstanding == 0 => Some(Err(Error::Empty)),
            None if members.outstanding == self.members_on_this_thread() => Some(Err(Error::WouldDeadlock)),
            answer => answer,
        })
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
        let outcomes = self.members.lock().outcomes.take();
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

    /// Waits until `answer` has one. In an untimed wait, a worker of the pool runs queued members meanwhile.
    fn wait_for<R>(&self, timeout_ns: u64, mut answer: impl FnMut(&mut Members) -> Option<Result<R>>) -> Result<R> {
        let deadline = Deadline::after(timeout_ns);
        let helps = deadline == Deadline::NEVER && self.executor.worker_index().is_some();
        let mut was_refused = false;
        loop {
            let mut members = self.members.lock();
            if let Some(answer) = answer(&mut members) {
                sanitizer::acquire(self);
                return answer;
            }
            let member = if helps { members.oldest_queued().cloned() } else { None };
            // Asking to be notified costs the members, so a helper asks only when it may really have to wait.
            let may_sleep = member.is_none() || was_refused;
            members.awaited |= may_sleep;
            members.helper_waits |= may_sleep && helps;
            let key = self.changed.key();
            drop(members);

            let help = member.map(|member| self.executor.help(&member));
            was_refused = help == Some(Help::Refused);
            if may_sleep && (help.is_none() || was_refused) {
                self.changed.wait(key, deadline, self.executor.spin_ns())?;
            }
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
        members.prune();
        let has_news = outstanding == 0 || members.outcomes.is_some();
        self.unlock_and_notify_if(members, has_news);
        if cancels {
            self.stop_members();
        }
    }
}
