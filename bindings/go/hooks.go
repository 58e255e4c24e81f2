package tpexecutor

// #include "shim.h"
import "C"

import (
	"sync"
	"sync/atomic"
)

// Each pool's *Config, from New until termination. This is no cgo.Handle because a rejection can race with
// termination, and must then find nothing rather than panic.
var (
	hooksByID  sync.Map
	lastHookID atomic.Uintptr
)

func registerHooks(config *Config) (id C.uintptr_t, wanted C.uint32_t) {
	id = C.uintptr_t(lastHookID.Add(1))
	hooksByID.Store(id, config)
	if config.OnReject != nil {
		wanted |= C.SHIM_ON_REJECT
	}
	if config.OnDiscard != nil {
		wanted |= C.SHIM_ON_DISCARD
	}
	if config.BeforeTask != nil {
		wanted |= C.SHIM_BEFORE_TASK
	}
	if config.AfterTask != nil {
		wanted |= C.SHIM_AFTER_TASK
	}
	return id, wanted
}

func callHook(id C.uintptr_t, hook func(*Config)) {
	if config, found := hooksByID.Load(id); found {
		catchOrCrash(func() { hook(config.(*Config)) })
	}
}

//export tpGoOnReject
func tpGoOnReject(id C.uintptr_t, task C.shim_task) C.tp_policy_t {
	policy := PoolDefault
	callHook(id, func(config *Config) { policy = config.OnReject(viewTask(task)) })
	if policy == Handled {
		releaseTask(task)
	}
	return C.tp_policy_t(policy)
}

//export tpGoOnDiscard
func tpGoOnDiscard(id C.uintptr_t, priority C.int32_t) {
	callHook(id, func(config *Config) { config.OnDiscard(Priority(priority)) })
}

//export tpGoBeforeTask
func tpGoBeforeTask(id C.uintptr_t, priority C.int32_t) {
	callHook(id, func(config *Config) { config.BeforeTask(Priority(priority)) })
}

//export tpGoAfterTask
func tpGoAfterTask(id C.uintptr_t, priority, code C.int32_t) {
	callHook(id, func(config *Config) { config.AfterTask(Priority(priority), int32(code)) })
}

//export tpGoOnThreadStart
func tpGoOnThreadStart(id C.uintptr_t, worker C.uint32_t) {
	callHook(id, func(config *Config) {
		if config.OnThreadStart != nil {
			config.OnThreadStart(int(worker))
		}
	})
}

//export tpGoOnThreadStop
func tpGoOnThreadStop(id C.uintptr_t, worker C.uint32_t) {
	callHook(id, func(config *Config) {
		if config.OnThreadStop != nil {
			config.OnThreadStop(int(worker))
		}
	})
}

//export tpGoOnTerminated
func tpGoOnTerminated(id C.uintptr_t) {
	callHook(id, func(config *Config) {
		if config.OnTerminated != nil {
			config.OnTerminated()
		}
	})
	hooksByID.Delete(id)
}
