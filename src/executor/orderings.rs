//! The pool-wide orderings that the API promises, as announced to ThreadSanitizer. The locks make them true.

use crate::os::sanitizer;

/// Two addresses; the values mean nothing. Keeping them apart leaves tasks unordered with one another.
#[derive(Default)]
pub struct Orderings {
    calls: u64,
    callbacks: u64,
}

impl Orderings {
    /// What this thread has done comes before the tasks and callbacks that start from now on.
    #[inline]
    pub fn before_callbacks(&self) {
        sanitizer::release(&self.calls);
    }

    #[inline(always)]
    pub fn around_callback<R>(&self, callback: impl FnOnce() -> R) -> R {
        sanitizer::acquire(&self.calls);
        let result = callback();
        sanitizer::release(&self.callbacks);
        result
    }

    /// The tasks and callbacks that have ended come before what this thread does next.
    pub fn after_callbacks(&self) {
        sanitizer::acquire(&self.callbacks);
    }
}
