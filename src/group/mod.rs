//! Groups: tasks that are waited for, cancelled or collected together.

mod members;
mod outcomes;
mod passes;
mod reuse;
mod waiter;
mod watcher;

pub use self::outcomes::Collected;
use self::{members::Members, outcomes::Outcomes, passes::Passes, waiter::Waiter};
use crate::{
    abi::*,
    error::{Error, Result, invalid},
    executor::{Executor, Outcome, Owner, Ticket, Watcher, WhenFull, count_on_this_thread},
    os::sanitizer,
    sync::{Acquire, Arc, AtomicBool, AtomicUsize, Event, GAP, Gap, Lock, Relaxed, Release},
    task::Task,
};
use std::{mem, os::fd::RawFd, ptr};
use unsize::{CoerceUnsize, Coercion};

/// A group with more tickets is probably fed by several workers, who do better taking turns at the pool's lock than
/// forking side by side.
const WIDEST_FORK: usize = 256;

/// In this order, what submitters write, what everyone reads and what workers write share no cache line.
#[repr(C)]
pub struct Group {
    /// May be taken under the pool's lock, never the reverse.
    members: Lock<Members>,
    /// Whether every member so far has ended well, which spares the usual wait the lock. Set under the lock; its
    /// Release stores pair with the Acquire in `is_all_well`.
    all_well: AtomicBool,
    /// While no member is outstanding, how many tickets are listed. Relaxed: published by `all_well`.
    listed: AtomicUsize,
    changed: Event,
    _gap: Gap,
    executor: Executor,
    flags: u32,
    /// Set under the lock. Its Release stores pair with the Acquire in `is_cancelled`.
    cancelled: AtomicBool,
    passes: Passes,
}

impl Group {
    #[inline]
    pub fn new(executor: &Executor, flags: u32) -> Result<Arc<Self>> {
        if flags & !(TP_GROUP_CANCEL_ON_FAILURE | TP_GROUP_COLLECT) != 0 {
            return Err(invalid(format_args!("flags ({flags:#x}) has bits that are not TP_GROUP_ flags")));
        }
        reuse::take(executor, flags).map_or_else(|| Self::allocate(executor, flags), Ok)
    }

    #[inline(never)]
    fn allocate(executor: &Executor, flags: u32) -> Result<Arc<Self>> {
        let outcomes = (flags & TP_GROUP_COLLECT != 0).then(Outcomes::default);
        Ok(Arc::try_new(Self {
            members: Lock::new(Members::new(outcomes)),
            all_well: AtomicBool::new(true),
            listed: AtomicUsize::new(0),
            changed: Event::default(),
            _gap: GAP,
            executor: executor.clone(),
            flags,
            cancelled: AtomicBool::new(false),
            passes: Passes::default(),
        })?)
    }

    /// A ticket that joins the group if the pool accepts it.
    #[inline]
    pub fn ticket(group: &Arc<Self>, task: Task) -> Result<Arc<Ticket>> {
        if group.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let spent = if group.is_unique() { None } else { group.take_claimed() };
        let new = || Ticket::new(task, Owner::Watcher(group.clone().unsize(Coercion!(to dyn Watcher))));
        spent.and_then(|spent| Ticket::reuse(spent, task)).map_or_else(new, Ok)
    }

    #[inline(always)]
    pub fn submit(group: &Arc<Self>, ticket: Arc<Ticket>, when_full: WhenFull) -> Result {
        let executor = &group.executor;
        executor.with_desk(|desk| executor.submit(desk.filter(|_| Arc::count(group) <= WIDEST_FORK), ticket, when_full))
    }

    #[inline(always)]
    pub fn wait(group: &Arc<Self>, timeout_ns: u64) -> Result {
        // The usual join: the only other reference is that of one member, which this worker has just forked.
        if timeout_ns == TP_FOREVER && Arc::count(group) == 2 && !group.is_all_well() {
            group.executor.with_desk(|desk| desk.map(|desk| desk.run_newest_fork_if(|fork| group.watches(fork))));
        }
        let result = if group.is_all_well() { Ok(()) } else { group.await_members(timeout_ns) };
        result.inspect(|()| sanitizer::acquire(&**group))
    }

    #[inline(never)]
    fn await_members(&self, timeout_ns: u64) -> Result {
        let (mut waiter, mut first_look) = (Waiter::new(self, timeout_ns), true);
        while !self.is_all_well() {
            let mut members = self.members.lock();
            if members.outstanding == 0 {
                sanitizer::acquire(self);
                return match members.first_failure {
                    0 if members.any_cancelled || self.is_cancelled() => Err(Error::Cancelled),
                    failure => Outcome::of_run(failure).result,
                };
            }
            // In fork-join no member has started yet, which saves walking a deep stack.
            let may_be_member = mem::take(&mut first_look) && members.any_started(self.passes.left());
            if may_be_member && self.members_on_this_thread() > 0 {
                return Err(Error::WouldDeadlock);
            }
            waiter.help_or_wait(members)?;
        }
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

    /// Waits, and gives up the caller's reference.
    pub fn free(group: Arc<Self>) {
        let _whatever_the_result = Self::wait(&group, TP_FOREVER);
        if let Some(unwanted) = reuse::keep(group) {
            unwanted.close();
        }
    }

    #[inline]
    fn take_claimed(&self) -> Option<Arc<Ticket>> {
        let mut members = self.members.lock();
        members.take_claimed().inspect(|_| self.listed.store(members.listed(), Relaxed))
    }

    /// Ends the cycle between a group and its tickets. Futures may keep the rest alive for long.
    fn close(&self) {
        let leftovers = self.members.lock().close();
        drop(leftovers);
    }

    #[inline]
    fn is_all_well(&self) -> bool {
        self.all_well.load(Acquire) && !self.is_cancelled()
    }

    fn stop_members(&self) {
        self.executor.spread_cancellation();
        let oldest = || self.members.lock().oldest_queued().cloned();
        while let Some(ticket) = oldest() {
            self.executor.discard_if_queued(&ticket);
        }
    }

    fn members_on_this_thread(&self) -> usize {
        count_on_this_thread(|ticket| self.watches(ticket))
    }

    #[inline]
    fn watches(&self, ticket: &Ticket) -> bool {
        ticket.watcher().is_some_and(|watcher| ptr::addr_eq(watcher, self))
    }
}
