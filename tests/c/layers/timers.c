// One-shot timers.
#include "../support/fixtures.h"

static void check_not_early(void *due) { CHECK_GE(now_ns(), *(uint64_t *)due); }

static void a_timer_never_fires_early(void) {
  uint64_t due[500], seed = 1;
  tp_executor_t *pool = new_pool(2, 2, TP_UNBOUNDED);
  for (size_t i = 0; i < COUNT_OF(due); i++) {
    uint64_t delay = random_below(&seed, 30 * TP_MILLISECOND);
    due[i] = now_ns() + delay;
    CHECK_OK(tp_schedule(pool, TASK(check_not_early, &due[i]), delay, NULL));
  }
  WAIT_FOR_STAT(pool, completed, COUNT_OF(due));
  finish_pool(pool);
}

static void equal_delays_keep_their_order(void) {
  for (uint64_t delay = 0; delay <= BRIEFLY; delay += BRIEFLY) {
    tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
    for (uintptr_t i = 0; i < 10000; i++) CHECK_OK(tp_schedule(pool, TASK(expect_turn, (void *)i), delay, NULL));
    WAIT_FOR_STAT(pool, completed, 10000);
    finish_pool(pool);
  }
}

typedef struct {
  uint64_t earliest, latest;  // the clock before and after the call, plus the delay
} deadline_t;

static void check_deadline_order(void *arg) {
  static uint64_t passed;
  deadline_t *deadline = arg;
  CHECK_GE(deadline->latest, passed);
  if (deadline->earliest > passed) passed = deadline->earliest;
}

static void timers_fire_in_order_of_deadline(void) {
  deadline_t deadlines[500];
  uint64_t seed = 2;
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  for (deadline_t *each = deadlines; each < deadlines + COUNT_OF(deadlines); each++) {
    uint64_t delay = 1 + random_below(&seed, 30 * TP_MILLISECOND);
    each->earliest = now_ns() + delay;
    CHECK_OK(tp_schedule(pool, TASK(check_deadline_order, each), delay, NULL));
    each->latest = now_ns() + delay;
  }
  WAIT_FOR_STAT(pool, queued, COUNT_OF(deadlines));
  open_and_finish(&gate, pool);
}

static void a_far_timer_holds_up_neither_other_timers_nor_wait_idle(void) {
  const uint64_t delays[] = {TP_FOREVER, TP_FOREVER - 1, INT64_MAX, 3600 * TP_SECOND};
  probe_t far = {0};
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  for (size_t i = 0; i < COUNT_OF(delays); i++) {
    CHECK_OK(tp_schedule(pool, PROBE(&far), delays[i], NULL));
    await_rest();
    CHECK_OK(outcome_of(timer_of(pool, TASK(do_nothing, NULL), TP_MILLISECOND)));
    CHECK_OK(tp_wait_idle(pool, PATIENCE));
    CHECK_EQ(stats_of(pool).timers_pending, i + 1);
  }
  tp_executor_free(pool);
  CHECK_PROBE(&far, 0, COUNT_OF(delays));
}

static void a_due_timer_joins_the_queue_whatever_its_capacity(void) {
  for (uint64_t capacity = 0; capacity <= 2; capacity++) {
    gate_t gate = GATE_CLOSED;
    probe_t probe = {0};
    tp_executor_t *pool = held_pool(&gate, capacity, TP_POLICY_ABORT);
    for (int i = 0; i < 3; i++) CHECK_OK(tp_schedule(pool, PROBE(&probe), TP_MILLISECOND, NULL));
    WAIT_FOR_STAT(pool, queued, 3);
    WAIT_FOR_STAT(pool, timers_pending, 0);
    CHECK_EQ(stats_of(pool).rejected, 0);
    CHECK_STATUS(tp_execute_task(pool, PROBE(&probe)), TP_REJECTED);
    open_and_finish(&gate, pool);
    CHECK_PROBE(&probe, 3, 0);
  }
}

static void a_pending_timer_takes_no_queue_place(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, 1, TP_POLICY_ABORT);
  tp_future_t *timer = timer_of(pool, NOTE("timer"), TP_FOREVER);
  CHECK_OK(tp_execute_task(pool, NOTE("queued")));
  CHECK_OK(tp_future_cancel(timer));
  CHECK_EQ(stats_of(pool).timers_pending, 0);
  CHECK_STATUS(tp_execute_task(pool, NOTE("extra")), TP_REJECTED);
  tp_future_free(timer);
  open_and_finish(&gate, pool);
  CHECK_NOTES("~timer queued");
}

static void check_on_worker(void *pool) {
  CHECK_GE(tp_worker_index(pool), 0);
  tp_fail(6);
}

static void after_shutdown_a_timer_still_fires_and_starts_a_worker(void) {
  for (uint32_t core = 0; core <= 1; core++) {
    tp_executor_t *pool = new_pool(core, 1, 0);
    tp_future_t *timer = timer_of(pool, TASK(check_on_worker, pool), 4 * BRIEFLY);
    finish_pool(pool);
    CHECK_EQ(tp_future_code(timer), 6);
    CHECK_STATUS(outcome_of(timer), TP_FAILED);
  }
}

static void cancelling_the_last_timer_lets_a_shut_down_pool_terminate(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  tp_future_t *timer = timer_of(pool, NOTE("timer"), TP_FOREVER);
  CHECK_OK(tp_shutdown(pool));
  call_t *waiter = BLOCK_IN(call_await_termination, .pool = pool);
  CHECK_OK(tp_future_cancel(timer));
  CHECK_OK(result_of(waiter));
  tp_future_free(timer);
  finish_pool(pool);
  CHECK_NOTES("~timer");
}

static void free_runs_a_due_timer_and_discards_a_pending_one(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  CHECK_OK(tp_pause(pool));
  probe_t due = {0}, pending = {0};
  CHECK_OK(tp_schedule(pool, PROBE(&due), 1, NULL));
  CHECK_OK(tp_schedule(pool, PROBE(&pending), TP_FOREVER, NULL));
  WAIT_FOR_STAT(pool, queued, 1);
  tp_executor_free(pool);
  CHECK_PROBE(&due, 1, 0);
  CHECK_PROBE(&pending, 0, 1);
}

static void the_timer_thread_exists_only_around_timers(void) {
  tp_config_t config = sized_config(1, 1, 1);
  config.keep_alive_ns = TP_MILLISECOND;
  tp_executor_t *pool = pool_from(&config);
  int before = threads_at_rest();
  run_on_worker(pool, do_nothing, NULL);
  for (int round = 0; round < 3; round++) {
    WAIT_UNTIL_EQ(threads_at_rest(), before + 1);
    tp_future_t *far = timer_of(pool, TASK(do_nothing, NULL), 3600 * TP_SECOND);
    CHECK_OK(outcome_of(timer_of(pool, TASK(do_nothing, NULL), TP_MILLISECOND)));
    CHECK_EQ(threads_at_rest(), before + 2);
    CHECK_EQ(stats_of(pool).threads, 1);
    CHECK_OK(tp_future_cancel(far));
    tp_future_free(far);
  }
  finish_pool(pool);
  CHECK_EQ(threads_at_rest(), before);
}

static void a_timer_is_not_lost_as_the_timer_thread_leaves(void) {
  tp_config_t config = sized_config(0, 1, 1);
  config.keep_alive_ns = 0;
  tp_executor_t *pool = pool_from(&config);
  for (long i = 0; i < scaled(2000); i++) CHECK_OK(outcome_of(timer_of(pool, TASK(do_nothing, NULL), TP_MICROSECOND)));
  finish_pool(pool);
}

static void a_due_timer_is_not_held_up_by_blocked_submitters(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, 1, TP_POLICY_BLOCK);
  CHECK_OK(tp_execute_task(pool, NOTE("queued")));
  call_t *submitter = BLOCK_IN(call_execute, .pool = pool, .task = NOTE("blocked"));
  CHECK_OK(tp_schedule(pool, NOTE("timer"), 0, NULL));
  WAIT_FOR_STAT(pool, queued, 2);
  gate_open(&gate);
  CHECK_OK(result_of(submitter));
  finish_pool(pool);
  CHECK_NOTES("queued timer blocked");
}

static void a_timer_with_nothing_to_release_is_cancelled_like_any_other(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  tp_future_t *timer = timer_of(pool, TASK(note_run, "timer"), TP_FOREVER);
  CHECK_EQ(stats_of(pool).timers_pending, 1);
  CHECK_OK(tp_shutdown(pool));
  call_t *waiters[] = {BLOCK_IN(call_future_wait, .future = timer), BLOCK_IN(call_await_termination, .pool = pool)};
  CHECK_OK(tp_future_cancel(timer));
  CHECK_STATUS(result_of(waiters[0]), TP_CANCELLED);
  CHECK_OK(result_of(waiters[1]));
  tp_stats_t stats = stats_of(pool);
  CHECK_EQ(stats.timers_pending, 0);
  CHECK_EQ(stats.accepted, 1);
  CHECK_EQ(stats.discarded, 1);
  tp_future_free(timer);
  finish_pool(pool);
  CHECK_NOTES("");
}

static void a_cancelled_timers_discard_holds_up_termination(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = new_pool(1, 1, 1);
  tp_future_t *timer = timer_of(pool, &(tp_task_t){.run = do_nothing, .arg = &gate, .discard = gate_pass}, TP_FOREVER);
  CHECK_OK(tp_shutdown(pool));
  call_t *canceller = BLOCK_IN(call_future_cancel, .future = timer);
  CHECK_TIMES_OUT(tp_await_termination(pool, BRIEFLY), BRIEFLY);
  gate_open(&gate);
  CHECK_OK(result_of(canceller));
  tp_future_free(timer);
  finish_pool(pool);
}

TEST_MAIN(CASE(a_timer_never_fires_early), CASE(equal_delays_keep_their_order), CASE(timers_fire_in_order_of_deadline),
          CASE(a_far_timer_holds_up_neither_other_timers_nor_wait_idle),
          CASE(a_due_timer_joins_the_queue_whatever_its_capacity), CASE(a_pending_timer_takes_no_queue_place),
          CASE(after_shutdown_a_timer_still_fires_and_starts_a_worker),
          CASE(cancelling_the_last_timer_lets_a_shut_down_pool_terminate),
          CASE(free_runs_a_due_timer_and_discards_a_pending_one), CASE(the_timer_thread_exists_only_around_timers),
          CASE(a_timer_is_not_lost_as_the_timer_thread_leaves), CASE(a_due_timer_is_not_held_up_by_blocked_submitters),
          CASE(a_timer_with_nothing_to_release_is_cancelled_like_any_other),
          CASE(a_cancelled_timers_discard_holds_up_termination))
