// Replays traces.txt, which README.md describes, and expects what the JDK showed after every step.
#include "../support/fixtures.h"

enum { SCRIPTS = 200, MAX_TASKS = 64, LINE = 256 };
#define ONE_HOUR (3600 * TP_SECOND)

typedef struct {
  gate_t gate;
  atomic_bool running;
} scripted_task_t;

static scripted_task_t tasks[MAX_TASKS];
static tp_executor_t *pool;
static char outcome[LINE];  // of the step in hand; only the main thread writes it
static int line_number;

static int id_of(const void *task) { return (int)((const scripted_task_t *)task - tasks); }

static void append_id(char *list, int id) { sprintf(list + strlen(list), "%s%d", *list ? "," : "", id); }

static const char *or_dash(const char *list) { return *list ? list : "-"; }

static void run_task(void *arg) {
  scripted_task_t *task = arg;
  if (tp_worker_index(pool) < 0) {
    strcpy(outcome, "inline");
    return;
  }
  task->running = true;
  gate_pass(&task->gate);
  task->running = false;
}

static void discard_task(void *task) { sprintf(outcome, "discarded:%d", id_of(task)); }

static void take_task(const tp_task_t *task, void *list) { append_id(list, id_of(task->arg)); }

static tp_policy_t policy_named(const char *name) {
  if (strcmp(name, "abort") == 0) return TP_POLICY_ABORT;
  if (strcmp(name, "caller_runs") == 0) return TP_POLICY_CALLER_RUNS;
  if (strcmp(name, "discard") == 0) return TP_POLICY_DISCARD;
  CHECK_TEXT(name, "discard_oldest");
  return TP_POLICY_DISCARD_OLDEST;
}

static void begin_script(const char *line) {
  unsigned core, max;
  int queue;
  char policy[32];
  CHECK_EQ(sscanf(line, "pool %*d core=%u max=%u queue=%d policy=%31s", &core, &max, &queue, policy), 4);
  for (int id = 0; id < MAX_TASKS; id++) tasks[id].gate = (gate_t)GATE_CLOSED;
  tp_config_t config = sized_config(core, max, queue < 0 ? TP_UNBOUNDED : (uint64_t)queue);
  config.policy = policy_named(policy);
  config.keep_alive_ns = ONE_HOUR;
  pool = pool_from(&config);
}

static void end_script(void) {
  for (int id = 0; id < MAX_TASKS; id++) gate_open(&tasks[id].gate);
  finish_pool(pool);
  pool = NULL;
}

static bool shows(const char *expected, char seen[2 * LINE]) {
  static const char *const states[] = {[TP_STATE_RUNNING] = "running",
                                       [TP_STATE_SHUTDOWN] = "shutdown",
                                       [TP_STATE_STOP] = "stop",
                                       [TP_STATE_TIDYING] = "tidying",
                                       [TP_STATE_TERMINATED] = "terminated"};
  char running[LINE] = "";
  for (int id = 0; id < MAX_TASKS; id++) {
    if (tasks[id].running) append_id(running, id);
  }
  tp_stats_t stats = stats_of(pool);
  snprintf(seen, 2 * LINE, "%.100s %s threads=%u largest=%u queued=%" PRIu64 " completed=%" PRIu64 " running=%.100s",
           outcome, states[stats.state], stats.threads, stats.largest_threads, stats.queued, stats.completed,
           or_dash(running));
  return strcmp(seen, expected) == 0;
}

// The pool must reach the expected line and stay there once its threads sleep.
static void expect_at_rest(const char *expected) {
  char seen[2 * LINE];
  for (uint64_t start = now_ns(); !shows(expected, seen) && keep_waiting(start);) continue;
  await_rest();
  if (!shows(expected, seen)) fail_at("traces.txt", line_number, "\n  JDK:  %s\n  here: %s", expected, seen);
}

static void execute(unsigned id) {
  CHECK_LT(id, MAX_TASKS);
  tp_status_t status = tp_execute_task(pool, &(tp_task_t){.run = run_task, .arg = &tasks[id], .discard = discard_task});
  if (status == TP_REJECTED) {
    strcpy(outcome, "rejected");
  } else if (status == TP_SHUT_DOWN) {
    strcpy(outcome, "shut_down");
  } else {
    CHECK_OK(status);
  }
}

static void expire(const char *expected) {
  CHECK_OK(tp_set_keep_alive(pool, TP_MILLISECOND));
  expect_at_rest(expected);
  let_time_pass(3 * TP_MILLISECOND);  // for a thread that should stay to leave by mistake
  CHECK_OK(tp_set_keep_alive(pool, ONE_HOUR));
}

static void take_step(const char *step, const char *expected) {
  unsigned first, second;
  char word[32];
  strcpy(outcome, "ok");
  if (sscanf(step, "execute %u", &first) == 1) {
    execute(first);
  } else if (sscanf(step, "release %u", &first) == 1) {
    CHECK_LT(first, MAX_TASKS);
    gate_open(&tasks[first].gate);
  } else if (sscanf(step, "resize %u %u", &first, &second) == 2) {
    CHECK_OK(tp_resize(pool, first, second));
  } else if (sscanf(step, "core_timeout %u", &first) == 1) {
    CHECK_OK(tp_set_core_timeout(pool, first));
  } else if (sscanf(step, "policy %31s", word) == 1) {
    CHECK_OK(tp_set_policy(pool, policy_named(word)));
  } else if (sscanf(step, "prestart %u", &first) == 1) {
    uint32_t started;
    CHECK_OK(tp_prestart(pool, first, &started));
    sprintf(outcome, "started:%u", started);
  } else if (strcmp(step, "expire") == 0) {
    expire(expected);
  } else if (strcmp(step, "shutdown") == 0) {
    CHECK_OK(tp_shutdown(pool));
  } else {
    CHECK_TEXT(step, "shutdown_now");
    char returned[LINE] = "";
    CHECK_OK(tp_shutdown_now(pool, take_task, returned));
    sprintf(outcome, "returned:%.200s", or_dash(returned));
  }
  expect_at_rest(expected);
}

static void every_script_matches_the_jdk(void) {
  FILE *traces = fopen("traces.txt", "r");
  CHECK(traces);
  int scripts = 0;
  for (char line[LINE]; fgets(line, sizeof line, traces);) {
    line_number++;
    line[strcspn(line, "\n")] = '\0';
    char *arrow = strstr(line, " -> ");
    if (arrow) {
      *arrow = '\0';
      take_step(line, arrow + strlen(" -> "));
    } else if (*line) {
      begin_script(line);
    } else {
      end_script();
      scripts++;
    }
  }
  fclose(traces);
  CHECK_EQ(scripts, SCRIPTS);
}

TEST_MAIN(CASE(every_script_matches_the_jdk))
