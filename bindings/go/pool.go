package tpexecutor

// #include "shim.h"
import "C"

import (
	"runtime"
	"time"
	"unsafe"
)

// Pool is a thread pool. Its methods are safe from any goroutine, also during and after Close.
type Pool struct {
	native  *nativePool
	onPanic func(*PanicError)
}

// nativePool is freed by the collector, so no call can race with the free. It points to nothing in Go, since
// an object in a cycle is never finalized.
type nativePool struct {
	_    notTiny
	pool *C.tp_executor_t
}

// notTiny keeps an object out of the runtime's tiny allocator, where a live neighbour would stop its finalizer.
type notTiny [16]byte

// New makes a pool with no threads yet. Close it when done.
func New(config Config) (*Pool, error) {
	name := C.CString(config.Name)
	defer C.free(unsafe.Pointer(name))
	hooks, wanted := registerHooks(&config)
	native := new(nativePool)
	err := explained(func() C.tp_status_t {
		return C.shim_executor_new(config.native(name), hooks, wanted, &native.pool)
	})
	if err != nil {
		hooksByID.Delete(hooks)
		return nil, err
	}
	// A pool that was never closed may block here, which would hold up every other finalizer.
	runtime.SetFinalizer(native, func(n *nativePool) { go func() { C.tp_executor_free(n.pool) }() })
	return &Pool{native, config.OnPanic}, nil
}

// Native returns the tp_executor_t, for C code that shares the pool. It is valid while the Pool is reachable,
// which a deferred Close ensures. C must not free it.
func (p *Pool) Native() unsafe.Pointer { return unsafe.Pointer(p.native.pool) }

func (p *Pool) call(function func(*C.tp_executor_t) C.tp_status_t) error {
	defer runtime.KeepAlive(p)
	return explained(func() C.tp_status_t { return function(p.native.pool) })
}

// Resize sets both sizes at once.
func (p *Pool) Resize(coreThreads, maxThreads uint32) error {
	return p.call(func(pool *C.tp_executor_t) C.tp_status_t {
		return C.tp_resize(pool, C.uint32_t(coreThreads), C.uint32_t(maxThreads))
	})
}

// SetKeepAlive changes how long a spare thread stays idle before it leaves.
func (p *Pool) SetKeepAlive(keepAlive time.Duration) error {
	return p.call(func(pool *C.tp_executor_t) C.tp_status_t {
		return C.tp_set_keep_alive(pool, toNanoseconds(keepAlive))
	})
}

// SetCoreTimeout says whether core threads leave after the keep-alive too.
func (p *Pool) SetCoreTimeout(allow bool) error {
	return p.call(func(pool *C.tp_executor_t) C.tp_status_t { return C.tp_set_core_timeout(pool, C.bool(allow)) })
}

// SetQueueCapacity changes the capacity. A lower one drops nothing.
func (p *Pool) SetQueueCapacity(capacity uint64) error {
	return p.call(func(pool *C.tp_executor_t) C.tp_status_t {
		return C.tp_set_queue_capacity(pool, C.uint64_t(capacity))
	})
}

// SetPolicy changes what becomes of a task when the pool is saturated.
func (p *Pool) SetPolicy(policy Policy) error {
	return p.call(func(pool *C.tp_executor_t) C.tp_status_t { return C.tp_set_policy(pool, C.tp_policy_t(policy)) })
}

// Prestart starts up to atMost of the missing core threads, and returns how many it started.
func (p *Pool) Prestart(atMost uint32) (uint32, error) {
	var started C.uint32_t
	err := p.call(func(pool *C.tp_executor_t) C.tp_status_t { return C.tp_prestart(pool, C.uint32_t(atMost), &started) })
	return uint32(started), err
}

// Pause lets running tasks finish and starts none.
func (p *Pool) Pause() error {
	return p.call(func(pool *C.tp_executor_t) C.tp_status_t { return C.tp_pause(pool) })
}

// Resume undoes Pause.
func (p *Pool) Resume() error {
	return p.call(func(pool *C.tp_executor_t) C.tp_status_t { return C.tp_resume(pool) })
}

// WorkerIndex identifies the worker that runs the calling task or hook. It is -1 on any other goroutine.
func (p *Pool) WorkerIndex() int {
	defer runtime.KeepAlive(p)
	return int(C.tp_worker_index(p.native.pool))
}
