#include "fixtures.h"

const tp_policy_t POOL_POLICIES[] = {TP_POLICY_ABORT, TP_POLICY_CALLER_RUNS, TP_POLICY_DISCARD,
                                     TP_POLICY_DISCARD_OLDEST, TP_POLICY_BLOCK};

tp_executor_t *held_pool(gate_t *gate, uint64_t queue_capacity, tp_policy_t policy) {
  tp_config_t config = sized_config(1, 1, queue_capacity);
  config.policy = policy;
  tp_executor_t *pool = pool_from(&config);
  hold_workers(pool, gate, 1);
  return pool;
}

void open_and_finish(gate_t *gate, tp_executor_t *pool) {
  gate_open(gate);
  finish_pool(pool);
}

void execute_times(tp_executor_t *pool, const tp_task_t *task, long count) {
  for (long i = 0; i < count; i++) CHECK_OK(tp_execute_task(pool, task));
}

tp_future_t *future_of(tp_executor_t *pool, const tp_task_t *task) {
  tp_future_t *future;
  CHECK_OK(tp_submit(pool, task, &future));
  return future;
}

tp_future_t *timer_of(tp_executor_t *pool, const tp_task_t *task, uint64_t delay_ns) {
  tp_future_t *future;
  CHECK_OK(tp_schedule(pool, task, delay_ns, &future));
  return future;
}

tp_group_t *group_of(tp_executor_t *pool, uint32_t flags) {
  tp_group_t *group;
  CHECK_OK(tp_group_new(pool, flags, &group));
  return group;
}

tp_status_t outcome_of(tp_future_t *future) {
  tp_status_t status = tp_future_wait(future, PATIENCE);
  tp_future_free(future);
  return status;
}

void run_on_worker(tp_executor_t *pool, tp_task_fn run, void *arg) {
  CHECK_OK(outcome_of(future_of(pool, TASK(run, arg))));
}

void expect_turn(void *number) {
  static _Thread_local uintptr_t next;
  CHECK_EQ((uintptr_t)number, next++);
}

uint32_t random_below(uint64_t *state, uint32_t bound) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(*state >> 33) % bound;
}
