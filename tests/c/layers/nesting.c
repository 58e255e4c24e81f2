// A worker that waits for a future or group of its own pool runs those very tasks, and no others.
#include "../support/fixtures.h"

static tp_executor_t *pool;

static void note_before(const tp_task_t *task, void *user) {
  (void)user;
  if (task->run == note_run) notef("(");
}

static void note_after(const tp_task_t *task, int32_t code, void *user) {
  (void)code, (void)user;
  if (task->run == note_run) notef(")");
}

static void run_on_lone_worker(tp_task_fn run, void *arg) {
  tp_config_t config = sized_config(1, 1, TP_UNBOUNDED);
  config.before_task = note_before;
  config.after_task = note_after;
  pool = pool_from(&config);
  run_on_worker(pool, run, arg);
  finish_pool(pool);
}

static void help_in_each_wait(void *unused) {
  (void)unused;
  tp_group_t *group = group_of(pool, TP_GROUP_COLLECT), *other = group_of(pool, 0);
  CHECK_OK(tp_execute_task(pool, NOTE_AT("unrelated", TP_PRIORITY_HIGH)));
  CHECK_OK(tp_group_submit(other, NOTE("other"), NULL));

  tp_future_t *future = future_of(pool, NOTE("future"));
  CHECK_OK(tp_future_wait(future, TP_FOREVER));
  tp_future_free(future);
  CHECK_NOTES("( future )");

  CHECK_OK(tp_group_submit(group, NOTE("next"), NULL));
  CHECK_OK(tp_group_next(group, TP_FOREVER, &(tp_outcome_t){0}));
  CHECK_NOTES("( next )");

  CHECK_OK(tp_group_submit(group, NOTE("wait"), NULL));
  CHECK_OK(tp_group_wait(group, TP_FOREVER));
  CHECK_NOTES("( wait )");

  CHECK_OK(tp_group_submit(group, NOTE("free"), NULL));
  tp_group_free(group);
  CHECK_NOTES("( free )");
  CHECK_EQ(stats_of(pool).queued, 2);
  tp_group_free(other);
}

static void every_untimed_wait_runs_its_own_tasks_with_hooks(void) {
  run_on_lone_worker(help_in_each_wait, NULL);
  CHECK_NOTES("( other ) ( unrelated )");
}

static void wait_with_timeouts(void *unused) {
  (void)unused;
  tp_group_t *group = group_of(pool, TP_GROUP_COLLECT);
  tp_future_t *future;
  CHECK_OK(tp_group_submit(group, NOTE("member"), &future));
  CHECK_TIMES_OUT(tp_future_wait(future, BRIEFLY), BRIEFLY);
  CHECK_TIMES_OUT(tp_group_wait(group, BRIEFLY), BRIEFLY);
  CHECK_TIMES_OUT(tp_group_next(group, BRIEFLY, &(tp_outcome_t){0}), BRIEFLY);
  CHECK_OK(tp_future_cancel(future));
  tp_future_free(future);
  tp_group_free(group);
}

static void a_timed_wait_runs_nothing(void) {
  run_on_lone_worker(wait_with_timeouts, NULL);
  CHECK_NOTES("~member");
}

static void wait_for_future(void *future) { CHECK_OK(tp_future_wait(future, TP_FOREVER)); }

static void wait_for_group(void *group) { CHECK_OK(tp_group_wait(group, TP_FOREVER)); }

static void other_threads_and_other_pools_run_nothing(void) {
  gate_t gate = GATE_CLOSED;
  pool = held_pool(&gate, 1, TP_POLICY_ABORT);
  tp_executor_t *other = new_pool(1, 1, 1);
  tp_future_t *future = future_of(pool, NOTE("queued"));
  CHECK_OK(tp_execute(other, wait_for_future, future));
  call_t *waiter = BLOCK_IN(call_future_wait, .future = future);
  CHECK_NOTES("");
  open_and_finish(&gate, other);
  CHECK_OK(result_of(waiter));
  tp_future_free(future);
  finish_pool(pool);
  CHECK_NOTES("queued");
}

static void fail_on_third_run(void *runs) {
  if (++*(int *)runs == 3) tp_fail(1);
}

static void wait_for_timers(void *unused) {
  (void)unused;
  uint64_t start = now_ns();
  tp_future_t *timer = timer_of(pool, NOTE("timer"), BRIEFLY);
  wait_for_future(timer);
  CHECK_GE(now_ns() - start, BRIEFLY);
  tp_future_free(timer);

  int runs = 0;
  CHECK_OK(tp_schedule_at_fixed_rate(pool, TASK(fail_on_third_run, &runs), 0, TP_MILLISECOND, &timer));
  CHECK_STATUS(tp_future_wait(timer, TP_FOREVER), TP_FAILED);
  tp_future_free(timer);
}

static void a_waiting_worker_runs_its_timer_when_it_is_due(void) {
  run_on_lone_worker(wait_for_timers, NULL);
  CHECK_NOTES("( timer )");
}

static void a_waiting_worker_runs_a_member_added_later(void) {
  gate_t gate = GATE_CLOSED;
  pool = new_pool(2, 2, TP_UNBOUNDED);
  tp_group_t *group = group_of(pool, 0);
  CHECK_OK(tp_group_submit(group, TASK(gate_pass, &gate), NULL));
  CHECK_OK(tp_execute(pool, wait_for_group, group));
  await_rest();
  tp_future_t *later;
  CHECK_OK(tp_group_submit(group, TASK(do_nothing, NULL), &later));
  CHECK_OK(outcome_of(later));
  open_and_finish(&gate, pool);
  tp_group_free(group);
}

static void pause_and_wait(void *unused) {
  (void)unused;
  CHECK_OK(tp_pause(pool));
  tp_future_t *future = future_of(pool, NOTE("child"));
  wait_for_future(future);
  tp_future_free(future);
}

static void a_waiting_worker_starts_nothing_until_the_resume(void) {
  for (int by_shutdown = 0; by_shutdown <= 1; by_shutdown++) {
    pool = new_pool(1, 1, TP_UNBOUNDED);
    tp_future_t *parent = future_of(pool, TASK(pause_and_wait, NULL));
    await_rest();
    CHECK_NOTES("");
    CHECK_OK(by_shutdown ? tp_shutdown(pool) : tp_resume(pool));
    CHECK_OK(outcome_of(parent));
    finish_pool(pool);
    CHECK_NOTES("child");
  }
}

static void wait_for_probe(void *probe) {
  tp_future_t *child = future_of(pool, PROBE(probe));
  CHECK_STATUS(tp_future_wait(child, TP_FOREVER), TP_FAILED);
  tp_future_free(child);
  notef(tp_interrupted() ? "interrupted" : "undisturbed");
}

static void a_helped_task_has_its_own_code_and_interrupt(void) {
  gate_t gate = GATE_CLOSED;
  probe_t child = {.gate = &gate, .code = 3};
  pool = new_pool(1, 1, TP_UNBOUNDED);
  tp_future_t *parent = future_of(pool, TASK(wait_for_probe, &child));
  gate_await(&gate, 1);
  CHECK_STATUS(tp_future_cancel(parent), TP_TOO_LATE);
  gate_open(&gate);
  CHECK_OK(outcome_of(parent));
  CHECK_EQ(child.interrupts, 0);
  finish_pool(pool);
  CHECK_NOTES("interrupted");
}

static void shutdown_now_interrupts_the_helped_task_and_the_waiting_one(void) {
  probe_t child = {.until_interrupted = true, .code = 3};
  pool = new_pool(1, 1, TP_UNBOUNDED);
  CHECK_OK(tp_execute(pool, wait_for_probe, &child));
  WAIT_UNTIL_EQ(child.runs, 1);
  CHECK_OK(tp_shutdown_now(pool, NULL, NULL));
  finish_pool(pool);
  CHECK_NOTES("interrupted");
}

static void wait_in_vain(void *group) { CHECK_STATUS(tp_group_wait(group, TP_FOREVER), TP_WOULD_DEADLOCK); }

static void wait_in_vain_and_through_a_child(void *group) {
  wait_in_vain(group);
  tp_future_t *child = future_of(pool, TASK(wait_in_vain, group));
  wait_for_future(child);
  tp_future_free(child);
  notef("refused");
}

static void a_task_cannot_wait_for_its_own_group(void) {
  pool = new_pool(1, 1, TP_UNBOUNDED);
  tp_group_t *group = group_of(pool, 0);
  CHECK_OK(tp_group_submit(group, TASK(wait_in_vain_and_through_a_child, group), NULL));
  CHECK_OK(tp_group_wait(group, PATIENCE));
  tp_group_free(group);
  finish_pool(pool);
  CHECK_NOTES("refused");
}

static void collect_and_free_own_group(void *group) {
  CHECK_OK(tp_group_submit(group, NOTE("sibling"), NULL));
  tp_outcome_t outcome;
  CHECK_OK(tp_group_next(group, TP_FOREVER, &outcome));
  CHECK_STATUS(tp_group_next(group, TP_FOREVER, &outcome), TP_WOULD_DEADLOCK);
  tp_group_free(group);
  notef("freed");
}

static void a_member_may_collect_from_and_free_its_own_group(void) {
  pool = new_pool(1, 1, TP_UNBOUNDED);
  tp_group_t *group = group_of(pool, TP_GROUP_COLLECT);
  tp_future_t *member;
  CHECK_OK(tp_group_submit(group, TASK(collect_and_free_own_group, group), &member));
  CHECK_OK(outcome_of(member));
  finish_pool(pool);
  CHECK_NOTES("sibling freed");
}

TEST_MAIN(CASE(every_untimed_wait_runs_its_own_tasks_with_hooks), CASE(a_timed_wait_runs_nothing),
          CASE(other_threads_and_other_pools_run_nothing), CASE(a_waiting_worker_runs_its_timer_when_it_is_due),
          CASE(a_waiting_worker_runs_a_member_added_later), CASE(a_waiting_worker_starts_nothing_until_the_resume),
          CASE(a_helped_task_has_its_own_code_and_interrupt),
          CASE(shutdown_now_interrupts_the_helped_task_and_the_waiting_one), CASE(a_task_cannot_wait_for_its_own_group),
          CASE(a_member_may_collect_from_and_free_its_own_group))
