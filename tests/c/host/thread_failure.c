// When the system refuses a thread, an error means that the task never runs and success that it does.
#include "support/host.h"

enum { NEVER = 0, ALWAYS = 1 };
static atomic_long refuse_every, attempts, refusals;

int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *arg);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *arg) {
  long every = refuse_every;
  if (every == NEVER || attempts++ % every != 0) return __real_pthread_create(thread, attributes, start, arg);
  refusals++;
  return EAGAIN;
}

static void refuse_threads(void) {
  refusals = 0;
  refuse_every = ALWAYS;
}

static void allow_threads(void) {
  CHECK_GT(refusals, 0);
  refuse_every = NEVER;
}

static void check_every_submit_is_refused(tp_executor_t *pool, probe_t *probe) {
  tp_future_t *future;
  tp_group_t *group;
  size_t accepted;
  CHECK_STATUS(tp_execute_task(pool, PROBE(probe)), TP_NO_THREAD);
  CHECK_CONTAINS(tp_last_error(), "thread");
  CHECK_STATUS(tp_execute_timeout(pool, PROBE(probe), TP_FOREVER), TP_NO_THREAD);
  CHECK_STATUS(tp_execute_batch(pool, PROBE(probe), 1, &accepted), TP_NO_THREAD);
  CHECK_EQ(accepted, 0);
  CHECK_STATUS(tp_submit(pool, PROBE(probe), &future), TP_NO_THREAD);
  CHECK(future == NULL);
  CHECK_OK(tp_group_new(pool, 0, &group));
  CHECK_STATUS(tp_group_submit(group, PROBE(probe), NULL), TP_NO_THREAD);
  CHECK_OK(tp_group_wait(group, 0));
  tp_group_free(group);
}

static void the_first_thread_is_refused(void) {
  tp_config_t configs[] = {sized_config(2, 2, TP_UNBOUNDED), sized_config(0, 2, 4), sized_config(0, 2, 0)};
  for (size_t i = 0; i < COUNT_OF(configs); i++) {
    tp_executor_t *pool = pool_from(&configs[i]);
    probe_t refused = {0}, accepted = {0};
    refuse_threads();
    check_every_submit_is_refused(pool, &refused);
    tp_stats_t stats = stats_of(pool);
    CHECK_EQ(stats.threads + stats.queued + stats.accepted, 0);
    allow_threads();
    CHECK_OK(tp_execute_task(pool, PROBE(&accepted)));
    WAIT_UNTIL_EQ(accepted.runs, 1);
    finish_pool(pool);
    CHECK_PROBE(&refused, 0, 0);
  }
}

static void a_later_thread_is_refused(void) {
  tp_executor_t *pool = new_pool(2, 3, 1);
  gate_t gate = GATE_CLOSED;
  probe_t queued = {0}, refused = {0};
  hold_workers(pool, &gate, 1);
  refuse_threads();
  CHECK_OK(tp_execute_task(pool, PROBE(&queued)));
  CHECK_STATUS(tp_execute_task(pool, PROBE(&refused)), TP_REJECTED);
  CHECK_EQ(stats_of(pool).threads, 1);
  allow_threads();
  CHECK_OK(tp_execute(pool, gate_pass, &gate));
  gate_await(&gate, 2);
  gate_open(&gate);
  finish_pool(pool);
  CHECK_PROBE(&queued, 1, 0);
  CHECK_PROBE(&refused, 0, 0);
}

static void prestart_is_refused(void) {
  tp_executor_t *pool = new_pool(3, 3, TP_UNBOUNDED);
  uint32_t started;
  refuse_threads();
  CHECK_STATUS(tp_prestart(pool, 3, &started), TP_NO_THREAD);
  CHECK_EQ(stats_of(pool).threads, 0);
  allow_threads();
  CHECK_OK(tp_prestart(pool, 3, &started));
  CHECK_EQ(started, 3);
  finish_pool(pool);
}

static void count_indices(size_t begin, size_t end, void *count) { *(size_t *)count += end - begin; }

static void parallel_for_finishes_on_the_caller(void) {
  tp_executor_t *pool = new_pool(2, 2, TP_UNBOUNDED);
  size_t count = 0;
  refuse_threads();
  CHECK_OK(tp_parallel_for(pool, 0, 100000, 1, count_indices, &count));
  allow_threads();
  CHECK_EQ(count, 100000);
  finish_pool(pool);
}

static void the_timer_thread_is_refused(void) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  probe_t refused = {0}, accepted = {0};
  tp_future_t *future;
  CHECK_OK(tp_prestart(pool, 1, NULL));
  refuse_threads();
  CHECK_STATUS(tp_schedule(pool, PROBE(&refused), BRIEFLY, &future), TP_NO_THREAD);
  CHECK(future == NULL);
  CHECK_STATUS(tp_schedule_at_fixed_rate(pool, PROBE(&refused), BRIEFLY, BRIEFLY, NULL), TP_NO_THREAD);
  CHECK_EQ(stats_of(pool).timers_pending, 0);
  allow_threads();
  CHECK_OK(tp_schedule(pool, PROBE(&accepted), BRIEFLY, NULL));
  WAIT_UNTIL_EQ(accepted.runs, 1);
  finish_pool(pool);
  CHECK_PROBE(&refused, 0, 0);
}

static void a_due_timer_keeps_trying_for_a_worker(void) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  probe_t probe = {0};
  tp_future_t *keeps_the_timer_thread;
  CHECK_OK(tp_schedule(pool, TASK(do_nothing, NULL), TP_FOREVER, &keeps_the_timer_thread));
  refuse_threads();
  CHECK_OK(tp_schedule(pool, PROBE(&probe), BRIEFLY, NULL));
  WAIT_UNTIL(refusals >= 3);
  CHECK_OK(tp_future_cancel(keeps_the_timer_thread));
  CHECK_PROBE(&probe, 0, 0);
  allow_threads();
  WAIT_UNTIL_EQ(probe.runs, 1);
  tp_future_free(keeps_the_timer_thread);
  finish_pool(pool);
}

// A paused pool accepts work without starting a thread.
static tp_executor_t *threadless_pool_with_a_task(probe_t *probe) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  CHECK_OK(tp_pause(pool));
  refuse_threads();
  CHECK_OK(tp_execute_task(pool, PROBE(probe)));
  return pool;
}

static void a_refused_resume_stays_paused(void) {
  probe_t probe = {0};
  tp_executor_t *pool = threadless_pool_with_a_task(&probe);
  CHECK_STATUS(tp_resume(pool), TP_NO_THREAD);
  allow_threads();
  CHECK_OK(tp_execute_task(pool, PROBE(&probe)));
  CHECK_STATUS(tp_wait_idle(pool, BRIEFLY), TP_TIMED_OUT);
  CHECK_PROBE(&probe, 0, 0);
  CHECK_OK(tp_resume(pool));
  WAIT_UNTIL_EQ(probe.runs, 2);
  finish_pool(pool);
}

static void allow_threads_after_more_refusals(void *unused) {
  (void)unused;
  WAIT_UNTIL(refusals >= 3);
  allow_threads();
}

static void after_a_refused_shutdown_the_wait_keeps_trying(void) {
  probe_t probe = {0};
  tp_executor_t *pool = threadless_pool_with_a_task(&probe);
  CHECK_STATUS(tp_shutdown(pool), TP_NO_THREAD);
  CHECK_EQ(tp_state(pool), TP_STATE_SHUTDOWN);
  CHECK_STATUS(tp_await_termination(pool, BRIEFLY), TP_TIMED_OUT);

  allow_threads();
  refusals = 0;
  pthread_t relief = start_thread(allow_threads_after_more_refusals, NULL);
  refuse_threads();
  CHECK_OK(tp_await_termination(pool, PATIENCE));
  join_thread(relief);
  CHECK_PROBE(&probe, 1, 0);
  finish_pool(pool);
}

static void shutdown_now_needs_no_thread(void) {
  probe_t probe = {0};
  tp_executor_t *pool = threadless_pool_with_a_task(&probe);
  CHECK_STATUS(tp_shutdown(pool), TP_NO_THREAD);
  CHECK_OK(tp_shutdown_now(pool, NULL, NULL));
  finish_pool(pool);
  allow_threads();
  CHECK_PROBE(&probe, 0, 1);
}

static void free_runs_the_queue_itself_as_a_last_resort(void) {
  probe_t probe = {0};
  tp_future_t *future;
  tp_executor_t *pool = threadless_pool_with_a_task(&probe);
  CHECK_OK(tp_submit(pool, PROBE(&probe), &future));
  tp_executor_free(pool);
  allow_threads();
  CHECK_PROBE(&probe, 2, 0);
  CHECK_OK(tp_future_wait(future, 0));
  tp_future_free(future);
}

typedef struct {
  tp_executor_t *pool;
  gate_t start;
  atomic_uint next_seed;
  atomic_long accepted;
  probe_t probe;
} flaky_t;

static void submit_now_and_then(void *arg) {
  flaky_t *flaky = arg;
  unsigned seed = flaky->next_seed++;
  gate_pass(&flaky->start);
  for (int i = 0; i < 5; i++) {
    tp_status_t status = rand_r(&seed) % 4 ? tp_execute_task(flaky->pool, PROBE(&flaky->probe))
                                           : tp_schedule(flaky->pool, PROBE(&flaky->probe), TP_MICROSECOND, NULL);
    if (status == TP_OK) flaky->accepted++;
    CHECK(status == TP_OK || status == TP_NO_THREAD || status == TP_REJECTED);
    jitter(&seed, 100 * TP_MICROSECOND);
  }
}

// One submitter must not leave its task to a thread that another then fails to start.
static void refusals_race_with_submitters_and_expiry(void) {
  refusals = 0;
  for (long round = 0; round < scaled(1000); round++) {
    tp_config_t config = sized_config(0, 1 + round % 2, round % 5 ? TP_UNBOUNDED : 1);
    config.keep_alive_ns = TP_MICROSECOND;
    flaky_t flaky = {.pool = pool_from(&config), .start = GATE_CLOSED, .next_seed = 3 * round};
    pthread_t submitters[3];
    for (size_t i = 0; i < COUNT_OF(submitters); i++) submitters[i] = start_thread(submit_now_and_then, &flaky);
    refuse_every = 2;
    gate_open(&flaky.start);
    for (size_t i = 0; i < COUNT_OF(submitters); i++) join_thread(submitters[i]);
    WAIT_UNTIL_EQ(flaky.probe.runs, flaky.accepted);
    refuse_every = NEVER;
    finish_pool(flaky.pool);
    CHECK_PROBE(&flaky.probe, flaky.accepted, 0);
  }
  allow_threads();
}

static void caller_runs_tries_for_a_thread_each_time(void) {
  gate_t gate = GATE_CLOSED;
  tp_config_t config = sized_config(1, 2, 0);
  config.policy = TP_POLICY_CALLER_RUNS;
  tp_executor_t *pool = pool_from(&config);
  hold_workers(pool, &gate, 1);
  refuse_threads();
  CHECK_OK(tp_execute(pool, do_nothing, NULL));
  allow_threads();
  CHECK_OK(tp_execute(pool, do_nothing, NULL));
  CHECK_EQ(stats_of(pool).caller_ran, 1);
  gate_open(&gate);
  finish_pool(pool);
}

TEST_MAIN(CASE(the_first_thread_is_refused), CASE(a_later_thread_is_refused), CASE(prestart_is_refused),
          CASE(parallel_for_finishes_on_the_caller), CASE(the_timer_thread_is_refused),
          CASE(a_due_timer_keeps_trying_for_a_worker), CASE(a_refused_resume_stays_paused),
          CASE(after_a_refused_shutdown_the_wait_keeps_trying), CASE(shutdown_now_needs_no_thread),
          CASE(free_runs_the_queue_itself_as_a_last_resort), CASE(refusals_race_with_submitters_and_expiry),
          CASE(caller_runs_tries_for_a_thread_each_time))
