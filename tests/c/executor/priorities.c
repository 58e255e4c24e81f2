// Three strict priorities that share one capacity.
#include "../support/fixtures.h"

static tp_executor_t *pool_with_mixed_queue(gate_t *gate, tp_policy_t policy) {
  tp_executor_t *pool = held_pool(gate, 6, policy);
  CHECK_OK(tp_execute_task(pool, NOTE("normal1")));
  CHECK_OK(tp_execute_task(pool, NOTE_AT("low1", TP_PRIORITY_LOW)));
  CHECK_OK(tp_execute_task(pool, NOTE_AT("high1", TP_PRIORITY_HIGH)));
  CHECK_OK(tp_execute_task(pool, NOTE_AT("low2", TP_PRIORITY_LOW)));
  CHECK_OK(tp_execute_task(pool, NOTE_AT("high2", TP_PRIORITY_HIGH)));
  CHECK_OK(tp_execute(pool, note_run, "normal2"));
  return pool;
}

static void higher_runs_first_and_equals_keep_their_order(void) {
  gate_t gate = GATE_CLOSED;
  open_and_finish(&gate, pool_with_mixed_queue(&gate, TP_POLICY_ABORT));
  CHECK_NOTES("high1 high2 normal1 normal2 low1 low2");
}

static void all_priorities_share_one_capacity(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = pool_with_mixed_queue(&gate, TP_POLICY_ABORT);
  CHECK_EQ(stats_of(pool).queued, 6);
  for (int32_t level = TP_PRIORITY_LOW; level <= TP_PRIORITY_HIGH; level++) {
    CHECK_STATUS(tp_execute_task(pool, NOTE_AT("extra", level)), TP_REJECTED);
  }
  open_and_finish(&gate, pool);
  CHECK_NOTES("high1 high2 normal1 normal2 low1 low2");
}

static void shutdown_now_hands_back_high_priority_first(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = pool_with_mixed_queue(&gate, TP_POLICY_ABORT);
  CHECK_OK(tp_shutdown_now(pool, note_hand_back, NULL));
  open_and_finish(&gate, pool);
  CHECK_NOTES("^high1 ^high2 ^normal1 ^normal2 ^low1 ^low2");
}

static void discard_oldest_takes_the_lowest_and_never_a_higher_one(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = pool_with_mixed_queue(&gate, TP_POLICY_DISCARD_OLDEST);
  CHECK_OK(tp_execute_task(pool, NOTE_AT("high3", TP_PRIORITY_HIGH)));
  CHECK_OK(tp_execute_task(pool, NOTE("normal3")));
  CHECK_NOTES("~low1 ~low2");
  CHECK_OK(tp_execute_task(pool, NOTE_AT("low3", TP_PRIORITY_LOW)));
  CHECK_NOTES("~low3");
  CHECK_OK(tp_execute_task(pool, NOTE("normal4")));
  CHECK_NOTES("~normal1");
  open_and_finish(&gate, pool);
  CHECK_NOTES("high1 high2 high3 normal2 normal3 normal4");
}

static void futures_groups_and_timers_have_priorities(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  tp_group_t *group = group_of(pool, 0);
  CHECK_OK(tp_group_submit(group, NOTE_AT("member", TP_PRIORITY_LOW), NULL));
  CHECK_OK(tp_execute_task(pool, NOTE("plain")));
  tp_future_free(future_of(pool, NOTE_AT("future", TP_PRIORITY_HIGH)));
  CHECK_OK(tp_schedule(pool, NOTE_AT("timer", TP_PRIORITY_HIGH), 0, NULL));
  WAIT_FOR_STAT(pool, queued, 4);
  open_and_finish(&gate, pool);
  tp_group_free(group);
  CHECK_NOTES("future timer plain member");
}

static uintptr_t last_rank;

static void check_rank(void *rank) {
  CHECK_GT((uintptr_t)rank, last_rank);
  last_rank = (uintptr_t)rank;
}

static void a_long_random_backlog_runs_by_priority_then_age(void) {
  enum { TASKS = 50000 };
  gate_t gate = GATE_CLOSED;
  uint64_t seed = 1;
  tp_executor_t *pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  for (uintptr_t age = 1; age <= TASKS; age++) {
    uint32_t below_high = random_below(&seed, 3);
    tp_task_t task = {.run = check_rank,
                      .arg = (void *)(below_high * TASKS + age),
                      .priority = TP_PRIORITY_HIGH - (int32_t)below_high};
    CHECK_OK(tp_execute_task(pool, &task));
  }
  gate_open(&gate);
  WAIT_FOR_STAT(pool, completed, TASKS + 1);
  finish_pool(pool);
}

TEST_MAIN(CASE(higher_runs_first_and_equals_keep_their_order), CASE(all_priorities_share_one_capacity),
          CASE(shutdown_now_hands_back_high_priority_first),
          CASE(discard_oldest_takes_the_lowest_and_never_a_higher_one), CASE(futures_groups_and_timers_have_priorities),
          CASE(a_long_random_backlog_runs_by_priority_then_age))
