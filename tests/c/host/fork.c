// In a forked child the inherited handles are inert, and the parent carries on.
#define _GNU_SOURCE
#include <poll.h>

#include "support/host.h"

static void never_called(size_t begin, size_t end, void *unused) {
  (void)unused;
  FAIL("the range from %zu to %zu ran", begin, end);
}

static void check_pool_is_inert(void *pool) {
  probe_t probe = {0};
  tp_future_t *future;
  tp_group_t *group;
  tp_stats_t stats;
  size_t accepted;
  CHECK_STATUS(tp_execute(pool, probe_run, &probe), TP_FORKED);
  CHECK_STATUS(tp_execute_task(pool, PROBE(&probe)), TP_FORKED);
  CHECK_STATUS(tp_execute_timeout(pool, PROBE(&probe), TP_FOREVER), TP_FORKED);
  CHECK_STATUS(tp_execute_batch(pool, PROBE(&probe), 1, &accepted), TP_FORKED);
  CHECK_STATUS(tp_submit(pool, PROBE(&probe), &future), TP_FORKED);
  CHECK_STATUS(tp_schedule(pool, PROBE(&probe), 0, NULL), TP_FORKED);
  CHECK_STATUS(tp_schedule_at_fixed_rate(pool, PROBE(&probe), 0, 1, NULL), TP_FORKED);
  CHECK_STATUS(tp_schedule_with_fixed_delay(pool, PROBE(&probe), 0, 1, NULL), TP_FORKED);
  CHECK_STATUS(tp_parallel_for(pool, 0, 10, 1, never_called, NULL), TP_FORKED);
  CHECK_STATUS(tp_group_new(pool, 0, &group), TP_FORKED);
  CHECK_STATUS(tp_resize(pool, 1, 2), TP_FORKED);
  CHECK_STATUS(tp_set_keep_alive(pool, 1), TP_FORKED);
  CHECK_STATUS(tp_set_core_timeout(pool, true), TP_FORKED);
  CHECK_STATUS(tp_set_queue_capacity(pool, 1), TP_FORKED);
  CHECK_STATUS(tp_set_policy(pool, TP_POLICY_DISCARD), TP_FORKED);
  CHECK_STATUS(tp_prestart(pool, 1, NULL), TP_FORKED);
  CHECK_STATUS(tp_pause(pool), TP_FORKED);
  CHECK_STATUS(tp_resume(pool), TP_FORKED);
  CHECK_STATUS(tp_get_stats(pool, &stats, sizeof stats), TP_FORKED);
  CHECK_STATUS(tp_shutdown(pool), TP_FORKED);
  CHECK_STATUS(tp_shutdown_now(pool, NULL, NULL), TP_FORKED);
  CHECK_STATUS(tp_shutdown_graceful(pool, TP_FOREVER), TP_FORKED);
  tp_executor_free(pool);
  CHECK_PROBE(&probe, 0, 0);
}

static void check_jam_is_inert(void *arg) {
  jam_t *jam = arg;
  FOR_EACH_WAIT(wait) check_status_at(__FILE__, __LINE__, wait->name, wait->call(jam, TP_FOREVER), TP_FORKED);
  CHECK_STATUS(tp_future_cancel(jam->future), TP_FORKED);
  CHECK_STATUS(tp_group_submit(jam->group, PROBE(&jam->submitted), NULL), TP_FORKED);
  CHECK_EQ(tp_group_fd(jam->group), -1);
  tp_group_cancel(jam->group);
  tp_group_free(jam->group);
  tp_future_free(jam->future);
  check_pool_is_inert(jam->pool);
  CHECK_PROBE(&jam->submitted, 0, 0);
}

static void inherited_handles_are_inert(void) {
  jam_t jam;
  jam_start(&jam);
  CHECK_EQ(run_in_child(check_jam_is_inert, &jam), 0);
  gate_open(&jam.gate);
  CHECK_OK(tp_future_wait(jam.future, PATIENCE));
  jam_finish(&jam);
}

// The two processes share the descriptor, so a child that drained it would silence the parent's event loop.
static void the_child_leaves_a_groups_descriptor_alone(void) {
  jam_t jam;
  jam_start(&jam);
  struct pollfd ready = {.fd = tp_group_fd(jam.group), .events = POLLIN};
  gate_open(&jam.gate);
  CHECK_OK(tp_wait_idle(jam.pool, PATIENCE));
  CHECK_EQ(run_in_child(check_jam_is_inert, &jam), 0);
  CHECK_EQ(poll(&ready, 1, 0), 1);
  jam_finish(&jam);
}

static atomic_bool churning;

static void churn(void *pool) {
  while (churning) {
    CHECK_OK(tp_execute(pool, do_nothing, NULL));
    CHECK_OK(tp_resize(pool, 2, 2));
    CHECK_LE(stats_of(pool).threads, 2);
  }
}

// Some of these children inherit a lock that another thread holds.
static void forks_of_a_pool_under_load(void) {
  tp_config_t config = sized_config(2, 2, 16);
  config.policy = TP_POLICY_CALLER_RUNS;
  tp_executor_t *pool = pool_from(&config);
  churning = true;
  pthread_t churner = start_thread(churn, pool);
  WAIT_UNTIL(stats_of(pool).completed > 1000);
  for (long i = 0; i < scaled(200); i++) CHECK_EQ(run_in_child(check_pool_is_inert, pool), 0);
  churning = false;
  join_thread(churner);
  finish_pool(pool);
}

static void fork_and_return(void *pool) {
  await_rest();
  pid_t child = fork_child();
  if (child == 0) {
    check_pool_is_inert(pool);
  } else {
    CHECK_EQ(end_of_child(child), 0);
  }
}

static pid_t parent;
// Static, so that the child's leak checker, which cannot see the parent's stacks, finds them.
static tp_executor_t *forking_pool;
static tp_future_t *forking_future;

static void run_in_the_parent_only(void *probe) {
  CHECK_EQ(getpid(), parent);
  probe_run(probe);
}

static void a_task_that_forks_and_returns_ends_the_child(void) {
  tp_executor_t *pool = forking_pool = new_pool(1, 1, TP_UNBOUNDED);
  probe_t behind = {0};
  parent = getpid();
  CHECK_OK(tp_pause(pool));
  CHECK_OK(tp_execute(pool, fork_and_return, pool));
  CHECK_OK(tp_submit(pool, TASK(fork_and_return, pool), &forking_future));
  CHECK_OK(tp_execute(pool, run_in_the_parent_only, &behind));
  CHECK_OK(tp_resume(pool));
  CHECK_OK(tp_wait_idle(pool, TP_FOREVER));
  CHECK_OK(outcome_of(forking_future));
  finish_pool(pool);
  CHECK_PROBE(&behind, 1, 0);
}

TEST_MAIN(CASE(inherited_handles_are_inert), CASE(the_child_leaves_a_groups_descriptor_alone),
          CASE(forks_of_a_pool_under_load), CASE(a_task_that_forks_and_returns_ends_the_child))
