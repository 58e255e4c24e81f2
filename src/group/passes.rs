//! Lets most members of a busy group end without its lock, and so without the submitter's cache line. A member that
//! takes the lock counts some of the others as ended in advance, and leaves as many passes. A member that ends uses up
//! a pass if there is one, so the last always finds none, and comes to the lock.

use crate::sync::{AcqRel, Acquire, AtomicUsize, GAP, Gap, Relaxed};

/// Keeps the pruning at each visit to the lock short.
const MOST: usize = 256;

#[repr(C)]
pub struct Passes {
    _before: Gap,
    /// Each Release in `take` pairs with the Acquire of the member that finds none left, who passes the ends on.
    left: AtomicUsize,
    _after: Gap,
}

impl Default for Passes {
    fn default() -> Self {
        Self { _before: GAP, left: AtomicUsize::new(0), _after: GAP }
    }
}

impl Passes {
    #[inline]
    pub fn left(&self) -> usize {
        self.left.load(Acquire)
    }

    #[inline]
    pub fn take(&self) -> bool {
        self.left.fetch_update(AcqRel, Acquire, |left| left.checked_sub(1)).is_ok()
    }

    /// Tells for how many of `outstanding` members it left passes: never all. Called under the lock, with none left.
    #[inline]
    pub fn issue(&self, outstanding: usize) -> usize {
        let count = MOST.min(outstanding.saturating_sub(1));
        if count > 0 {
            // Relaxed: the lock carries the ends that this thread has acquired.
            self.left.store(count, Relaxed);
        }
        count
    }
}
