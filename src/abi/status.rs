/// `TP_OK`, or why not.
pub type tp_status_t = i32;

/// Status: success.
pub const TP_OK: tp_status_t = 0;
/// Status: the pool is saturated and its policy is `TP_POLICY_ABORT`.
pub const TP_REJECTED: tp_status_t = 1;
/// Status: the pool has been shut down.
pub const TP_SHUT_DOWN: tp_status_t = 2;
/// Status: the timeout passed first.
pub const TP_TIMED_OUT: tp_status_t = 3;
/// Status: the task was discarded, or the group was cancelled.
pub const TP_CANCELLED: tp_status_t = 4;
/// Status: a task called `tp_fail`.
pub const TP_FAILED: tp_status_t = 5;
/// Status: the calling task was interrupted.
pub const TP_INTERRUPTED: tp_status_t = 6;
/// Status: the task to cancel is with a thread, or over.
pub const TP_TOO_LATE: tp_status_t = 7;
/// Status: the group has no outcome ready and no task outstanding.
pub const TP_EMPTY: tp_status_t = 8;
/// Status: an argument is wrong; `tp_last_error` says which.
pub const TP_INVALID_ARGUMENT: tp_status_t = 9;
/// Status: the system refused a thread that the call needed.
pub const TP_NO_THREAD: tp_status_t = 10;
/// Status: memory ran out.
pub const TP_NO_MEMORY: tp_status_t = 11;
/// Status: the caller would be waiting for itself.
pub const TP_WOULD_DEADLOCK: tp_status_t = 12;
/// Status: the handle was inherited across `fork`.
pub const TP_FORKED: tp_status_t = 13;
