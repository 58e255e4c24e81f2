//! Calls that act on the innermost running task.

const c = @import("c");

pub fn interrupted() bool {
    return c.tp_interrupted();
}

pub fn sleep(ns: u64) error{Interrupted}!void {
    if (c.tp_sleep(ns) != c.TP_OK) return error.Interrupted;
}

/// Until `clearOnInterrupt` or the task's end, an interrupt calls `wake(pointer)` on the interrupting thread.
pub fn onInterrupt(pointer: anytype, comptime wake: fn (@TypeOf(pointer)) void) void {
    const Pointer = @TypeOf(pointer);
    c.tp_on_interrupt(struct {
        fn run(arg: ?*anyopaque) callconv(.c) void {
            wake(@as(Pointer, @ptrCast(@alignCast(arg))));
        }
    }.run, @constCast(pointer));
}

/// Waits for a wake in progress.
pub fn clearOnInterrupt() void {
    c.tp_on_interrupt(null, null);
}
