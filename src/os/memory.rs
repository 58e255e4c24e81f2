//! Advice to the kernel and the processor. It is only advice, so failure is ignored.

use std::{ffi::c_int, hint, mem::MaybeUninit};

pub const CACHE_LINE: usize = 64;

/// Whether a few small allocations would succeed now. For use before those, in other crates, that abort on failure.
pub fn has_headroom() -> bool {
    let mut probe = Vec::<u8>::new();
    let reserved = probe.try_reserve(32 << 10).is_ok();
    hint::black_box(probe);
    reserved
}

macro_rules! prefetch {
    ($name:ident, $x86_64:literal, $aarch64:literal) => {
        /// Starts to fetch the cache line `bytes` beyond `base`, which need not be part of any object.
        #[inline(always)]
        pub fn $name<T>(base: *const T, bytes: usize) {
            let _address = base.addr().wrapping_add(bytes);
            // SAFETY: a prefetch changes nothing and never faults.
            unsafe {
                #[cfg(target_arch = "x86_64")]
                std::arch::asm!($x86_64, in(reg) _address, options(nomem, nostack, preserves_flags));
                #[cfg(target_arch = "aarch64")]
                std::arch::asm!($aarch64, in(reg) _address, options(nomem, nostack, preserves_flags));
            }
        }
    };
}
prefetch!(prefetch_to_read, "prefetcht0 [{}]", "prfm pldl1keep, [{}]");
prefetch!(prefetch_to_write, "prefetchw [{}]", "prfm pstl1keep, [{}]");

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
