// An exception that reaches the library ends the process loudly, even if a handler waits on the other side.
#define _GNU_SOURCE
#include <signal.h>

#include "fixtures/exceptions.h"
#include "support/host.h"

static void try_body(void *body) { CHECK_EQ(catches(*(tp_task_fn *)body, NULL), false); }

static void check_aborts_loudly(tp_task_fn body) {
  char output[4096];
  int end = run_in_child_capturing(try_body, &body, output, sizeof output);
  // A failed check aborts too.
  if (end != -SIGABRT || strstr(output, "FAILED")) FAIL("the child ended with %d, and wrote: %s", end, output);
  CHECK_GT(strlen(output), 0);
}

static void throw_on_a_worker(void *unused) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  CHECK_OK(tp_execute(pool, throw_exception, unused));
  finish_pool(pool);
}

static void throw_under_policy(tp_policy_t policy, tp_task_t task) {
  jam_t jam;
  jam_start(&jam);
  CHECK_OK(tp_set_policy(jam.pool, policy));
  CHECK_OK(tp_execute_task(jam.pool, &task));
}

static void throw_on_the_submitter(void *unused) {
  throw_under_policy(TP_POLICY_CALLER_RUNS, (tp_task_t){.run = throw_exception, .arg = unused});
}

static void throw_in_a_discard(void *unused) {
  throw_under_policy(TP_POLICY_DISCARD, (tp_task_t){.run = do_nothing, .arg = unused, .discard = throw_exception});
}

static void throw_in_range(size_t begin, size_t end, void *unused) {
  if (begin < end) throw_exception(unused);
}

static void throw_in_a_loop_body(void *unused) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  CHECK_OK(tp_pause(pool));
  CHECK_OK(tp_parallel_for(pool, 0, 1, 1, throw_in_range, unused));
}

static tp_policy_t throw_on_reject(tp_executor_t *pool, const tp_task_t *task, tp_status_t why, void *user) {
  (void)pool, (void)task, (void)why;
  throw_exception(user);
  return TP_POLICY_HANDLED;
}

static void throw_in_a_hook(void *unused) {
  tp_config_t config = sized_config(1, 1, 0);
  config.on_reject = throw_on_reject;
  tp_executor_t *pool = pool_from(&config);
  CHECK_OK(tp_shutdown(pool));
  CHECK_OK(tp_execute(pool, do_nothing, unused));
}

static void from_a_task_on_a_worker(void) { check_aborts_loudly(throw_on_a_worker); }
static void from_a_task_on_its_submitter(void) { check_aborts_loudly(throw_on_the_submitter); }
static void from_a_discard(void) { check_aborts_loudly(throw_in_a_discard); }
static void from_a_loop_body(void) { check_aborts_loudly(throw_in_a_loop_body); }
static void from_a_hook(void) { check_aborts_loudly(throw_in_a_hook); }

static void throw_and_catch(void *caught) { *(bool *)caught = catches(throw_exception, NULL); }

static void one_caught_inside_the_task_is_harmless(void) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  bool caught = false;
  CHECK_OK(tp_execute(pool, throw_and_catch, &caught));
  finish_pool(pool);
  CHECK(caught);
}

TEST_MAIN(CASE(from_a_task_on_a_worker), CASE(from_a_task_on_its_submitter), CASE(from_a_discard),
          CASE(from_a_loop_body), CASE(from_a_hook), CASE(one_caught_inside_the_task_is_harmless))
