// A paused pool lets running tasks finish and starts none.
#include "../support/fixtures.h"

static void running_tasks_finish_and_queued_ones_wait(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  CHECK_OK(tp_execute_task(pool, NOTE("before")));
  CHECK_OK(tp_pause(pool));
  gate_open(&gate);
  WAIT_FOR_STAT(pool, completed, 1);
  CHECK_OK(tp_execute_task(pool, NOTE("during")));
  await_rest();
  CHECK_NOTES("");
  CHECK_EQ(tp_state(pool), TP_STATE_RUNNING);
  CHECK_OK(tp_resume(pool));
  CHECK_OK(tp_wait_idle(pool, PATIENCE));
  CHECK_NOTES("before during");
  finish_pool(pool);
}

static void submits_only_enqueue_or_meet_the_policy(void) {
  for (long capacity = 0; capacity <= 3; capacity += 3) {
    probe_t probe = {0};
    tp_executor_t *pool = new_pool(2, 4, (uint64_t)capacity);
    CHECK_OK(tp_prestart(pool, 1, NULL));
    await_rest();
    CHECK_OK(tp_pause(pool));
    execute_times(pool, PROBE(&probe), capacity);
    CHECK_STATUS(tp_execute_task(pool, PROBE(&probe)), TP_REJECTED);
    await_rest();
    CHECK_EQ(stats_of(pool).threads, 1);
    CHECK_PROBE(&probe, 0, 0);
    finish_pool(pool);
    CHECK_PROBE(&probe, capacity, 0);
  }
}

static void resume_starts_the_missing_threads(void) {
  for (int core = 0; core <= 3; core += 3) {
    gate_t gate = GATE_CLOSED;
    tp_executor_t *pool = new_pool((uint32_t)core, 4, TP_UNBOUNDED);
    CHECK_OK(tp_pause(pool));
    execute_times(pool, TASK(gate_pass, &gate), 6);
    CHECK_EQ(stats_of(pool).threads, 0);
    CHECK_OK(tp_resume(pool));
    await_rest();
    CHECK_EQ(gate_arrivals(&gate), core ? core : 1);
    open_and_finish(&gate, pool);
  }
}

static void resume_grows_a_threads_first_pool_to_max(void) {
  gate_t gate = GATE_CLOSED;
  tp_config_t config = sized_config(1, 4, TP_UNBOUNDED);
  config.growth = TP_GROWTH_THREADS_FIRST;
  tp_executor_t *pool = pool_from(&config);
  CHECK_OK(tp_pause(pool));
  execute_times(pool, TASK(gate_pass, &gate), 6);
  CHECK_OK(tp_resume(pool));
  await_rest();
  CHECK_EQ(gate_arrivals(&gate), 4);
  open_and_finish(&gate, pool);
}

static void wait_idle_and_blocked_submitters_wait_for_the_resume(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  CHECK_OK(tp_pause(pool));
  CHECK_OK(tp_execute_task(pool, NOTE("queued")));
  call_t *waiter = BLOCK_IN(call_wait_idle, .pool = pool);
  call_t *submitter = BLOCK_IN(call_execute_timeout, .pool = pool, .task = NOTE("blocked"));
  CHECK_OK(tp_resume(pool));
  CHECK_OK(result_of(waiter));
  CHECK_OK(result_of(submitter));
  finish_pool(pool);
  CHECK_NOTES("queued blocked");
}

static void pauses_do_not_nest(void) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  CHECK_OK(tp_resume(pool));
  CHECK_OK(tp_pause(pool));
  CHECK_OK(tp_pause(pool));
  CHECK_OK(tp_resume(pool));
  run_on_worker(pool, do_nothing, NULL);
  finish_pool(pool);
}

static void work_outlives_the_keep_alive_of_a_paused_pool(void) {
  tp_executor_t *pool = new_pool(0, 1, TP_UNBOUNDED);
  run_on_worker(pool, do_nothing, NULL);
  CHECK_OK(tp_pause(pool));
  tp_future_t *future = future_of(pool, NOTE("kept"));
  CHECK_OK(tp_set_keep_alive(pool, TP_MILLISECOND));
  CHECK_STATUS(tp_future_wait(future, 2 * BRIEFLY), TP_TIMED_OUT);
  CHECK_OK(tp_resume(pool));
  CHECK_OK(outcome_of(future));
  finish_pool(pool);
  CHECK_NOTES("kept");
}

static void a_due_timer_waits_for_the_resume(void) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  CHECK_OK(tp_pause(pool));
  tp_future_t *timer = timer_of(pool, NOTE("timer"), TP_MILLISECOND);
  WAIT_FOR_STAT(pool, queued, 1);
  await_rest();
  CHECK_NOTES("");
  CHECK_OK(tp_resume(pool));
  CHECK_OK(outcome_of(timer));
  finish_pool(pool);
  CHECK_NOTES("timer");
}

static void each_way_to_stop_ends_a_paused_pool(void) {
  tp_executor_t *pools[3];
  for (size_t i = 0; i < COUNT_OF(pools); i++) {
    pools[i] = new_pool(1, 1, TP_UNBOUNDED);
    CHECK_OK(tp_pause(pools[i]));
    CHECK_OK(tp_execute_task(pools[i], NOTE("task")));
  }
  finish_pool(pools[0]);
  tp_executor_free(pools[1]);
  CHECK_OK(tp_shutdown_now(pools[2], note_hand_back, NULL));
  finish_pool(pools[2]);
  CHECK_NOTES("task task ^task");
}

static void a_pause_after_shutdown_cannot_hold_up_termination(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  CHECK_OK(tp_execute_task(pool, NOTE("queued")));
  CHECK_OK(tp_shutdown(pool));
  CHECK_STATUS(tp_pause(pool), TP_SHUT_DOWN);
  gate_open(&gate);
  CHECK_OK(tp_await_termination(pool, PATIENCE));
  finish_pool(pool);
  CHECK_NOTES("queued");
}

TEST_MAIN(CASE(running_tasks_finish_and_queued_ones_wait), CASE(submits_only_enqueue_or_meet_the_policy),
          CASE(resume_starts_the_missing_threads), CASE(resume_grows_a_threads_first_pool_to_max),
          CASE(wait_idle_and_blocked_submitters_wait_for_the_resume), CASE(pauses_do_not_nest),
          CASE(work_outlives_the_keep_alive_of_a_paused_pool), CASE(a_due_timer_waits_for_the_resume),
          CASE(each_way_to_stop_ends_a_paused_pool), CASE(a_pause_after_shutdown_cannot_hold_up_termination))
