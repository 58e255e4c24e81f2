//! The pool. Every decision is made on one [`State`] under one lock. Workers have two ways round it, both lent by its
//! holder: the queue's front, and their own forks. Futures, groups, timers and loops plug in through the seams.

// The data, and the rules that change it under the lock.
mod crew;
mod idle;
mod job;
mod mailbox;
mod queue;
mod state;
mod tally;

// What a submitter does.
mod admission;
mod blocked;
mod express;
mod forks;
mod rejection;

// What a worker does.
mod desk;
mod frame;
mod linger;
mod run;
mod worker;

// Controlling and watching a pool.
mod hiring;
mod interrupt;
mod lifecycle;
mod orderings;
mod settings;
mod stats;
mod waits;

// The seams for the layers above.
mod deferral;
mod errand;
mod ticket;
mod tracking;

pub use self::{
    admission::WhenFull,
    deferral::Scheduler,
    desk::{Desk, Shelf, with_any_desk},
    errand::Errand,
    express::Attempt,
    frame::{count_on_this_thread, fail_current_task},
    hiring::RETRY_NS,
    interrupt::{is_current_task_interrupted, on_interrupt, sleep},
    state::RunState,
    ticket::{Booking, Outcome, Owner, Repeat, Ticket, Watcher},
    tracking::Help,
};
use self::{
    deferral::Deferrals,
    interrupt::Listeners,
    linger::Hurry,
    orderings::Orderings,
    queue::Front,
    state::{Locked, State},
};
use crate::{
    config::{Config, Limits},
    error::Result,
    os::fork::Generation,
    sync::{Acquire, Arc, AtomicI32, Event, Lock, Mutex, Padded, ThreadTemplate},
};
use std::ops::Deref;

/// A counted reference to a pool. Its threads hold one each, as does any call that may outlast `tp_executor_free`.
#[derive(Clone)]
pub struct Executor(pub Arc<Shared>);

pub struct Shared {
    state: Padded<Lock<State>>,
    front: Arc<Front>,
    config: Config,
    generation: Generation,
    /// A copy of the run state, for readers without the lock.
    run_state: AtomicI32,
    scheduler: Arc<dyn Scheduler>,
    deferrals: Padded<Deferrals>,
    orderings: Orderings,
    template: ThreadTemplate,
    cpu_count: u32,
    /// Notified when the pool goes idle, changes state or frees a seat, if anyone is waiting.
    changed: Padded<Event>,
    hurry: Padded<Hurry>,
    /// Held while a worker's thread is created, so that racing submitters do not each make one.
    hiring: Mutex<()>,
    listeners: Listeners,
}

impl Executor {
    pub fn new(config: Config, limits: Limits, scheduler: Arc<dyn Scheduler>) -> Result<Self> {
        let front = Arc::try_new(Front::new())?;
        let template = ThreadTemplate::like_this_thread(config.stack_size);
        let executor = Self(Arc::try_new(Shared {
            state: Padded(Lock::new(State::new(limits, front.clone(), config.timing))),
            front,
            generation: Generation::current()?,
            run_state: AtomicI32::new(RunState::Running as i32),
            scheduler,
            deferrals: Padded::default(),
            orderings: Orderings::default(),
            cpu_count: template.cpu_count(),
            template,
            config,
            changed: Padded::default(),
            hurry: Padded::default(),
            hiring: Mutex::default(),
            listeners: Listeners::default(),
        })?);
        executor.orderings.before_callbacks();
        Ok(executor)
    }

    #[inline]
    fn lock(&self) -> Locked<'_> {
        let mut state = self.lock_leaving_forks();
        state.gather_forks();
        state
    }

    /// For the few steps that do not depend on what else has been accepted.
    #[inline]
    fn lock_leaving_forks(&self) -> Locked<'_> {
        Locked::new(self.state.lock_with(|| self.is_in_task_on_worker()), &self.changed)
    }

    #[inline]
    fn try_lock(&self) -> Option<Locked<'_>> {
        let mut state = Locked::new(self.state.try_lock()?, &self.changed);
        state.gather_forks();
        Some(state)
    }

    fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Shared {
    #[inline]
    pub fn is_inherited(&self) -> bool {
        self.generation.is_inherited()
    }

    pub fn run_state(&self) -> i32 {
        // Acquire pairs with the Release in `advance_to`.
        self.run_state.load(Acquire)
    }

    pub fn has_reached(&self, state: RunState) -> bool {
        self.run_state() >= state as i32
    }

    pub fn cpu_count(&self) -> u32 {
        self.cpu_count
    }

    pub fn scheduler(&self) -> &dyn Scheduler {
        &*self.scheduler
    }
}

impl Deref for Executor {
    type Target = Shared;

    #[inline]
    fn deref(&self) -> &Shared {
        &self.0
    }
}
