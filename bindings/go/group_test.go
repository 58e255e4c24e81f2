package tpexecutor

import (
	"bytes"
	"context"
	"sync/atomic"
	"testing"
)

func TestWaitCoversEveryMemberAndTheGroupCanBeReused(t *testing.T) {
	group := must(newPool(t, threads(4, 8, Block)).NewGroup(background, KeepGoing))
	wantError(t, group.Wait(background), nil)
	var ran atomic.Int32
	count := func(context.Context) error { ran.Add(1); return nil }
	for _, total := range []int32{500, 1000} {
		for i := 0; i < 500; i++ {
			wantError(t, group.Go(func(context.Context) error { return group.Go(count) }), nil)
		}
		wantError(t, group.Wait(background), nil)
		want(t, ran.Load(), total)
	}
}

func TestTheFirstErrorIsReturnedAndCancelsTheOthersOnRequest(t *testing.T) {
	for name, onFailure := range map[string]OnFailure{"keep going": KeepGoing, "cancel": CancelOthers} {
		t.Run(name, func(t *testing.T) {
			pool, release := heldPool(t, threads(1, Unbounded, Abort))
			group := must(pool.NewGroup(background, onFailure))
			ran := false
			wantError(t, group.Go(func(context.Context) error { return errBroken }), nil)
			wantError(t, group.Go(func(context.Context) error { ran = true; panic("second") }), nil)
			release()
			want(t, group.Wait(background), errBroken)
			want(t, ran, onFailure == KeepGoing)
		})
	}
}

func TestAFailureEndsTheContextOfARunningMember(t *testing.T) {
	group := must(newPool(t, threads(2, Unbounded, Abort)).NewGroup(background, CancelOthers))
	started := make(chan struct{})
	wantError(t, group.Go(func(ctx context.Context) error { close(started); <-ctx.Done(); return ctx.Err() }), nil)
	<-started
	wantError(t, group.Go(func(context.Context) error { return errBroken }), nil)
	want(t, group.Wait(background), errBroken)
}

func TestCancelDiscardsQueuedMembersAndRefusesLaterOnes(t *testing.T) {
	pool, _ := heldPool(t, threads(1, 1, Abort))
	group := must(pool.NewGroup(background, KeepGoing))
	fail := func(context.Context) error { return errBroken }
	wantError(t, group.Go(fail), nil)
	wantError(t, group.Go(fail), ErrRejected)
	wantError(t, group.Go(nil), ErrInvalidArgument)
	wantError(t, group.Wait(briefly(t)), context.DeadlineExceeded)
	group.Cancel()
	wantError(t, group.Go(fail), ErrCancelled)
	wantError(t, group.Wait(background), ErrCancelled)
}

func TestAMemberCannotWaitForItsOwnGroup(t *testing.T) {
	group := must(newPool(t, DefaultConfig()).NewGroup(background, KeepGoing))
	wantError(t, group.Go(group.Wait), nil)
	wantError(t, group.Wait(background), ErrWouldDeadlock)
}

func TestAMemberRunByItsSubmitterCannotWaitForItsOwnGroup(t *testing.T) {
	pool, _ := heldPool(t, threads(1, 0, CallerRuns))
	group := must(pool.NewGroup(background, KeepGoing))
	wantError(t, group.Go(group.Wait), nil)
	wantError(t, group.Wait(background), ErrWouldDeadlock)
}

func TestParallelFor(t *testing.T) {
	pool := newPool(t, threads(4, Unbounded, Abort))
	visits := make([]byte, 10000)
	wantError(t, pool.ParallelFor(len(visits), 0, func(begin, end int) error {
		for i := begin; i < end; i++ {
			visits[i]++
		}
		return nil
	}), nil)
	want(t, bytes.Count(visits, []byte{1}), len(visits))
	wantError(t, pool.ParallelFor(100, 1, func(_, _ int) error { return errBroken }), errBroken)
	wantError(t, pool.ParallelFor(100, 1, func(_, _ int) error { panic(errBroken) }), errBroken)
	wantError(t, pool.ParallelFor(-1, 0, func(_, _ int) error { return nil }), ErrInvalidArgument)
}
