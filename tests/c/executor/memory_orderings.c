// Each promised ordering carries plain data from one thread to another with no other synchronisation, so that
// ThreadSanitizer reports any that is missing. Gates and probes would order things themselves, and are avoided.
#include "../support/fixtures.h"

enum { ROUNDS = 200 };

static void increment(void *number) { ++*(int *)number; }

static void take_and_increment(const tp_task_t *task, void *user) {
  (void)user;
  increment(task->arg);
}

#define INCREMENT(number) (&(tp_task_t){.run = increment, .arg = (number), .discard = increment})

static void a_submit_precedes_the_run_and_the_run_precedes_each_wait(void) {
  const uint64_t capacities[] = {TP_UNBOUNDED, 0};
  for (size_t i = 0; i < COUNT_OF(capacities); i++) {
    tp_executor_t *pool = new_pool(3, 3, capacities[i]);
    CHECK_OK(tp_set_policy(pool, TP_POLICY_BLOCK));
    tp_group_t *group = group_of(pool, 0), *collector = group_of(pool, TP_GROUP_COLLECT);
    int number;
    for (int round = 0; round < ROUNDS; round++) {
      number = 0;
      CHECK_OK(tp_execute_task(pool, INCREMENT(&number)));
      CHECK_OK(tp_wait_idle(pool, PATIENCE));
      CHECK_EQ(number++, 1);
      CHECK_OK(outcome_of(future_of(pool, INCREMENT(&number))));
      CHECK_EQ(number++, 3);
      CHECK_OK(outcome_of(timer_of(pool, INCREMENT(&number), 1)));
      CHECK_EQ(number++, 5);
      CHECK_OK(tp_group_submit(group, INCREMENT(&number), NULL));
      CHECK_OK(tp_group_wait(group, PATIENCE));
      CHECK_EQ(number++, 7);
      tp_outcome_t outcome;
      CHECK_OK(tp_group_submit(collector, INCREMENT(&number), NULL));
      CHECK_OK(tp_group_next(collector, PATIENCE, &outcome));
      CHECK_EQ(number++, 9);
    }
    CHECK_OK(tp_execute_task(pool, INCREMENT(&number)));
    CHECK_OK(tp_shutdown_graceful(pool, PATIENCE));
    CHECK_EQ(number, 11);
    tp_group_free(group);
    tp_group_free(collector);
    finish_pool(pool);
  }
}

static void a_batch_and_a_long_backlog_are_ordered_too(void) {
  static int numbers[20000];
  static tp_task_t tasks[COUNT_OF(numbers)];
  tp_executor_t *pool = new_pool(2, 2, TP_UNBOUNDED);
  CHECK_OK(tp_prestart(pool, 2, NULL));
  for (size_t i = 0; i < COUNT_OF(numbers); i++) {
    numbers[i] = 1;
    tasks[i] = *INCREMENT(&numbers[i]);
  }
  size_t accepted;
  CHECK_OK(tp_execute_batch(pool, tasks, COUNT_OF(tasks), &accepted));
  CHECK_OK(tp_wait_idle(pool, PATIENCE));
  for (size_t i = 0; i < COUNT_OF(numbers); i++) CHECK_EQ(numbers[i], 2);
  finish_pool(pool);
}

static void await_queued_task(tp_executor_t *pool) { WAIT_FOR_STAT(pool, queued, 1); }

static void discard_queued_task(void *pool) {
  await_queued_task(pool);
  CHECK_OK(tp_shutdown_now(pool, NULL, NULL));
}

static void take_queued_task(void *pool) {
  await_queued_task(pool);
  CHECK_OK(tp_shutdown_now(pool, take_and_increment, NULL));
}

static void evict_queued_task(void *pool) {
  await_queued_task(pool);
  CHECK_OK(tp_set_policy(pool, TP_POLICY_DISCARD_OLDEST));
  CHECK_OK(tp_execute(pool, do_nothing, NULL));
  CHECK_OK(tp_shutdown(pool));
}

static void a_submit_precedes_a_discard_or_hand_back_on_another_thread(void) {
  const tp_task_fn droppers[] = {discard_queued_task, take_queued_task, evict_queued_task};
  for (size_t i = 0; i < COUNT_OF(droppers); i++) {
    tp_executor_t *pool = new_pool(1, 1, 1);
    CHECK_OK(tp_pause(pool));
    pthread_t dropper = start_thread(droppers[i], pool);
    int number = 1;
    CHECK_OK(tp_execute_task(pool, INCREMENT(&number)));
    CHECK_OK(tp_await_termination(pool, PATIENCE));
    CHECK_EQ(number, 2);
    join_thread(dropper);
    finish_pool(pool);
  }
}

// Each run ties up one of the two workers until the next run starts, so that runs move from worker to worker.
static tp_executor_t *relay_pool;
static atomic_uintptr_t runs_started;

static void await_run(void *number) {
  WAIT_UNTIL(atomic_load_explicit(&runs_started, memory_order_relaxed) >= (uintptr_t)number);
}

static void relay(void *total) {
  uintptr_t run = atomic_fetch_add_explicit(&runs_started, 1, memory_order_relaxed) + 1;
  if (run < ROUNDS) {
    CHECK_OK(tp_execute(relay_pool, await_run, (void *)(run + 1)));
  } else {
    tp_fail(1);
  }
  increment(total);
}

static void one_periodic_run_precedes_the_next(void) {
  relay_pool = new_pool(2, 2, TP_UNBOUNDED);
  int total = 0;
  tp_future_t *future;
  CHECK_OK(tp_schedule_at_fixed_rate(relay_pool, &(tp_task_t){.run = relay, .arg = &total, .discard = increment}, 0, 1,
                                     &future));
  CHECK_STATUS(outcome_of(future), TP_FAILED);
  CHECK_EQ(total, ROUNDS + 1);
  finish_pool(relay_pool);
}

static void count_thread_event(uint32_t worker, void *events) { ((int *)events)[worker]++; }

static void check_thread_events(void *arg) {
  int *events = arg;
  CHECK_GE(events[0] + events[1], 2);
  CHECK(events[0] % 2 == 0 && events[1] % 2 == 0);
}

static void a_stop_hook_precedes_the_reuse_of_its_index_and_termination(void) {
  int events[2] = {0};
  tp_config_t config = sized_config(0, 2, 0);
  config.keep_alive_ns = 0;
  config.policy = TP_POLICY_BLOCK;
  config.user = events;
  config.on_thread_start = config.on_thread_stop = count_thread_event;
  config.on_terminated = check_thread_events;
  tp_executor_t *pool = pool_from(&config);
  execute_times(pool, TASK(do_nothing, NULL), ROUNDS);
  finish_pool(pool);
}

static void share_with_wake(void *ready) {
  int number = 1;
  tp_on_interrupt(increment, &number);
  atomic_store_explicit((atomic_bool *)ready, true, memory_order_relaxed);
  CHECK_STATUS(tp_sleep(PATIENCE), TP_INTERRUPTED);
  tp_on_interrupt(NULL, NULL);
  CHECK(number == 1 || number == 2);  // the clear may come before the wake starts
}

static void setting_a_wake_precedes_it_and_it_precedes_the_clear(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  for (int round = 0; round < ROUNDS; round++) {
    atomic_bool ready = false;
    tp_future_t *future = future_of(pool, TASK(share_with_wake, &ready));
    WAIT_UNTIL(atomic_load_explicit(&ready, memory_order_relaxed));
    CHECK_STATUS(tp_future_cancel(future), TP_TOO_LATE);
    CHECK_OK(outcome_of(future));
  }
  finish_pool(pool);
}

TEST_MAIN(CASE(a_submit_precedes_the_run_and_the_run_precedes_each_wait),
          CASE(a_batch_and_a_long_backlog_are_ordered_too),
          CASE(a_submit_precedes_a_discard_or_hand_back_on_another_thread), CASE(one_periodic_run_precedes_the_next),
          CASE(a_stop_hook_precedes_the_reuse_of_its_index_and_termination),
          CASE(setting_a_wake_precedes_it_and_it_precedes_the_clear))
