// tp_wait_idle returns when nothing is queued or running, and leaves the pool open.
#include "../support/fixtures.h"

static void an_unused_or_terminated_pool_is_idle(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  CHECK_OK(tp_wait_idle(pool, 0));
  CHECK_OK(tp_shutdown_graceful(pool, PATIENCE));
  CHECK_OK(tp_wait_idle(pool, 0));
  finish_pool(pool);
}

static void a_running_task_holds_up_every_waiter(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, 1, TP_POLICY_ABORT);
  CHECK_STATUS(tp_wait_idle(pool, 0), TP_TIMED_OUT);
  CHECK_TIMES_OUT(tp_wait_idle(pool, BRIEFLY), BRIEFLY);
  call_t *waiters[3];
  for (size_t i = 0; i < COUNT_OF(waiters); i++) waiters[i] = BLOCK_IN(call_wait_idle, .pool = pool);
  gate_open(&gate);
  for (size_t i = 0; i < COUNT_OF(waiters); i++) CHECK_OK(result_of(waiters[i]));
  CHECK_EQ(tp_state(pool), TP_STATE_RUNNING);
  finish_pool(pool);
}

static tp_executor_t *tree_pool;
static atomic_long leaves;

static void grow_tree(void *depth) {
  if (depth) {
    execute_times(tree_pool, TASK(grow_tree, (void *)((uintptr_t)depth - 1)), 2);
  } else {
    leaves++;
  }
}

static void it_covers_tasks_that_tasks_add(void) {
  tree_pool = new_pool(4, 4, TP_UNBOUNDED);
  for (long round = 0; round < scaled(3000); round++) {
    uintptr_t depth = (uintptr_t)round % 10;
    leaves = 0;
    CHECK_OK(tp_execute(tree_pool, grow_tree, (void *)depth));
    CHECK_OK(tp_wait_idle(tree_pool, PATIENCE));
    CHECK_EQ(leaves, 1 << depth);
  }
  finish_pool(tree_pool);
}

static void dropping_the_last_queued_task_releases_a_waiter(void) {
  for (int stop = 0; stop <= 1; stop++) {
    tp_executor_t *pool = new_pool(1, 1, 1);
    CHECK_OK(tp_pause(pool));
    tp_future_t *future = future_of(pool, NOTE("queued"));
    call_t *waiter = BLOCK_IN(call_wait_idle, .pool = pool);
    CHECK_OK(stop ? tp_shutdown_now(pool, NULL, NULL) : tp_future_cancel(future));
    CHECK_OK(result_of(waiter));
    tp_future_free(future);
    finish_pool(pool);
    CHECK_NOTES("~queued");
  }
}

TEST_MAIN(CASE(an_unused_or_terminated_pool_is_idle), CASE(a_running_task_holds_up_every_waiter),
          CASE(it_covers_tasks_that_tasks_add), CASE(dropping_the_last_queued_task_releases_a_waiter))
