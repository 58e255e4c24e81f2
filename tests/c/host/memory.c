// Memory follows the work in hand: it comes back after a burst, and does not creep in a loop.
#define _GNU_SOURCE
#include <malloc.h>

#include "support/host.h"

#define ALLOWANCE (8 * MEBIBYTE)

typedef tp_status_t (*submit_fn)(tp_executor_t *pool, const tp_task_t *task);

// What malloc keeps of freed memory is the host's to trim.
static int64_t trimmed_resident_bytes(void) {
  malloc_trim(0);
  return resident_bytes();
}

static void check_burst(submit_fn submit, long tasks) {
  tp_executor_t *pool = new_pool(2, 2, TP_UNBOUNDED);
  gate_t gate = GATE_CLOSED;
  probe_t probe = {0};
  hold_workers(pool, &gate, 2);
  int64_t before = trimmed_resident_bytes();
  for (long i = 0; i < tasks; i++) CHECK_OK(submit(pool, PROBE(&probe)));
  int64_t peak = resident_bytes();
  gate_open(&gate);
  WAIT_UNTIL_EQ(probe.runs, tasks);
  CHECK_OK(tp_wait_idle(pool, PATIENCE));
  if (!under_sanitizer()) {
    CHECK_GT(peak - before, 4 * ALLOWANCE);
    WAIT_UNTIL(trimmed_resident_bytes() - before <= ALLOWANCE);
  }
  finish_pool(pool);
}

static tp_status_t submit_with_future(tp_executor_t *pool, const tp_task_t *task) {
  tp_future_t *future;
  tp_status_t status = tp_submit(pool, task, &future);
  tp_future_free(future);
  return status;
}

static tp_status_t schedule_soon(tp_executor_t *pool, const tp_task_t *task) {
  return tp_schedule(pool, task, 100 * BRIEFLY, NULL);
}

static void a_burst_of_ten_million_tasks_is_returned(void) { check_burst(tp_execute_task, scaled(10000000)); }
static void a_burst_of_futures_is_returned(void) { check_burst(submit_with_future, scaled(1000000)); }
static void a_burst_of_timers_is_returned(void) { check_burst(schedule_soon, scaled(1000000)); }

// Live tasks lie between the cancelled ones, so trimming the ends of the queue is not enough.
static void cancelling_among_live_tasks_is_bounded(void) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  gate_t gate = GATE_CLOSED;
  probe_t live = {0}, cancelled = {0};
  hold_workers(pool, &gate, 1);
  int64_t before = trimmed_resident_bytes();
  for (long i = 0; i < scaled(2000); i++) {
    CHECK_OK(tp_execute_task(pool, PROBE(&live)));
    for (int j = 0; j < 1000; j++) {
      tp_future_t *future;
      CHECK_OK(tp_submit(pool, PROBE(&cancelled), &future));
      CHECK_OK(tp_future_cancel(future));
      tp_future_free(future);
    }
  }
  CHECK_MEMORY_GROWTH(before, ALLOWANCE);
  gate_open(&gate);
  finish_pool(pool);
  CHECK_PROBE(&live, scaled(2000), 0);
  CHECK_PROBE(&cancelled, 0, scaled(2000) * 1000);
}

// A worker that is never joined keeps its stack.
static void expired_workers_leave_no_stacks_behind(void) {
  tp_config_t config = sized_config(0, 1, TP_UNBOUNDED);
  config.keep_alive_ns = 1;
  config.stack_size = 64 * MEBIBYTE;
  tp_executor_t *pool = pool_from(&config);
  int64_t before_kib = thread_number(getpid(), "VmSize", 10);
  for (int i = 0; i < 300; i++) {
    CHECK_OK(tp_execute(pool, do_nothing, NULL));
    WAIT_FOR_STAT(pool, threads, 0);
  }
  WAIT_UNTIL(((int64_t)thread_number(getpid(), "VmSize", 10) - before_kib) * 1024 < 100 * 64 * MEBIBYTE);
  finish_pool(pool);
}

TEST_MAIN(CASE(a_burst_of_ten_million_tasks_is_returned), CASE(a_burst_of_futures_is_returned),
          CASE(a_burst_of_timers_is_returned), CASE(cancelling_among_live_tasks_is_bounded),
          CASE(expired_workers_leave_no_stacks_behind))
