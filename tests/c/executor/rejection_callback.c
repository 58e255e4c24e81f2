// on_reject chooses the policy for one task, or takes the task.
#include "../support/fixtures.h"

typedef struct {
  gate_t gate;
  tp_executor_t *pool;
  pthread_t submitter;
  tp_policy_t answer;
} rig_t;

static tp_policy_t note_and_answer(tp_executor_t *pool, const tp_task_t *task, tp_status_t why, void *user) {
  rig_t *rig = user;
  CHECK(pool == rig->pool);
  CHECK(task->run == note_run && task->discard == note_discard);
  CHECK(pthread_equal(pthread_self(), rig->submitter));
  CHECK(why == TP_REJECTED || why == TP_SHUT_DOWN);
  notef("%s:%s", why == TP_REJECTED ? "full" : "closed", (const char *)task->arg);
  return rig->answer;
}

// One task running and "queued" queued.
static void saturate(rig_t *rig, tp_policy_t policy, tp_policy_t answer) {
  *rig = (rig_t){.gate = GATE_CLOSED, .submitter = pthread_self(), .answer = answer};
  tp_config_t config = sized_config(1, 1, 1);
  config.policy = policy;
  config.on_reject = note_and_answer;
  config.user = rig;
  rig->pool = pool_from(&config);
  hold_workers(rig->pool, &rig->gate, 1);
  CHECK_OK(tp_execute_task(rig->pool, NOTE("queued")));
}

static void the_answer_decides(void) {
  static const struct {
    tp_policy_t policy, answer;
    tp_status_t status;
    const char *notes;
  } rows[] = {
      {TP_POLICY_DISCARD, TP_POLICY_ABORT, TP_REJECTED, "full:new queued"},
      {TP_POLICY_ABORT, TP_POLICY_CALLER_RUNS, TP_OK, "full:new new queued"},
      {TP_POLICY_ABORT, TP_POLICY_DISCARD, TP_OK, "full:new ~new queued"},
      {TP_POLICY_ABORT, TP_POLICY_DISCARD_OLDEST, TP_OK, "full:new ~queued new"},
      {TP_POLICY_ABORT, TP_POLICY_HANDLED, TP_OK, "full:new queued"},
      {TP_POLICY_ABORT, TP_POLICY_DEFAULT, TP_REJECTED, "full:new queued"},
      {TP_POLICY_DISCARD, TP_POLICY_DEFAULT, TP_OK, "full:new ~new queued"},
      {TP_POLICY_DISCARD, 99, TP_REJECTED, "full:new queued"},
      {TP_POLICY_DISCARD, -1, TP_REJECTED, "full:new queued"},
  };
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    rig_t rig;
    saturate(&rig, rows[i].policy, rows[i].answer);
    CHECK_STATUS(tp_execute_task(rig.pool, NOTE("new")), rows[i].status);
    CHECK_EQ(stats_of(rig.pool).handed_back, rows[i].answer == TP_POLICY_HANDLED);
    CHECK_EQ(stats_of(rig.pool).rejected, 1);
    open_and_finish(&rig.gate, rig.pool);
    CHECK_NOTES(rows[i].notes);
  }
}

static void an_answer_holds_for_one_task_only(void) {
  rig_t rig;
  saturate(&rig, TP_POLICY_ABORT, TP_POLICY_DISCARD);
  CHECK_OK(tp_execute_task(rig.pool, NOTE("a")));
  rig.answer = TP_POLICY_DEFAULT;
  CHECK_STATUS(tp_execute_task(rig.pool, NOTE("b")), TP_REJECTED);
  open_and_finish(&rig.gate, rig.pool);
  CHECK_NOTES("full:a ~a full:b queued");
}

static void open_when_the_submitter_sleeps(void *gate) {
  await_rest();
  notef("opening");
  gate_open(gate);
}

static void the_answer_can_be_to_block(void) {
  rig_t rig;
  saturate(&rig, TP_POLICY_ABORT, TP_POLICY_BLOCK);
  pthread_t opener = start_thread(open_when_the_submitter_sleeps, &rig.gate);
  CHECK_OK(tp_execute_task(rig.pool, NOTE("new")));
  join_thread(opener);
  finish_pool(rig.pool);
  CHECK_NOTES("full:new opening queued new");
}

static void after_shutdown_only_taking_the_task_succeeds(void) {
  rig_t rig;
  saturate(&rig, TP_POLICY_CALLER_RUNS, TP_POLICY_DEFAULT);
  CHECK_OK(tp_shutdown(rig.pool));
  for (size_t i = 0; i <= COUNT_OF(POOL_POLICIES); i++) {
    rig.answer = i < COUNT_OF(POOL_POLICIES) ? POOL_POLICIES[i] : TP_POLICY_DEFAULT;
    CHECK_STATUS(tp_execute_task(rig.pool, NOTE("late")), TP_SHUT_DOWN);
    CHECK_NOTES("closed:late");
  }
  gate_open(&rig.gate);
  CHECK_OK(tp_await_termination(rig.pool, PATIENCE));
  rig.answer = TP_POLICY_HANDLED;
  CHECK_OK(tp_execute_task(rig.pool, NOTE("taken")));
  CHECK_EQ(stats_of(rig.pool).handed_back, 1);
  finish_pool(rig.pool);
  CHECK_NOTES("queued closed:taken");
}

static void futures_and_groups_skip_the_callback(void) {
  rig_t rig;
  saturate(&rig, TP_POLICY_DISCARD, TP_POLICY_HANDLED);
  tp_group_t *group = group_of(rig.pool, 0);
  CHECK_STATUS(outcome_of(future_of(rig.pool, NOTE("future"))), TP_CANCELLED);
  CHECK_OK(tp_group_submit(group, NOTE("member"), NULL));
  tp_group_free(group);

  CHECK_OK(tp_shutdown(rig.pool));
  tp_future_t *future;
  CHECK_STATUS(tp_submit(rig.pool, NOTE("late"), &future), TP_SHUT_DOWN);
  open_and_finish(&rig.gate, rig.pool);
  CHECK_NOTES("~future ~member queued");
}

static void timed_submits_skip_the_callback(void) {
  rig_t rig;
  saturate(&rig, TP_POLICY_ABORT, TP_POLICY_HANDLED);
  CHECK_STATUS(tp_execute_timeout(rig.pool, NOTE("timed"), 0), TP_TIMED_OUT);
  CHECK_OK(tp_shutdown(rig.pool));
  CHECK_STATUS(tp_execute_timeout(rig.pool, NOTE("late"), 0), TP_SHUT_DOWN);
  open_and_finish(&rig.gate, rig.pool);
  CHECK_NOTES("queued");
}

static void a_batch_asks_about_each_task(void) {
  rig_t rig;
  saturate(&rig, TP_POLICY_ABORT, TP_POLICY_HANDLED);
  size_t accepted;
  CHECK_OK(tp_execute_batch(rig.pool, (tp_task_t[]){*NOTE("a"), *NOTE("b")}, 2, &accepted));
  CHECK_EQ(accepted, 2);
  open_and_finish(&rig.gate, rig.pool);
  CHECK_NOTES("full:a full:b queued");
}

static void it_is_asked_again_after_a_future_has_run_inline(void) {
  rig_t rig;
  saturate(&rig, TP_POLICY_CALLER_RUNS, TP_POLICY_ABORT);
  CHECK_OK(outcome_of(future_of(rig.pool, NOTE("future"))));
  CHECK_STATUS(tp_execute_task(rig.pool, NOTE("new")), TP_REJECTED);
  open_and_finish(&rig.gate, rig.pool);
  CHECK_NOTES("future full:new queued");
}

TEST_MAIN(CASE(the_answer_decides), CASE(an_answer_holds_for_one_task_only), CASE(the_answer_can_be_to_block),
          CASE(after_shutdown_only_taking_the_task_succeeds), CASE(futures_and_groups_skip_the_callback),
          CASE(timed_submits_skip_the_callback), CASE(a_batch_asks_about_each_task),
          CASE(it_is_asked_again_after_a_future_has_run_inline))
