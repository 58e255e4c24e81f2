//! What a worker keeps to itself. A fork that reuses a spent future or group needs no memory, and does not write the
//! pool's reference count, which every worker shares.

use super::{Executor, Ticket, crew::Seat, frame::Role};
use crate::{
    sync::{Arc, per_thread},
    task::{Scope, Scoped},
};
use std::{
    any::Any,
    cell::{OnceCell, RefCell},
};
use unsize::{CoerceUnsize, Coercion};

/// Nearly all forks are within this many levels of a leaf.
const MOST_ON_A_SHELF: usize = 32;

pub struct Desk<'a> {
    pub(super) executor: &'a Executor,
    pub(super) seat: &'a Seat,
    pub tickets: Shelf<Ticket>,
    extension: OnceCell<Arc<dyn Any>>,
}

struct Desks;

impl Scoped for Desks {
    type Value<'a> = Desk<'a>;
}

per_thread!(static DESK: Scope<Desks> = Scope::new());

/// Shows `visit` this thread's desk, if it is a worker of any pool.
#[inline(always)]
pub fn with_any_desk<R>(visit: impl FnOnce(Option<&Desk<'_>>) -> R) -> R {
    Scope::with_innermost(&DESK, visit)
}

impl Executor {
    /// Runs `code` as the worker at `seat`.
    pub(super) fn at_desk(&self, seat: &Seat, code: impl FnOnce()) {
        let own = Desk { executor: self, seat, tickets: Shelf::default(), extension: OnceCell::new() };
        Scope::enter(&DESK, &own, || self.within(Role::Worker, None, code));
    }

    /// Shows `visit` this thread's desk, if it is one of this pool's workers.
    #[inline(always)]
    pub fn with_desk<R>(&self, visit: impl FnOnce(Option<&Desk<'_>>) -> R) -> R {
        with_any_desk(|desk| visit(desk.filter(|desk| desk.serves(self))))
    }

    pub fn worker_index(&self) -> Option<u32> {
        self.with_desk(|desk| Some(desk?.seat.index))
    }
}

impl Desk<'_> {
    #[inline]
    pub fn serves(&self, executor: &Executor) -> bool {
        self.executor.is(executor)
    }

    /// One value of a type that the pool does not know, made on first use and dropped when the worker leaves.
    #[inline]
    pub fn extension<T: Any + Default>(&self) -> Option<&T> {
        self.extension.get().or_else(|| self.extend::<T>())?.downcast_ref()
    }

    #[cold]
    fn extend<T: Any + Default>(&self) -> Option<&Arc<dyn Any>> {
        let value = Arc::try_new(T::default()).ok()?;
        Some(self.extension.get_or_init(|| value.unsize(Coercion::to_any())))
    }
}

pub struct Shelf<T>(RefCell<Vec<Arc<T>>>);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T> Shelf<T> {
    #[inline]
    pub fn take(&self) -> Option<Arc<T>> {
        self.0.borrow_mut().pop()
    }

    /// Gives `spent` back if there is no room for it.
    #[inline]
    pub fn keep(&self, spent: Arc<T>) -> Option<Arc<T>> {
        let mut shelf = self.0.borrow_mut();
        if shelf.len() == MOST_ON_A_SHELF || shelf.try_reserve(1).is_err() {
            return Some(spent);
        }
        shelf.push(spent);
        None
    }
}
