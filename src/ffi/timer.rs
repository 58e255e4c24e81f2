use super::boundary::*;
use crate::{
    abi::*,
    error::invalid,
    executor::Repeat,
    sync::{Deadline, now},
};
use std::ptr;

/// Queues the task after `delay_ns`, never sooner, whatever the queue's capacity. Timers due together keep their order.
/// `future` may be NULL, and is otherwise as in `tp_submit`.
///
/// Returns `TP_OK`, `TP_SHUT_DOWN`, `TP_NO_THREAD`, `TP_NO_MEMORY` or `TP_INVALID_ARGUMENT`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_schedule(
    pool: *mut tp_executor_t,
    task: *const tp_task_t,
    delay_ns: u64,
    future: *mut *mut tp_future_t,
) -> tp_status_t {
    // SAFETY: the caller vouches for the pointers.
    unsafe { schedule(pool, task, delay_ns, Repeat::Never, future) }
}

/// As `tp_schedule`, and again every `period_ns`, which must be above 0. Runs never overlap, and late ones catch up. It
/// ends on cancel, `tp_fail` or shutdown, and `discard` is then called once, to release `arg`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_schedule_at_fixed_rate(
    pool: *mut tp_executor_t,
    task: *const tp_task_t,
    delay_ns: u64,
    period_ns: u64,
    future: *mut *mut tp_future_t,
) -> tp_status_t {
    // SAFETY: the caller vouches for the pointers.
    unsafe { schedule(pool, task, delay_ns, Repeat::AtRate(period_ns), future) }
}

/// As `tp_schedule_at_fixed_rate`, but each run is due `gap_ns` after the end of the one before.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_schedule_with_fixed_delay(
    pool: *mut tp_executor_t,
    task: *const tp_task_t,
    delay_ns: u64,
    gap_ns: u64,
    future: *mut *mut tp_future_t,
) -> tp_status_t {
    // SAFETY: the caller vouches for the pointers.
    unsafe { schedule(pool, task, delay_ns, Repeat::AfterGap(gap_ns), future) }
}

unsafe fn schedule(
    pool: *mut tp_executor_t,
    task: *const tp_task_t,
    delay_ns: u64,
    repeat: Repeat,
    future: *mut *mut tp_future_t,
) -> tp_status_t {
    // SAFETY: passed on to our caller.
    status_of(|| unsafe {
        put(future, ptr::null_mut());
        let executor = executor_of(pool)?;
        match repeat {
            Repeat::AtRate(0) => return Err(invalid("period_ns must be above 0")),
            Repeat::AfterGap(0) => return Err(invalid("gap_ns must be above 0")),
            _ => {}
        }
        let accepted = |ticket: &_| {
            if !future.is_null() {
                future.write(future_handle(ticket));
            }
        };
        let due = Deadline(now()).plus(delay_ns);
        executor.scheduler().schedule(&executor, task_at(task)?, due, repeat, &accepted)
    })
}
