#include "blocked_call.h"

#include "rest.h"

static void make_call(void *arg) {
  call_t *call = arg;
  call->started = true;
  call->status = call->make(call);
  call->returned = true;
}

call_t *block_in(call_t arguments) {
  call_t *call = malloc(sizeof *call);
  CHECK(call);
  *call = arguments;
  call->thread = start_thread(make_call, call);
  WAIT_UNTIL(call->started);
  CHECK(is_still_blocked(call));
  return call;
}

bool is_still_blocked(call_t *call) {
  await_rest();
  return !call->returned;
}

tp_status_t result_of(call_t *call) {
  WAIT_UNTIL(call->returned);
  join_thread(call->thread);
  tp_status_t status = call->status;
  free(call);
  return status;
}

tp_status_t call_execute(call_t *call) { return tp_execute_task(call->pool, call->task); }

tp_status_t call_execute_timeout(call_t *call) { return tp_execute_timeout(call->pool, call->task, TP_FOREVER); }

tp_status_t call_await_termination(call_t *call) { return tp_await_termination(call->pool, TP_FOREVER); }

tp_status_t call_wait_idle(call_t *call) { return tp_wait_idle(call->pool, TP_FOREVER); }

tp_status_t call_executor_free(call_t *call) {
  tp_executor_free(call->pool);
  return TP_OK;
}

tp_status_t call_future_wait(call_t *call) { return tp_future_wait(call->future, TP_FOREVER); }

tp_status_t call_future_cancel(call_t *call) { return tp_future_cancel(call->future); }

tp_status_t call_group_submit(call_t *call) { return tp_group_submit(call->group, call->task, NULL); }

tp_status_t call_group_submit_timeout(call_t *call) {
  return tp_group_submit_timeout(call->group, call->task, TP_FOREVER, NULL);
}

tp_status_t call_group_wait(call_t *call) { return tp_group_wait(call->group, TP_FOREVER); }
