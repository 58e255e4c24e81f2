#include "shim.h"

#include "_cgo_export.h"

static void run(void *task) { tpGoRun((uintptr_t)task); }
static void discard(void *task) { tpGoDiscard((uintptr_t)task); }
static void wake(void *handle) { tpGoWake((uintptr_t)handle); }
static void run_range(size_t begin, size_t end, void *body) { tpGoRunRange(begin, end, (uintptr_t)body); }

static tp_task_t from_go(uintptr_t task, int32_t priority) {
  return (tp_task_t){.run = run, .arg = (void *)task, .discard = discard, .priority = priority};
}

static shim_task to_go(const tp_task_t *task) {
  shim_task copy = {.arg = (uintptr_t)task->arg, .priority = task->priority};
  if (task->run != run) {
    copy.run = task->run;
    copy.discard = task->discard;
  }
  return copy;
}

static tp_policy_t on_reject(tp_executor_t *pool, const tp_task_t *task, tp_status_t why, void *hooks) {
  (void)pool;
  return why == TP_SHUT_DOWN ? TP_POLICY_DEFAULT : tpGoOnReject((uintptr_t)hooks, to_go(task));
}

static void on_discard(const tp_task_t *task, void *hooks) { tpGoOnDiscard((uintptr_t)hooks, task->priority); }
static void before_task(const tp_task_t *task, void *hooks) { tpGoBeforeTask((uintptr_t)hooks, task->priority); }
static void after_task(const tp_task_t *task, int32_t code, void *hooks) {
  tpGoAfterTask((uintptr_t)hooks, task->priority, code);
}
static void on_thread_start(uint32_t worker, void *hooks) { tpGoOnThreadStart((uintptr_t)hooks, worker); }
static void on_thread_stop(uint32_t worker, void *hooks) { tpGoOnThreadStop((uintptr_t)hooks, worker); }
static void on_terminated(void *hooks) { tpGoOnTerminated((uintptr_t)hooks); }
static void take(const tp_task_t *task, void *list) { tpGoTake((uintptr_t)list, to_go(task)); }

tp_status_t shim_executor_new(tp_config_t config, uintptr_t hooks, uint32_t wanted, tp_executor_t **pool) {
  config.user = (void *)hooks;
  config.on_thread_start = on_thread_start;
  config.on_thread_stop = on_thread_stop;
  config.on_terminated = on_terminated;
  if (wanted & SHIM_ON_REJECT) config.on_reject = on_reject;
  if (wanted & SHIM_ON_DISCARD) config.on_discard = on_discard;
  if (wanted & SHIM_BEFORE_TASK) config.before_task = before_task;
  if (wanted & SHIM_AFTER_TASK) config.after_task = after_task;
  return tp_executor_new(&config, pool);
}

tp_status_t shim_execute(tp_executor_t *pool, uintptr_t task, shim_options options) {
  const tp_task_t native = from_go(task, options.priority);
  return options.timed ? tp_execute_timeout(pool, &native, options.timeout_ns) : tp_execute_task(pool, &native);
}

tp_status_t shim_execute_batch(tp_executor_t *pool, const uintptr_t *tasks, size_t count, int32_t priority,
                               size_t *accepted) {
  enum { CHUNK = 128 };
  tp_status_t status = TP_OK;
  for (*accepted = 0; status == TP_OK && *accepted < count;) {
    tp_task_t chunk[CHUNK];
    size_t length = 0, taken = 0;
    for (; length < CHUNK && *accepted + length < count; length++) {
      chunk[length] = from_go(tasks[*accepted + length], priority);
    }
    status = tp_execute_batch(pool, chunk, length, &taken);
    *accepted += taken;
  }
  return status;
}

tp_status_t shim_group_submit(tp_group_t *group, uintptr_t task, shim_options options) {
  const tp_task_t native = from_go(task, options.priority);
  return options.timed ? tp_group_submit_timeout(group, &native, options.timeout_ns, NULL)
                       : tp_group_submit(group, &native, NULL);
}

tp_status_t shim_shutdown_now(tp_executor_t *pool, uintptr_t list) { return tp_shutdown_now(pool, take, (void *)list); }

tp_status_t shim_parallel_for(tp_executor_t *pool, size_t count, size_t grain, uintptr_t body) {
  return tp_parallel_for(pool, 0, count, grain, run_range, (void *)body);
}

void shim_on_interrupt(uintptr_t handle) { tp_on_interrupt(wake, (void *)handle); }

void shim_call(tp_task_fn function, uintptr_t arg) {
  if (function) function((void *)arg);
}
