package tpexecutor

import (
	"context"
	"errors"
	"testing"
	"time"
)

var (
	background = context.Background()
	errBroken  = errors.New("broken")
)

func nothing() {}

func threads(count uint32, capacity uint64, policy Policy) Config {
	config := DefaultConfig()
	config.CoreThreads, config.QueueCapacity, config.Policy = count, capacity, policy
	return config
}

// newPool makes a pool that is closed when the test ends. By then no handle may be left.
func newPool(t *testing.T, config Config) *Pool {
	t.Helper()
	pool, err := New(config)
	wantError(t, err, nil)
	t.Cleanup(func() {
		wantError(t, pool.Close(), nil)
		want(t, liveHandles(), 0)
	})
	return pool
}

// heldPool makes a pool whose first worker is held until release is called.
func heldPool(t *testing.T, config Config) (pool *Pool, release func()) {
	t.Helper()
	pool = newPool(t, config)
	gate, release := context.WithCancel(background)
	t.Cleanup(release)
	arrived := make(chan struct{})
	wantError(t, pool.Execute(func() { close(arrived); <-gate.Done() }), nil)
	<-arrived
	return pool, release
}

func liveHandles() (count int) {
	jobs.chunks.Range(func(_, value any) bool {
		c := value.(*chunk)
		count += int(min(c.issued.Load(), chunkLength)) - int(c.released.Load())
		return true
	})
	hooksByID.Range(func(_, _ any) bool { count++; return true })
	return count
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func want[T comparable](t *testing.T, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Fatalf("got %+v, want %+v", got, wanted)
	}
}

func wantError(t *testing.T, got, wanted error) {
	t.Helper()
	if !errors.Is(got, wanted) {
		t.Fatalf("got error %v, want %v", got, wanted)
	}
}

func waitUntil(t *testing.T, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting")
		}
	}
}

func briefly(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(background, time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}
