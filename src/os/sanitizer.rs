//! Lets a program built with ThreadSanitizer use this uninstrumented library.
//!
//! The sanitizer cannot see the library's locks, yet it does see its calls to `malloc` and `memcpy`. So the library
//! hides all its own accesses and announces exactly the orderings that it promises. Announcing its locks instead would
//! order unrelated tasks, and mask real races between them.

use std::{
    ffi::{c_char, c_int, c_void},
    ptr,
};

#[repr(C)]
struct Runtime {
    acquire: Edge,
    release: Edge,
    hide: Switch,
    show: Switch,
}

/// Each takes a source file and line, for messages.
type Edge = Option<extern "C" fn(*const c_char, c_int, *const c_void)>;
type Switch = Option<extern "C" fn(*const c_char, c_int)>;

// Weak references, which stable Rust cannot spell: each is null unless the program has the sanitizer's runtime. Not
// `__tsan_acquire` and `__tsan_release`, which Go's race detector defines with other parameters.
std::arch::global_asm!(
    ".weak AnnotateHappensAfter, AnnotateHappensBefore, AnnotateIgnoreWritesBegin, AnnotateIgnoreWritesEnd",
    ".pushsection .data.rel.ro.tp_sanitizer_runtime, \"aw\"",
    ".balign 8",
    ".globl tp_sanitizer_runtime",
    ".hidden tp_sanitizer_runtime",
    "tp_sanitizer_runtime:",
    ".dc.a AnnotateHappensAfter, AnnotateHappensBefore, AnnotateIgnoreWritesBegin, AnnotateIgnoreWritesEnd",
    ".popsection",
);

// SAFETY: the table above has this layout and never changes. Its functions use their arguments only as labels.
unsafe extern "C" {
    safe static tp_sanitizer_runtime: Runtime;
}

#[inline]
pub fn is_present() -> bool {
    tp_sanitizer_runtime.hide.is_some()
}

/// Announces that what this thread has done comes before any later [`acquire`] of the same place.
#[inline]
pub fn release<T>(place: &T) {
    if let Some(release) = tp_sanitizer_runtime.release {
        release(c"".as_ptr(), 0, ptr::from_ref(place).cast());
    }
}

#[inline]
pub fn acquire<T>(place: &T) {
    if let Some(acquire) = tp_sanitizer_runtime.acquire {
        acquire(c"".as_ptr(), 0, ptr::from_ref(place).cast());
    }
}

/// Wraps every way into the library.
#[inline(always)]
pub fn hidden<R>(library_code: impl FnOnce() -> R) -> R {
    between(tp_sanitizer_runtime.hide, library_code, &tp_sanitizer_runtime.show)
}

/// Wraps every call out to the user's code.
#[inline(always)]
pub fn visible<R>(user_code: impl FnOnce() -> R) -> R {
    between(tp_sanitizer_runtime.show, user_code, &tp_sanitizer_runtime.hide)
}

#[inline(always)]
fn between<R>(before: Switch, code: impl FnOnce() -> R, after: &Switch) -> R {
    if let Some(switch) = before {
        switch(c"".as_ptr(), 0);
    }
    let result = code();
    if let Some(switch) = after {
        switch(c"".as_ptr(), 0);
    }
    result
}
