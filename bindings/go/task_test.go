package tpexecutor

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tpexecutor/internal/ctask"
)

func TestTasksRunInOrder(t *testing.T) {
	pool, release := heldPool(t, threads(1, Unbounded, Abort))
	const count = 100 * chunkLength
	inOrder := 0
	for i := 0; i < count; i++ {
		i := i
		wantError(t, pool.Execute(func() {
			if inOrder == i {
				inOrder++
			}
		}), nil)
	}
	release()
	wantError(t, pool.Close(), nil)
	want(t, inOrder, count)
	jobs.chunks.Range(func(_, kept any) bool {
		want(t, kept.(*chunk) == jobs.filling.Load(), true)
		return true
	})
}

func TestRefusals(t *testing.T) {
	pool, _ := heldPool(t, threads(1, 0, Abort))
	never := func() { t.Error("a refused task ran") }
	wantError(t, pool.Execute(never), ErrRejected)
	wantError(t, pool.Execute(never, WaitForRoom(time.Millisecond)), ErrTimedOut)
	wantError(t, pool.Execute(never, Priority(7)), ErrInvalidArgument)
	wantError(t, pool.Execute(nil), ErrInvalidArgument)
	wantError(t, errorOf(pool.ExecuteBatch([]func(){never, nil}, Normal)), ErrInvalidArgument)
	wantError(t, pool.Shutdown(), nil)
	wantError(t, pool.Execute(never), ErrShutDown)
}

func TestPolicies(t *testing.T) {
	for policy, wanted := range map[Policy]string{CallerRuns: "ba", Discard: "a", DiscardOldest: "b"} {
		t.Run(wanted, func(t *testing.T) {
			pool, release := heldPool(t, threads(1, 1, policy))
			ran := ""
			wantError(t, pool.Execute(func() { ran += "a" }), nil)
			wantError(t, pool.Execute(func() { ran += "b" }), nil)
			release()
			wantError(t, pool.WaitIdle(background), nil)
			want(t, ran, wanted)
		})
	}
}

func TestBatchStopsAtTheFirstRefusal(t *testing.T) {
	pool, release := heldPool(t, threads(1, 300, Abort))
	sum := 0
	tasks := make([]func(), 1000)
	for i := range tasks {
		i := i
		tasks[i] = func() { sum += i }
	}
	want(t, must(pool.ExecuteBatch(nil, Normal)), 0)
	accepted, err := pool.ExecuteBatch(tasks, Normal)
	wantError(t, err, ErrRejected)
	want(t, accepted, 300)
	release()
	wantError(t, pool.Close(), nil)
	want(t, sum, 299*300/2)
}

func TestShutdownNowHandsBackGoAndCTasks(t *testing.T) {
	pool, _ := heldPool(t, threads(1, Unbounded, Abort))
	ran := ""
	wantError(t, pool.Execute(func() { ran += "low" }, Low), nil)
	want(t, ctask.Execute(pool.Native()) && ctask.Execute(pool.Native()), true)
	wantError(t, pool.Execute(func() { ran += "high " }, High), nil)
	tasks := must(pool.ShutdownNow())
	want(t, len(tasks), 4)
	want(t, tasks[0].Priority, High)
	tasks[0].Run()
	tasks[1].Run()
	tasks[2].Discard()
	tasks[3].Run()
	want(t, ran, "high low")
	want(t, ctask.TakeCounts(), [2]int{1, 1})
}

func TestEachTaskEndsOnceWhileSubmitsRaceShutdownNow(t *testing.T) {
	pool := newPool(t, threads(2, 64, Block))
	var accepted, ran atomic.Int64
	var submitters sync.WaitGroup
	for i := 0; i < 4; i++ {
		submitters.Add(1)
		go func() {
			defer submitters.Done()
			for pool.Execute(func() { ran.Add(1) }) == nil {
				accepted.Add(1)
			}
		}()
	}
	waitUntil(t, func() bool { return ran.Load() > 2000 })
	handedBack := must(pool.ShutdownNow())
	submitters.Wait()
	wantError(t, pool.Close(), nil)
	want(t, ran.Load()+int64(len(handedBack)), accepted.Load())
}

func TestOnPanicGetsThePanicOfAWorkerAndOfASubmitter(t *testing.T) {
	config := threads(1, 1, CallerRuns)
	panics := make(chan *PanicError, 2)
	config.OnPanic = func(panicked *PanicError) { panics <- panicked }
	pool, release := heldPool(t, config)
	wantError(t, pool.Execute(func() { panic("queued") }), nil)
	wantError(t, pool.Execute(func() { panic("inline") }), nil)
	release()
	want(t, (<-panics).Value, "inline")
	want(t, (<-panics).Value, "queued")
}

func TestWhatNothingHandlesEndsTheProgram(t *testing.T) {
	tasks := map[string]func(){"unhandled": func() { panic("unhandled") }, "Goexit": runtime.Goexit}
	if task := tasks[os.Getenv("TP_FATAL_TASK")]; task != nil {
		defer func() { recover() }()
		pool, _ := heldPool(t, threads(1, 0, CallerRuns))
		pool.Execute(task)
		return
	}
	for name := range tasks {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "TP_FATAL_TASK="+name)
		output, _ := child.CombinedOutput()
		_, message, _ := strings.Cut(string(output), "panic: tpexecutor: task panicked: ")
		if child.ProcessState.ExitCode() != 2 || !strings.Contains(message, name) {
			t.Errorf("%s: %v\n%s", name, child.ProcessState, output)
		}
	}
}
