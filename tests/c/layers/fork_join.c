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

TEST_MAIN(CASE(one_thread_and_an_unbounded_queue), CASE(two_threads_and_an_unbounded_queue),
          CASE(one_thread_and_a_bounded_queue), CASE(two_threads_and_a_bounded_queue))
