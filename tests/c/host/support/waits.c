#include "host.h"

static tp_status_t future_wait(jam_t *jam, uint64_t timeout_ns) { return tp_future_wait(jam->future, timeout_ns); }
static tp_status_t group_wait(jam_t *jam, uint64_t timeout_ns) { return tp_group_wait(jam->group, timeout_ns); }
static tp_status_t wait_idle(jam_t *jam, uint64_t timeout_ns) { return tp_wait_idle(jam->pool, timeout_ns); }

static tp_status_t await_termination(jam_t *jam, uint64_t timeout_ns) {
  return tp_await_termination(jam->pool, timeout_ns);
}

// There is one outcome: of several collectors, the others learn that nothing is left.
static tp_status_t group_next(jam_t *jam, uint64_t timeout_ns) {
  tp_outcome_t outcome;
  tp_status_t status = tp_group_next(jam->group, timeout_ns, &outcome);
  return status == TP_EMPTY ? TP_OK : status;
}

static tp_status_t execute_timeout(jam_t *jam, uint64_t timeout_ns) {
  return tp_execute_timeout(jam->pool, PROBE(&jam->submitted), timeout_ns);
}

static tp_status_t submit_timeout(jam_t *jam, uint64_t timeout_ns) {
  tp_future_t *future;
  tp_status_t status = tp_submit_timeout(jam->pool, PROBE(&jam->submitted), timeout_ns, &future);
  tp_future_free(future);
  return status;
}

static tp_status_t group_submit_timeout(jam_t *jam, uint64_t timeout_ns) {
  return tp_group_submit_timeout(jam->group, PROBE(&jam->submitted), timeout_ns, NULL);
}

const wait_t ALL_WAITS[] = {
    {.name = "tp_future_wait", .call = future_wait},
    {.name = "tp_group_wait", .call = group_wait},
    {.name = "tp_group_next", .call = group_next},
    {.name = "tp_wait_idle", .call = wait_idle},
    {.name = "tp_await_termination", .call = await_termination, .needs_shutdown = true},
    {.name = "tp_execute_timeout", .call = execute_timeout, .submits = true},
    {.name = "tp_submit_timeout", .call = submit_timeout, .submits = true},
    {.name = "tp_group_submit_timeout", .call = group_submit_timeout, .submits = true},
    {.name = NULL},
};

void jam_start(jam_t *jam) {
  *jam = (jam_t){.pool = new_pool(1, 1, 1), .gate = GATE_CLOSED};
  CHECK_OK(tp_group_new(jam->pool, TP_GROUP_COLLECT, &jam->group));
  CHECK_OK(tp_group_submit(jam->group, TASK(gate_pass, &jam->gate), &jam->future));
  gate_await(&jam->gate, 1);
  CHECK_OK(tp_execute(jam->pool, do_nothing, NULL));
}

void jam_clear(jam_t *jam, const wait_t *wait) {
  if (wait->needs_shutdown) CHECK_OK(tp_shutdown(jam->pool));
  gate_open(&jam->gate);
}

void jam_finish(jam_t *jam) {
  gate_open(&jam->gate);
  finish_pool(jam->pool);
  tp_future_free(jam->future);
  tp_group_free(jam->group);
}

void check_every_timeout_runs_out(uint64_t timeout_ns) {
  jam_t jam;
  jam_start(&jam);
  FOR_EACH_WAIT(wait) {
    uint64_t start = now_ns();
    check_status_at(__FILE__, __LINE__, wait->name, wait->call(&jam, timeout_ns), TP_TIMED_OUT);
    if (now_ns() - start < timeout_ns) FAIL("%s ended early", wait->name);
  }
  uint64_t start = now_ns();
  CHECK_OK(tp_sleep(timeout_ns));
  CHECK_GE(now_ns() - start, timeout_ns);
  CHECK_TIMES_OUT(tp_shutdown_graceful(jam.pool, timeout_ns), 2 * timeout_ns);
  jam_finish(&jam);
}

static void make_wait(void *arg) {
  waiter_t *waiter = arg;
  waiter->id = gettid();
  waiter->status = waiter->wait->call(waiter->jam, waiter->timeout_ns);
  waiter->returned = true;
}

void waiter_start(waiter_t *waiter, jam_t *jam, const wait_t *wait, uint64_t timeout_ns) {
  *waiter = (waiter_t){.jam = jam, .wait = wait, .timeout_ns = timeout_ns};
  waiter->thread = start_thread(make_wait, waiter);
  WAIT_UNTIL(waiter->returned || (waiter->id && thread_is_asleep(waiter->id)));
}

void waiter_finish(waiter_t *waiter, tp_status_t expected) {
  for (uint64_t start = now_ns(); !waiter->returned;) {
    if (!keep_waiting(start)) FAIL("%s never returned", waiter->wait->name);
  }
  join_thread(waiter->thread);
  check_status_at(__FILE__, __LINE__, waiter->wait->name, waiter->status, expected);
}
