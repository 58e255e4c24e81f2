//! Tasks with a result.

const std = @import("std");
const c = @import("c");
const errors = @import("errors.zig");
const task = @import("task.zig");
const Allocator = std.mem.Allocator;
const Error = errors.Error;

/// `Result` is the function's return type, error union or not.
pub fn Future(comptime Result: type) type {
    return struct {
        native: *c.tp_future_t,
        slot: *Slot(Result),

        const Self = @This();
        const TaskError = if (@typeInfo(Result) == .error_union) @typeInfo(Result).error_union.error_set else error{};

        /// Waits, and returns what the function returned, or `error.Cancelled` if the task was dropped.
        pub fn get(future: Self) (Error || TaskError)!task.Payload(Result) {
            return future.getWithin(c.TP_FOREVER);
        }

        /// As `get`, or `error.TimedOut`.
        pub fn getWithin(future: Self, timeout_ns: u64) (Error || TaskError)!task.Payload(Result) {
            const status = c.tp_future_wait(future.native, timeout_ns);
            if (status == c.TP_FAILED and @typeInfo(Result) == .error_union) _ = try future.slot.result;
            try errors.check(status);
            return future.slot.result;
        }

        /// True if the task was discarded; false if it is over, or running and now interrupted.
        pub fn cancel(future: Self) bool {
            return c.tp_future_cancel(future.native) == c.TP_OK;
        }

        /// Cancels the task if it has not ended, and waits for it, so its arguments may point into the caller's frame.
        pub fn deinit(future: Self) void {
            _ = future.cancel();
            if (c.tp_future_wait(future.native, c.TP_FOREVER) == c.TP_WOULD_DEADLOCK) @panic("a task cannot deinit its own future");
            c.tp_future_free(future.native);
            future.slot.destroy(future.slot);
        }
    };
}

pub fn FutureOf(comptime work: anytype) type {
    return Future(task.Work(work).Result);
}

/// The part of a job that does not depend on its arguments.
fn Slot(comptime Result: type) type {
    return struct { result: Result = undefined, destroy: *const fn (*@This()) void };
}

/// Submits by calling `function(target, task, extra..., future)`, the shape of each C submit that gives a future.
pub fn start(
    allocator: Allocator,
    comptime work: anytype,
    args: task.Work(work).Args,
    priority: task.Priority,
    comptime function: anytype,
    target: anytype,
    extra: anytype,
) Error!FutureOf(work) {
    const W = task.Work(work);
    const Job = struct {
        slot: Slot(W.Result) = .{ .destroy = destroy },
        allocator: Allocator,
        args: W.Args,

        fn run(arg: ?*anyopaque) callconv(.c) void {
            const job: *@This() = @ptrCast(@alignCast(arg));
            job.slot.result = W.run(job.args);
        }

        fn discard(arg: ?*anyopaque) callconv(.c) void {
            const job: *@This() = @ptrCast(@alignCast(arg));
            W.discard(job.args);
        }

        fn destroy(slot: *Slot(W.Result)) void {
            const job: *@This() = @alignCast(@fieldParentPtr("slot", slot));
            job.allocator.destroy(job);
        }
    };
    const job = try allocator.create(Job);
    errdefer allocator.destroy(job);
    job.* = .{ .allocator = allocator, .args = args };

    const native: c.tp_task_t = .{
        .run = Job.run,
        .arg = job,
        .discard = Job.discard,
        .priority = @backingInt(priority),
        .flags = 0,
    };
    var future: ?*c.tp_future_t = null;
    try errors.check(@call(.auto, function, .{ target, &native } ++ extra ++ .{&future}));
    return .{ .native = future.?, .slot = &job.slot };
}
