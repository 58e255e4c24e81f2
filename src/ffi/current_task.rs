//! Calls that act on the innermost running task.

use super::boundary::status_of;
use crate::{abi::*, executor, os::sanitizer, task::Call};
use std::ffi::c_void;

/// Whether the calling task has been interrupted, by a cancel or `tp_shutdown_now`. It stays true until the task ends.
/// False outside a task.
#[unsafe(no_mangle)]
pub extern "C" fn tp_interrupted() -> bool {
    executor::is_current_task_interrupted()
}

/// Blocks for `ns` and returns `TP_OK`, or `TP_INTERRUPTED` as soon as the calling task is interrupted. No other wait
/// ends on an interrupt. Outside a task it just sleeps.
#[unsafe(no_mangle)]
pub extern "C" fn tp_sleep(ns: u64) -> tp_status_t {
    status_of(|| executor::sleep(ns))
}

/// Has the interrupting thread call `wake(arg)` once if the calling task is interrupted, for instance to shut down a
/// socket that it is blocked on. If it already is, `wake` is called here. A new function, NULL, or the task's end
/// clears the old one, and blocks while that one is running; so clear it before freeing `arg`. Does nothing outside a
/// task.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_on_interrupt(wake: tp_task_fn, arg: *mut c_void) {
    // SAFETY: the caller vouches for the function.
    sanitizer::hidden(|| executor::on_interrupt(wake.map(|wake| unsafe { Call::new(wake, arg, None) })));
}

/// Marks the calling task as failed, and returns. The first nonzero code is kept. Does nothing outside a task.
#[unsafe(no_mangle)]
pub extern "C" fn tp_fail(code: i32) {
    executor::fail_current_task(code);
}
