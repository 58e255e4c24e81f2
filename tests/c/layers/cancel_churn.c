// Cancelled tasks and timers leave nothing behind, and many pending timers do not slow the next one.
#include "../support/fixtures.h"

static void cancel_and_free(tp_future_t *future) {
  CHECK_OK(tp_future_cancel(future));
  tp_future_free(future);
}

static void submit_and_cancel(tp_executor_t *pool, const tp_task_t *task) { cancel_and_free(future_of(pool, task)); }

static void schedule_and_cancel(tp_executor_t *pool, const tp_task_t *task) {
  cancel_and_free(timer_of(pool, task, 3600 * TP_SECOND));
}

static void submit_and_cancel_group(tp_executor_t *pool, const tp_task_t *task) {
  tp_group_t *group = group_of(pool, 0);
  CHECK_OK(tp_group_submit(group, task, NULL));
  tp_group_cancel(group);
  tp_group_free(group);
}

// Live tasks are mixed in, so that the dead ones are never simply the head or the tail of the queue.
static void check_churn(void (*churn)(tp_executor_t *pool, const tp_task_t *task), long pairs) {
  gate_t gate = GATE_CLOSED;
  probe_t cancelled = {0}, live = {0};
  tp_executor_t *pool = held_pool(&gate, 1000, TP_POLICY_ABORT);
  int64_t before = resident_bytes();
  for (int part = 0; part < 100; part++) {
    CHECK_OK(tp_execute_task(pool, PROBE(&live)));
    for (long i = 0; i < pairs / 100; i++) churn(pool, PROBE(&cancelled));
    CHECK_MEMORY_GROWTH(before, 8 * MEBIBYTE);
  }
  CHECK_EQ(stats_of(pool).queued, 100);
  open_and_finish(&gate, pool);
  CHECK_PROBE(&cancelled, 0, pairs);
  CHECK_PROBE(&live, 100, 0);
}

static void ten_million_cancelled_submits_use_bounded_memory(void) { check_churn(submit_and_cancel, scaled(10000000)); }

static void ten_million_cancelled_timers_use_bounded_memory(void) {
  check_churn(schedule_and_cancel, scaled(10000000));
}

static void a_million_cancelled_groups_use_bounded_memory(void) {
  check_churn(submit_and_cancel_group, scaled(1000000));
}

static void a_long_lived_group_forgets_its_finished_members(void) {
  gate_t gate = GATE_CLOSED;
  probe_t probe = {0};
  tp_executor_t *pool = new_pool(2, 2, 1000);
  tp_group_t *group = group_of(pool, 0);
  CHECK_OK(tp_group_submit(group, TASK(gate_pass, &gate), NULL));
  int64_t before = resident_bytes();
  for (long i = 0; i < scaled(1000000); i++) CHECK_OK(tp_group_submit_timeout(group, PROBE(&probe), PATIENCE, NULL));
  CHECK_MEMORY_GROWTH(before, 4 * MEBIBYTE);
  open_and_finish(&gate, pool);
  tp_group_free(group);
  CHECK_PROBE(&probe, scaled(1000000), 0);
}

static uint64_t thread_cpu_ns(void) {
  struct timespec used;
  CHECK_EQ(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used), 0);
  return (uint64_t)used.tv_sec * TP_SECOND + (uint64_t)used.tv_nsec;
}

static tp_future_t *random_timer(tp_executor_t *pool, uint64_t *seed) {
  return timer_of(pool, TASK(do_nothing, NULL), (3600 + random_below(seed, 1000000)) * TP_SECOND);
}

// The CPU time that it takes to replace 50,000 timers, chosen at random among `pending`.
static uint64_t cost_with_pending(long pending) {
  uint64_t seed = 1;
  tp_executor_t *pool = new_pool(1, 1, 1);
  tp_future_t **timers = malloc((size_t)pending * sizeof *timers);
  CHECK(timers);
  for (long i = 0; i < pending; i++) timers[i] = random_timer(pool, &seed);
  uint64_t start = thread_cpu_ns();
  for (int i = 0; i < 50000; i++) {
    tp_future_t **timer = &timers[random_below(&seed, (uint32_t)pending)];
    cancel_and_free(*timer);
    *timer = random_timer(pool, &seed);
  }
  uint64_t cost = thread_cpu_ns() - start;
  CHECK_EQ(stats_of(pool).timers_pending, pending);
  tp_executor_free(pool);
  for (long i = 0; i < pending; i++) CHECK_STATUS(outcome_of(timers[i]), TP_CANCELLED);
  free(timers);
  return cost;
}

// Ten thousand times as many timers: a linear cost would grow about as much, a logarithmic one threefold plus cache
// misses. The bound lies far from both, and compares CPU time, which other load does not inflate.
static void a_million_pending_timers_cost_far_less_than_linear_time(void) {
  CHECK_LT(cost_with_pending(scaled(1000000)), 200 * cost_with_pending(100));
}

TEST_MAIN(CASE(ten_million_cancelled_submits_use_bounded_memory), CASE(ten_million_cancelled_timers_use_bounded_memory),
          CASE(a_million_cancelled_groups_use_bounded_memory), CASE(a_long_lived_group_forgets_its_finished_members),
          CASE(a_million_pending_timers_cost_far_less_than_linear_time))
