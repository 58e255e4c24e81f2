//! How a function and its arguments become a `tp_task_t`.

const std = @import("std");
const c = @import("c");
const errors = @import("errors.zig");
const Allocator = std.mem.Allocator;

pub const Priority = enum(i32) {
    low = c.TP_PRIORITY_LOW,
    normal = c.TP_PRIORITY_NORMAL,
    high = c.TP_PRIORITY_HIGH,
};

pub const Options = struct {
    priority: Priority = .normal,
    /// Ignore the policy, wait this long for room, then return `error.TimedOut`.
    timeout_ns: ?u64 = null,
};

/// A task that the pool has handed back. Call exactly one of `run` and `discard`, once.
pub const Task = struct {
    native: c.tp_task_t,

    pub fn run(task: Task) void {
        task.native.run.?(task.native.arg);
    }

    pub fn discard(task: Task) void {
        if (task.native.discard) |function| function(task.native.arg);
    }
};

/// What is known of `work`, a function or a type with `run` and `discard`.
pub fn Work(comptime work: anytype) type {
    return struct {
        const has_discard = @TypeOf(work) == type;
        const function = if (has_discard) work.run else work;

        pub const Args = std.meta.ArgsTuple(@TypeOf(function));
        pub const Result = @typeInfo(@TypeOf(function)).@"fn".return_type.?;

        /// An error fails the running task.
        pub fn run(args: Args) Result {
            const result = @call(.auto, function, args);
            if (@typeInfo(Result) == .error_union) _ = result catch |err| c.tp_fail(errors.toCode(err));
            return result;
        }

        pub fn discard(args: Args) void {
            if (has_discard) @call(.auto, work.discard, args);
        }
    };
}

pub fn Payload(comptime Result: type) type {
    return if (@typeInfo(Result) == .error_union) @typeInfo(Result).error_union.payload else Result;
}

/// A task whose result nobody reads. Arguments that fit in a pointer travel in `arg`; others in a box that it frees.
pub fn Detached(comptime work: anytype) type {
    const W = Work(work);
    if (Payload(W.Result) != void) @compileError("this function returns a value, so it needs `submit`");
    return struct {
        const types = @typeInfo(W.Args).@"struct".field_types;
        const is_packed = offset(types.len) <= @sizeOf(usize);
        const Box = struct { allocator: Allocator, args: W.Args };

        /// Whether `tp_execute` is enough.
        pub const is_plain = is_packed and !W.has_discard;

        pub fn init(allocator: Allocator, args: W.Args, priority: Priority) Allocator.Error!c.tp_task_t {
            return .{
                .run = run,
                .arg = try pack(allocator, args),
                .discard = if (is_plain) null else discard,
                .priority = @backingInt(priority),
                .flags = 0,
            };
        }

        /// Undoes `init` after a refusal.
        pub fn deinit(task: c.tp_task_t) void {
            _ = unpack(task.arg);
        }

        /// Arguments are packed end to end, without a tuple's padding.
        inline fn offset(comptime index: usize) usize {
            comptime var sum: usize = 0;
            inline for (types[0..index]) |T| sum += @sizeOf(T);
            return sum;
        }

        fn pack(allocator: Allocator, args: W.Args) Allocator.Error!?*anyopaque {
            if (is_packed) {
                var word: usize = 0;
                inline for (0..types.len) |i| std.mem.asBytes(&word)[offset(i)..offset(i + 1)].* = std.mem.toBytes(args[i]);
                return @ptrFromInt(word);
            }
            const box = try allocator.create(Box);
            box.* = .{ .allocator = allocator, .args = args };
            return box;
        }

        fn unpack(arg: ?*anyopaque) W.Args {
            if (is_packed) {
                var args: W.Args = undefined;
                inline for (types, 0..) |T, i| args[i] = std.mem.bytesToValue(T, std.mem.asBytes(&arg)[offset(i)..offset(i + 1)]);
                return args;
            }
            const box: *Box = @ptrCast(@alignCast(arg));
            const contents = box.*;
            contents.allocator.destroy(box);
            return contents.args;
        }

        fn run(arg: ?*anyopaque) callconv(.c) void {
            const result = W.run(unpack(arg));
            // The pool has the error as the task's failure code.
            if (W.Result != void) result catch {};
        }

        fn discard(arg: ?*anyopaque) callconv(.c) void {
            W.discard(unpack(arg));
        }
    };
}
