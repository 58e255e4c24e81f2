use std::{
    fs::File,
    io::{self, Read, Write},
    os::fd::{AsRawFd, FromRawFd, RawFd},
};

/// A close-on-exec descriptor that is readable between `raise` and `lower`.
pub struct ReadyFlag(File);

impl ReadyFlag {
    pub fn new(raised: bool) -> io::Result<Self> {
        // SAFETY: no pointers are involved.
        let fd = unsafe { libc::eventfd(raised.into(), libc::EFD_CLOEXEC | libc::EFD_NONBLOCK) };
        if fd < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the descriptor is new, so nothing else owns it.
        Ok(Self(unsafe { File::from_raw_fd(fd) }))
    }

    pub fn raise(&self) {
        // Fails only when the counter is full, which is readable too.
        let _ = (&self.0).write(&1u64.to_ne_bytes());
    }

    pub fn lower(&self) {
        // Fails only when it is already lowered.
        let _ = (&self.0).read(&mut [0; 8]);
    }

    pub fn fd(&self) -> RawFd {
        self.0.as_raw_fd()
    }
}
