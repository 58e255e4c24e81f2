// The library takes nothing that the host did not ask for: no thread, handler, descriptor, output or idle CPU.
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>

#include "support/host.h"

static void use_and_misuse(void *unused) {
  jam_t jam;
  jam_start(&jam);
  CHECK_GE(tp_group_fd(jam.group), 0);
  CHECK_STATUS(tp_execute(jam.pool, do_nothing, unused), TP_REJECTED);
  CHECK_STATUS(tp_execute(jam.pool, NULL, unused), TP_INVALID_ARGUMENT);
  probe_t failing = {.code = 1};
  CHECK_OK(tp_schedule(jam.pool, PROBE(&failing), BRIEFLY, NULL));
  jam_finish(&jam);
}

static void there_is_no_thread_before_the_first_task(void) {
  int before = threads_named("", NULL, 0);
  CHECK_EQ(before, 1);
  tp_executor_t *pool = pool_from(NULL);
  CHECK_EQ(threads_named("", NULL, 0), before);
  finish_pool(pool);
}

static void no_signal_handler_is_installed(void) {
  struct sigaction before[NSIG] = {0}, after[NSIG] = {0};
  for (int number = 1; number < NSIG; number++) sigaction(number, NULL, &before[number]);
  use_and_misuse(NULL);
  for (int number = 1; number < NSIG; number++) {
    sigaction(number, NULL, &after[number]);
    if (before[number].sa_handler != after[number].sa_handler) FAIL("the handler of signal %d changed", number);
  }
}

static int open_descriptors(void) {
  int count = 0;
  for (int descriptor = 0; descriptor < 1024; descriptor++) count += fcntl(descriptor, F_GETFD) != -1;
  return count;
}

static void no_descriptor_is_left_open(void) {
  int before = open_descriptors();
  use_and_misuse(NULL);
  CHECK_EQ(open_descriptors(), before);
}

static void nothing_is_printed(void) {
  char output[4096];
  int end = run_in_child_capturing(use_and_misuse, NULL, output, sizeof output);
  CHECK_TEXT(output, "");
  CHECK_EQ(end, 0);
}

// A thread that polls is not asleep, and one that wakes now and then goes to sleep again, which the kernel counts.
static bool sleeps_through(const pid_t *threads, int count, uint64_t ns) {
  uint64_t naps[count];
  for (int i = 0; i < count; i++) naps[i] = thread_number(threads[i], "voluntary_ctxt_switches", 10);
  let_time_pass(ns);
  for (int i = 0; i < count; i++) {
    if (!thread_is_asleep(threads[i])) return false;
    if (thread_number(threads[i], "voluntary_ctxt_switches", 10) != naps[i]) return false;
  }
  return true;
}

static void idle_and_paused_pools_and_their_waiters_never_wake(void) {
  tp_config_t config = sized_config(3, 3, TP_UNBOUNDED);
  config.name = "resting";
  tp_executor_t *idle = pool_from(&config), *paused = pool_from(&config);
  for (int i = 0; i < 1000; i++) CHECK_OK(tp_execute(i % 2 ? idle : paused, do_nothing, NULL));
  CHECK_OK(tp_schedule(idle, TASK(do_nothing, NULL), 10 * PATIENCE, NULL));
  CHECK_OK(tp_pause(paused));
  CHECK_OK(tp_execute(paused, do_nothing, NULL));
  pid_t threads[32];
  int count = 3 + 3 + 1;
  WAIT_UNTIL_EQ(threads_named("resting", threads, count), count);

  jam_t jam;
  waiter_t waiters[COUNT_OF(threads)];
  jam_start(&jam);
  FOR_EACH_WAIT(wait) {
    waiter_t *waiter = &waiters[wait - ALL_WAITS];
    waiter_start(waiter, &jam, wait, TP_FOREVER);
    threads[count++] = waiter->id;
  }

  WAIT_UNTIL(sleeps_through(threads, count, TP_SECOND + TP_SECOND / 10));

  CHECK_OK(tp_shutdown(jam.pool));
  gate_open(&jam.gate);
  FOR_EACH_WAIT(wait) waiter_finish(&waiters[wait - ALL_WAITS], wait->submits ? TP_SHUT_DOWN : TP_OK);
  jam_finish(&jam);
  tp_executor_free(idle);
  finish_pool(paused);
}

TEST_MAIN(CASE(there_is_no_thread_before_the_first_task), CASE(no_signal_handler_is_installed),
          CASE(nothing_is_printed), CASE(no_descriptor_is_left_open),
          CASE(idle_and_paused_pools_and_their_waiters_never_wake))
