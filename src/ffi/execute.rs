//! Submitting plain tasks.

use super::boundary::*;
use crate::{
    abi::*,
    executor::{Attempt, Executor, WhenFull},
    task::{Batch, Functions, Opaque, Task},
};
use std::{ffi::c_void, slice};

/// Submits `run(arg)`, as `tp_execute_task` does, at normal priority and with no `discard`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_execute(pool: *mut tp_executor_t, run: tp_task_fn, arg: *mut c_void) -> tp_status_t {
    // SAFETY: the caller vouches for the handle and the function.
    unsafe { express_or(pool, &plain(run, arg), WhenFull::ApplyPolicy, || execute_plain(pool, run, arg)) }
}

/// Submits a task. With fewer threads than the core size, a new thread takes it; else, with room, it is queued; else,
/// with fewer threads than the maximum, a new thread takes it; else `on_reject` and the policy decide. Only
/// `TP_POLICY_BLOCK` blocks, though other policies run callbacks or the task itself on this thread.
///
/// Returns `TP_OK`, and the pool owns the task; or `TP_REJECTED`, `TP_SHUT_DOWN`, `TP_NO_THREAD`, `TP_NO_MEMORY` or
/// `TP_INVALID_ARGUMENT`, and `arg` is still the caller's.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_execute_task(pool: *mut tp_executor_t, task: *const tp_task_t) -> tp_status_t {
    // SAFETY: the caller vouches for both pointers.
    unsafe { execute(pool, task, WhenFull::ApplyPolicy) }
}

/// As `tp_execute_task`, but ignores the policy and `on_reject`: it blocks for room, first come first served, and
/// returns `TP_TIMED_OUT` if none comes in time. A timeout of 0 is one try.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_execute_timeout(
    pool: *mut tp_executor_t,
    task: *const tp_task_t,
    timeout_ns: u64,
) -> tp_status_t {
    // SAFETY: the caller vouches for both pointers.
    unsafe { execute(pool, task, WhenFull::WaitUpTo(timeout_ns)) }
}

/// A cheaper loop of `tp_execute_task` that stops at the first refusal and returns its status. The pool owns the first
/// `*accepted` tasks. `accepted` may be NULL, and so may `tasks` if `count` is 0.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_execute_batch(
    pool: *mut tp_executor_t,
    tasks: *const tp_task_t,
    count: usize,
    accepted: *mut usize,
) -> tp_status_t {
    let mut so_far = 0;
    let submit_all = |executor: &Executor| {
        if count == 0 {
            return Ok(());
        }
        require(tasks, "tasks")?;
        // SAFETY: the caller vouches for `count` tasks and their functions.
        let mut batch = unsafe { Batch::new(slice::from_raw_parts(tasks, count)) };
        let result = executor.execute_batch(&mut batch);
        so_far = count - batch.len();
        result
    };
    // SAFETY: the caller vouches for the handle and the output.
    unsafe {
        let status = with_executor(pool, submit_all);
        put(accepted, so_far);
        status
    }
}

#[inline(always)]
fn plain(run: tp_task_fn, arg: *mut c_void) -> tp_task_t {
    tp_task_t { run, arg, discard: None, priority: TP_PRIORITY_NORMAL, flags: 0 }
}

#[inline(always)]
unsafe fn execute(pool: *mut tp_executor_t, task: *const tp_task_t, when_full: WhenFull) -> tp_status_t {
    // SAFETY: passed on to our caller.
    unsafe { express_or(pool, task, when_full, || execute_fully(pool, task, when_full)) }
}

/// Any error is left for `fully` to find again and report.
#[inline(always)]
unsafe fn express_or(
    pool: *mut tp_executor_t,
    task: *const tp_task_t,
    when_full: WhenFull,
    fully: impl FnOnce() -> tp_status_t,
) -> tp_status_t {
    if pool.is_null() || task.is_null() {
        return fully();
    }
    // SAFETY: passed on to our caller.
    let (Ok(executor), Ok(task)) = (unsafe { (executor_of(pool), Task::from_c(*task)) }) else { return fully() };
    match executor.try_express(task, when_full) {
        Attempt::Queued => TP_OK,
        Attempt::RunsOnCaller(executor) => run_inline(executor, task.call.functions(), task.call.arg()),
        Attempt::Missed => fully(),
    }
}

/// Takes the task in registers.
#[inline(never)]
fn run_inline(executor: Executor, functions: Functions, arg: Opaque) -> tp_status_t {
    executor.run_inline(functions.rejoin(arg), None);
    TP_OK
}

/// Keeps the task out of memory in `tp_execute`.
#[inline(never)]
unsafe fn execute_plain(pool: *mut tp_executor_t, run: tp_task_fn, arg: *mut c_void) -> tp_status_t {
    // SAFETY: passed on to our caller.
    unsafe { execute_fully(pool, &plain(run, arg), WhenFull::ApplyPolicy) }
}

#[inline(never)]
unsafe fn execute_fully(pool: *mut tp_executor_t, task: *const tp_task_t, when_full: WhenFull) -> tp_status_t {
    // SAFETY: passed on to our caller.
    status_of(|| unsafe { executor_of(pool)?.execute(task_at(task)?, when_full) })
}
