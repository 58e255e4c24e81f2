//! The seam for tasks that someone keeps track of. The pool sees a ticket and its owner's trait, and nothing of
//! the futures, groups and timers behind them.

use super::{Executor, RunState};
use crate::{
    abi::*,
    error::{Error, Result},
    os::{
        memory::{self, CACHE_LINE},
        sanitizer,
    },
    sync::{
        Acquire, Arc, AtomicBool, AtomicI32, AtomicU16, AtomicU32, AtomicU64, AtomicUsize, Event, Relaxed, Release,
    },
    task::Task,
};

pub struct Ticket {
    pub task: Task,
    pub owner: Owner,
    /// Notified when the ticket is settled, or when a helper should look at it again.
    pub changed: Event,
    /// Whether anyone can wait on `changed`. Relaxed: set before the ticket is submitted.
    pub has_future: AtomicBool,
    /// Odd while the ticket waits to be claimed. Relaxed: it changes only under the lock that covers its place.
    turn: AtomicU32,
    /// Relaxed: set before the ticket is shown to another thread.
    pub(super) fork_position: AtomicU16,
    /// Relaxed: guarded as `turn` is.
    pub(super) admitted_at: AtomicU64,
    /// How many bytes away a ticket that was queued a little later lies, or 0. Relaxed: it is only a hint.
    follower: AtomicI32,
    interrupted: AtomicBool,
    status: AtomicI32,
    code: AtomicI32,
}

pub enum Owner {
    /// Nobody but the holders of the ticket.
    Pool(Executor),
    Watcher(Arc<dyn Watcher>),
    Scheduler(Executor, Booking),
}

/// Follows a set of tickets from admission to their end.
pub trait Watcher: Send + Sync {
    fn executor(&self) -> &Executor;
    /// Once true, its tickets count as interrupted and are discarded instead of started.
    fn is_cancelled(&self) -> bool;
    /// The last word on whether the pool accepts the ticket. Called under the pool's lock, or a seat's.
    fn admit(&self, ticket: &Arc<Ticket>) -> Result;
    /// A ticket that a helper was refused may now be run. Called under the pool's lock.
    fn wake_helpers(&self);
    /// The ticket's functions and hooks have returned. Must call [`Ticket::record`].
    fn settle(&self, ticket: &Ticket, outcome: Outcome);
}

/// The scheduler's notes on a ticket. Relaxed: its lock guards them.
pub struct Booking {
    pub repeat: Repeat,
    pub due: AtomicU64,
    pub position: AtomicUsize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Repeat {
    Never,
    AtRate(u64),
    AfterGap(u64),
}

#[derive(Clone, Copy)]
pub struct Outcome {
    pub result: Result,
    pub code: i32,
}

impl Outcome {
    pub const CANCELLED: Self = Self { result: Err(Error::Cancelled), code: 0 };

    pub fn of_run(code: i32) -> Self {
        Self { result: if code == 0 { Ok(()) } else { Err(Error::Failed) }, code }
    }

    pub fn status(self) -> tp_status_t {
        self.result.map_or_else(|error| error as tp_status_t, |()| TP_OK)
    }
}

const UNSETTLED: tp_status_t = -1;
/// The turn of a ticket that waits at a seat. Turns in the queue wrap around below it.
const FORKED: u32 = u32::MAX;

impl Ticket {
    #[inline(always)]
    pub fn new(task: Task, owner: Owner) -> Result<Arc<Self>> {
        Ok(Arc::try_new(Self {
            task,
            owner,
            changed: Event::default(),
            has_future: AtomicBool::new(false),
            turn: AtomicU32::new(0),
            fork_position: AtomicU16::new(0),
            admitted_at: AtomicU64::new(0),
            follower: AtomicI32::new(0),
            interrupted: AtomicBool::new(false),
            status: AtomicI32::new(UNSETTLED),
            code: AtomicI32::new(0),
        })?)
    }

    /// Makes a new ticket with the same owner, if nothing else refers to this one.
    #[inline]
    pub fn reuse(mut spent: Arc<Self>, task: Task) -> Option<Arc<Self>> {
        // The sanitizer would take it for the same ticket, and so order unrelated tasks.
        let ticket = Arc::get_mut(&mut spent).filter(|_| !sanitizer::is_present())?;
        ticket.task = task;
        ticket.has_future = AtomicBool::new(false);
        ticket.interrupted = AtomicBool::new(false);
        ticket.status = AtomicI32::new(UNSETTLED);
        Some(spent)
    }

    /// Starts to fetch all of a ticket, and its reference count, that this thread will soon write to.
    #[inline]
    pub fn prefetch(ticket: &Arc<Self>) {
        Self::prefetch_beyond(ticket, 0);
    }

    #[inline]
    pub(super) fn note_follower(ticket: &Arc<Self>, follower: &Arc<Self>) {
        let distance = follower.heap_ptr().addr().wrapping_sub(ticket.heap_ptr().addr()) as isize;
        ticket.follower.store(distance.try_into().unwrap_or(0), Relaxed);
    }

    /// Futures are mostly waited for in the order of their submits, and each was last written by a worker.
    #[inline]
    pub fn prefetch_follower(ticket: &Arc<Self>) {
        Self::prefetch_beyond(ticket, ticket.follower.load(Relaxed) as usize);
    }

    #[inline]
    fn prefetch_beyond(ticket: &Arc<Self>, distance: usize) {
        let last_byte = size_of::<usize>() + size_of::<Self>() - 1;
        for bytes in (0..last_byte).step_by(CACHE_LINE).chain([last_byte]) {
            memory::prefetch_to_write(ticket.heap_ptr(), distance.wrapping_add(bytes));
        }
    }

    pub fn executor(&self) -> &Executor {
        match &self.owner {
            Owner::Pool(executor) | Owner::Scheduler(executor, _) => executor,
            Owner::Watcher(watcher) => watcher.executor(),
        }
    }

    pub fn watcher(&self) -> Option<&dyn Watcher> {
        if let Owner::Watcher(watcher) = &self.owner { Some(&**watcher) } else { None }
    }

    pub fn booking(&self) -> Option<&Booking> {
        if let Owner::Scheduler(_, booking) = &self.owner { Some(booking) } else { None }
    }

    pub fn repeats(&self) -> bool {
        self.booking().is_some_and(|booking| booking.repeat != Repeat::Never)
    }

    /// Whether it waits in the queue or at a seat. A hint, which for a ticket that does not repeat is never false too
    /// soon.
    pub fn is_queued(&self) -> bool {
        self.turn() % 2 == 1
    }

    /// Exact under the queue's locks.
    pub(super) fn has_entry(&self) -> bool {
        let turn = self.turn();
        turn % 2 == 1 && turn != FORKED
    }

    pub(super) fn is_forked(&self) -> bool {
        self.turn() == FORKED
    }

    pub(super) fn turn(&self) -> u32 {
        self.turn.load(Relaxed)
    }

    /// Returns the turn that its entry is for.
    pub(super) fn mark_queued(&self) -> u32 {
        let turn = (self.turn().wrapping_add(1) | 1) & (FORKED / 2);
        self.turn.store(turn, Relaxed);
        turn
    }

    pub(super) fn mark_forked(&self, position: u16) {
        self.fork_position.store(position, Relaxed);
        self.turn.store(FORKED, Relaxed);
    }

    pub(super) fn mark_claimed(&self) {
        self.turn.store(self.turn().wrapping_add(1), Relaxed);
    }

    /// Whether it must be discarded instead of started.
    pub(super) fn is_void(&self) -> bool {
        match &self.owner {
            Owner::Pool(_) => false,
            Owner::Watcher(watcher) => watcher.is_cancelled(),
            Owner::Scheduler(executor, _) => self.repeats() && executor.has_reached(RunState::Shutdown),
        }
    }

    pub fn interrupt(&self) {
        // Release pairs with the Acquire in `is_interrupted`.
        self.interrupted.store(true, Release);
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Acquire) || self.watcher().is_some_and(Watcher::is_cancelled)
    }

    /// Asks the watcher, if there is one, whether the pool may accept the ticket.
    #[inline]
    pub(super) fn admit(ticket: &Arc<Self>) -> Result {
        ticket.watcher().map_or(Ok(()), |watcher| watcher.admit(ticket))
    }

    pub(super) fn wake_helpers(&self) {
        self.changed.notify();
        if let Some(watcher) = self.watcher() {
            watcher.wake_helpers();
        }
    }

    pub(super) fn settle(&self, outcome: Outcome) {
        match self.watcher() {
            Some(watcher) => watcher.settle(self, outcome),
            None => self.record(outcome),
        }
        if self.has_future.load(Relaxed) {
            self.changed.notify();
        }
    }

    pub fn record(&self, outcome: Outcome) {
        sanitizer::release(self);
        self.code.store(outcome.code, Relaxed);
        // Release pairs with the Acquire in `outcome`, and publishes the code and all that the task wrote.
        self.status.store(outcome.status(), Release);
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let outcome = match self.status.load(Acquire) {
            UNSETTLED => return None,
            TP_CANCELLED => Outcome::CANCELLED,
            _ => Outcome::of_run(self.code.load(Relaxed)),
        };
        sanitizer::acquire(self);
        Some(outcome)
    }
}
