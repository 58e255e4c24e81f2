# shellcheck shell=bash
# Sourced by each packaging test, which then runs in an empty directory. CMakeLists.txt sets the upper-case variables.
set -euo pipefail

scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
cd "$scratch"
cp -R "$SOURCE_DIR/tests/packaging/consumer" .

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

expect_equal() {
  [[ $2 == "$3" ]] || fail "$1: expected '$3', got '$2'"
}

# expect_runs PROGRAM LIBRARY_DIR: it works, and loads the library from there or, given "", not at all.
expect_runs() {
  local output loaded
  output=$("$1")
  expect_equal "output of $1" "$output" "$VERSION 42"
  loaded=$(ldd "$1" | sed -n 's/.*libtp_executor.* => \(.*\) (0x.*/\1/p')
  if [[ -z $2 ]]; then
    expect_equal "library loaded by $1" "$loaded" ""
  else
    [[ $loaded -ef $2/libtp_executor.so.$VERSION ]] || fail "$1 loads '$loaded', not the library in $2"
  fi
}

# expect_consumers_run BUILD_DIR LIBRARY_DIR
expect_consumers_run() {
  "$CMAKE" --build "$1"
  expect_runs "$1/shared" "$2"
  expect_runs "$1/cpp" "$2"
  expect_runs "$1/static" ""
}

# The directory is lib, lib64 or lib/ARCH, depending on the distribution.
library_dir_in() {
  find "$1" -name libtp_executor.a -printf %h
}

expect_pkg_config_works() {
  local libraries shared static
  libraries=$(library_dir_in "$1")
  local -x PKG_CONFIG_LIBDIR=$libraries/pkgconfig PKG_CONFIG_PATH=
  expect_equal "pkg-config's version" "$(pkg-config --modversion tp_executor)" "$VERSION"

  # shellcheck disable=SC2162 # pkg-config escapes spaces with backslashes, which read must undo
  {
    read -a shared < <(pkg-config --cflags --libs tp_executor)
    read -a static < <(pkg-config --cflags --libs --static tp_executor)
  }
  cc consumer/main.c "${shared[@]}" -o shared
  LD_LIBRARY_PATH=$libraries expect_runs ./shared "$libraries"
  cc consumer/main.c "${static[@]/#-ltp_executor/-l:libtp_executor.a}" -o static
  expect_runs ./static ""
}

expect_prefix_works() {
  "$CMAKE" -S consumer -B consumer-build -DCMAKE_PREFIX_PATH="$1"
  expect_consumers_run consumer-build "$(library_dir_in "$1")"
  expect_pkg_config_works "$1"
}

# Makes a bare git repository of the source tree as it is now, committed or not.
snapshot_source() {
  git init --quiet --bare --initial-branch main "$1"
  mkdir -p "$1/info"
  echo "/$(realpath --relative-to "$SOURCE_DIR" "$BUILD_DIR")" >"$1/info/exclude"
  local -x GIT_DIR=$1 GIT_WORK_TREE=$SOURCE_DIR
  git add --all
  git -c user.name=test -c user.email=test@example.invalid -c commit.gpgSign=false commit --quiet --message snapshot
}

# Saves a new build tree from compiling the crate's dependencies again. The crate itself is still built afresh.
reuse_dependencies_in() {
  mkdir -p "$1/cargo"
  cp -a "$BUILT_CARGO_DIR"/{CACHEDIR.TAG,release} "$1/cargo"
  cargo clean --release --package tp_executor --manifest-path "$SOURCE_DIR/Cargo.toml" --target-dir "$1/cargo"
}
