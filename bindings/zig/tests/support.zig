const std = @import("std");
const tp = @import("tp_executor");
const io = std.testing.io;

pub const Counter = std.atomic.Value(u32);

pub fn increment(counter: *Counter) void {
    _ = counter.fetchAdd(1, .acq_rel);
}

pub const Gate = struct {
    reached: std.Io.Event = .unset,
    opened: std.Io.Event = .unset,

    pub fn pass(gate: *Gate) void {
        gate.reached.set(io);
        gate.opened.waitUncancelable(io);
    }

    pub fn awaitArrival(gate: *Gate) void {
        gate.reached.waitUncancelable(io);
    }

    pub fn open(gate: *Gate) void {
        gate.opened.set(io);
    }

    /// Ends only when interrupted.
    pub fn sleepAt(gate: *Gate) !void {
        gate.reached.set(io);
        try tp.this_task.sleep(tp.forever);
    }
};

/// A pool whose one worker is held at a gate.
pub const HeldPool = struct {
    pool: tp.Executor = undefined,
    gate: Gate = .{},

    pub fn start(held: *HeldPool, config: tp.Config) !tp.Executor {
        var one_thread = config;
        one_thread.core_threads = 1;
        held.pool = try .init(std.testing.allocator, one_thread);
        try held.pool.execute(Gate.pass, .{&held.gate});
        held.gate.awaitArrival();
        return held.pool;
    }

    pub fn drain(held: *HeldPool) !void {
        held.gate.open();
        try held.pool.waitIdle(tp.forever);
    }

    pub fn deinit(held: *HeldPool) void {
        held.gate.open();
        held.pool.deinit();
    }
};

/// Counts how tasks ended. As work, its arguments are too large for a pointer, so the testing allocator sees them.
pub const Ends = struct {
    ran: Counter = .init(0),
    discarded: Counter = .init(0),

    pub fn run(ends: *Ends, _: u64) void {
        increment(&ends.ran);
    }

    pub fn discard(ends: *Ends, _: u64) void {
        increment(&ends.discarded);
    }

    pub fn expect(ends: *Ends, ran: u32, discarded: u32) !void {
        try std.testing.expectEqual(ran, ends.ran.load(.acquire));
        try std.testing.expectEqual(discarded, ends.discarded.load(.acquire));
    }
};
