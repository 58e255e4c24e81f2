// Go may not hold an integer in a pointer, so every call that carries a handle as a void * passes through here.
#ifndef TP_EXECUTOR_GO_SHIM_H
#define TP_EXECUTOR_GO_SHIM_H

#include <stdint.h>
#include <stdlib.h>
#include <tp_executor.h>

typedef struct {
  int32_t priority;
  bool timed;
  uint64_t timeout_ns;
} shim_options;

// A tp_task_t that Go may copy. A task from Go has no run and no discard, and its arg is a handle.
typedef struct {
  tp_task_fn run;
  tp_task_fn discard;
  uintptr_t arg;
  int32_t priority;
} shim_task;

// The hooks that cost something for each task, and are set only on request.
enum { SHIM_ON_REJECT = 1, SHIM_ON_DISCARD = 2, SHIM_BEFORE_TASK = 4, SHIM_AFTER_TASK = 8 };

tp_status_t shim_executor_new(tp_config_t config, uintptr_t hooks, uint32_t wanted, tp_executor_t **pool);
tp_status_t shim_execute(tp_executor_t *pool, uintptr_t task, shim_options options);
tp_status_t shim_execute_batch(tp_executor_t *pool, const uintptr_t *tasks, size_t count, int32_t priority,
                               size_t *accepted);
tp_status_t shim_group_submit(tp_group_t *group, uintptr_t task, shim_options options);
tp_status_t shim_shutdown_now(tp_executor_t *pool, uintptr_t list);
tp_status_t shim_parallel_for(tp_executor_t *pool, size_t count, size_t grain, uintptr_t body);
void shim_on_interrupt(uintptr_t wake);
void shim_call(tp_task_fn function, uintptr_t arg);

#endif
