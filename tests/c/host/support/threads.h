// The threads of this process, as the kernel sees them, and ways to vary their timing.
#ifndef TESTS_HOST_THREADS_H
#define TESTS_HOST_THREADS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

// Stores the ids of up to `room` threads whose names start with `prefix`, and returns how many there are.
int threads_named(const char *prefix, pid_t *threads, int room);
// A number from /proc/self/task/THREAD/status, such as "SigBlk" in base 16.
uint64_t thread_number(pid_t thread, const char *field, int base);
bool thread_is_asleep(pid_t thread);

// Runs `body` on `count` threads at once, and joins them.
void run_on_threads(int count, void (*body)(void *arg), void *arg);
// Busy-waits a random time below `limit_ns`, to move one side of a race across the other.
void jitter(unsigned *seed, uint64_t limit_ns);

#endif
