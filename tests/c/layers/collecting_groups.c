// Outcomes in order of completion, and the descriptor that announces them.
#define _GNU_SOURCE 1

#include <fcntl.h>
#include <poll.h>

#include "../support/fixtures.h"

static bool readable_within(int descriptor, uint64_t ns) {
  int ready = poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, (int)(ns / TP_MILLISECOND));
  CHECK_GE(ready, 0);
  return ready > 0;
}

static tp_outcome_t next_of(tp_group_t *group, uint64_t timeout_ns) {
  tp_outcome_t outcome;
  CHECK_OK(tp_group_next(group, timeout_ns, &outcome));
  return outcome;
}

static void outcomes_come_in_order_of_completion(void) {
  static const int finishing_order[] = {2, 0, 3, 1};
  gate_t gates[] = {GATE_CLOSED, GATE_CLOSED, GATE_CLOSED, GATE_CLOSED};
  probe_t probes[4] = {0};
  tp_executor_t *pool = new_pool(4, 4, 1);
  tp_group_t *group = group_of(pool, TP_GROUP_COLLECT);
  for (int i = 0; i < 4; i++) {
    probes[i].gate = &gates[i];
    probes[i].code = i;
    CHECK_OK(tp_group_submit(group, PROBE(&probes[i]), NULL));
  }
  for (int i = 0; i < 4; i++) {
    gate_open(&gates[finishing_order[i]]);
    await_rest();
  }
  for (int i = 0; i < 4; i++) {
    tp_outcome_t outcome = next_of(group, 0);
    CHECK(outcome.arg == &probes[finishing_order[i]]);
    CHECK_EQ(outcome.code, finishing_order[i]);
    CHECK_STATUS(outcome.status, outcome.code ? TP_FAILED : TP_OK);
  }
  tp_group_free(group);
  finish_pool(pool);
}

static tp_status_t call_group_next(call_t *call) { return tp_group_next(call->group, TP_FOREVER, &(tp_outcome_t){0}); }

static void next_waits_only_while_a_task_is_outstanding(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = new_pool(1, 1, 1);
  tp_group_t *group = group_of(pool, TP_GROUP_COLLECT);
  tp_outcome_t outcome;
  CHECK_STATUS(tp_group_next(group, TP_FOREVER, &outcome), TP_EMPTY);
  CHECK_OK(tp_group_submit(group, TASK(gate_pass, &gate), NULL));
  CHECK_STATUS(tp_group_next(group, 0, &outcome), TP_TIMED_OUT);
  CHECK_TIMES_OUT(tp_group_next(group, BRIEFLY, &outcome), BRIEFLY);

  call_t *first = BLOCK_IN(call_group_next, .group = group), *second = BLOCK_IN(call_group_next, .group = group);
  gate_open(&gate);
  tp_status_t one = result_of(first), other = result_of(second);
  CHECK((one == TP_OK && other == TP_EMPTY) || (one == TP_EMPTY && other == TP_OK));
  tp_group_free(group);
  finish_pool(pool);
}

static void the_descriptor_is_readable_exactly_while_an_outcome_is_ready(void) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  tp_group_t *group = group_of(pool, TP_GROUP_COLLECT);
  int descriptor = tp_group_fd(group);
  CHECK_GE(descriptor, 0);
  for (int count = 1; count <= 3; count++) {
    CHECK_OK(tp_pause(pool));
    for (int i = 0; i < count; i++) CHECK_OK(tp_group_submit(group, TASK(do_nothing, NULL), NULL));
    CHECK(!readable_within(descriptor, 0));
    CHECK_OK(tp_resume(pool));
    CHECK_OK(tp_group_wait(group, PATIENCE));
    for (int i = 0; i < count; i++) {
      CHECK(readable_within(descriptor, 0));
      next_of(group, 0);
    }
    CHECK(!readable_within(descriptor, 0));
  }
  tp_group_free(group);
  finish_pool(pool);
}

static void the_group_owns_one_close_on_exec_descriptor(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  tp_group_t *group = group_of(pool, TP_GROUP_COLLECT);
  tp_future_t *future;
  CHECK_OK(tp_group_submit(group, TASK(do_nothing, NULL), &future));
  CHECK_OK(tp_group_wait(group, PATIENCE));
  int descriptor = tp_group_fd(group);
  CHECK(readable_within(descriptor, 0));  // although asked for after the outcome came
  CHECK_EQ(tp_group_fd(group), descriptor);
  CHECK_EQ(fcntl(descriptor, F_GETFD), FD_CLOEXEC);
  tp_group_free(group);
  CHECK_EQ(fcntl(descriptor, F_GETFD), -1);
  tp_future_free(future);
  finish_pool(pool);
}

static void square(void *number) { *(long *)number *= *(long *)number; }

static void an_event_loop_collects_and_frees_every_argument(void) {
  const long tasks = scaled(50000);
  tp_executor_t *pool = new_pool(3, 3, TP_UNBOUNDED);
  tp_group_t *group = group_of(pool, TP_GROUP_COLLECT);
  long submitted = 0, sum = 0;
  for (long collected = 0; collected < tasks; collected++) {
    while (submitted < tasks && submitted < collected + 8) {
      long *number = malloc(sizeof *number);
      CHECK(number);
      *number = ++submitted;
      CHECK_OK(tp_group_submit(group, TASK(square, number), NULL));
    }
    CHECK(readable_within(tp_group_fd(group), PATIENCE));
    long *number = next_of(group, 0).arg;
    sum += *number;
    free(number);
  }
  CHECK_EQ(sum, tasks * (tasks + 1) * (2 * tasks + 1) / 6);
  CHECK(!readable_within(tp_group_fd(group), 0));
  tp_group_free(group);
  finish_pool(pool);
}

static void the_first_result_can_cancel_the_others(void) {
  probe_t slow = {.until_interrupted = true}, quick = {0};
  tp_executor_t *pool = new_pool(2, 2, TP_UNBOUNDED);
  tp_group_t *group = group_of(pool, TP_GROUP_COLLECT);
  for (int i = 0; i < 5; i++) CHECK_OK(tp_group_submit(group, PROBE(i == 1 ? &quick : &slow), NULL));
  CHECK(next_of(group, PATIENCE).arg == &quick);
  tp_group_cancel(group);
  int cancelled = 0;
  for (int i = 0; i < 4; i++) cancelled += next_of(group, PATIENCE).status == TP_CANCELLED;
  CHECK_PROBE(&slow, 4 - cancelled, cancelled);
  CHECK_GE(cancelled, 2);
  tp_group_free(group);
  finish_pool(pool);
}

static void a_plain_group_has_no_outcomes(void) {
  tp_executor_t *pool = new_pool(1, 1, 1);
  tp_group_t *group = group_of(pool, 0);
  CHECK_STATUS(tp_group_next(group, 0, &(tp_outcome_t){0}), TP_INVALID_ARGUMENT);
  CHECK_EQ(tp_group_fd(group), -1);
  tp_group_free(group);
  finish_pool(pool);
}

TEST_MAIN(CASE(outcomes_come_in_order_of_completion), CASE(next_waits_only_while_a_task_is_outstanding),
          CASE(the_descriptor_is_readable_exactly_while_an_outcome_is_ready),
          CASE(the_group_owns_one_close_on_exec_descriptor), CASE(an_event_loop_collects_and_frees_every_argument),
          CASE(the_first_result_can_cancel_the_others), CASE(a_plain_group_has_no_outcomes))
