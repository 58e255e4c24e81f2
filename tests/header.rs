//! The committed header must be what `build.rs` generates.

use std::{env, fs};

#[test]
fn committed_header_is_current() {
    let generated = include_str!(concat!(env!("OUT_DIR"), "/tp_executor.h"));
    let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/include/tp_executor.h");
    if env::var_os("TP_UPDATE_HEADER").is_some() {
        fs::write(committed, generated).unwrap();
    }
    assert!(
        fs::read_to_string(committed).unwrap() == generated,
        "include/tp_executor.h has drifted; run `TP_UPDATE_HEADER=1 cargo test --test header`"
    );
}
