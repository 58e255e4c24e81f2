//! The stream workload through the Zig wrapper, with arguments that fit in a pointer. One producer, one worker.

const std = @import("std");
const tp = @import("tp_executor");

/// Only the one worker writes it.
var tally: struct { count: std.atomic.Value(u64) align(128) = .init(0), sum: u64 = 0 } = .{};

fn task(id: u64) void {
    tally.sum += id;
    tally.count.store(tally.count.raw + 1, .release);
}

const Stream = struct {
    io: std.Io,
    pool: tp.Executor,
    most: u64,
    count: u64 = 1,

    fn now(stream: Stream) f64 {
        return @floatFromInt(std.Io.Clock.awake.now(stream.io).nanoseconds);
    }

    fn pass(stream: Stream) !void {
        const pool = stream.pool;
        const count = stream.count;
        tally = .{};
        for (0..count) |id| try pool.execute(task, .{id});
        while (tally.count.load(.acquire) < count) try stream.io.sleep(.fromMicroseconds(50), .awake);
        if (tally.sum != count * (count - 1) / 2) return error.ATaskRanInPlaceOfAnother;
    }

    /// Returns nanoseconds a task.
    fn passesFor(stream: *Stream, duration_ns: f64) !f64 {
        const start = stream.now();
        var tasks: f64 = 0;
        while (tasks == 0 or stream.now() - start < duration_ns) : (stream.count = @min(stream.most, 8 * stream.count)) {
            try stream.pass();
            tasks += @floatFromInt(stream.count);
        }
        return (stream.now() - start) / tasks;
    }
};

fn number(args: []const [:0]const u8, comptime name: []const u8, fallback: f64) !f64 {
    for (args) |arg| if (std.mem.cutPrefix(u8, arg, name ++ "=")) |digits| return std.fmt.parseFloat(f64, digits);
    return fallback;
}

pub fn main(init: std.process.Init) !void {
    const args = try init.minimal.args.toSlice(init.arena.allocator());
    if (args.len < 2 or !std.mem.eql(u8, args[1], "stream") or
        try number(args, "producers", 1) != 1 or try number(args, "workers", 1) != 1)
    {
        std.process.fatal("usage: zig stream [producers=1] [workers=1] [tasks=N] [seconds=S]", .{});
    }
    const budget_ns = try number(args, "seconds", 0.1) * std.time.ns_per_s;
    const pool = try tp.Executor.init(init.gpa, .{ .core_threads = 1 });
    defer pool.deinit();
    var stream: Stream = .{ .io = init.io, .pool = pool, .most = @intFromFloat(@max(1, try number(args, "tasks", 1e6))) };
    _ = try stream.passesFor(budget_ns / 3);
    var stdout = std.Io.File.stdout().writerStreaming(init.io, &.{});
    try stdout.interface.print("ns {d:.3}\n", .{try stream.passesFor(budget_ns)});
}
