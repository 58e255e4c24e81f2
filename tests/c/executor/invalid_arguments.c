// Every bad argument gets a status and a reason, and changes nothing.
#include "../support/fixtures.h"

#define CHECK_INVALID(call) CHECK_STATUS(call, TP_INVALID_ARGUMENT)

#define CHECK_INVALID_CONFIG(field, value)          \
  do {                                              \
    tp_config_t config = sized_config(2, 4, 1);     \
    config.core_timeout = true;                     \
    config.field = (value);                         \
    tp_executor_t *none = (void *)&config;          \
    CHECK_INVALID(tp_executor_new(&config, &none)); \
    CHECK(!none);                                   \
    CHECK_CONTAINS(tp_last_error(), #field);        \
  } while (0)

static void empty_range(size_t begin, size_t end, void *arg) { (void)begin, (void)end, (void)arg; }

static void a_bad_config_is_refused_and_the_field_named(void) {
  CHECK_INVALID_CONFIG(max_threads, 0);
  CHECK_INVALID_CONFIG(max_threads, TP_MAX_THREADS + 1);
  CHECK_INVALID_CONFIG(core_threads, 5);
  CHECK_INVALID_CONFIG(keep_alive_ns, 0);
  CHECK_INVALID_CONFIG(growth, 99);
  CHECK_INVALID_CONFIG(growth, -1);
  CHECK_INVALID_CONFIG(policy, 99);
  CHECK_INVALID_CONFIG(policy, TP_POLICY_DEFAULT);
  CHECK_INVALID_CONFIG(policy, TP_POLICY_HANDLED);
  CHECK_INVALID(tp_executor_new(NULL, NULL));
}

static void a_bad_setting_leaves_the_pool_as_it_was(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, 0, TP_POLICY_DISCARD);
  CHECK_INVALID(tp_resize(pool, 0, 0));
  CHECK_INVALID(tp_resize(pool, 3, 2));
  CHECK_INVALID(tp_resize(pool, 2, TP_MAX_THREADS + 1));
  CHECK_INVALID(tp_set_policy(pool, TP_POLICY_DEFAULT));
  CHECK_INVALID(tp_set_policy(pool, TP_POLICY_HANDLED));
  CHECK_INVALID(tp_set_policy(pool, -1));
  CHECK_INVALID(tp_set_policy(pool, 99));
  CHECK_EQ(stats_of(pool).core_threads, 1);
  CHECK_EQ(stats_of(pool).max_threads, 1);
  CHECK_OK(tp_execute_task(pool, NOTE("task")));
  CHECK_NOTES("~task");
  open_and_finish(&gate, pool);
}

static void core_timeout_needs_a_keep_alive_whichever_is_set_first(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  CHECK_OK(tp_set_keep_alive(pool, 0));
  CHECK_INVALID(tp_set_core_timeout(pool, true));
  CHECK_OK(tp_set_keep_alive(pool, TP_SECOND));
  CHECK_OK(tp_set_core_timeout(pool, true));
  CHECK_INVALID(tp_set_keep_alive(pool, 0));
  CHECK_EQ(stats_of(pool).keep_alive_ns, TP_SECOND);
  finish_pool(pool);
}

static void check_no_submit_takes(tp_executor_t *pool, tp_group_t *group, const tp_task_t *task) {
  tp_future_t *futures[7];
  memset(futures, 0xff, sizeof futures);
  size_t accepted = 9;
  CHECK_INVALID(tp_execute_task(pool, task));
  CHECK_INVALID(tp_execute_timeout(pool, task, 0));
  CHECK_INVALID(tp_execute_batch(pool, task, 1, &accepted));
  CHECK_INVALID(tp_submit(pool, task, &futures[0]));
  CHECK_INVALID(tp_submit_timeout(pool, task, 0, &futures[1]));
  CHECK_INVALID(tp_group_submit(group, task, &futures[2]));
  CHECK_INVALID(tp_group_submit_timeout(group, task, 0, &futures[3]));
  CHECK_INVALID(tp_schedule(pool, task, 0, &futures[4]));
  CHECK_INVALID(tp_schedule_at_fixed_rate(pool, task, 0, 1, &futures[5]));
  CHECK_INVALID(tp_schedule_with_fixed_delay(pool, task, 0, 1, &futures[6]));
  CHECK_EQ(accepted, 0);
  for (size_t i = 0; i < COUNT_OF(futures); i++) CHECK(!futures[i]);
}

static void a_bad_task_is_refused_by_every_submit(void) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  tp_group_t *group = group_of(pool, 0);
  check_no_submit_takes(pool, group, NULL);
  check_no_submit_takes(pool, group, &(tp_task_t){.arg = "no run", .discard = note_discard});
  check_no_submit_takes(pool, group, NOTE_AT("too high", TP_PRIORITY_HIGH + 1));
  check_no_submit_takes(pool, group, NOTE_AT("too low", TP_PRIORITY_LOW - 1));
  check_no_submit_takes(pool, group, &(tp_task_t){.run = note_run, .arg = "flags", .flags = 1});
  CHECK_INVALID(tp_execute(pool, NULL, NULL));
  CHECK_EQ(stats_of(pool).accepted + stats_of(pool).rejected, 0);
  CHECK_OK(tp_group_wait(group, 0));
  tp_group_free(group);
  finish_pool(pool);
  CHECK_NOTES("");
}

static void other_bad_arguments_are_refused(void) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  tp_group_t *group = (void *)pool;
  CHECK_INVALID(tp_submit(pool, NOTE("task"), NULL));
  CHECK_INVALID(tp_submit_timeout(pool, NOTE("task"), 0, NULL));
  CHECK_INVALID(tp_schedule_at_fixed_rate(pool, NOTE("task"), 0, 0, NULL));
  CHECK_INVALID(tp_schedule_with_fixed_delay(pool, NOTE("task"), 0, 0, NULL));
  CHECK_INVALID(tp_get_stats(pool, NULL, sizeof(tp_stats_t)));
  CHECK_INVALID(tp_parallel_for(pool, 0, 1, 0, NULL, NULL));
  CHECK_INVALID(tp_group_new(pool, 0, NULL));
  CHECK_INVALID(tp_group_new(pool, 1u << 20, &group));
  CHECK(!group);
  CHECK_INVALID(tp_parallel_for(pool, 1, 0, 0, empty_range, NULL));
  group = group_of(pool, TP_GROUP_COLLECT);
  CHECK_INVALID(tp_group_next(group, 0, NULL));
  tp_group_free(group);
  finish_pool(pool);
  CHECK_NOTES("");
}

static void a_null_handle_is_invalid(void) {
  tp_stats_t stats;
  tp_group_t *group;
  tp_outcome_t outcome;
  check_no_submit_takes(NULL, NULL, NOTE("task"));
  CHECK_INVALID(tp_execute(NULL, note_run, "task"));
  CHECK_INVALID(tp_shutdown(NULL));
  CHECK_INVALID(tp_shutdown_now(NULL, NULL, NULL));
  CHECK_INVALID(tp_await_termination(NULL, 0));
  CHECK_INVALID(tp_shutdown_graceful(NULL, 0));
  CHECK_INVALID(tp_wait_idle(NULL, 0));
  CHECK_INVALID(tp_resize(NULL, 1, 1));
  CHECK_INVALID(tp_set_keep_alive(NULL, 1));
  CHECK_INVALID(tp_set_core_timeout(NULL, false));
  CHECK_INVALID(tp_set_queue_capacity(NULL, 1));
  CHECK_INVALID(tp_set_policy(NULL, TP_POLICY_ABORT));
  CHECK_INVALID(tp_prestart(NULL, 1, NULL));
  CHECK_INVALID(tp_pause(NULL));
  CHECK_INVALID(tp_resume(NULL));
  CHECK_INVALID(tp_get_stats(NULL, &stats, sizeof stats));
  CHECK_INVALID(tp_future_wait(NULL, 0));
  CHECK_INVALID(tp_future_cancel(NULL));
  CHECK_INVALID(tp_group_new(NULL, 0, &group));
  CHECK_INVALID(tp_group_wait(NULL, 0));
  CHECK_INVALID(tp_group_next(NULL, 0, &outcome));
  CHECK_INVALID(tp_parallel_for(NULL, 0, 1, 0, empty_range, NULL));
  CHECK_NOTES("");
}

static void calls_with_no_status_are_neutral_for_null(void) {
  CHECK_EQ(tp_state(NULL), TP_STATE_TERMINATED);
  CHECK_EQ(tp_worker_index(NULL), -1);
  CHECK_EQ(tp_future_code(NULL), 0);
  CHECK_EQ(tp_group_code(NULL), 0);
  CHECK_EQ(tp_group_fd(NULL), -1);
  tp_config_init(NULL, sizeof(tp_config_t));
  tp_group_cancel(NULL);
  tp_group_free(NULL);
  tp_future_free(NULL);
  tp_executor_free(NULL);
}

TEST_MAIN(CASE(a_bad_config_is_refused_and_the_field_named), CASE(a_bad_setting_leaves_the_pool_as_it_was),
          CASE(core_timeout_needs_a_keep_alive_whichever_is_set_first), CASE(a_bad_task_is_refused_by_every_submit),
          CASE(other_bad_arguments_are_refused), CASE(a_null_handle_is_invalid),
          CASE(calls_with_no_status_are_neutral_for_null))
