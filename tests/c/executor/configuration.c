// Defaults, automatic sizes, the config's size field, and the library's constants and messages.
#define _GNU_SOURCE 1

#include <sched.h>

#include "../support/fixtures.h"

static tp_stats_t settings_from(const tp_config_t *config) {
  tp_executor_t *pool = pool_from(config);
  tp_stats_t stats = stats_of(pool);
  finish_pool(pool);
  return stats;
}

static void the_defaults_are_as_documented(void) {
  tp_config_t config;
  memset(&config, 0xff, sizeof config);
  tp_config_init(&config, sizeof config);
  CHECK_EQ(config.struct_size, sizeof config);
  CHECK_EQ(config.core_threads, TP_AUTO);
  CHECK_EQ(config.max_threads, TP_AUTO);
  CHECK_EQ(config.queue_capacity, TP_UNBOUNDED);
  CHECK_EQ(config.keep_alive_ns, 60 * TP_SECOND);
  CHECK(!config.core_timeout && !config.timing);
  CHECK_EQ(config.growth, TP_GROWTH_QUEUE_FIRST);
  CHECK_EQ(config.policy, TP_POLICY_ABORT);
  CHECK(config.spin_ns <= 50 * TP_MICROSECOND);
  CHECK_TEXT(config.name, "tp");
  CHECK_EQ(config.stack_size, 8 * MEBIBYTE);
  CHECK(!config.user && !config.on_reject && !config.on_discard && !config.on_terminated);
  CHECK(!config.on_thread_start && !config.on_thread_stop && !config.before_task && !config.after_task);
}

static void no_config_means_a_fixed_pool_of_the_usable_cpus(void) {
  cpu_set_t allowed;
  CHECK_EQ(sched_getaffinity(0, sizeof allowed, &allowed), 0);
  tp_stats_t stats = settings_from(NULL);
  CHECK_GE(stats.core_threads, 1);
  CHECK_LE(stats.core_threads, CPU_COUNT(&allowed));  // a cgroup quota may make it fewer
  CHECK_EQ(stats.max_threads, stats.core_threads);
  CHECK_EQ(stats.queue_capacity, TP_UNBOUNDED);
  CHECK_EQ(stats.keep_alive_ns, 60 * TP_SECOND);
}

static void one_automatic_size_follows_the_other(void) {
  static const uint32_t rows[][4] = {
      {300, TP_AUTO, 300, 300}, {TP_AUTO, 300, 300, 300}, {TP_AUTO, 1, 1, 1}, {0, TP_AUTO, 0, 1}};
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    tp_config_t config = sized_config(rows[i][0], rows[i][1], 1);
    tp_stats_t stats = settings_from(&config);
    CHECK_EQ(stats.core_threads, rows[i][2]);
    CHECK_EQ(stats.max_threads, rows[i][3]);
  }
}

static void an_uninitialised_config_is_refused_with_advice(void) {
  tp_executor_t *pool;
  CHECK_STATUS(tp_executor_new(&(tp_config_t){.core_threads = 1, .max_threads = 1}, &pool), TP_INVALID_ARGUMENT);
  CHECK_CONTAINS(tp_last_error(), "tp_config_init");
}

static void a_shorter_config_gets_defaults_for_the_rest(void) {
  tp_config_t config;
  memset(&config, 0xff, sizeof config);
  tp_config_init(&config, offsetof(tp_config_t, keep_alive_ns));
  CHECK_EQ(config.keep_alive_ns, UINT64_MAX);
  config.queue_capacity = 7;
  tp_stats_t stats = settings_from(&config);
  CHECK_EQ(stats.queue_capacity, 7);
  CHECK_EQ(stats.keep_alive_ns, 60 * TP_SECOND);
}

static void a_longer_config_must_have_a_zero_tail(void) {
  struct {
    tp_config_t known;
    unsigned char tail[24];
  } longer;
  memset(&longer, 0xff, sizeof longer);
  tp_config_init(&longer.known, sizeof longer);
  longer.known.max_threads = 3;
  CHECK_EQ(settings_from(&longer.known).max_threads, 3);
  longer.tail[23] = 1;
  tp_executor_t *pool;
  CHECK_STATUS(tp_executor_new(&longer.known, &pool), TP_INVALID_ARGUMENT);
}

static void a_pool_works_with_any_spin(void) {
  tp_config_t config = sized_config(2, 2, TP_UNBOUNDED);
  for (config.spin_ns = 0; config.spin_ns <= 50 * TP_MICROSECOND; config.spin_ns += 25 * TP_MICROSECOND) {
    tp_executor_t *pool = pool_from(&config);
    for (int i = 0; i < 200; i++) run_on_worker(pool, do_nothing, NULL);
    await_rest();
    finish_pool(pool);
  }
}

static void the_constants_have_their_documented_values(void) {
  CHECK_EQ(5 * TP_SECOND, INT64_C(5000000000));
  CHECK_EQ(5000 * TP_MILLISECOND, INT64_C(5000000000));
  CHECK_EQ(5000000 * TP_MICROSECOND, INT64_C(5000000000));
  CHECK(TP_FOREVER == UINT64_MAX);
  CHECK_EQ(TP_MAX_THREADS, 32767);
  CHECK(TP_PRIORITY_LOW == -1 && TP_PRIORITY_NORMAL == 0 && TP_PRIORITY_HIGH == 1);
  CHECK(TP_OK == 0 && TP_POLICY_DEFAULT == 0);
}

static void the_version_matches_the_header(void) {
  char version[32];
  snprintf(version, sizeof version, "%d.%d.%d", (int)TP_VERSION_MAJOR, (int)TP_VERSION_MINOR, (int)TP_VERSION_PATCH);
  CHECK_TEXT(tp_version(), version);
}

static void each_status_has_its_own_text(void) {
  CHECK_GT(strlen(tp_status_str(-1)), 0);
  for (tp_status_t status = TP_OK; status <= TP_FORKED; status++) {
    for (tp_status_t other = -1; other < status; other++)
      CHECK_NE(strcmp(tp_status_str(status), tp_status_str(other)), 0);
  }
  CHECK_TEXT(tp_status_str(TP_FORKED + 1), tp_status_str(-1));
}

static void fail_differently(void *pool) {
  CHECK(!strstr(tp_last_error(), "exceeds"));
  CHECK_STATUS(tp_resize(pool, 3, 2), TP_INVALID_ARGUMENT);
  CHECK_TEXT(tp_last_error(), "core_threads (3) exceeds max_threads (2)");
}

static void the_last_error_belongs_to_the_thread(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  CHECK_STATUS(tp_resize(pool, 8, 4), TP_INVALID_ARGUMENT);
  join_thread(start_thread(fail_differently, pool));
  CHECK_OK(tp_resize(pool, 4, 8));
  CHECK_TEXT(tp_last_error(), "core_threads (8) exceeds max_threads (4)");

  CHECK_OK(tp_shutdown(pool));
  CHECK_STATUS(tp_execute(pool, do_nothing, NULL), TP_SHUT_DOWN);
  CHECK(*tp_last_error() && !strstr(tp_last_error(), "exceeds"));
  finish_pool(pool);
}

TEST_MAIN(CASE(the_defaults_are_as_documented), CASE(no_config_means_a_fixed_pool_of_the_usable_cpus),
          CASE(one_automatic_size_follows_the_other), CASE(an_uninitialised_config_is_refused_with_advice),
          CASE(a_shorter_config_gets_defaults_for_the_rest), CASE(a_longer_config_must_have_a_zero_tail),
          CASE(a_pool_works_with_any_spin), CASE(the_constants_have_their_documented_values),
          CASE(the_version_matches_the_header), CASE(each_status_has_its_own_text),
          CASE(the_last_error_belongs_to_the_thread))
