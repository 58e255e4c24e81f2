// A flood that exhausts the address space ends in TP_NO_MEMORY, and every accepted task still ends as promised.
#include "support/host.h"

typedef struct flood_t flood_t;
struct flood_t {
  tp_status_t (*submit)(flood_t *flood);
  uint32_t group_flags;
  bool never_due;

  int64_t headroom;
  bool shut_down_now;

  tp_executor_t *pool;
  tp_group_t *group;
  probe_t probe;
  long accepted;
};

static void check_every_outcome_is_kept(flood_t *flood) {
  long outcomes = 0;
  for (tp_outcome_t outcome; tp_group_next(flood->group, PATIENCE, &outcome) == TP_OK;) outcomes++;
  CHECK_EQ(outcomes, flood->accepted);
}

static void flood_and_drain(void *arg) {
  flood_t *flood = arg;
  gate_t gate = GATE_CLOSED;
  flood->pool = new_pool(2, 2, TP_UNBOUNDED);
  hold_workers(flood->pool, &gate, 2);
  CHECK_OK(tp_group_new(flood->pool, flood->group_flags, &flood->group));
  // The timer thread's stack must not come out of the headroom.
  CHECK_OK(tp_schedule(flood->pool, TASK(do_nothing, NULL), TP_FOREVER, NULL));
  WAIT_UNTIL_EQ(threads_named("tp-", NULL, 0), 3);
  limit_address_space(flood->headroom);

  for (int refusals = 0; refusals < 100;) {
    tp_status_t status = flood->submit(flood);
    if (status != TP_OK) CHECK_STATUS(status, TP_NO_MEMORY);
    status == TP_OK ? flood->accepted++ : refusals++;
  }
  CHECK_GT(flood->accepted, 1000);
  CHECK_CONTAINS(tp_last_error(), "memory");

  if (flood->shut_down_now) CHECK_OK(tp_shutdown_now(flood->pool, NULL, NULL));
  gate_open(&gate);
  bool runs = !flood->shut_down_now && !flood->never_due;
  if (runs) WAIT_UNTIL_EQ(flood->probe.runs, flood->accepted);
  if (flood->group_flags & TP_GROUP_COLLECT) check_every_outcome_is_kept(flood);
  if (runs) {
    CHECK_OK(tp_wait_idle(flood->pool, PATIENCE));
    CHECK_OK(flood->submit(flood));
    WAIT_UNTIL_EQ(flood->probe.runs, flood->accepted + 1);
    flood->accepted++;
  }
  tp_group_free(flood->group);
  tp_executor_free(flood->pool);
  CHECK_PROBE(&flood->probe, runs ? flood->accepted : 0, runs ? 0 : flood->accepted);
}

// Each limit makes a different allocation the first to fail.
static void check_flood(flood_t flood) {
  for (int i = 0; i < 4; i++) {
    flood.headroom = (3 + 5 * i) * MEBIBYTE;
    flood.shut_down_now = i % 2;
    CHECK_EQ(run_in_child(flood_and_drain, &flood), 0);
  }
}

static tp_status_t execute(flood_t *flood) { return tp_execute_task(flood->pool, PROBE(&flood->probe)); }
static tp_status_t submit_to_group(flood_t *flood) { return tp_group_submit(flood->group, PROBE(&flood->probe), NULL); }

static tp_status_t execute_with_priority(flood_t *flood) {
  return tp_execute_task(flood->pool, PROBE_AT(&flood->probe, flood->accepted % 3 - 1));
}

static tp_status_t submit_with_future(flood_t *flood) {
  tp_future_t *future;
  tp_status_t status = tp_submit(flood->pool, PROBE(&flood->probe), &future);
  CHECK_EQ(future != NULL, status == TP_OK);
  tp_future_free(future);
  return status;
}

static tp_status_t schedule(flood_t *flood) {
  return tp_schedule(flood->pool, PROBE(&flood->probe), flood->never_due ? 10 * PATIENCE : 10 * BRIEFLY, NULL);
}

static void plain_tasks(void) { check_flood((flood_t){.submit = execute}); }
static void tasks_of_every_priority(void) { check_flood((flood_t){.submit = execute_with_priority}); }
static void futures(void) { check_flood((flood_t){.submit = submit_with_future}); }
static void a_group(void) { check_flood((flood_t){.submit = submit_to_group}); }
static void a_collecting_group(void) {
  check_flood((flood_t){.submit = submit_to_group, .group_flags = TP_GROUP_COLLECT});
}
static void timers_that_come_due(void) { check_flood((flood_t){.submit = schedule}); }
static void timers_that_stay_pending(void) { check_flood((flood_t){.submit = schedule, .never_due = true}); }

TEST_MAIN(CASE(plain_tasks), CASE(tasks_of_every_priority), CASE(futures), CASE(a_group), CASE(a_collecting_group),
          CASE(timers_that_come_due), CASE(timers_that_stay_pending))
