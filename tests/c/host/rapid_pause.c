// Pausing and resuming as fast as possible neither deadlocks nor loses a task.
#include "support/host.h"

typedef struct {
  tp_executor_t *pool;
  probe_t probe;
} toggled_t;

static void toggle(void *pool) {
  CHECK_OK(tp_pause(pool));
  CHECK_OK(tp_resume(pool));
}

static void toggle_and_submit(void *arg) {
  toggled_t *toggled = arg;
  for (long i = 0; i < scaled(3000); i++) {
    toggle(toggled->pool);
    CHECK_OK(tp_execute_task(toggled->pool, PROBE(&toggled->probe)));
    CHECK_OK(tp_execute(toggled->pool, toggle, toggled->pool));
  }
}

static void check_toggling(uint64_t capacity) {
  tp_config_t config = sized_config(3, 3, capacity);
  config.policy = TP_POLICY_BLOCK;
  toggled_t toggled = {.pool = pool_from(&config)};
  run_on_threads(3, toggle_and_submit, &toggled);
  CHECK_OK(tp_wait_idle(toggled.pool, PATIENCE));
  CHECK_PROBE(&toggled.probe, 3 * scaled(3000), 0);
  finish_pool(toggled.pool);
}

static void threads_and_tasks_toggle_an_unbounded_pool(void) { check_toggling(TP_UNBOUNDED); }
static void threads_and_tasks_toggle_a_pool_with_blocked_submitters(void) { check_toggling(2); }

static void each_resume_runs_what_the_pause_held(void) {
  tp_executor_t *pool = new_pool(2, 2, TP_UNBOUNDED);
  probe_t probe = {0};
  unsigned seed = 1;
  for (long held = 1; held <= scaled(2000); held++) {
    CHECK_OK(tp_pause(pool));
    CHECK_OK(tp_execute_task(pool, PROBE(&probe)));
    jitter(&seed, 60 * TP_MICROSECOND);
    CHECK_EQ(probe.runs, held - 1);
    CHECK_OK(tp_resume(pool));
    WAIT_UNTIL_EQ(probe.runs, held);
  }
  finish_pool(pool);
}

TEST_MAIN(CASE(threads_and_tasks_toggle_an_unbounded_pool),
          CASE(threads_and_tasks_toggle_a_pool_with_blocked_submitters), CASE(each_resume_runs_what_the_pause_held))
