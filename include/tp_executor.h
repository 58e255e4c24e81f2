/* tp_executor: Java's ThreadPoolExecutor for C. MIT OR Apache-2.0.
 * Generated from the Rust source; refresh with `TP_UPDATE_HEADER=1 cargo test --test header`.
 *
 * Five promises
 * 1. Ownership. After a submit returns TP_OK the task ends exactly once: it is run, discarded, or handed to your own
 *    callback, perhaps before the submit returns. On any other status none of its functions is called and `arg` is
 *    still yours.
 * 2. Order. Queued tasks of one priority are taken in the order in which they were accepted, and none waits while a
 *    worker stays idle.
 * 3. No stranded waiter. Whatever happens to a task, its future and group are settled, after its `run`, `discard` and
 *    hooks have returned. Once a wait returns TP_OK, TP_FAILED or TP_CANCELLED, nothing touches `arg` again.
 * 4. No callback runs under a library lock. Every function is thread-safe and may be called from a task or a hook.
 *    None is async-signal-safe, and no wait ends early on a signal.
 * 5. A good guest. No global pool, signal handler, output, or CPU use while idle.
 *
 * Rules for every function
 * - A pointer is NULL or valid. NULL is TP_INVALID_ARGUMENT unless the function says otherwise; a function with no
 *   status returns the neutral value that it names, and freeing NULL does nothing.
 * - In the child of a fork, an inherited handle gives TP_FORKED or the neutral value, and freeing it does nothing.
 * - A function blocks only if it says so. Times are nanoseconds on the monotonic clock, and saturate.
 * - Tasks and callbacks must return: no throw, longjmp or pthread_exit through the library. A throw ends the process.
 */

#ifndef TP_EXECUTOR_H
#define TP_EXECUTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Marks submits and timed waits. Define it as nothing to turn the warning off. */
#ifndef TP_NODISCARD
#if defined(__GNUC__)
#define TP_NODISCARD __attribute__((warn_unused_result))
#else
#define TP_NODISCARD
#endif
#endif

#define TP_VERSION_MAJOR 0
#define TP_VERSION_MINOR 1
#define TP_VERSION_PATCH 0

/**
 * A microsecond, in the nanoseconds that every call takes.
 */
#define TP_MICROSECOND 1000ull

/**
 * A millisecond.
 */
#define TP_MILLISECOND 1000000ull

/**
 * A second.
 */
#define TP_SECOND 1000000000ull

/**
 * A time that never comes. A wait with this timeout is "untimed".
 */
#define TP_FOREVER 18446744073709551615ull

/**
 * Priority: taken only when nothing else is queued.
 */
#define TP_PRIORITY_LOW -1

/**
 * Priority: the default.
 */
#define TP_PRIORITY_NORMAL 0

/**
 * Priority: taken before all others.
 */
#define TP_PRIORITY_HIGH 1

/**
 * Group flag: the first failure cancels the group.
 */
#define TP_GROUP_CANCEL_ON_FAILURE 1u

/**
 * Group flag: keep each task's outcome for `tp_group_next`.
 */
#define TP_GROUP_COLLECT 2u

/**
 * Thread count: chosen by the library, as `tp_config_t.core_threads` describes.
 */
#define TP_AUTO 4294967295u

/**
 * The most threads that a pool can have.
 */
#define TP_MAX_THREADS 32767u

/**
 * Queue capacity: no limit.
 */
#define TP_UNBOUNDED 18446744073709551615ull

/**
 * A pool, from `tp_executor_new`.
 */
typedef struct tp_executor_t tp_executor_t;

/**
 * One task's outcome, from `tp_submit`, `tp_group_submit` or `tp_schedule`. It may outlive its pool.
 */
typedef struct tp_future_t tp_future_t;

/**
 * Tasks that are waited for or cancelled together, from `tp_group_new`. It may outlive its pool.
 */
typedef struct tp_group_t tp_group_t;

/**
 * `TP_OK`, or why not.
 */
typedef int32_t tp_status_t;

/**
 * When a pool grows beyond its core size: a `TP_GROWTH_` value.
 */
typedef int32_t tp_growth_t;

/**
 * What a saturated pool does with a task: a `TP_POLICY_` value.
 */
typedef int32_t tp_policy_t;

/**
 * A task's function.
 */
typedef void (*tp_task_fn)(void *arg);

/**
 * A task. Every call that takes one copies it.
 */
typedef struct tp_task_t {
  /**
   * The work. Not NULL.
   */
  tp_task_fn run;
  /**
   * Passed to `run` or `discard`. The library never reads through it.
   */
  void *arg;
  /**
   * May be NULL. Called in place of `run`, or after a periodic task's last run, on the thread that drops the task.
   */
  tp_task_fn discard;
  /**
   * A `TP_PRIORITY_` value. Priorities are strict and share one queue capacity.
   */
  int32_t priority;
  /**
   * Must be 0.
   */
  uint32_t flags;
} tp_task_t;

/**
 * Chooses the policy for one task. `why` is `TP_REJECTED` or `TP_SHUT_DOWN`. An invalid answer means
 * `TP_POLICY_ABORT`; after shutdown, every answer but `TP_POLICY_HANDLED` gives `TP_SHUT_DOWN`.
 */
typedef tp_policy_t (*tp_reject_fn)(struct tp_executor_t *pool,
                                    const struct tp_task_t *task,
                                    tp_status_t why,
                                    void *user);

/**
 * Is shown a task, with the caller's own `run` and `arg`. The pointer is valid only during the call.
 */
typedef void (*tp_task_hook_fn)(const struct tp_task_t *task, void *user);

/**
 * Runs on a worker, whose `tp_worker_index` it is given.
 */
typedef void (*tp_thread_hook_fn)(uint32_t worker, void *user);

/**
 * Is shown a task that has run, and what it gave `tp_fail` or 0. `run` may have freed `arg`.
 */
typedef void (*tp_after_task_fn)(const struct tp_task_t *task, int32_t code, void *user);

/**
 * Is told that the pool has terminated.
 */
typedef void (*tp_terminated_fn)(void *user);

/**
 * A pool's settings. Start from `tp_config_init`. Every hook may be NULL.
 */
typedef struct tp_config_t {
  /**
   * Set by `tp_config_init`, so that the struct can grow.
   */
  size_t struct_size;
  /**
   * Threads kept while idle. Default `TP_AUTO`: the same as `max_threads`, or, if that is `TP_AUTO` too, the number
   * of CPUs that affinity and the cgroup quota allow.
   */
  uint32_t core_threads;
  /**
   * The most threads. Default `TP_AUTO`: the same as `core_threads`, and at least 1.
   */
  uint32_t max_threads;
  /**
   * Exact, and not allocated up front. 0 hands each task straight to a thread. Default `TP_UNBOUNDED`.
   */
  uint64_t queue_capacity;
  /**
   * How long a thread beyond the core size stays idle before it leaves. Default 60 s.
   */
  uint64_t keep_alive_ns;
  /**
   * Whether core threads leave too. Needs a keep-alive above 0. Default false.
   */
  bool core_timeout;
  /**
   * Whether to record `queue_wait` and `run_time`, at three clock reads a task. Default false.
   */
  bool timing;
  /**
   * Default `TP_GROWTH_QUEUE_FIRST`.
   */
  tp_growth_t growth;
  /**
   * Default `TP_POLICY_ABORT`.
   */
  tp_policy_t policy;
  /**
   * The longest that an idle worker, or a waiter, polls before it sleeps; 0 for never. Default 20 us.
   */
  uint64_t spin_ns;
  /**
   * Copied. Threads are called NAME-1, NAME-2..., with NAME cut to fit 15 bytes. Default, and for NULL, "tp".
   */
  const char *name;
  /**
   * Each worker's stack, raised to at least 64 KiB. Default, and for 0, 8 MiB.
   */
  size_t stack_size;
  /**
   * Passed to every hook.
   */
  void *user;
  /**
   * Called on the submitting thread for a task that meets saturation or shutdown. Not called for timed submits,
   * timers, or tasks with a future or a group.
   */
  tp_reject_fn on_reject;
  /**
   * Called for every dropped task, before its own `discard`.
   */
  tp_task_hook_fn on_discard;
  /**
   * Called on each new worker before its first task: the place for affinity, nice and thread-locals.
   */
  tp_thread_hook_fn on_thread_start;
  /**
   * Called on each worker as it leaves.
   */
  tp_thread_hook_fn on_thread_stop;
  /**
   * Called on the worker before each task.
   */
  tp_task_hook_fn before_task;
  /**
   * Called on the worker after each task.
   */
  tp_after_task_fn after_task;
  /**
   * Called once, after every other callback but `on_reject`, and before waiters for termination are released.
   */
  tp_terminated_fn on_terminated;
} tp_config_t;

/**
 * A pool's run state: a `TP_STATE_` value. It only ever rises.
 */
typedef int32_t tp_state_t;

/**
 * A distribution of durations since the pool was made.
 */
typedef struct tp_timing_t {
  /**
   * Runs measured.
   */
  uint64_t count;
  /**
   * Their total.
   */
  uint64_t sum_ns;
  /**
   * The longest.
   */
  uint64_t max_ns;
  /**
   * The median, within 7%.
   */
  uint64_t p50_ns;
  /**
   * The 99th percentile, within 7%.
   */
  uint64_t p99_ns;
} tp_timing_t;

/**
 * A pool's statistics, exact at rest, when `accepted` is `completed` + `caller_ran` + `discarded` + `handed_back` +
 * `queued` + `timers_pending` + the tasks running.
 */
typedef struct tp_stats_t {
  /**
   * As `tp_state`.
   */
  tp_state_t state;
  /**
   * The current setting.
   */
  uint32_t core_threads;
  /**
   * The current setting.
   */
  uint32_t max_threads;
  /**
   * Workers.
   */
  uint32_t threads;
  /**
   * Workers that are not idle.
   */
  uint32_t active_threads;
  /**
   * The most workers there have been at once.
   */
  uint32_t largest_threads;
  /**
   * Tasks in the queue, due timers included.
   */
  uint64_t queued;
  /**
   * The current setting.
   */
  uint64_t queue_capacity;
  /**
   * The current setting.
   */
  uint64_t keep_alive_ns;
  /**
   * Timers not yet due.
   */
  uint64_t timers_pending;
  /**
   * Submits that returned `TP_OK`. A periodic task counts once.
   */
  uint64_t accepted;
  /**
   * Submits that met saturation or shutdown, whatever happened next. One that waits counts once.
   */
  uint64_t rejected;
  /**
   * Tasks that a worker ran to their end, failed ones included.
   */
  uint64_t completed;
  /**
   * Tasks that called `tp_fail`.
   */
  uint64_t failed;
  /**
   * Tasks run by their submitter.
   */
  uint64_t caller_ran;
  /**
   * Tasks dropped. Every periodic task ends here.
   */
  uint64_t discarded;
  /**
   * Tasks taken by `on_reject` or by the callback of `tp_shutdown_now`.
   */
  uint64_t handed_back;
  /**
   * Runs of periodic tasks.
   */
  uint64_t periodic_runs;
  /**
   * With `timing`: from a task's admission, or a timer's coming due, to its start on a worker.
   */
  struct tp_timing_t queue_wait;
  /**
   * With `timing`: each run on a worker, hooks included.
   */
  struct tp_timing_t run_time;
} tp_stats_t;

/**
 * How one task of a collecting group ended.
 */
typedef struct tp_outcome_t {
  /**
   * The task's `arg`, now the collector's to free.
   */
  void *arg;
  /**
   * `TP_OK`, `TP_FAILED` or `TP_CANCELLED`.
   */
  tp_status_t status;
  /**
   * What the task gave `tp_fail`, or 0.
   */
  int32_t code;
} tp_outcome_t;

/**
 * Handles the indices from `begin` up to, but not including, `end`.
 */
typedef void (*tp_range_fn)(size_t begin, size_t end, void *arg);

/**
 * Status: success.
 */
#define TP_OK 0

/**
 * Status: the pool is saturated and its policy is `TP_POLICY_ABORT`.
 */
#define TP_REJECTED 1

/**
 * Status: the pool has been shut down.
 */
#define TP_SHUT_DOWN 2

/**
 * Status: the timeout passed first.
 */
#define TP_TIMED_OUT 3

/**
 * Status: the task was discarded, or the group was cancelled.
 */
#define TP_CANCELLED 4

/**
 * Status: a task called `tp_fail`.
 */
#define TP_FAILED 5

/**
 * Status: the calling task was interrupted.
 */
#define TP_INTERRUPTED 6

/**
 * Status: the task to cancel is with a thread, or over.
 */
#define TP_TOO_LATE 7

/**
 * Status: the group has no outcome ready and no task outstanding.
 */
#define TP_EMPTY 8

/**
 * Status: an argument is wrong; `tp_last_error` says which.
 */
#define TP_INVALID_ARGUMENT 9

/**
 * Status: the system refused a thread that the call needed.
 */
#define TP_NO_THREAD 10

/**
 * Status: memory ran out.
 */
#define TP_NO_MEMORY 11

/**
 * Status: the caller would be waiting for itself.
 */
#define TP_WOULD_DEADLOCK 12

/**
 * Status: the handle was inherited across `fork`.
 */
#define TP_FORKED 13

/**
 * Growth: only once the queue is full, as in Java, so never with an unbounded queue.
 */
#define TP_GROWTH_QUEUE_FIRST 0

/**
 * Growth: whenever no worker is idle, before anything is queued.
 */
#define TP_GROWTH_THREADS_FIRST 1

/**
 * Policy, only as an answer of `on_reject`: use the pool's.
 */
#define TP_POLICY_DEFAULT 0

/**
 * Policy: refuse the task with `TP_REJECTED`.
 */
#define TP_POLICY_ABORT 1

/**
 * Policy: run the task on the submitting thread, without the task hooks.
 */
#define TP_POLICY_CALLER_RUNS 2

/**
 * Policy: discard the task.
 */
#define TP_POLICY_DISCARD 3

/**
 * Policy: discard the oldest queued task of the lowest priority, never a timer or one that outranks the new task; if
 * there is none, discard the new task.
 */
#define TP_POLICY_DISCARD_OLDEST 4

/**
 * Policy: wait for room, first come first served. On one of the pool's own workers it is `TP_POLICY_CALLER_RUNS`.
 */
#define TP_POLICY_BLOCK 5

/**
 * Policy, only as an answer of `on_reject`: the callback has taken the task.
 */
#define TP_POLICY_HANDLED 6

/**
 * State: accepts and runs tasks.
 */
#define TP_STATE_RUNNING 0

/**
 * State: refuses new tasks and runs the queued ones.
 */
#define TP_STATE_SHUTDOWN 1

/**
 * State: refuses new tasks, drops the queued ones and has interrupted the running ones.
 */
#define TP_STATE_STOP 2

/**
 * State: no task or thread is left, and `on_terminated` is running.
 */
#define TP_STATE_TIDYING 3

/**
 * State: `on_terminated` has returned.
 */
#define TP_STATE_TERMINATED 4

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * A status in words. The text is static, and never NULL.
 */
const char *tp_status_str(tp_status_t status);

/**
 * This thread's last failure in words, or "". Valid until this thread's next call; a success does not clear it.
 */
const char *tp_last_error(void);

/**
 * The library's version, as "MAJOR.MINOR.PATCH".
 */
const char *tp_version(void);

/**
 * Fills `config` with the defaults. Pass `sizeof *config`. A config from an older header gets defaults for the fields
 * that it lacks; one from a newer header must leave the extra fields zero.
 */
void tp_config_init(struct tp_config_t *config, size_t struct_size);

/**
 * Makes a pool, which has no threads until it is given work. `config` is copied; NULL means the defaults. Its threads
 * get the calling thread's signal mask and CPU affinity. `*pool` is NULL after a failure.
 *
 * Returns `TP_OK`, `TP_INVALID_ARGUMENT` or `TP_NO_MEMORY`.
 */
tp_status_t tp_executor_new(const struct tp_config_t *config, struct tp_executor_t **pool);

/**
 * Shuts down, discards timers not yet due, blocks until the queued tasks have run, joins every thread and frees. If
 * tasks submit tasks, call `tp_wait_idle` first. From one of the pool's own tasks or callbacks it returns at once, and
 * the pool frees itself when done.
 *
 * Once it has begun, only the pool's tasks and hooks may start calls on the handle; calls already inside it finish
 * safely. Futures and groups stay valid. If the system refuses the pool any thread, the caller runs the queued tasks.
 */
void tp_executor_free(struct tp_executor_t *pool);

/**
 * Refuses new tasks, lets queued tasks and one-shot timers run, ends periodic tasks and resumes a paused pool. It does
 * not wait, and may be repeated.
 *
 * Returns `TP_OK`, or `TP_NO_THREAD` if queued tasks have no thread yet: the pool is shut down, and its waits try
 * again.
 */
tp_status_t tp_shutdown(struct tp_executor_t *pool);

/**
 * Refuses new tasks, interrupts those running on workers, and empties the queue on the calling thread: in the order in
 * which they would have run, tasks are given to `take`, which then owns their `arg`, or are discarded if `take` is
 * NULL. Timers and tasks with a future or a group are always discarded. It does not wait for running tasks.
 */
tp_status_t tp_shutdown_now(struct tp_executor_t *pool, tp_task_hook_fn take, void *user);

/**
 * Blocks until the pool has terminated. It does not shut the pool down, nor wait for a task that a submitter is
 * running.
 *
 * Returns `TP_OK`, `TP_TIMED_OUT`, or `TP_WOULD_DEADLOCK` from the pool's own task or callback.
 */
TP_NODISCARD tp_status_t tp_await_termination(struct tp_executor_t *pool, uint64_t timeout_ns);

/**
 * Shuts down and blocks for up to `grace_ns`; if that runs out, calls `tp_shutdown_now` with no `take` and blocks as
 * long again.
 *
 * Returns `TP_OK` if the first wait ended the pool, `TP_CANCELLED` if the second did, else `TP_TIMED_OUT`. From the
 * pool's own task or callback it does nothing and returns `TP_WOULD_DEADLOCK`.
 */
TP_NODISCARD tp_status_t tp_shutdown_graceful(struct tp_executor_t *pool, uint64_t grace_ns);

/**
 * Blocks until nothing is queued and no worker is running anything. Pending timers do not count.
 *
 * Returns `TP_OK`, `TP_TIMED_OUT`, or `TP_WOULD_DEADLOCK` from the pool's own task or callback.
 */
TP_NODISCARD tp_status_t tp_wait_idle(struct tp_executor_t *pool, uint64_t timeout_ns);

/**
 * The run state. The neutral value is `TP_STATE_TERMINATED`.
 */
tp_state_t tp_state(const struct tp_executor_t *pool);

/**
 * Submits `run(arg)`, as `tp_execute_task` does, at normal priority and with no `discard`.
 */
TP_NODISCARD tp_status_t tp_execute(struct tp_executor_t *pool, tp_task_fn run, void *arg);

/**
 * Submits a task. With fewer threads than the core size, a new thread takes it; else, with room, it is queued; else,
 * with fewer threads than the maximum, a new thread takes it; else `on_reject` and the policy decide. Only
 * `TP_POLICY_BLOCK` blocks, though other policies run callbacks or the task itself on this thread.
 *
 * Returns `TP_OK`, and the pool owns the task; or `TP_REJECTED`, `TP_SHUT_DOWN`, `TP_NO_THREAD`, `TP_NO_MEMORY` or
 * `TP_INVALID_ARGUMENT`, and `arg` is still the caller's.
 */
TP_NODISCARD tp_status_t tp_execute_task(struct tp_executor_t *pool, const struct tp_task_t *task);

/**
 * As `tp_execute_task`, but ignores the policy and `on_reject`: it blocks for room, first come first served, and
 * returns `TP_TIMED_OUT` if none comes in time. A timeout of 0 is one try.
 */
TP_NODISCARD
tp_status_t tp_execute_timeout(struct tp_executor_t *pool,
                               const struct tp_task_t *task,
                               uint64_t timeout_ns);

/**
 * A cheaper loop of `tp_execute_task` that stops at the first refusal and returns its status. The pool owns the first
 * `*accepted` tasks. `accepted` may be NULL, and so may `tasks` if `count` is 0.
 */
TP_NODISCARD
tp_status_t tp_execute_batch(struct tp_executor_t *pool,
                             const struct tp_task_t *tasks,
                             size_t count,
                             size_t *accepted);

/**
 * Sets both sizes at once; `TP_AUTO` works as in the config. A higher core starts threads for queued tasks, a lower
 * maximum retires the excess once they are idle or between tasks, and a lower core waits for the keep-alive.
 *
 * Returns `TP_INVALID_ARGUMENT` for a maximum of 0, a core above the maximum, or more than `TP_MAX_THREADS`.
 */
tp_status_t tp_resize(struct tp_executor_t *pool, uint32_t core_threads, uint32_t max_threads);

/**
 * Sets the keep-alive, for threads that are already idle too. 0 is invalid while core threads may time out.
 */
tp_status_t tp_set_keep_alive(struct tp_executor_t *pool, uint64_t keep_alive_ns);

/**
 * Sets whether core threads leave after the keep-alive, which must then be above 0.
 */
tp_status_t tp_set_core_timeout(struct tp_executor_t *pool, bool allow);

/**
 * Sets the queue's capacity. A lower one drops nothing; a higher one admits blocked submitters.
 */
tp_status_t tp_set_queue_capacity(struct tp_executor_t *pool, uint64_t capacity);

/**
 * Sets the policy for later submits. `TP_POLICY_DEFAULT` and `TP_POLICY_HANDLED` are invalid.
 */
tp_status_t tp_set_policy(struct tp_executor_t *pool, tp_policy_t policy);

/**
 * Starts up to `at_most` of the missing core threads, and none if the pool is shut down with nothing queued. `started`
 * may be NULL, and is written whatever the status: `TP_OK`, `TP_NO_THREAD` or `TP_NO_MEMORY`.
 */
tp_status_t tp_prestart(struct tp_executor_t *pool, uint32_t at_most, uint32_t *started);

/**
 * Lets running tasks finish and starts no others. Submits then only enqueue or meet the policy. Pauses do not nest.
 *
 * Returns `TP_OK`, or `TP_SHUT_DOWN`.
 */
tp_status_t tp_pause(struct tp_executor_t *pool);

/**
 * Ends a pause, if there is one, and starts the threads that queued tasks call for.
 *
 * Returns `TP_OK`, or `TP_NO_THREAD` if they have none and the system refuses one: the pool then stays paused.
 */
tp_status_t tp_resume(struct tp_executor_t *pool);

/**
 * Fills `stats`. Pass `sizeof *stats`: no more is written, and fields that this version lacks are zeroed.
 */
tp_status_t tp_get_stats(const struct tp_executor_t *pool, struct tp_stats_t *stats, size_t struct_size);

/**
 * The calling worker's index, or -1 (also the neutral value) off this pool's workers. It is below the highest maximum
 * ever set, and is reused only after `on_thread_stop` has returned.
 */
int32_t tp_worker_index(const struct tp_executor_t *pool);

/**
 * Whether the calling task has been interrupted, by a cancel or `tp_shutdown_now`. It stays true until the task ends.
 * False outside a task.
 */
bool tp_interrupted(void);

/**
 * Blocks for `ns` and returns `TP_OK`, or `TP_INTERRUPTED` as soon as the calling task is interrupted. No other wait
 * ends on an interrupt. Outside a task it just sleeps.
 */
tp_status_t tp_sleep(uint64_t ns);

/**
 * Has the interrupting thread call `wake(arg)` once if the calling task is interrupted, for instance to shut down a
 * socket that it is blocked on. If it already is, `wake` is called here. A new function, NULL, or the task's end
 * clears the old one, and blocks while that one is running; so clear it before freeing `arg`. Does nothing outside a
 * task.
 */
void tp_on_interrupt(tp_task_fn wake, void *arg);

/**
 * Marks the calling task as failed, and returns. The first nonzero code is kept. Does nothing outside a task.
 */
void tp_fail(int32_t code);

/**
 * As `tp_execute_task`, without `on_reject`, and gives a future that says when `arg` may be read. `*future` is written
 * before the task can start, is NULL after a refusal, and must be freed with `tp_future_free`.
 */
TP_NODISCARD
tp_status_t tp_submit(struct tp_executor_t *pool,
                      const struct tp_task_t *task,
                      struct tp_future_t **future);

/**
 * As `tp_submit`, blocking for room as `tp_execute_timeout` does.
 */
TP_NODISCARD
tp_status_t tp_submit_timeout(struct tp_executor_t *pool,
                              const struct tp_task_t *task,
                              uint64_t timeout_ns,
                              struct tp_future_t **future);

/**
 * Blocks until the task has ended. Any number of threads may wait. In an untimed wait, a worker of the task's pool
 * runs that task itself if it is queued, and never another.
 *
 * Returns `TP_OK`, `TP_FAILED`, or `TP_CANCELLED` if it was discarded, and then `arg` is the caller's again; or
 * `TP_TIMED_OUT`; or `TP_WOULD_DEADLOCK` from inside that task.
 */
TP_NODISCARD tp_status_t tp_future_wait(struct tp_future_t *future, uint64_t timeout_ns);

/**
 * What the task gave `tp_fail`, once it has ended. Otherwise, and as the neutral value, 0.
 */
int32_t tp_future_code(const struct tp_future_t *future);

/**
 * Returns `TP_OK` if the task was still queued or not yet due: it has been discarded on this thread, and its queue
 * place is free. Else returns `TP_TOO_LATE`: it is over, or a thread has it and it is now interrupted. It then ends
 * with its own result, or, if it is periodic, with `TP_CANCELLED` or `TP_FAILED` after this run.
 */
tp_status_t tp_future_cancel(struct tp_future_t *future);

/**
 * Frees the handle. It neither waits nor cancels.
 */
void tp_future_free(struct tp_future_t *future);

/**
 * Makes an empty group. `flags` is 0 or `TP_GROUP_` flags. `*group` is NULL after a failure.
 */
tp_status_t tp_group_new(struct tp_executor_t *pool, uint32_t flags, struct tp_group_t **group);

/**
 * As `tp_submit`, and the task joins the group. `future` may be NULL. Also returns `TP_CANCELLED` if the group is
 * cancelled, and `TP_SHUT_DOWN` if its pool has been freed.
 */
TP_NODISCARD
tp_status_t tp_group_submit(struct tp_group_t *group,
                            const struct tp_task_t *task,
                            struct tp_future_t **future);

/**
 * As `tp_group_submit`, blocking for room as `tp_execute_timeout` does.
 */
TP_NODISCARD
tp_status_t tp_group_submit_timeout(struct tp_group_t *group,
                                    const struct tp_task_t *task,
                                    uint64_t timeout_ns,
                                    struct tp_future_t **future);

/**
 * Blocks until every member has ended, those added meanwhile too. In an untimed wait, a worker of the group's pool
 * runs queued members itself, and no other task. After `TP_OK` the group can be used again.
 *
 * Returns `TP_FAILED` if a member failed, else `TP_CANCELLED` if the group or a member was, else `TP_OK`; or
 * `TP_TIMED_OUT`; or `TP_WOULD_DEADLOCK` from inside a member.
 */
TP_NODISCARD tp_status_t tp_group_wait(struct tp_group_t *group, uint64_t timeout_ns);

/**
 * What the first member to fail gave `tp_fail`. Otherwise, and as the neutral value, 0.
 */
int32_t tp_group_code(const struct tp_group_t *group);

/**
 * Cancels the group for good: interrupts running members, discards queued ones on this thread, and gives
 * `TP_CANCELLED` to blocked and later submits. It does not wait.
 */
void tp_group_cancel(struct tp_group_t *group);

/**
 * Blocks for a collecting group's next outcome, in order of completion, helping as `tp_group_wait` does.
 *
 * Returns `TP_OK`; `TP_EMPTY` if none is ready or outstanding; `TP_TIMED_OUT`; `TP_WOULD_DEADLOCK` if the caller is
 * inside the only members left; or `TP_INVALID_ARGUMENT` without `TP_GROUP_COLLECT`.
 */
TP_NODISCARD tp_status_t tp_group_next(struct tp_group_t *group, uint64_t timeout_ns, struct tp_outcome_t *outcome);

/**
 * A collecting group's descriptor, readable exactly while an outcome is ready. It is close-on-exec and belongs to the
 * group: poll it, but do not read or close it. -1 on failure, and as the neutral value.
 */
int tp_group_fd(struct tp_group_t *group);

/**
 * Blocks as an untimed `tp_group_wait` does, then drops any outcomes not collected, closes the descriptor and frees
 * the handle. From inside a member it does not wait.
 */
void tp_group_free(struct tp_group_t *group);

/**
 * Calls `body` on ranges that cover each index from `begin` up to `end` once, on the calling thread and on free
 * workers, and blocks until all have returned. Ranges are `grain` long; with 0 their length follows their measured
 * cost. It takes no queue place and meets no hook or policy, so it finishes on a saturated, paused or shut-down pool.
 * Each range has a failure code of its own, and on a worker is interrupted by `tp_shutdown_now`.
 *
 * Returns `TP_OK`; `TP_FAILED` if a body called `tp_fail`, after which no range starts; `TP_NO_MEMORY`; or
 * `TP_INVALID_ARGUMENT` if `begin` exceeds `end`.
 */
tp_status_t tp_parallel_for(struct tp_executor_t *pool,
                            size_t begin,
                            size_t end,
                            size_t grain,
                            tp_range_fn body,
                            void *arg);

/**
 * Queues the task after `delay_ns`, never sooner, whatever the queue's capacity. Timers due together keep their order.
 * `future` may be NULL, and is otherwise as in `tp_submit`.
 *
 * Returns `TP_OK`, `TP_SHUT_DOWN`, `TP_NO_THREAD`, `TP_NO_MEMORY` or `TP_INVALID_ARGUMENT`.
 */
TP_NODISCARD
tp_status_t tp_schedule(struct tp_executor_t *pool,
                        const struct tp_task_t *task,
                        uint64_t delay_ns,
                        struct tp_future_t **future);

/**
 * As `tp_schedule`, and again every `period_ns`, which must be above 0. Runs never overlap, and late ones catch up. It
 * ends on cancel, `tp_fail` or shutdown, and `discard` is then called once, to release `arg`.
 */
TP_NODISCARD
tp_status_t tp_schedule_at_fixed_rate(struct tp_executor_t *pool,
                                      const struct tp_task_t *task,
                                      uint64_t delay_ns,
                                      uint64_t period_ns,
                                      struct tp_future_t **future);

/**
 * As `tp_schedule_at_fixed_rate`, but each run is due `gap_ns` after the end of the one before.
 */
TP_NODISCARD
tp_status_t tp_schedule_with_fixed_delay(struct tp_executor_t *pool,
                                         const struct tp_task_t *task,
                                         uint64_t delay_ns,
                                         uint64_t gap_ns,
                                         struct tp_future_t **future);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TP_EXECUTOR_H */
