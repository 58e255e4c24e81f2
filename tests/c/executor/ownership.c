// While submits race a shutdown, each accepted task ends exactly once, and each refused one is never touched.
#include "../support/fixtures.h"

enum { SUBMITTERS = 3, TASKS_EACH = 4000 };

typedef struct {
  tp_executor_t *pool;
  pthread_t thread;
  bool accepted[TASKS_EACH];
  atomic_int endings[TASKS_EACH];
} submitter_t;

static void end_task(void *endings) { atomic_fetch_add_explicit((atomic_int *)endings, 1, memory_order_relaxed); }

static void take_task(const tp_task_t *task, void *user) {
  (void)user;
  end_task(task->arg);
}

static tp_status_t submit_one(tp_executor_t *pool, const tp_task_t *task, int way) {
  if (way == 0) return tp_execute_timeout(pool, task, 20 * TP_MICROSECOND);
  if (way == 1) {
    size_t accepted;
    return tp_execute_batch(pool, task, 1, &accepted);
  }
  if (way == 2) {
    tp_future_t *future;
    tp_status_t status = tp_submit(pool, task, &future);
    tp_future_free(future);
    return status;
  }
  return tp_execute_task(pool, task);
}

static void submit_until_shut_down(void *arg) {
  submitter_t *submitter = arg;
  for (int i = 0; i < TASKS_EACH; i++) {
    tp_task_t task = {.run = end_task, .arg = &submitter->endings[i], .discard = end_task};
    tp_status_t status = submit_one(submitter->pool, &task, i % 16);
    if (status == TP_SHUT_DOWN) return;
    CHECK(status == TP_OK || status == TP_REJECTED || status == TP_TIMED_OUT);
    submitter->accepted[i] = status == TP_OK;
  }
}

static tp_executor_t *random_pool(uint64_t *seed) {
  static const uint64_t capacities[] = {0, 1, 16, 1000, TP_UNBOUNDED, TP_UNBOUNDED};
  tp_config_t config = sized_config(random_below(seed, 3), 3, capacities[random_below(seed, COUNT_OF(capacities))]);
  config.policy = POOL_POLICIES[random_below(seed, COUNT_OF(POOL_POLICIES))];
  config.growth = random_below(seed, 4) ? TP_GROWTH_QUEUE_FIRST : TP_GROWTH_THREADS_FIRST;
  return pool_from(&config);
}

static void race(uint64_t seed, tp_status_t (*stop)(tp_executor_t *pool)) {
  tp_executor_t *pool = random_pool(&seed);
  submitter_t *submitters = calloc(SUBMITTERS, sizeof *submitters);
  CHECK(submitters);
  for (submitter_t *each = submitters; each < submitters + SUBMITTERS; each++) {
    each->pool = pool;
    each->thread = start_thread(submit_until_shut_down, each);
  }
  uint64_t stop_after = random_below(&seed, 1000);
  WAIT_UNTIL(stats_of(pool).accepted + stats_of(pool).rejected >= stop_after);
  CHECK_OK(stop(pool));
  CHECK_OK(tp_await_termination(pool, PATIENCE));

  long accepted = 0;
  for (int i = 0; i < SUBMITTERS; i++) join_thread(submitters[i].thread);
  for (submitter_t *each = submitters; each < submitters + SUBMITTERS; each++) {
    for (int i = 0; i < TASKS_EACH; i++) {
      CHECK_EQ(each->endings[i], each->accepted[i]);
      accepted += each->accepted[i];
    }
  }
  CHECK_EQ(stats_of(pool).accepted, accepted);
  finish_pool(pool);
  free(submitters);
}

static void race_many_times(tp_status_t (*stop)(tp_executor_t *pool)) {
  for (uint64_t seed = 0; seed < (under_sanitizer() ? 60u : 300u); seed++) race(seed, stop);
}

static tp_status_t stop_and_take(tp_executor_t *pool) { return tp_shutdown_now(pool, take_task, NULL); }

static tp_status_t stop_and_discard(tp_executor_t *pool) { return tp_shutdown_now(pool, NULL, NULL); }

static void submits_race_shutdown(void) { race_many_times(tp_shutdown); }

static void submits_race_shutdown_now_with_hand_back(void) { race_many_times(stop_and_take); }

static void submits_race_shutdown_now_with_discard(void) { race_many_times(stop_and_discard); }

TEST_MAIN(CASE(submits_race_shutdown), CASE(submits_race_shutdown_now_with_hand_back),
          CASE(submits_race_shutdown_now_with_discard))
