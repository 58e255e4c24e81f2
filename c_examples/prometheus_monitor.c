// Watches a pool work through a burst: prints its statistics in Prometheus text format, and resizes it to fit the load.
//
// The timer runs on a pool of its own, because on the watched one it would queue behind the backlog it is to report.
// A blank line ends each report.
#include <inttypes.h>
#include <locale.h>

#include "common.h"

enum { JOBS = 400, JOB_MS = 10, REPORT_EVERY_MS = 100, FEWEST_THREADS = 1, MOST_THREADS = 8 };

struct monitor {
  tp_executor_t *watched, *timer_pool;
  const char *name;
};

static void do_job(void *arg) {
  (void)arg;
  if (tp_sleep(JOB_MS * TP_MILLISECOND) != TP_OK) tp_fail(1);
}

// Prints a sample up to its value.
static void print_series(const char *metric, const char *suffix, const char *pool_name, const char *more_labels) {
  printf("tp_%s%s{pool=\"", metric, suffix);
  for (const char *c = pool_name; *c != '\0'; c++) {
    if (*c == '\\' || *c == '"' || *c == '\n') putchar('\\');
    putchar(*c == '\n' ? 'n' : *c);
  }
  printf("\"%s} ", more_labels);
}

static void print_heading(const char *metric, const char *type, const char *help) {
  printf("# HELP tp_%s %s\n# TYPE tp_%s %s\n", metric, help, metric, type);
}

static void print_timing(const char *metric, const char *help, const char *pool_name, const tp_timing_t *timing) {
  print_heading(metric, "summary", help);
  print_series(metric, "", pool_name, ",quantile=\"0.5\"");
  printf("%.9f\n", (double)timing->p50_ns / TP_SECOND);
  print_series(metric, "", pool_name, ",quantile=\"0.99\"");
  printf("%.9f\n", (double)timing->p99_ns / TP_SECOND);
  print_series(metric, "_sum", pool_name, "");
  printf("%.9f\n", (double)timing->sum_ns / TP_SECOND);
  print_series(metric, "_count", pool_name, "");
  printf("%" PRIu64 "\n", timing->count);
}

static void print_report(const char *pool_name, const tp_stats_t *stats) {
  const struct {
    const char *metric, *type, *help;
    uint64_t value;
  } counts[] = {
      {"threads", "gauge", "Threads alive.", stats->threads},
      {"active_threads", "gauge", "Threads running a task.", stats->active_threads},
      {"max_threads", "gauge", "The limit on threads.", stats->max_threads},
      {"queued_tasks", "gauge", "Tasks waiting for a thread.", stats->queued},
      {"accepted_tasks_total", "counter", "Tasks accepted.", stats->accepted},
      {"completed_tasks_total", "counter", "Tasks that a worker has finished.", stats->completed},
      {"failed_tasks_total", "counter", "Tasks that reported a failure.", stats->failed},
      {"rejected_tasks_total", "counter", "Submits that met saturation or shutdown.", stats->rejected},
  };
  for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
    print_heading(counts[i].metric, counts[i].type, counts[i].help);
    print_series(counts[i].metric, "", pool_name, "");
    printf("%" PRIu64 "\n", counts[i].value);
  }
  print_timing("queue_wait_seconds", "Time from submit to start.", pool_name, &stats->queue_wait);
  print_timing("run_time_seconds", "Time from start to end.", pool_name, &stats->run_time);
  putchar('\n');
}

static uint32_t size_for_load(const tp_stats_t *stats) {
  uint32_t size = stats->max_threads;
  if (stats->queued > size && size < MOST_THREADS) return size * 2;
  if (stats->queued == 0 && stats->active_threads <= size / 2 && size > FEWEST_THREADS) return size / 2;
  return size;
}

static void observe(void *arg) {
  const struct monitor *monitor = arg;
  tp_stats_t stats;
  require_ok(tp_get_stats(monitor->watched, &stats, sizeof stats));
  print_report(monitor->name, &stats);

  uint32_t size = size_for_load(&stats);
  require_ok(tp_resize(monitor->watched, size, size));

  bool burst_is_over = stats.completed == JOBS && stats.max_threads == FEWEST_THREADS;
  if (fflush(stdout) != 0 || burst_is_over) require_ok(tp_shutdown(monitor->timer_pool));
}

static tp_executor_t *new_timed_pool(const char *name, uint32_t threads) {
  tp_config_t config;
  tp_config_init(&config, sizeof config);
  config.name = name;
  config.core_threads = threads;
  config.timing = true;
  tp_executor_t *pool;
  require_ok(tp_executor_new(&config, &pool));
  return pool;
}

int main(int argc, char **argv) {
  if (argc > 2) errx(EXIT_USAGE, "usage: prometheus_monitor [POOL_NAME]");
  struct monitor monitor = {.name = argc == 2 ? argv[1] : "jobs"};
  setlocale(LC_CTYPE, "C.UTF-8");
  if (mbstowcs(NULL, monitor.name, 0) == (size_t)-1) errx(EXIT_USAGE, "POOL_NAME must be UTF-8, as every label is");

  monitor.watched = new_timed_pool(monitor.name, FEWEST_THREADS);
  monitor.timer_pool = new_timed_pool("monitor", 1);
  for (int i = 0; i < JOBS; i++) require_ok(tp_execute(monitor.watched, do_job, NULL));

  tp_task_t task = {.run = observe, .arg = &monitor};
  require_ok(tp_schedule_at_fixed_rate(monitor.timer_pool, &task, 0, REPORT_EVERY_MS * TP_MILLISECOND, NULL));
  require_ok(tp_await_termination(monitor.timer_pool, TP_FOREVER));

  tp_executor_free(monitor.timer_pool);
  require_ok(tp_shutdown_now(monitor.watched, NULL, NULL));  // jobs are left only after a write error
  tp_executor_free(monitor.watched);
  return flush_output() ? EXIT_SUCCESS : EXIT_FAILURE;
}
