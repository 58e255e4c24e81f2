//! Failures, and each thread's last one in words. Nothing here allocates, so running out of memory can be reported.

use crate::abi::*;
use std::{
    cell::{Cell, RefCell},
    collections::TryReserveError,
    ffi::{CStr, c_char},
    fmt,
    io::Write,
};

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Error {
    Rejected = TP_REJECTED,
    ShutDown = TP_SHUT_DOWN,
    TimedOut = TP_TIMED_OUT,
    Cancelled = TP_CANCELLED,
    Failed = TP_FAILED,
    Interrupted = TP_INTERRUPTED,
    TooLate = TP_TOO_LATE,
    Empty = TP_EMPTY,
    /// Made only by [`invalid`], which records the words.
    InvalidArgument = TP_INVALID_ARGUMENT,
    NoThread = TP_NO_THREAD,
    NoMemory = TP_NO_MEMORY,
    WouldDeadlock = TP_WOULD_DEADLOCK,
    Forked = TP_FORKED,
}

thread_local! {
    static LAST: Cell<Option<Error>> = const { Cell::new(None) };
    static DETAIL: RefCell<[u8; 160]> = const { RefCell::new([0; 160]) };
}

#[cold]
pub fn invalid(why: impl fmt::Display) -> Error {
    DETAIL.with_borrow_mut(|detail| {
        detail.fill(0);
        let [text @ .., _terminator] = detail;
        // Too long a message is cut short.
        let _ = write!(&mut text[..], "{why}");
    });
    Error::InvalidArgument
}

impl Error {
    /// Makes this the thread's last failure.
    #[cold]
    pub fn report(self) -> tp_status_t {
        LAST.set(Some(self));
        self as tp_status_t
    }
}

pub fn last_in_words() -> *const c_char {
    match LAST.get() {
        None => c"".as_ptr(),
        Some(Error::InvalidArgument) => DETAIL.with(|detail| detail.as_ptr().cast_const().cast()),
        Some(error) => describe(error as tp_status_t).as_ptr(),
    }
}

pub fn describe(status: tp_status_t) -> &'static CStr {
    match status {
        TP_OK => c"ok",
        TP_REJECTED => c"rejected: the pool is saturated",
        TP_SHUT_DOWN => c"the pool is shut down",
        TP_TIMED_OUT => c"timed out",
        TP_CANCELLED => c"cancelled",
        TP_FAILED => c"a task failed",
        TP_INTERRUPTED => c"the task was interrupted",
        TP_TOO_LATE => c"too late: the task has started or is over",
        TP_EMPTY => c"empty: no outcome is ready or outstanding",
        TP_INVALID_ARGUMENT => c"invalid argument",
        TP_NO_THREAD => c"the system refused to start a thread",
        TP_NO_MEMORY => c"out of memory",
        TP_WOULD_DEADLOCK => c"would deadlock: the caller would wait for itself",
        TP_FORKED => c"the handle was inherited across fork",
        _ => c"unknown status",
    }
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::NoMemory
    }
}

impl From<triomphe::AllocError> for Error {
    fn from(_: triomphe::AllocError) -> Self {
        Self::NoMemory
    }
}
