// Settings, statistics, pauses and shutdowns.
#include "stress.h"

uint64_t random_capacity(dice_t *dice) {
  return PICK(dice, uint64_t, 0, 1, 2, 7, 64, 5000, TP_UNBOUNDED, TP_UNBOUNDED);
}
uint64_t random_keep_alive(dice_t *dice) { return one_in(dice, 2) ? TP_FOREVER : 1 + short_time(dice); }

tp_policy_t random_policy(dice_t *dice) {
  return PICK(dice, tp_policy_t, TP_POLICY_ABORT, TP_POLICY_CALLER_RUNS, TP_POLICY_DISCARD, TP_POLICY_DISCARD_OLDEST,
              TP_POLICY_BLOCK);
}

void resize(caller_t *caller) {
  uint32_t max_threads = 1 + below(&caller->dice, this_round.worker_limit);
  CHECK_OK(tp_resize(this_round.pool, below(&caller->dice, max_threads + 1), max_threads));
}

static tp_status_t set_something(tp_executor_t *pool, dice_t *dice) {
  switch (below(dice, 4)) {
    case 0:
      return tp_set_keep_alive(pool, random_keep_alive(dice));
    case 1:
      return tp_set_core_timeout(pool, one_in(dice, 2));
    case 2:
      return tp_set_queue_capacity(pool, random_capacity(dice));
    default:
      return tp_set_policy(pool, random_policy(dice));
  }
}

void change_a_setting(caller_t *caller) { CHECK_OK(set_something(this_round.pool, &caller->dice)); }

void prestart(caller_t *caller) {
  uint32_t at_most = below(&caller->dice, 4), started = 0;
  EXPECT(tp_prestart(this_round.pool, at_most, &started), TP_OK, MISCHIEF);
  CHECK_LE(started, at_most);
}

void pause_the_pool(void) {
  if (EXPECT(tp_pause(this_round.pool), TP_OK, TP_SHUT_DOWN) == TP_SHUT_DOWN) CHECK(PEEK(this_round.shutdown_begun));
}

void pause_and_resume(caller_t *caller) {
  pause_the_pool();
  caller_t meanwhile = {
      .dice = split(&caller->dice), .standing = IN_HOOK, .actor = caller->actor, .depth = caller->depth};
  static _Thread_local int pauses_entered;
  if (pauses_entered++ == 0) {
    while (!one_in(&caller->dice, 3)) act(&meanwhile);
  }
  pauses_entered--;
  while (EXPECT(tp_resume(this_round.pool), TP_OK, MISCHIEF) != TP_OK) continue;
}

void read_stats(caller_t *caller) {
  tp_stats_t first = stats_of(this_round.pool);
  dawdle(&caller->dice);
  tp_stats_t then = stats_of(this_round.pool);
  CHECK_LE(first.state, then.state);
  CHECK_LE(first.completed, then.completed);
  CHECK_LE(first.discarded, then.discarded);
  CHECK_LE(first.rejected, then.rejected);
  CHECK_LE(then.core_threads, then.max_threads);
  CHECK_LE(then.threads, then.largest_threads);
  CHECK_LE(then.largest_threads, this_round.worker_limit);
  CHECK_LE(then.active_threads, this_round.worker_limit);
  // A count that has gone below zero.
  CHECK(then.queued <= 2 * MAX_JOBS && then.timers_pending <= 2 * MAX_JOBS);
}

void wait_for_the_pool(caller_t *caller) {
  tp_executor_t *pool = this_round.pool;
  if (tp_worker_index(pool) >= 0) {
    CHECK_STATUS(tp_wait_idle(pool, TP_FOREVER), TP_WOULD_DEADLOCK);
    CHECK_STATUS(tp_await_termination(pool, TP_FOREVER), TP_WOULD_DEADLOCK);
  } else if (caller->standing != ACTOR) {
    EXPECT(tp_wait_idle(pool, 0), TP_OK, TP_TIMED_OUT, TP_WOULD_DEADLOCK);
  } else if (tp_state(pool) >= TP_STATE_SHUTDOWN) {
    if (EXPECT(tp_await_termination(pool, patience_of(caller)), TP_OK, TP_TIMED_OUT) == TP_OK) {
      CHECK_EQ(PEEK(this_round.terminations), 1);
    }
  } else {
    EXPECT(tp_wait_idle(pool, patience_of(caller)), TP_OK, TP_TIMED_OUT);
  }
}

void shut_down(void) {
  POKE(this_round.shutdown_begun, true);
  while (EXPECT(tp_shutdown(this_round.pool), TP_OK, MISCHIEF) != TP_OK) continue;
  CHECK_GE(tp_state(this_round.pool), TP_STATE_SHUTDOWN);
}

void shut_down_now(caller_t *caller) {
  POKE(this_round.shutdown_begun, true);
  hand_back_t hand_back = {.priority = TP_PRIORITY_HIGH};
  CHECK_OK(tp_shutdown_now(this_round.pool, one_in(&caller->dice, 2) ? take_job : NULL, &hand_back));
  CHECK_GE(tp_state(this_round.pool), TP_STATE_STOP);
}

// Seldom at first, so that the pool has a life; freely afterwards, so that shutdowns race with each other.
void maybe_shut_down(caller_t *caller) {
  if (!one_in(&caller->dice, PEEK(this_round.shutdown_begun) ? 4 : 1 + this_round.steps / 8)) return;
  one_in(&caller->dice, 2) ? shut_down() : shut_down_now(caller);
}
