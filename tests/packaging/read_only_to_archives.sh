#!/usr/bin/env bash
# A packager's build: from a read-only source tree to a tarball and a .deb, each of which works once unpacked.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

snapshot_source "$scratch/repository.git"
git clone --quiet repository.git source
rm -rf source/.git
chmod -R a-w source

# Permissions do not stop root, so look for writes as well.
list_source() {
  find source -printf '%p %C@\n'
}
list_source >before

"$CMAKE" -S source -B build -DTP_BUILD_TESTS=OFF
reuse_dependencies_in "$scratch/build"
"$CMAKE" --build build
(cd build && "$CPACK")
list_source | diff before -

mkdir from-tarball
tar -xzf build/tp_executor-"$VERSION"-*.tar.gz -C from-tarball --strip-components 1
expect_prefix_works "$scratch/from-tarball"

deb=(build/libtp-executor-dev_"$VERSION"_*.deb)
[[ $(dpkg-deb --field "${deb[0]}" Depends) == *libc6* ]] || fail "the .deb does not depend on the C library"
dpkg-deb --extract "${deb[0]}" from-deb
expect_pkg_config_works "$scratch/from-deb/usr"
