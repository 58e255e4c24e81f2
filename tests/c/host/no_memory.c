// When the host has taken the last byte, calls fail with TP_NO_MEMORY or carry on, and none aborts.
#define _GNU_SOURCE
#include <malloc.h>

#include "support/host.h"

enum { CALLERS = 4, CALLS = 100000 };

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

typedef struct {
  jam_t jam;
  tp_future_t *timer;
  gate_t start;
} starved_t;

// Threads that meet on a lock for the first time must not need memory to wait for it.
static void contend(void *arg) {
  starved_t *starved = arg;
  gate_pass(&starved->start);
  for (int i = 0; i < CALLS; i++) {
    tp_outcome_t outcome;
    CHECK_STATUS(tp_group_next(starved->jam.group, 0, &outcome), TP_TIMED_OUT);
    CHECK_OK(tp_set_keep_alive(starved->jam.pool, TP_SECOND + i));
    CHECK_EQ(stats_of(starved->jam.pool).timers_pending, 1);
  }
}

static void wait_cancel_and_free(void *unused) {
  // With one arena, no thread has memory of its own left.
  CHECK(mallopt(M_ARENA_MAX, 1));
  starved_t starved = {.start = GATE_CLOSED};
  jam_start(&starved.jam);
  starved.timer = timer_of(starved.jam.pool, TASK(do_nothing, unused), TP_FOREVER);
  pthread_t callers[CALLERS];
  for (int i = 0; i < CALLERS; i++) callers[i] = start_thread(contend, &starved);
  await_rest();

  void *memory = take_all_memory();
  tp_group_t *group;
  CHECK_STATUS(tp_group_new(starved.jam.pool, 0, &group), TP_NO_MEMORY);
  gate_open(&starved.start);
  for (int i = 0; i < CALLERS; i++) join_thread(callers[i]);
  CHECK_STATUS(tp_future_wait(starved.jam.future, BRIEFLY), TP_TIMED_OUT);
  CHECK_OK(tp_future_cancel(starved.timer));
  CHECK_STATUS(outcome_of(starved.timer), TP_CANCELLED);
  jam_finish(&starved.jam);
  give_back(memory);
}

static void waits_cancels_and_frees_need_none(void) { CHECK_EQ(run_in_child(wait_cancel_and_free, NULL), 0); }

TEST_MAIN(CASE(a_new_pool_is_refused), CASE(waits_cancels_and_frees_need_none))
