// The functions that the library calls. Each checks what it can, and may call back in (promise 4).
#ifndef TESTS_STRESS_CALLBACKS_H
#define TESTS_STRESS_CALLBACKS_H

#include "ledger.h"

void run_job(void *job);
void discard_job(void *job);

// What one tp_shutdown_now has handed back so far.
typedef struct {
  int32_t priority;
  order_t order;
} hand_back_t;
void take_job(const tp_task_t *task, void *hand_back);

void add_random_hooks(tp_config_t *config, dice_t *dice);

#endif
