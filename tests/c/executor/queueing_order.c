// Tasks are taken in the order in which they were accepted, and none waits while a worker is idle.
#include "../support/fixtures.h"

enum { PRODUCERS = 4 };

// Written only by the pool's one worker.
static uintptr_t next_number[PRODUCERS];

static void check_turn(void *arg) {
  uintptr_t ticket = (uintptr_t)arg;
  CHECK_EQ(ticket / PRODUCERS, next_number[ticket % PRODUCERS]++);
}

typedef struct {
  tp_executor_t *pool;
  uintptr_t index;
  uintptr_t submitted;
  long count;
} producer_t;

static void produce(void *arg) {
  producer_t *producer = arg;
  for (long i = 0; i < producer->count; i++) {
    uintptr_t ticket = producer->submitted++ * PRODUCERS + producer->index;
    CHECK_OK(tp_execute(producer->pool, check_turn, (void *)ticket));
  }
}

static tp_executor_t *serial_pool(uint64_t capacity) {
  memset(next_number, 0, sizeof next_number);
  tp_config_t config = sized_config(1, 1, capacity);
  config.policy = TP_POLICY_BLOCK;
  return pool_from(&config);
}

static void check_streams(int producer_count, long each, uint64_t capacity) {
  tp_executor_t *pool = serial_pool(capacity);
  producer_t producers[PRODUCERS];
  pthread_t threads[PRODUCERS];
  for (int i = 0; i < producer_count; i++) {
    producers[i] = (producer_t){.pool = pool, .index = (uintptr_t)i, .count = each};
    threads[i] = start_thread(produce, &producers[i]);
  }
  for (int i = 0; i < producer_count; i++) join_thread(threads[i]);
  finish_pool(pool);
  for (int i = 0; i < producer_count; i++) CHECK_EQ(next_number[i], each);
}

static void millions_of_tasks_run_in_order(void) { check_streams(1, scaled(5000000), TP_UNBOUNDED); }

static void each_producers_tasks_run_in_its_order(void) { check_streams(PRODUCERS, scaled(1000000), TP_UNBOUNDED); }

static void order_holds_under_back_pressure(void) {
  check_streams(PRODUCERS, scaled(50000), 5000);
  check_streams(PRODUCERS, scaled(5000), 7);
  check_streams(PRODUCERS, scaled(2000), 0);
}

static void order_holds_across_bursts(void) {
  static const long bursts[] = {1, 100000, 3, 4096, 4097, 255, 30000, 1, 1024, 70000};
  gate_t gates[COUNT_OF(bursts)];
  producer_t producer = {.pool = serial_pool(TP_UNBOUNDED)};
  for (size_t i = 0; i < COUNT_OF(bursts); i++) {
    gates[i] = (gate_t)GATE_CLOSED;
    producer.count = bursts[i];
    hold_workers(producer.pool, &gates[i], 1);
    produce(&producer);
    gate_open(&gates[i]);
    produce(&producer);  // while the backlog drains
  }
  finish_pool(producer.pool);
  CHECK_EQ(next_number[0], producer.submitted);
}

static void several_workers_take_tasks_in_order(void) {
  enum { WORKERS = 3, TASKS = 40 };
  gate_t gates[TASKS];
  tp_executor_t *pool = new_pool(WORKERS, WORKERS, TP_UNBOUNDED);
  for (int i = 0; i < TASKS; i++) {
    gates[i] = (gate_t)GATE_CLOSED;
    CHECK_OK(tp_execute(pool, gate_pass, &gates[i]));
  }
  for (int i = 0; i < TASKS; i++) {
    await_rest();
    for (int j = 0; j < TASKS; j++) CHECK_EQ(gate_arrivals(&gates[j]), j < i + WORKERS);
    gate_open(&gates[i]);
  }
  finish_pool(pool);
}

static void submit_child(void *pool) { CHECK_OK(tp_execute_task(pool, NOTE("child"))); }

static void every_kind_of_submit_joins_the_same_queue(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  tp_group_t *group = group_of(pool, 0);
  size_t accepted;
  CHECK_OK(tp_execute(pool, submit_child, pool));
  tp_future_free(future_of(pool, NOTE("future")));
  CHECK_OK(tp_execute(pool, note_run, "plain"));
  CHECK_OK(tp_group_submit(group, NOTE("member"), NULL));
  CHECK_OK(tp_execute_batch(pool, NOTE("batch"), 1, &accepted));
  CHECK_OK(tp_execute_timeout(pool, NOTE("timed"), 0));
  gate_open(&gate);
  CHECK_OK(tp_wait_idle(pool, PATIENCE));
  CHECK_NOTES("future plain member batch timed child");
  tp_group_free(group);
  finish_pool(pool);
}

static void a_burst_wakes_every_idle_worker(void) {
  enum { WORKERS = 8 };
  tp_executor_t *pool = new_pool(WORKERS, WORKERS, TP_UNBOUNDED);
  for (int round = 0; round < 200; round++) {
    gate_t gate = GATE_CLOSED;
    if (round % 2) await_rest();
    execute_times(pool, TASK(gate_pass, &gate), WORKERS);
    gate_await(&gate, WORKERS);
    gate_open(&gate);
    CHECK_OK(tp_wait_idle(pool, PATIENCE));
  }
  finish_pool(pool);
}

static void a_blocked_worker_keeps_no_tasks_to_itself(void) {
  gate_t start = GATE_CLOSED, stuck = GATE_CLOSED;
  probe_t probe = {0};
  tp_executor_t *pool = new_pool(4, 4, TP_UNBOUNDED);
  hold_workers(pool, &start, 4);
  for (int i = 0; i < 3; i++) {
    execute_times(pool, PROBE(&probe), 5000);
    CHECK_OK(tp_execute(pool, gate_pass, &stuck));
  }
  execute_times(pool, PROBE(&probe), 5000);
  gate_open(&start);
  WAIT_UNTIL_EQ(probe.runs, 20000);
  open_and_finish(&stuck, pool);
}

static void submit_child_and_poll(void *pool) {
  probe_t child = {0};
  tp_future_t *future = future_of(pool, PROBE(&child));
  WAIT_UNTIL_EQ(child.runs, 1);
  CHECK_OK(outcome_of(future));
}

static void an_idle_worker_takes_what_a_busy_one_submits(void) {
  tp_executor_t *pool = new_pool(2, 2, TP_UNBOUNDED);
  for (int round = 0; round < 200; round++) run_on_worker(pool, submit_child_and_poll, pool);
  finish_pool(pool);
}

TEST_MAIN(CASE(millions_of_tasks_run_in_order), CASE(each_producers_tasks_run_in_its_order),
          CASE(order_holds_under_back_pressure), CASE(order_holds_across_bursts),
          CASE(several_workers_take_tasks_in_order), CASE(every_kind_of_submit_joins_the_same_queue),
          CASE(a_burst_wakes_every_idle_worker), CASE(a_blocked_worker_keeps_no_tasks_to_itself),
          CASE(an_idle_worker_takes_what_a_busy_one_submits))
