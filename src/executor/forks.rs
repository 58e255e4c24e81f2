//! Tickets that a worker submits to its own pool. It will probably wait for each and run it itself, so while no worker
//! needs waking it keeps them at its seat, and fork-join writes no cache line that workers share.
//!
//! Nobody can tell. Whoever takes the pool's lock to decide anything first gathers every seat's forks into the queue,
//! in the order of their acceptance, and closes the seats. So forks are younger than all that is queued, and a worker
//! sees them before it becomes idle.

use super::{
    Desk, Executor, Ticket,
    admission::{Route, WhenFull},
    crew::Seat,
    job::Work,
    state::State,
};
use crate::{
    error::Result,
    os::clock_tells_order,
    sync::{Arc, Relaxed, now},
    task::Priority,
};
use std::{mem, ptr};

/// What the seats may hold between them. The queue keeps this much room, so that gathering needs no memory.
const MOST_IN_ALL: usize = 2048;
/// Keeps a gathering short.
const MOST_A_SEAT: usize = 256;

pub struct Fork {
    ticket: Arc<Ticket>,
    accepted_at: u64,
}

/// One seat's forks, oldest first.
#[derive(Default)]
pub struct Forks {
    /// 0 while the seat is closed.
    share: usize,
    /// Since the seat was opened.
    accepted: u64,
    /// While no other seat is open the stack's own order is enough, and this stands in for the clock.
    alone_since: Option<u64>,
    /// Claiming leaves a gap, so that each ticket keeps its position.
    stack: Vec<Option<Fork>>,
}

/// The pool's side.
#[derive(Default)]
pub struct Forking {
    open_seats: Vec<u16>,
    share: usize,
    /// Where a gathering sorts.
    gathered: Vec<Fork>,
}

impl Forks {
    fn has_room(&self) -> bool {
        self.stack.len() < self.share
    }

    fn is_open_and_empty(&self) -> bool {
        self.share > 0 && self.stack.is_empty()
    }

    /// Returns how many forks the pool has yet to count as accepted.
    fn close(&mut self) -> u64 {
        self.share = 0;
        mem::take(&mut self.accepted)
    }

    #[inline(always)]
    fn accept(&mut self, ticket: Arc<Ticket>) -> Result {
        // Before the watcher is shown the ticket.
        ticket.mark_forked(self.stack.len() as u16);
        Ticket::admit(&ticket).inspect_err(|_| ticket.mark_claimed())?;
        self.accepted += 1;
        // A shared counter would order the seats' forks too, but cost a cache line's trip.
        self.stack.push(Some(Fork { ticket, accepted_at: self.alone_since.unwrap_or_else(now) }));
        Ok(())
    }

    #[inline]
    fn claim_if(&mut self, position: usize, is_wanted: impl FnOnce(&Ticket) -> bool) -> Option<Fork> {
        let fork = self.stack.get_mut(position)?.take_if(|fork| is_wanted(&fork.ticket))?;
        fork.ticket.mark_claimed();
        let kept = self.stack.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        self.stack.truncate(kept);
        Some(fork)
    }
}

impl Desk<'_> {
    /// Claims the ticket if it waits at this seat; `run_fork` must follow. A watcher may call this under its lock: the
    /// only thread that takes the two locks the other way round is this one.
    #[inline]
    pub fn claim_fork(&self, ticket: &Arc<Ticket>) -> Option<Fork> {
        let position = ticket.fork_position.load(Relaxed).into();
        ticket.is_forked().then(|| self.seat.forks.lock().claim_if(position, |fork| ptr::eq(fork, &**ticket)))?
    }

    /// Runs the seat's newest fork if `is_wanted` says so.
    #[inline]
    pub fn run_newest_fork_if(&self, is_wanted: impl FnOnce(&Ticket) -> bool) {
        let mut forks = self.seat.forks.lock();
        let newest = forks.stack.len().wrapping_sub(1);
        let claimed = forks.claim_if(newest, is_wanted);
        drop(forks);
        if let Some(fork) = claimed {
            self.run_fork(fork);
        }
    }

    /// This worker is about to wait, and need not keep another reading the clock meanwhile.
    pub(super) fn close_seat_if_empty(&self) {
        let is_worth_closing = self.seat.forks.lock().is_open_and_empty();
        if is_worth_closing {
            self.executor.lock_leaving_forks().close_seat_if_empty(self.seat);
        }
    }

    #[inline]
    pub fn run_fork(&self, fork: Fork) {
        self.executor.run_ticket(self.seat, &fork.ticket, fork.accepted_at);
    }
}

impl State {
    #[inline(always)]
    pub fn gather_forks(&mut self) {
        if !self.forking.open_seats.is_empty() {
            self.close_seats();
        }
    }

    #[cold]
    fn close_seats(&mut self) {
        let Forking { open_seats, gathered, .. } = &mut self.forking;
        for seat in open_seats.drain(..) {
            let mut forks = self.crew.seats[usize::from(seat)].forks.lock();
            self.accepted += forks.close();
            gathered.extend(forks.stack.drain(..).flatten());
        }
        gathered.sort_unstable_by(|a, b| {
            let position = |fork: &Fork| fork.ticket.fork_position.load(Relaxed);
            a.accepted_at.cmp(&b.accepted_at).then_with(|| position(a).cmp(&position(b)))
        });
        for Fork { ticket, accepted_at } in gathered.drain(..) {
            let mut work = Work { admitted_at: accepted_at, ..Work::tracked(ticket) };
            work.mark_queued();
            self.queue.push(work);
        }
    }

    fn open_seat(&mut self, seat: &Seat) -> Result<bool> {
        let share = self.share_for_forks()?;
        let mut forks = seat.forks.lock();
        if share == 0 || forks.share > 0 {
            return Ok(false);
        }
        forks.stack.try_reserve(share)?;
        (forks.share, forks.alone_since) = (share, None);
        drop(forks);
        self.tell_lone_seat(false);
        self.forking.open_seats.push(seat.number());
        self.tell_lone_seat(true);
        Ok(true)
    }

    fn close_seat_if_empty(&mut self, seat: &Seat) {
        let mut forks = seat.forks.lock();
        if forks.is_open_and_empty() {
            self.accepted += forks.close();
            drop(forks);
            self.forking.open_seats.retain(|&open| open != seat.number());
            self.tell_lone_seat(true);
        }
    }

    /// If just one seat is open, tells it whether it will stay the only one.
    fn tell_lone_seat(&self, is_alone: bool) {
        if let ([lone], false) = (&self.forking.open_seats[..], self.timing) {
            let mut forks = self.crew.seats[usize::from(*lone)].forks.lock();
            forks.alone_since = is_alone.then(now);
        }
    }

    /// How many forks each seat may hold, if every one of them would be queued with no worker to wake.
    fn share_for_forks(&mut self) -> Result<usize> {
        let (workers, open) = (self.crew.workers as usize, self.forking.open_seats.len());
        if open > 0 {
            // A thread in its last hook has a seat, but no longer counts as a worker.
            return Ok(if open < workers { self.forking.share } else { 0 });
        }
        let only_queues = self.route(true) == Route::Enqueue && !self.may_grow_instead_of_queueing();
        if !only_queues || self.must_rouse() || self.paused || !clock_tells_order() {
            return Ok(0);
        }
        self.forking.open_seats.try_reserve(workers)?;
        self.forking.gathered.try_reserve(MOST_IN_ALL)?;
        self.queue.reserve(Priority::Normal, MOST_IN_ALL)?;
        self.queue.recall_below(Priority::Normal);
        let room = self.limits.capacity.saturating_sub(self.queue.len() as u64).min(MOST_IN_ALL as u64);
        self.forking.share = MOST_A_SEAT.min(room as usize / workers.max(1));
        Ok(self.forking.share)
    }
}

impl Executor {
    /// Submits a ticket of normal priority from the worker at `seat`.
    #[inline(always)]
    pub(super) fn fork(&self, seat: &Seat, ticket: Arc<Ticket>, when_full: WhenFull) -> Result {
        let mut forks = seat.forks.lock();
        if forks.has_room() {
            return forks.accept(ticket);
        }
        drop(forks);
        self.open_seat_and_fork(seat, ticket, when_full)
    }

    /// Opening leaves the other seats open, or workers would close each other's for ever.
    #[inline(never)]
    fn open_seat_and_fork(&self, seat: &Seat, ticket: Arc<Ticket>, when_full: WhenFull) -> Result {
        let mut state = self.lock_leaving_forks();
        if state.open_seat(seat) == Ok(true) {
            return seat.forks.lock().accept(ticket);
        }
        state.gather_forks();
        self.offer(state, Work::tracked(ticket), when_full)
    }
}
