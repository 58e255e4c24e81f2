//! The outcomes that a collecting group has ready, and the descriptor that says so.

use crate::{
    error::{Result, invalid},
    executor::Outcome,
    os::ReadyFlag,
    task::Opaque,
};
use std::{collections::VecDeque, os::fd::RawFd};

pub struct Collected {
    pub arg: Opaque,
    pub outcome: Outcome,
}

#[derive(Default)]
pub struct Outcomes {
    ready: VecDeque<Collected>,
    /// Members whose outcomes are still to come. Each has its place reserved, so settling needs no memory.
    expected: usize,
    /// Made on first use, so that other groups make no system calls.
    flag: Option<ReadyFlag>,
}

impl Outcomes {
    pub fn reserve(&mut self, expected: usize) -> Result {
        self.ready.try_reserve(expected)?;
        self.expected = expected;
        Ok(())
    }

    pub fn push(&mut self, collected: Collected, still_expected: usize) {
        if let (true, Some(flag)) = (self.ready.is_empty(), &self.flag) {
            flag.raise();
        }
        self.ready.push_back(collected);
        self.expected = still_expected;
    }

    pub fn pop(&mut self) -> Option<Collected> {
        let collected = self.ready.pop_front()?;
        if self.ready.is_empty() {
            self.flag.iter().for_each(ReadyFlag::lower);
            if self.expected == 0 && self.ready.capacity() > 1024 {
                self.ready = VecDeque::new();
            }
        }
        Some(collected)
    }

    pub fn fd(&mut self) -> Result<RawFd> {
        let flag = self.flag.take().map_or_else(|| ReadyFlag::new(!self.ready.is_empty()), Ok);
        let flag = flag.map_err(|error| {
            invalid(format_args!("the system refused a descriptor (errno {})", error.raw_os_error().unwrap_or(0)))
        })?;
        Ok(self.flag.insert(flag).fd())
    }
}
