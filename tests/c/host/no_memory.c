// When the host has taken the last byte, calls fail with TP_NO_MEMORY or carry on, and none aborts.
#include "support/host.h"

// The blocks are chained through their first word.
static void *take_all_memory(void) {
  limit_address_space(0);
  void *chain = NULL;
  for (size_t size = MEBIBYTE; size >= sizeof chain; size = size > 1024 ? size / 2 : size - sizeof chain) {
    for (void **block; (block = malloc(size)); chain = block) *block = chain;
  }
  return chain;
}

static void give_back(void *chain) {
  while (chain) {
    void *next = *(void **)chain;
    free(chain);
    chain = next;
  }
}

static void make_pools(void *unused) {
  (void)unused;
  tp_config_t sized = sized_config(2, 2, TP_UNBOUNDED);
  tp_executor_t *pool;
  void *memory = take_all_memory();
  CHECK_STATUS(tp_executor_new(&sized, &pool), TP_NO_MEMORY);
  CHECK_STATUS(tp_executor_new(NULL, &pool), TP_NO_MEMORY);
  CHECK(pool == NULL);
  give_back(memory);
}

static void a_new_pool_is_refused(void) { CHECK_EQ(run_in_child(make_pools, NULL), 0); }

static void wait_cancel_and_free(void *unused) {
  jam_t jam;
  jam_start(&jam);
  tp_future_t *timer = timer_of(jam.pool, TASK(do_nothing, unused), TP_FOREVER);
  await_rest();

  void *memory = take_all_memory();
  tp_group_t *group;
  CHECK_STATUS(tp_group_new(jam.pool, 0, &group), TP_NO_MEMORY);
  CHECK_STATUS(tp_future_wait(jam.future, BRIEFLY), TP_TIMED_OUT);
  CHECK_STATUS(tp_wait_idle(jam.pool, BRIEFLY), TP_TIMED_OUT);
  CHECK_OK(tp_future_cancel(timer));
  CHECK_STATUS(outcome_of(timer), TP_CANCELLED);
  jam_finish(&jam);
  give_back(memory);
}

static void waits_cancels_and_frees_need_none(void) { CHECK_EQ(run_in_child(wait_cancel_and_free, NULL), 0); }

static _Thread_local gate_t *before_creating;

int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *arg);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *arg) {
  if (before_creating) gate_pass(before_creating);
  return __real_pthread_create(thread, attributes, start, arg);
}

typedef struct {
  tp_executor_t *pool;
  gate_t creating, starved;
} contest_t;

static void start_a_worker_slowly(void *arg) {
  contest_t *contest = arg;
  before_creating = &contest->creating;
  CHECK_STATUS(tp_prestart(contest->pool, 1, NULL), TP_NO_THREAD);
}

static void starve_and_start_a_worker(void *arg) {
  contest_t *contest = arg;
  void *memory = take_all_memory();
  gate_open(&contest->starved);
  CHECK_NE(tp_prestart(contest->pool, 1, NULL), TP_OK);
  give_back(memory);
}

// One thread is held while it starts a worker, so the other has to wait its turn.
static void contend_for_a_lock(void *unused) {
  (void)unused;
  tp_config_t config = sized_config(2, 2, TP_UNBOUNDED);
  config.stack_size = 1024 * MEBIBYTE;  // more than any memory given back
  contest_t contest = {pool_from(&config), GATE_CLOSED, GATE_CLOSED};
  pthread_t holder = start_thread(start_a_worker_slowly, &contest);
  gate_await(&contest.creating, 1);
  pthread_t waiter = start_thread(starve_and_start_a_worker, &contest);
  gate_pass(&contest.starved);
  let_time_pass(20 * BRIEFLY);
  gate_open(&contest.creating);
  join_thread(waiter);
  join_thread(holder);
  finish_pool(contest.pool);
}

static void waiting_for_a_lock_needs_none(void) { CHECK_EQ(run_in_child(contend_for_a_lock, NULL), 0); }

TEST_MAIN(CASE(a_new_pool_is_refused), CASE(waits_cancels_and_frees_need_none), CASE(waiting_for_a_lock_needs_none))
