use super::boundary::with_executor;
use crate::{abi::*, error::invalid, parallel_for, task::RangeCall};
use std::ffi::c_void;

/// Calls `body` on ranges that cover each index from `begin` up to `end` once, on the calling thread and on free
/// workers, and blocks until all have returned. Ranges are `grain` long; with 0 their length follows their measured
/// cost. It takes no queue place and meets no hook or policy, so it finishes on a saturated, paused or shut-down pool.
/// Each range has a failure code of its own, and on a worker is interrupted by `tp_shutdown_now`.
///
/// Returns `TP_OK`; `TP_FAILED` if a body called `tp_fail`, after which no range starts; `TP_NO_MEMORY`; or
/// `TP_INVALID_ARGUMENT` if `begin` exceeds `end`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_parallel_for(
    pool: *mut tp_executor_t,
    begin: usize,
    end: usize,
    grain: usize,
    body: tp_range_fn,
    arg: *mut c_void,
) -> tp_status_t {
    // SAFETY: the caller vouches for the handle and the function.
    unsafe {
        with_executor(pool, |executor| {
            if begin > end {
                return Err(invalid(format_args!("begin ({begin}) exceeds end ({end})")));
            }
            parallel_for::run(executor, begin..end, grain, RangeCall::new(body, arg)?)
        })
    }
}
