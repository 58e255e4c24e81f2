// A task that counts what happens to it. One probe may stand behind any number of tasks.
#ifndef TESTS_PROBE_H
#define TESTS_PROBE_H

#include <stdatomic.h>

#include "check.h"
#include "gate.h"

typedef struct {
  atomic_long runs;  // counted as a run starts
  atomic_long discards;
  atomic_long interrupts;  // runs that ended interrupted
  gate_t *gate;            // optional: each run waits here
  bool until_interrupted;  // optional: each run sleeps until it is interrupted
  int32_t code;            // optional: each run fails with this
} probe_t;

void probe_run(void *probe);
void probe_discard(void *probe);
void do_nothing(void *unused);

// A pointer to a task for the probe, valid to the end of the enclosing block.
#define PROBE_AT(probe, level) \
  (&(tp_task_t){.run = probe_run, .arg = (probe), .discard = probe_discard, .priority = (level)})
#define PROBE(probe) PROBE_AT(probe, TP_PRIORITY_NORMAL)
// The same for any function.
#define TASK(function, argument) (&(tp_task_t){.run = (function), .arg = (argument)})

#define CHECK_PROBE(probe, expected_runs, expected_discards) \
  do {                                                       \
    CHECK_EQ((probe)->runs, expected_runs);                  \
    CHECK_EQ((probe)->discards, expected_discards);          \
  } while (0)

#endif
