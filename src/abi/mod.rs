//! The plain data and constants that C sees. Their comments become the header's.
#![allow(non_camel_case_types)]

mod status;

mod task;

mod config;

mod stats;

pub use self::{config::*, stats::*, status::*, task::*};

/// A pool, from `tp_executor_new`.
pub struct tp_executor_t(());

/// One task's outcome, from `tp_submit`, `tp_group_submit` or `tp_schedule`. It may outlive its pool.
pub struct tp_future_t(());

/// Tasks that are waited for or cancelled together, from `tp_group_new`. It may outlive its pool.
pub struct tp_group_t(());

/// A microsecond, in the nanoseconds that every call takes.
pub const TP_MICROSECOND: u64 = 1_000u64;
/// A millisecond.
pub const TP_MILLISECOND: u64 = 1_000_000u64;
/// A second.
pub const TP_SECOND: u64 = 1_000_000_000u64;
/// A time that never comes. A wait with this timeout is "untimed".
pub const TP_FOREVER: u64 = 18_446_744_073_709_551_615u64;
