use super::{Acquire, Deadline, Futex, Patience, Relaxed, Release};
use crate::error::{Error, Result};

/// Lets threads wait for a change: take a [`Key`], check the condition, then wait with the key. A notification at any
/// moment after the key was taken ends the wait.
///
/// The word counts notifications in steps of two, and its low bit says that someone may be asleep.
#[derive(Default)]
pub struct Event(Futex);

#[derive(Clone, Copy, PartialEq)]
pub struct Key(u32);

const SLEEPERS: u32 = 1;

impl Event {
    #[inline]
    pub fn key(&self) -> Key {
        // Acquire pairs with the Release in `advance`: whoever sees the count sees the change that it announces.
        Key(self.0.word.load(Acquire) & !SLEEPERS)
    }

    #[inline]
    pub fn notify(&self) {
        if self.advance() {
            self.wake_sleepers();
        }
    }

    /// The half of `notify` that needs no system call. If it returns true, `wake_sleepers` must follow.
    #[inline]
    #[must_use]
    pub fn advance(&self) -> bool {
        // Release pairs with the Acquire in `key`.
        let has_sleepers = self.0.word.fetch_add(2, Release) & SLEEPERS != 0;
        if has_sleepers {
            // Relaxed: a thread that went to sleep since is woken with the rest, and sets the bit again.
            self.0.word.fetch_and(!SLEEPERS, Relaxed);
        }
        has_sleepers
    }

    /// As `notify`, with no atomic instruction, while no other thread can sleep on the event or notify it.
    #[inline]
    pub fn notify_alone(&self) {
        // Release pairs with the Acquire in `key`.
        self.0.word.store(self.0.word.load(Relaxed).wrapping_add(2), Release);
    }

    pub fn wake_sleepers(&self) {
        self.0.wake_all();
    }

    /// Polls for up to `spin_ns` if that has lately paid off on this thread, then sleeps.
    pub fn wait(&self, key: Key, deadline: Deadline, spin_ns: u64) -> Result {
        if Patience::poll_on_this_thread(deadline.limit(spin_ns), 1, || self.key() != key) {
            return Ok(());
        }
        self.sleep(key, deadline)
    }

    pub fn sleep(&self, key: Key, deadline: Deadline) -> Result {
        while self.key() == key {
            if deadline.has_passed() {
                return Err(Error::TimedOut);
            }
            // Relaxed: the bit publishes nothing, and the kernel compares the whole word again before it sleeps.
            let _ = self.0.word.compare_exchange(key.0, key.0 | SLEEPERS, Relaxed, Relaxed);
            self.0.wait(key.0 | SLEEPERS, deadline.0);
        }
        Ok(())
    }
}
