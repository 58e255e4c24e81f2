//! Safe wrappers over the C functions. Handles and probes stay alive until the model ends.

use crate::{abi::*, ffi::*, sync::Deadline, sync::Event};
use loom::cell::Cell;
use std::{ffi::c_void, mem::MaybeUninit, ptr};

pub fn model(preemptions: usize, scenario: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(preemptions);
    builder.max_branches = 10_000;
    let scenario = std::sync::Arc::new(scenario);
    builder.check(move || {
        let scenario = scenario.clone();
        spawn(move || scenario()).join().unwrap();
    });
}

/// Loom's default stack is too small for a pool.
pub fn spawn<T: Send + 'static>(main: impl FnOnce() -> T + Send + 'static) -> loom::thread::JoinHandle<T> {
    loom::thread::Builder::new().stack_size(1 << 16).spawn(main).unwrap()
}

/// A task that counts how it ends, in plain memory, so that loom checks the promised orderings.
pub struct Probe {
    runs: Cell<u32>,
    discards: Cell<u32>,
    ended: Event,
    unended: crate::sync::Key,
    body: Box<dyn Fn() + Send + Sync>,
}

// SAFETY: loom fails the model if two threads reach a cell without an ordering between them.
unsafe impl Sync for Probe {}

impl Probe {
    pub fn new() -> &'static Self {
        Self::doing(|| ())
    }

    pub fn doing(body: impl Fn() + Send + Sync + 'static) -> &'static Self {
        let ended = Event::default();
        let (runs, discards, unended) = (Cell::new(0), Cell::new(0), ended.key());
        Box::leak(Box::new(Self { runs, discards, ended, unended, body: Box::new(body) }))
    }

    /// Waits without the pool's help.
    pub fn await_end(&self) {
        self.ended.sleep(self.unended, Deadline::NEVER).unwrap();
    }

    /// Lets a probe that is never submitted serve as a gate.
    pub fn end_by_hand(&self) {
        self.ended.notify();
    }

    /// How often it was run, and how often discarded.
    pub fn ends(&self) -> (u32, u32) {
        (self.runs.get(), self.discards.get())
    }

    fn task(&'static self) -> tp_task_t {
        unsafe extern "C-unwind" fn end<const RUNS: bool>(arg: *mut c_void) {
            // SAFETY: `arg` is a leaked probe.
            let probe = unsafe { &*arg.cast::<Probe>() };
            if RUNS {
                (probe.body)();
            }
            let count = if RUNS { &probe.runs } else { &probe.discards };
            count.set(count.get() + 1);
            probe.ended.notify();
        }
        let arg = ptr::from_ref(self).cast_mut().cast();
        tp_task_t { run: Some(end::<true>), arg, discard: Some(end::<false>), priority: 0, flags: 0 }
    }
}

pub struct Handle<T>(*mut T);
pub type Pool = Handle<tp_executor_t>;

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Copy for Handle<T> {}
// SAFETY: every C function is thread-safe.
unsafe impl<T> Send for Handle<T> {}
// SAFETY: as for `Send`.
unsafe impl<T> Sync for Handle<T> {}

/// Defines methods that each make one call on a handle.
macro_rules! calls {
    ($type:ty: $($name:ident($($arg:ident: $arg_type:ty),*) -> $result:ty = $function:ident($($value:expr),*);)*) => {
        impl Handle<$type> {$(
            pub fn $name(self, $($arg: $arg_type),*) -> $result {
                // SAFETY: a model frees each handle last.
                unsafe { $function(self.0, $($value),*) }
            }
        )*}
    };
}

calls! { tp_executor_t:
    execute(probe: &'static Probe) -> tp_status_t = tp_execute_task(&probe.task());
    prestart() -> tp_status_t = tp_prestart(u32::MAX, ptr::null_mut());
    pause() -> tp_status_t = tp_pause();
    resume() -> tp_status_t = tp_resume();
    wait_idle() -> tp_status_t = tp_wait_idle(TP_FOREVER);
    shutdown() -> tp_status_t = tp_shutdown();
    shutdown_now() -> tp_status_t = tp_shutdown_now(None, ptr::null_mut());
    free() -> () = tp_executor_free();
    submit_into(probe: &'static Probe, future: &mut *mut tp_future_t) -> tp_status_t = tp_submit(&probe.task(), future);
    group_into(group: &mut *mut tp_group_t) -> tp_status_t = tp_group_new(0, group);
}

calls! { tp_future_t:
    wait() -> tp_status_t = tp_future_wait(TP_FOREVER);
    cancel() -> tp_status_t = tp_future_cancel();
    free() -> () = tp_future_free();
}

calls! { tp_group_t:
    submit(probe: &'static Probe) -> tp_status_t = tp_group_submit(&probe.task(), ptr::null_mut());
    wait() -> tp_status_t = tp_group_wait(TP_FOREVER);
    cancel() -> () = tp_group_cancel();
    free() -> () = tp_group_free();
}

fn made<T>(make: impl FnOnce(&mut *mut T) -> tp_status_t) -> Handle<T> {
    let mut handle = ptr::null_mut();
    assert_eq!(make(&mut handle), TP_OK);
    Handle(handle)
}

impl Pool {
    /// A pool that never polls, unless `adjust` says so.
    pub fn new(core_threads: u32, max_threads: u32, adjust: impl FnOnce(&mut tp_config_t)) -> Self {
        let mut config = MaybeUninit::uninit();
        // SAFETY: `tp_config_init` fills the whole struct.
        let config = unsafe {
            tp_config_init(config.as_mut_ptr(), size_of::<tp_config_t>());
            config.assume_init()
        };
        let mut config = tp_config_t { core_threads, max_threads, spin_ns: 0, ..config };
        adjust(&mut config);
        // SAFETY: both pointers are to locals.
        made(|pool| unsafe { tp_executor_new(&config, pool) })
    }

    pub fn submit(self, probe: &'static Probe) -> Handle<tp_future_t> {
        made(|future| self.submit_into(probe, future))
    }

    pub fn group(self) -> Handle<tp_group_t> {
        made(|group| self.group_into(group))
    }
}
