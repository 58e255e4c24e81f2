// The queue_wait and run_time statistics. Every bound comes from clocks read around the work, never from a speed.
#include "../support/fixtures.h"

static tp_executor_t *timed_pool(uint32_t threads) {
  tp_config_t config = sized_config(threads, threads, TP_UNBOUNDED);
  config.timing = true;
  return pool_from(&config);
}

static tp_stats_t final_stats(tp_executor_t *pool) {
  CHECK_OK(tp_shutdown_graceful(pool, PATIENCE));
  tp_stats_t stats = stats_of(pool);
  finish_pool(pool);
  return stats;
}

static void take_a_moment(void *unused) {
  (void)unused;
  let_time_pass(BRIEFLY);
}

static void nothing_is_timed_by_default(void) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  execute_times(pool, TASK(take_a_moment, NULL), 2);
  tp_stats_t stats = final_stats(pool);
  CHECK_EQ(memcmp(&stats.queue_wait, &(tp_timing_t){0}, sizeof(tp_timing_t)), 0);
  CHECK_EQ(memcmp(&stats.run_time, &(tp_timing_t){0}, sizeof(tp_timing_t)), 0);
}

static void every_task_is_counted_on_every_worker(void) {
  tp_executor_t *pool = timed_pool(4);
  execute_times(pool, TASK(do_nothing, NULL), 20000);
  run_on_worker(pool, do_nothing, NULL);
  tp_stats_t stats = final_stats(pool);
  CHECK_EQ(stats.queue_wait.count, 20001);
  CHECK_EQ(stats.run_time.count, 20001);
}

static void run_time_shows_a_slow_tail(void) {
  uint64_t start = now_ns();
  tp_executor_t *pool = timed_pool(1);
  execute_times(pool, TASK(do_nothing, NULL), 95);
  execute_times(pool, TASK(take_a_moment, NULL), 5);
  tp_timing_t time = final_stats(pool).run_time;
  CHECK_GE(time.sum_ns, 5 * BRIEFLY);
  CHECK_LE(time.sum_ns, now_ns() - start);
  CHECK_GE(time.max_ns, BRIEFLY);
  CHECK_LE(time.max_ns, time.sum_ns - 4 * BRIEFLY);
  CHECK_GE(time.p99_ns, BRIEFLY * 93 / 100);
  CHECK_LE(time.p99_ns, time.max_ns * 107 / 100);
  CHECK_LE(time.p50_ns, time.sum_ns / 40);  // half the tasks cannot each take over a fiftieth of the sum
}

static void queue_wait_runs_from_submit_to_start(void) {
  tp_executor_t *pool = timed_pool(1);
  let_time_pass(BRIEFLY);
  uint64_t start = now_ns();
  CHECK_OK(tp_pause(pool));
  execute_times(pool, TASK(do_nothing, NULL), 10);
  let_time_pass(BRIEFLY);
  tp_timing_t wait = final_stats(pool).queue_wait;
  CHECK_GE(wait.sum_ns, 10 * BRIEFLY);
  CHECK_GE(wait.p50_ns, BRIEFLY * 93 / 100);
  CHECK_LE(wait.p50_ns, wait.p99_ns);
  CHECK_LE(wait.max_ns, now_ns() - start);
}

static void a_timers_delay_is_not_queue_wait(void) {
  uint64_t start = now_ns();
  tp_executor_t *pool = timed_pool(1);
  CHECK_OK(outcome_of(timer_of(pool, TASK(do_nothing, NULL), 4 * BRIEFLY)));
  tp_timing_t wait = final_stats(pool).queue_wait;
  CHECK_EQ(wait.count, 1);
  CHECK_LE(wait.max_ns, now_ns() - start - 4 * BRIEFLY);
}

static void timing_uses_bounded_memory(void) {
  tp_executor_t *pool = timed_pool(2);
  int64_t before = resident_bytes();
  for (long round = 0; round < scaled(2000); round++) {
    execute_times(pool, TASK(do_nothing, NULL), 1000);
    CHECK_OK(tp_wait_idle(pool, PATIENCE));
  }
  CHECK_MEMORY_GROWTH(before, 4 * MEBIBYTE);
  CHECK_EQ(final_stats(pool).run_time.count, scaled(2000) * 1000);
}

TEST_MAIN(CASE(nothing_is_timed_by_default), CASE(every_task_is_counted_on_every_worker),
          CASE(run_time_shows_a_slow_tail), CASE(queue_wait_runs_from_submit_to_start),
          CASE(a_timers_delay_is_not_queue_wait), CASE(timing_uses_bounded_memory))
