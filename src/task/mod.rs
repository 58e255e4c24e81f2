//! The user's functions, and the only calls to them. Whoever builds one of these types vouches for its pointers, so the
//! rest of the library can call them in safe code.

mod batch;
mod hooks;
mod scope;

pub use self::{
    batch::Batch,
    hooks::{Hooks, TaskCallback},
    scope::{Scope, Scoped},
};
use crate::{
    abi::*,
    error::{Result, invalid},
    os::sanitizer,
};
use std::{ffi::c_void, ops::Range};

type Function = unsafe extern "C-unwind" fn(*mut c_void);

/// A pointer that the library only carries.
#[derive(Clone, Copy)]
pub struct Opaque(pub *mut c_void);

// SAFETY: it is never read through here, and the API says that it is passed to other threads.
unsafe impl Send for Opaque {}
// SAFETY: as for `Send`.
unsafe impl Sync for Opaque {}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Low,
    #[default]
    Normal,
    High,
}

impl Priority {
    pub const ASCENDING: [Self; 3] = [Self::Low, Self::Normal, Self::High];
}

/// A task's three pointers: all that the queue stores.
#[derive(Clone, Copy)]
pub struct Call {
    run: Function,
    arg: Opaque,
    discard: Option<Function>,
}

impl Call {
    /// # Safety
    /// `run` and `discard` must be safe to call with `arg`, on any thread, in the ways that the API promises.
    #[inline]
    pub unsafe fn new(run: Function, arg: *mut c_void, discard: tp_task_fn) -> Self {
        Self { run, arg: Opaque(arg), discard }
    }

    #[inline]
    pub fn run(&self) {
        // SAFETY: vouched for in `new`.
        sanitizer::visible(|| unsafe { (self.run)(self.arg.0) });
    }

    #[inline]
    pub fn has_discard(&self) -> bool {
        self.discard.is_some()
    }

    pub fn discard(&self) {
        if let Some(discard) = self.discard {
            // SAFETY: vouched for in `new`.
            sanitizer::visible(|| unsafe { discard(self.arg.0) });
        }
    }

    #[inline]
    pub fn arg(&self) -> Opaque {
        self.arg
    }

    #[inline]
    pub fn functions(&self) -> Functions {
        Functions { run: self.run, discard: self.discard }
    }
}

/// A call without its `arg`, so that the queue can share it between neighbours.
#[derive(Clone, Copy)]
pub struct Functions {
    run: Function,
    discard: Option<Function>,
}

impl Functions {
    /// `arg` must have come from a call with equal functions, which is what vouches for the pair.
    #[inline]
    pub fn rejoin(self, arg: Opaque) -> Call {
        Call { run: self.run, arg, discard: self.discard }
    }
}

impl PartialEq for Functions {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.run as usize == other.run as usize && address(self.discard) == address(other.discard)
    }
}

#[inline]
fn address(function: Option<Function>) -> usize {
    function.map_or(0, |function| function as usize)
}

#[derive(Clone, Copy)]
pub struct Task {
    pub call: Call,
    pub priority: Priority,
}

impl Task {
    /// The error says what is wrong.
    ///
    /// # Safety
    /// As for [`Call::new`].
    #[inline(always)]
    pub unsafe fn from_c(task: tp_task_t) -> Result<Self, &'static str> {
        let run = task.run.ok_or("the task's run is NULL")?;
        let priority = match task.priority {
            TP_PRIORITY_LOW => Priority::Low,
            TP_PRIORITY_NORMAL => Priority::Normal,
            TP_PRIORITY_HIGH => Priority::High,
            _ => return Err("the task's priority must be TP_PRIORITY_LOW, TP_PRIORITY_NORMAL or TP_PRIORITY_HIGH"),
        };
        if task.flags != 0 {
            return Err("the task's flags must be 0");
        }
        // SAFETY: passed on to our caller.
        Ok(Self { call: unsafe { Call::new(run, task.arg, task.discard) }, priority })
    }

    fn to_c(self) -> tp_task_t {
        let Call { run, arg, discard } = self.call;
        tp_task_t { run: Some(run), arg: arg.0, discard, priority: self.priority as i32 + TP_PRIORITY_LOW, flags: 0 }
    }
}

/// The body of a parallel loop.
pub struct RangeCall {
    body: unsafe extern "C-unwind" fn(usize, usize, *mut c_void),
    arg: Opaque,
}

impl RangeCall {
    /// # Safety
    /// `body` must be safe to call with `arg` on several threads at once, until the loop returns.
    pub unsafe fn new(body: tp_range_fn, arg: *mut c_void) -> Result<Self> {
        Ok(Self { body: body.ok_or_else(|| invalid("body is NULL"))?, arg: Opaque(arg) })
    }

    pub fn run(&self, range: Range<usize>) {
        // SAFETY: vouched for in `new`.
        sanitizer::visible(|| unsafe { (self.body)(range.start, range.end, self.arg.0) });
    }
}
