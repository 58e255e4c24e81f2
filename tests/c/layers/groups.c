// Waiting for and cancelling a set of tasks.
#include "../support/fixtures.h"

static void add_members(tp_group_t *group, const tp_task_t *task, int count) {
  for (int i = 0; i < count; i++) CHECK_OK(tp_group_submit(group, task, NULL));
}

static void a_wait_covers_the_members_only_and_the_group_can_be_reused(void) {
  gate_t gate = GATE_CLOSED;
  probe_t probe = {0};
  tp_executor_t *pool = new_pool(3, 3, TP_UNBOUNDED);
  hold_workers(pool, &gate, 1);
  tp_group_t *group = group_of(pool, 0);
  CHECK_OK(tp_group_wait(group, 0));
  for (int round = 1; round <= 50; round++) {
    add_members(group, PROBE(&probe), 100);
    CHECK_OK(tp_group_wait(group, PATIENCE));
    CHECK_PROBE(&probe, 100 * round, 0);
  }
  CHECK_EQ(tp_group_code(group), 0);
  tp_group_free(group);
  open_and_finish(&gate, pool);
}

static void every_wait_covers_members_added_meanwhile(void) {
  gate_t first = GATE_CLOSED, second = GATE_CLOSED;
  tp_executor_t *pool = new_pool(2, 2, 1);
  tp_group_t *group = group_of(pool, 0);
  add_members(group, TASK(gate_pass, &first), 1);
  CHECK_TIMES_OUT(tp_group_wait(group, BRIEFLY), BRIEFLY);
  call_t *waiters[3];
  for (size_t i = 0; i < COUNT_OF(waiters); i++) waiters[i] = BLOCK_IN(call_group_wait, .group = group);
  add_members(group, TASK(gate_pass, &second), 1);
  gate_open(&first);
  for (size_t i = 0; i < COUNT_OF(waiters); i++) CHECK(is_still_blocked(waiters[i]));
  gate_open(&second);
  for (size_t i = 0; i < COUNT_OF(waiters); i++) CHECK_OK(result_of(waiters[i]));
  tp_group_free(group);
  finish_pool(pool);
}

static void a_failure_outranks_a_cancel_and_the_first_code_is_kept(void) {
  probe_t first = {.code = 11}, second = {.code = 22};
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  tp_group_t *group = group_of(pool, 0);
  tp_future_t *future;
  CHECK_OK(tp_pause(pool));
  CHECK_OK(tp_group_submit(group, NOTE("cancelled"), &future));
  CHECK_OK(tp_future_cancel(future));
  CHECK_STATUS(tp_group_wait(group, 0), TP_CANCELLED);
  add_members(group, PROBE(&first), 1);
  add_members(group, PROBE(&second), 1);
  add_members(group, NOTE("unaffected"), 1);
  CHECK_OK(tp_resume(pool));
  CHECK_STATUS(tp_group_wait(group, PATIENCE), TP_FAILED);
  CHECK_EQ(tp_group_code(group), 11);
  CHECK_NOTES("~cancelled unaffected");
  tp_future_free(future);
  tp_group_free(group);
  finish_pool(pool);
}

static void cancel_discards_queued_members_and_interrupts_running_ones(void) {
  gate_t gate = GATE_CLOSED;
  probe_t member = {.gate = &gate}, outsider = {.gate = &gate};
  tp_executor_t *pool = new_pool(3, 3, TP_UNBOUNDED);
  tp_group_t *group = group_of(pool, 0);
  add_members(group, PROBE(&member), 2);
  execute_times(pool, PROBE(&outsider), 2);
  add_members(group, PROBE(&member), 10000);
  gate_await(&gate, 3);
  tp_group_cancel(group);
  CHECK_PROBE(&member, 2, 10000);
  CHECK_EQ(stats_of(pool).queued, 1);
  CHECK_STATUS(tp_group_wait(group, 0), TP_TIMED_OUT);
  gate_open(&gate);
  CHECK_STATUS(tp_group_wait(group, PATIENCE), TP_CANCELLED);
  tp_group_free(group);
  finish_pool(pool);
  CHECK_EQ(member.interrupts, 2);
  CHECK_PROBE(&outsider, 2, 0);
  CHECK_EQ(outsider.interrupts, 0);
}

static void cancel_is_for_good_even_on_an_empty_group(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  tp_group_t *group = group_of(pool, 0);
  for (int round = 0; round < 2; round++) {
    tp_group_cancel(group);
    CHECK_STATUS(tp_group_wait(group, 0), TP_CANCELLED);
    CHECK_STATUS(tp_group_submit(group, NOTE("late"), NULL), TP_CANCELLED);
    CHECK_STATUS(tp_group_submit_timeout(group, NOTE("late"), TP_FOREVER, NULL), TP_CANCELLED);
  }
  tp_group_free(group);
  finish_pool(pool);
  CHECK_NOTES("");
}

static void cancel_releases_only_the_groups_blocked_submitters(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, 0, TP_POLICY_BLOCK);
  tp_group_t *group = group_of(pool, TP_GROUP_COLLECT);
  call_t *blocked = BLOCK_IN(call_group_submit, .group = group, .task = NOTE("blocked"));
  call_t *outsider = BLOCK_IN(call_execute, .pool = pool, .task = NOTE("outsider"));
  call_t *timed = BLOCK_IN(call_group_submit_timeout, .group = group, .task = NOTE("timed"));
  tp_group_cancel(group);
  CHECK_STATUS(result_of(blocked), TP_CANCELLED);
  CHECK_STATUS(result_of(timed), TP_CANCELLED);
  CHECK(is_still_blocked(outsider));
  tp_outcome_t outcome;
  CHECK_STATUS(tp_group_next(group, 0, &outcome), TP_EMPTY);
  tp_group_free(group);
  gate_open(&gate);
  CHECK_OK(result_of(outsider));
  finish_pool(pool);
  CHECK_NOTES("outsider");
}

static void cancel_interrupts_a_member_that_its_submitter_runs(void) {
  gate_t gate = GATE_CLOSED;
  probe_t probe = {.until_interrupted = true};
  tp_executor_t *pool = held_pool(&gate, 0, TP_POLICY_CALLER_RUNS);
  tp_group_t *group = group_of(pool, 0);
  call_t *submitter = BLOCK_IN(call_group_submit, .group = group, .task = PROBE(&probe));
  tp_group_cancel(group);
  CHECK_OK(result_of(submitter));
  CHECK_EQ(probe.interrupts, 1);
  tp_group_free(group);
  open_and_finish(&gate, pool);
}

static void a_failure_can_cancel_the_rest(void) {
  gate_t gate = GATE_CLOSED;
  probe_t failing = {.gate = &gate, .code = 9}, sibling = {.until_interrupted = true};
  tp_executor_t *pool = new_pool(2, 2, TP_UNBOUNDED);
  tp_group_t *group = group_of(pool, TP_GROUP_CANCEL_ON_FAILURE);
  add_members(group, PROBE(&failing), 1);
  add_members(group, PROBE(&sibling), 6);
  WAIT_UNTIL_EQ(sibling.runs, 1);
  gate_open(&gate);
  CHECK_STATUS(tp_group_wait(group, PATIENCE), TP_FAILED);
  CHECK_EQ(tp_group_code(group), 9);
  CHECK_PROBE(&sibling, 1, 5);
  CHECK_STATUS(tp_group_submit(group, PROBE(&sibling), NULL), TP_CANCELLED);
  tp_group_free(group);
  finish_pool(pool);
}

static void cancel_own_group(void *group) {
  CHECK_OK(tp_group_submit(group, NOTE("sibling"), NULL));
  tp_group_cancel(group);
  CHECK(tp_interrupted());
}

static void a_member_may_add_to_and_cancel_its_own_group(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  tp_group_t *group = group_of(pool, 0);
  add_members(group, TASK(cancel_own_group, group), 1);
  CHECK_STATUS(tp_group_wait(group, PATIENCE), TP_CANCELLED);
  CHECK_NOTES("~sibling");
  tp_group_free(group);
  finish_pool(pool);
}

static void a_refused_task_is_no_member(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, 0, TP_POLICY_ABORT);
  tp_group_t *group = group_of(pool, TP_GROUP_CANCEL_ON_FAILURE);
  CHECK_STATUS(tp_group_submit(group, NOTE("refused"), NULL), TP_REJECTED);
  CHECK_OK(tp_group_wait(group, 0));
  tp_group_free(group);
  open_and_finish(&gate, pool);
  CHECK_NOTES("");
}

static tp_status_t call_group_free(call_t *call) {
  tp_group_free(call->group);
  return TP_OK;
}

static void free_waits_for_the_members_without_cancelling(void) {
  gate_t gate = GATE_CLOSED;
  probe_t probe = {.gate = &gate};
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  tp_group_t *group = group_of(pool, 0);
  add_members(group, PROBE(&probe), 3);
  call_t *freer = BLOCK_IN(call_group_free, .group = group);
  gate_open(&gate);
  CHECK_OK(result_of(freer));
  CHECK_PROBE(&probe, 3, 0);
  CHECK_EQ(probe.interrupts, 0);
  finish_pool(pool);
}

TEST_MAIN(CASE(a_wait_covers_the_members_only_and_the_group_can_be_reused),
          CASE(every_wait_covers_members_added_meanwhile), CASE(a_failure_outranks_a_cancel_and_the_first_code_is_kept),
          CASE(cancel_discards_queued_members_and_interrupts_running_ones),
          CASE(cancel_is_for_good_even_on_an_empty_group), CASE(cancel_releases_only_the_groups_blocked_submitters),
          CASE(cancel_interrupts_a_member_that_its_submitter_runs), CASE(a_failure_can_cancel_the_rest),
          CASE(a_member_may_add_to_and_cancel_its_own_group), CASE(a_refused_task_is_no_member),
          CASE(free_waits_for_the_members_without_cancelling))
