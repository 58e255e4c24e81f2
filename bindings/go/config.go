package tpexecutor

// #include "shim.h"
import "C"

import (
	"math"
	"time"
)

const (
	// Auto, as a thread count, follows the other count, or the usable CPUs if both are Auto.
	Auto uint32 = C.TP_AUTO
	// Unbounded is a queue capacity with no limit.
	Unbounded uint64 = C.TP_UNBOUNDED
	// Forever is a time that never passes.
	Forever time.Duration = math.MaxInt64
)

// Policy says what becomes of a task when the pool is saturated.
type Policy int32

const (
	PoolDefault   Policy = C.TP_POLICY_DEFAULT // only as an answer of OnReject
	Abort         Policy = C.TP_POLICY_ABORT
	CallerRuns    Policy = C.TP_POLICY_CALLER_RUNS
	Discard       Policy = C.TP_POLICY_DISCARD
	DiscardOldest Policy = C.TP_POLICY_DISCARD_OLDEST
	Block         Policy = C.TP_POLICY_BLOCK
	Handled       Policy = C.TP_POLICY_HANDLED // only as an answer of OnReject, which now owns the task
)

// Growth says whether the queue fills before the pool grows past its core size.
type Growth int32

const (
	QueueFirst   Growth = C.TP_GROWTH_QUEUE_FIRST
	ThreadsFirst Growth = C.TP_GROWTH_THREADS_FIRST
)

// Config holds the fields of tp_config_t. Zero is a real value for most of them, so start from DefaultConfig.
type Config struct {
	CoreThreads, MaxThreads uint32
	QueueCapacity           uint64 // 0 is a direct hand-off
	KeepAlive               time.Duration
	CoreTimeout             bool
	Timing                  bool
	Growth                  Growth
	Policy                  Policy
	Spin                    time.Duration
	Name                    string
	StackSize               uintptr // for C frames; Go code runs on its goroutine's stack

	// Each hook may be nil. One that panics ends the program.

	// OnPanic receives the panic of a task with no future or group. If it is nil, such a panic ends the program.
	OnPanic func(*PanicError)
	// OnReject chooses the policy for a task with no future or group that meets saturation. It may run or keep
	// the task only if it answers Handled. After shutdown it is not asked: the submit returns ErrShutDown.
	OnReject      func(Task) Policy
	OnDiscard     func(Priority)
	OnThreadStart func(worker int) // on the worker's thread, as are the next three
	OnThreadStop  func(worker int)
	BeforeTask    func(Priority)
	AfterTask     func(priority Priority, code int32)
	OnTerminated  func()
}

// DefaultConfig has one thread for each usable CPU, an unbounded queue and the Abort policy.
func DefaultConfig() Config {
	c := nativeDefaults()
	return Config{
		CoreThreads:   uint32(c.core_threads),
		MaxThreads:    uint32(c.max_threads),
		QueueCapacity: uint64(c.queue_capacity),
		KeepAlive:     toDuration(c.keep_alive_ns),
		CoreTimeout:   bool(c.core_timeout),
		Timing:        bool(c.timing),
		Growth:        Growth(c.growth),
		Policy:        Policy(c.policy),
		Spin:          toDuration(c.spin_ns),
		Name:          C.GoString(c.name),
		StackSize:     uintptr(c.stack_size),
	}
}

func nativeDefaults() (c C.tp_config_t) {
	C.tp_config_init(&c, C.sizeof_tp_config_t)
	return c
}

func (config *Config) native(name *C.char) C.tp_config_t {
	c := nativeDefaults()
	c.core_threads = C.uint32_t(config.CoreThreads)
	c.max_threads = C.uint32_t(config.MaxThreads)
	c.queue_capacity = C.uint64_t(config.QueueCapacity)
	c.keep_alive_ns = toNanoseconds(config.KeepAlive)
	c.core_timeout = C.bool(config.CoreTimeout)
	c.timing = C.bool(config.Timing)
	c.growth = C.tp_growth_t(config.Growth)
	c.policy = C.tp_policy_t(config.Policy)
	c.spin_ns = toNanoseconds(config.Spin)
	c.name = name
	c.stack_size = C.size_t(config.StackSize)
	return c
}

func toNanoseconds(d time.Duration) C.uint64_t {
	if d == Forever {
		return C.TP_FOREVER
	}
	return C.uint64_t(max(d, 0))
}

func toDuration(ns C.uint64_t) time.Duration {
	return time.Duration(min(ns, C.uint64_t(Forever)))
}
