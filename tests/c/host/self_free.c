// A pool freed by its own task or callback finishes its work, stops its threads and frees itself.
#include "support/host.h"

typedef struct {
  tp_executor_t *pool;
  atomic_int terminations;
} doomed_t;

static void note_termination(void *doomed) { ((doomed_t *)doomed)->terminations++; }
static void free_the_pool(void *doomed) { tp_executor_free(((doomed_t *)doomed)->pool); }

static void start_doomed(doomed_t *doomed, tp_config_t config) {
  config.name = "doomed";
  config.user = doomed;
  config.on_terminated = note_termination;
  *doomed = (doomed_t){.pool = pool_from(&config)};
}

static void await_the_end(doomed_t *doomed) {
  WAIT_UNTIL_EQ(doomed->terminations, 1);
  WAIT_UNTIL_EQ(threads_named("doomed", NULL, 0), 0);
}

// The task may free the pool while the submit is still inside it.
static void a_task_frees_the_pool_during_its_own_submit(void) {
  for (long round = 0; round < scaled(5000); round++) {
    doomed_t doomed;
    start_doomed(&doomed, sized_config(2, 2, TP_UNBOUNDED));
    CHECK_OK(tp_prestart(doomed.pool, round % 3, NULL));
    CHECK_OK(tp_execute(doomed.pool, free_the_pool, &doomed));
    await_the_end(&doomed);
  }
}

static void queued_tasks_still_run_and_timers_are_discarded(void) {
  doomed_t doomed;
  gate_t gate = GATE_CLOSED;
  probe_t queued = {0}, timer = {0};
  tp_future_t *future;
  start_doomed(&doomed, sized_config(1, 1, TP_UNBOUNDED));
  hold_workers(doomed.pool, &gate, 1);
  CHECK_OK(tp_execute(doomed.pool, free_the_pool, &doomed));
  CHECK_OK(tp_submit(doomed.pool, PROBE(&queued), &future));
  CHECK_OK(tp_schedule(doomed.pool, PROBE(&timer), TP_FOREVER, NULL));
  gate_open(&gate);
  await_the_end(&doomed);
  CHECK_OK(tp_future_wait(future, 0));
  tp_future_free(future);
  CHECK_PROBE(&queued, 1, 0);
  CHECK_PROBE(&timer, 0, 1);
}

static void a_periodic_task_frees_the_pool(void) {
  doomed_t doomed;
  start_doomed(&doomed, sized_config(1, 1, TP_UNBOUNDED));
  CHECK_OK(tp_schedule_at_fixed_rate(doomed.pool, TASK(free_the_pool, &doomed), 0, TP_MICROSECOND, NULL));
  await_the_end(&doomed);
}

// The worker is held throughout, so a free that waited for it would hang.
static void check_free_on_the_submitter(tp_config_t config, tp_task_t task, tp_status_t expected) {
  doomed_t doomed;
  gate_t gate = GATE_CLOSED;
  start_doomed(&doomed, config);
  hold_workers(doomed.pool, &gate, 1);
  task.arg = &doomed;
  CHECK_STATUS(tp_execute_task(doomed.pool, &task), expected);
  CHECK_EQ(doomed.terminations, 0);
  gate_open(&gate);
  await_the_end(&doomed);
}

static void a_task_run_by_its_submitter_frees_the_pool(void) {
  tp_config_t config = sized_config(1, 1, 0);
  config.policy = TP_POLICY_CALLER_RUNS;
  check_free_on_the_submitter(config, (tp_task_t){.run = free_the_pool}, TP_OK);
}

static void a_discard_frees_the_pool(void) {
  tp_config_t config = sized_config(1, 1, 0);
  config.policy = TP_POLICY_DISCARD;
  check_free_on_the_submitter(config, (tp_task_t){.run = do_nothing, .discard = free_the_pool}, TP_OK);
}

static tp_policy_t free_on_reject(tp_executor_t *pool, const tp_task_t *task, tp_status_t why, void *user) {
  (void)task, (void)why, (void)user;
  tp_executor_free(pool);
  return TP_POLICY_HANDLED;
}

static void on_reject_frees_the_pool(void) {
  tp_config_t config = sized_config(1, 1, 0);
  config.on_reject = free_on_reject;
  check_free_on_the_submitter(config, (tp_task_t){.run = do_nothing}, TP_OK);
}

static void free_on_thread_event(uint32_t worker, void *doomed) {
  (void)worker;
  free_the_pool(doomed);
}

static void check_free_on_the_worker(tp_config_t config) {
  doomed_t doomed;
  probe_t probe = {0};
  config.keep_alive_ns = TP_MICROSECOND;
  start_doomed(&doomed, config);
  CHECK_OK(tp_execute_task(doomed.pool, PROBE(&probe)));
  await_the_end(&doomed);
  CHECK_PROBE(&probe, 1, 0);
}

static void on_thread_start_frees_the_pool(void) {
  tp_config_t config = sized_config(0, 1, TP_UNBOUNDED);
  config.on_thread_start = free_on_thread_event;
  check_free_on_the_worker(config);
}

static void on_thread_stop_frees_the_pool(void) {
  tp_config_t config = sized_config(0, 1, TP_UNBOUNDED);
  config.on_thread_stop = free_on_thread_event;
  check_free_on_the_worker(config);
}

TEST_MAIN(CASE(a_task_frees_the_pool_during_its_own_submit), CASE(queued_tasks_still_run_and_timers_are_discarded),
          CASE(a_periodic_task_frees_the_pool), CASE(a_task_run_by_its_submitter_frees_the_pool),
          CASE(a_discard_frees_the_pool), CASE(on_reject_frees_the_pool), CASE(on_thread_start_frees_the_pool),
          CASE(on_thread_stop_frees_the_pool))
