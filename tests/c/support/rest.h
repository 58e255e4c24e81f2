// Asks the kernel what the other threads are doing, so that a test can wait until they all sleep.
#ifndef TESTS_REST_H
#define TESTS_REST_H

#include "harness.h"

// Returns once every other thread is asleep at the same moment.
void await_rest(void);
// Awaits rest, then counts the other threads, a sanitizer's own included.
int threads_at_rest(void);
// How often the other threads have left a CPU, in total.
int64_t context_switches_of_others(void);

#endif
