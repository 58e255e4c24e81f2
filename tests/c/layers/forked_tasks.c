// A future or group member that a worker submits is queued like any other task, although the worker may keep it to
// itself. Almost any call on the pool ends that, so each case makes the call under test first.
#include "../support/fixtures.h"

static tp_executor_t *pool;

static void fork_task(const tp_task_t *task) { tp_future_free(future_of(pool, task)); }

static void fork_a_and_b_then_wait(void *gate) {
  fork_task(NOTE("a"));
  fork_task(NOTE("b"));
  gate_pass(gate);
}

static void hold_a_worker_with_two_forks(gate_t *gate, uint32_t max_threads, uint64_t capacity) {
  pool = new_pool(1, max_threads, capacity);
  CHECK_OK(tp_execute(pool, fork_a_and_b_then_wait, gate));
  gate_await(gate, 1);
}

static void forks_come_before_later_submits(void) {
  gate_t gate = GATE_CLOSED;
  hold_a_worker_with_two_forks(&gate, 1, TP_UNBOUNDED);
  CHECK_OK(tp_execute_task(pool, NOTE("c")));
  open_and_finish(&gate, pool);
  CHECK_NOTES("a b c");
}

static void the_statistics_count_forks(void) {
  gate_t gate = GATE_CLOSED;
  hold_a_worker_with_two_forks(&gate, 1, TP_UNBOUNDED);
  tp_stats_t stats = stats_of(pool);
  CHECK_EQ(stats.queued, 2);
  CHECK_EQ(stats.accepted, 3);
  open_and_finish(&gate, pool);
  CHECK_NOTES("a b");
}

static void shutdown_now_discards_forks(void) {
  gate_t gate = GATE_CLOSED;
  hold_a_worker_with_two_forks(&gate, 1, TP_UNBOUNDED);
  CHECK_OK(tp_shutdown_now(pool, note_hand_back, NULL));
  CHECK_NOTES("~a ~b");
  open_and_finish(&gate, pool);
}

static void forks_fill_the_queue_for_other_submitters(void) {
  gate_t gate = GATE_CLOSED;
  hold_a_worker_with_two_forks(&gate, 1, 2);
  CHECK_STATUS(tp_execute_task(pool, NOTE("c")), TP_REJECTED);
  open_and_finish(&gate, pool);
  CHECK_NOTES("a b");
}

static void a_new_worker_takes_forks(void) {
  gate_t gate = GATE_CLOSED;
  hold_a_worker_with_two_forks(&gate, 2, TP_UNBOUNDED);
  CHECK_OK(tp_resize(pool, 2, 2));
  WAIT_FOR_STAT(pool, completed, 2);
  CHECK_NOTES("a b");
  open_and_finish(&gate, pool);
}

static void fork_and_await_the_run(void *gate) {
  probe_t probe = {0};
  tp_future_t *future = future_of(pool, PROBE(&probe));
  if (gate) gate_open(gate);
  WAIT_UNTIL_EQ(probe.runs, 1);
  CHECK_OK(outcome_of(future));
}

static void an_idle_worker_takes_a_fork(void) {
  pool = new_pool(2, 2, TP_UNBOUNDED);
  CHECK_OK(tp_prestart(pool, 2, NULL));
  await_rest();
  run_on_worker(pool, fork_and_await_the_run, NULL);
  finish_pool(pool);
}

static void a_worker_that_becomes_free_takes_a_fork(void) {
  gate_t gate = GATE_CLOSED;
  pool = new_pool(2, 2, TP_UNBOUNDED);
  hold_workers(pool, &gate, 1);
  run_on_worker(pool, fork_and_await_the_run, &gate);
  finish_pool(pool);
}

typedef struct {
  gate_t start, end;
  uintptr_t parity;
} forker_t;

// More than a seat holds.
enum { TURNS = 3000 };
static atomic_uintptr_t next_to_fork;

// Returns once both workers wait at their last gates.
static void run_forkers(forker_t forkers[2], tp_task_fn fork, uint64_t capacity) {
  next_to_fork = 0;
  pool = new_pool(2, 2, capacity);
  for (int i = 0; i < 2; i++) CHECK_OK(tp_execute(pool, fork, &forkers[i]));
  for (int i = 0; i < 2; i++) gate_open(&forkers[i].start);
  for (int i = 0; i < 2; i++) gate_await(&forkers[i].end, 1);
}

// The two workers fork in runs of three.
static void fork_in_turn(void *arg) {
  forker_t *forker = arg;
  gate_pass(&forker->start);
  for (uintptr_t turn = 0; turn < TURNS; turn++) {
    if (turn / 3 % 2 != forker->parity) continue;
    WAIT_UNTIL_EQ(next_to_fork, turn);
    fork_task(TASK(expect_turn, (void *)turn));
    next_to_fork++;
  }
  gate_pass(&forker->end);
}

static void forks_of_two_workers_keep_the_order_of_their_acceptance(void) {
  forker_t forkers[] = {{GATE_CLOSED, GATE_CLOSED, 0}, {GATE_CLOSED, GATE_CLOSED, 1}};
  run_forkers(forkers, fork_in_turn, TP_UNBOUNDED);
  gate_open(&forkers[1].end);
  WAIT_FOR_STAT(pool, completed, TURNS + 1);
  open_and_finish(&forkers[0].end, pool);
}

static void fork_among_plain_tasks(void *unused) {
  (void)unused;
  for (int round = 0; round < 2; round++) {
    CHECK_OK(tp_execute_task(pool, NOTE("plain")));
    fork_task(NOTE("fork"));
  }
  fork_task(NOTE_AT("low", TP_PRIORITY_LOW));
  fork_task(NOTE("last"));
  fork_task(NOTE_AT("high", TP_PRIORITY_HIGH));
}

static void forks_keep_their_place_among_other_tasks(void) {
  pool = new_pool(1, 1, TP_UNBOUNDED);
  run_on_worker(pool, fork_among_plain_tasks, NULL);
  finish_pool(pool);
  CHECK_NOTES("high plain fork plain fork last low");
}

static void fork_one(void *word) { fork_task(NOTE(word)); }

static void a_fork_overtakes_a_backlog_of_low_priority(void) {
  gate_t gate = GATE_CLOSED;
  pool = held_pool(&gate, TP_UNBOUNDED, TP_POLICY_ABORT);
  CHECK_OK(tp_execute_task(pool, &(tp_task_t){.run = fork_one, .arg = "fork", .priority = TP_PRIORITY_LOW}));
  execute_times(pool, NOTE_AT("low", TP_PRIORITY_LOW), 6);
  gate_open(&gate);
  CHECK_OK(tp_wait_idle(pool, PATIENCE));
  CHECK_NOTES("fork low low low low low low");
  finish_pool(pool);
}

static void fork_until_refused(void *count) {
  tp_future_t *future;
  tp_status_t status;
  while ((status = tp_submit(pool, TASK(do_nothing, NULL), &future)) == TP_OK) {
    tp_future_free(future);
    ++*(uint64_t *)count;
  }
  CHECK_STATUS(status, TP_REJECTED);
}

static void forks_meet_the_exact_capacity(void) {
  static const uint64_t capacities[] = {0, 1, 2, 3, 255, 256, 257, 5000};
  for (size_t i = 0; i < COUNT_OF(capacities); i++) {
    uint64_t count = 0;
    pool = new_pool(1, 1, capacities[i]);
    run_on_worker(pool, fork_until_refused, &count);
    CHECK_EQ(count, capacities[i]);
    finish_pool(pool);
  }
}

static tp_group_t *shared_group;
static tp_future_t *shared_future;

static void fork_shared_then_wait(void *gate) {
  shared_group = group_of(pool, 0);
  CHECK_OK(tp_group_submit(shared_group, NOTE("member"), NULL));
  shared_future = future_of(pool, NOTE("future"));
  gate_pass(gate);
}

static void another_thread_can_cancel_a_fork(void) {
  for (int group_first = 0; group_first < 2; group_first++) {
    gate_t gate = GATE_CLOSED;
    pool = new_pool(1, 1, TP_UNBOUNDED);
    CHECK_OK(tp_execute(pool, fork_shared_then_wait, &gate));
    gate_await(&gate, 1);
    if (group_first) tp_group_cancel(shared_group);
    CHECK_OK(tp_future_cancel(shared_future));
    tp_group_cancel(shared_group);
    CHECK_NOTES(group_first ? "~member ~future" : "~future ~member");
    tp_future_free(shared_future);
    tp_group_free(shared_group);
    open_and_finish(&gate, pool);
  }
}

static void wait_for_shared(void *gate) {
  gate_pass(gate);
  CHECK_OK(tp_future_wait(shared_future, TP_FOREVER));
  tp_future_free(shared_future);
  tp_group_free(shared_group);
  CHECK_NOTES("future member");
}

static void another_worker_can_help_with_a_fork(void) {
  gate_t forker = GATE_CLOSED, helper = GATE_CLOSED;
  pool = new_pool(2, 2, TP_UNBOUNDED);
  tp_future_t *helped = future_of(pool, TASK(wait_for_shared, &helper));
  CHECK_OK(tp_execute(pool, fork_shared_then_wait, &forker));
  gate_await(&forker, 1);
  gate_open(&helper);
  CHECK_OK(outcome_of(helped));
  open_and_finish(&forker, pool);
}

static void fork_pause_and_join(void *probe) {
  tp_group_t *group = group_of(pool, 0);
  CHECK_OK(tp_group_submit(group, PROBE(probe), NULL));
  CHECK_OK(tp_pause(pool));
  CHECK_OK(tp_group_submit(group, PROBE(probe), NULL));
  tp_group_free(group);
}

static void a_pause_holds_forks_back(void) {
  probe_t probe = {0};
  pool = new_pool(1, 1, TP_UNBOUNDED);
  tp_future_t *parent = future_of(pool, TASK(fork_pause_and_join, &probe));
  await_rest();
  CHECK_PROBE(&probe, 0, 0);
  CHECK_OK(tp_resume(pool));
  CHECK_OK(outcome_of(parent));
  CHECK_PROBE(&probe, 2, 0);
  finish_pool(pool);
}

static void fork_from_hook(uint32_t worker, void *probe) {
  (void)worker;
  tp_future_t *future;
  if (tp_submit(pool, PROBE(probe), &future) == TP_OK) tp_future_free(future);
}

static void a_leaving_worker_leaves_no_fork_behind(void) {
  gate_t stays = GATE_CLOSED, leaves = GATE_CLOSED;
  probe_t probe = {0};
  tp_config_t config = sized_config(2, 2, TP_UNBOUNDED);
  config.on_thread_stop = fork_from_hook;
  config.user = &probe;
  pool = pool_from(&config);
  hold_workers(pool, &stays, 1);
  hold_workers(pool, &leaves, 1);
  CHECK_OK(tp_resize(pool, 1, 1));
  gate_open(&leaves);
  await_rest();
  gate_open(&stays);
  WAIT_UNTIL_EQ(probe.runs, 1);
  finish_pool(pool);
}

static void fork_three_in_turn(void *arg) {
  forker_t *forker = arg;
  gate_pass(&forker->start);
  for (uintptr_t turn = forker->parity; turn < 6; turn += 2) {
    WAIT_UNTIL_EQ(next_to_fork, turn);
    tp_future_t *future;
    CHECK_STATUS(tp_submit(pool, TASK(do_nothing, NULL), &future), turn < 4 ? TP_OK : TP_REJECTED);
    tp_future_free(future);
    next_to_fork++;
  }
  gate_pass(&forker->end);
}

static void forks_of_two_workers_share_one_capacity(void) {
  forker_t forkers[] = {{GATE_CLOSED, GATE_CLOSED, 0}, {GATE_CLOSED, GATE_CLOSED, 1}};
  run_forkers(forkers, fork_three_in_turn, 4);
  gate_open(&forkers[1].end);
  open_and_finish(&forkers[0].end, pool);
}

TEST_MAIN(CASE(forks_come_before_later_submits), CASE(the_statistics_count_forks), CASE(shutdown_now_discards_forks),
          CASE(forks_fill_the_queue_for_other_submitters), CASE(a_new_worker_takes_forks),
          CASE(an_idle_worker_takes_a_fork), CASE(a_worker_that_becomes_free_takes_a_fork),
          CASE(forks_of_two_workers_keep_the_order_of_their_acceptance), CASE(forks_keep_their_place_among_other_tasks),
          CASE(a_fork_overtakes_a_backlog_of_low_priority), CASE(forks_meet_the_exact_capacity),
          CASE(another_thread_can_cancel_a_fork), CASE(another_worker_can_help_with_a_fork),
          CASE(a_pause_holds_forks_back), CASE(a_leaving_worker_leaves_no_fork_behind),
          CASE(forks_of_two_workers_share_one_capacity))
