// A forked child can make and use pools of its own. Each fork waits for the other threads to rest, as a sanitizer's
// allocator does not release their locks in the child.
#include "support/host.h"

static void use_a_new_pool(void *unused) {
  (void)unused;
  FOR_EACH_WAIT(wait) {
    jam_t jam;
    waiter_t waiter;
    jam_start(&jam);
    waiter_start(&waiter, &jam, wait, TP_FOREVER);
    jam_clear(&jam, wait);
    waiter_finish(&waiter, TP_OK);
    jam_finish(&jam);
  }
  tp_executor_t *pool = new_pool(4, 4, TP_UNBOUNDED);
  probe_t probe = {0};
  for (int i = 0; i < 1000; i++) CHECK_OK(tp_execute_task(pool, PROBE(&probe)));
  CHECK_OK(tp_schedule(pool, PROBE(&probe), BRIEFLY, NULL));
  finish_pool(pool);
  CHECK_PROBE(&probe, 1001, 0);
}

static void with_idle_workers_and_a_timer_in_the_parent(void) {
  tp_executor_t *pool = new_pool(8, 8, TP_UNBOUNDED);
  CHECK_OK(tp_prestart(pool, 8, NULL));
  CHECK_OK(tp_schedule(pool, TASK(do_nothing, NULL), TP_FOREVER, NULL));
  await_rest();
  CHECK_EQ(run_in_child(use_a_new_pool, NULL), 0);
  tp_executor_free(pool);
}

static void with_a_busy_worker_and_a_waiter_in_the_parent(void) {
  FOR_EACH_WAIT(wait) {
    jam_t jam;
    waiter_t waiter;
    jam_start(&jam);
    waiter_start(&waiter, &jam, wait, TP_FOREVER);
    await_rest();
    CHECK_EQ(run_in_child(use_a_new_pool, NULL), 0);
    jam_clear(&jam, wait);
    waiter_finish(&waiter, TP_OK);
    jam_finish(&jam);
  }
}

static void fork_once_the_parent_rests(void *unused) {
  await_rest();
  CHECK_EQ(run_in_child(use_a_new_pool, unused), 0);
}

static void in_the_child_of_a_task(void) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  CHECK_OK(tp_execute(pool, fork_once_the_parent_rests, NULL));
  CHECK_OK(tp_wait_idle(pool, TP_FOREVER));
  CHECK_EQ(stats_of(pool).completed, 1);
  finish_pool(pool);
}

static void check_is_inherited(void *pool) {
  CHECK_STATUS(tp_execute(pool, do_nothing, NULL), TP_FORKED);
  use_a_new_pool(NULL);
}

static void make_a_pool_and_fork_again(void *unused) {
  (void)unused;
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  CHECK_EQ(run_in_child(check_is_inherited, pool), 0);
  finish_pool(pool);
}

static void in_a_grandchild(void) { CHECK_EQ(run_in_child(make_a_pool_and_fork_again, NULL), 0); }

TEST_MAIN(CASE(with_idle_workers_and_a_timer_in_the_parent), CASE(with_a_busy_worker_and_a_waiter_in_the_parent),
          CASE(in_the_child_of_a_task), CASE(in_a_grandchild))
