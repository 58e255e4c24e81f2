//! The pool's threads, and the numbered seats that they take and leave.

use super::{
    forks::Forks,
    mailbox::Mailbox,
    tally::{Tally, Timings},
};
use crate::{
    error::Result,
    sync::{Arc, Joinable, Lock, Padded},
};
use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
};

/// A worker's place. Seats outlive their threads, so their counts never need to be moved.
pub struct Seat {
    pub index: u32,
    pub mailbox: Arc<Mailbox>,
    pub timings: Option<Arc<Timings>>,
    pub tally: Padded<Tally>,
    pub forks: Padded<Lock<Forks>>,
}

impl Seat {
    /// The index of a showable seat, which is below `TP_MAX_THREADS`.
    pub fn number(&self) -> u16 {
        self.index as u16
    }
}

#[derive(Default)]
pub struct Crew {
    /// Threads that count against the core and maximum sizes.
    pub workers: u32,
    pub largest: u32,
    /// Threads that hold up termination: the workers, those joining or leaving them, and the scheduler's.
    pub attached: u32,
    /// Only seats below this have an index that the user may be shown.
    pub highest_max: u32,
    /// Threads that have left and are still to be joined, oldest first.
    pub departed: VecDeque<Joinable>,
    pub seats: Vec<Arc<Seat>>,
    vacant: BinaryHeap<Reverse<u32>>,
}

impl Crew {
    pub fn new(max: u32) -> Self {
        Self { highest_max: max, ..Self::default() }
    }

    /// Makes sure that one more attached thread needs no memory to leave. Each may bring back another's handle too.
    pub fn reserve_departure(&mut self) -> Result {
        Ok(self.departed.try_reserve(2 * (self.attached as usize + 1))?)
    }

    /// The lowest free seat. While departing threads hold every showable one, it is a stopgap above them.
    pub fn take_seat(&mut self, timing: bool) -> Result<Arc<Seat>> {
        if let Some(Reverse(index)) = self.vacant.pop() {
            return Ok(self.seats[index as usize].clone());
        }
        self.seats.try_reserve(1)?;
        self.vacant.try_reserve(self.seats.len() + 1)?;
        let seat = Arc::try_new(Seat {
            index: self.seats.len() as u32,
            mailbox: Arc::try_new(Mailbox::default())?,
            timings: timing.then(|| Arc::try_new(Timings::default())).transpose()?,
            tally: Padded::default(),
            forks: Padded::default(),
        })?;
        self.seats.push(seat.clone());
        Ok(seat)
    }

    pub fn vacate(&mut self, seat: &Seat) {
        self.vacant.push(Reverse(seat.index));
    }

    pub fn is_showable(&self, seat: &Seat) -> bool {
        seat.index < self.highest_max
    }

    /// Swaps a stopgap for the lowest free seat, if that is lower.
    pub fn trade_down(&mut self, seat: &mut Arc<Seat>) {
        if let Some(mut lowest) = self.vacant.peek_mut().filter(|lowest| lowest.0 < seat.index) {
            let index = std::mem::replace(&mut lowest.0, seat.index);
            *seat = self.seats[index as usize].clone();
        }
    }

    #[inline]
    pub fn mailbox(&self, seat: u16) -> &Arc<Mailbox> {
        &self.seats[usize::from(seat)].mailbox
    }
}
