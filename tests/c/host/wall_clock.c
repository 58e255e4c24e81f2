// Timeouts, timers and keep-alives ignore the wall clock.
//
// The machine's clock is never set. The library's calls are wrapped, so that the wall clock it would read jumps an hour
// forwards or back at each reading, and any deadline it would give the kernel on that clock fails the test.
#define _GNU_SOURCE
#include <linux/futex.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include "support/host.h"

enum { HOUR = 3600 };
static atomic_long jump, offset, monotonic_waits;

int __real_clock_gettime(clockid_t clock, struct timespec *now);
int __real_clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left);
long __real_syscall(long number, ...);

static bool is_wall_clock(clockid_t clock) {
  return clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *now) {
  int result = __real_clock_gettime(clock, now);
  if (is_wall_clock(clock)) now->tv_sec += offset += jump;
  return result;
}

int __wrap_gettimeofday(struct timeval *now, void *zone) {
  (void)zone;
  struct timespec precise;
  int result = __wrap_clock_gettime(CLOCK_REALTIME, &precise);
  TIMESPEC_TO_TIMEVAL(now, &precise);
  return result;
}

int __wrap_clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left) {
  if (is_wall_clock(clock) && (flags & TIMER_ABSTIME)) FAIL("a sleep ends at a wall-clock time");
  return __real_clock_nanosleep(clock, flags, time, left);
}

int __wrap_pthread_cond_timedwait(void) { FAIL("pthread_cond_timedwait uses the wall clock by default"); }
int __wrap_sem_timedwait(void) { FAIL("sem_timedwait uses the wall clock"); }

long __wrap_syscall(long number, long a, long b, long c, long d, long e, long f) {
  int operation = (int)b & FUTEX_CMD_MASK;
  bool has_timeout = d != 0;
  if (number == SYS_futex && (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET) && has_timeout) {
    if (b & FUTEX_CLOCK_REALTIME) FAIL("a futex wait ends at a wall-clock time");
    monotonic_waits++;
  }
  return __real_syscall(number, a, b, c, d, e, f);
}

static void check_timers_keep_time(void) {
  tp_executor_t *pool = new_pool(1, 1, TP_UNBOUNDED);
  probe_t near = {0}, far = {0}, periodic = {0};
  uint64_t start = now_ns();
  CHECK_OK(tp_schedule(pool, PROBE(&far), HOUR / 2 * TP_SECOND, NULL));
  CHECK_OK(tp_schedule(pool, PROBE(&near), 4 * BRIEFLY, NULL));
  CHECK_OK(tp_schedule_at_fixed_rate(pool, PROBE(&periodic), BRIEFLY, BRIEFLY, NULL));
  WAIT_UNTIL_EQ(near.runs, 1);
  CHECK_GE(now_ns() - start, 4 * BRIEFLY);
  WAIT_UNTIL(periodic.runs >= 6);
  tp_executor_free(pool);
  CHECK_LE(periodic.runs, (now_ns() - start) / BRIEFLY);
  CHECK_PROBE(&far, 0, 1);
}

static void check_keep_alive_keeps_time(void) {
  tp_config_t config = sized_config(0, 1, TP_UNBOUNDED);
  config.keep_alive_ns = 4 * BRIEFLY;
  config.timing = true;
  tp_executor_t *pool = pool_from(&config);
  uint64_t start = now_ns();
  CHECK_OK(tp_execute(pool, do_nothing, NULL));
  WAIT_FOR_STAT(pool, threads, 0);
  CHECK_GE(now_ns() - start, config.keep_alive_ns);
  tp_stats_t stats = stats_of(pool);
  CHECK_LE(stats.queue_wait.max_ns + stats.run_time.max_ns, now_ns() - start);
  finish_pool(pool);
}

static void check_with_jumps_of(long seconds) {
  jump = seconds;
  monotonic_waits = 0;
  check_every_timeout_runs_out(4 * BRIEFLY);
  check_timers_keep_time();
  check_keep_alive_keeps_time();
  // Otherwise the library waits in some way that this test does not see.
  CHECK_GT(monotonic_waits, 0);
}

static void the_clock_jumps_forwards(void) { check_with_jumps_of(HOUR); }
static void the_clock_jumps_back(void) { check_with_jumps_of(-HOUR); }

TEST_MAIN(CASE(the_clock_jumps_forwards), CASE(the_clock_jumps_back))
