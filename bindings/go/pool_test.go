package tpexecutor

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestBadConfigIsExplained(t *testing.T) {
	config := threads(8, Unbounded, Abort)
	config.MaxThreads = 4
	_, err := New(config)
	wantError(t, err, ErrInvalidArgument)
	want(t, strings.Contains(err.Error(), "core_threads (8)"), true)
	wantError(t, errorOf(New(Config{})), ErrInvalidArgument)
	want(t, liveHandles(), 0)
}

func TestConfigReachesThePool(t *testing.T) {
	config := threads(0, 5, Abort)
	config.MaxThreads, config.KeepAlive, config.Timing, config.Growth, config.Name = 3, Forever, true, ThreadsFirst, "named"
	pool, release := heldPool(t, config)
	worker := must(Submit(background, pool, func(context.Context) (string, error) {
		name, err := os.ReadFile("/proc/thread-self/comm")
		return fmt.Sprintf("%d %s", pool.WorkerIndex(), name), err
	}))
	want(t, must(worker.Get(background)), "1 named-2\n")
	want(t, pool.WorkerIndex(), -1)
	release()
	wantError(t, pool.WaitIdle(background), nil)
	stats := must(pool.Stats())
	want(t, stats.RunTime.Count, 2)
	stats.RunTime, stats.QueueWait = Timing{}, Timing{}
	want(t, stats, Stats{MaxThreads: 3, Threads: 2, LargestThreads: 2, QueueCapacity: 5, KeepAlive: Forever, Accepted: 2, Completed: 2})
}

func TestSettersReachThePool(t *testing.T) {
	pool := newPool(t, threads(1, Unbounded, Abort))
	wantError(t, pool.Resize(2, 4), nil)
	want(t, must(pool.Prestart(10)), 2)
	wantError(t, pool.SetKeepAlive(time.Hour), nil)
	wantError(t, pool.SetCoreTimeout(true), nil)
	wantError(t, pool.SetKeepAlive(0), ErrInvalidArgument)
	wantError(t, pool.SetQueueCapacity(1), nil)
	wantError(t, pool.SetPolicy(Discard), nil)
	wantError(t, pool.Pause(), nil)
	want(t, must(pool.ExecuteBatch([]func(){nothing, nothing}, Normal)), 2)
	wantError(t, pool.WaitIdle(briefly(t)), context.DeadlineExceeded)
	wantError(t, pool.Resume(), nil)
	wantError(t, pool.WaitIdle(background), nil)
	want(t, must(pool.Stats()), Stats{CoreThreads: 2, MaxThreads: 4, Threads: 2, LargestThreads: 2, QueueCapacity: 1,
		KeepAlive: time.Hour, Accepted: 2, Rejected: 1, Completed: 1, Discarded: 1})
}

func TestEveryHookIsCalledInOrder(t *testing.T) {
	events := ""
	var kept Task
	config := threads(1, 1, Abort)
	config.OnThreadStart = func(worker int) { events += fmt.Sprint("start", worker, " ") }
	config.OnThreadStop = func(worker int) { events += fmt.Sprint("stop", worker, " ") }
	config.BeforeTask = func(priority Priority) { events += fmt.Sprint("before", priority, " ") }
	config.AfterTask = func(_ Priority, code int32) { events += fmt.Sprint("after", code, " ") }
	config.OnDiscard = func(Priority) { events += "discard " }
	config.OnPanic = func(*PanicError) { events += "panic " }
	config.OnTerminated = func() { events += "terminated " }
	config.OnReject = func(task Task) Policy {
		if task.Priority == Low {
			return Discard
		}
		kept = task
		return Handled
	}
	pool, release := heldPool(t, config)
	wantError(t, pool.Execute(func() { panic(errBroken) }, High), nil)
	wantError(t, pool.Execute(nothing, Low), nil)
	wantError(t, pool.Execute(func() { events += "kept" }), nil)
	release()
	wantError(t, pool.Close(), nil)
	wantError(t, pool.Execute(nothing), ErrShutDown)
	kept.Run()
	want(t, events, "start0 before0 discard after0 before1 panic after-1 stop0 terminated kept")
}

func TestGracefulShutdownInterruptsWhenTheGraceRunsOut(t *testing.T) {
	pool := newPool(t, threads(1, Unbounded, Abort))
	running := startWaitingForContext(pool, background)
	wantError(t, pool.Execute(func() { t.Error("a discarded task ran") }), nil)
	wantError(t, pool.AwaitTermination(briefly(t)), context.DeadlineExceeded)
	want(t, pool.ShutdownGraceful(time.Millisecond) != nil, true)
	want(t, must(running.Get(background)), true)
	wantError(t, pool.AwaitTermination(background), nil)
	want(t, must(pool.Stats()).State, StateTerminated)
}

func TestCloseFromATaskDoesNotDeadlock(t *testing.T) {
	pool := newPool(t, DefaultConfig())
	closed := make(chan error)
	wantError(t, pool.Execute(func() { closed <- pool.Close() }), nil)
	wantError(t, <-closed, ErrWouldDeadlock)
}

func TestAForgottenPoolIsShutDownByTheCollector(t *testing.T) {
	config := DefaultConfig()
	terminated, markTerminated := context.WithCancel(background)
	config.OnTerminated = markTerminated
	// A context that outlives the future must not keep it, or its pool, alive.
	future := must(Submit(terminated, must(New(config)), answer))
	want(t, must(future.Get(background)), 42)
	waitUntil(t, func() bool {
		runtime.GC()
		return terminated.Err() != nil && liveHandles() == 0
	})
}
