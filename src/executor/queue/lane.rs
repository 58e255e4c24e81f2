use super::{chunk::Chunk, spares::Spares};
use crate::{error::Result, executor::job::Work, task::Priority};
use std::{
    collections::VecDeque,
    iter, mem,
    ops::{Index, IndexMut},
};

/// The entries of one priority, oldest first: `head`, `middle`, `tail`.
#[derive(Default)]
#[repr(C)]
pub struct Lane {
    pub tail: Chunk,
    /// Empty while one of this lane's chunks is on loan, so that taking it back needs no memory.
    pub head: Chunk,
    middle: VecDeque<Chunk>,
}

/// A lane for each priority. The normal one comes first, next to the pool's lock.
#[derive(Default)]
pub struct Lanes(pub [Lane; 3]);

impl Lanes {
    #[inline(always)]
    fn position(priority: Priority) -> usize {
        match priority {
            Priority::Normal => 0,
            Priority::Low => 1,
            Priority::High => 2,
        }
    }
}

impl Index<Priority> for Lanes {
    type Output = Lane;

    #[inline(always)]
    fn index(&self, priority: Priority) -> &Lane {
        &self.0[Self::position(priority)]
    }
}

impl IndexMut<Priority> for Lanes {
    #[inline(always)]
    fn index_mut(&mut self, priority: Priority) -> &mut Lane {
        &mut self.0[Self::position(priority)]
    }
}

impl Lane {
    /// Gives the lane a tail with room.
    #[cold]
    pub fn extend(&mut self, new_chunk: impl FnOnce() -> Result<Chunk>) -> Result {
        if !self.tail.is_empty() {
            self.middle.try_reserve(1)?;
            self.middle.push_back(mem::take(&mut self.tail));
        }
        self.tail = new_chunk()?;
        self.tail.slots.prepare_to_push();
        Ok(())
    }

    /// The oldest chunk that has entries.
    pub fn first(&mut self, spares: &Spares) -> Option<&mut Chunk> {
        while self.head.is_empty() {
            spares.reclaim(&mut self.head);
            match self.middle.pop_front() {
                Some(next) => self.head = next,
                None => return Some(&mut self.tail).filter(|tail| !tail.is_empty()),
            }
        }
        Some(&mut self.head)
    }

    pub fn len_if_short(&self) -> Option<usize> {
        self.middle.is_empty().then(|| self.head.len() + self.tail.len())
    }

    pub fn chunks(&self) -> impl Iterator<Item = &Chunk> {
        iter::once(&self.head).chain(&self.middle).chain([&self.tail])
    }

    pub fn evict(&mut self, priority: Priority, spares: &Spares, swept: &mut usize) -> Option<Work> {
        let mut found = self.head.evict(priority, swept);
        let mut position = 0;
        while let (None, Some(chunk)) = (&found, self.middle.get_mut(position)) {
            found = chunk.evict(priority, swept);
            if chunk.is_empty() {
                spares.reclaim(chunk);
                self.middle.remove(position);
            } else {
                position += 1;
            }
        }
        found.or_else(|| self.tail.evict(priority, swept))
    }

    /// Removes every dead entry, and merges neighbours so that a few survivors do not pin a chunk each.
    pub fn compact(&mut self, spares: &Spares, swept: &mut usize) {
        *swept += self.head.slots.sweep();
        *swept += self.tail.slots.sweep();
        let mut kept_any = false;
        for _ in 0..self.middle.len() {
            let Some(mut chunk) = self.middle.pop_front() else { break };
            *swept += chunk.slots.sweep();
            let previous = self.middle.back_mut().filter(|_| kept_any).unwrap_or(&mut self.head);
            if previous.room() >= chunk.len() {
                previous.append(&mut chunk);
                spares.reclaim(&mut chunk);
            } else {
                self.middle.push_back(chunk);
                kept_any = true;
            }
        }
    }

    /// Gives up the large buffers that a burst left empty.
    pub fn shed(&mut self, spares: &Spares) {
        for chunk in [&mut self.head, &mut self.tail] {
            if chunk.is_large() {
                spares.reclaim(chunk);
            }
        }
    }
}
