//! What this thread is in the middle of. Tasks nest: inline, under a helping wait, and across pools.

use super::{Executor, Ticket};
use crate::{
    sync::{Arc, per_thread},
    task::{Scope, Scoped},
};
use std::cell::Cell;

pub struct Frame<'a> {
    pub executor: &'a Executor,
    pub role: Role<'a>,
    /// A ticket that cannot be settled until this frame ends.
    pub ticket: Option<&'a Arc<Ticket>>,
}

#[derive(Clone, Copy)]
pub enum Role<'a> {
    /// A worker outside any task.
    Worker,
    Task(&'a Running),
    /// An interrupt's wake function.
    Wake,
    /// Any other callback. The task around it, if there is one, is still the current task.
    Callback,
}

pub struct Running {
    pub on_worker: bool,
    pub code: Cell<i32>,
    pub has_listener: Cell<bool>,
    is_suspended: Cell<bool>,
}

impl Running {
    #[inline]
    pub fn new(on_worker: bool) -> Self {
        Self { on_worker, code: Cell::new(0), has_listener: Cell::new(false), is_suspended: Cell::new(false) }
    }

    /// In a task hook there is no current task.
    #[inline(always)]
    pub fn suspend(&self) {
        self.is_suspended.set(true);
    }

    #[inline(always)]
    pub fn while_resumed<R>(&self, task: impl FnOnce() -> R) -> R {
        self.is_suspended.set(false);
        let result = task();
        self.suspend();
        result
    }
}

struct Frames;

impl Scoped for Frames {
    type Value<'a> = Frame<'a>;
}

per_thread!(static FRAMES: Scope<Frames> = Scope::new());

/// Frames inherited across `fork` are passed over: their pools' threads and locks did not come along.
fn find_frame<R>(mut visit: impl FnMut(&Frame<'_>) -> Option<R>) -> Option<R> {
    Scope::find_map(&FRAMES, |frame| if frame.executor.is_inherited() { None } else { visit(frame) })
}

pub fn with_current_task<R>(mut visit: impl FnMut(&Frame<'_>, &Running) -> R) -> Option<R> {
    find_frame(|frame| match frame.role {
        Role::Task(running) => Some((!running.is_suspended.get()).then(|| visit(frame, running))),
        Role::Worker | Role::Wake => Some(None),
        Role::Callback => None,
    })
    .flatten()
}

/// The first failure stands, as a throw would.
pub fn fail_current_task(code: i32) {
    with_current_task(|_, running| {
        if running.code.get() == 0 {
            running.code.set(code);
        }
    });
}

/// How many of the chosen tickets cannot be settled until this thread returns from where it is.
pub fn count_on_this_thread(chosen: impl Fn(&Ticket) -> bool) -> usize {
    let mut count = 0;
    find_frame(|frame| {
        count += usize::from(frame.ticket.is_some_and(|ticket| chosen(ticket)));
        None::<()>
    });
    count
}

impl Executor {
    #[inline(always)]
    pub(super) fn within<R>(&self, role: Role<'_>, ticket: Option<&Arc<Ticket>>, code: impl FnOnce() -> R) -> R {
        Scope::enter(&FRAMES, &Frame { executor: self, role, ticket }, code)
    }

    /// Whether this thread is inside one of this pool's tasks or callbacks.
    pub(super) fn encloses_this_thread(&self) -> bool {
        find_frame(|frame| frame.executor.is(self).then_some(())).is_some()
    }

    pub(super) fn is_in_task_on_worker(&self) -> bool {
        with_current_task(|frame, running| running.on_worker && frame.executor.is(self)) == Some(true)
    }
}
