package tpexecutor

// #include "shim.h"
import "C"

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
)

// Status is one of the library's failures. Test for it with errors.Is.
type Status int32

const (
	ErrRejected        Status = C.TP_REJECTED
	ErrShutDown        Status = C.TP_SHUT_DOWN
	ErrTimedOut        Status = C.TP_TIMED_OUT
	ErrCancelled       Status = C.TP_CANCELLED
	ErrFailed          Status = C.TP_FAILED // C code inside a task called tp_fail
	ErrInvalidArgument Status = C.TP_INVALID_ARGUMENT
	ErrNoThread        Status = C.TP_NO_THREAD
	ErrNoMemory        Status = C.TP_NO_MEMORY
	ErrWouldDeadlock   Status = C.TP_WOULD_DEADLOCK
	ErrForked          Status = C.TP_FORKED
)

func (s Status) Error() string {
	return "tpexecutor: " + C.GoString(C.tp_status_str(C.tp_status_t(s)))
}

// FailureCode is what Config.AfterTask sees for a task that returned an error or panicked.
const FailureCode = -1

var errNilFunction = fmt.Errorf("%w: nil function", ErrInvalidArgument)

// toError is for calls whose status says it all.
func toError(status C.tp_status_t) error {
	if status == C.TP_OK {
		return nil
	}
	return Status(status)
}

// explained adds the library's message, which belongs to the thread that made the call.
func explained(call func() C.tp_status_t) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := toError(call()); err != nil {
		return fmt.Errorf("%w: %s", err, C.GoString(C.tp_last_error()))
	}
	return nil
}

// PanicError is a task's panic.
type PanicError struct {
	Value any
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprintf("tpexecutor: task panicked: %v", e.Value) }

// Unwrap returns the panic's value if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// catch runs user code that the library has called, and keeps a panic from unwinding the library's frames.
func catch(function func()) (panicked *PanicError) {
	returned := false
	defer func() {
		if returned {
			return
		}
		panicked = &PanicError{Value: recover(), Stack: debug.Stack()}
		if panicked.Value == nil {
			panicked.Value = "runtime.Goexit cannot leave a task or a hook"
			crash(panicked)
		}
	}()
	function()
	returned = true
	return nil
}

// crash ends the program as a panic in a goroutine would, out of reach of any recover in a submitter.
func crash(panicked *PanicError) {
	fmt.Fprintf(os.Stderr, "%s\n", panicked.Stack)
	go panic(panicked)
	select {}
}

func catchOrCrash(function func()) {
	if panicked := catch(function); panicked != nil {
		crash(panicked)
	}
}
