const std = @import("std");
const tp = @import("tp_executor");
const support = @import("support.zig");
const testing = std.testing;
const Ends = support.Ends;

fn parse(text: []const u8) !u32 {
    return std.fmt.parseInt(u32, text, 10);
}

test "a future carries the value or the error" {
    const pool = try tp.Executor.init(testing.allocator, .{});
    defer pool.deinit();
    const good = try pool.submit(parse, .{"42"});
    defer good.deinit();
    const bad = try pool.submit(parse, .{"x"});
    defer bad.deinit();
    try testing.expectEqual(42, try good.get());
    try testing.expectError(error.InvalidCharacter, bad.get());
}

fn failAsC() void {
    tp.c.tp_fail(7);
}

test "a failure code from C is error.Failed" {
    const pool = try tp.Executor.init(testing.allocator, .{});
    defer pool.deinit();
    const future = try pool.submit(failAsC, .{});
    defer future.deinit();
    try testing.expectError(error.Failed, future.get());
    const group = try tp.Group.init(pool, .keep_going);
    defer group.deinit();
    try group.execute(failAsC, .{});
    try testing.expectError(error.Failed, group.wait());
}

test "cancel, deinit and shutdownNow each discard a queued task once" {
    var held: support.HeldPool = .{};
    const pool = try held.start(.{});
    defer held.deinit();
    var ends: Ends = .{};

    const cancelled = try pool.submit(Ends, .{ &ends, 0 });
    defer cancelled.deinit();
    try testing.expectError(error.TimedOut, cancelled.getWithin(1000));
    try testing.expect(cancelled.cancel());
    try testing.expectError(error.Cancelled, cancelled.get());
    try ends.expect(0, 1);

    (try pool.submit(Ends, .{ &ends, 0 })).deinit();
    try ends.expect(0, 2);

    const dropped = try pool.submit(Ends, .{ &ends, 0 });
    defer dropped.deinit();
    try pool.shutdownNow();
    try testing.expectError(error.Cancelled, dropped.get());
    try ends.expect(0, 3);
}

test "cancel interrupts a running task" {
    const pool = try tp.Executor.init(testing.allocator, .{});
    defer pool.deinit();
    var gate: support.Gate = .{};
    const future = try pool.submit(support.Gate.sleepAt, .{&gate});
    defer future.deinit();
    gate.awaitArrival();
    try testing.expect(!future.cancel());
    try testing.expectError(error.Interrupted, future.get());
}

fn fibonacci(pool: tp.Executor, n: u32) tp.Error!u32 {
    if (n < 2) return n;
    const left = try pool.submit(fibonacci, .{ pool, n - 1 });
    defer left.deinit();
    return try fibonacci(pool, n - 2) + try left.get();
}

test "nested futures finish on one thread" {
    const pool = try tp.Executor.init(testing.allocator, .{ .core_threads = 1 });
    defer pool.deinit();
    const future = try pool.submit(fibonacci, .{ pool, 12 });
    defer future.deinit();
    try testing.expectEqual(144, try future.get());
}

test "a timer fires, and one not yet due is discarded with its pool" {
    var ends: Ends = .{};
    const pool = try tp.Executor.init(testing.allocator, .{});
    const soon = try pool.schedule(parse, .{"7"}, 1000);
    defer soon.deinit();
    const never = try pool.schedule(Ends, .{ &ends, 0 }, std.time.ns_per_day);
    defer never.deinit();
    try testing.expectEqual(7, try soon.get());
    pool.deinit();
    try testing.expectError(error.Cancelled, never.get());
    try ends.expect(0, 1);
}

test "a periodic task ends on its error, and is then discarded once" {
    const thrice = struct {
        pub fn run(ends: *Ends) !void {
            if (ends.ran.fetchAdd(1, .acq_rel) == 2) return error.Enough;
        }
        pub fn discard(ends: *Ends) void {
            support.increment(&ends.discarded);
        }
    };
    const pool = try tp.Executor.init(testing.allocator, .{});
    defer pool.deinit();
    inline for (.{ tp.Executor.scheduleAtFixedRate, tp.Executor.scheduleWithFixedDelay }) |schedule| {
        var ends: Ends = .{};
        const future = try schedule(pool, thrice, .{&ends}, 0, 1000);
        defer future.deinit();
        try testing.expectError(error.Enough, future.get());
        try ends.expect(3, 1);
    }
}
