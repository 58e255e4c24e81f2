// What each policy does with a task that a saturated or shut-down pool cannot take.
#include "../support/fixtures.h"

// One task running and "old" and "young" queued.
static tp_executor_t *saturated_pool(gate_t *gate, tp_policy_t policy) {
  tp_executor_t *pool = held_pool(gate, 2, policy);
  CHECK_OK(tp_execute_task(pool, NOTE("old")));
  CHECK_OK(tp_execute_task(pool, NOTE("young")));
  return pool;
}

static void abort_refuses_and_never_touches_the_task(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = saturated_pool(&gate, TP_POLICY_ABORT);
  CHECK_STATUS(tp_execute_task(pool, NOTE("new")), TP_REJECTED);
  open_and_finish(&gate, pool);
  CHECK_NOTES("old young");
}

static void caller_runs_runs_it_before_the_submit_returns(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = saturated_pool(&gate, TP_POLICY_CALLER_RUNS);
  CHECK_OK(tp_execute_task(pool, NOTE("new")));
  CHECK_NOTES("new");
  open_and_finish(&gate, pool);
  CHECK_NOTES("old young");
}

static void discard_drops_the_new_task(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = saturated_pool(&gate, TP_POLICY_DISCARD);
  CHECK_OK(tp_execute_task(pool, NOTE("new")));
  CHECK_OK(tp_execute(pool, note_run, "no-discard-function"));
  CHECK_NOTES("~new");
  open_and_finish(&gate, pool);
  CHECK_NOTES("old young");
}

static void discard_oldest_drops_the_head_of_the_queue(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = saturated_pool(&gate, TP_POLICY_DISCARD_OLDEST);
  CHECK_OK(tp_execute_task(pool, NOTE("new")));
  CHECK_NOTES("~old");
  open_and_finish(&gate, pool);
  CHECK_NOTES("young new");
}

static void discard_oldest_drops_one_task_even_when_over_capacity(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = saturated_pool(&gate, TP_POLICY_DISCARD_OLDEST);
  CHECK_OK(tp_set_queue_capacity(pool, 1));
  CHECK_OK(tp_execute_task(pool, NOTE("new")));
  open_and_finish(&gate, pool);
  CHECK_NOTES("~old young new");
}

static void discard_oldest_drops_the_new_task_of_a_hand_off(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, 0, TP_POLICY_DISCARD_OLDEST);
  CHECK_OK(tp_execute_task(pool, NOTE("new")));
  open_and_finish(&gate, pool);
  CHECK_NOTES("~new");
}

static void discard_oldest_spares_a_due_timer(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, 2, TP_POLICY_DISCARD_OLDEST);
  CHECK_OK(tp_schedule(pool, NOTE("timer"), 0, NULL));
  WAIT_FOR_STAT(pool, queued, 1);
  CHECK_OK(tp_execute_task(pool, NOTE("old")));
  CHECK_OK(tp_execute_task(pool, NOTE("new")));
  open_and_finish(&gate, pool);
  CHECK_NOTES("~old timer new");
}

static void discard_oldest_drops_the_new_task_when_only_timers_wait(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, 1, TP_POLICY_DISCARD_OLDEST);
  CHECK_OK(tp_schedule(pool, NOTE_AT("timer", TP_PRIORITY_LOW), 0, NULL));
  WAIT_FOR_STAT(pool, queued, 1);
  CHECK_OK(tp_execute_task(pool, NOTE("new")));
  open_and_finish(&gate, pool);
  CHECK_NOTES("~new timer");
}

static void discard_oldest_keeps_the_newest_of_a_long_backlog(void) {
  gate_t gate = GATE_CLOSED;
  probe_t older = {0}, newer = {0};
  tp_executor_t *pool = held_pool(&gate, 10000, TP_POLICY_DISCARD_OLDEST);
  execute_times(pool, PROBE(&older), 25000);
  execute_times(pool, PROBE(&newer), 10000);
  open_and_finish(&gate, pool);
  CHECK_PROBE(&older, 0, 25000);
  CHECK_PROBE(&newer, 10000, 0);
}

static void check_thread(void *expected) {
  CHECK(pthread_equal(pthread_self(), *(pthread_t *)expected));
  notef("here");
}

static void the_submitting_thread_runs_or_discards(void) {
  gate_t gate = GATE_CLOSED;
  pthread_t self = pthread_self();
  tp_task_t task = {.run = check_thread, .arg = &self, .discard = check_thread};
  tp_executor_t *pool = held_pool(&gate, 0, TP_POLICY_CALLER_RUNS);
  CHECK_OK(tp_execute_task(pool, &task));
  CHECK_OK(tp_set_policy(pool, TP_POLICY_DISCARD));
  CHECK_OK(tp_execute_task(pool, &task));
  CHECK_NOTES("here here");
  open_and_finish(&gate, pool);
}

static void the_policy_can_change_while_the_pool_runs(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = saturated_pool(&gate, TP_POLICY_DISCARD);
  CHECK_OK(tp_set_policy(pool, TP_POLICY_ABORT));
  CHECK_STATUS(tp_execute_task(pool, NOTE("refused")), TP_REJECTED);
  CHECK_OK(tp_set_policy(pool, TP_POLICY_CALLER_RUNS));
  CHECK_OK(tp_execute_task(pool, NOTE("inline")));
  open_and_finish(&gate, pool);
  CHECK_NOTES("inline old young");
}

static void after_shutdown_every_policy_refuses(void) {
  for (size_t i = 0; i < COUNT_OF(POOL_POLICIES); i++) {
    gate_t gate = GATE_CLOSED;
    tp_executor_t *pool = saturated_pool(&gate, POOL_POLICIES[i]);
    CHECK_OK(tp_shutdown(pool));
    CHECK_STATUS(tp_execute_task(pool, NOTE("late")), TP_SHUT_DOWN);
    open_and_finish(&gate, pool);
    CHECK_NOTES("old young");
  }
}

static void each_of_many_inline_runs_is_counted_and_the_next_change_ends_them(void) {
  gate_t gate = GATE_CLOSED;
  probe_t failing = {.code = 7};
  tp_executor_t *pool = saturated_pool(&gate, TP_POLICY_CALLER_RUNS);
  execute_times(pool, PROBE(&failing), 3);
  for (int i = 0; i < 3; i++) CHECK_OK(tp_execute(pool, note_run, "inline"));
  CHECK_STATUS(tp_execute_timeout(pool, NOTE("timed"), 0), TP_TIMED_OUT);
  tp_stats_t stats = stats_of(pool);
  CHECK_EQ(stats.caller_ran, 6);
  CHECK_EQ(stats.rejected, 7);
  CHECK_EQ(stats.failed, 3);

  CHECK_OK(tp_execute_task(pool, NOTE("again")));
  CHECK_OK(tp_set_queue_capacity(pool, 3));
  CHECK_OK(tp_execute_task(pool, NOTE("queued")));
  open_and_finish(&gate, pool);
  CHECK_NOTES("inline inline inline again old young queued");
}

static void caller_runs_sees_the_room_that_a_busy_worker_makes(void) {
  gate_t first = GATE_CLOSED, second = GATE_CLOSED, third = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&first, 8, TP_POLICY_CALLER_RUNS);
  CHECK_OK(tp_execute(pool, gate_pass, &second));
  CHECK_OK(tp_execute(pool, gate_pass, &third));
  execute_times(pool, TASK(do_nothing, NULL), 6);
  gate_open(&first);
  gate_await(&second, 1);
  CHECK_OK(tp_execute_task(pool, NOTE("a")));
  CHECK_OK(tp_execute_task(pool, NOTE("inline")));
  gate_open(&second);
  gate_await(&third, 1);
  CHECK_OK(tp_execute_task(pool, NOTE("b")));
  CHECK_NOTES("inline");
  open_and_finish(&third, pool);
  CHECK_NOTES("a b");
}

TEST_MAIN(CASE(abort_refuses_and_never_touches_the_task), CASE(caller_runs_runs_it_before_the_submit_returns),
          CASE(discard_drops_the_new_task), CASE(discard_oldest_drops_the_head_of_the_queue),
          CASE(discard_oldest_drops_one_task_even_when_over_capacity),
          CASE(discard_oldest_drops_the_new_task_of_a_hand_off), CASE(discard_oldest_spares_a_due_timer),
          CASE(discard_oldest_drops_the_new_task_when_only_timers_wait),
          CASE(discard_oldest_keeps_the_newest_of_a_long_backlog), CASE(the_submitting_thread_runs_or_discards),
          CASE(the_policy_can_change_while_the_pool_runs), CASE(after_shutdown_every_policy_refuses),
          CASE(each_of_many_inline_runs_is_counted_and_the_next_change_ends_them),
          CASE(caller_runs_sees_the_room_that_a_busy_worker_makes))
