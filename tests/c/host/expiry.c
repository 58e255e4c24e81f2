// Work that arrives just as the last thread leaves is not stranded.
#define _GNU_SOURCE
#include <semaphore.h>

#include "support/host.h"

typedef tp_status_t (*submit_fn)(tp_executor_t *pool, const tp_task_t *task);

static void post(void *semaphore) { CHECK_EQ(sem_post(semaphore), 0); }

// Each task is awaited outside the library and before the next, so that no later call can rescue a stranded one.
static void check_arrivals(submit_fn submit, uint64_t keep_alive_ns, uint64_t capacity, long arrivals) {
  tp_config_t config = sized_config(0, 1, capacity);
  config.keep_alive_ns = keep_alive_ns;
  config.policy = TP_POLICY_BLOCK;
  tp_executor_t *pool = pool_from(&config);
  sem_t ran;
  CHECK_EQ(sem_init(&ran, 0, 0), 0);
  unsigned seed = 1;
  for (long i = 0; i < arrivals; i++) {
    CHECK_OK(submit(pool, TASK(post, &ran)));
    struct timespec deadline = {.tv_sec = time(NULL) + PATIENCE / TP_SECOND};
    if (sem_timedwait(&ran, &deadline) != 0) FAIL("arrival %ld was stranded", i);
    if (keep_alive_ns >= TP_MILLISECOND) let_time_pass(keep_alive_ns - 150 * TP_MICROSECOND);
    jitter(&seed, 250 * TP_MICROSECOND);
  }
  WAIT_FOR_STAT(pool, threads, 0);
  CHECK_EQ(stats_of(pool).completed, arrivals);
  finish_pool(pool);
  sem_destroy(&ran);
}

static tp_status_t schedule_at_once(tp_executor_t *pool, const tp_task_t *task) {
  return tp_schedule(pool, task, TP_MICROSECOND, NULL);
}

static void a_task_arrives_as_a_keep_alive_of_1_ms_ends(void) {
  check_arrivals(tp_execute_task, TP_MILLISECOND, TP_UNBOUNDED, scaled(1500));
}

static void a_task_arrives_as_a_worker_leaves_at_once(void) {
  check_arrivals(tp_execute_task, 1, TP_UNBOUNDED, scaled(5000));
}

static void a_hand_off_arrives_as_the_worker_leaves(void) {
  check_arrivals(tp_execute_task, 20 * TP_MICROSECOND, 0, scaled(5000));
}

static void a_timer_arrives_as_the_timer_thread_leaves(void) {
  check_arrivals(schedule_at_once, 20 * TP_MICROSECOND, TP_UNBOUNDED, scaled(5000));
}

// The worker that is woken for the first task blocks in it, so the second needs the other, which is about to expire.
static void a_worker_does_not_leave_a_task_behind_a_blocked_one(void) {
  tp_config_t config = sized_config(2, 2, TP_UNBOUNDED);
  config.core_timeout = true;
  config.keep_alive_ns = 50 * TP_MICROSECOND;
  tp_executor_t *pool = pool_from(&config);
  unsigned seed = 1;
  for (long round = 0; round < scaled(3000); round++) {
    gate_t gate = GATE_CLOSED;
    for (int i = 0; i < 2; i++) CHECK_OK(tp_execute(pool, gate_pass, &gate));
    gate_await(&gate, 2);
    gate_open(&gate);
    CHECK_OK(tp_wait_idle(pool, PATIENCE));
    jitter(&seed, 150 * TP_MICROSECOND);
  }
  CHECK_EQ(stats_of(pool).completed, 2 * scaled(3000));
  finish_pool(pool);
}

static pthread_key_t exit_gate;

static void pass_gate_at_exit(void *gate) { CHECK_EQ(pthread_setspecific(exit_gate, gate), 0); }

// Otherwise a pool of one could pile up threads without limit.
static void a_thread_that_is_slow_to_end_holds_up_no_later_one(void) {
  CHECK_EQ(pthread_key_create(&exit_gate, gate_pass), 0);
  tp_config_t config = sized_config(0, 1, TP_UNBOUNDED);
  config.keep_alive_ns = 1;
  tp_executor_t *pool = pool_from(&config);
  gate_t slow = GATE_CLOSED, quick = GATE_CLOSED;
  gate_open(&quick);
  CHECK_OK(tp_execute(pool, pass_gate_at_exit, &slow));
  gate_await(&slow, 1);
  for (int ended = 1; ended <= 50; ended++) {
    CHECK_OK(tp_execute(pool, pass_gate_at_exit, &quick));
    gate_await(&quick, ended);
  }
  gate_open(&slow);
  finish_pool(pool);
}

TEST_MAIN(CASE(a_task_arrives_as_a_keep_alive_of_1_ms_ends), CASE(a_task_arrives_as_a_worker_leaves_at_once),
          CASE(a_hand_off_arrives_as_the_worker_leaves), CASE(a_timer_arrives_as_the_timer_thread_leaves),
          CASE(a_worker_does_not_leave_a_task_behind_a_blocked_one),
          CASE(a_thread_that_is_slow_to_end_holds_up_no_later_one))
