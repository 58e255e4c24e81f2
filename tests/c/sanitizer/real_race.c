// The library tells ThreadSanitizer of the orderings it promises and of no others, so a real race is still reported.
#include "../host/support/host.h"

typedef struct {
  tp_executor_t *pool;
  // Only ever relaxed, which orders nothing in ThreadSanitizer's eyes.
  atomic_int started, turns_taken;
  // On a line of its own: ThreadSanitizer remembers few accesses to each word.
  _Alignas(64) int contested;
  pthread_mutex_t *lock;
} contest_t;

static int relaxed(atomic_int *counter) { return atomic_load_explicit(counter, memory_order_relaxed); }
static int count_up(atomic_int *counter) { return atomic_fetch_add_explicit(counter, 1, memory_order_relaxed); }

static void write_contested(contest_t *contest) {
  if (contest->lock) pthread_mutex_lock(contest->lock);
  contest->contested++;
  if (contest->lock) pthread_mutex_unlock(contest->lock);
  count_up(&contest->turns_taken);
}

static void write_while_the_other_runs(void *arg) {
  contest_t *contest = arg;
  int turn = count_up(&contest->started);
  WAIT_UNTIL(relaxed(&contest->started) == 2 && relaxed(&contest->turns_taken) == turn);
  write_contested(contest);
  WAIT_UNTIL(relaxed(&contest->turns_taken) == 2);
}

static void overlapping_tasks(void *lock) {
  contest_t contest = {.pool = new_pool(2, 2, TP_UNBOUNDED), .lock = lock};
  for (int i = 0; i < 2; i++) CHECK_OK(tp_execute(contest.pool, write_while_the_other_runs, &contest));
  finish_pool(contest.pool);
}

static void write_once_both_workers_are_taken(void *arg) {
  contest_t *contest = arg;
  WAIT_UNTIL(relaxed(&contest->started) == 1);
  write_contested(contest);
}

static void occupy_this_worker(void *arg) {
  contest_t *contest = arg;
  count_up(&contest->started);
  WAIT_UNTIL(relaxed(&contest->turns_taken) == 2);
}

static void wait_for_the_first_to_end(void *arg) {
  contest_t *contest = arg;
  count_up(&contest->started);
  WAIT_UNTIL(relaxed(&contest->started) == 2);
}

static void write_second(void *contest) { write_contested(contest); }

// The first writer has ended before the second is taken from the queue, by the other worker. An annotation that chained
// each task to the next would hide this race.
static void successive_tasks(void *lock) {
  contest_t contest = {.pool = new_pool(2, 2, TP_UNBOUNDED), .lock = lock};
  tp_task_fn in_order[] = {write_once_both_workers_are_taken, wait_for_the_first_to_end, occupy_this_worker,
                           write_second};
  for (size_t i = 0; i < COUNT_OF(in_order); i++) CHECK_OK(tp_execute(contest.pool, in_order[i], &contest));
  finish_pool(contest.pool);
}

static void check_reported_unless_locked(void (*program)(void *lock)) {
  char report[16384];
  pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  int end = run_in_child_capturing(program, &lock, report, sizeof report);
  CHECK_TEXT(report, "");
  CHECK_EQ(end, 0);

  run_in_child_capturing(program, NULL, report, sizeof report);
  CHECK_CONTAINS(report, "ThreadSanitizer: data race");
  CHECK_CONTAINS(report, "write_contested");
}

static void between_overlapping_tasks(void) { check_reported_unless_locked(overlapping_tasks); }
static void between_successive_tasks_on_two_workers(void) { check_reported_unless_locked(successive_tasks); }

TEST_MAIN(CASE(between_overlapping_tasks), CASE(between_successive_tasks_on_two_workers))
