// Making pools, bringing them into a known state, and reading their statistics.
#ifndef TESTS_POOL_H
#define TESTS_POOL_H

#include "gate.h"
#include "waiting.h"

// The defaults, with these sizes.
tp_config_t sized_config(uint32_t core_threads, uint32_t max_threads, uint64_t queue_capacity);
tp_executor_t *pool_from(const tp_config_t *config);
tp_executor_t *new_pool(uint32_t core_threads, uint32_t max_threads, uint64_t queue_capacity);

// Submits `count` tasks that wait at the gate, and returns once they all do.
void hold_workers(tp_executor_t *pool, gate_t *gate, int count);

tp_stats_t stats_of(const tp_executor_t *pool);
#define WAIT_FOR_STAT(pool, field, expected) WAIT_UNTIL_EQ(stats_of(pool).field, expected)

// Waits for the statistics to account for every accepted task, as they must once the pool is at rest.
// Each active thread counts as one running task.
void check_stats_sum(const tp_executor_t *pool);
// Shuts down, awaits termination, checks the statistics' sum, and frees.
void finish_pool(tp_executor_t *pool);

#endif
