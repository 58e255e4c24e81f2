use super::{chunk::Chunk, spares::Spares};
use crate::{
    executor::job::Work,
    sync::{Lock, Padded},
    task::{Priority, Task},
};

/// The chunk that is next in line, lent to all the workers. They take from it under its own lock, so they share no
/// cache line with submitters until it runs out.
pub struct Front {
    pub(super) loan: Padded<Lock<Loan>>,
    pub spares: Spares,
}

#[derive(Default)]
#[repr(C)]
pub(super) struct Loan {
    pub priority: Priority,
    /// Dead entries removed since the queue last looked.
    pub swept: usize,
    pub chunk: Chunk,
}

impl Front {
    pub fn new() -> Self {
        Self { loan: Padded::default(), spares: Spares::new() }
    }

    /// As `pop` where there is nothing more to it: the job is plain and not the last, and the pool records no timing.
    #[inline(always)]
    pub fn pop_if_simple(&self) -> Option<Task> {
        let mut loan = self.loan.lock_with(|| true);
        Some(Task { call: loan.chunk.slots.pop_if_simple()?, priority: loan.priority })
    }

    #[inline]
    pub fn pop(&self) -> Option<Work> {
        let mut loan = self.loan.lock();
        let Loan { priority, swept, chunk } = &mut *loan;
        let work = chunk.pop(*priority, swept);
        if let Some(spent) = chunk.take_if_spent() {
            drop(loan);
            self.spares.give(spent);
        }
        work
    }
}
