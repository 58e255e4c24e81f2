use super::clock::timespec;
use crate::abi::TP_FOREVER;
use std::{ptr, sync::atomic::AtomicU32};

/// A word that threads can sleep on. It keeps no state outside itself, so it is safe across `fork`.
#[derive(Default)]
pub struct Futex {
    pub word: AtomicU32,
}

impl Futex {
    /// Sleeps if the word is `expected`, at most until the monotonic clock reads `deadline`. May return for no reason.
    pub fn wait(&self, expected: u32, deadline: u64) {
        let time = timespec(deadline);
        let timeout = if deadline == TP_FOREVER { ptr::null() } else { &raw const time };
        let operation = libc::FUTEX_WAIT_BITSET | libc::FUTEX_PRIVATE_FLAG;
        let (unused, any) = (ptr::null::<u32>(), libc::FUTEX_BITSET_MATCH_ANY);
        // SAFETY: the word and the timeout outlive the call.
        unsafe { libc::syscall(libc::SYS_futex, self.word.as_ptr(), operation, expected, timeout, unused, any) };
    }

    pub fn wake_all(&self) {
        let operation = libc::FUTEX_WAKE | libc::FUTEX_PRIVATE_FLAG;
        // SAFETY: the word outlives the call.
        unsafe { libc::syscall(libc::SYS_futex, self.word.as_ptr(), operation, i32::MAX) };
    }
}
