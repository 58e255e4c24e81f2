//! Java's `ThreadPoolExecutor` behind a C ABI. `include/tp_executor.h` is the reference and `docs/architecture.md`
//! the map. Each module depends only on those listed before it.

mod abi;

mod error;

#[allow(unsafe_code)]
#[cfg_attr(loom, allow(dead_code, unused_imports))]
mod os;

mod sync;

#[allow(unsafe_code)]
mod task;

mod config;

mod executor;

mod future;
mod group;
mod parallel_for;
mod timer;

#[allow(unsafe_code)]
mod ffi;

#[cfg(all(test, loom))]
mod models;
