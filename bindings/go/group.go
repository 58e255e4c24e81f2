package tpexecutor

// #include "shim.h"
import "C"

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"
)

// OnFailure says what a member's error does to the rest of its group.
type OnFailure uint32

const (
	KeepGoing    OnFailure = 0
	CancelOthers OnFailure = C.TP_GROUP_CANCEL_ON_FAILURE
)

// Group is a set of tasks that are waited for and cancelled together. It needs no closing.
type Group struct {
	native *nativeGroup
	pool   *Pool
	ctx    context.Context

	mutex   sync.Mutex
	err     error         // the first member's
	members int           // being submitted, queued or running
	idle    chan struct{} // closed while there are no members
	unwatch func() bool   // ctx is watched only while there are members, or it would keep the group alive
}

// nativeGroup is freed by the collector, as nativePool is. Members keep it reachable until they end.
type nativeGroup struct {
	_     notTiny
	group *C.tp_group_t
}

// NewGroup makes a group that is cancelled when ctx ends.
func (p *Pool) NewGroup(ctx context.Context, onFailure OnFailure) (*Group, error) {
	native := new(nativeGroup)
	err := p.call(func(pool *C.tp_executor_t) C.tp_status_t {
		return C.tp_group_new(pool, C.uint32_t(onFailure), &native.group)
	})
	if err != nil {
		return nil, err
	}
	runtime.SetFinalizer(native, func(n *nativeGroup) { C.tp_group_free(n.group) })
	return &Group{native: native, pool: p, ctx: ctx, idle: closedChannel}, nil
}

var closedChannel = func() chan struct{} {
	channel := make(chan struct{})
	close(channel)
	return channel
}()

// Go submits a member. If it has to wait for room, cancelling the group releases it.
// The task's context comes from the group's, and ends when the task is interrupted or returns.
func (g *Group) Go(task func(context.Context) error, options ...Option) error {
	if task == nil {
		return errNilFunction
	}
	if g.ctx.Err() != nil {
		return g.cancelled()
	}
	native := nativeOptions(options)
	g.memberAdded()
	handle := jobs.put(job{func() { g.runMember(task) }, g})
	status := C.shim_group_submit(g.native.group, C.uintptr_t(handle), native)
	runtime.KeepAlive(g)
	if status != C.TP_OK {
		jobs.take(handle)
		g.memberEnded(nil)
	}
	return g.toError(status)
}

// Cancel discards queued members, interrupts running ones and refuses later ones.
func (g *Group) Cancel() {
	C.tp_group_cancel(g.native.group)
	runtime.KeepAlive(g)
}

// Wait waits for every member, and returns the first error or panic among them, or else ErrCancelled if the
// group or a member was cancelled. If ctx ends first, Wait returns its error and the members go on.
//
// In a task of the same pool, Wait runs the members itself, so that nesting never starves. There it does not
// watch ctx; the group's own context still cancels the members.
func (g *Group) Wait(ctx context.Context) error {
	defer runtime.KeepAlive(g)
	timeout := time.Duration(0)
	if g.pool.WorkerIndex() >= 0 {
		timeout = Forever
	}
	for {
		if status := C.tp_group_wait(g.native.group, toNanoseconds(timeout)); status != C.TP_TIMED_OUT {
			return g.outcome(status)
		}
		// Waiting on a channel holds no thread. What is left after it is the last member's AfterTask.
		select {
		case <-g.idleChannel():
			timeout = waitSlice
		case <-ctx.Done():
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}

func (g *Group) outcome(status C.tp_status_t) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.err != nil && status != C.TP_WOULD_DEADLOCK {
		return g.err
	}
	return g.toError(status)
}

func (g *Group) toError(status C.tp_status_t) error {
	if status == C.TP_CANCELLED {
		return g.cancelled()
	}
	return toError(status)
}

func (g *Group) cancelled() error {
	if err := g.ctx.Err(); err != nil {
		return fmt.Errorf("%w: %w", ErrCancelled, err)
	}
	return ErrCancelled
}

func (g *Group) runMember(task func(context.Context) error) {
	// The watch on the context cancels from another goroutine, a little later.
	if g.ctx.Err() != nil {
		g.memberEnded(g.cancelled())
		return
	}
	g.memberReturned(interruptible(g.ctx, task))
}

// memberReturned records the error before failing the task, so that it precedes those of the members it cancels.
func (g *Group) memberReturned(err error) {
	g.memberEnded(err)
	if err != nil {
		C.tp_fail(FailureCode)
	}
}

func interruptible(parent context.Context, task func(context.Context) error) error {
	ctx, cancel := context.WithCancel(parent)
	wake := jobs.put(job{run: cancel})
	C.shim_on_interrupt(C.uintptr_t(wake))
	defer func() {
		C.tp_on_interrupt(nil, nil)
		jobs.take(wake)
		cancel()
	}()
	return task(ctx)
}

//export tpGoWake
func tpGoWake(handle C.uintptr_t) { jobs.peek(uintptr(handle)).run() }

func (g *Group) taskPanicked(panicked *PanicError) { g.memberReturned(panicked) }

func (g *Group) taskDiscarded() { g.memberEnded(nil) }

func (g *Group) memberAdded() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.members++; g.members == 1 {
		g.idle = make(chan struct{})
		g.unwatch = context.AfterFunc(g.ctx, g.Cancel)
	}
}

func (g *Group) memberEnded(err error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.err == nil {
		g.err = err
	}
	if g.members--; g.members == 0 {
		g.unwatch()
		close(g.idle)
	}
}

func (g *Group) idleChannel() <-chan struct{} {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.idle
}
