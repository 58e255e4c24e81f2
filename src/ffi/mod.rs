//! The C functions: each checks its pointers, calls safe Rust and maps the error. Their comments become the header's.
//!
//! All are unsafe for one reason, stated in the header: a pointer is NULL or valid, and the functions that it leads to
//! are safe to call as documented. `panic = "abort"` keeps a panic from crossing into C.
#![allow(clippy::missing_safety_doc)]

mod boundary;

mod status;

mod config;

mod executor;

mod execute;

mod control;

mod current_task;

mod future;

mod group;

mod parallel_for;

mod timer;

#[cfg(all(test, loom))]
pub use self::{config::*, control::*, execute::*, executor::*, future::*, group::*};
