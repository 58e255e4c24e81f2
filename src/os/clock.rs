use crate::abi::TP_SECOND;

/// Nanoseconds on the monotonic clock.
pub fn now() -> u64 {
    let mut time = timespec(0);
    // SAFETY: `time` is a valid place for the result.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec as u64 * TP_SECOND + time.tv_nsec as u64
}

/// Whether a reading is above every one that happened before it, on any CPU. A clock that only counts ticks is not.
pub fn clock_tells_order() -> bool {
    let mut step = timespec(TP_SECOND);
    // SAFETY: `step` is a valid place for the result.
    unsafe { libc::clock_getres(libc::CLOCK_MONOTONIC, &mut step) };
    (step.tv_sec, step.tv_nsec) == (0, 1)
}

pub(super) fn timespec(ns: u64) -> libc::timespec {
    libc::timespec { tv_sec: (ns / TP_SECOND).try_into().unwrap_or(libc::time_t::MAX), tv_nsec: (ns % TP_SECOND) as _ }
}
