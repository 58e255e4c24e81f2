//! Tells objects made in this process from those inherited across `fork`, without a system call.

use crate::error::{Error, Result};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::*};

/// Relaxed throughout: it changes only in a new child, which has one thread.
static FORKS: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Copy)]
pub struct Generation(u32);

impl Generation {
    pub fn current() -> Result<Self> {
        // Not a `Once`, which a fork in mid-call would leave locked. Registering twice does no harm.
        static COUNTING: AtomicBool = AtomicBool::new(false);
        extern "C" fn count_fork() {
            FORKS.fetch_add(1, Relaxed);
        }
        // Acquire pairs with the Release below: the handler is in place before any pool exists.
        if !COUNTING.load(Acquire) {
            // SAFETY: the handler is async-signal-safe, and the library is never unloaded.
            if unsafe { libc::pthread_atfork(None, None, Some(count_fork)) } != 0 {
                return Err(Error::NoMemory);
            }
            COUNTING.store(true, Release);
        }
        Ok(Self(FORKS.load(Relaxed)))
    }

    #[inline]
    pub fn is_inherited(self) -> bool {
        self.0 != FORKS.load(Relaxed)
    }
}
