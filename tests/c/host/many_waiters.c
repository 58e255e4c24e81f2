// An event releases all of its waiters, not just one.
#include "support/host.h"

enum { WAITERS = 8 };

static void start_waiters(waiter_t *waiters, jam_t *jam, const wait_t *wait) {
  for (int i = 0; i < WAITERS; i++) waiter_start(&waiters[i], jam, wait, i % 2 ? TP_FOREVER : 10 * PATIENCE);
}

static void finish_waiters(waiter_t *waiters, tp_status_t expected) {
  for (int i = 0; i < WAITERS; i++) waiter_finish(&waiters[i], expected);
}

static void every_waiter_is_released(void) {
  FOR_EACH_WAIT(wait) {
    jam_t jam;
    waiter_t waiters[WAITERS];
    jam_start(&jam);
    start_waiters(waiters, &jam, wait);
    jam_clear(&jam, wait);
    finish_waiters(waiters, TP_OK);
    jam_finish(&jam);
    CHECK_PROBE(&jam.submitted, wait->submits ? WAITERS : 0, 0);
  }
}

static void a_waiter_that_gives_up_strands_no_other(void) {
  FOR_EACH_WAIT(wait) {
    jam_t jam;
    waiter_t impatient, waiters[WAITERS];
    jam_start(&jam);
    waiter_start(&impatient, &jam, wait, 4 * BRIEFLY);
    start_waiters(waiters, &jam, wait);
    waiter_finish(&impatient, TP_TIMED_OUT);
    jam_clear(&jam, wait);
    finish_waiters(waiters, TP_OK);
    jam_finish(&jam);
  }
}

static void check_submitters_are_released_by(tp_status_t (*shut_down)(tp_executor_t *pool)) {
  FOR_EACH_WAIT(wait) {
    if (!wait->submits) continue;
    jam_t jam;
    waiter_t waiters[WAITERS];
    jam_start(&jam);
    start_waiters(waiters, &jam, wait);
    CHECK_OK(shut_down(jam.pool));
    finish_waiters(waiters, TP_SHUT_DOWN);
    jam_finish(&jam);
    CHECK_PROBE(&jam.submitted, 0, 0);
  }
}

static tp_status_t shut_down_now(tp_executor_t *pool) { return tp_shutdown_now(pool, NULL, NULL); }

static void shutdown_releases_every_submitter(void) { check_submitters_are_released_by(tp_shutdown); }
static void shutdown_now_releases_every_submitter(void) { check_submitters_are_released_by(shut_down_now); }

TEST_MAIN(CASE(every_waiter_is_released), CASE(a_waiter_that_gives_up_strands_no_other),
          CASE(shutdown_releases_every_submitter), CASE(shutdown_now_releases_every_submitter))
