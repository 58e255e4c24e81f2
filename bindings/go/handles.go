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

const chunkLength = 128

// jobTable does cgo.Handle's work, but pays for an allocation and a map entry only once a chunk. Handles are issued
// in sequence and never reused, and a chunk goes when all of its handles have been released.
type jobTable struct {
	chunks  sync.Map // by first handle
	refill  sync.Mutex
	filling atomic.Pointer[chunk]
	recent  atomic.Pointer[chunk] // tasks mostly end in order, so this saves the lookup
}

// The slots keep the submitters' counter and the workers' on different cache lines.
type chunk struct {
	issued   atomic.Uint64 // may overshoot the length
	slots    [chunkLength]job
	first    uintptr
	released atomic.Uint32
}

var jobs jobTable

func (t *jobTable) put(j job) uintptr {
	for {
		c := t.filling.Load()
		if c != nil {
			if slot := c.issued.Add(1) - 1; slot < chunkLength {
				c.slots[slot] = j
				return c.first + uintptr(slot)
			}
		}
		t.replace(c)
	}
}

func (t *jobTable) replace(full *chunk) {
	t.refill.Lock()
	defer t.refill.Unlock()
	if t.filling.Load() != full {
		return
	}
	next := new(chunk)
	if full != nil {
		next.first = full.first + chunkLength
	}
	t.chunks.Store(next.first, next)
	t.filling.Store(next)
}

func (t *jobTable) chunkOf(handle uintptr) *chunk {
	first := handle - handle%chunkLength
	c := t.recent.Load()
	if c == nil || c.first != first {
		found, _ := t.chunks.Load(first)
		c = found.(*chunk)
		t.recent.Store(c)
	}
	return c
}

func (t *jobTable) peek(handle uintptr) job { return t.chunkOf(handle).slots[handle%chunkLength] }

// take releases the handle.
func (t *jobTable) take(handle uintptr) job {
	c := t.chunkOf(handle)
	slot := &c.slots[handle%chunkLength]
	j := *slot
	*slot = job{}
	if c.released.Add(1) == chunkLength {
		t.chunks.Delete(c.first)
	}
	return j
}
