// tp_parallel_for covers every index once, on the workers and on the calling thread.
#include "../support/fixtures.h"

typedef struct {
  size_t first;
  unsigned char *visits;  // plain, so that ThreadSanitizer checks the orderings
  atomic_size_t ranges;
} coverage_t;

static void visit(size_t begin, size_t end, void *arg) {
  coverage_t *coverage = arg;
  CHECK(begin < end);
  for (size_t index = begin; index < end; index++) coverage->visits[index - coverage->first]++;
  atomic_fetch_add_explicit(&coverage->ranges, 1, memory_order_relaxed);
}

// Returns how many ranges it took.
static size_t check_covers(tp_executor_t *pool, size_t first, size_t count, size_t grain) {
  coverage_t coverage = {.first = first, .visits = calloc(count + 1, 1)};
  CHECK(coverage.visits);
  CHECK_OK(tp_parallel_for(pool, first, first + count, grain, visit, &coverage));
  for (size_t i = 0; i <= count; i++) CHECK_EQ(coverage.visits[i], i < count);
  free(coverage.visits);
  return coverage.ranges;
}

static void every_index_is_covered_once(void) {
  static const size_t counts[] = {0, 1, 2, 7, 100, 1001, 65537}, grains[] = {0, 1, 3, 64, 100000, SIZE_MAX};
  for (uint32_t threads = 1; threads <= 5; threads += 2) {
    tp_executor_t *pool = new_pool(threads, threads, TP_UNBOUNDED);
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
      for (size_t g = 0; g < COUNT_OF(grains); g++) {
        check_covers(pool, 5, counts[c], grains[g]);
        check_covers(pool, SIZE_MAX - counts[c], counts[c], grains[g]);
      }
    }
    finish_pool(pool);
  }
}

static void a_range_is_about_the_grain_long(void) {
  tp_executor_t *pool = new_pool(3, 3, TP_UNBOUNDED);
  size_t ranges = check_covers(pool, 0, 100000, 100);
  CHECK_GE(ranges, 500);
  CHECK_LE(ranges, 2000);
  finish_pool(pool);
}

static void meet_the_others(size_t begin, size_t end, void *arrived) {
  (void)begin, (void)end;
  ++*(atomic_int *)arrived;
  WAIT_UNTIL_EQ(*(atomic_int *)arrived, 4);
}

static void the_caller_and_every_worker_take_part(void) {
  atomic_int arrived = 0;
  tp_executor_t *pool = new_pool(3, 3, TP_UNBOUNDED);
  CHECK_OK(tp_parallel_for(pool, 0, 4, 1, meet_the_others, &arrived));
  finish_pool(pool);
}

enum { UNEVEN_INDICES = 10000 };

static void stall_on_index_zero(size_t begin, size_t end, void *done) {
  if (begin == 0) WAIT_UNTIL(*(atomic_size_t *)done >= UNEVEN_INDICES * 3 / 4);
  *(atomic_size_t *)done += end - begin;
}

static void one_slow_index_does_not_hold_up_a_share_of_the_rest(void) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  for (size_t grain = 0; grain <= 10; grain += 10) {
    atomic_size_t done = 0;
    CHECK_OK(tp_parallel_for(pool, 0, UNEVEN_INDICES, grain, stall_on_index_zero, &done));
    CHECK_EQ(done, UNEVEN_INDICES);
  }
  finish_pool(pool);
}

static void it_ignores_the_policy_of_a_saturated_pool(void) {
  for (size_t i = 0; i < COUNT_OF(POOL_POLICIES); i++) {
    gate_t gate = GATE_CLOSED;
    tp_executor_t *pool = held_pool(&gate, 1, POOL_POLICIES[i]);
    CHECK_OK(tp_execute_task(pool, NOTE("queued")));
    check_covers(pool, 0, 1000, 1);
    open_and_finish(&gate, pool);
    CHECK_NOTES("queued");
  }
}

static void it_finishes_on_a_busy_paused_or_shut_down_pool(void) {
  gate_t gate = GATE_CLOSED;
  tp_executor_t *pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  check_covers(pool, 0, 1000, 1);
  CHECK_EQ(stats_of(pool).queued, 0);
  CHECK_OK(tp_pause(pool));
  gate_open(&gate);
  check_covers(pool, 0, 1000, 1);
  CHECK_OK(tp_shutdown_graceful(pool, PATIENCE));
  check_covers(pool, 0, 1000, 1);
  finish_pool(pool);
}

static void run_inner_loops(size_t begin, size_t end, void *pool) {
  for (size_t i = begin; i < end; i++) check_covers(pool, i, 200, 7);
}

static void run_outer_loop(void *pool) { CHECK_OK(tp_parallel_for(pool, 0, 200, 1, run_inner_loops, pool)); }

static void loops_nest_and_run_inside_tasks(void) {
  for (uint32_t threads = 1; threads <= 3; threads++) {
    tp_executor_t *pool = new_pool(threads, threads, TP_UNBOUNDED);
    run_outer_loop(pool);
    run_on_worker(pool, run_outer_loop, pool);
    finish_pool(pool);
  }
}

static void fail_at_once(size_t begin, size_t end, void *started) {
  (void)begin, (void)end;
  ++*(atomic_int *)started;
  tp_fail(4);
}

static void run_failing_loop(void *pool) {
  atomic_int started = 0;
  CHECK_STATUS(tp_parallel_for(pool, 0, 100000, 1, fail_at_once, &started), TP_FAILED);
  CHECK_LE(started, 3);  // at most one range on each thread
}

static void a_failure_stops_the_loop_and_is_not_the_calling_tasks(void) {
  tp_executor_t *pool = new_pool(2, 2, TP_UNBOUNDED);
  run_failing_loop(pool);
  run_on_worker(pool, run_failing_loop, pool);
  finish_pool(pool);
}

static int ranges_on_the_caller;

static void fail_on_the_worker(size_t begin, size_t end, void *pool) {
  (void)begin, (void)end;
  if (tp_worker_index(pool) >= 0) {
    tp_fail(4);
  } else {
    ranges_on_the_caller++;
    await_rest();
  }
}

static void a_failure_on_a_worker_stops_the_caller_too(void) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  CHECK_STATUS(tp_parallel_for(pool, 0, 100, 1, fail_on_the_worker, pool), TP_FAILED);
  CHECK_LE(ranges_on_the_caller, 1);
  finish_pool(pool);
}

static void forbid_hook(const tp_task_t *task, void *user) {
  (void)task, (void)user;
  FAIL("a hook saw part of a loop");
}

static void it_meets_no_hook_and_needs_no_queue_place(void) {
  atomic_int arrived = 0;
  tp_config_t config = sized_config(3, 3, 0);
  config.before_task = config.on_discard = forbid_hook;
  tp_executor_t *pool = pool_from(&config);
  CHECK_OK(tp_parallel_for(pool, 0, 4, 1, meet_the_others, &arrived));
  CHECK_EQ(stats_of(pool).accepted + stats_of(pool).rejected, 0);
  finish_pool(pool);
}

enum { COSTLY_INDICES = 100 };

// The first costly range to start waits for another thread to start one.
static void meet_in_the_costly_stretch(size_t begin, size_t end, void *costly_ranges) {
  (void)end;
  if (begin >= COSTLY_INDICES) return;
  ++*(atomic_int *)costly_ranges;
  WAIT_UNTIL(*(atomic_int *)costly_ranges >= 2);
}

static void a_costly_stretch_at_the_start_is_shared(void) {
  atomic_int costly_ranges = 0;
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  CHECK_OK(tp_parallel_for(pool, 0, UNEVEN_INDICES, 0, meet_in_the_costly_stretch, &costly_ranges));
  finish_pool(pool);
}

TEST_MAIN(CASE(every_index_is_covered_once), CASE(a_range_is_about_the_grain_long),
          CASE(the_caller_and_every_worker_take_part), CASE(one_slow_index_does_not_hold_up_a_share_of_the_rest),
          CASE(it_ignores_the_policy_of_a_saturated_pool), CASE(it_finishes_on_a_busy_paused_or_shut_down_pool),
          CASE(loops_nest_and_run_inside_tasks), CASE(a_failure_stops_the_loop_and_is_not_the_calling_tasks),
          CASE(a_failure_on_a_worker_stops_the_caller_too), CASE(it_meets_no_hook_and_needs_no_queue_place),
          CASE(a_costly_stretch_at_the_start_is_shared))
