// Clocks, and waiting for something that is bound to happen.
#ifndef TESTS_WAITING_H
#define TESTS_WAITING_H

#include <stdbool.h>

#include "check.h"

// Long enough for the most loaded machine: only a failing test ever waits this long.
#define PATIENCE (60 * TP_SECOND)
// For a timeout that is meant to run out.
#define BRIEFLY (5 * TP_MILLISECOND)

uint64_t now_ns(void);
// Lets time pass, to show that something does not happen. Never a way to synchronise.
void let_time_pass(uint64_t ns);
// Gives other threads a turn. False once PATIENCE has passed since `start`.
bool keep_waiting(uint64_t start);

#define WAIT_UNTIL(condition)                                                  \
  do {                                                                         \
    for (uint64_t start_ = now_ns(); !(condition);) {                          \
      if (!keep_waiting(start_)) FAIL("gave up waiting until %s", #condition); \
    }                                                                          \
  } while (0)

// Waits until an integer expression, evaluated again and again, has the expected value.
#define WAIT_UNTIL_EQ(expression, expected)                                                   \
  do {                                                                                        \
    uint64_t start_ = now_ns();                                                               \
    for (int64_t seen_; (seen_ = (int64_t)(expression)) != (int64_t)(expected);) {            \
      if (keep_waiting(start_)) continue;                                                     \
      FAIL("%s stays at %" PRId64 ", not %" PRId64, #expression, seen_, (int64_t)(expected)); \
    }                                                                                         \
  } while (0)

#endif
