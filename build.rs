//! Generates the C header into `OUT_DIR` and sets the shared library's link options.

use std::{env, error::Error, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/abi");
    println!("cargo::rerun-if-changed=src/ffi");
    println!("cargo::rerun-if-changed=cbindgen.toml");

    let mut config = cbindgen::Config::from_file("cbindgen.toml")?;
    let preamble = config.after_includes.get_or_insert_default();
    for part in ["MAJOR", "MINOR", "PATCH"] {
        let number = env::var(format!("CARGO_PKG_VERSION_{part}"))?;
        preamble.push_str(&format!("\n#define TP_VERSION_{part} {number}"));
    }
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/abi/mod.rs")
        .with_src("src/ffi/mod.rs")
        .generate()?
        .write_to_file(Path::new(&env::var("OUT_DIR")?).join("tp_executor.h"));

    let major = env::var("CARGO_PKG_VERSION_MAJOR")?;
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libtp_executor.so.{major}");
    // A pool that frees itself still has a thread in this code, and parking_lot leaves thread-local destructors.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    Ok(())
}
