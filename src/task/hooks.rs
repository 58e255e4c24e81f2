use super::{Opaque, Task};
use crate::{abi::*, error::Error, os::sanitizer::visible};
use std::ffi::c_void;

/// A function that is shown tasks. It does nothing if the user gave NULL.
#[derive(Clone, Copy)]
pub struct TaskCallback {
    function: tp_task_hook_fn,
    user: Opaque,
}

impl TaskCallback {
    pub const NONE: Self = Self { function: None, user: Opaque(std::ptr::null_mut()) };

    /// # Safety
    /// `function` must be safe to call with any task and `user`.
    pub unsafe fn new(function: tp_task_hook_fn, user: *mut c_void) -> Self {
        Self { function, user: Opaque(user) }
    }

    pub fn is_set(&self) -> bool {
        self.function.is_some()
    }

    #[inline]
    pub fn call(&self, task: Task) {
        if let Some(function) = self.function {
            // SAFETY: vouched for in `new`.
            visible(|| unsafe { function(&task.to_c(), self.user.0) });
        }
    }
}

/// A pool's hooks. Calling one that is not set does nothing.
pub struct Hooks {
    pub on_discard: TaskCallback,
    user: Opaque,
    before_task: tp_task_hook_fn,
    after_task: tp_after_task_fn,
    on_reject: tp_reject_fn,
    on_thread_start: tp_thread_hook_fn,
    on_thread_stop: tp_thread_hook_fn,
    on_terminated: tp_terminated_fn,
}

impl Hooks {
    /// # Safety
    /// Each hook must be safe to call with `config.user`, on any thread, for as long as the API says it may be.
    pub unsafe fn new(config: &tp_config_t) -> Self {
        let user = Opaque(config.user);
        Self {
            on_discard: TaskCallback { function: config.on_discard, user },
            user,
            before_task: config.before_task,
            after_task: config.after_task,
            on_reject: config.on_reject,
            on_thread_start: config.on_thread_start,
            on_thread_stop: config.on_thread_stop,
            on_terminated: config.on_terminated,
        }
    }

    #[inline]
    pub fn surround_tasks(&self) -> bool {
        self.before_task.is_some() || self.after_task.is_some()
    }

    pub fn has_on_reject(&self) -> bool {
        self.on_reject.is_some()
    }

    pub fn has_on_thread_start(&self) -> bool {
        self.on_thread_start.is_some()
    }

    /// Calls the task hooks on either side of `run`, which returns the task's code.
    #[inline(always)]
    pub fn around(&self, task: Task, run: impl FnOnce() -> i32) -> i32 {
        let task = &task.to_c();
        if let Some(hook) = self.before_task {
            // SAFETY: vouched for in `new`.
            visible(|| unsafe { hook(task, self.user.0) });
        }
        let code = run();
        if let Some(hook) = self.after_task {
            // SAFETY: vouched for in `new`.
            visible(|| unsafe { hook(task, code, self.user.0) });
        }
        code
    }

    pub fn on_reject(&self, pool: *mut tp_executor_t, task: Task, why: Error) -> tp_policy_t {
        self.on_reject.map_or(TP_POLICY_DEFAULT, |hook| {
            // SAFETY: vouched for in `new`.
            visible(|| unsafe { hook(pool, &task.to_c(), why as tp_status_t, self.user.0) })
        })
    }

    pub fn on_thread_start(&self, worker: u32) {
        self.call_thread_hook(self.on_thread_start, worker);
    }

    pub fn on_thread_stop(&self, worker: u32) {
        self.call_thread_hook(self.on_thread_stop, worker);
    }

    fn call_thread_hook(&self, hook: tp_thread_hook_fn, worker: u32) {
        if let Some(hook) = hook {
            // SAFETY: vouched for in `new`.
            visible(|| unsafe { hook(worker, self.user.0) });
        }
    }

    pub fn on_terminated(&self) {
        if let Some(hook) = self.on_terminated {
            // SAFETY: vouched for in `new`.
            visible(|| unsafe { hook(self.user.0) });
        }
    }
}
