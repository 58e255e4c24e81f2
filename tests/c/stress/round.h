// One pool, from its creation to its end.
#ifndef TESTS_STRESS_ROUND_H
#define TESTS_STRESS_ROUND_H

#include "ledger.h"

enum { MAX_WORKERS = 6, SHARED_FUTURES = 16, CALM = 1 << 20 };

typedef struct {
  job_t *job;
  _Atomic(tp_future_t *) future;
} shared_future_t;

typedef struct {
  uint64_t seed;
  tp_config_t config;
  tp_executor_t *pool;
  uint32_t worker_limit;  // no resize exceeds it; with 1, tasks run in queue order
  // The actions of this round, a bit each. A round that leaves most out stays on the fast paths and digs deeper.
  uint64_t repertoire;
  int actors, steps;
  bool mixes_priorities;
  int nesting_odds;  // one task in so many makes calls of its own

  // Any thread may use these, and they outlive the pool.
  tp_group_t *shared_group, *collecting_group;
  shared_future_t shared_futures[SHARED_FUTURES];
  atomic_int shared_future_count, outcomes_due, outcomes_collected;

  atomic_bool shutdown_begun;  // set before any call that shuts down
  atomic_bool free_begun;
  atomic_int callbacks_acting;  // plus CALM, once tasks and hooks are to make no more calls of their own
  atomic_int terminations;
  order_t order_of_runs;
  bool index_taken[MAX_WORKERS];
} round_t;

extern round_t this_round;

void free_the_pool(void);
// Returns the number of tasks submitted.
int play_round(uint64_t seed);

#endif
