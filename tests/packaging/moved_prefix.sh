#!/usr/bin/env bash
# An installed prefix holds exactly what it should, and works after it has been moved.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

"$CMAKE" --install "$BUILD_DIR" --prefix "$scratch/installed"
prefix="$scratch/moved prefix"
mv installed "$prefix"

diff -r "$SOURCE_DIR/include" "$prefix/include"
find "$prefix" -name include -prune -o -type f -printf '%f\n' -o -type l -printf '%f -> %l\n' | LC_ALL=C sort >listing
diff listing - <<END
LICENSE-APACHE
LICENSE-MIT
libtp_executor.a
libtp_executor.so -> libtp_executor.so.0
libtp_executor.so.0 -> libtp_executor.so.$VERSION
libtp_executor.so.$VERSION
tp_executor-config-version.cmake
tp_executor-config.cmake
tp_executor-targets.cmake
tp_executor.pc
END
if grep -rIF -e "$SOURCE_DIR" -e "$BUILD_DIR" -e "$scratch" "$prefix"; then
  fail "an installed file names a directory of the machine that built it"
fi

expect_prefix_works "$prefix"
