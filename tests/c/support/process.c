#include "harness.h"

bool under_sanitizer(void) { return UNDER_SANITIZER; }

long scaled(long count) { return under_sanitizer() ? (count + 49) / 50 : count; }

int64_t resident_bytes(void) {
  FILE *file = fopen("/proc/self/statm", "r");
  CHECK(file);
  int64_t pages;
  CHECK_EQ(fscanf(file, "%*s %" SCNd64, &pages), 1);
  fclose(file);
  return pages * sysconf(_SC_PAGESIZE);
}

typedef struct {
  void (*run)(void *arg);
  void *arg;
} thread_start_t;

static void *thread_main(void *arg) {
  thread_start_t start = *(thread_start_t *)arg;
  free(arg);
  start.run(start.arg);
  return NULL;
}

pthread_t start_thread(void (*run)(void *arg), void *arg) {
  thread_start_t *start = malloc(sizeof *start);
  CHECK(start);
  *start = (thread_start_t){run, arg};
  pthread_t thread;
  CHECK_EQ(pthread_create(&thread, NULL, thread_main, start), 0);
  return thread;
}

void join_thread(pthread_t thread) { CHECK_EQ(pthread_join(thread, NULL), 0); }
