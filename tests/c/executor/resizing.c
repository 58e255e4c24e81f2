// Changing the sizes of a pool while it runs.
#include "../support/fixtures.h"

static void both_sizes_change_at_once(void) {
  static const uint32_t sizes[][2] = {{10, 20}, {1, 2}, {0, 1}, {TP_MAX_THREADS, TP_MAX_THREADS}};
  tp_executor_t *pool = new_pool(2, 4, 1);
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    CHECK_OK(tp_resize(pool, sizes[i][0], sizes[i][1]));
    tp_stats_t stats = stats_of(pool);
    CHECK_EQ(stats.core_threads, sizes[i][0]);
    CHECK_EQ(stats.max_threads, sizes[i][1]);
    CHECK_EQ(stats.threads, 0);
  }
  finish_pool(pool);
}

static void a_higher_core_starts_threads_for_queued_work(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  execute_times(pool, TASK(gate_pass, &gate), 5);
  CHECK_OK(tp_resize(pool, 4, 4));
  await_rest();
  CHECK_EQ(gate_arrivals(&gate), 4);
  CHECK_EQ(stats_of(pool).queued, 2);
  open_and_finish(&gate, pool);
}

static void a_lower_max_retires_idle_threads_at_once(void) {
  tp_executor_t *pool = new_pool(5, 5, TP_UNBOUNDED);
  CHECK_OK(tp_set_keep_alive(pool, TP_FOREVER));
  CHECK_OK(tp_prestart(pool, 5, NULL));
  await_rest();
  CHECK_OK(tp_resize(pool, 1, 2));
  await_rest();
  CHECK_EQ(stats_of(pool).threads, 2);
  finish_pool(pool);
}

static void a_lower_max_retires_busy_threads_between_tasks(void) {
  gate_t first = GATE_CLOSED, second = GATE_CLOSED;
  probe_t running = {.gate = &first};
  tp_executor_t *pool = new_pool(4, 4, TP_UNBOUNDED);
  execute_times(pool, PROBE(&running), 4);
  execute_times(pool, TASK(gate_pass, &second), 10);
  gate_await(&first, 4);
  CHECK_OK(tp_resize(pool, 1, 1));
  CHECK_EQ(stats_of(pool).threads, 4);
  gate_open(&first);
  await_rest();
  CHECK_EQ(stats_of(pool).threads, 1);
  CHECK_EQ(gate_arrivals(&second), 1);
  CHECK_EQ(running.interrupts, 0);
  open_and_finish(&second, pool);
  CHECK_EQ(gate_arrivals(&second), 10);
}

static void a_lower_core_waits_for_the_keep_alive(void) {
  tp_executor_t *pool = new_pool(4, 4, TP_UNBOUNDED);
  CHECK_OK(tp_set_keep_alive(pool, 3600 * TP_SECOND));
  CHECK_OK(tp_prestart(pool, 4, NULL));
  CHECK_OK(tp_resize(pool, 3, 4));
  await_rest();
  CHECK_EQ(stats_of(pool).threads, 4);
  CHECK_OK(tp_set_keep_alive(pool, TP_MILLISECOND));
  WAIT_FOR_STAT(pool, threads, 3);
  let_time_pass(BRIEFLY);
  CHECK_OK(tp_resize(pool, 1, 4));  // the threads now sleep with no deadline, and must notice
  WAIT_FOR_STAT(pool, threads, 1);
  finish_pool(pool);
}

static void a_lower_capacity_drops_nothing(void) {
  gate_t gate = GATE_CLOSED;
  probe_t probe = {0};
  tp_executor_t *pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  execute_times(pool, PROBE(&probe), 5);
  for (int capacity = 5; capacity >= 0; capacity--) {
    CHECK_OK(tp_set_queue_capacity(pool, (uint64_t)capacity));
    CHECK_STATUS(tp_execute_task(pool, PROBE(&probe)), TP_REJECTED);
    CHECK_EQ(stats_of(pool).queued, 5);
    CHECK_EQ(stats_of(pool).queue_capacity, capacity);
  }
  open_and_finish(&gate, pool);
  CHECK_PROBE(&probe, 5, 0);
}

static void a_hand_off_can_become_a_queue(void) {
  gate_t gate = GATE_CLOSED;
  probe_t probe = {0};
  tp_executor_t *pool = held_pool(&gate, 0, TP_POLICY_ABORT);
  CHECK_OK(tp_set_queue_capacity(pool, 2));
  execute_times(pool, PROBE(&probe), 2);
  CHECK_STATUS(tp_execute_task(pool, PROBE(&probe)), TP_REJECTED);
  CHECK_OK(tp_set_queue_capacity(pool, TP_UNBOUNDED));
  execute_times(pool, PROBE(&probe), 10000);
  open_and_finish(&gate, pool);
  CHECK_PROBE(&probe, 10002, 0);
}

static void an_automatic_size_follows_the_other(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  CHECK_OK(tp_resize(pool, TP_AUTO, 7));
  CHECK_EQ(stats_of(pool).core_threads, 7);
  CHECK_OK(tp_resize(pool, 3, TP_AUTO));
  CHECK_EQ(stats_of(pool).max_threads, 3);
  finish_pool(pool);
}

TEST_MAIN(CASE(both_sizes_change_at_once), CASE(a_higher_core_starts_threads_for_queued_work),
          CASE(a_lower_max_retires_idle_threads_at_once), CASE(a_lower_max_retires_busy_threads_between_tasks),
          CASE(a_lower_core_waits_for_the_keep_alive), CASE(a_lower_capacity_drops_nothing),
          CASE(a_hand_off_can_become_a_queue), CASE(an_automatic_size_follows_the_other))
