//! Pending timers, earliest first. Each ticket knows its position, so any one can be removed in O(log n).

use crate::{
    error::Result,
    executor::{Booking, Ticket},
    sync::{Arc, Relaxed},
};
use std::ptr;

/// Four children a node halves the depth, and with it the tickets that a move must touch.
const ARITY: usize = 4;

/// When a timer is due, then the order of scheduling, which breaks ties.
pub type Rank = (u64, u64);

#[derive(Default)]
pub struct Heap(Vec<(Rank, Arc<Ticket>)>);

pub fn booking(ticket: &Ticket) -> &Booking {
    ticket.booking().expect("a timer's ticket")
}

impl Heap {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn first(&self) -> Option<&(Rank, Arc<Ticket>)> {
        self.0.first()
    }

    /// Makes sure that holding `total` timers needs no memory.
    pub fn reserve(&mut self, total: usize) -> Result {
        Ok(self.0.try_reserve(total.saturating_sub(self.len()))?)
    }

    /// Gives memory back once most of it is unused, keeping room for `total` timers.
    pub fn shrink(&mut self, total: usize) {
        if self.0.capacity() > (4 * total).max(1024) {
            self.0.shrink_to(2 * total);
        }
    }

    #[inline]
    pub fn push(&mut self, rank: Rank, ticket: Arc<Ticket>) {
        self.0.push((rank, ticket));
        self.move_entry(self.len() - 1, Self::later_parent);
    }

    pub fn pop(&mut self) -> Option<Arc<Ticket>> {
        self.first().is_some().then(|| self.remove_at(0))
    }

    #[inline]
    pub fn remove(&mut self, ticket: &Ticket) -> Option<Arc<Ticket>> {
        let position = booking(ticket).position.load(Relaxed);
        let is_here = self.0.get(position).is_some_and(|(_, found)| ptr::eq(&**found, ticket));
        is_here.then(|| self.remove_at(position))
    }

    #[inline]
    fn remove_at(&mut self, position: usize) -> Arc<Ticket> {
        let (_, ticket) = self.0.swap_remove(position);
        if position < self.len() {
            self.move_entry(position, |heap, at| heap.later_parent(at).or_else(|| heap.earlier_child(at)));
        }
        ticket
    }

    #[inline]
    fn later_parent(&self, position: usize) -> Option<usize> {
        Some(position.checked_sub(1)? / ARITY).filter(|&parent| self.0[parent].0 > self.0[position].0)
    }

    #[inline]
    fn earlier_child(&self, position: usize) -> Option<usize> {
        let children = position * ARITY + 1..self.len().min((position + 1) * ARITY + 1);
        children.min_by_key(|&child| self.0[child].0).filter(|&child| self.0[child].0 < self.0[position].0)
    }

    /// Swaps the entry at `position` with each neighbour that `step` finds out of order.
    #[inline]
    fn move_entry(&mut self, mut position: usize, step: impl Fn(&Self, usize) -> Option<usize>) {
        while let Some(next) = step(self, position) {
            self.0.swap(position, next);
            self.note(position);
            position = next;
        }
        self.note(position);
    }

    #[inline]
    fn note(&self, position: usize) {
        booking(&self.0[position].1).position.store(position, Relaxed);
    }
}
