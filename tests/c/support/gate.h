// A gate holds every thread that reaches it until the test opens it.
#ifndef TESTS_GATE_H
#define TESTS_GATE_H

#include <pthread.h>
#include <stdbool.h>

typedef struct {
  pthread_mutex_t lock;
  pthread_cond_t changed;
  int arrivals;
  bool open;
} gate_t;

#define GATE_CLOSED {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0, false}

// Blocks until the gate is open, ignoring interrupts. It is a tp_task_fn: tp_execute(pool, gate_pass, &gate).
void gate_pass(void *gate);
void gate_open(gate_t *gate);
// How many threads have reached the gate so far, whether or not they have passed.
int gate_arrivals(gate_t *gate);
// Waits until at least `count` have.
void gate_await(gate_t *gate, int count);

#endif
