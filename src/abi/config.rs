use super::{tp_executor_t, tp_status_t, tp_task_hook_fn, tp_task_t};
use std::ffi::{c_char, c_void};

/// Thread count: chosen by the library, as `tp_config_t.core_threads` describes.
pub const TP_AUTO: u32 = 4_294_967_295u32;
/// The most threads that a pool can have.
pub const TP_MAX_THREADS: u32 = 32_767u32;
/// Queue capacity: no limit.
pub const TP_UNBOUNDED: u64 = 18_446_744_073_709_551_615u64;

/// When a pool grows beyond its core size: a `TP_GROWTH_` value.
pub type tp_growth_t = i32;

/// Growth: only once the queue is full, as in Java, so never with an unbounded queue.
pub const TP_GROWTH_QUEUE_FIRST: tp_growth_t = 0;
/// Growth: whenever no worker is idle, before anything is queued.
pub const TP_GROWTH_THREADS_FIRST: tp_growth_t = 1;

/// What a saturated pool does with a task: a `TP_POLICY_` value.
pub type tp_policy_t = i32;

/// Policy, only as an answer of `on_reject`: use the pool's.
pub const TP_POLICY_DEFAULT: tp_policy_t = 0;
/// Policy: refuse the task with `TP_REJECTED`.
pub const TP_POLICY_ABORT: tp_policy_t = 1;
/// Policy: run the task on the submitting thread, without the task hooks.
pub const TP_POLICY_CALLER_RUNS: tp_policy_t = 2;
/// Policy: discard the task.
pub const TP_POLICY_DISCARD: tp_policy_t = 3;
/// Policy: discard the oldest queued task of the lowest priority, never a timer or one that outranks the new task; if
/// there is none, discard the new task.
pub const TP_POLICY_DISCARD_OLDEST: tp_policy_t = 4;
/// Policy: wait for room, first come first served. On one of the pool's own workers it is `TP_POLICY_CALLER_RUNS`.
pub const TP_POLICY_BLOCK: tp_policy_t = 5;
/// Policy, only as an answer of `on_reject`: the callback has taken the task.
pub const TP_POLICY_HANDLED: tp_policy_t = 6;

/// Chooses the policy for one task. `why` is `TP_REJECTED` or `TP_SHUT_DOWN`. An invalid answer means
/// `TP_POLICY_ABORT`; after shutdown, every answer but `TP_POLICY_HANDLED` gives `TP_SHUT_DOWN`.
pub type tp_reject_fn = Option<
    unsafe extern "C-unwind" fn(
        pool: *mut tp_executor_t,
        task: *const tp_task_t,
        why: tp_status_t,
        user: *mut c_void,
    ) -> tp_policy_t,
>;

/// Runs on a worker, whose `tp_worker_index` it is given.
pub type tp_thread_hook_fn = Option<unsafe extern "C-unwind" fn(worker: u32, user: *mut c_void)>;

/// Is shown a task that has run, and what it gave `tp_fail` or 0. `run` may have freed `arg`.
pub type tp_after_task_fn = Option<unsafe extern "C-unwind" fn(task: *const tp_task_t, code: i32, user: *mut c_void)>;

/// Is told that the pool has terminated.
pub type tp_terminated_fn = Option<unsafe extern "C-unwind" fn(user: *mut c_void)>;

/// A pool's settings. Start from `tp_config_init`. Every hook may be NULL.
#[repr(C)]
pub struct tp_config_t {
    /// Set by `tp_config_init`, so that the struct can grow.
    pub struct_size: usize,
    /// Threads kept while idle. Default `TP_AUTO`: the same as `max_threads`, or, if that is `TP_AUTO` too, the number
    /// of CPUs that affinity and the cgroup quota allow.
    pub core_threads: u32,
    /// The most threads. Default `TP_AUTO`: the same as `core_threads`, and at least 1.
    pub max_threads: u32,
    /// Exact, and not allocated up front. 0 hands each task straight to a thread. Default `TP_UNBOUNDED`.
    pub queue_capacity: u64,
    /// How long a thread beyond the core size stays idle before it leaves. Default 60 s.
    pub keep_alive_ns: u64,
    /// Whether core threads leave too. Needs a keep-alive above 0. Default false.
    pub core_timeout: bool,
    /// Whether to record `queue_wait` and `run_time`, at three clock reads a task. Default false.
    pub timing: bool,
    /// Default `TP_GROWTH_QUEUE_FIRST`.
    pub growth: tp_growth_t,
    /// Default `TP_POLICY_ABORT`.
    pub policy: tp_policy_t,
    /// The longest that an idle worker, or a waiter, polls before it sleeps; 0 for never. Default 20 us.
    pub spin_ns: u64,
    /// Copied. Threads are called NAME-1, NAME-2..., with NAME cut to fit 15 bytes. Default, and for NULL, "tp".
    pub name: *const c_char,
    /// Each worker's stack, raised to at least 64 KiB. Default, and for 0, 8 MiB.
    pub stack_size: usize,
    /// Passed to every hook.
    pub user: *mut c_void,
    /// Called on the submitting thread for a task that meets saturation or shutdown. Not called for timed submits,
    /// timers, or tasks with a future or a group.
    pub on_reject: tp_reject_fn,
    /// Called for every dropped task, before its own `discard`.
    pub on_discard: tp_task_hook_fn,
    /// Called on each new worker before its first task: the place for affinity, nice and thread-locals.
    pub on_thread_start: tp_thread_hook_fn,
    /// Called on each worker as it leaves.
    pub on_thread_stop: tp_thread_hook_fn,
    /// Called on the worker before each task.
    pub before_task: tp_task_hook_fn,
    /// Called on the worker after each task.
    pub after_task: tp_after_task_fn,
    /// Called once, after every other callback but `on_reject`, and before waiters for termination are released.
    pub on_terminated: tp_terminated_fn,
}
