// No worker misses the signal to stop, whatever it is doing when it comes.
#include "support/host.h"

enum { LIVES = 100000, OWNERS = 4, IDLE_WORKERS = 500 };

// Without a keep-alive to fall back on, a worker that misses the signal hangs the test.
static tp_executor_t *patient_pool(uint32_t threads) {
  tp_config_t config = sized_config(threads, threads, TP_UNBOUNDED);
  config.keep_alive_ns = TP_FOREVER;
  config.name = "stopping";
  return pool_from(&config);
}

static void live_briefly(void *next_seed) {
  unsigned seed = atomic_fetch_add((atomic_uint *)next_seed, 1);
  for (long life = 0; life < scaled(LIVES / OWNERS); life++) {
    probe_t probe = {0};
    int tasks = 1 + rand_r(&seed) % 3;
    tp_executor_t *pool = patient_pool(1 + rand_r(&seed) % 2);
    for (int i = 0; i < tasks; i++) CHECK_OK(tp_execute_task(pool, PROBE(&probe)));
    // Most frees meet a worker that is starting; these meet one that is polling or falling asleep.
    if (rand_r(&seed) % 4 == 0) {
      CHECK_OK(tp_wait_idle(pool, PATIENCE));
      jitter(&seed, 60 * TP_MICROSECOND);
    }
    tp_executor_free(pool);
    CHECK_PROBE(&probe, tasks, 0);
  }
}

static void create_submit_and_free_100000_times(void) {
  atomic_uint next_seed = 1;
  run_on_threads(OWNERS, live_briefly, &next_seed);
  WAIT_UNTIL_EQ(threads_named("stopping", NULL, 0), 0);
}

static void free_stops_500_sleeping_workers(void) {
  tp_executor_t *pool = patient_pool(IDLE_WORKERS);
  CHECK_OK(tp_prestart(pool, IDLE_WORKERS, NULL));
  WAIT_UNTIL_EQ(threads_named("stopping", NULL, 0), IDLE_WORKERS);
  await_rest();

  uint64_t start = now_ns();
  tp_executor_free(pool);
  fprintf(stderr, "  the free took %.1f ms\n", (double)(now_ns() - start) / TP_MILLISECOND);
  WAIT_UNTIL_EQ(threads_named("stopping", NULL, 0), 0);
}

static void free_stops_the_timer_thread(void) {
  unsigned seed = 1;
  for (long life = 0; life < scaled(2000); life++) {
    probe_t probe = {0};
    tp_executor_t *pool = patient_pool(1);
    CHECK_OK(tp_schedule(pool, PROBE(&probe), TP_FOREVER, NULL));
    jitter(&seed, 150 * TP_MICROSECOND);
    tp_executor_free(pool);
    CHECK_PROBE(&probe, 0, 1);
  }
  WAIT_UNTIL_EQ(threads_named("stopping", NULL, 0), 0);
}

TEST_MAIN(CASE(create_submit_and_free_100000_times), CASE(free_stops_500_sleeping_workers),
          CASE(free_stops_the_timer_thread))
