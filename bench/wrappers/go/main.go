// The Go wrapper's driver, with one producer and one worker. Its workloads:
//
//	stream     a closure for each task, through Execute
//	no_capture the same with a function that captures nothing, so that the caller allocates no closure
//	batch      the same through ExecuteBatch
//	bare_cgo   the same pool with no wrapper: a cgo call to submit an integer, and a callback into Go on the worker
//	cgo_pair   no pool: a cgo call that calls back at once on the same thread
package main

/*
#cgo pkg-config: tp_executor
#include <tp_executor.h>

tp_status_t bare_execute(tp_executor_t *pool, uintptr_t id);
void bare_call(uintptr_t id);
*/
import "C"

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"tpexecutor"
)

// Only one thread runs tasks.
var tally struct {
	_     [128]byte
	count atomic.Uint64
	sum   uint64
	_     [128]byte
}

func task(id uint64) {
	tally.sum += id
	tally.count.Add(1)
}

//export bareTask
func bareTask(id C.uintptr_t) { task(uint64(id)) }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

var workloads = map[string]func(pool *tpexecutor.Pool, count uint64){
	"stream": func(pool *tpexecutor.Pool, count uint64) {
		for id := uint64(0); id < count; id++ {
			id := id
			check(pool.Execute(func() { task(id) }))
		}
	},
	"no_capture": func(pool *tpexecutor.Pool, count uint64) {
		for id := uint64(0); id < count; id++ {
			check(pool.Execute(func() { task(tally.count.Load()) }))
		}
	},
	"batch": func(pool *tpexecutor.Pool, count uint64) {
		batch := make([]func(), 0, 256)
		for id := uint64(0); id < count; id++ {
			id := id
			if batch = append(batch, func() { task(id) }); len(batch) == cap(batch) || id == count-1 {
				_, err := pool.ExecuteBatch(batch, tpexecutor.Normal)
				check(err)
				batch = batch[:0]
			}
		}
	},
	"bare_cgo": func(pool *tpexecutor.Pool, count uint64) {
		native := (*C.tp_executor_t)(pool.Native())
		for id := uint64(0); id < count; id++ {
			if C.bare_execute(native, C.uintptr_t(id)) != C.TP_OK {
				log.Fatal("a task was refused")
			}
		}
	},
	"cgo_pair": func(_ *tpexecutor.Pool, count uint64) {
		for id := uint64(0); id < count; id++ {
			C.bare_call(C.uintptr_t(id))
		}
	},
}

func number(name string, fallback float64) float64 {
	for _, arg := range os.Args {
		if digits, found := strings.CutPrefix(arg, name+"="); found {
			value, err := strconv.ParseFloat(digits, 64)
			check(err)
			return value
		}
	}
	return fallback
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 || workloads[os.Args[1]] == nil || number("producers", 1) != 1 || number("workers", 1) != 1 {
		log.Fatal("usage: go stream|no_capture|batch|bare_cgo|cgo_pair [producers=1] [workers=1] [tasks=N] [seconds=S]")
	}
	config := tpexecutor.DefaultConfig()
	config.CoreThreads = 1
	pool, err := tpexecutor.New(config)
	check(err)
	defer pool.Close()

	budget := time.Duration(number("seconds", 0.1) * float64(time.Second))
	count, most := uint64(1), number("tasks", 1e6)
	passesFor := func(duration time.Duration) (nsEach float64) {
		start, tasks := time.Now(), uint64(0)
		for tasks == 0 || time.Since(start) < duration {
			took := pass(count, func() { workloads[os.Args[1]](pool, count) })
			tasks += count
			count = uint64(max(1, min(most, float64(count)*min(8, float64(budget/3)/float64(took)))))
		}
		return float64(time.Since(start)) / float64(tasks)
	}
	passesFor(budget / 3)
	fmt.Printf("ns %.6g\n", passesFor(budget))
}

func pass(count uint64, submit func()) time.Duration {
	start := time.Now()
	tally.sum = 0
	tally.count.Store(0)
	submit()
	for tally.count.Load() < count {
		time.Sleep(50 * time.Microsecond)
	}
	if tally.sum != count*(count-1)/2 {
		log.Fatal("a task ran in place of another")
	}
	return time.Since(start)
}
