//! Stand-ins for the real primitives, which loom can schedule. Time stands still.

use crate::error::Result;
use loom::sync::{Condvar, atomic::Ordering::Relaxed};
pub use loom::sync::{
    MutexGuard as Guard,
    atomic::{AtomicBool, AtomicI32, AtomicU16, AtomicU32, AtomicU64, AtomicUsize},
};
pub use loom::thread::LocalKey;
use std::sync::Arc;

macro_rules! per_thread {
    (static $name:ident: $type:ty = $value:expr) => {
        loom::thread_local! { static $name: $type = $value }
    };
}
pub(crate) use per_thread;

#[derive(Default)]
pub struct Lock<T>(loom::sync::Mutex<T>);
pub type Mutex<T> = Lock<T>;

impl<T> Lock<T> {
    pub fn new(value: T) -> Self {
        Self(loom::sync::Mutex::new(value))
    }

    pub fn lock(&self) -> Guard<'_, T> {
        self.0.lock().unwrap()
    }

    pub fn lock_with(&self, _is_patient: impl FnOnce() -> bool) -> Guard<'_, T> {
        self.lock()
    }

    pub fn try_lock(&self) -> Option<Guard<'_, T>> {
        Some(self.lock())
    }
}

#[derive(Default)]
pub struct Futex {
    pub word: AtomicU32,
    kernel: Lock<()>,
    sleepers: Condvar,
}

impl Futex {
    pub fn wait(&self, expected: u32, _deadline: u64) {
        let kernel = self.kernel.lock();
        if self.word.load(Relaxed) == expected {
            drop(self.sleepers.wait(kernel));
        }
    }

    pub fn wake_all(&self) {
        let _kernel = self.kernel.lock();
        self.sleepers.notify_all();
    }
}

pub struct ThreadTemplate;

impl ThreadTemplate {
    pub fn like_this_thread(_stack_size: usize) -> Self {
        Self
    }

    pub fn cpu_count(&self) -> u32 {
        2
    }

    pub fn spawn(&self, main: impl FnOnce(Joinable) + Send + 'static) -> Result {
        let handle = Arc::new(std::sync::Mutex::new(None));
        let own = Joinable(handle.clone());
        let thread = loom::thread::Builder::new().stack_size(1 << 16).spawn(move || main(own));
        // Loom switches threads only at its own operations, so this is in place before anyone can join.
        *handle.lock().unwrap() = thread.ok();
        Ok(())
    }
}

pub struct Joinable(Arc<std::sync::Mutex<Option<loom::thread::JoinHandle<()>>>>);

impl Joinable {
    pub fn join(self) {
        let thread = self.0.lock().unwrap().take().unwrap();
        thread.join().unwrap();
    }

    pub fn try_join(self) -> Option<Self> {
        Some(self)
    }
}

pub fn now() -> u64 {
    0
}

pub fn nap(_ns: u64) {}

pub fn stall(_ns: u64, _done: impl Fn() -> bool) {}

pub fn poll(_budget_ns: u64, _stride: u32, mut done: impl FnMut() -> bool) -> bool {
    done()
}
