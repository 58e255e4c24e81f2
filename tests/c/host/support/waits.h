// Every wait in the API behind one signature, and a pool on which all of them block.
#ifndef TESTS_HOST_WAITS_H
#define TESTS_HOST_WAITS_H

#include <stdatomic.h>
#include <sys/types.h>

#include "probe.h"

// One worker, held by a task that has a future and a collecting group; behind it, a full queue.
typedef struct {
  tp_executor_t *pool;
  tp_group_t *group;
  tp_future_t *future;
  gate_t gate;
  probe_t submitted;  // behind the tasks of the waits that submit
} jam_t;

typedef struct {
  const char *name;
  tp_status_t (*call)(jam_t *jam, uint64_t timeout_ns);
  bool submits;
  bool needs_shutdown;  // clearing the jam is not enough to release it
} wait_t;

extern const wait_t ALL_WAITS[];  // ends with a NULL name
#define FOR_EACH_WAIT(wait) for (const wait_t *wait = ALL_WAITS; wait->name; wait++)

void jam_start(jam_t *jam);
// Brings about the event that `wait` is for.
void jam_clear(jam_t *jam, const wait_t *wait);
void jam_finish(jam_t *jam);

// Makes each wait, tp_sleep and a graceful shutdown on this thread. Each must last its whole timeout.
void check_every_timeout_runs_out(uint64_t timeout_ns);

// A thread that makes one wait.
typedef struct {
  jam_t *jam;
  const wait_t *wait;
  uint64_t timeout_ns;
  pthread_t thread;
  _Atomic pid_t id;
  atomic_bool returned;
  tp_status_t status;
} waiter_t;

// Returns once the thread is asleep.
void waiter_start(waiter_t *waiter, jam_t *jam, const wait_t *wait, uint64_t timeout_ns);
// Fails, naming the wait, unless it returns `expected`.
void waiter_finish(waiter_t *waiter, tp_status_t expected);

#endif
