//! The hooks of `tp_config_t`, made from an object's methods.

const c = @import("c");
const errors = @import("errors.zig");
const Task = @import("task.zig").Task;
const Hooks = @This();

user: ?*anyopaque = null,
on_reject: @FieldType(c.tp_config_t, "on_reject") = null,
on_discard: @FieldType(c.tp_config_t, "on_discard") = null,
on_thread_start: @FieldType(c.tp_config_t, "on_thread_start") = null,
on_thread_stop: @FieldType(c.tp_config_t, "on_thread_stop") = null,
before_task: @FieldType(c.tp_config_t, "before_task") = null,
after_task: @FieldType(c.tp_config_t, "after_task") = null,
on_terminated: @FieldType(c.tp_config_t, "on_terminated") = null,

/// `object` is a pointer that outlives the executor. Whichever of these public methods it has are called:
///
///     fn onReject(self, task: Task, why: Error) Policy
///     fn onDiscard(self, task: *const c.tp_task_t) void
///     fn onThreadStart(self, worker: u32) void
///     fn onThreadStop(self, worker: u32) void
///     fn beforeTask(self, task: *const c.tp_task_t) void
///     fn afterTask(self, task: *const c.tp_task_t, failure: ?anyerror) void
///     fn onTerminated(self) void
pub fn from(object: anytype) Hooks {
    const Object = @typeInfo(@TypeOf(object)).pointer.child;
    const NativeTask = [*c]const c.tp_task_t;
    const bridge = struct {
        fn self(user: ?*anyopaque) *Object {
            return @ptrCast(@alignCast(user));
        }
        fn onReject(_: ?*c.tp_executor_t, task: NativeTask, why: c.tp_status_t, user: ?*anyopaque) callconv(.c) c.tp_policy_t {
            const reason = if (why == c.TP_SHUT_DOWN) error.ShutDown else error.Rejected;
            return @backingInt(self(user).onReject(Task{ .native = task.* }, reason));
        }
        fn onDiscard(task: NativeTask, user: ?*anyopaque) callconv(.c) void {
            self(user).onDiscard(task);
        }
        fn onThreadStart(worker: u32, user: ?*anyopaque) callconv(.c) void {
            self(user).onThreadStart(worker);
        }
        fn onThreadStop(worker: u32, user: ?*anyopaque) callconv(.c) void {
            self(user).onThreadStop(worker);
        }
        fn beforeTask(task: NativeTask, user: ?*anyopaque) callconv(.c) void {
            self(user).beforeTask(task);
        }
        fn afterTask(task: NativeTask, code: i32, user: ?*anyopaque) callconv(.c) void {
            self(user).afterTask(task, if (code == 0) null else errors.fromCode(code));
        }
        fn onTerminated(user: ?*anyopaque) callconv(.c) void {
            self(user).onTerminated();
        }
    };
    return .{
        .user = object,
        .on_reject = if (@hasDecl(Object, "onReject")) bridge.onReject else null,
        .on_discard = if (@hasDecl(Object, "onDiscard")) bridge.onDiscard else null,
        .on_thread_start = if (@hasDecl(Object, "onThreadStart")) bridge.onThreadStart else null,
        .on_thread_stop = if (@hasDecl(Object, "onThreadStop")) bridge.onThreadStop else null,
        .before_task = if (@hasDecl(Object, "beforeTask")) bridge.beforeTask else null,
        .after_task = if (@hasDecl(Object, "afterTask")) bridge.afterTask else null,
        .on_terminated = if (@hasDecl(Object, "onTerminated")) bridge.onTerminated else null,
    };
}
