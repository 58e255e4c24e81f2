const std = @import("std");
const tp = @import("tp_executor");
const support = @import("support.zig");
const testing = std.testing;
const Ends = support.Ends;
const HeldPool = support.HeldPool;

test "arguments of every size arrive, and small ones allocate nothing" {
    const seen = struct {
        var sum: u64 = 0;
        fn none() void {
            sum += 1;
        }
        fn small(a: u8, b: u32, flag: bool) void {
            if (flag) sum += a + b;
        }
        fn large(text: []const u8, vector: @Vector(8, u64)) void {
            sum += text.len + @reduce(.Add, vector);
        }
    };
    var counting: testing.FailingAllocator = .init(testing.allocator, .{});
    const pool = try tp.Executor.init(counting.allocator(), .{ .core_threads = 1 });
    defer pool.deinit();
    try pool.execute(seen.none, .{});
    try pool.execute(seen.small, .{ 20, 300, true });
    try testing.expectEqual(0, counting.allocations);
    try pool.execute(seen.large, .{ "four", @splat(500) });
    try pool.waitIdle(tp.forever);
    try testing.expectEqual(1, counting.allocations);
    try testing.expectEqual(4325, seen.sum);
}

test "a failed allocation is an error, and nothing runs" {
    const pool = try tp.Executor.init(testing.failing_allocator, .{});
    defer pool.deinit();
    var ends: Ends = .{};
    try testing.expectError(error.OutOfMemory, pool.execute(Ends, .{ &ends, 0 }));
    try testing.expectError(error.OutOfMemory, pool.submit(Ends, .{ &ends, 0 }));
    try ends.expect(0, 0);
}

test "a refused task is neither run nor discarded" {
    var held: HeldPool = .{};
    const pool = try held.start(.{ .queue_capacity = 0 });
    defer held.deinit();
    var ends: Ends = .{};
    try testing.expectError(error.Rejected, pool.execute(Ends, .{ &ends, 0 }));
    try testing.expectError(error.Rejected, pool.submit(Ends, .{ &ends, 0 }));
    try testing.expectError(error.TimedOut, pool.executeWith(Ends, .{ &ends, 0 }, .{ .timeout_ns = 1000 }));
    try testing.expectError(error.TimedOut, pool.submitWith(Ends, .{ &ends, 0 }, .{ .timeout_ns = 0 }));
    try pool.shutdown();
    try testing.expectError(error.ShutDown, pool.execute(Ends, .{ &ends, 0 }));
    try ends.expect(0, 0);
}

test "each policy ends the extra task once" {
    for ([_]tp.Policy{ .caller_runs, .discard, .discard_oldest }, [_]u32{ 0, 1, 1 }) |policy, discarded| {
        var held: HeldPool = .{};
        const pool = try held.start(.{ .queue_capacity = 1, .policy = policy });
        defer held.deinit();
        var ends: Ends = .{};
        for (0..2) |_| try pool.execute(Ends, .{ &ends, 0 });
        try held.drain();
        try ends.expect(2 - discarded, discarded);
    }
}

test "arguments that fit in a pointer are discarded too" {
    const owned = struct {
        pub fn run(_: *u64) void {
            unreachable;
        }
        pub fn discard(number: *u64) void {
            testing.allocator.destroy(number);
        }
    };
    var held: HeldPool = .{};
    const pool = try held.start(.{});
    defer held.deinit();
    try pool.execute(owned, .{try testing.allocator.create(u64)});
    try pool.shutdownNow();
    try testing.expectEqual(1, (try pool.stats()).discarded);
}

test "shutdownNowTaking hands back high priority first" {
    var held: HeldPool = .{};
    const pool = try held.start(.{});
    defer held.deinit();
    var ends: [2]Ends = .{ .{}, .{} };
    try pool.execute(Ends, .{ &ends[0], 0 });
    try pool.executeWith(Ends, .{ &ends[1], 0 }, .{ .priority = .high });

    var buffer: [2]tp.Task = undefined;
    var taken: std.ArrayList(tp.Task) = .initBuffer(&buffer);
    try pool.shutdownNowTaking(&taken, std.ArrayList(tp.Task).appendAssumeCapacity);
    try testing.expectEqual(.stop, pool.state());
    try testing.expectEqual(2, taken.items.len);
    taken.items[0].run();
    taken.items[1].discard();
    try ends[1].expect(1, 0);
    try ends[0].expect(0, 1);
}

test "shutdown runs the queue" {
    var held: HeldPool = .{};
    const pool = try held.start(.{});
    defer held.deinit();
    var ends: Ends = .{};
    try pool.execute(Ends, .{ &ends, 0 });
    try pool.shutdown();
    try testing.expectError(error.TimedOut, pool.awaitTermination(0));
    held.gate.open();
    try pool.shutdownGraceful(tp.forever);
    try testing.expectEqual(.terminated, pool.state());
    try ends.expect(1, 0);
}

test "an interrupt calls the wake" {
    const waiter = struct {
        fn run(gate: *support.Gate, interrupted: *bool) void {
            tp.this_task.onInterrupt(gate, support.Gate.open);
            defer tp.this_task.clearOnInterrupt();
            gate.pass();
            interrupted.* = tp.this_task.interrupted();
        }
    };
    const pool = try tp.Executor.init(testing.allocator, .{});
    defer pool.deinit();
    var gate: support.Gate = .{};
    var interrupted = false;
    try pool.execute(waiter.run, .{ &gate, &interrupted });
    gate.awaitArrival();
    try pool.shutdownNow();
    try pool.awaitTermination(tp.forever);
    try testing.expect(interrupted);
}
