// tp_executor_free, from outside the pool and from inside it.
#include "../support/fixtures.h"

static tp_executor_t *pool;

static void free_runs_what_is_queued_and_joins_every_thread(void) {
  int before = threads_at_rest();
  gate_t gate = GATE_CLOSED;
  probe_t probe = {0};
  pool = new_pool(3, 3, TP_UNBOUNDED);
  hold_workers(pool, &gate, 3);
  execute_times(pool, PROBE(&probe), 100);
  CHECK_OK(tp_schedule(pool, NOTE("timer"), TP_FOREVER, NULL));
  call_t *freer = BLOCK_IN(call_executor_free, .pool = pool);
  gate_open(&gate);
  CHECK_OK(result_of(freer));
  CHECK_PROBE(&probe, 100, 0);
  CHECK_EQ(probe.interrupts, 0);
  CHECK_NOTES("~timer");
  CHECK_EQ(threads_at_rest(), before);
}

static void set_thread_local(void *gate) {
  static pthread_key_t key;
  CHECK_EQ(pthread_key_create(&key, gate_pass), 0);
  CHECK_EQ(pthread_setspecific(key, gate), 0);
}

static void free_waits_for_the_thread_local_destructors_of_a_retired_worker(void) {
  gate_t destructor = GATE_CLOSED;
  pool = new_pool(0, 1, 1);
  CHECK_OK(tp_set_keep_alive(pool, 0));
  run_on_worker(pool, set_thread_local, &destructor);
  gate_await(&destructor, 1);
  call_t *freer = BLOCK_IN(call_executor_free, .pool = pool);
  gate_open(&destructor);
  CHECK_OK(result_of(freer));
}

static void use_the_handle(void *unused) {
  (void)unused;
  CHECK_EQ(tp_state(pool), TP_STATE_SHUTDOWN);
  CHECK_STATUS(tp_execute_task(pool, NOTE("late")), TP_SHUT_DOWN);
  notef("used");
}

static void tasks_may_use_the_handle_and_blocked_calls_finish(void) {
  gate_t gate = GATE_CLOSED;
  pool = held_pool(&gate, 1, TP_POLICY_BLOCK);
  CHECK_OK(tp_execute(pool, use_the_handle, NULL));
  call_t *submitter = BLOCK_IN(call_execute, .pool = pool, .task = NOTE("blocked"));
  call_t *idle = BLOCK_IN(call_wait_idle, .pool = pool);
  call_t *termination = BLOCK_IN(call_await_termination, .pool = pool);
  call_t *freer = BLOCK_IN(call_executor_free, .pool = pool);
  gate_open(&gate);
  CHECK_OK(result_of(freer));
  CHECK_STATUS(result_of(submitter), TP_SHUT_DOWN);
  CHECK_OK(result_of(idle));
  CHECK_OK(result_of(termination));
  CHECK_NOTES("used");
}

static void free_pool(void *unused) {
  (void)unused;
  tp_executor_free(pool);
  notef("freed");
}

static tp_policy_t free_on_reject(tp_executor_t *same, const tp_task_t *task, tp_status_t why, void *user) {
  (void)same, (void)task, (void)why;
  free_pool(user);
  return TP_POLICY_HANDLED;
}

static void free_on_hand_back(const tp_task_t *task, void *user) {
  (void)task;
  free_pool(user);
}

static atomic_int terminations;

static void count_termination(void *unused) {
  (void)unused;
  terminations++;
}

// Holds the one worker, so a free that waited would never return. `trigger` gets the pool freed.
static void check_frees_itself(tp_config_t config, void (*trigger)(void), const char *notes) {
  int before = threads_at_rest();
  gate_t gate = GATE_CLOSED;
  terminations = 0;
  config.on_terminated = count_termination;
  pool = pool_from(&config);
  hold_workers(pool, &gate, 1);
  trigger();
  gate_open(&gate);
  WAIT_UNTIL_EQ(terminations, 1);
  WAIT_UNTIL_EQ(threads_at_rest(), before);
  CHECK_NOTES(notes);
}

static void submit_freeing_task(void) {
  CHECK_OK(tp_execute_task(pool, &(tp_task_t){.run = free_pool, .discard = free_pool}));
}

static void queue_freeing_task_and_another(void) {
  submit_freeing_task();
  CHECK_OK(tp_execute_task(pool, NOTE("queued")));
}

static void hand_back_a_task(void) {
  CHECK_OK(tp_execute_task(pool, NOTE("queued")));
  CHECK_OK(tp_shutdown_now(pool, free_on_hand_back, NULL));
}

static void a_task_on_a_worker_may_free_the_pool(void) {
  check_frees_itself(sized_config(1, 1, 2), queue_freeing_task_and_another, "freed queued");
}

static void a_task_run_inline_or_discarded_may_free_the_pool(void) {
  tp_config_t config = sized_config(1, 1, 0);
  config.policy = TP_POLICY_CALLER_RUNS;
  check_frees_itself(config, submit_freeing_task, "freed");
  config.policy = TP_POLICY_DISCARD;
  check_frees_itself(config, submit_freeing_task, "freed");
}

static void a_callback_may_free_the_pool(void) {
  check_frees_itself(sized_config(1, 1, 1), hand_back_a_task, "freed");
  tp_config_t config = sized_config(1, 1, 0);
  config.on_reject = free_on_reject;
  check_frees_itself(config, submit_freeing_task, "freed");
}

static void on_terminated_may_free_the_pool(void) {
  tp_config_t config = sized_config(1, 1, 1);
  config.on_terminated = free_pool;
  pool = pool_from(&config);
  CHECK_OK(tp_shutdown(pool));
  CHECK_NOTES("freed");
}

static void free_given_pool(void *given) { tp_executor_free(given); }

static void the_submit_whose_task_frees_the_pool_finishes_safely(void) {
  int before = threads_at_rest();
  tp_config_t config = sized_config(1, 1, TP_UNBOUNDED);
  config.on_terminated = count_termination;
  terminations = 0;
  for (long round = 1; round <= scaled(2000); round++) {
    tp_executor_t *doomed = pool_from(&config);
    CHECK_OK(tp_prestart(doomed, round % 2, NULL));
    CHECK_OK(tp_execute(doomed, free_given_pool, doomed));
    WAIT_UNTIL_EQ(terminations, round);
  }
  WAIT_UNTIL_EQ(threads_at_rest(), before);
}

static void a_task_of_another_pool_waits_for_the_free(void) {
  gate_t gate = GATE_CLOSED;
  pool = held_pool(&gate, 1, TP_POLICY_ABORT);
  CHECK_OK(tp_execute_task(pool, NOTE("queued")));
  tp_executor_t *other = new_pool(1, 1, 1);
  CHECK_OK(tp_execute(other, free_pool, NULL));
  await_rest();
  open_and_finish(&gate, other);
  CHECK_NOTES("queued freed");
}

static void futures_and_groups_outlive_the_pool(void) {
  probe_t failing = {.code = 7};
  pool = new_pool(1, 1, TP_UNBOUNDED);
  tp_group_t *group = group_of(pool, TP_GROUP_COLLECT);
  tp_future_t *future;
  CHECK_OK(tp_group_submit(group, PROBE(&failing), &future));
  tp_executor_free(pool);

  CHECK_STATUS(tp_future_cancel(future), TP_TOO_LATE);
  CHECK_EQ(tp_future_code(future), 7);
  CHECK_STATUS(outcome_of(future), TP_FAILED);
  CHECK_STATUS(tp_group_submit(group, PROBE(&failing), NULL), TP_SHUT_DOWN);
  CHECK_STATUS(tp_group_wait(group, 0), TP_FAILED);
  tp_outcome_t outcome;
  CHECK_OK(tp_group_next(group, 0, &outcome));
  CHECK_EQ(outcome.code, 7);
  tp_group_cancel(group);
  tp_group_free(group);
  CHECK_PROBE(&failing, 1, 0);
}

TEST_MAIN(CASE(free_runs_what_is_queued_and_joins_every_thread),
          CASE(free_waits_for_the_thread_local_destructors_of_a_retired_worker),
          CASE(tasks_may_use_the_handle_and_blocked_calls_finish), CASE(a_task_on_a_worker_may_free_the_pool),
          CASE(a_task_run_inline_or_discarded_may_free_the_pool), CASE(a_callback_may_free_the_pool),
          CASE(on_terminated_may_free_the_pool), CASE(the_submit_whose_task_frees_the_pool_finishes_safely),
          CASE(a_task_of_another_pool_waits_for_the_free), CASE(futures_and_groups_outlive_the_pool))
