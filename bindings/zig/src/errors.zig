//! Statuses as errors, and a task's error as a failure code.

const std = @import("std");
const c = @import("c");

pub const Error = error{
    Rejected,
    ShutDown,
    TimedOut,
    Cancelled,
    /// The task called `tp_fail` itself.
    Failed,
    Interrupted,
    InvalidArgument,
    NoThread,
    OutOfMemory,
    WouldDeadlock,
    Forked,
    /// A status that this package does not know.
    Unexpected,
};

pub fn check(status: c.tp_status_t) Error!void {
    if (status == c.TP_OK) {
        @branchHint(.likely);
        return;
    }
    return switch (status) {
        c.TP_REJECTED => error.Rejected,
        c.TP_SHUT_DOWN => error.ShutDown,
        c.TP_TIMED_OUT => error.TimedOut,
        c.TP_CANCELLED => error.Cancelled,
        c.TP_FAILED => error.Failed,
        c.TP_INTERRUPTED => error.Interrupted,
        c.TP_INVALID_ARGUMENT => error.InvalidArgument,
        c.TP_NO_THREAD => error.NoThread,
        c.TP_NO_MEMORY => error.OutOfMemory,
        c.TP_WOULD_DEADLOCK => error.WouldDeadlock,
        c.TP_FORKED => error.Forked,
        else => error.Unexpected,
    };
}

/// This thread's last failure in words, valid until its next one.
pub fn lastError() [:0]const u8 {
    return std.mem.span(c.tp_last_error());
}

/// Zig errors take the failure codes just above this, away from any that C code is likely to use.
const first_code: i32 = std.math.minInt(i32);

pub fn toCode(err: anyerror) i32 {
    return first_code + @intFromError(err);
}

pub fn fromCode(code: i32) anyerror {
    const number = std.math.cast(u16, @as(i64, code) - first_code) orelse 0;
    return if (number == 0) error.Failed else @errorFromInt(number);
}
