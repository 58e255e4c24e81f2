//! Advice about large buffers. It is only advice, so failure is ignored.

use std::{ffi::c_int, mem::MaybeUninit};

/// Maps the buffer's pages in one system call, where touching them would fault on each.
pub fn populate<T>(buffer: &mut [MaybeUninit<T>]) {
    advise(buffer, libc::MADV_POPULATE_WRITE);
}

/// Gives the buffer's pages back to the system, which `free` does only for the top of its heap.
pub fn release<T>(buffer: &mut [MaybeUninit<T>]) {
    advise(buffer, libc::MADV_DONTNEED);
}

fn advise<T>(buffer: &mut [MaybeUninit<T>], advice: c_int) {
    // SAFETY: no pointers are involved.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    let bytes = buffer.as_mut_ptr_range();
    let (start, end) = (bytes.start.addr().next_multiple_of(page), bytes.end.addr() / page * page);
    if start < end {
        // SAFETY: these whole pages lie inside a buffer that is ours alone and whose contents mean nothing.
        unsafe { libc::madvise(bytes.start.with_addr(start).cast(), end - start, advice) };
    }
}
