use super::boundary::*;
use crate::{abi::*, executor::WhenFull, future};
use std::mem::ManuallyDrop;

/// As `tp_execute_task`, without `on_reject`, and gives a future that says when `arg` may be read. `*future` is written
/// before the task can start, is NULL after a refusal, and must be freed with `tp_future_free`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_submit(
    pool: *mut tp_executor_t,
    task: *const tp_task_t,
    future: *mut *mut tp_future_t,
) -> tp_status_t {
    // SAFETY: the caller vouches for the pointers.
    unsafe { submit(pool, task, WhenFull::ApplyPolicy, future) }
}

/// As `tp_submit`, blocking for room as `tp_execute_timeout` does.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_submit_timeout(
    pool: *mut tp_executor_t,
    task: *const tp_task_t,
    timeout_ns: u64,
    future: *mut *mut tp_future_t,
) -> tp_status_t {
    // SAFETY: the caller vouches for the pointers.
    unsafe { submit(pool, task, WhenFull::WaitUpTo(timeout_ns), future) }
}

unsafe fn submit(
    pool: *mut tp_executor_t,
    task: *const tp_task_t,
    when_full: WhenFull,
    future: *mut *mut tp_future_t,
) -> tp_status_t {
    // SAFETY: passed on to our caller.
    status_of(|| unsafe {
        put(future, std::ptr::null_mut());
        let executor = executor_of(pool)?;
        require(future, "the output for the future")?;
        let task = task_at(task)?;
        executor.with_desk(|desk| {
            let ticket = future::ticket(&executor, desk, task)?;
            submit_with_future(future, ticket, |ticket| executor.submit(desk, ticket, when_full))
        })
    })
}

/// Blocks until the task has ended. Any number of threads may wait. In an untimed wait, a worker of the task's pool
/// runs that task itself if it is queued, and never another.
///
/// Returns `TP_OK`, `TP_FAILED`, or `TP_CANCELLED` if it was discarded, and then `arg` is the caller's again; or
/// `TP_TIMED_OUT`; or `TP_WOULD_DEADLOCK` from inside that task.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_future_wait(future: *mut tp_future_t, timeout_ns: u64) -> tp_status_t {
    // SAFETY: the caller vouches for the handle.
    status_of(|| future::wait(&*unsafe { ticket_of(future) }?, timeout_ns))
}

/// What the task gave `tp_fail`, once it has ended. Otherwise, and as the neutral value, 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_future_code(future: *const tp_future_t) -> i32 {
    // SAFETY: the caller vouches for the handle.
    value_or(0, || Ok(future::code(&*unsafe { ticket_of(future) }?)))
}

/// Returns `TP_OK` if the task was still queued or not yet due: it has been discarded on this thread, and its queue
/// place is free. Else returns `TP_TOO_LATE`: it is over, or a thread has it and it is now interrupted. It then ends
/// with its own result, or, if it is periodic, with `TP_CANCELLED` or `TP_FAILED` after this run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_future_cancel(future: *mut tp_future_t) -> tp_status_t {
    // SAFETY: the caller vouches for the handle.
    status_of(|| future::cancel(&*unsafe { ticket_of(future) }?))
}

/// Frees the handle. It neither waits nor cancels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_future_free(future: *mut tp_future_t) {
    if !future.is_null() {
        // SAFETY: the caller vouches for the handle, and gives up its reference.
        value_or((), || unsafe { ticket_of(future) }.map(|ticket| future::free(ManuallyDrop::into_inner(ticket))));
    }
}
