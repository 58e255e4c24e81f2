package tpexecutor

import (
	"context"
	"sync/atomic"
)

// Future is the result of one task. It needs no closing.
type Future[T any] struct {
	// A group of one, because only a group's cancel releases a submit that is waiting for room.
	group  *Group
	result atomic.Pointer[result[T]]
}

type result[T any] struct {
	value T
	err   error
}

// Submit runs task on the pool. When ctx ends, a submit that is waiting for room returns, a queued task is
// discarded, and a running one sees its own context end. That context also ends when the task is interrupted
// by Cancel or ShutdownNow, and when it returns.
func Submit[T any](ctx context.Context, pool *Pool, task func(context.Context) (T, error), options ...Option) (*Future[T], error) {
	if task == nil {
		return nil, errNilFunction
	}
	group, err := pool.NewGroup(ctx, KeepGoing)
	if err != nil {
		return nil, err
	}
	future := &Future[T]{group: group}
	err = group.Go(func(ctx context.Context) error {
		value, err := task(ctx)
		future.result.Store(&result[T]{value, err})
		return err
	}, options...)
	if err != nil {
		return nil, err
	}
	return future, nil
}

// Get waits as Group.Wait does, and returns what the task returned, a *PanicError, or ErrCancelled if the task
// never ran.
func (f *Future[T]) Get(ctx context.Context) (T, error) {
	err := f.group.Wait(ctx)
	if result := f.result.Load(); result != nil {
		if err == ErrFailed {
			return result.value, err
		}
		return result.value, result.err
	}
	var zero T
	return zero, err
}

// Done is closed once the task has ended, for use in a select.
func (f *Future[T]) Done() <-chan struct{} { return f.group.idleChannel() }

// Cancel discards the task if it is queued, and interrupts it if it is running.
func (f *Future[T]) Cancel() { f.group.Cancel() }
