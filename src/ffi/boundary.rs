//! What every C function does on the way in and out.

use crate::{
    abi::*,
    error::{Error, Result, invalid},
    executor::{Executor, Shared, Ticket, Watcher},
    future,
    group::Group,
    os::sanitizer,
    sync::Arc,
    task::Task,
};
use std::{mem::ManuallyDrop, ptr};

#[inline(always)]
pub fn status_of(call: impl FnOnce() -> Result) -> tp_status_t {
    sanitizer::hidden(call).map_or_else(Error::report, |()| TP_OK)
}

/// For functions with no status.
#[inline(always)]
pub fn value_or<T>(neutral: T, call: impl FnOnce() -> Result<T>) -> T {
    sanitizer::hidden(call).inspect_err(|error| _ = error.report()).unwrap_or(neutral)
}

/// The caller's reference, which stays the caller's. A call that can run user code or block must clone it, as the
/// handle may be freed meanwhile.
pub type Borrowed<T> = ManuallyDrop<T>;

#[inline(always)]
unsafe fn borrow<T>(handle: *const T, name: &str, is_inherited: impl Fn(&Arc<T>) -> bool) -> Result<Borrowed<Arc<T>>> {
    if handle.is_null() {
        return Err(null(name));
    }
    // SAFETY: a valid handle came from `Arc::into_raw`, and this copy is never dropped.
    let borrowed = ManuallyDrop::new(unsafe { Arc::from_raw(handle) });
    if is_inherited(&borrowed) { Err(Error::Forked) } else { Ok(borrowed) }
}

#[inline(always)]
pub unsafe fn executor_of(pool: *const tp_executor_t) -> Result<Borrowed<Executor>> {
    // SAFETY: passed on to our caller.
    let shared = unsafe { borrow(pool.cast::<Shared>(), "pool", |shared| shared.is_inherited()) }?;
    Ok(ManuallyDrop::new(Executor(ManuallyDrop::into_inner(shared))))
}

#[inline(always)]
pub unsafe fn ticket_of(future: *const tp_future_t) -> Result<Borrowed<Arc<Ticket>>> {
    // SAFETY: passed on to our caller.
    unsafe { borrow(future.cast::<Ticket>(), "future", |ticket| ticket.executor().is_inherited()) }
}

#[inline(always)]
pub unsafe fn group_of(group: *const tp_group_t) -> Result<Borrowed<Arc<Group>>> {
    // SAFETY: passed on to our caller.
    unsafe { borrow(group.cast::<Group>(), "group", |group| group.executor().is_inherited()) }
}

/// Runs `call` with a reference of its own, so that it finishes safely if the pool is freed meanwhile.
pub unsafe fn with_executor(pool: *const tp_executor_t, call: impl FnOnce(&Executor) -> Result) -> tp_status_t {
    // SAFETY: passed on to our caller.
    status_of(|| call(&Executor::clone(&*unsafe { executor_of(pool) }?)))
}

#[inline(always)]
pub unsafe fn task_at(task: *const tp_task_t) -> Result<Task> {
    // SAFETY: passed on to our caller, who also vouches for the task's functions.
    unsafe { Task::from_c(*task.as_ref().ok_or_else(|| null("task"))?).map_err(invalid) }
}

/// Writes an output that may be NULL.
#[inline(always)]
pub unsafe fn put<T>(output: *mut T, value: T) {
    if !output.is_null() {
        // SAFETY: passed on to our caller.
        unsafe { output.write(value) };
    }
}

/// Fails if a pointer that is required is NULL.
#[inline(always)]
pub fn require<T>(pointer: *const T, name: &str) -> Result {
    if pointer.is_null() { Err(null(name)) } else { Ok(()) }
}

#[cold]
fn null(name: &str) -> Error {
    invalid(format_args!("{name} is NULL"))
}

#[inline(always)]
pub fn future_handle(ticket: &Arc<Ticket>) -> *mut tp_future_t {
    Arc::into_raw(future::of(ticket)).cast_mut().cast()
}

/// Writes the future, if one is wanted, before the task can start, and makes it NULL again after a refusal.
#[inline(always)]
pub unsafe fn submit_with_future(
    future: *mut *mut tp_future_t,
    ticket: Arc<Ticket>,
    submit: impl FnOnce(Arc<Ticket>) -> Result,
) -> Result {
    if future.is_null() {
        return submit(ticket);
    }
    let handle = future_handle(&ticket);
    // SAFETY: passed on to our caller.
    unsafe { future.write(handle) };
    // SAFETY: the task was refused, so the output is still there and the handle is still ours.
    submit(ticket).inspect_err(|_| unsafe {
        future.write(ptr::null_mut());
        drop(Arc::from_raw(handle.cast::<Ticket>()));
    })
}

/// Copies a struct to a caller whose version of it may be shorter or longer, zeroing what we do not know.
pub unsafe fn write_versioned<T>(output: *mut T, output_size: usize, value: &T) {
    // SAFETY: our caller vouches for `output_size` bytes, and no more of `value` is read than it has.
    unsafe {
        output.cast::<u8>().write_bytes(0, output_size);
        output.cast::<u8>().copy_from_nonoverlapping(ptr::from_ref(value).cast(), output_size.min(size_of::<T>()));
    }
}
