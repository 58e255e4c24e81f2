#include "harness.h"

uint64_t now_ns(void) {
  struct timespec now;
  CHECK_EQ(clock_gettime(CLOCK_MONOTONIC, &now), 0);
  return (uint64_t)now.tv_sec * TP_SECOND + (uint64_t)now.tv_nsec;
}

void let_time_pass(uint64_t ns) {
  struct timespec left = {.tv_sec = (time_t)(ns / TP_SECOND), .tv_nsec = (long)(ns % TP_SECOND)};
  while (nanosleep(&left, &left) != 0) CHECK_EQ(errno, EINTR);
}

bool keep_waiting(uint64_t start) {
  uint64_t waited = now_ns() - start;
  let_time_pass(waited < 10 * TP_MILLISECOND ? TP_MICROSECOND : TP_MILLISECOND);
  return waited < PATIENCE;
}
