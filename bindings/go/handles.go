package tpexecutor

import (
	"sync"
	"sync/atomic"
)

// job is what a task's handle stands for while the library holds it.
type job struct {
	run   func()
	owner owner
}

// owner is told how its task ended: the Pool for a plain task, or the task's Group.
type owner interface {
	taskPanicked(*PanicError)
	taskDiscarded()
}

const (
	shardCount = 16
	// Handles come from one shard for this many in a row, so that a submitter and the workers behind it
	// mostly hold different locks.
	shardRun = 64
	// An empty shard with more slots than this gives its memory back.
	shardSlotsKept = 1024
)

// jobTable does cgo.Handle's work with no allocation or hashing for each task.
type jobTable struct {
	issued atomic.Uint32
	shards [shardCount]shard
}

type shard struct {
	_     [64]byte // a cache line apart from its neighbour
	mutex sync.Mutex
	slots []job
	free  []uintptr
}

var jobs jobTable

func (t *jobTable) put(j job) uintptr {
	which := uintptr(t.issued.Add(1) / shardRun % shardCount)
	s := &t.shards[which]
	s.mutex.Lock()
	slot := uintptr(len(s.slots))
	if last := len(s.free) - 1; last >= 0 {
		slot, s.free = s.free[last], s.free[:last]
		s.slots[slot] = j
	} else {
		s.slots = append(s.slots, j)
	}
	s.mutex.Unlock()
	return slot*shardCount + which
}

func (t *jobTable) peek(handle uintptr) job {
	s := &t.shards[handle%shardCount]
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.slots[handle/shardCount]
}

// take releases the handle.
func (t *jobTable) take(handle uintptr) job {
	s, slot := &t.shards[handle%shardCount], handle/shardCount
	s.mutex.Lock()
	j := s.slots[slot]
	s.slots[slot] = job{}
	s.free = append(s.free, slot)
	if len(s.free) == len(s.slots) && len(s.slots) > shardSlotsKept {
		s.slots, s.free = nil, nil
	}
	s.mutex.Unlock()
	return j
}
