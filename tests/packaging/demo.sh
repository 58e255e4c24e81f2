#!/usr/bin/env bash
# The README's first command works from any directory.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

CARGO_TARGET_DIR=$BUILT_CARGO_DIR "$SOURCE_DIR/scripts/demo" consumer >output
diff <(cksum consumer/* | sort) <(sort output)
