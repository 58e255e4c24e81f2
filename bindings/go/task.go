package tpexecutor

// #include "shim.h"
import "C"

import (
	"fmt"
	"runtime"
	"time"
)

// Option changes one submit: a Priority or a WaitForRoom.
type Option interface {
	applyTo(C.shim_options) C.shim_options
}

// Priority orders the queue strictly.
type Priority int32

const (
	Low    Priority = C.TP_PRIORITY_LOW
	Normal Priority = C.TP_PRIORITY_NORMAL
	High   Priority = C.TP_PRIORITY_HIGH
)

func (p Priority) applyTo(options C.shim_options) C.shim_options {
	options.priority = C.int32_t(p)
	return options
}

// WaitForRoom makes a submit ignore the policy, wait this long for room, and then return ErrTimedOut.
type WaitForRoom time.Duration

func (w WaitForRoom) applyTo(options C.shim_options) C.shim_options {
	options.timed, options.timeout_ns = true, toNanoseconds(time.Duration(w))
	return options
}

func nativeOptions(options []Option) (native C.shim_options) {
	for _, option := range options {
		native = option.applyTo(native)
	}
	return native
}

// Execute runs task on the pool, with no way to wait for it or cancel it.
func (p *Pool) Execute(task func(), options ...Option) error {
	if task == nil {
		return errNilFunction
	}
	native := nativeOptions(options)
	handle := jobs.put(job{task, p})
	status := C.shim_execute(p.native.pool, C.uintptr_t(handle), native)
	runtime.KeepAlive(p)
	if status != C.TP_OK {
		jobs.take(handle)
	}
	return toError(status)
}

// ExecuteBatch is a loop of Execute in one cgo call. It stops at the first refusal.
func (p *Pool) ExecuteBatch(tasks []func(), priority Priority) (accepted int, err error) {
	if len(tasks) == 0 {
		return 0, nil
	}
	for i, task := range tasks {
		if task == nil {
			return 0, fmt.Errorf("%w at index %d", errNilFunction, i)
		}
	}
	handles := make([]C.uintptr_t, len(tasks))
	for i, task := range tasks {
		handles[i] = C.uintptr_t(jobs.put(job{task, p}))
	}
	var count C.size_t
	status := C.shim_execute_batch(p.native.pool, &handles[0], C.size_t(len(handles)), C.int32_t(priority), &count)
	runtime.KeepAlive(p)
	for _, refused := range handles[count:] {
		jobs.take(uintptr(refused))
	}
	return int(count), toError(status)
}

func (p *Pool) taskPanicked(panicked *PanicError) {
	if p.onPanic == nil {
		crash(panicked)
	}
	C.tp_fail(FailureCode)
	catchOrCrash(func() { p.onPanic(panicked) })
}

func (p *Pool) taskDiscarded() {}

//export tpGoRun
func tpGoRun(handle C.uintptr_t) {
	j := jobs.take(uintptr(handle))
	if panicked := catch(j.run); panicked != nil {
		j.owner.taskPanicked(panicked)
	}
}

//export tpGoDiscard
func tpGoDiscard(handle C.uintptr_t) {
	jobs.take(uintptr(handle)).owner.taskDiscarded()
}

// Task is one that the pool has handed back. If C code submitted it, call exactly one of Run and Discard, once.
// One from Go may simply be dropped.
type Task struct {
	Run      func()
	Discard  func()
	Priority Priority
}

func viewTask(task C.shim_task) Task {
	if task.run == nil {
		return Task{jobs.peek(uintptr(task.arg)).run, func() {}, Priority(task.priority)}
	}
	return Task{
		Run:      func() { C.shim_call(task.run, task.arg) },
		Discard:  func() { C.shim_call(task.discard, task.arg) },
		Priority: Priority(task.priority),
	}
}

func releaseTask(task C.shim_task) {
	if task.run == nil {
		jobs.take(uintptr(task.arg))
	}
}

// Interrupted reports whether the running task has been asked to stop. It is for tasks with no context, and
// answers only on the task's own goroutine.
func Interrupted() bool { return bool(C.tp_interrupted()) }
