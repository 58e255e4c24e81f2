// Where a submitted task goes: a new thread, the queue, or the rejection policy.
#include "../support/fixtures.h"

static void a_new_pool_has_no_threads(void) {
  int before = threads_at_rest();
  tp_executor_t *pool = new_pool(4, 8, 10);
  CHECK_EQ(stats_of(pool).threads, 0);
  CHECK_EQ(threads_at_rest(), before);
  finish_pool(pool);
}

static void below_core_a_thread_starts_although_others_are_idle(void) {
  tp_executor_t *pool = new_pool(3, 3, TP_UNBOUNDED);
  for (int submitted = 1; submitted <= 5; submitted++) {
    CHECK_OK(tp_execute(pool, do_nothing, NULL));
    await_rest();
    CHECK_EQ(stats_of(pool).threads, submitted < 3 ? submitted : 3);
  }
  finish_pool(pool);
}

static void core_then_queue_then_max_then_rejection(void) {
  gate_t gate = GATE_CLOSED;
  probe_t probes[32] = {0};
  tp_executor_t *pool = new_pool(10, 20, 10);
  for (int id = 1; id <= 31; id++) {
    probes[id].gate = &gate;
    CHECK_STATUS(tp_execute_task(pool, PROBE(&probes[id])), id <= 30 ? TP_OK : TP_REJECTED);
  }
  gate_await(&gate, 20);
  await_rest();
  for (int id = 1; id <= 30; id++) CHECK_PROBE(&probes[id], id <= 10 || id > 20, 0);
  CHECK_EQ(stats_of(pool).threads, 20);
  CHECK_EQ(stats_of(pool).queued, 10);
  open_and_finish(&gate, pool);
  for (int id = 1; id <= 31; id++) CHECK_PROBE(&probes[id], id <= 30, 0);
}

static void with_core_zero_one_thread_serves_the_queue(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = new_pool(0, 4, 10);
  hold_workers(pool, &gate, 1);
  execute_times(pool, TASK(gate_pass, &gate), 10);
  CHECK_EQ(stats_of(pool).threads, 1);
  CHECK_EQ(stats_of(pool).queued, 10);
  open_and_finish(&gate, pool);
  CHECK_EQ(gate_arrivals(&gate), 11);
}

static void an_unbounded_queue_never_grows_the_pool_past_core(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = new_pool(2, 8, TP_UNBOUNDED);
  hold_workers(pool, &gate, 2);
  execute_times(pool, TASK(do_nothing, NULL), 20000);
  CHECK_EQ(stats_of(pool).largest_threads, 2);
  open_and_finish(&gate, pool);
}

static void a_hand_off_takes_an_idle_worker_or_a_new_one_and_never_queues(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = new_pool(0, 2, 0);
  CHECK_OK(tp_execute(pool, do_nothing, NULL));
  await_rest();
  for (int busy = 1; busy <= 2; busy++) {
    hold_workers(pool, &gate, 1);
    CHECK_EQ(stats_of(pool).threads, busy);
  }
  CHECK_STATUS(tp_execute(pool, do_nothing, NULL), TP_REJECTED);
  CHECK_EQ(stats_of(pool).queued, 0);
  open_and_finish(&gate, pool);
}

static void one_idle_worker_takes_one_hand_off(void) {
  for (int round = 0; round < 100; round++) {
    gate_t gate = GATE_CLOSED;
    tp_executor_t *pool = new_pool(1, 1, 0);
    CHECK_OK(tp_prestart(pool, 1, NULL));
    await_rest();
    CHECK_OK(tp_execute(pool, gate_pass, &gate));
    CHECK_STATUS(tp_execute(pool, do_nothing, NULL), TP_REJECTED);
    open_and_finish(&gate, pool);
  }
}

static void the_capacity_is_exact_each_time_the_queue_fills(void) {
  static const long capacities[] = {1, 2, 3, 63, 64, 65, 1000, 1024, 4095, 4096, 4097, 10001};
  for (size_t i = 0; i < COUNT_OF(capacities); i++) {
    gate_t gates[] = {GATE_CLOSED, GATE_CLOSED, GATE_CLOSED};
    tp_executor_t *pool = new_pool(1, 1, (uint64_t)capacities[i]);
    for (size_t round = 0; round < COUNT_OF(gates); round++) {
      hold_workers(pool, &gates[round], 1);
      execute_times(pool, TASK(do_nothing, NULL), capacities[i]);
      CHECK_STATUS(tp_execute(pool, do_nothing, NULL), TP_REJECTED);
      CHECK_EQ(stats_of(pool).queued, capacities[i]);
      gate_open(&gates[round]);
      CHECK_OK(tp_wait_idle(pool, PATIENCE));
    }
    finish_pool(pool);
  }
}

static void submit_until_rejected(void *pool) {
  tp_status_t status;
  while ((status = tp_execute(pool, do_nothing, NULL)) == TP_OK) continue;
  CHECK_STATUS(status, TP_REJECTED);
}

static void the_capacity_is_exact_when_submitters_race(void) {
  for (int round = 0; round < 20; round++) {
    gate_t gate = GATE_CLOSED;
    tp_executor_t *pool = held_pool(&gate, 9001, TP_POLICY_ABORT);
    pthread_t submitters[4];
    for (size_t i = 0; i < COUNT_OF(submitters); i++) submitters[i] = start_thread(submit_until_rejected, pool);
    for (size_t i = 0; i < COUNT_OF(submitters); i++) join_thread(submitters[i]);
    CHECK_EQ(stats_of(pool).queued, 9001);
    open_and_finish(&gate, pool);
  }
}

static tp_executor_t *threads_first_pool(uint32_t core, uint32_t max, uint64_t capacity) {
  tp_config_t config = sized_config(core, max, capacity);
  config.growth = TP_GROWTH_THREADS_FIRST;
  return pool_from(&config);
}

static void threads_first_grows_to_max_before_it_queues(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = threads_first_pool(1, 4, 2);
  hold_workers(pool, &gate, 4);
  execute_times(pool, TASK(do_nothing, NULL), 2);
  CHECK_STATUS(tp_execute(pool, do_nothing, NULL), TP_REJECTED);
  CHECK_EQ(stats_of(pool).threads, 4);
  open_and_finish(&gate, pool);
}

static void threads_first_prefers_an_idle_worker(void) {
  tp_executor_t *pool = threads_first_pool(1, 4, TP_UNBOUNDED);
  for (int i = 0; i < 20; i++) {
    CHECK_OK(tp_execute(pool, do_nothing, NULL));
    await_rest();
  }
  CHECK_EQ(stats_of(pool).largest_threads, 1);
  finish_pool(pool);
}

static void threads_first_does_not_count_a_woken_worker_as_idle(void) {
  for (int round = 0; round < 100; round++) {
    gate_t gate = GATE_CLOSED;
    tp_executor_t *pool = threads_first_pool(2, 5, TP_UNBOUNDED);
    CHECK_OK(tp_prestart(pool, 2, NULL));
    await_rest();
    execute_times(pool, TASK(gate_pass, &gate), 4);
    gate_await(&gate, 4);
    CHECK_EQ(stats_of(pool).threads, 4);
    open_and_finish(&gate, pool);
  }
}

static void a_task_is_not_kept_when_no_thread_can_start(void) {
  probe_t probe = {0};
  tp_config_t config = sized_config(1, 2, 10);
  config.stack_size = SIZE_MAX / 4;  // more than any address space
  tp_executor_t *pool = pool_from(&config);
  CHECK_STATUS(tp_execute_task(pool, PROBE(&probe)), TP_NO_THREAD);
  CHECK_EQ(stats_of(pool).accepted + stats_of(pool).queued + stats_of(pool).threads, 0);
  finish_pool(pool);
  CHECK_PROBE(&probe, 0, 0);
}

static void the_task_struct_is_copied(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, 10, TP_POLICY_ABORT);
  tp_task_t task = *NOTE("first");
  CHECK_OK(tp_execute_task(pool, &task));
  task.arg = "second";
  tp_future_free(future_of(pool, &task));
  memset(&task, 0xff, sizeof task);
  open_and_finish(&gate, pool);
  CHECK_NOTES("first second");
}

TEST_MAIN(CASE(a_new_pool_has_no_threads), CASE(below_core_a_thread_starts_although_others_are_idle),
          CASE(core_then_queue_then_max_then_rejection), CASE(with_core_zero_one_thread_serves_the_queue),
          CASE(an_unbounded_queue_never_grows_the_pool_past_core),
          CASE(a_hand_off_takes_an_idle_worker_or_a_new_one_and_never_queues), CASE(one_idle_worker_takes_one_hand_off),
          CASE(the_capacity_is_exact_each_time_the_queue_fills), CASE(the_capacity_is_exact_when_submitters_race),
          CASE(threads_first_grows_to_max_before_it_queues), CASE(threads_first_prefers_an_idle_worker),
          CASE(threads_first_does_not_count_a_woken_worker_as_idle), CASE(a_task_is_not_kept_when_no_thread_can_start),
          CASE(the_task_struct_is_copied))
