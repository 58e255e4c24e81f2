// tp_execute_batch behaves as a loop of tp_execute_task that stops at the first refusal.
#include "../support/fixtures.h"

#define FOUR_NOTES ((tp_task_t[]){*NOTE("a"), *NOTE("b"), *NOTE("c"), *NOTE("d")})

static void each_policy_meets_the_tasks_that_do_not_fit(void) {
  static const struct {
    tp_policy_t policy;
    tp_status_t status;
    size_t accepted;
    const char *notes;
  } rows[] = {
      {TP_POLICY_ABORT, TP_REJECTED, 2, "a b"},
      {TP_POLICY_CALLER_RUNS, TP_OK, 4, "c d a b"},
      {TP_POLICY_DISCARD, TP_OK, 4, "~c ~d a b"},
      {TP_POLICY_DISCARD_OLDEST, TP_OK, 4, "~a ~b c d"},
  };
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    gate_t gate = GATE_CLOSED;
    tp_executor_t *pool = held_pool(&gate, 2, rows[i].policy);
    size_t accepted;
    CHECK_STATUS(tp_execute_batch(pool, FOUR_NOTES, 4, &accepted), rows[i].status);
    CHECK_EQ(accepted, rows[i].accepted);
    CHECK_EQ(stats_of(pool).rejected, rows[i].status == TP_OK ? 2 : 1);
    open_and_finish(&gate, pool);
    CHECK_NOTES(rows[i].notes);
  }
}

static void threads_start_as_for_single_submits(void) {
  gate_t gate = GATE_CLOSED;
  tp_task_t tasks[10];
  for (size_t i = 0; i < COUNT_OF(tasks); i++) tasks[i] = *TASK(gate_pass, &gate);
  tp_executor_t *pool = new_pool(2, 4, 3);
  size_t accepted;
  CHECK_STATUS(tp_execute_batch(pool, tasks, COUNT_OF(tasks), &accepted), TP_REJECTED);
  CHECK_EQ(accepted, 7);
  gate_await(&gate, 4);
  CHECK_EQ(stats_of(pool).queued, 3);
  open_and_finish(&gate, pool);
}

static void a_batch_wakes_as_many_workers_as_it_needs(void) {
  gate_t gate = GATE_CLOSED;
  tp_task_t tasks[6];
  for (size_t i = 0; i < COUNT_OF(tasks); i++) tasks[i] = *TASK(gate_pass, &gate);
  tp_executor_t *pool = new_pool(6, 6, TP_UNBOUNDED);
  CHECK_OK(tp_prestart(pool, 6, NULL));
  await_rest();
  size_t accepted;
  CHECK_OK(tp_execute_batch(pool, tasks, COUNT_OF(tasks), &accepted));
  gate_await(&gate, 6);
  open_and_finish(&gate, pool);
}

static void a_batch_larger_than_the_queue_keeps_its_order(void) {
  static tp_task_t tasks[30000];
  for (uintptr_t i = 0; i < COUNT_OF(tasks); i++) tasks[i] = *TASK(expect_turn, (void *)i);
  const uint64_t capacities[] = {100, TP_UNBOUNDED};
  for (size_t i = 0; i < COUNT_OF(capacities); i++) {
    tp_executor_t *pool = new_pool(1, 1, capacities[i]);
    CHECK_OK(tp_set_policy(pool, TP_POLICY_BLOCK));
    size_t accepted;
    CHECK_OK(tp_execute_batch(pool, tasks, COUNT_OF(tasks), &accepted));
    CHECK_EQ(accepted, COUNT_OF(tasks));
    WAIT_FOR_STAT(pool, completed, COUNT_OF(tasks));
    finish_pool(pool);
  }
}

static void each_task_keeps_its_priority(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  tp_task_t *tasks = FOUR_NOTES;
  tasks[0].priority = TP_PRIORITY_LOW;
  tasks[2].priority = TP_PRIORITY_HIGH;
  size_t accepted;
  CHECK_OK(tp_execute_batch(pool, tasks, 4, &accepted));
  open_and_finish(&gate, pool);
  CHECK_NOTES("c b d a");
}

static void an_invalid_task_stops_the_batch_there(void) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  tp_task_t *tasks = FOUR_NOTES;
  tasks[2].run = NULL;
  size_t accepted;
  CHECK_STATUS(tp_execute_batch(pool, tasks, 4, &accepted), TP_INVALID_ARGUMENT);
  CHECK_EQ(accepted, 2);
  finish_pool(pool);
  CHECK_NOTES("a b");
}

static void an_empty_batch_and_a_late_one_accept_nothing(void) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  size_t of_empty = 9, of_late = 9;
  CHECK_OK(tp_execute_batch(pool, FOUR_NOTES, 0, &of_empty));
  CHECK_OK(tp_execute_batch(pool, NULL, 0, NULL));
  CHECK_OK(tp_shutdown(pool));
  CHECK_STATUS(tp_execute_batch(pool, FOUR_NOTES, 4, &of_late), TP_SHUT_DOWN);
  CHECK_EQ(of_empty + of_late, 0);
  finish_pool(pool);
  CHECK_NOTES("");
}

static void a_task_that_differs_from_its_neighbours_in_one_field_keeps_it(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  tp_task_t tasks[] = {*NOTE("a"), *NOTE("b"), *NOTE("c"), *NOTE("d"), *NOTE("e"), *NOTE("f"), *NOTE("g")};
  tasks[2].discard = NULL;
  tasks[6].flags = 1;
  size_t accepted;
  CHECK_STATUS(tp_execute_batch(pool, tasks, COUNT_OF(tasks), &accepted), TP_INVALID_ARGUMENT);
  CHECK_EQ(accepted, 6);
  CHECK_OK(tp_shutdown_now(pool, NULL, NULL));
  open_and_finish(&gate, pool);
  CHECK_NOTES("~a ~b ~d ~e ~f");

  gate_t next_gate = GATE_CLOSED;
  pool = held_pool(&next_gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  tasks[4].run = note_discard;
  CHECK_OK(tp_execute_batch(pool, tasks, 6, NULL));
  open_and_finish(&next_gate, pool);
  CHECK_NOTES("a b c d ~e f");
}

TEST_MAIN(CASE(each_policy_meets_the_tasks_that_do_not_fit), CASE(threads_start_as_for_single_submits),
          CASE(a_batch_wakes_as_many_workers_as_it_needs), CASE(a_batch_larger_than_the_queue_keeps_its_order),
          CASE(each_task_keeps_its_priority), CASE(an_invalid_task_stops_the_batch_there),
          CASE(an_empty_batch_and_a_late_one_accept_nothing),
          CASE(a_task_that_differs_from_its_neighbours_in_one_field_keeps_it))
