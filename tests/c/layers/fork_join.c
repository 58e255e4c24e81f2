// Recursive Fibonacci with a group at each call finishes on the smallest pools, in little memory.
#include "../support/fixtures.h"

typedef struct {
  tp_executor_t *pool;
  int n;
  long result;
} fibonacci_t;

static void fibonacci(void *arg) {
  fibonacci_t *call = arg;
  if (call->n < 2) {
    call->result = call->n;
    return;
  }
  fibonacci_t left = {call->pool, call->n - 1, -1}, right = {call->pool, call->n - 2, -1};
  tp_group_t *group = group_of(call->pool, 0);
  CHECK_OK(tp_group_submit(group, TASK(fibonacci, &left), NULL));
  CHECK_OK(tp_group_submit(group, TASK(fibonacci, &right), NULL));
  CHECK_OK(tp_group_wait(group, TP_FOREVER));
  tp_group_free(group);
  call->result = left.result + right.result;
}

static void check_fibonacci(uint32_t threads, uint64_t capacity) {
  int64_t before = resident_bytes();
  tp_executor_t *pool = new_pool(threads, threads, capacity);
  CHECK_OK(tp_set_policy(pool, TP_POLICY_BLOCK));
  fibonacci_t root = {pool, under_sanitizer() ? 20 : 30, -1};
  tp_future_t *future = future_of(pool, TASK(fibonacci, &root));
  while (tp_future_wait(future, BRIEFLY) == TP_TIMED_OUT) CHECK_MEMORY_GROWTH(before, 16 * 1000 * 1000);
  CHECK_OK(outcome_of(future));
  CHECK_EQ(root.result, under_sanitizer() ? 6765 : 832040);
  finish_pool(pool);
}

static void one_thread_and_an_unbounded_queue(void) { check_fibonacci(1, TP_UNBOUNDED); }

static void two_threads_and_an_unbounded_queue(void) { check_fibonacci(2, TP_UNBOUNDED); }

static void one_thread_and_a_bounded_queue(void) { check_fibonacci(1, 8); }

static void two_threads_and_a_bounded_queue(void) { check_fibonacci(2, 8); }

static void fibonacci_by_future(void *arg) {
  fibonacci_t *call = arg;
  if (call->n < 2) {
    call->result = call->n;
    return;
  }
  fibonacci_t forked = {call->pool, call->n - 1, -1}, own = {call->pool, call->n - 2, -1};
  tp_future_t *future = future_of(call->pool, TASK(call->n % 3 ? fibonacci_by_future : fibonacci, &forked));
  fibonacci_by_future(&own);
  CHECK_OK(tp_future_wait(future, TP_FOREVER));
  tp_future_free(future);
  call->result = forked.result + own.result;
}

static void meddle(tp_executor_t *pool, uint64_t *seed) {
  uint32_t choice = random_below(seed, 6), threads = 1 + random_below(seed, 6);
  if (choice == 0) CHECK_OK(tp_resize(pool, threads, threads));
  if (choice == 1) CHECK_OK(tp_pause(pool));
  if (choice == 2) CHECK_OK(tp_set_queue_capacity(pool, random_below(seed, 2) ? TP_UNBOUNDED : 4 * threads));
  if (choice == 3) CHECK_OK(tp_execute_task(pool, &(tp_task_t){.run = do_nothing, .priority = (int)threads % 3 - 1}));
  if (choice == 4) {
    tp_stats_t stats = stats_of(pool);
    CHECK_LE(stats.completed + stats.caller_ran + stats.queued, stats.accepted);
  }
  CHECK_OK(tp_resume(pool));
}

static void several_at_once_while_the_pool_is_changed(void) {
  uint64_t seed = 1;
  tp_executor_t *pool = new_pool(4, 4, TP_UNBOUNDED);
  CHECK_OK(tp_set_policy(pool, TP_POLICY_BLOCK));
  for (int round = 0; round < 20; round++) {
    fibonacci_t roots[3];
    tp_group_t *group = group_of(pool, 0);
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
      roots[i] = (fibonacci_t){pool, 17, -1};
      CHECK_OK(tp_group_submit(group, TASK(fibonacci_by_future, &roots[i]), NULL));
    }
    while (tp_group_wait(group, 20 * TP_MICROSECOND) == TP_TIMED_OUT) meddle(pool, &seed);
    tp_group_free(group);
    for (size_t i = 0; i < COUNT_OF(roots); i++) CHECK_EQ(roots[i].result, 1597);
  }
  finish_pool(pool);
}

TEST_MAIN(CASE(one_thread_and_an_unbounded_queue), CASE(two_threads_and_an_unbounded_queue),
          CASE(one_thread_and_a_bounded_queue), CASE(two_threads_and_a_bounded_queue),
          CASE(several_at_once_while_the_pool_is_changed))
