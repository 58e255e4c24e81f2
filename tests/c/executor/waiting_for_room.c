// TP_POLICY_BLOCK and the timed submits.
#include "../support/fixtures.h"

static tp_executor_t *full_pool(gate_t *gate, tp_policy_t policy) {
  tp_executor_t *pool = held_pool(gate, 1, policy);
  CHECK_OK(tp_execute_task(pool, NOTE("queued")));
  return pool;
}

static void blocked_submitters_are_served_first_come_first(void) {
  for (uint64_t capacity = 0; capacity <= 1; capacity++) {
    tp_task_t tasks[] = {*NOTE("1"), *NOTE("2"), *NOTE("3"), *NOTE("4"), *NOTE("5")};
    call_t *submitters[COUNT_OF(tasks)];
    gate_t gate = GATE_CLOSED;
    tp_executor_t *pool = held_pool(&gate, capacity, TP_POLICY_BLOCK);
    execute_times(pool, TASK(do_nothing, NULL), (long)capacity);
    for (size_t i = 0; i < COUNT_OF(tasks); i++) {
      submitters[i] = BLOCK_IN(i % 2 ? call_execute_timeout : call_execute, .pool = pool, .task = &tasks[i]);
    }
    gate_open(&gate);
    CHECK_OK(tp_execute_task(pool, NOTE("newcomer")));
    for (size_t i = 0; i < COUNT_OF(tasks); i++) CHECK_OK(result_of(submitters[i]));
    finish_pool(pool);
    CHECK_NOTES("1 2 3 4 5 newcomer");
  }
}

static void one_free_place_releases_one_submitter(void) {
  gate_t first = GATE_CLOSED, second = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&first, 100, TP_POLICY_BLOCK);
  execute_times(pool, TASK(gate_pass, &second), 100);
  call_t *early = BLOCK_IN(call_execute, .pool = pool, .task = NOTE("early"));
  call_t *late = BLOCK_IN(call_execute, .pool = pool, .task = NOTE("late"));
  gate_open(&first);
  CHECK_OK(result_of(early));
  CHECK(is_still_blocked(late));
  CHECK_EQ(stats_of(pool).queued, 100);
  gate_open(&second);
  CHECK_OK(result_of(late));
  finish_pool(pool);
  CHECK_NOTES("early late");
}

static void a_higher_capacity_or_max_or_a_cancel_makes_room(void) {
  gate_t gate = GATE_CLOSED;
  const tp_task_t *task = TASK(gate_pass, &gate);
  tp_executor_t *pool = held_pool(&gate, 1, TP_POLICY_BLOCK);
  tp_future_t *future = future_of(pool, task);

  call_t *submitter = BLOCK_IN(call_execute, .pool = pool, .task = task);
  CHECK_OK(tp_future_cancel(future));
  CHECK_OK(result_of(submitter));

  submitter = BLOCK_IN(call_execute, .pool = pool, .task = task);
  CHECK_OK(tp_set_queue_capacity(pool, 2));
  CHECK_OK(result_of(submitter));

  submitter = BLOCK_IN(call_execute, .pool = pool, .task = task);
  CHECK_OK(tp_resize(pool, 1, 2));
  CHECK_OK(result_of(submitter));
  tp_future_free(future);
  open_and_finish(&gate, pool);
  CHECK_EQ(gate_arrivals(&gate), 4);
}

static void either_shutdown_releases_every_blocked_submitter(void) {
  for (int now = 0; now <= 1; now++) {
    gate_t gate = GATE_CLOSED;
    tp_executor_t *pool = full_pool(&gate, TP_POLICY_BLOCK);
    call_t *blocked = BLOCK_IN(call_execute, .pool = pool, .task = NOTE("blocked"));
    call_t *timed = BLOCK_IN(call_execute_timeout, .pool = pool, .task = NOTE("timed"));
    CHECK_OK(now ? tp_shutdown_now(pool, NULL, NULL) : tp_shutdown(pool));
    CHECK_STATUS(result_of(blocked), TP_SHUT_DOWN);
    CHECK_STATUS(result_of(timed), TP_SHUT_DOWN);
    CHECK_EQ(stats_of(pool).rejected, 2);
    open_and_finish(&gate, pool);
    CHECK_NOTES(now ? "~queued" : "queued");
  }
}

static void overfill_own_pool(void *pool) {
  CHECK_OK(tp_execute_task(pool, NOTE("queued")));
  CHECK_OK(tp_execute_task(pool, NOTE("inline")));
  CHECK_EQ(stats_of(pool).caller_ran, 1);
}

static void a_worker_runs_the_task_instead_of_blocking(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  CHECK_OK(tp_set_policy(pool, TP_POLICY_BLOCK));
  run_on_worker(pool, overfill_own_pool, pool);
  finish_pool(pool);
  CHECK_NOTES("inline queued");
}

static void submit_new(void *pool) { CHECK_OK(tp_execute_task(pool, NOTE("new"))); }

static void a_worker_of_another_pool_does_block(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = full_pool(&gate, TP_POLICY_BLOCK), *other = new_pool(1, 1, 1);
  CHECK_OK(tp_execute(other, submit_new, pool));
  await_rest();
  gate_open(&gate);
  finish_pool(other);
  finish_pool(pool);
  CHECK_NOTES("queued new");
}

static void timed_submits_ignore_the_policy(void) {
  for (size_t i = 0; i < COUNT_OF(POOL_POLICIES); i++) {
    gate_t gate = GATE_CLOSED;
    tp_executor_t *pool = full_pool(&gate, POOL_POLICIES[i]);
    tp_group_t *group = group_of(pool, 0);
    tp_future_t *future;
    for (uint64_t timeout = 0; timeout <= BRIEFLY; timeout += BRIEFLY) {
      CHECK_TIMES_OUT(tp_execute_timeout(pool, NOTE("plain"), timeout), timeout);
      CHECK_TIMES_OUT(tp_submit_timeout(pool, NOTE("future"), timeout, &future), timeout);
      CHECK_TIMES_OUT(tp_group_submit_timeout(group, NOTE("member"), timeout, NULL), timeout);
    }
    CHECK_OK(tp_group_wait(group, 0));
    tp_group_free(group);
    open_and_finish(&gate, pool);
    CHECK_NOTES("queued");
  }
}

static void one_try_succeeds_when_there_is_room(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = new_pool(1, 2, 1);
  for (int i = 0; i < 3; i++) CHECK_OK(tp_execute_timeout(pool, TASK(gate_pass, &gate), 0));
  CHECK_EQ(stats_of(pool).threads, 2);
  CHECK_EQ(stats_of(pool).rejected, 0);
  open_and_finish(&gate, pool);
}

static void a_submitter_that_gives_up_does_not_hold_up_the_line(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = full_pool(&gate, TP_POLICY_ABORT);
  call_t *before = BLOCK_IN(call_execute_timeout, .pool = pool, .task = NOTE("before"));
  CHECK_STATUS(tp_execute_timeout(pool, NOTE("quitter"), BRIEFLY), TP_TIMED_OUT);
  call_t *after = BLOCK_IN(call_execute_timeout, .pool = pool, .task = NOTE("after"));
  gate_open(&gate);
  CHECK_OK(result_of(before));
  CHECK_OK(result_of(after));
  CHECK_EQ(stats_of(pool).rejected, 3);
  finish_pool(pool);
  CHECK_NOTES("queued before after");
}

static tp_status_t submit_with_huge_timeout(call_t *call) {
  return tp_execute_timeout(call->pool, call->task, TP_FOREVER - 1);
}

static void a_huge_timeout_saturates(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = full_pool(&gate, TP_POLICY_ABORT);
  call_t *submitter = BLOCK_IN(submit_with_huge_timeout, .pool = pool, .task = NOTE("patient"));
  gate_open(&gate);
  CHECK_OK(result_of(submitter));
  finish_pool(pool);
  CHECK_NOTES("queued patient");
}

static void timed_submits_of_futures_and_members_get_their_turn(void) {
  probe_t probe = {0};
  tp_executor_t *pool = new_pool(1, 1, 0);
  tp_group_t *group = group_of(pool, 0);
  for (int i = 0; i < 200; i++) {
    tp_future_t *future;
    CHECK_OK(tp_group_submit_timeout(group, PROBE(&probe), PATIENCE, NULL));
    CHECK_OK(tp_submit_timeout(pool, PROBE(&probe), PATIENCE, &future));
    CHECK_OK(outcome_of(future));
  }
  CHECK_OK(tp_group_wait(group, PATIENCE));
  CHECK_PROBE(&probe, 400, 0);
  tp_group_free(group);
  finish_pool(pool);
}

TEST_MAIN(CASE(blocked_submitters_are_served_first_come_first), CASE(one_free_place_releases_one_submitter),
          CASE(a_higher_capacity_or_max_or_a_cancel_makes_room), CASE(either_shutdown_releases_every_blocked_submitter),
          CASE(a_worker_runs_the_task_instead_of_blocking), CASE(a_worker_of_another_pool_does_block),
          CASE(timed_submits_ignore_the_policy), CASE(one_try_succeeds_when_there_is_room),
          CASE(a_submitter_that_gives_up_does_not_hold_up_the_line), CASE(a_huge_timeout_saturates),
          CASE(timed_submits_of_futures_and_members_get_their_turn))
