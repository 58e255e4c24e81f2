// Fixed-rate and fixed-delay timers, and the ways in which they end.
#include "../support/fixtures.h"

typedef tp_status_t (*schedule_fn)(tp_executor_t *, const tp_task_t *, uint64_t, uint64_t, tp_future_t **);
static const schedule_fn BOTH_KINDS[] = {tp_schedule_at_fixed_rate, tp_schedule_with_fixed_delay};

enum { RUNS = 10 };

typedef struct {
  uint64_t run_length;
  atomic_bool running;
  int runs, discards;
  uint64_t starts[RUNS], ends[RUNS];
} history_t;

static void record_run(void *arg) {
  history_t *history = arg;
  CHECK(!atomic_exchange(&history->running, true));
  CHECK_LT(history->runs, RUNS);
  history->starts[history->runs] = now_ns();
  let_time_pass(history->run_length);
  history->ends[history->runs] = now_ns();
  if (++history->runs == RUNS) tp_fail(8);
  history->running = false;
}

static void record_discard(void *history) { ((history_t *)history)->discards++; }

static void run_to_the_end(schedule_fn schedule, history_t *history, uint64_t delay, uint64_t interval) {
  tp_executor_t *pool = new_pool(4, 4, TP_UNBOUNDED);
  tp_future_t *future;
  CHECK_OK(schedule(pool, &(tp_task_t){.run = record_run, .arg = history, .discard = record_discard}, delay, interval,
                    &future));
  CHECK_STATUS(tp_future_wait(future, PATIENCE), TP_FAILED);
  CHECK_EQ(tp_future_code(future), 8);
  CHECK_EQ(history->runs, RUNS);
  CHECK_EQ(history->discards, 1);
  tp_future_free(future);

  await_rest();
  tp_stats_t stats = stats_of(pool);
  CHECK_EQ(stats.accepted, 1);
  CHECK_EQ(stats.discarded, 1);
  CHECK_EQ(stats.completed, 0);
  CHECK_EQ(stats.periodic_runs, RUNS);
  finish_pool(pool);
}

static void a_fixed_rate_is_never_ahead_of_its_schedule(void) {
  history_t history = {0};
  uint64_t start = now_ns();
  run_to_the_end(tp_schedule_at_fixed_rate, &history, BRIEFLY, 2 * TP_MILLISECOND);
  for (uint64_t run = 0; run < RUNS; run++) CHECK_GE(history.starts[run], start + BRIEFLY + run * 2 * TP_MILLISECOND);
}

static void a_fixed_delay_runs_from_the_end_of_each_run(void) {
  history_t history = {.run_length = 3 * TP_MILLISECOND};
  uint64_t start = now_ns();
  run_to_the_end(tp_schedule_with_fixed_delay, &history, BRIEFLY, 2 * TP_MILLISECOND);
  CHECK_GE(history.starts[0], start + BRIEFLY);
  for (int run = 1; run < RUNS; run++) CHECK_GE(history.starts[run], history.ends[run - 1] + 2 * TP_MILLISECOND);
}

static void a_run_longer_than_the_period_never_overlaps_the_next(void) {
  history_t history = {.run_length = 2 * TP_MILLISECOND};
  run_to_the_end(tp_schedule_at_fixed_rate, &history, 0, 1);
  for (int run = 1; run < RUNS; run++) CHECK_GE(history.starts[run], history.ends[run - 1]);
}

// The missed runs are all overdue, so the pool cannot come to rest before it has made them up.
static void a_fixed_rate_makes_up_for_missed_runs(void) {
  const uint64_t period = 50 * TP_MILLISECOND;
  gate_t gate = GATE_CLOSED;
  probe_t probe = {.gate = &gate};
  tp_executor_t *pool = new_pool(1, 1, 1);
  CHECK_OK(tp_schedule_at_fixed_rate(pool, PROBE(&probe), 0, period, NULL));
  let_time_pass(5 * period);
  gate_open(&gate);
  await_rest();
  CHECK_GE(probe.runs, 6);
  finish_pool(pool);
}

static void stop_by_cancel(tp_executor_t *pool, tp_future_t *future) {
  (void)pool;
  tp_status_t status = tp_future_cancel(future);
  CHECK(status == TP_OK || status == TP_TOO_LATE);
}

static void stop_by_shutdown(tp_executor_t *pool, tp_future_t *future) {
  (void)future;
  CHECK_OK(tp_shutdown(pool));
}

static void stop_by_shutdown_now(tp_executor_t *pool, tp_future_t *future) {
  (void)future;
  CHECK_OK(tp_shutdown_now(pool, note_hand_back, NULL));
}

static const struct {
  void (*stop)(tp_executor_t *pool, tp_future_t *future);
  bool interrupts;
} ENDINGS[] = {{stop_by_cancel, true}, {stop_by_shutdown, false}, {stop_by_shutdown_now, true}};

static void it_ends_between_runs(void) {
  for (size_t i = 0; i < 2 * COUNT_OF(ENDINGS); i++) {
    probe_t probe = {0};
    tp_executor_t *pool = new_pool(1, 1, 1);
    tp_future_t *future;
    CHECK_OK(BOTH_KINDS[i % 2](pool, PROBE(&probe), 0, TP_FOREVER, &future));
    await_rest();
    CHECK_PROBE(&probe, 1, 0);
    CHECK_EQ(stats_of(pool).timers_pending, 1);
    check_stats_sum(pool);
    CHECK_STATUS(tp_future_wait(future, 0), TP_TIMED_OUT);
    ENDINGS[i / 2].stop(pool, future);
    CHECK_STATUS(outcome_of(future), TP_CANCELLED);
    finish_pool(pool);
    CHECK_PROBE(&probe, 1, 1);
  }
}

static void it_ends_after_the_run_in_progress(void) {
  for (size_t i = 0; i < 2 * COUNT_OF(ENDINGS); i++) {
    gate_t gate = GATE_CLOSED;
    probe_t probe = {.gate = &gate};
    tp_executor_t *pool = new_pool(2, 2, 1);
    tp_future_t *future;
    CHECK_OK(BOTH_KINDS[i % 2](pool, PROBE(&probe), 0, 1, &future));
    gate_await(&gate, 1);
    check_stats_sum(pool);
    ENDINGS[i / 2].stop(pool, future);
    CHECK_STATUS(tp_future_wait(future, 0), TP_TIMED_OUT);
    CHECK_PROBE(&probe, 1, 0);
    gate_open(&gate);
    CHECK_STATUS(outcome_of(future), TP_CANCELLED);
    finish_pool(pool);
    CHECK_PROBE(&probe, 1, 1);
    CHECK_EQ(probe.interrupts, ENDINGS[i / 2].interrupts);
  }
}

static void a_run_that_is_cancelled_and_fails_ends_as_failed(void) {
  probe_t probe = {.until_interrupted = true, .code = 2};
  tp_executor_t *pool = new_pool(1, 1, 1);
  tp_future_t *future;
  CHECK_OK(tp_schedule_at_fixed_rate(pool, PROBE(&probe), 0, 1, &future));
  WAIT_UNTIL_EQ(probe.runs, 1);
  CHECK_STATUS(tp_future_cancel(future), TP_TOO_LATE);
  CHECK_STATUS(outcome_of(future), TP_FAILED);
  CHECK_PROBE(&probe, 1, 1);
  finish_pool(pool);
}

static void shutdown_ends_a_periodic_task_that_is_queued(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, 1, TP_POLICY_ABORT);
  CHECK_OK(tp_schedule_at_fixed_rate(pool, NOTE("periodic"), 0, 1, NULL));
  WAIT_FOR_STAT(pool, queued, 1);
  CHECK_OK(tp_shutdown(pool));
  open_and_finish(&gate, pool);
  CHECK_NOTES("~periodic");
}

static void cancel_self(void *slot) {
  notef("run");
  CHECK_STATUS(tp_future_cancel(*(tp_future_t **)slot), TP_TOO_LATE);
}

static void it_may_cancel_itself(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  tp_future_t *future;
  CHECK_OK(tp_schedule_with_fixed_delay(pool, TASK(cancel_self, &future), 0, 1, &future));
  CHECK_STATUS(outcome_of(future), TP_CANCELLED);
  finish_pool(pool);
  CHECK_NOTES("run");
}

static void an_overdue_periodic_task_does_not_starve_the_queue(void) {
  probe_t probe = {0};
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  CHECK_OK(tp_schedule_at_fixed_rate(pool, PROBE(&probe), 0, 1, NULL));
  WAIT_UNTIL(probe.runs >= 10);
  run_on_worker(pool, do_nothing, NULL);
  tp_executor_free(pool);
  CHECK_EQ(probe.discards, 1);
}

TEST_MAIN(CASE(a_fixed_rate_is_never_ahead_of_its_schedule), CASE(a_fixed_delay_runs_from_the_end_of_each_run),
          CASE(a_run_longer_than_the_period_never_overlaps_the_next), CASE(a_fixed_rate_makes_up_for_missed_runs),
          CASE(it_ends_between_runs), CASE(it_ends_after_the_run_in_progress),
          CASE(a_run_that_is_cancelled_and_fails_ends_as_failed), CASE(shutdown_ends_a_periodic_task_that_is_queued),
          CASE(it_may_cancel_itself), CASE(an_overdue_periodic_task_does_not_starve_the_queue))
