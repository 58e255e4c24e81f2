// Waiting for one task, reading how it ended, and cancelling it.
#include "../support/fixtures.h"

static void a_future_reports_success_or_the_failure_code(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  for (int32_t code = -1; code <= 1; code++) {
    probe_t probe = {.code = code};
    tp_future_t *future = future_of(pool, PROBE(&probe));
    CHECK_STATUS(tp_future_wait(future, TP_FOREVER - 1), code ? TP_FAILED : TP_OK);
    CHECK_STATUS(tp_future_cancel(future), TP_TOO_LATE);
    CHECK_STATUS(tp_future_wait(future, 0), code ? TP_FAILED : TP_OK);
    CHECK_EQ(tp_future_code(future), code);
    CHECK_PROBE(&probe, 1, 0);
    tp_future_free(future);
  }
  finish_pool(pool);
}

static void a_timed_out_wait_leaves_the_task_alone(void) {
  gate_t gate = GATE_CLOSED;
  probe_t probe = {.gate = &gate};
  tp_executor_t *pool = new_pool(1, 1, 1);
  tp_future_t *future = future_of(pool, PROBE(&probe));
  CHECK_STATUS(tp_future_wait(future, 0), TP_TIMED_OUT);
  CHECK_TIMES_OUT(tp_future_wait(future, BRIEFLY), BRIEFLY);
  gate_open(&gate);
  CHECK_OK(outcome_of(future));
  CHECK_EQ(probe.interrupts, 0);
  finish_pool(pool);
}

static void check_own_future(void *slot) {
  tp_future_t *own = *(tp_future_t **)slot;
  CHECK(own);
  CHECK_STATUS(tp_future_wait(own, TP_FOREVER), TP_WOULD_DEADLOCK);
}

static void the_future_is_written_before_the_task_starts(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pools[] = {new_pool(2, 2, 1), held_pool(&gate, 0, TP_POLICY_CALLER_RUNS)};
  for (int round = 0; round < 1000; round++) {
    tp_future_t *future = NULL;
    CHECK_OK(tp_submit(pools[round % 2], TASK(check_own_future, &future), &future));
    CHECK_OK(outcome_of(future));
    future = NULL;
    CHECK_OK(tp_schedule(pools[0], TASK(check_own_future, &future), 0, &future));
    CHECK_OK(outcome_of(future));
  }
  finish_pool(pools[0]);
  open_and_finish(&gate, pools[1]);
}

static void the_future_is_null_after_a_refusal(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, 0, TP_POLICY_ABORT);
  tp_group_t *group = group_of(pool, 0);
  tp_future_t *futures[5];
  memset(futures, 0xff, sizeof futures);
  CHECK_STATUS(tp_submit(pool, NOTE("a"), &futures[0]), TP_REJECTED);
  CHECK_STATUS(tp_submit_timeout(pool, NOTE("b"), 0, &futures[1]), TP_TIMED_OUT);
  CHECK_STATUS(tp_group_submit(group, NOTE("c"), &futures[2]), TP_REJECTED);
  tp_group_cancel(group);
  CHECK_STATUS(tp_group_submit(group, NOTE("d"), &futures[3]), TP_CANCELLED);
  CHECK_OK(tp_shutdown(pool));
  CHECK_STATUS(tp_schedule(pool, NOTE("e"), 0, &futures[4]), TP_SHUT_DOWN);
  for (size_t i = 0; i < COUNT_OF(futures); i++) CHECK(!futures[i]);
  tp_group_free(group);
  open_and_finish(&gate, pool);
  CHECK_NOTES("");
}

static void every_waiter_is_released(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = new_pool(1, 1, 1);
  tp_future_t *future = future_of(pool, TASK(gate_pass, &gate));
  call_t *waiters[6];
  for (size_t i = 0; i < COUNT_OF(waiters); i++) waiters[i] = BLOCK_IN(call_future_wait, .future = future);
  gate_open(&gate);
  for (size_t i = 0; i < COUNT_OF(waiters); i++) CHECK_OK(result_of(waiters[i]));
  tp_future_free(future);
  finish_pool(pool);
}

static void cancel_discards_and_frees_the_queue_place_at_once(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, 3, TP_POLICY_ABORT);
  CHECK_OK(tp_execute_task(pool, NOTE("first")));
  tp_future_t *future = future_of(pool, NOTE("middle"));
  CHECK_OK(tp_execute_task(pool, NOTE("last")));
  CHECK_OK(tp_future_cancel(future));
  CHECK_NOTES("~middle");
  CHECK_EQ(stats_of(pool).queued, 2);
  CHECK_STATUS(tp_future_cancel(future), TP_TOO_LATE);
  CHECK_STATUS(outcome_of(future), TP_CANCELLED);
  CHECK_OK(tp_execute_task(pool, NOTE("new")));
  CHECK_STATUS(tp_execute_task(pool, NOTE("extra")), TP_REJECTED);
  open_and_finish(&gate, pool);
  CHECK_NOTES("first last new");
}

static void cancels_in_a_draining_backlog_leave_the_rest_in_order(void) {
  static tp_future_t *futures[6000];
  gate_t start = GATE_CLOSED, midway = GATE_CLOSED;
  probe_t cancelled = {0};
  tp_executor_t *pool = held_pool(&start, TP_UNBOUNDED, TP_POLICY_ABORT);
  CHECK_OK(tp_execute(pool, gate_pass, &midway));
  for (uintptr_t i = 0; i < COUNT_OF(futures); i++) {
    futures[i] = future_of(pool, PROBE(&cancelled));
    if (i % 3 == 0) CHECK_OK(tp_execute(pool, expect_turn, (void *)(i / 3)));
  }
  gate_open(&start);
  gate_await(&midway, 1);
  for (size_t i = 0; i < COUNT_OF(futures); i++) {
    CHECK_OK(tp_future_cancel(futures[i]));
    CHECK_EQ(stats_of(pool).queued, COUNT_OF(futures) * 4 / 3 - i - 1);
    tp_future_free(futures[i]);
  }
  open_and_finish(&midway, pool);
  CHECK_PROBE(&cancelled, 0, COUNT_OF(futures));
}

static void a_cancelled_task_is_not_evicted_or_handed_back_again(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, 1, TP_POLICY_DISCARD_OLDEST);
  tp_future_t *future = future_of(pool, NOTE("cancelled"));
  CHECK_OK(tp_future_cancel(future));
  tp_future_free(future);
  CHECK_OK(tp_execute_task(pool, NOTE("old")));
  CHECK_OK(tp_execute_task(pool, NOTE("new")));
  CHECK_OK(tp_shutdown_now(pool, note_hand_back, NULL));
  open_and_finish(&gate, pool);
  CHECK_NOTES("~cancelled ~old ^new");
}

static void cancelling_a_running_task_interrupts_only_it_and_keeps_its_result(void) {
  for (int32_t code = 0; code <= 1; code++) {
    gate_t gate = GATE_CLOSED;
    probe_t target = {.gate = &gate, .code = code}, bystander = {.gate = &gate};
    tp_executor_t *pool = new_pool(2, 2, 1);
    tp_future_t *future = future_of(pool, PROBE(&target));
    CHECK_OK(tp_execute_task(pool, PROBE(&bystander)));
    gate_await(&gate, 2);
    CHECK_STATUS(tp_future_cancel(future), TP_TOO_LATE);
    CHECK_STATUS(tp_future_wait(future, 0), TP_TIMED_OUT);
    gate_open(&gate);
    CHECK_STATUS(outcome_of(future), code ? TP_FAILED : TP_OK);
    finish_pool(pool);
    CHECK_PROBE(&target, 1, 0);
    CHECK_EQ(target.interrupts, 1);
    CHECK_EQ(bystander.interrupts, 0);
  }
}

static void freeing_a_future_neither_waits_nor_cancels(void) {
  gate_t gate = GATE_CLOSED;
  probe_t probe = {.gate = &gate};
  tp_executor_t *pool = new_pool(1, 1, 2);
  tp_future_free(future_of(pool, PROBE(&probe)));
  tp_future_free(future_of(pool, PROBE(&probe)));
  open_and_finish(&gate, pool);
  CHECK_PROBE(&probe, 2, 0);
  CHECK_EQ(probe.interrupts, 0);
}

static void slow_after_task(const tp_task_t *task, int32_t code, void *gate) {
  (void)task, (void)code;
  gate_pass(gate);
}

static void a_wait_outlasts_the_hooks(void) {
  gate_t gate = GATE_CLOSED;
  tp_config_t config = sized_config(1, 1, 1);
  config.after_task = slow_after_task;
  config.user = &gate;
  tp_executor_t *pool = pool_from(&config);
  tp_group_t *group = group_of(pool, 0);
  tp_future_t *future;
  CHECK_OK(tp_group_submit(group, TASK(do_nothing, NULL), &future));
  gate_await(&gate, 1);
  CHECK_STATUS(tp_future_wait(future, 0), TP_TIMED_OUT);
  CHECK_STATUS(tp_group_wait(group, 0), TP_TIMED_OUT);
  CHECK_STATUS(tp_wait_idle(pool, 0), TP_TIMED_OUT);
  gate_open(&gate);
  CHECK_OK(outcome_of(future));
  tp_group_free(group);
  finish_pool(pool);
}

static void a_wait_outlasts_the_discard(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = new_pool(1, 1, 1);
  tp_group_t *group = group_of(pool, 0);
  tp_future_t *future;
  CHECK_OK(tp_pause(pool));
  CHECK_OK(tp_group_submit(group, &(tp_task_t){.run = do_nothing, .arg = &gate, .discard = gate_pass}, &future));
  call_t *canceller = BLOCK_IN(call_future_cancel, .future = future);
  CHECK_STATUS(tp_future_wait(future, 0), TP_TIMED_OUT);
  CHECK_STATUS(tp_group_wait(group, 0), TP_TIMED_OUT);
  gate_open(&gate);
  CHECK_OK(result_of(canceller));
  CHECK_STATUS(outcome_of(future), TP_CANCELLED);
  tp_group_free(group);
  finish_pool(pool);
}

static void fail_repeatedly(void *unused) {
  (void)unused;
  tp_fail(0);
  tp_fail(1);
  tp_fail(2);
  tp_fail(0);
}

static void the_first_nonzero_code_is_kept(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  tp_future_t *future = future_of(pool, TASK(fail_repeatedly, NULL));
  finish_pool(pool);
  CHECK_EQ(tp_future_code(future), 1);
  CHECK_STATUS(outcome_of(future), TP_FAILED);
}

TEST_MAIN(CASE(a_future_reports_success_or_the_failure_code), CASE(a_timed_out_wait_leaves_the_task_alone),
          CASE(the_future_is_written_before_the_task_starts), CASE(the_future_is_null_after_a_refusal),
          CASE(every_waiter_is_released), CASE(cancel_discards_and_frees_the_queue_place_at_once),
          CASE(cancels_in_a_draining_backlog_leave_the_rest_in_order),
          CASE(a_cancelled_task_is_not_evicted_or_handed_back_again),
          CASE(cancelling_a_running_task_interrupts_only_it_and_keeps_its_result),
          CASE(freeing_a_future_neither_waits_nor_cancels), CASE(a_wait_outlasts_the_hooks),
          CASE(a_wait_outlasts_the_discard), CASE(the_first_nonzero_code_is_kept))
