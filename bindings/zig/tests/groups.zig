const std = @import("std");
const tp = @import("tp_executor");
const support = @import("support.zig");
const testing = std.testing;
const Ends = support.Ends;

fn breakDown() !void {
    return error.Broken;
}

test "a wait covers every member, and the group can be reused" {
    const pool = try tp.Executor.init(testing.allocator, .{ .core_threads = 4 });
    defer pool.deinit();
    var ends: Ends = .{};
    const group = try tp.Group.init(pool, .keep_going);
    defer group.deinit();
    for ([_]u32{ 500, 1000 }) |total| {
        for (0..500) |i| try group.execute(Ends, .{ &ends, i });
        try group.wait();
        try ends.expect(total, 0);
    }
}

test "a member's error is returned, and cancels the others on request" {
    for ([_]tp.Group.OnFailure{ .keep_going, .cancel_others }, [_]u32{ 0, 1 }) |on_failure, discarded| {
        var held: support.HeldPool = .{};
        const pool = try held.start(.{});
        defer held.deinit();
        var ends: Ends = .{};
        const group = try tp.Group.init(pool, on_failure);
        defer group.deinit();
        try group.execute(breakDown, .{});
        try group.execute(Ends, .{ &ends, 0 });
        held.gate.open();
        try testing.expectError(error.Broken, group.wait());
        try ends.expect(1 - discarded, discarded);
    }
}

test "cancel discards the queued members and refuses later ones" {
    var held: support.HeldPool = .{};
    const pool = try held.start(.{ .queue_capacity = 1 });
    defer held.deinit();
    var ends: Ends = .{};
    const group = try tp.Group.init(pool, .keep_going);
    defer group.deinit();
    try group.execute(Ends, .{ &ends, 0 });
    try testing.expectError(error.TimedOut, group.executeWith(Ends, .{ &ends, 0 }, .{ .timeout_ns = 0 }));
    try testing.expectError(error.TimedOut, group.waitWithin(1000));
    group.cancel();
    try testing.expectError(error.Cancelled, group.execute(Ends, .{ &ends, 0 }));
    try testing.expectError(error.Cancelled, group.wait());
    try ends.expect(0, 1);
}

test "parallelFor covers each index once, and returns a body's error" {
    const body = struct {
        fn visit(visits: []u8, first: usize, last: usize) void {
            for (visits[first..last]) |*count| count.* += 1;
        }
        fn failAt(index: usize, first: usize, last: usize) !void {
            if (first <= index and index < last) return error.Broken;
        }
    };
    const pool = try tp.Executor.init(testing.allocator, .{ .core_threads = 4 });
    defer pool.deinit();
    var visits: [10_000]u8 = @splat(0);
    try pool.parallelFor(0, visits.len, 0, @as([]u8, &visits), body.visit);
    try testing.expect(std.mem.allEqual(u8, &visits, 1));
    try testing.expectError(error.Broken, pool.parallelFor(0, 1000, 10, @as(usize, 500), body.failAt));
}
