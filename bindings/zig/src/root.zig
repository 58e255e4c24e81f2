//! The Zig interface of tp_executor. tp_executor.h is the reference for what each call does.
//!
//! A submit takes `work` and a tuple of its arguments. `work` is a function, or a type with two functions of the same
//! parameters: `run`, and `discard`, which releases the arguments if the pool drops the task. When a submit returns an
//! error neither is called, and the arguments are still the caller's. Times are in nanoseconds.

/// The C interface.
pub const c = @import("c");

pub const Executor = @import("Executor.zig");
pub const Group = @import("Group.zig");
pub const Future = @import("future.zig").Future;
pub const Hooks = @import("Hooks.zig");
pub const this_task = @import("this_task.zig");

const config = @import("config.zig");
pub const Config = config.Config;
pub const Growth = config.Growth;
pub const Policy = config.Policy;

const errors = @import("errors.zig");
pub const Error = errors.Error;
pub const lastError = errors.lastError;

const task = @import("task.zig");
pub const Options = task.Options;
pub const Priority = task.Priority;
pub const Task = task.Task;

pub const forever: u64 = c.TP_FOREVER;
pub const unbounded: u64 = c.TP_UNBOUNDED;
