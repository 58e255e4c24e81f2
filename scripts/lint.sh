# shellcheck shell=bash
# Sourced by scripts/test: the format and style checks. The C and C++ warnings come with the CMake build.

# on_files PATHSPEC... -- COMMAND...: runs COMMAND on the matching files that git does not ignore.
on_files() {
  local pathspecs=()
  while [[ $1 != -- ]]; do
    pathspecs+=("$1")
    shift
  done
  shift
  git ls-files -z --cached --others --exclude-standard -- "${pathspecs[@]}" | xargs -0 --no-run-if-empty "$@"
}

step "Format"
on_files '*.rs' -- rustfmt --check --edition 2024
on_files '*.c' '*.h' '*.cpp' '*.hpp' ':!include/tp_executor.h' -- clang-format --dry-run --Werror
if has zig; then
  on_files '*.zig' '*.zon' -- zig fmt --check
fi
if has_recent_go; then
  on_files '*.go' -- gofmt -d | diff /dev/null -
fi

step "Shell and Python"
git grep -z --untracked --files-with-matches -E '^(#!.*\b(ba)?sh|# shellcheck shell=.*)$' -- ':!*.md' |
  xargs -0 shellcheck --external-sources
on_files '*.py' ':!*tests/*' -- mypy --strict --cache-dir .tools/mypy-cache

step "Clippy"
cargo clippy --locked --all-targets -- -D warnings
RUSTFLAGS="--cfg loom" cargo clippy --locked --all-targets --release --target-dir build/loom -- -D warnings

if [[ -x bench/lint ]]; then
  step "The benchmark's own lints"
  bench/lint
fi
