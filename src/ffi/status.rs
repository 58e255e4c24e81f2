use crate::{abi::*, error};
use std::ffi::c_char;

/// A status in words. The text is static, and never NULL.
#[unsafe(no_mangle)]
pub extern "C" fn tp_status_str(status: tp_status_t) -> *const c_char {
    error::describe(status).as_ptr()
}

/// This thread's last failure in words, or "". Valid until this thread's next call; a success does not clear it.
#[unsafe(no_mangle)]
pub extern "C" fn tp_last_error() -> *const c_char {
    error::last_in_words()
}

/// The library's version, as "MAJOR.MINOR.PATCH".
#[unsafe(no_mangle)]
pub extern "C" fn tp_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
