package tpexecutor

// #include "shim.h"
import "C"

import (
	"context"
	"errors"
	"runtime/cgo"
	"time"
)

// The library's waits know nothing of contexts, so they are made in slices this long.
const waitSlice = 10 * time.Millisecond

// Close runs what is queued and waits for the pool to terminate. It may be called more than once.
// From the pool's own task it shuts down and returns ErrWouldDeadlock.
func (p *Pool) Close() error {
	if err := p.Shutdown(); err != nil {
		return err
	}
	return p.AwaitTermination(context.Background())
}

// Shutdown refuses new tasks and lets the queued ones run. It does not wait.
func (p *Pool) Shutdown() error {
	return p.call(func(pool *C.tp_executor_t) C.tp_status_t { return C.tp_shutdown(pool) })
}

// ShutdownNow refuses new tasks, interrupts the running ones and returns the queued ones, in order.
// Those with a future or a group are cancelled instead. It does not wait.
func (p *Pool) ShutdownNow() ([]Task, error) {
	var tasks []Task
	list := cgo.NewHandle(&tasks)
	defer list.Delete()
	err := p.call(func(pool *C.tp_executor_t) C.tp_status_t { return C.shim_shutdown_now(pool, C.uintptr_t(list)) })
	return tasks, err
}

//export tpGoTake
func tpGoTake(list C.uintptr_t, task C.shim_task) {
	tasks := cgo.Handle(list).Value().(*[]Task)
	*tasks = append(*tasks, viewTask(task))
	releaseTask(task)
}

// ShutdownGraceful is Shutdown and a wait. If the grace runs out, it discards the queue, interrupts the running
// tasks and waits as long again; it then returns ErrCancelled if that ended the pool, or ErrTimedOut.
func (p *Pool) ShutdownGraceful(grace time.Duration) error {
	return p.call(func(pool *C.tp_executor_t) C.tp_status_t {
		return C.tp_shutdown_graceful(pool, toNanoseconds(grace))
	})
}

// AwaitTermination waits until the pool has terminated or ctx ends.
func (p *Pool) AwaitTermination(ctx context.Context) error {
	return p.wait(ctx, func(pool *C.tp_executor_t, ns C.uint64_t) C.tp_status_t {
		return C.tp_await_termination(pool, ns)
	})
}

// WaitIdle waits until nothing is queued or running, or ctx ends.
func (p *Pool) WaitIdle(ctx context.Context) error {
	return p.wait(ctx, func(pool *C.tp_executor_t, ns C.uint64_t) C.tp_status_t { return C.tp_wait_idle(pool, ns) })
}

func (p *Pool) wait(ctx context.Context, timed func(*C.tp_executor_t, C.uint64_t) C.tp_status_t) error {
	slice := waitSlice
	if ctx.Done() == nil {
		slice = Forever
	}
	for {
		err := p.call(func(pool *C.tp_executor_t) C.tp_status_t { return timed(pool, toNanoseconds(slice)) })
		if !errors.Is(err, ErrTimedOut) {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}
