// Package tpexecutor runs Go functions on a tp_executor thread pool.
//
// It suits work that spends its time in C, threads that own state, and a pool
// shared with C code. For pure Go work, goroutines are simpler and faster.
//
// The library is found through pkg-config. Its header, tp_executor.h, is the
// reference for admission, rejection and shutdown.
package tpexecutor

// #cgo pkg-config: tp_executor
import "C"
