use super::boundary::*;
use crate::{
    abi::*,
    executor::WhenFull,
    group::{Collected, Group},
    sync::Arc,
};
use std::{ffi::c_int, mem::ManuallyDrop, ptr};

/// Makes an empty group. `flags` is 0 or `TP_GROUP_` flags. `*group` is NULL after a failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_group_new(
    pool: *mut tp_executor_t,
    flags: u32,
    group: *mut *mut tp_group_t,
) -> tp_status_t {
    // SAFETY: the caller vouches for both pointers.
    status_of(|| unsafe {
        put(group, ptr::null_mut());
        let executor = executor_of(pool)?;
        require(group, "the output for the group")?;
        put(group, Arc::into_raw(Group::new(&executor, flags)?).cast_mut().cast());
        Ok(())
    })
}

/// As `tp_submit`, and the task joins the group. `future` may be NULL. Also returns `TP_CANCELLED` if the group is
/// cancelled, and `TP_SHUT_DOWN` if its pool has been freed.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_group_submit(
    group: *mut tp_group_t,
    task: *const tp_task_t,
    future: *mut *mut tp_future_t,
) -> tp_status_t {
    // SAFETY: the caller vouches for the pointers.
    unsafe { submit(group, task, WhenFull::ApplyPolicy, future) }
}

/// As `tp_group_submit`, blocking for room as `tp_execute_timeout` does.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_group_submit_timeout(
    group: *mut tp_group_t,
    task: *const tp_task_t,
    timeout_ns: u64,
    future: *mut *mut tp_future_t,
) -> tp_status_t {
    // SAFETY: the caller vouches for the pointers.
    unsafe { submit(group, task, WhenFull::WaitUpTo(timeout_ns), future) }
}

unsafe fn submit(
    group: *mut tp_group_t,
    task: *const tp_task_t,
    when_full: WhenFull,
    future: *mut *mut tp_future_t,
) -> tp_status_t {
    // SAFETY: passed on to our caller.
    status_of(|| unsafe {
        put(future, ptr::null_mut());
        let group = group_of(group)?;
        let ticket = Group::ticket(&group, task_at(task)?)?;
        submit_with_future(future, ticket, |ticket| Group::submit(&group, ticket, when_full))
    })
}

/// Blocks until every member has ended, those added meanwhile too. In an untimed wait, a worker of the group's pool
/// runs queued members itself, and no other task. After `TP_OK` the group can be used again.
///
/// Returns `TP_FAILED` if a member failed, else `TP_CANCELLED` if the group or a member was, else `TP_OK`; or
/// `TP_TIMED_OUT`; or `TP_WOULD_DEADLOCK` from inside a member.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_group_wait(group: *mut tp_group_t, timeout_ns: u64) -> tp_status_t {
    // SAFETY: the caller vouches for the handle.
    status_of(|| Group::wait(&*unsafe { group_of(group) }?, timeout_ns))
}

/// What the first member to fail gave `tp_fail`. Otherwise, and as the neutral value, 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_group_code(group: *const tp_group_t) -> i32 {
    // SAFETY: the caller vouches for the handle.
    value_or(0, || Ok(unsafe { group_of(group) }?.code()))
}

/// Cancels the group for good: interrupts running members, discards queued ones on this thread, and gives
/// `TP_CANCELLED` to blocked and later submits. It does not wait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_group_cancel(group: *mut tp_group_t) {
    // SAFETY: the caller vouches for the handle. A waiter that this releases may free it, hence the clone.
    value_or((), || unsafe { group_of(group) }.map(|group| Arc::clone(&group).cancel()));
}

/// Blocks for a collecting group's next outcome, in order of completion, helping as `tp_group_wait` does.
///
/// Returns `TP_OK`; `TP_EMPTY` if none is ready or outstanding; `TP_TIMED_OUT`; `TP_WOULD_DEADLOCK` if the caller is
/// inside the only members left; or `TP_INVALID_ARGUMENT` without `TP_GROUP_COLLECT`.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_group_next(
    group: *mut tp_group_t,
    timeout_ns: u64,
    outcome: *mut tp_outcome_t,
) -> tp_status_t {
    // SAFETY: the caller vouches for both pointers.
    status_of(|| unsafe {
        let group = group_of(group)?;
        require(outcome, "outcome")?;
        let Collected { arg, outcome: ending } = group.next(timeout_ns)?;
        put(outcome, tp_outcome_t { arg: arg.0, status: ending.status(), code: ending.code });
        Ok(())
    })
}

/// A collecting group's descriptor, readable exactly while an outcome is ready. It is close-on-exec and belongs to the
/// group: poll it, but do not read or close it. -1 on failure, and as the neutral value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_group_fd(group: *mut tp_group_t) -> c_int {
    // SAFETY: the caller vouches for the handle.
    value_or(-1, || unsafe { group_of(group) }?.fd())
}

/// Blocks as an untimed `tp_group_wait` does, then drops any outcomes not collected, closes the descriptor and frees
/// the handle. From inside a member it does not wait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_group_free(group: *mut tp_group_t) {
    if !group.is_null() {
        // SAFETY: the caller vouches for the handle, and gives up its reference.
        value_or((), || unsafe { group_of(group) }.map(|group| Group::free(ManuallyDrop::into_inner(group))));
    }
}
