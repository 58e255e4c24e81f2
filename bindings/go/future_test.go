package tpexecutor

import (
	"context"
	"errors"
	"strings"
	"testing"

	"tpexecutor/internal/ctask"
)

func answer(context.Context) (int, error) { return 42, nil }

// startWaitingForContext returns once its task is running. The task reports whether it was interrupted.
func startWaitingForContext(pool *Pool, ctx context.Context) *Future[bool] {
	started := make(chan struct{})
	future := must(Submit(ctx, pool, func(ctx context.Context) (bool, error) {
		close(started)
		<-ctx.Done()
		return Interrupted(), nil
	}))
	<-started
	return future
}

func TestFutureCarriesTheValueTheErrorOrThePanic(t *testing.T) {
	pool := newPool(t, DefaultConfig())
	get := func(task func(context.Context) (int, error)) (int, error) {
		future := must(Submit(background, pool, task))
		<-future.Done()
		return future.Get(background)
	}
	want(t, must(get(answer)), 42)

	partial, err := get(func(context.Context) (int, error) { return 3, errBroken })
	want(t, partial, 3)
	want(t, err, errBroken)

	_, err = get(func(context.Context) (int, error) { panic(errBroken) })
	var panicked *PanicError
	want(t, errors.As(err, &panicked) && strings.Contains(string(panicked.Stack), "future_test.go"), true)
	wantError(t, err, errBroken)

	wantError(t, errorOf(get(func(context.Context) (int, error) { ctask.Fail(); return 0, nil })), ErrFailed)
	wantError(t, pool.WaitIdle(background), nil)
	want(t, must(pool.Stats()).Failed, 3)
}

func TestEveryDropCancelsTheFuture(t *testing.T) {
	pool, _ := heldPool(t, threads(1, 3, Discard))
	ctx, cancel := context.WithCancel(background)
	byContext := must(Submit(ctx, pool, answer))
	byCancel := must(Submit(background, pool, answer))
	byShutdown := must(Submit(background, pool, answer))
	byPolicy := must(Submit(background, pool, answer))
	wantError(t, errorOf(byPolicy.Get(background)), ErrCancelled)

	wantError(t, errorOf(byCancel.Get(briefly(t))), context.DeadlineExceeded)
	byCancel.Cancel()
	wantError(t, errorOf(byCancel.Get(background)), ErrCancelled)

	cancel()
	wantError(t, errorOf(byContext.Get(background)), ErrCancelled)
	wantError(t, errorOf(byContext.Get(background)), context.Canceled)
	wantError(t, errorOf(Submit(ctx, pool, answer)), context.Canceled)
	want(t, must(pool.Stats()).Queued, 1)

	want(t, len(must(pool.ShutdownNow())), 0)
	wantError(t, errorOf(byShutdown.Get(background)), ErrCancelled)
	wantError(t, errorOf(Submit(background, pool, answer)), ErrShutDown)
}

func TestARunningTasksContextEnds(t *testing.T) {
	pool := newPool(t, DefaultConfig())
	future := startWaitingForContext(pool, background)
	future.Cancel()
	want(t, must(future.Get(background)), true)

	ctx, cancel := context.WithCancel(background)
	future = startWaitingForContext(pool, ctx)
	cancel()
	wantError(t, errorOf(future.Get(background)), nil)
}

func TestContextReleasesABlockedSubmit(t *testing.T) {
	for name, options := range map[string][]Option{"policy": nil, "option": {WaitForRoom(Forever)}} {
		t.Run(name, func(t *testing.T) {
			pool, _ := heldPool(t, threads(1, 0, Block))
			ctx, cancel := context.WithCancel(background)
			refused := make(chan error)
			go func() { refused <- errorOf(Submit(ctx, pool, answer, options...)) }()
			waitUntil(t, func() bool { return must(pool.Stats()).Rejected == 1 })
			cancel()
			wantError(t, <-refused, context.Canceled)
		})
	}
}

func TestCancelRacingWithTheStartGivesOneOutcome(t *testing.T) {
	pool := newPool(t, threads(2, Unbounded, Abort))
	for i := 0; i < 2000; i++ {
		ran := false
		future := must(Submit(background, pool, func(context.Context) (bool, error) { ran = true; return true, nil }))
		future.Cancel()
		value, err := future.Get(background)
		want(t, value, ran)
		want(t, errors.Is(err, ErrCancelled), !ran)
	}
}

func fibonacci(ctx context.Context, pool *Pool, n int) int {
	if n < 2 {
		return n
	}
	left := must(Submit(ctx, pool, func(ctx context.Context) (int, error) { return fibonacci(ctx, pool, n-1), nil }))
	return fibonacci(ctx, pool, n-2) + must(left.Get(ctx))
}

func TestNestedFuturesFinishOnOneThread(t *testing.T) {
	want(t, fibonacci(background, newPool(t, threads(1, Unbounded, Abort)), 15), 610)
}
