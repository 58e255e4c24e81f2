use super::chunk::Chunk;
use crossbeam_queue::ArrayQueue;

/// Carries drained chunks from workers back to submitters, so that a stream allocates nothing. It is lock-free because
/// workers return chunks, and free the surplus, outside both of the pool's locks.
pub struct Spares(ArrayQueue<Chunk>);

/// Enough for the backlog that builds up while the workers wait a time slice for a CPU.
const MOST: usize = 32;
const KEPT_WHILE_IDLE: usize = 4;

impl Spares {
    pub fn new() -> Self {
        Self(ArrayQueue::new(MOST))
    }

    pub fn take(&self) -> Option<Chunk> {
        self.0.pop()
    }

    pub fn give(&self, chunk: Chunk) {
        if let Err(surplus) = self.0.push(chunk) {
            surplus.free();
        }
    }

    /// Takes the buffer of `chunk` if it is empty.
    pub fn reclaim(&self, chunk: &mut Chunk) {
        if let Some(spent) = chunk.take_if_spent() {
            self.give(spent);
        }
    }

    /// Frees what a burst left behind.
    pub fn shed(&self) {
        for chunk in (0..self.0.len()).map_while(|_| self.take()) {
            if chunk.is_large() || self.0.len() >= KEPT_WHILE_IDLE {
                chunk.free();
            } else {
                self.give(chunk);
            }
        }
    }
}
