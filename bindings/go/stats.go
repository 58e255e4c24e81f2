package tpexecutor

// #include "shim.h"
import "C"

import "time"

// State is a pool's place in its life. It only ever rises.
type State int32

const (
	StateRunning    State = C.TP_STATE_RUNNING
	StateShutdown   State = C.TP_STATE_SHUTDOWN
	StateStop       State = C.TP_STATE_STOP
	StateTidying    State = C.TP_STATE_TIDYING
	StateTerminated State = C.TP_STATE_TERMINATED
)

// Stats holds the fields of tp_stats_t, and is exact when the pool is at rest.
type Stats struct {
	State                                  State
	CoreThreads, MaxThreads                uint32
	Threads, ActiveThreads, LargestThreads uint32
	Queued, QueueCapacity, TimersPending   uint64
	KeepAlive                              time.Duration

	Accepted, Rejected, Completed, Failed          uint64
	CallerRan, Discarded, HandedBack, PeriodicRuns uint64

	QueueWait, RunTime Timing // zero without Config.Timing
}

// Timing sums up one kind of duration. The percentiles are approximate.
type Timing struct {
	Count              uint64
	Sum, Max, P50, P99 time.Duration
}

// Stats takes a snapshot.
func (p *Pool) Stats() (Stats, error) {
	var c C.tp_stats_t
	err := p.call(func(pool *C.tp_executor_t) C.tp_status_t { return C.tp_get_stats(pool, &c, C.sizeof_tp_stats_t) })
	return Stats{
		State:          State(c.state),
		CoreThreads:    uint32(c.core_threads),
		MaxThreads:     uint32(c.max_threads),
		Threads:        uint32(c.threads),
		ActiveThreads:  uint32(c.active_threads),
		LargestThreads: uint32(c.largest_threads),
		Queued:         uint64(c.queued),
		QueueCapacity:  uint64(c.queue_capacity),
		TimersPending:  uint64(c.timers_pending),
		KeepAlive:      toDuration(c.keep_alive_ns),
		Accepted:       uint64(c.accepted),
		Rejected:       uint64(c.rejected),
		Completed:      uint64(c.completed),
		Failed:         uint64(c.failed),
		CallerRan:      uint64(c.caller_ran),
		Discarded:      uint64(c.discarded),
		HandedBack:     uint64(c.handed_back),
		PeriodicRuns:   uint64(c.periodic_runs),
		QueueWait:      toTiming(c.queue_wait),
		RunTime:        toTiming(c.run_time),
	}, err
}

func toTiming(c C.tp_timing_t) Timing {
	return Timing{uint64(c.count), toDuration(c.sum_ns), toDuration(c.max_ns), toDuration(c.p50_ns), toDuration(c.p99_ns)}
}
