// The run states, the three ways to shut down, and the waits.
#include "../support/fixtures.h"

#define CHECK_STATE(pool, expected)           \
  do {                                        \
    CHECK_EQ(tp_state(pool), expected);       \
    CHECK_EQ(stats_of(pool).state, expected); \
  } while (0)

static void the_states_only_advance(void) {
  _Static_assert(TP_STATE_RUNNING < TP_STATE_SHUTDOWN && TP_STATE_SHUTDOWN < TP_STATE_STOP &&
                     TP_STATE_STOP < TP_STATE_TIDYING && TP_STATE_TIDYING < TP_STATE_TERMINATED,
                 "the states compare in order");
  gate_t task = GATE_CLOSED, tidying = GATE_CLOSED;
  tp_config_t config = sized_config(1, 1, 1);
  config.on_terminated = gate_pass;
  config.user = &tidying;
  tp_executor_t *pool = pool_from(&config);
  hold_workers(pool, &task, 1);
  CHECK_STATE(pool, TP_STATE_RUNNING);
  call_t *waiter = BLOCK_IN(call_await_termination, .pool = pool);

  CHECK_OK(tp_shutdown(pool));
  CHECK_STATE(pool, TP_STATE_SHUTDOWN);
  CHECK_OK(tp_shutdown_now(pool, NULL, NULL));
  CHECK_OK(tp_shutdown(pool));
  CHECK_STATE(pool, TP_STATE_STOP);

  gate_open(&task);
  gate_await(&tidying, 1);
  CHECK_OK(tp_shutdown_now(pool, NULL, NULL));
  CHECK_STATE(pool, TP_STATE_TIDYING);
  CHECK(is_still_blocked(waiter));

  gate_open(&tidying);
  CHECK_OK(result_of(waiter));
  CHECK_OK(tp_shutdown(pool));
  CHECK_OK(tp_shutdown_now(pool, NULL, NULL));
  CHECK_STATE(pool, TP_STATE_TERMINATED);
  finish_pool(pool);
  CHECK_EQ(gate_arrivals(&tidying), 1);
}

static void a_pool_with_no_threads_terminates_at_once(void) {
  for (int now = 0; now <= 1; now++) {
    tp_executor_t *pool = new_pool(2, 2, 1);
    CHECK_OK(now ? tp_shutdown_now(pool, NULL, NULL) : tp_shutdown(pool));
    CHECK_STATE(pool, TP_STATE_TERMINATED);
    CHECK_OK(tp_await_termination(pool, 0));
    finish_pool(pool);
  }
}

static void shutdown_runs_what_is_queued_and_interrupts_nothing(void) {
  gate_t gate = GATE_CLOSED;
  probe_t probe = {.gate = &gate};
  tp_executor_t *pool = new_pool(2, 2, TP_UNBOUNDED);
  execute_times(pool, PROBE(&probe), 10000);
  CHECK_OK(tp_shutdown(pool));
  CHECK_TIMES_OUT(tp_await_termination(pool, BRIEFLY), BRIEFLY);
  open_and_finish(&gate, pool);
  CHECK_PROBE(&probe, 10000, 0);
  CHECK_EQ(probe.interrupts, 0);
}

static void after_shutdown_every_kind_of_submit_is_refused(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  tp_group_t *group = group_of(pool, 0);
  const tp_task_t *late = NOTE("late");
  tp_future_t *future;
  CHECK_OK(tp_shutdown(pool));
  CHECK_STATUS(tp_execute(pool, note_run, "late"), TP_SHUT_DOWN);
  CHECK_STATUS(tp_execute_timeout(pool, late, TP_FOREVER), TP_SHUT_DOWN);
  CHECK_STATUS(tp_submit(pool, late, &future), TP_SHUT_DOWN);
  CHECK_STATUS(tp_submit_timeout(pool, late, TP_FOREVER, &future), TP_SHUT_DOWN);
  CHECK_STATUS(tp_group_submit(group, late, NULL), TP_SHUT_DOWN);
  CHECK_STATUS(tp_group_submit_timeout(group, late, TP_FOREVER, NULL), TP_SHUT_DOWN);
  CHECK_STATUS(tp_schedule(pool, late, 0, NULL), TP_SHUT_DOWN);
  CHECK_STATUS(tp_schedule_at_fixed_rate(pool, late, 0, 1, NULL), TP_SHUT_DOWN);
  CHECK_STATUS(tp_schedule_with_fixed_delay(pool, late, 0, 1, NULL), TP_SHUT_DOWN);
  CHECK_EQ(stats_of(pool).rejected, 9);
  CHECK_OK(tp_group_wait(group, 0));
  tp_group_free(group);
  open_and_finish(&gate, pool);
  CHECK_NOTES("");
}

static void shutdown_now_interrupts_every_running_task(void) {
  probe_t probe = {.until_interrupted = true};
  tp_executor_t *pool = new_pool(3, 3, TP_UNBOUNDED);
  execute_times(pool, PROBE(&probe), 2);
  tp_future_t *future = future_of(pool, PROBE(&probe));
  WAIT_UNTIL_EQ(probe.runs, 3);
  CHECK_OK(tp_shutdown_now(pool, NULL, NULL));
  CHECK_OK(outcome_of(future));
  finish_pool(pool);
  CHECK_EQ(probe.interrupts, 3);
}

static void shutdown_now_hands_back_or_discards_in_order(void) {
  for (int take = 0; take <= 1; take++) {
    gate_t gate = GATE_CLOSED;
    tp_executor_t *pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
    CHECK_OK(tp_execute_task(pool, NOTE("a")));
    CHECK_OK(tp_execute_task(pool, NOTE("b")));
    CHECK_OK(tp_shutdown(pool));
    CHECK_OK(tp_shutdown_now(pool, take ? note_hand_back : NULL, NULL));
    CHECK_NOTES(take ? "^a ^b" : "~a ~b");
    CHECK_EQ(stats_of(pool).handed_back, take ? 2 : 0);
    CHECK_EQ(stats_of(pool).discarded, take ? 0 : 2);
    open_and_finish(&gate, pool);
    CHECK_NOTES("");
  }
}

static void take_in_turn(const tp_task_t *task, void *next) {
  CHECK(task->run == do_nothing && task->discard == probe_discard);
  CHECK_EQ(task->priority, TP_PRIORITY_LOW);
  CHECK_EQ((uintptr_t)task->arg, (*(uintptr_t *)next)++);
}

static void a_long_backlog_comes_back_whole_and_in_order(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  for (uintptr_t i = 0; i < 50000; i++) {
    tp_task_t task = {.run = do_nothing, .arg = (void *)i, .discard = probe_discard, .priority = TP_PRIORITY_LOW};
    CHECK_OK(tp_execute_task(pool, &task));
  }
  uintptr_t taken = 0;
  CHECK_OK(tp_shutdown_now(pool, take_in_turn, &taken));
  CHECK_EQ(taken, 50000);
  open_and_finish(&gate, pool);
}

static void a_task_run_inline_is_neither_interrupted_nor_awaited(void) {
  gate_t worker = GATE_CLOSED, caller = GATE_CLOSED;
  probe_t probe = {.gate = &caller};
  tp_executor_t *pool = held_pool(&worker, 0, TP_POLICY_CALLER_RUNS);
  call_t *submitter = BLOCK_IN(call_execute, .pool = pool, .task = PROBE(&probe));
  CHECK_OK(tp_shutdown_now(pool, NULL, NULL));
  gate_open(&worker);
  CHECK_OK(tp_await_termination(pool, PATIENCE));
  gate_open(&caller);
  CHECK_OK(result_of(submitter));
  CHECK_EQ(probe.interrupts, 0);
  finish_pool(pool);
}

static void graceful_shutdown_finishes_the_work_when_it_can(void) {
  probe_t probe = {0};
  tp_executor_t *pool = new_pool(2, 2, TP_UNBOUNDED);
  execute_times(pool, PROBE(&probe), 1000);
  CHECK_OK(tp_shutdown_graceful(pool, TP_FOREVER));
  CHECK_STATE(pool, TP_STATE_TERMINATED);
  CHECK_PROBE(&probe, 1000, 0);
  finish_pool(pool);
}

// On a busy machine the second wait may run out too, so the grace doubles until it is enough.
static void graceful_shutdown_cancels_when_the_grace_runs_out(void) {
  tp_status_t status = TP_TIMED_OUT;
  for (uint64_t grace = BRIEFLY; status == TP_TIMED_OUT && grace < PATIENCE; grace *= 2) {
    probe_t probe = {.until_interrupted = true};
    tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
    execute_times(pool, PROBE(&probe), 3);
    WAIT_UNTIL_EQ(probe.runs, 1);
    uint64_t start = now_ns();
    status = tp_shutdown_graceful(pool, grace);
    CHECK_GE(now_ns() - start, grace);
    if (status == TP_CANCELLED) CHECK_STATE(pool, TP_STATE_TERMINATED);
    finish_pool(pool);
    CHECK_PROBE(&probe, 1, 2);
  }
  CHECK_STATUS(status, TP_CANCELLED);
}

static void graceful_shutdown_times_out_on_a_task_that_ignores_it(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, 1, TP_POLICY_ABORT);
  CHECK_OK(tp_execute_task(pool, NOTE("queued")));
  CHECK_TIMES_OUT(tp_shutdown_graceful(pool, BRIEFLY), 2 * BRIEFLY);
  CHECK_STATE(pool, TP_STATE_STOP);
  CHECK_NOTES("~queued");
  open_and_finish(&gate, pool);
}

static void awaiting_termination_does_not_shut_down(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  CHECK_TIMES_OUT(tp_await_termination(pool, BRIEFLY), BRIEFLY);
  CHECK_STATE(pool, TP_STATE_RUNNING);
  finish_pool(pool);
}

TEST_MAIN(CASE(the_states_only_advance), CASE(a_pool_with_no_threads_terminates_at_once),
          CASE(shutdown_runs_what_is_queued_and_interrupts_nothing),
          CASE(after_shutdown_every_kind_of_submit_is_refused), CASE(shutdown_now_interrupts_every_running_task),
          CASE(shutdown_now_hands_back_or_discards_in_order), CASE(a_long_backlog_comes_back_whole_and_in_order),
          CASE(a_task_run_inline_is_neither_interrupted_nor_awaited),
          CASE(graceful_shutdown_finishes_the_work_when_it_can),
          CASE(graceful_shutdown_cancels_when_the_grace_runs_out),
          CASE(graceful_shutdown_times_out_on_a_task_that_ignores_it), CASE(awaiting_termination_does_not_shut_down))
