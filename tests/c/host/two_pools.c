// Pools share nothing: what happens to one is invisible to another.
#include "support/host.h"

static void check_runs_a_task(tp_executor_t *pool) {
  probe_t probe = {0};
  CHECK_OK(tp_execute_task(pool, PROBE(&probe)));
  CHECK_OK(tp_wait_idle(pool, PATIENCE));
  CHECK_PROBE(&probe, 1, 0);
}

static void a_jammed_paused_or_freed_pool_holds_up_no_other(void) {
  tp_executor_t *other = new_pool(1, 1, TP_UNBOUNDED);
  jam_t jam;
  jam_start(&jam);
  check_runs_a_task(other);
  CHECK_OK(tp_pause(jam.pool));
  check_runs_a_task(other);
  jam_finish(&jam);
  check_runs_a_task(other);
  CHECK_EQ(stats_of(other).accepted, 3);
  finish_pool(other);
}

static void shutdown_now_interrupts_only_its_own_tasks(void) {
  gate_t gate = GATE_CLOSED;
  probe_t stopped = {.gate = &gate}, spared = {.gate = &gate};
  tp_executor_t *first = new_pool(1, 1, 0), *second = new_pool(1, 1, 0);
  CHECK_OK(tp_execute_task(first, PROBE(&stopped)));
  CHECK_OK(tp_execute_task(second, PROBE(&spared)));
  gate_await(&gate, 2);
  CHECK_OK(tp_shutdown_now(first, NULL, NULL));
  CHECK_EQ(tp_state(second), TP_STATE_RUNNING);
  gate_open(&gate);
  finish_pool(first);
  finish_pool(second);
  CHECK_EQ(stopped.interrupts, 1);
  CHECK_EQ(spared.interrupts, 0);
}

static void check_is_a_worker_of(void *pool) { CHECK_EQ(tp_worker_index(pool), 0); }

static void own_an_inner_pool(void *outer) {
  tp_executor_t *inner = new_pool(1, 1, TP_UNBOUNDED);
  CHECK_EQ(tp_worker_index(inner), -1);
  tp_future_t *future;
  CHECK_OK(tp_submit(inner, TASK(check_is_a_worker_of, inner), &future));
  CHECK_OK(tp_future_wait(future, TP_FOREVER));
  tp_future_free(future);
  CHECK_OK(tp_wait_idle(inner, PATIENCE));

  probe_t last = {0};
  CHECK_OK(tp_execute_task(inner, PROBE(&last)));
  tp_executor_free(inner);
  CHECK_PROBE(&last, 1, 0);
  check_is_a_worker_of(outer);
}

static void a_worker_is_an_outsider_to_another_pool(void) {
  tp_executor_t *outer = new_pool(1, 1, TP_UNBOUNDED);
  for (int i = 0; i < 100; i++) CHECK_OK(tp_execute(outer, own_an_inner_pool, outer));
  CHECK_OK(tp_wait_idle(outer, PATIENCE));
  CHECK_EQ(stats_of(outer).completed, 100);
  finish_pool(outer);
}

typedef struct {
  tp_executor_t *pools[2];
  long strokes_left;
  gate_t over;
} rally_t;

static void stroke(void *arg) {
  rally_t *rally = arg;
  long left = rally->strokes_left--;
  check_is_a_worker_of(rally->pools[left % 2]);
  if (left == 0) {
    gate_open(&rally->over);
  } else {
    CHECK_OK(tp_execute(rally->pools[(left - 1) % 2], stroke, rally));
  }
}

static void two_pools_pass_a_task_back_and_forth(void) {
  rally_t rally = {{new_pool(1, 1, TP_UNBOUNDED), new_pool(1, 1, TP_UNBOUNDED)}, 2 * scaled(2000), GATE_CLOSED};
  CHECK_OK(tp_execute(rally.pools[0], stroke, &rally));
  gate_pass(&rally.over);
  for (int i = 0; i < 2; i++) CHECK_OK(tp_wait_idle(rally.pools[i], PATIENCE));
  CHECK_EQ(stats_of(rally.pools[0]).completed, scaled(2000) + 1);
  CHECK_EQ(stats_of(rally.pools[1]).completed, scaled(2000));
  for (int i = 0; i < 2; i++) finish_pool(rally.pools[i]);
}

TEST_MAIN(CASE(a_jammed_paused_or_freed_pool_holds_up_no_other), CASE(shutdown_now_interrupts_only_its_own_tasks),
          CASE(a_worker_is_an_outsider_to_another_pool), CASE(two_pools_pass_a_task_back_and_forth))
