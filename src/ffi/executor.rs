//! A pool's life.

use super::{boundary::*, config};
use crate::{abi::*, error::Error, executor::Executor, os::memory, sync::Arc, task::TaskCallback, timer::Timers};
use std::{ffi::c_void, mem::ManuallyDrop, ptr};

/// Makes a pool, which has no threads until it is given work. `config` is copied; NULL means the defaults. Its threads
/// get the calling thread's signal mask and CPU affinity. `*pool` is NULL after a failure.
///
/// Returns `TP_OK`, `TP_INVALID_ARGUMENT` or `TP_NO_MEMORY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_executor_new(config: *const tp_config_t, pool: *mut *mut tp_executor_t) -> tp_status_t {
    // SAFETY: the caller vouches for both pointers.
    status_of(|| unsafe {
        require(pool, "the output for the pool")?;
        put(pool, ptr::null_mut());
        if !memory::has_headroom() {
            return Err(Error::NoMemory);
        }
        let (config, limits) = config::read(config)?;
        let executor = Executor::new(config, limits, Timers::new_scheduler()?)?;
        put(pool, Arc::into_raw(executor.0).cast_mut().cast());
        Ok(())
    })
}

/// Shuts down, discards timers not yet due, blocks until the queued tasks have run, joins every thread and frees. If
/// tasks submit tasks, call `tp_wait_idle` first. From one of the pool's own tasks or callbacks it returns at once, and
/// the pool frees itself when done.
///
/// Once it has begun, only the pool's tasks and hooks may start calls on the handle; calls already inside it finish
/// safely. Futures and groups stay valid. If the system refuses the pool any thread, the caller runs the queued tasks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_executor_free(pool: *mut tp_executor_t) {
    if !pool.is_null() {
        // SAFETY: the caller vouches for the handle, and gives up its reference.
        value_or((), || unsafe { executor_of(pool) }.map(|executor| ManuallyDrop::into_inner(executor).close()));
    }
}

/// Refuses new tasks, lets queued tasks and one-shot timers run, ends periodic tasks and resumes a paused pool. It does
/// not wait, and may be repeated.
///
/// Returns `TP_OK`, or `TP_NO_THREAD` if queued tasks have no thread yet: the pool is shut down, and its waits try
/// again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_shutdown(pool: *mut tp_executor_t) -> tp_status_t {
    // SAFETY: the caller vouches for the handle.
    unsafe { with_executor(pool, Executor::shutdown) }
}

/// Refuses new tasks, interrupts those running on workers, and empties the queue on the calling thread: in the order in
/// which they would have run, tasks are given to `take`, which then owns their `arg`, or are discarded if `take` is
/// NULL. Timers and tasks with a future or a group are always discarded. It does not wait for running tasks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_shutdown_now(
    pool: *mut tp_executor_t,
    take: tp_task_hook_fn,
    user: *mut c_void,
) -> tp_status_t {
    // SAFETY: the caller vouches for the handle and the callback.
    unsafe {
        with_executor(pool, |executor| {
            executor.shutdown_now(TaskCallback::new(take, user));
            Ok(())
        })
    }
}

/// Blocks until the pool has terminated. It does not shut the pool down, nor wait for a task that a submitter is
/// running.
///
/// Returns `TP_OK`, `TP_TIMED_OUT`, or `TP_WOULD_DEADLOCK` from the pool's own task or callback.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_await_termination(pool: *mut tp_executor_t, timeout_ns: u64) -> tp_status_t {
    // SAFETY: the caller vouches for the handle.
    unsafe { with_executor(pool, |executor| executor.await_termination(timeout_ns)) }
}

/// Shuts down and blocks for up to `grace_ns`; if that runs out, calls `tp_shutdown_now` with no `take` and blocks as
/// long again.
///
/// Returns `TP_OK` if the first wait ended the pool, `TP_CANCELLED` if the second did, else `TP_TIMED_OUT`. From the
/// pool's own task or callback it does nothing and returns `TP_WOULD_DEADLOCK`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_shutdown_graceful(pool: *mut tp_executor_t, grace_ns: u64) -> tp_status_t {
    // SAFETY: the caller vouches for the handle.
    unsafe { with_executor(pool, |executor| executor.shutdown_gracefully(grace_ns)) }
}

/// Blocks until nothing is queued and no worker is running anything. Pending timers do not count.
///
/// Returns `TP_OK`, `TP_TIMED_OUT`, or `TP_WOULD_DEADLOCK` from the pool's own task or callback.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_wait_idle(pool: *mut tp_executor_t, timeout_ns: u64) -> tp_status_t {
    // SAFETY: the caller vouches for the handle.
    unsafe { with_executor(pool, |executor| executor.wait_idle(timeout_ns)) }
}

/// The run state. The neutral value is `TP_STATE_TERMINATED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_state(pool: *const tp_executor_t) -> tp_state_t {
    // SAFETY: the caller vouches for the handle.
    value_or(TP_STATE_TERMINATED, || Ok(unsafe { executor_of(pool) }?.run_state()))
}
