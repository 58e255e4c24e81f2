use super::boundary::{require, value_or, write_versioned};
use crate::{
    abi::*,
    config::{Config, DEFAULT_KEEP_ALIVE_NS, DEFAULT_SPIN_NS, DEFAULT_STACK_SIZE, Limits},
    error::{Result, invalid},
    task::Hooks,
};
use std::{
    ffi::CStr,
    mem::{MaybeUninit, offset_of},
    ptr, slice,
};

const DEFAULT_NAME: &CStr = c"tp";
/// A larger `struct_size` is taken for uninitialised memory, not for a future version.
const LARGEST_STRUCT: usize = 4096;

/// Fills `config` with the defaults. Pass `sizeof *config`. A config from an older header gets defaults for the fields
/// that it lacks; one from a newer header must leave the extra fields zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tp_config_init(config: *mut tp_config_t, struct_size: usize) {
    value_or((), || {
        require(config, "config")?;
        // SAFETY: the caller vouches for `struct_size` bytes.
        unsafe { write_versioned(config, struct_size, &tp_config_t { struct_size, ..defaults() }) };
        Ok(())
    });
}

fn defaults() -> tp_config_t {
    tp_config_t {
        struct_size: size_of::<tp_config_t>(),
        core_threads: TP_AUTO,
        max_threads: TP_AUTO,
        queue_capacity: TP_UNBOUNDED,
        keep_alive_ns: DEFAULT_KEEP_ALIVE_NS,
        core_timeout: false,
        timing: false,
        growth: TP_GROWTH_QUEUE_FIRST,
        policy: TP_POLICY_ABORT,
        spin_ns: DEFAULT_SPIN_NS,
        name: DEFAULT_NAME.as_ptr(),
        stack_size: DEFAULT_STACK_SIZE,
        user: ptr::null_mut(),
        on_reject: None,
        on_discard: None,
        on_thread_start: None,
        on_thread_stop: None,
        before_task: None,
        after_task: None,
        on_terminated: None,
    }
}

pub(super) unsafe fn read(config: *const tp_config_t) -> Result<(Config, Limits)> {
    // SAFETY: our caller vouches for the config, for the string that it names, and for its hooks.
    unsafe {
        let config = if config.is_null() { defaults() } else { copy_versioned(config.cast())? };
        let name = if config.name.is_null() { DEFAULT_NAME } else { CStr::from_ptr(config.name) };
        Ok((Config::new(&config, name.to_bytes(), Hooks::new(&config)), Limits::new(&config)?))
    }
}

unsafe fn copy_versioned(given: *const u8) -> Result<tp_config_t> {
    // SAFETY: every version of the struct begins with its size.
    let size = unsafe { given.cast::<usize>().read() };
    if !(size_of::<usize>()..=LARGEST_STRUCT).contains(&size) {
        return Err(invalid(format_args!("struct_size is {size}: call tp_config_init(&config, sizeof config) first")));
    }
    let known = size.min(size_of::<tp_config_t>());
    // SAFETY: the caller vouches for `size` bytes.
    if unsafe { slice::from_raw_parts(given.add(known), size - known) }.iter().any(|&byte| byte != 0) {
        return Err(invalid("the config sets fields that this version of the library does not have"));
    }

    let mut config = MaybeUninit::new(defaults());
    let bytes = config.as_mut_ptr().cast::<u8>();
    // SAFETY: whole fields are copied over valid defaults, and the only ones with invalid values are then normalised.
    unsafe {
        bytes.copy_from_nonoverlapping(given, whole_fields_within(known));
        for flag in [offset_of!(tp_config_t, core_timeout), offset_of!(tp_config_t, timing)] {
            *bytes.add(flag) = u8::from(*bytes.add(flag) != 0);
        }
        Ok(config.assume_init())
    }
}

/// Rounds a size down so that it splits no field.
fn whole_fields_within(size: usize) -> usize {
    let narrow_fields = [
        offset_of!(tp_config_t, max_threads),
        offset_of!(tp_config_t, timing),
        offset_of!(tp_config_t, timing) + 1,
        offset_of!(tp_config_t, growth),
    ];
    let boundaries = narrow_fields.into_iter().chain([offset_of!(tp_config_t, policy) + size_of::<tp_policy_t>()]);
    boundaries.filter(|&end| end <= size).fold(size - size % size_of::<usize>(), usize::max)
}
