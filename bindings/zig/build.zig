const std = @import("std");

pub fn build(b: *std.Build) void {
    const target = b.standardTargetOptions(.{});
    const optimize = b.standardOptimizeOption(.{});

    // pkg-config supplies the header's folder and the library.
    const header = b.addTranslateC(.{ .root_source_file = b.path("src/c.h"), .target = target, .optimize = optimize });
    header.linkSystemLibrary("tp_executor", .{ .use_pkg_config = .force });

    const module = b.addModule("tp_executor", .{
        .root_source_file = b.path("src/root.zig"),
        .target = target,
        .optimize = optimize,
        .imports = &.{.{ .name = "c", .module = header.createModule() }},
    });
    const imports: []const std.Build.Module.Import = &.{.{ .name = "tp_executor", .module = module }};

    const tests = b.addTest(.{ .root_module = b.createModule(.{
        .root_source_file = b.path("tests/all.zig"),
        .target = target,
        .optimize = optimize,
        .imports = imports,
    }) });
    const run_tests = b.addRunArtifact(tests);
    // The build cache cannot see that the shared library has changed.
    run_tests.has_side_effects = true;
    b.step("test", "Run the tests").dependOn(&run_tests.step);

    const example = b.addExecutable(.{ .name = "count_primes", .root_module = b.createModule(.{
        .root_source_file = b.path("count_primes.zig"),
        .target = target,
        .optimize = optimize,
        .imports = imports,
    }) });
    const run_example = b.addRunArtifact(example);
    run_example.addPassthruArgs();
    b.step("example", "Count the primes below a limit").dependOn(&run_example.step);
}
