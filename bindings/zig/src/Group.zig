//! Tasks that are waited for and cancelled together. A value of this type is a handle, and may be copied.

const std = @import("std");
const c = @import("c");
const errors = @import("errors.zig");
const task = @import("task.zig");
const Error = errors.Error;
const Executor = @import("Executor.zig");
const Work = task.Work;
const check = errors.check;
const Group = @This();

native: *c.tp_group_t,
allocator: std.mem.Allocator,

pub const OnFailure = enum(u32) { keep_going = 0, cancel_others = c.TP_GROUP_CANCEL_ON_FAILURE };

pub fn init(pool: Executor, on_failure: OnFailure) Error!Group {
    var native: ?*c.tp_group_t = null;
    try check(c.tp_group_new(pool.native, @backingInt(on_failure), &native));
    return .{ .native = native.?, .allocator = pool.allocator };
}

/// Cancels the members that have not ended, and waits for them, so their arguments may point into the caller's frame.
pub fn deinit(group: Group) void {
    group.cancel();
    c.tp_group_free(group.native);
}

/// `work` returns `void` or `!void`.
pub fn execute(group: Group, comptime work: anytype, args: Work(work).Args) Error!void {
    return group.executeWith(work, args, .{});
}

pub fn executeWith(group: Group, comptime work: anytype, args: Work(work).Args, options: task.Options) Error!void {
    const native = try task.Detached(work).init(group.allocator, args, options.priority);
    errdefer task.Detached(work).deinit(native);
    if (options.timeout_ns) |ns| return check(c.tp_group_submit_timeout(group.native, &native, ns, null));
    return check(c.tp_group_submit(group.native, &native, null));
}

/// Waits for every member. Returns the first one's error, or `error.Cancelled` if the group or a member was cancelled.
pub fn wait(group: Group) anyerror!void {
    return group.waitWithin(c.TP_FOREVER);
}

/// As `wait`, or `error.TimedOut`.
pub fn waitWithin(group: Group, timeout_ns: u64) anyerror!void {
    const status = c.tp_group_wait(group.native, timeout_ns);
    return if (status == c.TP_FAILED) errors.fromCode(c.tp_group_code(group.native)) else check(status);
}

/// Discards queued members, interrupts running ones and refuses later ones.
pub fn cancel(group: Group) void {
    c.tp_group_cancel(group.native);
}
