// How workers start, what they are called, and when they leave.
#include "../support/fixtures.h"

static void grow_and_go_idle(tp_executor_t *pool, int threads) {
  gate_t gate = GATE_CLOSED;
  hold_workers(pool, &gate, threads);
  gate_open(&gate);
  CHECK_OK(tp_wait_idle(pool, PATIENCE));
}

static tp_executor_t *elastic_pool(uint32_t core, uint32_t max, uint64_t keep_alive_ns) {
  tp_config_t config = sized_config(core, max, 0);
  config.keep_alive_ns = keep_alive_ns;
  return pool_from(&config);
}

static void idle_threads_leave_down_to_core(void) {
  for (uint64_t keep_alive = 0; keep_alive <= TP_MILLISECOND; keep_alive += TP_MILLISECOND) {
    int before = threads_at_rest();
    tp_executor_t *pool = elastic_pool(2, 6, keep_alive);
    grow_and_go_idle(pool, 6);
    WAIT_FOR_STAT(pool, threads, 2);
    let_time_pass(2 * BRIEFLY);
    CHECK_EQ(threads_at_rest(), before + 2);
    CHECK_EQ(stats_of(pool).largest_threads, 6);
    finish_pool(pool);
  }
}

static void no_thread_leaves_before_the_keep_alive(void) {
  const uint64_t keep_alive = 50 * TP_MILLISECOND;
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = elastic_pool(0, 1, keep_alive);
  hold_workers(pool, &gate, 1);
  let_time_pass(keep_alive);  // time at work is not time idle
  uint64_t released = now_ns();
  gate_open(&gate);
  WAIT_FOR_STAT(pool, threads, 0);
  CHECK_GE(now_ns() - released, keep_alive);
  finish_pool(pool);
}

static void threads_carry_no_core_label(void) {
  gate_t first = GATE_CLOSED, second = GATE_CLOSED;
  tp_executor_t *pool = elastic_pool(1, 2, TP_MILLISECOND);
  hold_workers(pool, &first, 1);
  hold_workers(pool, &second, 1);
  gate_open(&first);
  WAIT_FOR_STAT(pool, threads, 1);
  open_and_finish(&second, pool);
}

static void with_core_timeout_every_thread_leaves_and_the_pool_still_works(void) {
  tp_config_t config = sized_config(3, 3, TP_UNBOUNDED);
  config.core_timeout = true;
  config.keep_alive_ns = TP_MILLISECOND;
  tp_executor_t *pool = pool_from(&config);
  for (int round = 0; round < 3; round++) {
    grow_and_go_idle(pool, 3);
    WAIT_FOR_STAT(pool, threads, 0);
  }
  finish_pool(pool);
}

static void idle_threads_obey_a_new_keep_alive_and_core_timeout(void) {
  tp_executor_t *pool = elastic_pool(2, 4, TP_FOREVER);
  grow_and_go_idle(pool, 4);
  await_rest();
  CHECK_EQ(stats_of(pool).threads, 4);
  CHECK_OK(tp_set_keep_alive(pool, TP_MILLISECOND));
  WAIT_FOR_STAT(pool, threads, 2);
  CHECK_OK(tp_set_core_timeout(pool, true));
  WAIT_FOR_STAT(pool, threads, 0);

  CHECK_OK(tp_set_core_timeout(pool, false));
  grow_and_go_idle(pool, 2);
  let_time_pass(2 * BRIEFLY);
  CHECK_EQ(stats_of(pool).threads, 2);
  finish_pool(pool);
}

static void the_last_thread_leaves_no_work_behind(void) {
  tp_config_t config = sized_config(0, 1, TP_UNBOUNDED);
  config.keep_alive_ns = 0;
  tp_executor_t *pool = pool_from(&config);
  for (long i = 0; i < scaled(3000); i++) run_on_worker(pool, do_nothing, NULL);
  finish_pool(pool);
}

static void record_thread(void *thread) { *(pthread_t *)thread = pthread_self(); }

static void the_most_recently_idle_thread_is_woken_first(void) {
  tp_executor_t *pool = new_pool(4, 4, TP_UNBOUNDED);
  grow_and_go_idle(pool, 4);
  pthread_t threads[10];
  for (size_t i = 0; i < COUNT_OF(threads); i++) {
    await_rest();
    run_on_worker(pool, record_thread, &threads[i]);
    CHECK(pthread_equal(threads[i], threads[0]));
  }
  finish_pool(pool);
}

static uint32_t threads_after_one_task(tp_executor_t *pool) {
  await_rest();
  run_on_worker(pool, do_nothing, NULL);
  return stats_of(pool).threads;
}

static void a_trickle_of_work_lets_the_other_threads_expire(void) {
  tp_executor_t *pool = elastic_pool(1, 6, 100 * TP_MILLISECOND);
  grow_and_go_idle(pool, 6);
  WAIT_UNTIL_EQ(threads_after_one_task(pool), 1);
  finish_pool(pool);
}

static void prestart_starts_idle_core_threads(void) {
  tp_executor_t *pool = new_pool(4, 8, 1);
  uint32_t started;
  CHECK_OK(tp_prestart(pool, 0, &started));
  CHECK_EQ(started, 0);
  CHECK_OK(tp_prestart(pool, 1, NULL));
  CHECK_OK(tp_prestart(pool, UINT32_MAX, &started));
  CHECK_EQ(started, 3);
  CHECK_OK(tp_prestart(pool, 1, &started));
  CHECK_EQ(started, 0);
  await_rest();
  CHECK_EQ(stats_of(pool).threads, 4);
  CHECK_EQ(stats_of(pool).active_threads, 0);
  finish_pool(pool);
}

static void note_thread_name(void *gate) {
  char name[16];
  CHECK_EQ(pthread_getname_np(pthread_self(), name, sizeof name), 0);
  notef("%s", name);
  gate_pass(gate);
}

static void note_two_thread_names(tp_executor_t *pool) {
  gate_t gate = GATE_CLOSED;
  for (int started = 1; started <= 2; started++) {
    CHECK_OK(tp_execute(pool, note_thread_name, &gate));
    gate_await(&gate, started);
  }
  open_and_finish(&gate, pool);
}

static void threads_are_numbered_after_a_copy_of_the_name(void) {
  note_two_thread_names(new_pool(2, 2, 0));
  CHECK_NOTES("tp-1 tp-2");

  char name[] = "io %s";
  tp_config_t config = sized_config(2, 2, 0);
  config.name = name;
  tp_executor_t *pool = pool_from(&config);
  name[0] = 'X';
  note_two_thread_names(pool);
  CHECK_NOTES("io %s-1 io %s-2");

  config.name = "abcdefghijklmnopqrstuvwxyz";
  note_two_thread_names(pool_from(&config));
  CHECK_NOTES("abcdefghijklm-1 abcdefghijklm-2");

  config.name = NULL;
  note_two_thread_names(pool_from(&config));
  CHECK_NOTES("tp-1 tp-2");
}

static void record_stack_size(void *size) {
  pthread_attr_t attributes;
  CHECK_EQ(pthread_getattr_np(pthread_self(), &attributes), 0);
  CHECK_EQ(pthread_attr_getstacksize(&attributes, size), 0);
  pthread_attr_destroy(&attributes);
}

static void workers_get_the_configured_stack(void) {
  tp_config_t config = sized_config(1, 1, 1);
  config.stack_size = 24 * MEBIBYTE;
  tp_executor_t *pool = pool_from(&config);
  size_t size;
  run_on_worker(pool, record_stack_size, &size);
  CHECK_GE(size, config.stack_size);
  finish_pool(pool);
}

TEST_MAIN(CASE(idle_threads_leave_down_to_core), CASE(no_thread_leaves_before_the_keep_alive),
          CASE(threads_carry_no_core_label), CASE(with_core_timeout_every_thread_leaves_and_the_pool_still_works),
          CASE(idle_threads_obey_a_new_keep_alive_and_core_timeout), CASE(the_last_thread_leaves_no_work_behind),
          CASE(the_most_recently_idle_thread_is_woken_first), CASE(a_trickle_of_work_lets_the_other_threads_expire),
          CASE(prestart_starts_idle_core_threads), CASE(threads_are_numbered_after_a_copy_of_the_name),
          CASE(workers_get_the_configured_stack))
