// The test process itself: its threads, its memory, and whether a sanitizer watches it.
#ifndef TESTS_PROCESS_H
#define TESTS_PROCESS_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#define MEBIBYTE (INT64_C(1) << 20)

#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || __has_feature(address_sanitizer) || \
    __has_feature(thread_sanitizer)
#define UNDER_SANITIZER 1
#else
#define UNDER_SANITIZER 0
#endif

bool under_sanitizer(void);
// `count`, or a fiftieth of it (at least 1) under a sanitizer.
long scaled(long count);

int64_t resident_bytes(void);
// A sanitizer's shadow memory and quarantine swamp any bound, so there it is not checked.
#define CHECK_MEMORY_GROWTH(before, limit)                                \
  do {                                                                    \
    if (!under_sanitizer()) CHECK_LE(resident_bytes() - (before), limit); \
  } while (0)

pthread_t start_thread(void (*run)(void *arg), void *arg);
void join_thread(pthread_t thread);

#endif
