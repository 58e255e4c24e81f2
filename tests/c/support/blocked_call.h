// Leaves a thread blocked inside a library call, so that a test can see what releases it:
//
//   call_t *waiter = BLOCK_IN(call_future_wait, .future = future);
//   tp_future_cancel(future);
//   CHECK_STATUS(result_of(waiter), TP_CANCELLED);
#ifndef TESTS_BLOCKED_CALL_H
#define TESTS_BLOCKED_CALL_H

#include "harness.h"

typedef struct call_t {
  tp_status_t (*make)(struct call_t *call);
  tp_executor_t *pool;
  tp_group_t *group;
  tp_future_t *future;
  const tp_task_t *task;
  pthread_t thread;
  tp_status_t status;
  atomic_bool started, returned;
} call_t;

// Returns once the new thread sleeps inside the call.
#define BLOCK_IN(function, ...) block_in((call_t){.make = (function), __VA_ARGS__})
call_t *block_in(call_t call);
bool is_still_blocked(call_t *call);
// Waits for the call to return, and frees it.
tp_status_t result_of(call_t *call);

// Those that take a timeout pass TP_FOREVER.
tp_status_t call_execute(call_t *call);
tp_status_t call_execute_timeout(call_t *call);
tp_status_t call_await_termination(call_t *call);
tp_status_t call_wait_idle(call_t *call);
tp_status_t call_executor_free(call_t *call);
tp_status_t call_future_wait(call_t *call);
tp_status_t call_future_cancel(call_t *call);
tp_status_t call_group_submit(call_t *call);
tp_status_t call_group_submit_timeout(call_t *call);
tp_status_t call_group_wait(call_t *call);

#endif
