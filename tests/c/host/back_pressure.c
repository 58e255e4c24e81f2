// A submitter that TP_POLICY_BLOCK has put to sleep always wakes.
#include "support/host.h"

enum { SUBMITTERS = 4 };

typedef struct {
  tp_executor_t *pool;
  long tasks_each;
  probe_t probe;
  atomic_long accepted;
} load_t;

static tp_executor_t *blocking_pool(uint32_t threads, uint64_t capacity) {
  tp_config_t config = sized_config(threads, threads, capacity);
  config.policy = TP_POLICY_BLOCK;
  return pool_from(&config);
}

static void submit_until_shut_down(void *arg) {
  load_t *load = arg;
  for (long i = 0; i < load->tasks_each; i++) {
    tp_status_t status = tp_execute_task(load->pool, PROBE(&load->probe));
    if (status == TP_SHUT_DOWN) return;
    CHECK_OK(status);
    load->accepted++;
  }
}

static void check_all_get_through(uint32_t threads, uint64_t capacity, int submitters) {
  load_t load = {.pool = blocking_pool(threads, capacity), .tasks_each = scaled(40000) / submitters};
  run_on_threads(submitters, submit_until_shut_down, &load);
  finish_pool(load.pool);
  CHECK_PROBE(&load.probe, submitters * load.tasks_each, 0);
}

static void a_hundred_workers_behind_a_queue_of_five(void) {
  check_all_get_through(100, 5, 1);
  check_all_get_through(100, 5, SUBMITTERS);
}

static void one_worker_behind_a_queue_of_one(void) { check_all_get_through(1, 1, SUBMITTERS); }
static void two_workers_behind_no_queue(void) { check_all_get_through(2, 0, SUBMITTERS); }

static void shutdown_racing_with_submitters_strands_none(void) {
  unsigned seed = 1;
  for (long round = 0; round < scaled(1000); round++) {
    load_t load = {.pool = blocking_pool(1, round % 3), .tasks_each = INT32_MAX};
    pthread_t submitters[SUBMITTERS];
    for (int i = 0; i < SUBMITTERS; i++) submitters[i] = start_thread(submit_until_shut_down, &load);
    jitter(&seed, 300 * TP_MICROSECOND);
    CHECK_OK(round % 2 ? tp_shutdown(load.pool) : tp_shutdown_now(load.pool, NULL, NULL));
    for (int i = 0; i < SUBMITTERS; i++) join_thread(submitters[i]);
    finish_pool(load.pool);
    CHECK_EQ(load.probe.runs + load.probe.discards, load.accepted);
  }
}

static void free_pool(void *pool) { tp_executor_free(pool); }

static void free_releases_blocked_submitters(void) {
  gate_t gate = GATE_CLOSED;
  load_t load = {.pool = blocking_pool(1, 0), .tasks_each = 1};
  hold_workers(load.pool, &gate, 1);
  pthread_t submitters[SUBMITTERS];
  for (int i = 0; i < SUBMITTERS; i++) submitters[i] = start_thread(submit_until_shut_down, &load);
  WAIT_FOR_STAT(load.pool, rejected, SUBMITTERS);

  pthread_t owner = start_thread(free_pool, load.pool);
  for (int i = 0; i < SUBMITTERS; i++) join_thread(submitters[i]);
  gate_open(&gate);
  join_thread(owner);
  CHECK_EQ(load.accepted, 0);
  CHECK_PROBE(&load.probe, 0, 0);
}

TEST_MAIN(CASE(a_hundred_workers_behind_a_queue_of_five), CASE(one_worker_behind_a_queue_of_one),
          CASE(two_workers_behind_no_queue), CASE(shutdown_racing_with_submitters_strands_none),
          CASE(free_releases_blocked_submitters))
