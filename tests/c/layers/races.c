// Cancel against start, and free against completion. Arguments are freed the moment a wait allows, so that the
// sanitizers see any later touch.
#include "../support/fixtures.h"

typedef struct {
  int runs, discards;
} ending_t;

static void count_run(void *ending) { ((ending_t *)ending)->runs++; }

static void count_discard(void *ending) { ((ending_t *)ending)->discards++; }

static tp_task_t new_task(void) {
  ending_t *ending = calloc(1, sizeof *ending);
  CHECK(ending);
  return (tp_task_t){.run = count_run, .arg = ending, .discard = count_discard};
}

static void check_ended_once(void *arg, tp_status_t status) {
  ending_t *ending = arg;
  CHECK_EQ(ending->runs, status == TP_OK);
  CHECK_EQ(ending->discards, status == TP_CANCELLED);
  CHECK(status == TP_OK || status == TP_CANCELLED);
  free(ending);
}

// Moves the next call around within the few microseconds that a worker needs to start a task.
static void jitter(uint64_t *seed) {
  for (uint64_t until = now_ns() + random_below(seed, 3000); now_ns() < until;) continue;
}

static void cancel_races_with_start(void) {
  uint64_t seed = 1;
  tp_executor_t *pool = new_pool(2, 2, TP_UNBOUNDED);
  for (long round = 0; round < scaled(100000); round++) {
    tp_task_t task = new_task();
    tp_future_t *future = round % 4 ? future_of(pool, &task) : timer_of(pool, &task, random_below(&seed, 2000));
    jitter(&seed);
    tp_status_t cancel = tp_future_cancel(future), end = outcome_of(future);
    CHECK_STATUS(cancel, end == TP_CANCELLED ? TP_OK : TP_TOO_LATE);
    check_ended_once(task.arg, end);
  }
  finish_pool(pool);
}

static void a_groups_cancel_races_with_start(void) {
  uint64_t seed = 2;
  tp_executor_t *pool = new_pool(3, 3, TP_UNBOUNDED);
  for (long round = 0; round < scaled(20000); round++) {
    tp_group_t *group = group_of(pool, TP_GROUP_COLLECT);
    for (int i = 0; i < 5; i++) {
      tp_task_t task = new_task();
      CHECK_OK(tp_group_submit(group, &task, NULL));
    }
    jitter(&seed);
    tp_group_cancel(group);
    for (int i = 0; i < 5; i++) {
      tp_outcome_t outcome;
      CHECK_OK(tp_group_next(group, PATIENCE, &outcome));
      check_ended_once(outcome.arg, outcome.status);
    }
    tp_group_free(group);
  }
  finish_pool(pool);
}

enum { CONTESTED = 2000 };
static tp_future_t *contested[CONTESTED];
static atomic_int cancels_won;

static void cancel_them_all(void *unused) {
  (void)unused;
  for (int i = 0; i < CONTESTED; i++) cancels_won += tp_future_cancel(contested[i]) == TP_OK;
}

static void only_one_of_several_cancellers_wins(void) {
  probe_t probe = {0};
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  CHECK_OK(tp_pause(pool));
  for (int i = 0; i < CONTESTED; i++) contested[i] = future_of(pool, PROBE(&probe));
  pthread_t cancellers[3];
  for (size_t i = 0; i < COUNT_OF(cancellers); i++) cancellers[i] = start_thread(cancel_them_all, NULL);
  CHECK_OK(tp_resume(pool));
  for (size_t i = 0; i < COUNT_OF(cancellers); i++) join_thread(cancellers[i]);
  finish_pool(pool);
  for (int i = 0; i < CONTESTED; i++) tp_future_free(contested[i]);
  CHECK_PROBE(&probe, CONTESTED - cancels_won, cancels_won);
}

static void cancel_races_with_a_periodic_run(void) {
  uint64_t seed = 3;
  tp_executor_t *pool = new_pool(2, 2, TP_UNBOUNDED);
  for (long round = 0; round < scaled(10000); round++) {
    tp_task_t task = new_task();
    tp_future_t *future;
    CHECK_OK(tp_schedule_at_fixed_rate(pool, &task, 0, 1 + random_below(&seed, 5000), &future));
    if (round % 4 == 0) let_time_pass(random_below(&seed, 20000));
    jitter(&seed);
    tp_status_t cancel = tp_future_cancel(future);
    CHECK(cancel == TP_OK || cancel == TP_TOO_LATE);
    CHECK_STATUS(outcome_of(future), TP_CANCELLED);
    CHECK_EQ(((ending_t *)task.arg)->discards, 1);
    free(task.arg);
  }
  finish_pool(pool);
}

static void freeing_a_future_or_group_races_with_completion(void) {
  uint64_t seed = 4;
  tp_executor_t *pool = new_pool(2, 2, TP_UNBOUNDED);
  for (long round = 0; round < scaled(50000); round++) {
    tp_task_t task = new_task();
    tp_group_t *group = group_of(pool, round % 2 ? TP_GROUP_COLLECT : 0);
    tp_future_t *future;
    CHECK_OK(tp_group_submit(group, &task, &future));
    jitter(&seed);
    tp_future_free(future);
    tp_group_free(group);
    check_ended_once(task.arg, TP_OK);
  }
  finish_pool(pool);
}

static void cancel_future(void *future) {
  tp_status_t status = tp_future_cancel(future);
  CHECK(status == TP_OK || status == TP_TOO_LATE);
}

static void freeing_the_pool_races_with_a_cancel_and_a_timer(void) {
  uint64_t seed = 5;
  for (long round = 0; round < scaled(3000); round++) {
    tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
    tp_task_t task = new_task();
    tp_future_t *future = round % 2 ? future_of(pool, &task) : timer_of(pool, &task, random_below(&seed, 100000));
    pthread_t canceller = start_thread(cancel_future, future);
    jitter(&seed);
    tp_executor_free(pool);
    check_ended_once(task.arg, tp_future_wait(future, PATIENCE));
    join_thread(canceller);
    tp_future_free(future);
  }
}

TEST_MAIN(CASE(cancel_races_with_start), CASE(a_groups_cancel_races_with_start),
          CASE(only_one_of_several_cancellers_wins), CASE(cancel_races_with_a_periodic_run),
          CASE(freeing_a_future_or_group_races_with_completion), CASE(freeing_the_pool_races_with_a_cancel_and_a_timer))
