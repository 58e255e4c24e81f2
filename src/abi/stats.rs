/// A pool's run state: a `TP_STATE_` value. It only ever rises.
pub type tp_state_t = i32;

/// State: accepts and runs tasks.
pub const TP_STATE_RUNNING: tp_state_t = 0;
/// State: refuses new tasks and runs the queued ones.
pub const TP_STATE_SHUTDOWN: tp_state_t = 1;
/// State: refuses new tasks, drops the queued ones and has interrupted the running ones.
pub const TP_STATE_STOP: tp_state_t = 2;
/// State: no task or thread is left, and `on_terminated` is running.
pub const TP_STATE_TIDYING: tp_state_t = 3;
/// State: `on_terminated` has returned.
pub const TP_STATE_TERMINATED: tp_state_t = 4;

/// A distribution of durations since the pool was made.
#[repr(C)]
#[derive(Default)]
pub struct tp_timing_t {
    /// Runs measured.
    pub count: u64,
    /// Their total.
    pub sum_ns: u64,
    /// The longest.
    pub max_ns: u64,
    /// The median, within 7%.
    pub p50_ns: u64,
    /// The 99th percentile, within 7%.
    pub p99_ns: u64,
}

/// A pool's statistics, exact at rest, when `accepted` is `completed` + `caller_ran` + `discarded` + `handed_back` +
/// `queued` + `timers_pending` + the tasks running.
#[repr(C)]
#[derive(Default)]
pub struct tp_stats_t {
    /// As `tp_state`.
    pub state: tp_state_t,
    /// The current setting.
    pub core_threads: u32,
    /// The current setting.
    pub max_threads: u32,
    /// Workers.
    pub threads: u32,
    /// Workers that are not idle.
    pub active_threads: u32,
    /// The most workers there have been at once.
    pub largest_threads: u32,
    /// Tasks in the queue, due timers included.
    pub queued: u64,
    /// The current setting.
    pub queue_capacity: u64,
    /// The current setting.
    pub keep_alive_ns: u64,
    /// Timers not yet due.
    pub timers_pending: u64,
    /// Submits that returned `TP_OK`. A periodic task counts once.
    pub accepted: u64,
    /// Submits that met saturation or shutdown, whatever happened next. One that waits counts once.
    pub rejected: u64,
    /// Tasks that a worker ran to their end, failed ones included.
    pub completed: u64,
    /// Tasks that called `tp_fail`.
    pub failed: u64,
    /// Tasks run by their submitter.
    pub caller_ran: u64,
    /// Tasks dropped. Every periodic task ends here.
    pub discarded: u64,
    /// Tasks taken by `on_reject` or by the callback of `tp_shutdown_now`.
    pub handed_back: u64,
    /// Runs of periodic tasks.
    pub periodic_runs: u64,
    /// With `timing`: from a task's admission, or a timer's coming due, to its start on a worker.
    pub queue_wait: tp_timing_t,
    /// With `timing`: each run on a worker, hooks included.
    pub run_time: tp_timing_t,
}
