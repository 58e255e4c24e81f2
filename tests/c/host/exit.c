// exit ends the process with its status, whatever the pool is doing.
#include "support/host.h"

enum { STATUS = 42 };

// Static, so that a leak checker sees that the pools are still in use at the exit.
static tp_executor_t *pool;
static jam_t jam;
static waiter_t waiter;

static void call_exit(void *unused) {
  (void)unused;
  exit(STATUS);
}

static void resubmit(void *unused) { CHECK_OK(tp_execute(pool, resubmit, unused)); }

static void start_endless_work(void) {
  pool = new_pool(4, 4, TP_UNBOUNDED);
  for (int i = 0; i < 8; i++) resubmit(NULL);
  CHECK_OK(tp_schedule_with_fixed_delay(pool, TASK(do_nothing, NULL), 0, TP_MICROSECOND, NULL));
  WAIT_UNTIL(stats_of(pool).completed > 1000 && stats_of(pool).periodic_runs > 1);
}

static void exit_amid_work(void *unused) {
  start_endless_work();
  call_exit(unused);
}

static void exit_from_a_task(void *unused) {
  start_endless_work();
  CHECK_OK(tp_execute(pool, call_exit, unused));
  CHECK_OK(tp_wait_idle(pool, TP_FOREVER));
}

static void exit_amid_a_jam(void *wait) {
  jam_start(&jam);
  waiter_start(&waiter, &jam, wait, TP_FOREVER);
  call_exit(NULL);
}

static probe_t last_task;

static void use_and_free_the_pool(void) {
  CHECK_OK(tp_execute_task(pool, PROBE(&last_task)));
  CHECK_STATUS(tp_resize(pool, 2, 1), TP_INVALID_ARGUMENT);
  CHECK_CONTAINS(tp_last_error(), "max_threads");
  tp_executor_free(pool);
  CHECK_PROBE(&last_task, 1, 0);
}

// exit destroys the thread's thread-local state before it calls the handlers.
static void exit_with_a_handler(void *unused) {
  pool = new_pool(2, 2, TP_UNBOUNDED);
  CHECK_OK(tp_execute(pool, do_nothing, NULL));
  CHECK_OK(tp_wait_idle(pool, PATIENCE));
  CHECK_STATUS(tp_resize(pool, 0, 0), TP_INVALID_ARGUMENT);
  CHECK_EQ(atexit(use_and_free_the_pool), 0);
  call_exit(unused);
}

static void free_the_pool(void) { tp_executor_free(pool); }

static void exit_from_a_task_with_a_handler(void *unused) {
  pool = new_pool(2, 2, TP_UNBOUNDED);
  CHECK_EQ(atexit(free_the_pool), 0);
  CHECK_OK(tp_execute(pool, call_exit, unused));
  let_time_pass(PATIENCE);
}

static void with_busy_workers(void) {
  for (long i = 0; i < scaled(8); i++) CHECK_EQ(run_in_child(exit_amid_work, NULL), STATUS);
}

static void from_a_task(void) {
  for (long i = 0; i < scaled(8); i++) CHECK_EQ(run_in_child(exit_from_a_task, NULL), STATUS);
}

static void with_blocked_tasks_and_waiters(void) {
  FOR_EACH_WAIT(wait) CHECK_EQ(run_in_child(exit_amid_a_jam, (void *)wait), STATUS);
}

static void a_handler_can_use_and_free_the_pool(void) { CHECK_EQ(run_in_child(exit_with_a_handler, NULL), STATUS); }

static void a_handler_can_free_the_pool_whose_task_exits(void) {
  CHECK_EQ(run_in_child(exit_from_a_task_with_a_handler, NULL), STATUS);
}

TEST_MAIN(CASE(with_busy_workers), CASE(from_a_task), CASE(with_blocked_tasks_and_waiters),
          CASE(a_handler_can_use_and_free_the_pool), CASE(a_handler_can_free_the_pool_whose_task_exits))
