// An idle pool uses no CPU and never wakes.
#include "../support/fixtures.h"

static void count_range(size_t begin, size_t end, void *total) { *(atomic_size_t *)total += end - begin; }

static void use_every_feature(tp_executor_t *pool) {
  probe_t failing = {.code = 1};
  atomic_size_t total = 0;
  tp_group_t *group = group_of(pool, 0);
  execute_times(pool, TASK(do_nothing, NULL), 10000);
  CHECK_OK(tp_execute_task(pool, PROBE(&failing)));
  CHECK_OK(tp_group_submit(group, PROBE(&failing), NULL));
  CHECK_OK(tp_parallel_for(pool, 0, 1000, 1, count_range, &total));
  CHECK_OK(outcome_of(timer_of(pool, TASK(do_nothing, NULL), 1)));
  tp_group_free(group);
  CHECK_OK(tp_wait_idle(pool, PATIENCE));
}

// A thread that is asleep before and after, and never left a CPU between, has used none.
static bool stays_still(uint64_t ns) {
  await_rest();
  int64_t before = context_switches_of_others();
  let_time_pass(ns);
  await_rest();
  return context_switches_of_others() == before || under_sanitizer();  // a sanitizer's own thread does wake
}

static void check_nothing_stirs(void) {
  // A napping worker looks asleep too, so first see any nap out.
  WAIT_UNTIL(stays_still(20 * TP_MILLISECOND));
  CHECK(stays_still(300 * TP_MILLISECOND));
}

static tp_executor_t *used_pool(void) {
  tp_executor_t *pool = new_pool(4, 4, TP_UNBOUNDED);
  CHECK_OK(tp_set_keep_alive(pool, 3600 * TP_SECOND));
  use_every_feature(pool);
  return pool;
}

static void an_idle_pool_never_wakes(void) {
  tp_executor_t *pool = used_pool();
  check_nothing_stirs();
  finish_pool(pool);
}

static void core_threads_do_not_wake_for_the_keep_alive(void) {
  tp_config_t config = sized_config(3, 3, TP_UNBOUNDED);
  config.keep_alive_ns = TP_MILLISECOND;
  tp_executor_t *pool = pool_from(&config);
  execute_times(pool, TASK(do_nothing, NULL), 100);
  check_nothing_stirs();
  finish_pool(pool);
}

static void a_paused_pool_a_far_timer_and_waiters_never_wake(void) {
  tp_executor_t *pool = used_pool();
  tp_future_t *timer = timer_of(pool, TASK(do_nothing, NULL), 3600 * TP_SECOND);
  CHECK_OK(tp_set_queue_capacity(pool, 1));
  CHECK_OK(tp_pause(pool));
  CHECK_OK(tp_execute(pool, do_nothing, NULL));
  call_t *waiters[] = {
      BLOCK_IN(call_wait_idle, .pool = pool),
      BLOCK_IN(call_await_termination, .pool = pool),
      BLOCK_IN(call_future_wait, .future = timer),
      BLOCK_IN(call_execute_timeout, .pool = pool, .task = TASK(do_nothing, NULL)),
  };
  check_nothing_stirs();
  CHECK_OK(tp_shutdown_now(pool, NULL, NULL));
  const tp_status_t expected[] = {TP_OK, TP_OK, TP_CANCELLED, TP_SHUT_DOWN};
  for (size_t i = 0; i < COUNT_OF(waiters); i++) CHECK_STATUS(result_of(waiters[i]), expected[i]);
  tp_future_free(timer);
  finish_pool(pool);
}

static void meet_the_other(void *arrived) {
  ++*(atomic_int *)arrived;
  WAIT_UNTIL_EQ(*(atomic_int *)arrived, 2);
}

// Between such bursts a spare worker naps, and no submit wakes it.
static void after_short_bursts_every_worker_still_helps_and_then_sleeps(void) {
  tp_executor_t *pool = new_pool(2, 2, TP_UNBOUNDED);
  for (int round = 0; round < 20; round++) {
    for (int burst = 0; burst < 100; burst++) {
      execute_times(pool, TASK(do_nothing, NULL), 3);
      CHECK_OK(tp_wait_idle(pool, PATIENCE));
    }
    if (round % 2) continue;
    atomic_int arrived = 0;
    execute_times(pool, TASK(meet_the_other, &arrived), 2);
    CHECK_OK(tp_wait_idle(pool, PATIENCE));
  }
  check_nothing_stirs();
  finish_pool(pool);
}

TEST_MAIN(CASE(an_idle_pool_never_wakes), CASE(core_threads_do_not_wake_for_the_keep_alive),
          CASE(a_paused_pool_a_far_timer_and_waiters_never_wake),
          CASE(after_short_bursts_every_worker_still_helps_and_then_sleeps))
