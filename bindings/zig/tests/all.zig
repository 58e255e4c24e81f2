test {
    _ = @import("config.zig");
    _ = @import("execute.zig");
    _ = @import("futures.zig");
    _ = @import("groups.zig");
}
