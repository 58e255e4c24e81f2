#!/usr/bin/env bash
# The crate builds from what cargo would publish, and that includes the header.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

project=(--manifest-path "$SOURCE_DIR/Cargo.toml" --target-dir "$BUILT_CARGO_DIR")
status=0
cargo package --locked --allow-dirty "${project[@]}" || status=$?
# Cargo could take what it has just built from the packaged copy for a build of the checkout.
cargo clean --profile dev --package tp_executor "${project[@]}"
expect_equal "cargo package's exit status" "$status" 0

tar -xzf "$BUILT_CARGO_DIR/package/tp_executor-$VERSION.crate" --strip-components 1
cmp include/tp_executor.h "$SOURCE_DIR/include/tp_executor.h"
