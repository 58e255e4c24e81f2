const c = @import("c");
const Hooks = @import("Hooks.zig");

pub const Policy = enum(i32) {
    /// Only as an answer of `onReject`.
    pool_default = c.TP_POLICY_DEFAULT,
    abort = c.TP_POLICY_ABORT,
    caller_runs = c.TP_POLICY_CALLER_RUNS,
    discard = c.TP_POLICY_DISCARD,
    discard_oldest = c.TP_POLICY_DISCARD_OLDEST,
    block = c.TP_POLICY_BLOCK,
    /// Only as an answer of `onReject`, which now owns the task.
    handled = c.TP_POLICY_HANDLED,
};

pub const Growth = enum(i32) {
    queue_first = c.TP_GROWTH_QUEUE_FIRST,
    threads_first = c.TP_GROWTH_THREADS_FIRST,
};

/// The fields of `tp_config_t`. Null keeps the library's default.
pub const Config = struct {
    core_threads: ?u32 = null,
    max_threads: ?u32 = null,
    queue_capacity: ?u64 = null,
    keep_alive_ns: ?u64 = null,
    core_timeout: ?bool = null,
    timing: ?bool = null,
    growth: ?Growth = null,
    policy: ?Policy = null,
    spin_ns: ?u64 = null,
    name: ?[*:0]const u8 = null,
    stack_size: ?usize = null,
    hooks: Hooks = .{},
};

pub fn toNative(config: Config) c.tp_config_t {
    var native: c.tp_config_t = undefined;
    c.tp_config_init(&native, @sizeOf(c.tp_config_t));
    overlay(&native, config);
    return native;
}

/// Copies each field that is set to the C field of the same name.
fn overlay(native: *c.tp_config_t, fields: anytype) void {
    inline for (@typeInfo(@TypeOf(fields)).@"struct".field_names) |name| {
        if (@TypeOf(@field(fields, name)) == Hooks) {
            overlay(native, @field(fields, name));
        } else if (@field(fields, name)) |value| {
            @field(native, name) = if (@typeInfo(@TypeOf(value)) == .@"enum") @backingInt(value) else value;
        }
    }
}
