// What each field of tp_stats_t counts.
#include "../support/fixtures.h"

#define CHECK_TOTALS(pool, ...) check_totals_at(__LINE__, pool, (tp_stats_t){__VA_ARGS__})

static void describe_totals(char text[static 256], tp_stats_t stats) {
  snprintf(text, 256,
           "accepted=%d rejected=%d completed=%d failed=%d caller_ran=%d discarded=%d handed_back=%d queued=%d "
           "timers_pending=%d active_threads=%d",
           (int)stats.accepted, (int)stats.rejected, (int)stats.completed, (int)stats.failed, (int)stats.caller_ran,
           (int)stats.discarded, (int)stats.handed_back, (int)stats.queued, (int)stats.timers_pending,
           (int)stats.active_threads);
}

// Totals that are left out must be zero.
static void check_totals_at(int line, tp_executor_t *pool, tp_stats_t totals) {
  char actual[256], expected[256];
  await_rest();
  describe_totals(actual, stats_of(pool));
  describe_totals(expected, totals);
  check_text_at(__FILE__, line, actual, expected);
  check_stats_sum(pool);
}

static void a_new_pool_shows_its_settings_and_no_work(void) {
  tp_executor_t *pool = new_pool(2, 5, 9);
  CHECK_OK(tp_set_keep_alive(pool, 3 * TP_SECOND));
  tp_stats_t stats = stats_of(pool);
  CHECK_EQ(stats.core_threads, 2);
  CHECK_EQ(stats.max_threads, 5);
  CHECK_EQ(stats.queue_capacity, 9);
  CHECK_EQ(stats.keep_alive_ns, 3 * TP_SECOND);
  CHECK_EQ(stats.threads + stats.largest_threads + stats.periodic_runs, 0);
  CHECK_TOTALS(pool, 0);
  finish_pool(pool);
}

static void completed_includes_failed_tasks(void) {
  gate_t gate = GATE_CLOSED;
  probe_t failing = {.code = 1};
  tp_executor_t *pool = held_pool(&gate, 5, TP_POLICY_ABORT);
  execute_times(pool, PROBE(&failing), 2);
  tp_future_free(future_of(pool, PROBE(&failing)));
  CHECK_TOTALS(pool, .accepted = 4, .queued = 3, .active_threads = 1);
  gate_open(&gate);
  CHECK_TOTALS(pool, .accepted = 4, .completed = 4, .failed = 3);
  finish_pool(pool);
}

static void each_policy_is_counted(void) {
  gate_t gate = GATE_CLOSED;
  const tp_task_t *task = TASK(do_nothing, NULL);
  tp_executor_t *pool = held_pool(&gate, 1, TP_POLICY_ABORT);
  CHECK_OK(tp_execute_task(pool, task));
  CHECK_STATUS(tp_execute_task(pool, task), TP_REJECTED);
  CHECK_TOTALS(pool, .accepted = 2, .rejected = 1, .queued = 1, .active_threads = 1);
  CHECK_OK(tp_set_policy(pool, TP_POLICY_DISCARD));
  CHECK_OK(tp_execute_task(pool, task));
  CHECK_OK(tp_set_policy(pool, TP_POLICY_DISCARD_OLDEST));
  CHECK_OK(tp_execute_task(pool, task));
  CHECK_TOTALS(pool, .accepted = 4, .rejected = 3, .discarded = 2, .queued = 1, .active_threads = 1);
  CHECK_OK(tp_set_policy(pool, TP_POLICY_CALLER_RUNS));
  CHECK_OK(tp_execute_task(pool, task));
  gate_open(&gate);
  CHECK_TOTALS(pool, .accepted = 5, .rejected = 4, .discarded = 2, .caller_ran = 1, .completed = 2);
  finish_pool(pool);
}

static void a_submit_that_waits_is_rejected_once(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, 0, TP_POLICY_BLOCK);
  call_t *first = BLOCK_IN(call_execute, .pool = pool, .task = TASK(do_nothing, NULL));
  call_t *second = BLOCK_IN(call_execute, .pool = pool, .task = TASK(do_nothing, NULL));
  CHECK_TOTALS(pool, .accepted = 1, .rejected = 2, .active_threads = 1);
  gate_open(&gate);
  CHECK_OK(result_of(first));
  CHECK_OK(result_of(second));
  CHECK_TOTALS(pool, .accepted = 3, .rejected = 2, .completed = 3);
  finish_pool(pool);
}

static void timers_cancels_and_shutdown_are_counted(void) {
  gate_t gate = GATE_CLOSED;
  const tp_task_t *task = TASK(do_nothing, NULL);
  tp_executor_t *pool = held_pool(&gate, 5, TP_POLICY_ABORT);
  CHECK_OK(tp_execute_task(pool, task));
  CHECK_OK(tp_schedule(pool, task, TP_FOREVER, NULL));
  tp_future_t *future = future_of(pool, task);
  CHECK_OK(tp_future_cancel(future));
  tp_future_free(future);
  CHECK_STATUS(tp_execute(pool, NULL, NULL), TP_INVALID_ARGUMENT);
  CHECK_TOTALS(pool, .accepted = 4, .discarded = 1, .queued = 1, .timers_pending = 1, .active_threads = 1);
  CHECK_OK(tp_shutdown_now(pool, NULL, NULL));
  CHECK_STATUS(tp_execute_task(pool, task), TP_SHUT_DOWN);
  gate_open(&gate);
  CHECK_TOTALS(pool, .accepted = 4, .rejected = 1, .discarded = 3, .completed = 1);
  finish_pool(pool);
}

static void totals_survive_the_threads_that_earned_them(void) {
  probe_t failing = {.code = 1};
  tp_executor_t *pool = new_pool(0, 3, TP_UNBOUNDED);
  CHECK_OK(tp_set_keep_alive(pool, 0));
  for (int round = 0; round < 10; round++) {
    execute_times(pool, PROBE(&failing), 100);
    CHECK_OK(tp_wait_idle(pool, PATIENCE));
    WAIT_FOR_STAT(pool, threads, 0);
  }
  CHECK_TOTALS(pool, .accepted = 1000, .completed = 1000, .failed = 1000);
  finish_pool(pool);
}

static void a_shorter_struct_is_not_overrun(void) {
  tp_executor_t *pool = new_pool(2, 5, 9);
  tp_stats_t stats = {.queue_capacity = 123};
  CHECK_OK(tp_get_stats(pool, &stats, offsetof(tp_stats_t, queue_capacity)));
  CHECK_EQ(stats.max_threads, 5);
  CHECK_EQ(stats.queue_capacity, 123);
  finish_pool(pool);
}

static void the_tail_of_a_longer_struct_is_zeroed(void) {
  tp_executor_t *pool = new_pool(2, 5, 9);
  struct {
    tp_stats_t known;
    uint64_t newer;
  } longer = {.newer = 123};
  CHECK_OK(tp_get_stats(pool, &longer.known, sizeof longer));
  CHECK_EQ(longer.known.max_threads, 5);
  CHECK_EQ(longer.newer, 0);
  finish_pool(pool);
}

TEST_MAIN(CASE(a_new_pool_shows_its_settings_and_no_work), CASE(completed_includes_failed_tasks),
          CASE(each_policy_is_counted), CASE(a_submit_that_waits_is_rejected_once),
          CASE(timers_cancels_and_shutdown_are_counted), CASE(totals_survive_the_threads_that_earned_them),
          CASE(a_shorter_struct_is_not_overrun), CASE(the_tail_of_a_longer_struct_is_zeroed))
