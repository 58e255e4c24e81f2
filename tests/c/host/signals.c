// Signals reach only the threads that the host meant them for, and end no wait.
#define _GNU_SOURCE
#include <signal.h>

#include "support/host.h"

static atomic_long handled, handled_by_the_library;
static _Thread_local bool is_test_thread;

static void count_signal(int number) {
  (void)number;
  handled++;
  if (!is_test_thread) handled_by_the_library++;
}

// Without SA_RESTART, so that each signal interrupts a system call.
static void handle_usr1(void) {
  CHECK_EQ(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count_signal}, NULL), 0);
}

// 0 blocks none.
static void block_only(int number) {
  sigset_t mask;
  sigemptyset(&mask);
  if (number) sigaddset(&mask, number);
  CHECK_EQ(pthread_sigmask(SIG_SETMASK, &mask, NULL), 0);
}

static uint64_t blocked_on(pid_t thread) { return thread_number(thread, "SigBlk", 16); }
static uint64_t bit_of(int number) { return UINT64_C(1) << (number - 1); }

static void threads_take_the_creators_mask(void) {
  block_only(SIGUSR1);
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  block_only(SIGUSR2);
  CHECK_OK(tp_execute(pool, do_nothing, NULL));
  CHECK_OK(tp_schedule(pool, TASK(do_nothing, NULL), TP_FOREVER, NULL));
  CHECK_EQ(blocked_on(gettid()), bit_of(SIGUSR2));

  pid_t worker_and_timer[2];
  WAIT_UNTIL_EQ(threads_named("tp-", worker_and_timer, 2), 2);
  for (int i = 0; i < 2; i++) WAIT_UNTIL_EQ(blocked_on(worker_and_timer[i]), bit_of(SIGUSR1));
  tp_executor_free(pool);
  block_only(0);
}

typedef struct {
  pthread_t target, thread;
  bool at_process;
  atomic_bool over;
} storm_t;

static void rage(void *arg) {
  storm_t *storm = arg;
  while (!storm->over) {
    CHECK_EQ(storm->at_process ? kill(getpid(), SIGUSR1) : pthread_kill(storm->target, SIGUSR1), 0);
    let_time_pass(TP_MICROSECOND);
  }
}

// The thread that sends the signals blocks them, so that it never handles one.
static void storm_start(storm_t *storm, bool at_process) {
  handle_usr1();
  *storm = (storm_t){.target = pthread_self(), .at_process = at_process};
  block_only(SIGUSR1);
  storm->thread = start_thread(rage, storm);
  block_only(0);
}

static void storm_end(storm_t *storm) {
  storm->over = true;
  join_thread(storm->thread);
}

// A worker that began with its submitter's mask, however briefly, could take a signal meant for the host.
static void a_starting_worker_takes_no_signal_that_its_creator_blocks(void) {
  tp_config_t config = sized_config(0, 4, 0);
  config.keep_alive_ns = 1;
  config.policy = TP_POLICY_DISCARD;
  block_only(SIGUSR1);
  tp_executor_t *pool = pool_from(&config);
  storm_t storm;
  is_test_thread = true;
  storm_start(&storm, true);
  while (handled < scaled(5000)) {
    CHECK_OK(tp_execute(pool, do_nothing, NULL));
    // Leaves the signal pending for any other thread that will have it.
    block_only(SIGUSR1);
    let_time_pass(TP_MICROSECOND);
    block_only(0);
  }
  storm_end(&storm);
  finish_pool(pool);
  CHECK_EQ(handled_by_the_library, 0);
}

static void no_wait_without_a_timeout_ends_on_a_signal(void) {
  handle_usr1();
  FOR_EACH_WAIT(wait) {
    jam_t jam;
    waiter_t waiter;
    jam_start(&jam);
    waiter_start(&waiter, &jam, wait, TP_FOREVER);
    for (int i = 0; i < 100; i++) {
      CHECK_EQ(pthread_kill(waiter.thread, SIGUSR1), 0);
      WAIT_UNTIL(waiter.returned || (thread_number(waiter.id, "SigPnd", 16) == 0 && thread_is_asleep(waiter.id)));
      if (waiter.returned) FAIL("%s ended on a signal", wait->name);
    }
    jam_clear(&jam, wait);
    waiter_finish(&waiter, TP_OK);
    jam_finish(&jam);
  }
}

// A wait that began its timeout afresh at each signal would never end.
static void a_storm_neither_shortens_nor_restarts_a_timeout(void) {
  storm_t storm;
  storm_start(&storm, false);
  check_every_timeout_runs_out(10 * BRIEFLY);
  storm_end(&storm);
}

TEST_MAIN(CASE(threads_take_the_creators_mask), CASE(a_starting_worker_takes_no_signal_that_its_creator_blocks),
          CASE(no_wait_without_a_timeout_ends_on_a_signal), CASE(a_storm_neither_shortens_nor_restarts_a_timeout))
