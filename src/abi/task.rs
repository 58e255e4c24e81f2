use super::tp_status_t;
use std::ffi::c_void;

/// A task's function.
pub type tp_task_fn = Option<unsafe extern "C-unwind" fn(arg: *mut c_void)>;

/// A task. Every call that takes one copies it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tp_task_t {
    /// The work. Not NULL.
    pub run: tp_task_fn,
    /// Passed to `run` or `discard`. The library never reads through it.
    pub arg: *mut c_void,
    /// May be NULL. Called in place of `run`, or after a periodic task's last run, on the thread that drops the task.
    pub discard: tp_task_fn,
    /// A `TP_PRIORITY_` value. Priorities are strict and share one queue capacity.
    pub priority: i32,
    /// Must be 0.
    pub flags: u32,
}

/// Priority: taken only when nothing else is queued.
pub const TP_PRIORITY_LOW: i32 = -1;
/// Priority: the default.
pub const TP_PRIORITY_NORMAL: i32 = 0;
/// Priority: taken before all others.
pub const TP_PRIORITY_HIGH: i32 = 1;

/// Is shown a task, with the caller's own `run` and `arg`. The pointer is valid only during the call.
pub type tp_task_hook_fn = Option<unsafe extern "C-unwind" fn(task: *const tp_task_t, user: *mut c_void)>;

/// Handles the indices from `begin` up to, but not including, `end`.
pub type tp_range_fn = Option<unsafe extern "C-unwind" fn(begin: usize, end: usize, arg: *mut c_void)>;

/// How one task of a collecting group ended.
#[repr(C)]
pub struct tp_outcome_t {
    /// The task's `arg`, now the collector's to free.
    pub arg: *mut c_void,
    /// `TP_OK`, `TP_FAILED` or `TP_CANCELLED`.
    pub status: tp_status_t,
    /// What the task gave `tp_fail`, or 0.
    pub code: i32,
}

/// Group flag: the first failure cancels the group.
pub const TP_GROUP_CANCEL_ON_FAILURE: u32 = 1u32;
/// Group flag: keep each task's outcome for `tp_group_next`.
pub const TP_GROUP_COLLECT: u32 = 2u32;
