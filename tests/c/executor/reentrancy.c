// No callback runs under a library lock, and a wait for the pool from inside it is refused.
#include "../support/fixtures.h"

static tp_executor_t *pool;

static void use_the_pool(void *unused) {
  (void)unused;
  CHECK_GE(stats_of(pool).max_threads, 1);
  CHECK_OK(tp_set_keep_alive(pool, PATIENCE));
  CHECK_OK(tp_set_core_timeout(pool, false));
  CHECK_OK(tp_resize(pool, 1, 1));
  CHECK_OK(tp_set_queue_capacity(pool, 1));
  tp_group_free(group_of(pool, 0));
}

// A second thread proves that no lock is held, even one that its owner could take again.
static void reenter(const char *callback) {
  use_the_pool(NULL);
  join_thread(start_thread(use_the_pool, NULL));
  CHECK_STATUS(tp_wait_idle(pool, TP_FOREVER), TP_WOULD_DEADLOCK);
  CHECK_STATUS(tp_await_termination(pool, TP_FOREVER), TP_WOULD_DEADLOCK);
  CHECK_STATUS(tp_await_termination(pool, BRIEFLY), TP_WOULD_DEADLOCK);
  notef("%s", callback);
}

static void as_task(void *name) { reenter(name); }

static void as_task_hook(const tp_task_t *task, void *name) {
  if (task->run != gate_pass) reenter(name);
}

static void as_after_task(const tp_task_t *task, int32_t code, void *name) {
  (void)code;
  as_task_hook(task, name);
}

static void as_thread_hook(uint32_t worker, void *name) {
  (void)worker;
  reenter(name);
}

static tp_policy_t as_on_reject(tp_executor_t *same, const tp_task_t *task, tp_status_t why, void *name) {
  (void)same, (void)why;
  as_task_hook(task, name);
  return TP_POLICY_DEFAULT;
}

static void each_hook_may_call_the_pool(void) {
  tp_config_t configs[7];
  for (size_t i = 0; i < COUNT_OF(configs); i++) configs[i] = sized_config(1, 1, 1);
  configs[0].on_reject = as_on_reject;
  configs[1].on_discard = as_task_hook;
  configs[2].on_thread_start = as_thread_hook;
  configs[3].on_thread_stop = as_thread_hook;
  configs[4].before_task = as_task_hook;
  configs[5].after_task = as_after_task;
  configs[6].on_terminated = as_task;
  for (size_t i = 0; i < COUNT_OF(configs); i++) {
    gate_t gate = GATE_CLOSED;
    configs[i].policy = TP_POLICY_DISCARD_OLDEST;
    configs[i].user = "hook";
    pool = pool_from(&configs[i]);
    hold_workers(pool, &gate, 1);
    execute_times(pool, TASK(do_nothing, NULL), 2);
    open_and_finish(&gate, pool);
    CHECK_NOTES("hook");
  }
}

static void tasks_and_discards_may_call_the_pool(void) {
  gate_t gate = GATE_CLOSED;
  tp_task_t task = {.run = as_task, .arg = "task", .discard = as_task};
  pool = held_pool(&gate, 1, TP_POLICY_DISCARD_OLDEST);
  execute_times(pool, &task, 2);
  CHECK_OK(tp_set_policy(pool, TP_POLICY_CALLER_RUNS));
  CHECK_OK(tp_execute_task(pool, &task));
  tp_future_t *timer = timer_of(pool, &task, TP_FOREVER);
  CHECK_OK(tp_future_cancel(timer));
  tp_future_free(timer);
  open_and_finish(&gate, pool);
  CHECK_NOTES("task task task task");
}

static void wake_and_open(void *gate) {
  reenter("callback");
  gate_open(gate);
}

static void wait_for_wake(void *gate) {
  tp_on_interrupt(wake_and_open, gate);
  gate_pass(gate);
}

static void what_shutdown_now_calls_may_call_the_pool(void) {
  gate_t gate = GATE_CLOSED;
  pool = new_pool(1, 1, 1);
  CHECK_OK(tp_execute(pool, wait_for_wake, &gate));
  gate_await(&gate, 1);
  CHECK_OK(tp_execute(pool, do_nothing, NULL));
  CHECK_OK(tp_shutdown_now(pool, as_task_hook, "callback"));
  finish_pool(pool);
  CHECK_NOTES("callback callback");
}

static void the_wake_that_a_cancel_calls_may_call_the_pool(void) {
  gate_t gate = GATE_CLOSED;
  pool = new_pool(1, 1, 1);
  tp_future_t *future = future_of(pool, TASK(wait_for_wake, &gate));
  gate_await(&gate, 1);
  CHECK_STATUS(tp_future_cancel(future), TP_TOO_LATE);
  CHECK_OK(outcome_of(future));
  finish_pool(pool);
  CHECK_NOTES("callback");
}

static void as_loop_body(size_t begin, size_t end, void *name) {
  (void)begin, (void)end;
  reenter(name);
}

static void a_loop_body_may_call_the_pool(void) {
  pool = new_pool(1, 1, 1);
  CHECK_OK(tp_parallel_for(pool, 0, 3, 1, as_loop_body, "body"));
  finish_pool(pool);
  CHECK_NOTES("body body body");
}

static void submit_from_discard(void *word) { CHECK_OK(tp_execute_task(pool, NOTE(word))); }

static void a_discard_may_submit(void) {
  gate_t gate = GATE_CLOSED;
  pool = held_pool(&gate, 1, TP_POLICY_DISCARD_OLDEST);
  CHECK_OK(tp_execute_task(pool, &(tp_task_t){.run = note_run, .arg = "retry", .discard = submit_from_discard}));
  CHECK_OK(tp_execute_task(pool, NOTE("new")));
  open_and_finish(&gate, pool);
  CHECK_NOTES("~new retry");
}

static void stop_own_pool(void *other) {
  CHECK_OK(tp_wait_idle(other, TP_FOREVER));
  CHECK_OK(tp_shutdown_graceful(other, TP_FOREVER));
  CHECK_STATUS(tp_shutdown_graceful(pool, TP_FOREVER), TP_WOULD_DEADLOCK);
  CHECK_EQ(tp_state(pool), TP_STATE_RUNNING);
  CHECK_OK(tp_shutdown(pool));
  CHECK(!tp_interrupted());
  CHECK_OK(tp_shutdown_now(pool, NULL, NULL));
  CHECK(tp_interrupted());
}

static void a_task_may_stop_its_own_pool_and_wait_for_another(void) {
  pool = new_pool(1, 1, 1);
  tp_executor_t *other = new_pool(1, 1, 1);
  run_on_worker(pool, stop_own_pool, other);
  finish_pool(pool);
  finish_pool(other);
}

TEST_MAIN(CASE(each_hook_may_call_the_pool), CASE(tasks_and_discards_may_call_the_pool),
          CASE(what_shutdown_now_calls_may_call_the_pool), CASE(the_wake_that_a_cancel_calls_may_call_the_pool),
          CASE(a_loop_body_may_call_the_pool), CASE(a_discard_may_submit),
          CASE(a_task_may_stop_its_own_pool_and_wait_for_another))
