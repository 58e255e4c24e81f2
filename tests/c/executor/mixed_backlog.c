// A long backlog of tasks with different functions, thinned by cancels and evictions, keeps each task whole and in
// order.
#include "../support/fixtures.h"

enum { TASKS = 60000, CAPACITY = 20000, NO_DISCARD = 2 };

typedef struct {
  int run, discard;  // which of the functions below it was given
  int runs, discards, drops;
  bool is_timer;
  tp_future_t *future;
} record_t;

static record_t records[TASKS];
static record_t *last_run;

static void ran(record_t *record, int function) {
  CHECK_EQ(record->run, function);
  CHECK(last_run == NULL || last_run < record);
  last_run = record;
  record->runs++;
}

static void discarded(record_t *record, int function) {
  CHECK_EQ(record->discard, function);
  record->discards++;
}

static void run_0(void *record) { ran(record, 0); }
static void run_1(void *record) { ran(record, 1); }
static void discard_0(void *record) { discarded(record, 0); }
static void discard_1(void *record) { discarded(record, 1); }

static void count_drop(const tp_task_t *task, void *unused) {
  (void)unused;
  ((record_t *)task->arg)->drops++;
}

static unsigned roll(uint32_t *seed, unsigned sides) {
  *seed = *seed * 1664525 + 1013904223;
  return (*seed >> 8) % sides;
}

static void add(tp_executor_t *pool, record_t *record, uint32_t *seed, unsigned percent_with_future) {
  const tp_task_fn runs[] = {run_0, run_1}, discards[] = {discard_0, discard_1, NULL};
  const tp_task_t task = {.run = runs[record->run], .arg = record, .discard = discards[record->discard]};
  record->is_timer = roll(seed, 5000) == 0;
  if (record->is_timer) {
    CHECK_OK(tp_schedule(pool, &task, 0, NULL));
    WAIT_FOR_STAT(pool, timers_pending, 0);
  } else if (roll(seed, 100) < percent_with_future) {
    CHECK_OK(tp_submit(pool, &task, &record->future));
  } else {
    CHECK_OK(tp_execute_task(pool, &task));
  }
}

static void cancel(record_t *record) {
  if (!record->future) return;
  const tp_status_t expected = record->drops ? TP_TOO_LATE : TP_OK;
  CHECK_STATUS(tp_future_cancel(record->future), expected);
}

static void check_backlog(uint32_t seed, unsigned percent_with_future) {
  memset(records, 0, sizeof records);
  last_run = NULL;
  tp_config_t config = sized_config(1, 1, CAPACITY);
  config.policy = TP_POLICY_DISCARD_OLDEST;
  config.on_discard = count_drop;
  tp_executor_t *pool = pool_from(&config);
  CHECK_OK(tp_pause(pool));
  for (int i = 0, run = 0, discard = 0; i < TASKS; i++) {
    if (roll(&seed, 4) == 0) run = roll(&seed, 2), discard = roll(&seed, 3);
    records[i].run = run, records[i].discard = discard;
    add(pool, &records[i], &seed, percent_with_future);
    if (roll(&seed, 8) == 0) cancel(&records[i]);
    if (i != TASKS / 2) continue;
    for (int earlier = 0; earlier < i; earlier++) cancel(&records[earlier]);
  }
  const uint64_t queued = stats_of(pool).queued;
  finish_pool(pool);

  uint64_t runs = 0;
  for (record_t *record = records; record < records + TASKS; record++) {
    CHECK_EQ(record->runs + record->drops, 1);
    CHECK_EQ(record->discards, record->discard == NO_DISCARD ? 0 : record->drops);
    CHECK(!record->is_timer || record->runs == 1);
    runs += record->runs;
    tp_future_free(record->future);
  }
  CHECK_EQ(runs, queued);
}

static void mostly_plain_tasks(void) { check_backlog(1, 10); }

static void mostly_futures(void) { check_backlog(2, 85); }

TEST_MAIN(CASE(mostly_plain_tasks), CASE(mostly_futures))
