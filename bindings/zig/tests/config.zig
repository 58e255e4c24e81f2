const std = @import("std");
const tp = @import("tp_executor");
const support = @import("support.zig");
const testing = std.testing;
const Ends = support.Ends;

test "Config and Hooks cover every field of tp_config_t" {
    inline for (@typeInfo(tp.c.tp_config_t).@"struct".field_names[1..]) |name| {
        try testing.expect(@hasField(tp.Config, name) or @hasField(tp.Hooks, name));
    }
}

test "a bad configuration is explained" {
    try testing.expectError(error.InvalidArgument, tp.Executor.init(testing.allocator, .{ .core_threads = 8, .max_threads = 4 }));
    try testing.expectStringStartsWith(tp.lastError(), "core_threads (8)");
}

test "the configuration and the setters reach the pool" {
    const pool = try tp.Executor.init(testing.allocator, .{
        .core_threads = 2,
        .max_threads = 3,
        .queue_capacity = 5,
        .keep_alive_ns = std.time.ns_per_hour,
        .growth = .threads_first,
        .name = "zig",
    });
    defer pool.deinit();
    try testing.expectEqual(2, try pool.prestart(10));
    var stats = try pool.stats();
    try testing.expectEqual(.{ 2, 3, 5, std.time.ns_per_hour }, .{ stats.core_threads, stats.max_threads, stats.queue_capacity, stats.keep_alive_ns });

    try pool.resize(1, 4);
    try pool.setQueueCapacity(1);
    try pool.setKeepAlive(std.time.ns_per_day);
    try pool.setCoreTimeout(true);
    try testing.expectError(error.InvalidArgument, pool.setKeepAlive(0));
    stats = try pool.stats();
    try testing.expectEqual(.{ 1, 4, 1, std.time.ns_per_day }, .{ stats.core_threads, stats.max_threads, stats.queue_capacity, stats.keep_alive_ns });

    var ends: Ends = .{};
    try pool.setPolicy(.discard);
    try pool.pause();
    for (0..2) |_| try pool.execute(Ends, .{ &ends, 0 });
    try ends.expect(0, 1);
    try pool.unpause();
    try pool.waitIdle(tp.forever);
    try ends.expect(1, 1);
}

test "workerIndex is null off the pool" {
    const pool = try tp.Executor.init(testing.allocator, .{ .core_threads = 1 });
    defer pool.deinit();
    const index = try pool.submit(tp.Executor.workerIndex, .{pool});
    defer index.deinit();
    try testing.expectEqual(0, try index.get());
    try testing.expectEqual(null, pool.workerIndex());
}

const Recorder = struct {
    events: [16]u8 = undefined,
    count: support.Counter = .init(0),
    failure: ?anyerror = null,

    fn note(recorder: *Recorder, event: u8) void {
        recorder.events[recorder.count.fetchAdd(1, .acq_rel)] = event;
    }
    pub fn onReject(recorder: *Recorder, task: tp.Task, why: tp.Error) tp.Policy {
        recorder.note('r');
        if (why == error.Rejected) return .discard;
        task.run();
        return .handled;
    }
    pub fn onDiscard(recorder: *Recorder, _: *const tp.c.tp_task_t) void {
        recorder.note('d');
    }
    pub fn onThreadStart(recorder: *Recorder, _: u32) void {
        recorder.note('(');
    }
    pub fn onThreadStop(recorder: *Recorder, _: u32) void {
        recorder.note(')');
    }
    pub fn beforeTask(recorder: *Recorder, _: *const tp.c.tp_task_t) void {
        recorder.note('<');
    }
    pub fn afterTask(recorder: *Recorder, _: *const tp.c.tp_task_t, failure: ?anyerror) void {
        recorder.failure = failure;
        recorder.note('>');
    }
    pub fn onTerminated(recorder: *Recorder) void {
        recorder.note('.');
    }
};

fn breakDown() !void {
    return error.Broken;
}

test "every hook is called, in order" {
    var recorder: Recorder = .{};
    var held: support.HeldPool = .{};
    const pool = try held.start(.{ .queue_capacity = 1, .hooks = .from(&recorder) });
    defer held.deinit();
    var ends: Ends = .{};
    try pool.execute(breakDown, .{});
    try pool.execute(Ends, .{ &ends, 0 });
    try pool.shutdown();
    try pool.execute(Ends, .{ &ends, 0 });
    held.gate.open();
    try pool.awaitTermination(tp.forever);

    try testing.expectEqualStrings("(<rdr><>).", recorder.events[0..recorder.count.load(.acquire)]);
    try testing.expectEqual(error.Broken, recorder.failure.?);
    try testing.expectEqual(1, (try pool.stats()).failed);
    try ends.expect(1, 1);
}
