//! A pool's settings, and what makes them valid.

use crate::{
    abi::*,
    error::{Result, invalid},
    task::Hooks,
};
use std::thread;

pub const DEFAULT_KEEP_ALIVE_NS: u64 = 60 * TP_SECOND;
pub const DEFAULT_SPIN_NS: u64 = 20 * TP_MICROSECOND;
pub const DEFAULT_STACK_SIZE: usize = 8 << 20;
const LEAST_STACK_SIZE: usize = 64 << 10;

/// The settings that are fixed for a pool's life.
pub struct Config {
    pub hooks: Hooks,
    pub timing: bool,
    pub spin_ns: u64,
    pub stack_size: usize,
    /// One byte more than a thread's name holds, to tell whether a cut splits a character.
    name: [u8; 16],
    name_len: usize,
}

impl Config {
    pub fn new(config: &tp_config_t, full_name: &[u8], hooks: Hooks) -> Self {
        let mut name = [0; 16];
        let name_len = full_name.len().min(name.len());
        name[..name_len].copy_from_slice(&full_name[..name_len]);
        let stack_size = match config.stack_size {
            0 => DEFAULT_STACK_SIZE,
            size => size.max(LEAST_STACK_SIZE),
        };
        Self { hooks, timing: config.timing, spin_ns: config.spin_ns, stack_size, name, name_len }
    }

    pub fn name(&self) -> &[u8] {
        &self.name[..self.name_len]
    }
}

/// The settings that decide admission and how long threads live. Most can change while the pool runs.
#[derive(Clone, Copy)]
pub struct Limits {
    pub sizes: Sizes,
    pub capacity: u64,
    pub keep_alive_ns: u64,
    pub core_timeout: bool,
    pub threads_first: bool,
    pub policy: Policy,
}

impl Limits {
    pub fn new(config: &tp_config_t) -> Result<Self> {
        let threads_first = match config.growth {
            TP_GROWTH_QUEUE_FIRST => false,
            TP_GROWTH_THREADS_FIRST => true,
            other => return Err(invalid(format_args!("growth ({other}) is not a TP_GROWTH_ value"))),
        };
        let limits = Self {
            sizes: Sizes::new(config.core_threads, config.max_threads)?,
            capacity: config.queue_capacity,
            keep_alive_ns: config.keep_alive_ns,
            core_timeout: config.core_timeout,
            threads_first,
            policy: Policy::for_pool(config.policy)?,
        };
        limits.checked()
    }

    pub fn checked(self) -> Result<Self> {
        if self.core_timeout && self.keep_alive_ns == 0 {
            return Err(invalid("core_timeout needs a keep_alive_ns above 0"));
        }
        Ok(self)
    }

    /// Whether the pool grows to its maximum before any task waits.
    pub fn grows_eagerly(&self) -> bool {
        self.threads_first || self.capacity == 0
    }
}

#[derive(Clone, Copy)]
pub struct Sizes {
    pub core: u32,
    pub max: u32,
}

impl Sizes {
    pub fn new(core: u32, max: u32) -> Result<Self> {
        for (name, count) in [("core_threads", core), ("max_threads", max)] {
            if count != TP_AUTO && count > TP_MAX_THREADS {
                return Err(invalid(format_args!("{name} ({count}) exceeds TP_MAX_THREADS ({TP_MAX_THREADS})")));
            }
        }
        match (core, max) {
            (_, 0) => Err(invalid("max_threads must be at least 1")),
            (TP_AUTO, TP_AUTO) => {
                let cpus = thread::available_parallelism().map_or(1, usize::from).min(TP_MAX_THREADS as usize) as u32;
                Ok(Self { core: cpus, max: cpus })
            }
            (TP_AUTO, _) => Ok(Self { core: max, max }),
            (_, TP_AUTO) => Ok(Self { core, max: core.max(1) }),
            _ if core > max => Err(invalid(format_args!("core_threads ({core}) exceeds max_threads ({max})"))),
            _ => Ok(Self { core, max }),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Policy {
    Abort,
    CallerRuns,
    Discard,
    DiscardOldest,
    Block,
}

impl Policy {
    pub fn from_c(policy: tp_policy_t) -> Option<Self> {
        match policy {
            TP_POLICY_ABORT => Some(Self::Abort),
            TP_POLICY_CALLER_RUNS => Some(Self::CallerRuns),
            TP_POLICY_DISCARD => Some(Self::Discard),
            TP_POLICY_DISCARD_OLDEST => Some(Self::DiscardOldest),
            TP_POLICY_BLOCK => Some(Self::Block),
            _ => None,
        }
    }

    pub fn for_pool(policy: tp_policy_t) -> Result<Self> {
        Self::from_c(policy).ok_or_else(|| {
            invalid(format_args!("policy ({policy}) must be ABORT, CALLER_RUNS, DISCARD, DISCARD_OLDEST or BLOCK"))
        })
    }
}
