//! Counts the primes below a limit, by sieving one segment in each task of a group.
//!
//!     zig build example -- 1000000

const std = @import("std");
const tp = @import("tp_executor");

const segment_length = 1 << 16;

pub fn main(init: std.process.Init) !void {
    const args = try init.minimal.args.toSlice(init.arena.allocator());
    if (args.len != 2) std.process.fatal("usage: count_primes LIMIT", .{});
    const limit = std.fmt.parseInt(u48, args[1], 10) catch std.process.fatal("not a limit: {s}", .{args[1]});

    // The bounded queue keeps memory flat whatever the limit.
    const pool = try tp.Executor.init(init.gpa, .{ .queue_capacity = 64, .policy = .block });
    defer pool.deinit();
    var total: std.atomic.Value(u64) = .init(0);
    const group = try tp.Group.init(pool, .cancel_others);
    defer group.deinit();

    var begin: u64 = 2;
    while (begin < limit) : (begin += segment_length) {
        try group.execute(countSegment, .{ begin, @min(begin + segment_length, limit), &total });
    }
    try group.wait();

    var stdout = std.Io.File.stdout().writerStreaming(init.io, &.{});
    try stdout.interface.print("{d} primes below {d}\n", .{ total.load(.monotonic), limit });
}

fn countSegment(begin: u64, end: u64, total: *std.atomic.Value(u64)) void {
    var is_prime: [segment_length]bool = @splat(true);
    var factor: u64 = 2;
    while (factor * factor < end) : (factor += 1) {
        var multiple = @max(factor, (begin + factor - 1) / factor) * factor;
        while (multiple < end) : (multiple += factor) is_prime[multiple - begin] = false;
    }
    _ = total.fetchAdd(std.mem.countScalar(bool, is_prime[0 .. end - begin], true), .monotonic);
}
