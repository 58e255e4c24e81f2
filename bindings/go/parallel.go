package tpexecutor

// #include "shim.h"
import "C"

import (
	"fmt"
	"runtime"
	"runtime/cgo"
	"sync"
)

type loop struct {
	body  func(begin, end int) error
	first sync.Once
	err   error
}

// ParallelFor covers the indices from 0 up to count with ranges about grain long (0: automatic), on the workers
// and the calling goroutine. After an error or a panic no further range starts, and the first one is returned.
func (p *Pool) ParallelFor(count, grain int, body func(begin, end int) error) error {
	if body == nil {
		return errNilFunction
	}
	if count < 0 || grain < 0 {
		return fmt.Errorf("%w: negative count or grain", ErrInvalidArgument)
	}
	l := &loop{body: body}
	handle := cgo.NewHandle(l)
	defer handle.Delete()
	status := C.shim_parallel_for(p.native.pool, C.size_t(count), C.size_t(grain), C.uintptr_t(handle))
	runtime.KeepAlive(p)
	l.first.Do(func() { l.err = toError(status) })
	return l.err
}

//export tpGoRunRange
func tpGoRunRange(begin, end C.size_t, handle C.uintptr_t) {
	l := cgo.Handle(handle).Value().(*loop)
	var err error
	if panicked := catch(func() { err = l.body(int(begin), int(end)) }); panicked != nil {
		err = panicked
	}
	if err != nil {
		l.first.Do(func() { l.err = err })
		C.tp_fail(FailureCode)
	}
}
