// Package ctask plays the C code that shares a pool in the tests, since test files cannot use cgo.
package ctask

/*
#cgo pkg-config: tp_executor
#include <tp_executor.h>

static int ran, discarded;
static void count_run(void *arg) { (void)arg; ran++; }
static void count_discard(void *arg) { (void)arg; discarded++; }

static tp_status_t execute(tp_executor_t *pool) {
  return tp_execute_task(pool, &(tp_task_t){.run = count_run, .discard = count_discard});
}

static int take(int *counter) { int count = *counter; *counter = 0; return count; }
static int take_ran(void) { return take(&ran); }
static int take_discarded(void) { return take(&discarded); }
*/
import "C"

import "unsafe"

// Execute submits a C task that counts how it ends.
func Execute(pool unsafe.Pointer) bool { return C.execute((*C.tp_executor_t)(pool)) == C.TP_OK }

// TakeCounts returns how many such tasks ran and were discarded since the last call.
func TakeCounts() [2]int { return [2]int{int(C.take_ran()), int(C.take_discarded())} }

// Fail fails the running task as C code does.
func Fail() { C.tp_fail(7) }
