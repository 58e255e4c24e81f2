//! The pool. A value of this type is a handle, and may be copied.

const std = @import("std");
const c = @import("c");
const config = @import("config.zig");
const errors = @import("errors.zig");
const future = @import("future.zig");
const task = @import("task.zig");
const Error = errors.Error;
const FutureOf = future.FutureOf;
const Work = task.Work;
const check = errors.check;
const Executor = @This();

native: *c.tp_executor_t,
allocator: std.mem.Allocator,

pub const Stats = c.tp_stats_t;

pub const State = enum(i32) {
    running = c.TP_STATE_RUNNING,
    shutdown = c.TP_STATE_SHUTDOWN,
    stop = c.TP_STATE_STOP,
    tidying = c.TP_STATE_TIDYING,
    terminated = c.TP_STATE_TERMINATED,
};

/// `allocator` must be thread-safe. It holds futures, and arguments larger than a pointer.
pub fn init(allocator: std.mem.Allocator, options: config.Config) Error!Executor {
    var native: ?*c.tp_executor_t = null;
    try check(c.tp_executor_new(&config.toNative(options), &native));
    return .{ .native = native.?, .allocator = allocator };
}

/// Runs what is queued, discards timers not yet due and joins the threads.
pub fn deinit(pool: Executor) void {
    c.tp_executor_free(pool.native);
}

/// `work` returns `void` or `!void`. Its error counts in `Stats.failed` and reaches the `afterTask` hook.
pub inline fn execute(pool: Executor, comptime work: anytype, args: Work(work).Args) Error!void {
    if (!task.Detached(work).is_plain) return pool.executeWith(work, args, .{});
    const native = try task.Detached(work).init(pool.allocator, args, .normal);
    return check(c.tp_execute(pool.native, native.run, native.arg));
}

pub fn executeWith(pool: Executor, comptime work: anytype, args: Work(work).Args, options: task.Options) Error!void {
    const native = try task.Detached(work).init(pool.allocator, args, options.priority);
    errdefer task.Detached(work).deinit(native);
    if (options.timeout_ns) |ns| return check(c.tp_execute_timeout(pool.native, &native, ns));
    return check(c.tp_execute_task(pool.native, &native));
}

pub fn submit(pool: Executor, comptime work: anytype, args: Work(work).Args) Error!FutureOf(work) {
    return pool.submitWith(work, args, .{});
}

pub fn submitWith(pool: Executor, comptime work: anytype, args: Work(work).Args, options: task.Options) Error!FutureOf(work) {
    if (options.timeout_ns) |ns| {
        return future.start(pool.allocator, work, args, options.priority, c.tp_submit_timeout, pool.native, .{ns});
    }
    return future.start(pool.allocator, work, args, options.priority, c.tp_submit, pool.native, .{});
}

pub fn schedule(pool: Executor, comptime work: anytype, args: Work(work).Args, delay_ns: u64) Error!FutureOf(work) {
    return future.start(pool.allocator, work, args, .normal, c.tp_schedule, pool.native, .{delay_ns});
}

/// A periodic task ends on an error, a cancel or shutdown. Its `discard` is then called, once.
pub fn scheduleAtFixedRate(pool: Executor, comptime work: anytype, args: Work(work).Args, delay_ns: u64, period_ns: u64) Error!FutureOf(work) {
    return future.start(pool.allocator, work, args, .normal, c.tp_schedule_at_fixed_rate, pool.native, .{ delay_ns, period_ns });
}

pub fn scheduleWithFixedDelay(pool: Executor, comptime work: anytype, args: Work(work).Args, delay_ns: u64, gap_ns: u64) Error!FutureOf(work) {
    return future.start(pool.allocator, work, args, .normal, c.tp_schedule_with_fixed_delay, pool.native, .{ delay_ns, gap_ns });
}

/// Calls `body(context, first, last)` for ranges about `grain` long (0: automatic), on the workers and this thread.
/// After an error no further range starts, and the first one is returned.
pub fn parallelFor(pool: Executor, begin: usize, end: usize, grain: usize, context: anytype, comptime body: anytype) anyerror!void {
    const Loop = struct {
        context: @TypeOf(context),
        code: std.atomic.Value(i32) = .init(0),

        fn run(first: usize, last: usize, arg: ?*anyopaque) callconv(.c) void {
            const loop: *@This() = @ptrCast(@alignCast(arg));
            @as(anyerror!void, body(loop.context, first, last)) catch |err| {
                _ = loop.code.cmpxchgStrong(0, errors.toCode(err), .monotonic, .monotonic);
                c.tp_fail(errors.toCode(err));
            };
        }
    };
    var loop: Loop = .{ .context = context };
    const status = c.tp_parallel_for(pool.native, begin, end, grain, Loop.run, &loop);
    return if (status == c.TP_FAILED) errors.fromCode(loop.code.load(.monotonic)) else check(status);
}

pub fn shutdown(pool: Executor) Error!void {
    return check(c.tp_shutdown(pool.native));
}

/// Interrupts the running tasks and discards the queued ones.
pub fn shutdownNow(pool: Executor) Error!void {
    return check(c.tp_shutdown_now(pool.native, null, null));
}

/// As `shutdownNow`, but calls `take(context, task)` for each queued task with no future or group, in order.
pub fn shutdownNowTaking(pool: Executor, context: anytype, comptime take: fn (@TypeOf(context), task.Task) void) Error!void {
    const Taker = struct {
        context: @TypeOf(context),

        fn run(native: [*c]const c.tp_task_t, user: ?*anyopaque) callconv(.c) void {
            const taker: *@This() = @ptrCast(@alignCast(user));
            take(taker.context, .{ .native = native.* });
        }
    };
    var taker: Taker = .{ .context = context };
    return check(c.tp_shutdown_now(pool.native, Taker.run, &taker));
}

/// `error.Cancelled` if it took `shutdownNow` to end the pool, `error.TimedOut` if even that did not.
pub fn shutdownGraceful(pool: Executor, grace_ns: u64) Error!void {
    return check(c.tp_shutdown_graceful(pool.native, grace_ns));
}

pub fn awaitTermination(pool: Executor, timeout_ns: u64) Error!void {
    return check(c.tp_await_termination(pool.native, timeout_ns));
}

pub fn waitIdle(pool: Executor, timeout_ns: u64) Error!void {
    return check(c.tp_wait_idle(pool.native, timeout_ns));
}

pub fn resize(pool: Executor, core_threads: u32, max_threads: u32) Error!void {
    return check(c.tp_resize(pool.native, core_threads, max_threads));
}

pub fn setKeepAlive(pool: Executor, keep_alive_ns: u64) Error!void {
    return check(c.tp_set_keep_alive(pool.native, keep_alive_ns));
}

pub fn setCoreTimeout(pool: Executor, allow: bool) Error!void {
    return check(c.tp_set_core_timeout(pool.native, allow));
}

pub fn setQueueCapacity(pool: Executor, capacity: u64) Error!void {
    return check(c.tp_set_queue_capacity(pool.native, capacity));
}

pub fn setPolicy(pool: Executor, policy: config.Policy) Error!void {
    return check(c.tp_set_policy(pool.native, @backingInt(policy)));
}

/// Returns the number of core threads started.
pub fn prestart(pool: Executor, at_most: u32) Error!u32 {
    var started: u32 = 0;
    try check(c.tp_prestart(pool.native, at_most, &started));
    return started;
}

pub fn pause(pool: Executor) Error!void {
    return check(c.tp_pause(pool.native));
}

pub fn unpause(pool: Executor) Error!void {
    return check(c.tp_resume(pool.native));
}

pub fn stats(pool: Executor) Error!Stats {
    var snapshot: Stats = undefined;
    try check(c.tp_get_stats(pool.native, &snapshot, @sizeOf(Stats)));
    return snapshot;
}

pub fn state(pool: Executor) State {
    return @fromBackingInt(@intCast(c.tp_state(pool.native)));
}

/// Null off this pool's workers.
pub fn workerIndex(pool: Executor) ?u32 {
    return std.math.cast(u32, c.tp_worker_index(pool.native));
}
