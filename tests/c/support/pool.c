#include "harness.h"

tp_config_t sized_config(uint32_t core_threads, uint32_t max_threads, uint64_t queue_capacity) {
  tp_config_t config;
  tp_config_init(&config, sizeof config);
  config.core_threads = core_threads;
  config.max_threads = max_threads;
  config.queue_capacity = queue_capacity;
  return config;
}

tp_executor_t *pool_from(const tp_config_t *config) {
  tp_executor_t *pool;
  CHECK_OK(tp_executor_new(config, &pool));
  return pool;
}

tp_executor_t *new_pool(uint32_t core_threads, uint32_t max_threads, uint64_t queue_capacity) {
  tp_config_t config = sized_config(core_threads, max_threads, queue_capacity);
  return pool_from(&config);
}

void hold_workers(tp_executor_t *pool, gate_t *gate, int count) {
  int before = gate_arrivals(gate);
  for (int i = 1; i <= count; i++) {
    CHECK_OK(tp_execute(pool, gate_pass, gate));
    gate_await(gate, before + i);
  }
}

tp_stats_t stats_of(const tp_executor_t *pool) {
  tp_stats_t stats;
  CHECK_OK(tp_get_stats(pool, &stats, sizeof stats));
  return stats;
}

static int64_t unaccounted_tasks(const tp_executor_t *pool) {
  tp_stats_t stats = stats_of(pool);
  uint64_t ended = stats.completed + stats.caller_ran + stats.discarded + stats.handed_back;
  return (int64_t)(stats.accepted - ended - stats.queued - stats.timers_pending - stats.active_threads);
}

void check_stats_sum(const tp_executor_t *pool) { WAIT_UNTIL_EQ(unaccounted_tasks(pool), 0); }

void finish_pool(tp_executor_t *pool) {
  CHECK_OK(tp_shutdown(pool));
  CHECK_OK(tp_await_termination(pool, PATIENCE));
  tp_stats_t stats = stats_of(pool);
  CHECK_EQ(stats.queued + stats.timers_pending + stats.active_threads, 0);
  CHECK_EQ(unaccounted_tasks(pool), 0);
  tp_executor_free(pool);
}
