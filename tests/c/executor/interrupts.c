// tp_interrupted, tp_sleep, tp_on_interrupt and tp_fail act on the innermost running task.
#include "../support/fixtures.h"

static tp_executor_t *pool;
static gate_t gate;

// Starts the task on a new pool of one worker, and returns once it sleeps.
static tp_future_t *start(tp_task_fn run, void *arg) {
  gate = (gate_t)GATE_CLOSED;
  pool = new_pool(1, 1, 1);
  tp_future_t *future = future_of(pool, TASK(run, arg));
  await_rest();
  return future;
}

static void interrupt(tp_future_t *future) { CHECK_STATUS(tp_future_cancel(future), TP_TOO_LATE); }

static void finish(tp_future_t *future) {
  gate_open(&gate);
  CHECK_OK(outcome_of(future));
  finish_pool(pool);
}

static void sleep_undisturbed(void *unused) {
  (void)unused;
  uint64_t began = now_ns();
  CHECK_OK(tp_sleep(BRIEFLY));
  CHECK_GE(now_ns() - began, BRIEFLY);
  CHECK_OK(tp_sleep(0));
  CHECK(!tp_interrupted());
}

static void outside_a_task_they_are_inert(void) {
  tp_fail(3);
  tp_on_interrupt(note_run, "wake");
  sleep_undisturbed(NULL);
  gate = (gate_t)GATE_CLOSED;
  pool = held_pool(&gate, 0, TP_POLICY_CALLER_RUNS);
  CHECK_OK(outcome_of(future_of(pool, TASK(do_nothing, NULL))));
  CHECK_OK(tp_shutdown_now(pool, NULL, NULL));
  CHECK(!tp_interrupted());
  open_and_finish(&gate, pool);
  CHECK_NOTES("");
}

static void sleep_until_interrupted(void *unused) {
  (void)unused;
  CHECK_STATUS(tp_sleep(TP_FOREVER), TP_INTERRUPTED);
  CHECK(tp_interrupted());
  CHECK(tp_interrupted());
  CHECK_STATUS(tp_sleep(TP_FOREVER), TP_INTERRUPTED);
}

static void an_interrupt_ends_a_sleep_and_lasts_until_the_task_ends(void) {
  tp_future_t *future = start(sleep_until_interrupted, NULL);
  tp_future_t *next = future_of(pool, TASK(sleep_undisturbed, NULL));
  interrupt(future);
  CHECK_OK(outcome_of(next));
  finish(future);
}

static void wait_in_other_ways(void *other) {
  CHECK_STATUS(tp_sleep(TP_FOREVER), TP_INTERRUPTED);
  tp_group_t *group = group_of(other, 0);
  tp_future_t *future;
  CHECK_OK(tp_group_submit(group, TASK(do_nothing, NULL), &future));
  CHECK_TIMES_OUT(tp_future_wait(future, BRIEFLY), BRIEFLY);
  CHECK_TIMES_OUT(tp_group_wait(group, BRIEFLY), BRIEFLY);
  CHECK_TIMES_OUT(tp_wait_idle(other, BRIEFLY), BRIEFLY);
  CHECK_TIMES_OUT(tp_await_termination(other, BRIEFLY), BRIEFLY);
  CHECK_TIMES_OUT(tp_execute_timeout(other, TASK(do_nothing, NULL), BRIEFLY), BRIEFLY);
  tp_group_cancel(group);
  tp_group_free(group);
  tp_future_free(future);
}

static void no_other_wait_ends_on_an_interrupt(void) {
  gate_t other_gate = GATE_CLOSED;
  tp_executor_t *other = held_pool(&other_gate, 1, TP_POLICY_ABORT);
  tp_future_t *future = start(wait_in_other_ways, other);
  interrupt(future);
  finish(future);
  open_and_finish(&other_gate, other);
}

static void block_until_woken(void *unused) {
  (void)unused;
  tp_on_interrupt(note_run, "replaced");
  tp_on_interrupt(note_run, "wake");
  gate_pass(&gate);
  tp_on_interrupt(NULL, NULL);
}

static void the_latest_wake_is_called_once(void) {
  for (int by_shutdown = 0; by_shutdown <= 1; by_shutdown++) {
    tp_future_t *future = start(block_until_woken, NULL);
    if (by_shutdown) CHECK_OK(tp_shutdown_now(pool, NULL, NULL));
    interrupt(future);
    interrupt(future);
    finish(future);
    CHECK_NOTES("wake");
  }
}

static void set_wake_late(void *unused) {
  (void)unused;
  gate_pass(&gate);
  tp_on_interrupt(note_run, "wake");
  notef("returned");
}

static void a_wake_set_after_the_interrupt_is_called_at_once(void) {
  tp_future_t *future = start(set_wake_late, NULL);
  interrupt(future);
  finish(future);
  CHECK_NOTES("wake returned");
}

static void set_wake(void *word) { tp_on_interrupt(note_run, word); }

static void set_wake_and_clear(void *word) {
  set_wake(word);
  tp_on_interrupt(NULL, NULL);
  gate_pass(&gate);
}

static void a_wake_is_gone_once_cleared_or_once_its_task_ends(void) {
  tp_future_t *future = start(set_wake_and_clear, "cleared");
  interrupt(future);
  finish(future);

  future = start(set_wake, "ended");
  hold_workers(pool, &gate, 1);
  interrupt(future);
  CHECK_OK(tp_shutdown_now(pool, NULL, NULL));
  finish(future);
  CHECK_NOTES("");
}

static void set_slow_wake(void *wake_gate) {
  tp_on_interrupt(gate_pass, wake_gate);
  gate_pass(&gate);
}

static void set_slow_wake_and_clear(void *wake_gate) {
  set_slow_wake(wake_gate);
  tp_on_interrupt(NULL, NULL);
  notef("cleared");
}

static void clearing_or_ending_waits_for_a_wake_in_progress(void) {
  for (int clear = 0; clear <= 1; clear++) {
    gate_t wake_gate = GATE_CLOSED;
    tp_future_t *future = start(clear ? set_slow_wake_and_clear : set_slow_wake, &wake_gate);
    call_t *canceller = BLOCK_IN(call_future_cancel, .future = future);
    gate_open(&gate);
    CHECK_STATUS(tp_future_wait(future, 4 * BRIEFLY), TP_TIMED_OUT);
    CHECK_NOTES("");
    gate_open(&wake_gate);
    CHECK_STATUS(result_of(canceller), TP_TOO_LATE);
    finish(future);
    CHECK_NOTES(clear ? "cleared" : "");
  }
}

static void fail_uninterrupted(void *unused) {
  (void)unused;
  CHECK(!tp_interrupted());
  tp_fail(5);
}

static void run_a_task_inline(void *unused) {
  (void)unused;
  CHECK_STATUS(tp_sleep(TP_FOREVER), TP_INTERRUPTED);
  CHECK_OK(tp_set_queue_capacity(pool, 0));
  CHECK_OK(tp_set_policy(pool, TP_POLICY_CALLER_RUNS));
  tp_future_t *inner = future_of(pool, TASK(fail_uninterrupted, NULL));
  CHECK_EQ(tp_future_code(inner), 5);
  CHECK_STATUS(outcome_of(inner), TP_FAILED);
  CHECK_OK(tp_execute(pool, fail_uninterrupted, NULL));
  CHECK(tp_interrupted());
}

static void a_task_run_inline_has_its_own_code_and_interrupt(void) {
  tp_future_t *outer = start(run_a_task_inline, NULL);
  interrupt(outer);
  finish(outer);
}

TEST_MAIN(CASE(outside_a_task_they_are_inert), CASE(an_interrupt_ends_a_sleep_and_lasts_until_the_task_ends),
          CASE(no_other_wait_ends_on_an_interrupt), CASE(the_latest_wake_is_called_once),
          CASE(a_wake_set_after_the_interrupt_is_called_at_once),
          CASE(a_wake_is_gone_once_cleared_or_once_its_task_ends),
          CASE(clearing_or_ending_waits_for_a_wake_in_progress), CASE(a_task_run_inline_has_its_own_code_and_interrupt))
