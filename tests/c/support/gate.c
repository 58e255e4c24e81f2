#include "harness.h"

void gate_pass(void *arg) {
  gate_t *gate = arg;
  pthread_mutex_lock(&gate->lock);
  gate->arrivals++;
  while (!gate->open) pthread_cond_wait(&gate->changed, &gate->lock);
  pthread_mutex_unlock(&gate->lock);
}

void gate_open(gate_t *gate) {
  pthread_mutex_lock(&gate->lock);
  gate->open = true;
  pthread_cond_broadcast(&gate->changed);
  pthread_mutex_unlock(&gate->lock);
}

int gate_arrivals(gate_t *gate) {
  pthread_mutex_lock(&gate->lock);
  int arrivals = gate->arrivals;
  pthread_mutex_unlock(&gate->lock);
  return arrivals;
}

void gate_await(gate_t *gate, int count) { WAIT_UNTIL(gate_arrivals(gate) >= count); }
