// tp_worker_index: small, unique among live workers, and reused only after on_thread_stop.
#include "../support/fixtures.h"

enum { MAX = 4 };

static tp_executor_t *pool;
static atomic_bool held[MAX];
static _Thread_local int32_t own_index = -1;

static void claim_index(uint32_t worker, void *user) {
  (void)user;
  CHECK_LT(worker, MAX);
  CHECK(!atomic_exchange(&held[worker], true));
  own_index = (int32_t)worker;
}

static void release_index(uint32_t worker, void *gate) {
  CHECK_EQ(worker, own_index);
  if (gate) gate_pass(gate);
  held[worker] = false;
}

static void check_index(void *unused) {
  (void)unused;
  CHECK_GE(own_index, 0);
  CHECK_EQ(tp_worker_index(pool), own_index);
}

static void make_pool(uint32_t max, uint64_t capacity, gate_t *departure) {
  tp_config_t config = sized_config(0, max, capacity);
  config.keep_alive_ns = 0;
  config.on_thread_start = claim_index;
  config.on_thread_stop = release_index;
  config.user = departure;
  pool = pool_from(&config);
}

static void indices_stay_unique_and_below_max_as_threads_come_and_go(void) {
  make_pool(MAX, 0, NULL);
  for (long i = 0; i < scaled(5000); i++) CHECK_OK(tp_execute_timeout(pool, TASK(check_index, NULL), PATIENCE));
  finish_pool(pool);
}

static void a_new_thread_waits_for_the_index_of_a_departing_one(void) {
  gate_t departure = GATE_CLOSED;
  make_pool(1, 1, &departure);
  run_on_worker(pool, check_index, NULL);
  gate_await(&departure, 1);
  tp_future_t *next = future_of(pool, TASK(check_index, NULL));
  await_rest();
  CHECK_STATUS(tp_future_wait(next, 0), TP_TIMED_OUT);
  gate_open(&departure);
  CHECK_OK(outcome_of(next));
  finish_pool(pool);
}

static void check_outsider(void *unused) {
  (void)unused;
  CHECK_EQ(tp_worker_index(pool), -1);
  notef("outsider");
}

static void it_is_minus_one_off_the_pools_workers(void) {
  gate_t gate = GATE_CLOSED;
  pool = held_pool(&gate, 0, TP_POLICY_CALLER_RUNS);
  tp_executor_t *other = new_pool(1, 1, 1);
  check_outsider(NULL);
  run_on_worker(other, check_outsider, NULL);
  CHECK_OK(tp_execute(pool, check_outsider, NULL));
  CHECK_NOTES("outsider outsider outsider");
  finish_pool(other);
  open_and_finish(&gate, pool);
}

TEST_MAIN(CASE(indices_stay_unique_and_below_max_as_threads_come_and_go),
          CASE(a_new_thread_waits_for_the_index_of_a_departing_one), CASE(it_is_minus_one_off_the_pools_workers))
