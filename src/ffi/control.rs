//! Changing and watching a running pool.

use super::boundary::*;
use crate::{
    abi::*,
    config::{Policy, Sizes},
    error::invalid,
    executor::Executor,
};

/// Sets both sizes at once; `TP_AUTO` works as in the config. A higher core starts threads for queued tasks, a lower
/// maximum retires the excess once they are idle or between tasks, and a lower core waits for the keep-alive.
///
/// Returns `TP_INVALID_ARGUMENT` for a maximum of 0, a core above the maximum, or more than `TP_MAX_THREADS`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_resize(pool: *mut tp_executor_t, core_threads: u32, max_threads: u32) -> tp_status_t {
    // SAFETY: the caller vouches for the handle.
    unsafe { with_executor(pool, |executor| Sizes::new(core_threads, max_threads).map(|sizes| executor.resize(sizes))) }
}

/// Sets the keep-alive, for threads that are already idle too. 0 is invalid while core threads may time out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_set_keep_alive(pool: *mut tp_executor_t, keep_alive_ns: u64) -> tp_status_t {
    // SAFETY: the caller vouches for the handle.
    unsafe { with_executor(pool, |executor| executor.set_keep_alive(keep_alive_ns)) }
}

/// Sets whether core threads leave after the keep-alive, which must then be above 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_set_core_timeout(pool: *mut tp_executor_t, allow: bool) -> tp_status_t {
    // SAFETY: the caller vouches for the handle.
    unsafe { with_executor(pool, |executor| executor.set_core_timeout(allow)) }
}

/// Sets the queue's capacity. A lower one drops nothing; a higher one admits blocked submitters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_set_queue_capacity(pool: *mut tp_executor_t, capacity: u64) -> tp_status_t {
    // SAFETY: the caller vouches for the handle.
    unsafe {
        with_executor(pool, |executor| {
            executor.set_queue_capacity(capacity);
            Ok(())
        })
    }
}

/// Sets the policy for later submits. `TP_POLICY_DEFAULT` and `TP_POLICY_HANDLED` are invalid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_set_policy(pool: *mut tp_executor_t, policy: tp_policy_t) -> tp_status_t {
    // SAFETY: the caller vouches for the handle.
    unsafe { with_executor(pool, |executor| Policy::for_pool(policy).map(|policy| executor.set_policy(policy))) }
}

/// Starts up to `at_most` of the missing core threads, and none if the pool is shut down with nothing queued. `started`
/// may be NULL, and is written whatever the status: `TP_OK`, `TP_NO_THREAD` or `TP_NO_MEMORY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_prestart(pool: *mut tp_executor_t, at_most: u32, started: *mut u32) -> tp_status_t {
    let mut count = 0;
    // SAFETY: the caller vouches for both pointers.
    unsafe {
        let status = with_executor(pool, |executor| executor.prestart(at_most, &mut count));
        put(started, count);
        status
    }
}

/// Lets running tasks finish and starts no others. Submits then only enqueue or meet the policy. Pauses do not nest.
///
/// Returns `TP_OK`, or `TP_SHUT_DOWN`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_pause(pool: *mut tp_executor_t) -> tp_status_t {
    // SAFETY: the caller vouches for the handle.
    unsafe { with_executor(pool, Executor::pause) }
}

/// Ends a pause, if there is one, and starts the threads that queued tasks call for.
///
/// Returns `TP_OK`, or `TP_NO_THREAD` if they have none and the system refuses one: the pool then stays paused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_resume(pool: *mut tp_executor_t) -> tp_status_t {
    // SAFETY: the caller vouches for the handle.
    unsafe { with_executor(pool, Executor::resume) }
}

/// Fills `stats`. Pass `sizeof *stats`: no more is written, and fields that this version lacks are zeroed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_get_stats(
    pool: *const tp_executor_t,
    stats: *mut tp_stats_t,
    struct_size: usize,
) -> tp_status_t {
    // SAFETY: the caller vouches for the handle and for `struct_size` bytes.
    unsafe {
        with_executor(pool, |executor| {
            require(stats, "stats")?;
            if struct_size == 0 {
                return Err(invalid("struct_size is 0: pass sizeof(tp_stats_t)"));
            }
            write_versioned(stats, struct_size, &executor.stats());
            Ok(())
        })
    }
}

/// The calling worker's index, or -1 (also the neutral value) off this pool's workers. It is below the highest maximum
/// ever set, and is reused only after `on_thread_stop` has returned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_worker_index(pool: *const tp_executor_t) -> i32 {
    // SAFETY: the caller vouches for the handle.
    value_or(-1, || Ok(unsafe { executor_of(pool) }?.worker_index().map_or(-1, |index| index as i32)))
}
