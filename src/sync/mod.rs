//! Locks, events and time. The core takes every such type from here, so that under loom it runs unchanged.

mod deadline;
mod event;
#[cfg(loom)]
mod model;
#[cfg(not(loom))]
mod native;
mod patience;

#[cfg(loom)]
pub use self::model::*;
#[cfg(not(loom))]
pub use self::native::*;
pub use self::{
    deadline::Deadline,
    event::{Event, Key},
    patience::Patience,
};
use crate::os::memory::CACHE_LINE;
use std::mem::MaybeUninit;
pub use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
pub use triomphe::Arc;

/// Keeps a value on cache lines of its own. Processors fetch lines in pairs.
#[derive(Default)]
#[repr(align(128))]
pub struct Padded<T>(pub T);

/// Keeps the fields on either side off one cache line, where `Padded` would need a slow, aligned allocation.
pub type Gap = MaybeUninit<[u8; CACHE_LINE - 8]>;
pub const GAP: Gap = MaybeUninit::uninit();

impl<T> std::ops::Deref for Padded<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
