#!/usr/bin/env bash
# As a subproject fetched from git, the library builds, and adds no examples, tests or install rules.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

snapshot_source "$scratch/repository.git"
subproject=$scratch/build/_deps/tp_executor-build
"$CMAKE" -S consumer -B build -DTP_REPOSITORY="file://$scratch/repository.git"
reuse_dependencies_in "$subproject"
expect_consumers_run build "$subproject/lib"

expect_equal "the subproject's directories" "$(find "$subproject" -mindepth 1 -maxdepth 1 -type d -printf '%f\n' |
  LC_ALL=C sort | xargs)" "CMakeFiles cargo lib pkgconfig"
expect_equal "the subproject's tests" "$(find "$subproject" -name CTestTestfile.cmake -exec grep -l add_test {} +)" ""
"$CMAKE" --install build --prefix "$scratch/installed"
[[ ! -e installed ]] || fail "the subproject installed files"
