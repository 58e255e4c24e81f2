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

const chunkLength = 512

// jobTable does cgo.Handle's work, but pays for a map entry only once a chunk. Handles are issued in sequence and
// never repeat. A chunk whose handles have all been released is used again, so that a stream adds little garbage.
type jobTable struct {
	chunks    sync.Map // by first handle
	spares    sync.Pool
	refill    sync.Mutex
	nextFirst uintptr // guarded by refill
	filling   atomic.Pointer[chunk]
	recent    atomic.Pointer[chunk] // tasks mostly end in order, so this saves the lookup
}

// The slots keep the submitters' counter and the workers' on different cache lines.
type chunk struct {
	issued   atomic.Uint64 // may overshoot the length
	slots    [chunkLength]job
	first    atomic.Uintptr
	released atomic.Uint32
}

var jobs jobTable

func (t *jobTable) put(j job) uintptr {
	for {
		c := t.filling.Load()
		if c != nil {
			if slot := c.issued.Add(1) - 1; slot < chunkLength {
				c.slots[slot] = j
				return c.first.Load() + uintptr(slot)
			}
		}
		t.replaceIfFull()
	}
}

func (t *jobTable) replaceIfFull() {
	t.refill.Lock()
	defer t.refill.Unlock()
	if c := t.filling.Load(); c != nil && c.issued.Load() < chunkLength {
		return
	}
	next, _ := t.spares.Get().(*chunk)
	if next == nil {
		next = new(chunk)
	}
	next.first.Store(t.nextFirst)
	next.released.Store(0)
	t.chunks.Store(t.nextFirst, next)
	t.nextFirst += chunkLength
	// Last, because a submitter that saw this chunk in its previous use may take a slot at once.
	next.issued.Store(0)
	t.filling.Store(next)
}

func (t *jobTable) chunkOf(handle uintptr) *chunk {
	first := handle - handle%chunkLength
	c := t.recent.Load()
	if c == nil || c.first.Load() != first {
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
		t.chunks.Delete(c.first.Load())
		t.spares.Put(c)
	}
	return j
}
