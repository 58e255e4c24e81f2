// However a task is dropped, its discard is called once, and everyone who waits on its future or group is released.
#include "../support/fixtures.h"

static gate_t gate;
static tp_executor_t *pool;
static tp_group_t *group;
static tp_future_t *future;
static call_t *future_waiter, *group_waiter;

static void note_drop(const tp_task_t *task, void *user) {
  (void)user;
  CHECK(task->run == note_run);
  notef("drop:%s", (const char *)task->arg);
}

// One held worker and room for one task.
static void set_up(tp_policy_t policy) {
  gate = (gate_t)GATE_CLOSED;
  tp_config_t config = sized_config(1, 1, 1);
  config.policy = policy;
  config.on_discard = note_drop;
  pool = pool_from(&config);
  hold_workers(pool, &gate, 1);
  group = group_of(pool, TP_GROUP_COLLECT);
}

static void queue_the_victim(tp_policy_t policy) {
  set_up(policy);
  CHECK_OK(tp_group_submit(group, NOTE("victim"), &future));
  future_waiter = BLOCK_IN(call_future_wait, .future = future);
  group_waiter = BLOCK_IN(call_group_wait, .group = group);
}

static void check_settled(void) {
  CHECK_STATUS(tp_future_wait(future, 0), TP_CANCELLED);
  CHECK_STATUS(tp_group_wait(group, 0), TP_CANCELLED);
  CHECK_NOTES("drop:victim ~victim");
  tp_outcome_t outcome;
  CHECK_OK(tp_group_next(group, 0, &outcome));
  CHECK_TEXT(outcome.arg, "victim");
  CHECK_STATUS(outcome.status, TP_CANCELLED);
  CHECK_EQ(stats_of(pool).discarded, 1);

  CHECK_STATUS(tp_future_cancel(future), TP_TOO_LATE);
  tp_group_cancel(group);
  open_and_finish(&gate, pool);
  CHECK_STATUS(tp_group_next(group, 0, &outcome), TP_EMPTY);
  tp_future_free(future);
  tp_group_free(group);
  CHECK_NOTES("");
}

static void check_waiters_released(void) {
  CHECK_STATUS(result_of(future_waiter), TP_CANCELLED);
  CHECK_STATUS(result_of(group_waiter), TP_CANCELLED);
  check_settled();
}

static void dropped_by_the_discard_policy(void) {
  set_up(TP_POLICY_DISCARD);
  CHECK_OK(tp_execute(pool, do_nothing, NULL));
  CHECK_OK(tp_group_submit(group, NOTE("victim"), &future));
  check_settled();
}

static void dropped_by_discard_oldest_as_the_newcomer(void) {
  set_up(TP_POLICY_DISCARD_OLDEST);
  CHECK_OK(tp_execute(pool, do_nothing, NULL));
  CHECK_OK(tp_group_submit(group, NOTE_AT("victim", TP_PRIORITY_LOW), &future));
  check_settled();
}

static void dropped_by_discard_oldest_from_the_queue(void) {
  queue_the_victim(TP_POLICY_DISCARD_OLDEST);
  CHECK_OK(tp_execute(pool, do_nothing, NULL));
  check_waiters_released();
}

static void dropped_by_its_futures_cancel(void) {
  queue_the_victim(TP_POLICY_ABORT);
  CHECK_OK(tp_future_cancel(future));
  check_waiters_released();
}

static void dropped_by_its_groups_cancel(void) {
  queue_the_victim(TP_POLICY_ABORT);
  tp_group_cancel(group);
  check_waiters_released();
}

static void dropped_by_shutdown_now(void) {
  queue_the_victim(TP_POLICY_ABORT);
  CHECK_OK(tp_shutdown_now(pool, NULL, NULL));
  check_waiters_released();
}

static void dropped_by_shutdown_now_and_never_handed_back(void) {
  queue_the_victim(TP_POLICY_ABORT);
  CHECK_OK(tp_shutdown_now(pool, note_hand_back, NULL));
  check_waiters_released();
}

static void dropped_when_the_grace_runs_out(void) {
  queue_the_victim(TP_POLICY_ABORT);
  CHECK_STATUS(tp_shutdown_graceful(pool, 0), TP_TIMED_OUT);
  check_waiters_released();
}

static void cancel_the_timer(void) { CHECK_OK(tp_future_cancel(future)); }

static void stop_the_pool(void) { CHECK_OK(tp_shutdown_now(pool, note_hand_back, NULL)); }

static void free_the_pool(void) {
  gate_open(&gate);
  tp_executor_free(pool);
  pool = NULL;
}

static void check_timer_dropped(bool periodic, uint64_t delay_ns, void (*drop)(void)) {
  set_up(TP_POLICY_ABORT);
  tp_group_free(group);
  CHECK_OK(periodic ? tp_schedule_at_fixed_rate(pool, NOTE("timer"), delay_ns, 1, &future)
                    : tp_schedule(pool, NOTE("timer"), delay_ns, &future));
  call_t *waiter = BLOCK_IN(call_future_wait, .future = future);
  WAIT_FOR_STAT(pool, queued, delay_ns == 0);
  drop();
  CHECK_STATUS(result_of(waiter), TP_CANCELLED);
  CHECK_NOTES("drop:timer ~timer");
  tp_future_free(future);
  if (pool) open_and_finish(&gate, pool);
  CHECK_NOTES("");
}

static void a_timer_is_dropped_whether_pending_or_due(void) {
  for (int periodic = 0; periodic <= 1; periodic++) {
    check_timer_dropped(periodic, 0, cancel_the_timer);
    check_timer_dropped(periodic, TP_FOREVER, cancel_the_timer);
    check_timer_dropped(periodic, 0, stop_the_pool);
    check_timer_dropped(periodic, TP_FOREVER, stop_the_pool);
    check_timer_dropped(periodic, TP_FOREVER, free_the_pool);
  }
}

static void the_other_policies_run_the_task_and_settle_it(void) {
  set_up(TP_POLICY_CALLER_RUNS);
  CHECK_OK(tp_execute(pool, do_nothing, NULL));
  CHECK_OK(tp_group_submit(group, NOTE("inline"), &future));
  CHECK_OK(tp_future_wait(future, 0));
  CHECK_OK(tp_group_wait(group, 0));

  CHECK_OK(tp_set_policy(pool, TP_POLICY_BLOCK));
  call_t *submitter = BLOCK_IN(call_group_submit, .group = group, .task = NOTE("blocked"));
  gate_open(&gate);
  CHECK_OK(result_of(submitter));
  CHECK_OK(tp_group_wait(group, PATIENCE));
  tp_future_free(future);
  tp_group_free(group);
  finish_pool(pool);
  CHECK_NOTES("inline blocked");
}

static void wait_for_self(void *unused) {
  (void)unused;
  CHECK_STATUS(tp_future_wait(future, TP_FOREVER), TP_WOULD_DEADLOCK);
  CHECK_STATUS(tp_group_wait(group, TP_FOREVER), TP_WOULD_DEADLOCK);
  notef("refused");
}

static void a_discard_cannot_wait_for_its_own_future_or_group(void) {
  pool = new_pool(1, 1, 1);
  group = group_of(pool, 0);
  CHECK_OK(tp_pause(pool));
  CHECK_OK(tp_group_submit(group, &(tp_task_t){.run = do_nothing, .discard = wait_for_self}, &future));
  tp_group_cancel(group);
  CHECK_STATUS(outcome_of(future), TP_CANCELLED);
  tp_group_free(group);
  finish_pool(pool);
  CHECK_NOTES("refused");
}

TEST_MAIN(CASE(dropped_by_the_discard_policy), CASE(dropped_by_discard_oldest_as_the_newcomer),
          CASE(dropped_by_discard_oldest_from_the_queue), CASE(dropped_by_its_futures_cancel),
          CASE(dropped_by_its_groups_cancel), CASE(dropped_by_shutdown_now),
          CASE(dropped_by_shutdown_now_and_never_handed_back), CASE(dropped_when_the_grace_runs_out),
          CASE(a_timer_is_dropped_whether_pending_or_due), CASE(the_other_policies_run_the_task_and_settle_it),
          CASE(a_discard_cannot_wait_for_its_own_future_or_group))
