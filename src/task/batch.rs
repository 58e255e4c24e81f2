use super::{Opaque, Task, address};
use crate::{
    abi::tp_task_t,
    error::{Result, invalid},
};

/// The tasks of a batch that are still to be submitted. Each is checked when it comes first.
pub struct Batch<'a>(&'a [tp_task_t]);

impl<'a> Batch<'a> {
    /// # Safety
    /// As for [`super::Call::new`], for each task.
    pub unsafe fn new(tasks: &'a [tp_task_t]) -> Self {
        Self(tasks)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn first(&self) -> Result<Option<Task>> {
        // SAFETY: vouched for in `new`.
        self.0.first().map(|&task| unsafe { Task::from_c(task) }.map_err(invalid)).transpose()
    }

    pub fn skip_first(&mut self) {
        self.0 = &self.0[1..];
    }

    /// Takes the first task and those that follow and differ from it only in `arg`, up to `most` in all.
    #[inline]
    pub fn take_alike(&mut self, most: usize) -> impl ExactSizeIterator<Item = Opaque> + use<'a> {
        let kind = |task: &tp_task_t| (address(task.run), address(task.discard), task.priority, task.flags);
        let count = self.0.iter().take(most).take_while(|task| kind(task) == kind(&self.0[0])).count();
        let (alike, rest) = self.0.split_at(count);
        self.0 = rest;
        alike.iter().map(|task| Opaque(task.arg))
    }
}
