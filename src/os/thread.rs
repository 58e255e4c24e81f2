//! Threads, straight from pthreads: `std::thread` cannot set affinity, and aborts when memory runs out.

use super::sanitizer;
use crate::error::{Error, Result};
use std::{
    ffi::c_void,
    io::Write,
    mem::{self, ManuallyDrop, MaybeUninit},
    ptr,
};
use triomphe::Arc;

/// Room for 8,192 CPUs, the most that Linux supports.
type CpuMask = [libc::cpu_set_t; 8];

/// What a pool's threads inherit from the thread that made the pool, whichever thread starts them.
pub struct ThreadTemplate {
    signals: libc::sigset_t,
    cpus: Option<CpuMask>,
    stack_size: usize,
}

impl ThreadTemplate {
    pub fn like_this_thread(stack_size: usize) -> Self {
        // SAFETY: both sets are plain bits, for which zero is valid, and each call is given its set's true size.
        unsafe {
            let (mut signals, mut cpus): (libc::sigset_t, CpuMask) = mem::zeroed();
            libc::pthread_sigmask(libc::SIG_BLOCK, ptr::null(), &mut signals);
            let known = libc::sched_getaffinity(0, size_of::<CpuMask>(), cpus.as_mut_ptr()) == 0;
            Self { signals, cpus: known.then_some(cpus), stack_size: stack_size.max(libc::PTHREAD_STACK_MIN) }
        }
    }

    /// How many CPUs the threads may run on.
    pub fn cpu_count(&self) -> u32 {
        // SAFETY: counts the bits of a valid set.
        let count = |set| unsafe { libc::CPU_COUNT(set) } as u32;
        self.cpus.as_ref().map_or(u32::MAX, |cpus| cpus.iter().map(count).sum())
    }

    /// Starts a thread, which is given its own handle. On failure `main` is dropped.
    pub fn spawn<F: FnOnce(Joinable) + Send + 'static>(&self, main: F) -> Result {
        let start = Arc::into_raw(Arc::try_new(Start { signals: self.signals, main })?);
        let create = |cpus| self.create(cpus, Start::<F>::enter, start.cast_mut().cast());
        let error = match create(self.cpus.as_ref()) {
            // Every CPU of the mask has since been taken from the process.
            libc::EINVAL => create(None),
            error => error,
        };
        if error != 0 {
            // SAFETY: no thread started, so the reference is still ours.
            drop(unsafe { Arc::from_raw(start) });
            return Err(Error::NoThread);
        }
        Ok(())
    }

    fn create(
        &self,
        cpus: Option<&CpuMask>,
        enter: extern "C" fn(*mut c_void) -> *mut c_void,
        arg: *mut c_void,
    ) -> i32 {
        let mut attributes = MaybeUninit::uninit();
        let (mut all_signals, mut own_signals) = (self.signals, self.signals);
        let mut thread = MaybeUninit::uninit();
        // SAFETY: every pointer is to a live local, and the attributes are used only between their init and destroy.
        unsafe {
            let attributes = attributes.as_mut_ptr();
            libc::pthread_attr_init(attributes);
            let mut error = libc::pthread_attr_setstacksize(attributes, self.stack_size);
            if let (0, Some(cpus)) = (error, cpus) {
                error = libc::pthread_attr_setaffinity_np(attributes, size_of::<CpuMask>(), cpus.as_ptr());
            }
            if error == 0 {
                // The thread is born with our mask, so no signal may reach it until it has set its own.
                libc::sigfillset(&mut all_signals);
                libc::pthread_sigmask(libc::SIG_SETMASK, &all_signals, &mut own_signals);
                error = libc::pthread_create(thread.as_mut_ptr(), attributes, enter, arg);
                libc::pthread_sigmask(libc::SIG_SETMASK, &own_signals, ptr::null_mut());
            }
            libc::pthread_attr_destroy(attributes);
            error
        }
    }
}

struct Start<F> {
    signals: libc::sigset_t,
    main: F,
}

impl<F: FnOnce(Joinable)> Start<F> {
    extern "C" fn enter(start: *mut c_void) -> *mut c_void {
        sanitizer::hidden(|| {
            // SAFETY: `spawn` passed this thread the only reference.
            let start = Arc::try_unwrap(unsafe { Arc::from_raw(start.cast::<Self>()) });
            let Ok(Self { signals, main }) = start else { unreachable!() };
            // SAFETY: the set is valid, and this is the only handle ever made for this thread.
            main(unsafe {
                libc::pthread_sigmask(libc::SIG_SETMASK, &signals, ptr::null_mut());
                Joinable(libc::pthread_self())
            });
        });
        ptr::null_mut()
    }
}

/// The one handle of a thread. Dropping it detaches the thread.
pub struct Joinable(libc::pthread_t);

impl Joinable {
    pub fn join(self) {
        // SAFETY: the thread has been neither joined nor detached, as either consumes the handle.
        unsafe { libc::pthread_join(ManuallyDrop::new(self).0, ptr::null_mut()) };
    }

    /// Gives the handle back if the thread has not ended yet.
    pub fn try_join(self) -> Option<Self> {
        let handle = ManuallyDrop::new(self);
        // SAFETY: as in `join`.
        let error = unsafe { libc::pthread_tryjoin_np(handle.0, ptr::null_mut()) };
        (error != 0).then(|| ManuallyDrop::into_inner(handle))
    }
}

impl Drop for Joinable {
    fn drop(&mut self) {
        // SAFETY: as in `join`.
        unsafe { libc::pthread_detach(self.0) };
    }
}

/// Names this thread `PREFIX-SUFFIX`, cutting the prefix between characters to fit the kernel's 15 bytes.
pub fn name_this_thread(prefix: &[u8], suffix: impl std::fmt::Display) {
    let mut ending = [0; 8];
    let mut unused = &mut ending[..];
    let _ = write!(unused, "-{suffix}");
    let ending_len = 8 - unused.len();

    let mut kept = prefix.len().min(15 - ending_len);
    let continues_a_character = |byte: &u8| byte & 0xc0 == 0x80;
    while kept > 0 && prefix.get(kept).is_some_and(continues_a_character) {
        kept -= 1;
    }
    let mut name = [0u8; 16];
    name[..kept].copy_from_slice(&prefix[..kept]);
    name[kept..][..ending_len].copy_from_slice(&ending[..ending_len]);
    // SAFETY: the last byte of `name` is still its terminator.
    unsafe { libc::prctl(libc::PR_SET_NAME, name.as_ptr()) };
}
