// A worker in the middle of a backlog takes tasks by a faster route. Every control must still reach the tasks behind
// it.
#include "../support/fixtures.h"

static gate_t midway;
static tp_executor_t *pool;
static probe_t head, rest;  // the first task still queued, and the others
static long queued;

// Runs `check` on pools whose one worker has been stopped at various places in a backlog.
static void at_each_place(void (*check)(void)) {
  static const long done_before[] = {0, 1, 300, 5000}, left_after[] = {2, 40, 3000};
  for (size_t i = 0; i < COUNT_OF(done_before) * COUNT_OF(left_after); i++) {
    gate_t start = GATE_CLOSED;
    midway = (gate_t)GATE_CLOSED;
    head = rest = (probe_t){0};
    queued = left_after[i % COUNT_OF(left_after)];
    pool = held_pool(&start, TP_UNBOUNDED, TP_POLICY_ABORT);
    execute_times(pool, TASK(do_nothing, NULL), done_before[i / COUNT_OF(left_after)]);
    CHECK_OK(tp_execute(pool, gate_pass, &midway));
    execute_times(pool, PROBE(&head), 1);
    execute_times(pool, PROBE(&rest), queued - 1);
    gate_open(&start);
    gate_await(&midway, 1);
    check();
    open_and_finish(&midway, pool);
    CHECK_EQ(head.runs + head.discards + rest.runs + rest.discards, queued);
  }
}

static void check_capacity(void) {
  CHECK_EQ(stats_of(pool).queued, queued);
  CHECK_OK(tp_set_queue_capacity(pool, (uint64_t)queued + 1));
  CHECK_OK(tp_execute(pool, do_nothing, NULL));
  CHECK_STATUS(tp_execute(pool, do_nothing, NULL), TP_REJECTED);
}

static void the_count_and_the_capacity_are_exact(void) { at_each_place(check_capacity); }

static void check_pause(void) {
  CHECK_OK(tp_pause(pool));
  gate_open(&midway);
  await_rest();
  CHECK_PROBE(&head, 0, 0);
}

static void a_pause_stops_the_very_next_task(void) { at_each_place(check_pause); }

static void release_the_worker(const tp_task_t *task, void *user) {
  (void)user;
  task->discard(task->arg);
  if (task->arg != &head) return;
  gate_open(&midway);
  await_rest();
}

static void check_shutdown_now(void) {
  CHECK_OK(tp_shutdown_now(pool, release_the_worker, NULL));
  CHECK_PROBE(&head, 0, 1);
  CHECK_PROBE(&rest, 0, queued - 1);
}

static void shutdown_now_takes_every_task_before_the_worker_can(void) { at_each_place(check_shutdown_now); }

static void check_discard_oldest(void) {
  CHECK_OK(tp_set_queue_capacity(pool, (uint64_t)queued));
  CHECK_OK(tp_set_policy(pool, TP_POLICY_DISCARD_OLDEST));
  CHECK_OK(tp_execute(pool, do_nothing, NULL));
  CHECK_PROBE(&head, 0, 1);
}

static void discard_oldest_finds_the_oldest(void) { at_each_place(check_discard_oldest); }

static void check_blocked_submitter(void) {
  gate_t next = GATE_CLOSED;
  head.gate = &next;
  CHECK_OK(tp_set_queue_capacity(pool, (uint64_t)queued));
  call_t *submitter = BLOCK_IN(call_execute_timeout, .pool = pool, .task = TASK(do_nothing, NULL));
  gate_open(&midway);
  CHECK_OK(result_of(submitter));
  gate_open(&next);
  CHECK_OK(tp_wait_idle(pool, PATIENCE));
}

static void the_first_free_place_releases_a_blocked_submitter(void) { at_each_place(check_blocked_submitter); }

static void check_lower_max(void) {
  gate_t next = GATE_CLOSED;
  head.gate = &next;
  CHECK_OK(tp_resize(pool, 2, 2));
  gate_await(&next, 1);
  CHECK_OK(tp_resize(pool, 1, 1));
  gate_open(&midway);
  await_rest();
  CHECK_EQ(stats_of(pool).threads, 1);
  CHECK_PROBE(&rest, 0, 0);
  gate_open(&next);
  CHECK_OK(tp_wait_idle(pool, PATIENCE));
}

static void a_lower_max_retires_the_worker_before_its_next_task(void) { at_each_place(check_lower_max); }

static void expect_head_not_started(void *unused) {
  (void)unused;
  CHECK_PROBE(&head, 0, 0);
}

static void check_high_priority(void) {
  CHECK_OK(tp_execute_task(pool, &(tp_task_t){.run = expect_head_not_started, .priority = TP_PRIORITY_HIGH}));
}

static void a_high_task_is_the_very_next(void) { at_each_place(check_high_priority); }

TEST_MAIN(CASE(the_count_and_the_capacity_are_exact), CASE(a_pause_stops_the_very_next_task),
          CASE(shutdown_now_takes_every_task_before_the_worker_can), CASE(discard_oldest_finds_the_oldest),
          CASE(the_first_free_place_releases_a_blocked_submitter),
          CASE(a_lower_max_retires_the_worker_before_its_next_task), CASE(a_high_task_is_the_very_next))
