// When each hook is called, on which thread, and what it sees.
#include "../support/fixtures.h"

static int user_data;
static _Thread_local bool on_worker;

static void note_task(const char *event, const tp_task_t *task, void *user) {
  CHECK(user == &user_data);
  if (task->run == gate_pass) return;
  CHECK(task->run == note_run);
  notef("%s:%s", event, (const char *)task->arg);
}

static void before_task(const tp_task_t *task, void *user) {
  CHECK(on_worker);
  note_task("before", task, user);
}

static void after_task(const tp_task_t *task, int32_t code, void *user) {
  CHECK(on_worker);
  CHECK_EQ(code, 0);
  note_task("after", task, user);
}

static void on_discard(const tp_task_t *task, void *user) { note_task("drop", task, user); }

static void on_thread_start(uint32_t worker, void *user) {
  CHECK(user == &user_data);
  on_worker = true;
  notef("start:%u", worker);
}

static void on_thread_stop(uint32_t worker, void *user) {
  CHECK(user == &user_data && on_worker);
  notef("stop:%u", worker);
}

static void on_terminated(void *user) {
  CHECK(user == &user_data);
  notef("terminated");
}

static tp_executor_t *hooked_pool(uint64_t capacity, tp_policy_t policy) {
  tp_config_t config = sized_config(1, 1, capacity);
  config.policy = policy;
  config.user = &user_data;
  config.before_task = before_task;
  config.after_task = after_task;
  config.on_discard = on_discard;
  config.on_thread_start = on_thread_start;
  config.on_thread_stop = on_thread_stop;
  config.on_terminated = on_terminated;
  return pool_from(&config);
}

static void the_hooks_bracket_each_task_and_thread(void) {
  tp_executor_t *pool = hooked_pool(2, TP_POLICY_ABORT);
  CHECK_OK(tp_execute(pool, note_run, "a"));
  CHECK_OK(tp_execute_task(pool, NOTE("b")));
  CHECK_OK(tp_shutdown_graceful(pool, PATIENCE));
  CHECK_NOTES("start:0 before:a a after:a before:b b after:b stop:0 terminated");
  finish_pool(pool);
  CHECK_NOTES("");
}

static void hooks_see_the_callers_task_and_return_before_a_wait_does(void) {
  tp_executor_t *pool = hooked_pool(2, TP_POLICY_ABORT);
  run_on_worker(pool, note_run, "future");
  CHECK_NOTES("start:0 before:future future after:future");
  tp_group_t *group = group_of(pool, 0);
  CHECK_OK(tp_group_submit(group, NOTE("member"), NULL));
  tp_group_free(group);
  CHECK_NOTES("before:member member after:member");
  CHECK_OK(outcome_of(timer_of(pool, NOTE("timer"), 1)));
  CHECK_NOTES("before:timer timer after:timer");
  tp_executor_free(pool);
  CHECK_NOTES("stop:0 terminated");
}

static void a_task_run_by_its_caller_gets_no_task_hooks(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = hooked_pool(0, TP_POLICY_CALLER_RUNS);
  hold_workers(pool, &gate, 1);
  CHECK_OK(tp_execute_task(pool, NOTE("plain")));
  CHECK_OK(outcome_of(future_of(pool, NOTE("future"))));
  open_and_finish(&gate, pool);
  CHECK_NOTES("start:0 plain future stop:0 terminated");
}

static void on_discard_sees_every_dropped_task_before_its_own_discard(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = hooked_pool(1, TP_POLICY_DISCARD);
  hold_workers(pool, &gate, 1);
  CHECK_OK(tp_execute_task(pool, NOTE("queued")));
  CHECK_OK(tp_execute_task(pool, NOTE("a")));
  CHECK_OK(tp_execute(pool, note_run, "b"));
  CHECK_NOTES("start:0 drop:a ~a drop:b");
  CHECK_OK(tp_shutdown_now(pool, note_hand_back, NULL));
  CHECK_STATUS(tp_execute_task(pool, NOTE("refused")), TP_SHUT_DOWN);
  open_and_finish(&gate, pool);
  CHECK_NOTES("^queued stop:0 terminated");
}

static void an_expiring_thread_calls_its_stop_hook(void) {
  tp_executor_t *pool = hooked_pool(1, TP_POLICY_ABORT);
  CHECK_OK(tp_set_keep_alive(pool, TP_MILLISECOND));
  CHECK_OK(tp_set_core_timeout(pool, true));
  CHECK_OK(tp_prestart(pool, 1, NULL));
  WAIT_FOR_STAT(pool, threads, 0);
  await_rest();
  CHECK_NOTES("start:0 stop:0");
  finish_pool(pool);
  CHECK_NOTES("terminated");
}

static void slow_discard(void *gate) {
  gate_pass(gate);
  notef("discarded");
}

static tp_status_t call_shutdown_now(call_t *call) { return tp_shutdown_now(call->pool, NULL, NULL); }

static void on_terminated_waits_for_a_discard_on_another_thread(void) {
  tp_status_t (*const droppers[])(call_t *) = {call_shutdown_now, call_future_cancel, call_execute};
  for (size_t i = 0; i < COUNT_OF(droppers); i++) {
    gate_t worker = GATE_CLOSED, discard = GATE_CLOSED;
    tp_task_t victim = {.run = gate_pass, .arg = &discard, .discard = slow_discard};
    tp_executor_t *pool = hooked_pool(1, TP_POLICY_DISCARD_OLDEST);
    hold_workers(pool, &worker, 1);
    tp_future_t *future = future_of(pool, &victim);
    call_t *dropper = BLOCK_IN(droppers[i], .pool = pool, .future = future, .task = TASK(gate_pass, &worker));
    CHECK_OK(tp_shutdown(pool));
    gate_open(&worker);
    await_rest();
    CHECK_NOTES("start:0 stop:0");
    gate_open(&discard);
    CHECK_OK(result_of(dropper));
    tp_future_free(future);
    finish_pool(pool);
    CHECK_NOTES("discarded terminated");
  }
}

static void note_code(const tp_task_t *task, int32_t code, void *user) {
  (void)task, (void)user;
  notef("%d", code);
}

static void fail_and_free(void *code) {
  tp_fail(*(int32_t *)code);
  free(code);
}

static void after_task_gets_each_tasks_own_code(void) {
  static const int32_t codes[] = {7, 0, INT32_MIN};
  tp_config_t config = sized_config(1, 1, TP_UNBOUNDED);
  config.after_task = note_code;
  tp_executor_t *pool = pool_from(&config);
  for (size_t i = 0; i < COUNT_OF(codes); i++) {
    int32_t *code = malloc(sizeof *code);
    CHECK(code);
    *code = codes[i];
    CHECK_OK(tp_execute(pool, fail_and_free, code));
  }
  finish_pool(pool);
  CHECK_NOTES("7 0 -2147483648");
}

TEST_MAIN(CASE(the_hooks_bracket_each_task_and_thread), CASE(hooks_see_the_callers_task_and_return_before_a_wait_does),
          CASE(a_task_run_by_its_caller_gets_no_task_hooks),
          CASE(on_discard_sees_every_dropped_task_before_its_own_discard), CASE(an_expiring_thread_calls_its_stop_hook),
          CASE(on_terminated_waits_for_a_discard_on_another_thread), CASE(after_task_gets_each_tasks_own_code))
