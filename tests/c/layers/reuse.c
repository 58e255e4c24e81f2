// Workers and groups reuse the records of futures, groups and members. Nothing may show of an earlier use.
#include "../support/fixtures.h"

static tp_executor_t *pool;

static void run_on_lone_worker(tp_task_fn run) {
  pool = new_pool(1, 1, TP_UNBOUNDED);
  run_on_worker(pool, run, NULL);
  finish_pool(pool);
}

static void use_futures_in_turn(void *unused) {
  (void)unused;
  probe_t failing = {.code = 7}, plain = {0};
  for (int round = 0; round < 3; round++) {
    tp_future_t *future = future_of(pool, PROBE(&failing));
    CHECK_STATUS(tp_future_wait(future, TP_FOREVER), TP_FAILED);
    CHECK_STATUS(tp_future_cancel(future), TP_TOO_LATE);
    tp_future_free(future);

    future = future_of(pool, PROBE(&plain));
    CHECK_STATUS(tp_future_wait(future, 0), TP_TIMED_OUT);
    CHECK_EQ(tp_future_code(future), 0);
    CHECK_OK(tp_future_wait(future, TP_FOREVER));
    tp_future_free(future);
  }
  CHECK_PROBE(&plain, 3, 0);
  CHECK_EQ(plain.interrupts, 0);
}

static void a_future_starts_unsettled_and_uninterrupted(void) { run_on_lone_worker(use_futures_in_turn); }

// Runs a member that ends with `code`, and then another. Returns how often that one ran.
static long run_two_members(uint32_t flags, int32_t code) {
  probe_t first = {.code = code}, second = {0};
  tp_group_t *group = group_of(pool, flags);
  CHECK_OK(tp_group_wait(group, 0));
  CHECK_OK(tp_group_submit(group, PROBE(&first), NULL));
  CHECK_OK(tp_group_submit(group, PROBE(&second), NULL));
  CHECK_STATUS(tp_group_wait(group, TP_FOREVER), code ? TP_FAILED : TP_OK);
  tp_status_t next = tp_group_next(group, 0, &(tp_outcome_t){0});
  CHECK_STATUS(next, flags & TP_GROUP_COLLECT ? TP_OK : TP_INVALID_ARGUMENT);
  tp_group_free(group);
  return second.runs;
}

static void use_groups_in_turn(void *unused) {
  (void)unused;
  for (uint32_t before = 0; before < 4; before++) {
    for (uint32_t flags = 0; flags < 4; flags++) {
      CHECK_EQ(run_two_members(before, 0), 1);
      CHECK_EQ(run_two_members(flags, 7), flags & TP_GROUP_CANCEL_ON_FAILURE ? 0 : 1);
      tp_group_t *cancelled = group_of(pool, flags);
      tp_group_cancel(cancelled);
      tp_group_free(cancelled);
    }
  }
}

static void a_group_starts_empty_and_with_its_own_flags(void) { run_on_lone_worker(use_groups_in_turn); }

static void keep_a_future_past_its_group(void *unused) {
  (void)unused;
  probe_t failing = {.code = 7};
  tp_future_t *kept;
  tp_group_t *group = group_of(pool, 0);
  CHECK_OK(tp_group_submit(group, TASK(do_nothing, NULL), &kept));
  tp_group_free(group);

  group = group_of(pool, 0);
  CHECK_OK(tp_group_submit(group, PROBE(&failing), NULL));
  CHECK_STATUS(tp_future_cancel(kept), TP_TOO_LATE);
  tp_group_free(group);
  CHECK_PROBE(&failing, 1, 0);
  CHECK_EQ(failing.interrupts, 0);
  CHECK_OK(outcome_of(kept));
}

static void a_kept_future_is_apart_from_later_members(void) { run_on_lone_worker(keep_a_future_past_its_group); }

static void note_pool_of_worker(void *other) { notef(tp_worker_index(other) < 0 ? "own" : "other"); }

static void use_two_pools_in_turn(void *other) {
  for (int round = 0; round < 4; round++) {
    tp_executor_t *target = round % 2 ? pool : other;
    tp_group_t *group = group_of(target, 0);
    CHECK_OK(tp_group_submit(group, TASK(note_pool_of_worker, other), NULL));
    tp_group_free(group);
    tp_future_t *future = future_of(target, TASK(note_pool_of_worker, other));
    CHECK_OK(tp_future_wait(future, TP_FOREVER));
    tp_future_free(future);
  }
}

static void each_pool_keeps_its_own_tasks(void) {
  tp_executor_t *other = new_pool(1, 1, TP_UNBOUNDED);
  pool = new_pool(1, 1, TP_UNBOUNDED);
  run_on_worker(pool, use_two_pools_in_turn, other);
  CHECK_NOTES("other other own own other other own own");
  finish_pool(other);
  finish_pool(pool);
}

static void mark(void *done) { *(bool *)done = true; }

// The sizes lie on both sides of the counts that may end without the group's lock, and that a group keeps for reuse.
static void a_busy_group_waits_for_every_member(void) {
  static const size_t sizes[] = {1, 2, 3, 256, 257, 258, 259, 5000, 2, 20000, 1};
  pool = new_pool(3, 3, TP_UNBOUNDED);
  tp_group_t *group = group_of(pool, 0);
  for (size_t round = 0; round < 2 * COUNT_OF(sizes); round++) {
    size_t size = sizes[round / 2];
    bool *done = calloc(size, sizeof *done);
    CHECK(done);
    if (round % 2) CHECK_OK(tp_pause(pool));
    for (size_t i = 0; i < size; i++) CHECK_OK(tp_group_submit(group, TASK(mark, &done[i]), NULL));
    CHECK_OK(tp_resume(pool));
    CHECK_OK(tp_group_wait(group, PATIENCE));
    for (size_t i = 0; i < size; i++) CHECK(done[i]);
    free(done);
  }
  tp_group_free(group);
  finish_pool(pool);
}

static void a_busy_group_misses_no_failure_and_no_straggler(void) {
  gate_t gate = GATE_CLOSED;
  probe_t plain = {0}, failing = {.code = 7}, straggler = {.gate = &gate};
  pool = new_pool(2, 2, TP_UNBOUNDED);
  tp_group_t *group = group_of(pool, 0);
  CHECK_OK(tp_pause(pool));
  for (int i = 0; i < 1000; i++) {
    CHECK_OK(tp_group_submit(group, PROBE(i == 100 ? &straggler : i == 600 ? &failing : &plain), NULL));
  }
  CHECK_OK(tp_resume(pool));
  WAIT_FOR_STAT(pool, completed, 999);
  CHECK_TIMES_OUT(tp_group_wait(group, BRIEFLY), BRIEFLY);
  gate_open(&gate);
  CHECK_STATUS(tp_group_wait(group, PATIENCE), TP_FAILED);
  CHECK_EQ(tp_group_code(group), 7);
  tp_group_free(group);
  finish_pool(pool);
}

static void wait_for_own_group(void *group) { CHECK_STATUS(tp_group_wait(group, TP_FOREVER), TP_WOULD_DEADLOCK); }

static void a_member_of_a_busy_group_cannot_wait_for_it(void) {
  gate_t gate = GATE_CLOSED;
  pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  tp_group_t *group = group_of(pool, 0);
  for (int i = 0; i < 600; i++) CHECK_OK(tp_group_submit(group, TASK(wait_for_own_group, group), NULL));
  gate_open(&gate);
  CHECK_OK(tp_group_wait(group, PATIENCE));
  tp_group_free(group);
  finish_pool(pool);
}

static void a_busy_group_settles_each_members_future(void) {
  tp_future_t *futures[10];
  pool = new_pool(1, 1, TP_UNBOUNDED);
  tp_group_t *group = group_of(pool, 0);
  CHECK_OK(tp_pause(pool));
  for (size_t i = 0; i < COUNT_OF(futures); i++) CHECK_OK(tp_group_submit(group, TASK(do_nothing, NULL), &futures[i]));
  CHECK_OK(tp_resume(pool));
  tp_group_free(group);
  for (size_t i = 0; i < COUNT_OF(futures); i++) {
    CHECK_OK(tp_future_wait(futures[i], 0));
    tp_future_free(futures[i]);
  }
  finish_pool(pool);
}

static void free_a_group_under_a_blocked_submit(void *unused) {
  (void)unused;
  tp_group_t *group = group_of(pool, 0);
  CHECK_OK(tp_group_submit(group, TASK(do_nothing, NULL), NULL));
  CHECK_OK(tp_group_wait(group, TP_FOREVER));
  CHECK_OK(tp_set_queue_capacity(pool, 0));
  call_t *submit = BLOCK_IN(call_group_submit_timeout, .group = group, .task = TASK(do_nothing, NULL));
  tp_group_free(group);

  group = group_of(pool, 0);
  CHECK_OK(tp_set_queue_capacity(pool, 1));
  CHECK_OK(result_of(submit));
  CHECK_OK(tp_group_wait(group, 0));
  tp_group_free(group);
}

static void a_late_member_does_not_join_the_next_group(void) {
  run_on_lone_worker(free_a_group_under_a_blocked_submit);
}

TEST_MAIN(CASE(a_future_starts_unsettled_and_uninterrupted), CASE(a_group_starts_empty_and_with_its_own_flags),
          CASE(a_kept_future_is_apart_from_later_members), CASE(each_pool_keeps_its_own_tasks),
          CASE(a_busy_group_waits_for_every_member), CASE(a_busy_group_misses_no_failure_and_no_straggler),
          CASE(a_member_of_a_busy_group_cannot_wait_for_it), CASE(a_busy_group_settles_each_members_future),
          CASE(a_late_member_does_not_join_the_next_group))
