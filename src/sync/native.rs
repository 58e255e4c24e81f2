//! The real primitives.

use crate::os::memory;
pub use crate::os::{Futex, Joinable, ThreadTemplate, now};
use spin::mutex::SpinMutex;
pub use spin::mutex::SpinMutexGuard as Guard;
pub use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU16, AtomicU32, AtomicU64, AtomicUsize};
pub use std::thread::LocalKey;
use std::{hint, thread, time::Duration};

/// A thread-local with no destructor and no first-use check.
macro_rules! per_thread {
    (static $name:ident: $type:ty = $value:expr) => {
        std::thread_local! { static $name: $type = const { $value } }
    };
}
pub(crate) use per_thread;

/// A lock for sections of a few nanoseconds. It costs one atomic instruction where a [`Mutex`] costs two, because
/// nobody is queued to be woken: a thread that finds it held comes back later, which also lets the holder keep the
/// cache line for a run of operations.
#[derive(Default)]
pub struct Lock<T>(SpinMutex<T>);

impl<T> Lock<T> {
    pub fn new(value: T) -> Self {
        Self(SpinMutex::new(value))
    }

    #[inline]
    pub fn lock(&self) -> Guard<'_, T> {
        self.lock_with(|| false)
    }

    /// If the lock is held, `is_patient` says whether the caller cares more for throughput than for its own delay. If
    /// so it stays away for longer, as two threads that take turns with a cache line are slower than one alone.
    #[inline]
    pub fn lock_with(&self, is_patient: impl FnOnce() -> bool) -> Guard<'_, T> {
        self.try_lock().unwrap_or_else(|| back_off_until(is_patient, || self.try_lock()))
    }

    #[inline]
    pub fn try_lock(&self) -> Option<Guard<'_, T>> {
        self.0.try_lock()
    }
}

#[cold]
#[inline(never)]
fn back_off_until<G>(is_patient: impl FnOnce() -> bool, try_lock: impl Fn() -> Option<G>) -> G {
    let (mut spins, most_spins) = if is_patient() { (32, 64) } else { (1, 16) };
    let mut attempt = 0u32;
    loop {
        match attempt {
            0..16 => {
                (0..spins).for_each(|_| hint::spin_loop());
                spins = most_spins.min(2 * spins);
            }
            // The holder has probably been preempted.
            16..36 => thread::yield_now(),
            // Yielding does not let a holder of lower priority run.
            _ => thread::sleep(Duration::from_micros(u64::from(attempt.min(1000)))),
        }
        if let Some(guard) = try_lock() {
            return guard;
        }
        attempt = attempt.saturating_add(1);
    }
}

/// A lock for longer sections, whose waiters sleep.
#[derive(Default)]
pub struct Mutex<T>(parking_lot::Mutex<T>);

impl<T> Mutex<T> {
    #[inline]
    pub fn lock(&self) -> parking_lot::MutexGuard<'_, T> {
        self.0.try_lock().unwrap_or_else(|| {
            // A thread's first sleep in parking_lot allocates, and aborts if it cannot.
            if memory::has_headroom() { self.0.lock() } else { back_off_until(|| true, || self.0.try_lock()) }
        })
    }
}

pub fn nap(ns: u64) {
    thread::sleep(Duration::from_nanos(ns));
}

/// As `poll`, but keeps time closely.
pub fn stall(ns: u64, done: impl Fn() -> bool) {
    let until = now() + ns;
    while !done() && now() < until {
        hint::spin_loop();
    }
}

/// Polls `done` every `stride` spins, for about `budget_ns`. It never yields: beside a busy thread that would give away
/// a whole time slice, where a sleeper is woken at once.
pub fn poll(budget_ns: u64, stride: u32, mut done: impl FnMut() -> bool) -> bool {
    let mut until = None;
    loop {
        for _ in 0..32u32.div_ceil(stride) {
            (0..stride).for_each(|_| hint::spin_loop());
            if done() {
                return true;
            }
        }
        let moment = now();
        if moment >= *until.get_or_insert(moment.saturating_add(budget_ns)) {
            return false;
        }
    }
}
