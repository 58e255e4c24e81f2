package tpexecutor

import (
	"sync"
	"testing"
)

func TestAHandleKeepsItsJobWhileChunksAreReused(t *testing.T) {
	var table jobTable
	var users sync.WaitGroup
	for i := 0; i < 4; i++ {
		users.Add(1)
		go func() {
			defer users.Done()
			lasting, passing := job{owner: new(Pool)}, job{owner: new(Pool)}
			held := table.put(lasting)
			for n := 0; n < 50*chunkLength; n++ {
				if table.take(table.put(passing)).owner != passing.owner {
					t.Error("a handle gave another's job")
					return
				}
			}
			if table.take(held).owner != lasting.owner {
				t.Error("a held handle lost its job")
			}
		}()
	}
	users.Wait()
	table.chunks.Range(func(_, kept any) bool {
		want(t, kept.(*chunk) == table.filling.Load(), true)
		return true
	})
}
