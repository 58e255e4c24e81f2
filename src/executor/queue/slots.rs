//! How a chunk stores its jobs. Neighbours mostly differ only in `arg`, so the rest is kept once for each run of them.
//! A backlog's fresh pages cost more than its submits do, and this takes 10 bytes a job where whole jobs take 24.

use crate::{
    error::Result,
    executor::{Ticket, job::Job},
    os::memory::{self, CACHE_LINE},
    sync::Arc,
    task::{Call, Functions, Opaque},
};
use std::{mem, ptr};

/// How far ahead to fetch. A line that another core touched last takes as long to come as dozens of jobs do.
const PREFETCH_BYTES: usize = 768;
const PREFETCH_TICKETS: usize = 8;

#[derive(Clone, Copy)]
#[repr(C, packed(2))]
struct Slot {
    /// For a ticket, the turn that its entry was made for.
    arg: Opaque,
    /// An index into `kinds`, which never falls from one job to the next.
    kind: u16,
}

enum Kind {
    Plain(Functions),
    /// Used by one slot, and `None` once that has been taken.
    Tracked(Option<Arc<Ticket>>),
}

/// A queue of jobs that never reallocates.
#[derive(Default)]
#[repr(C)]
pub struct Slots {
    /// Those before this one have been taken. 0 whenever no job is left.
    first: usize,
    slots: Vec<Slot>,
    /// Never longer than `slots`.
    kinds: Vec<Kind>,
}

impl Slots {
    pub fn with_capacity(capacity: u16) -> Result<Self> {
        let mut new = Self::default();
        new.slots.try_reserve_exact(capacity.into())?;
        new.kinds.try_reserve_exact(capacity.into())?;
        Ok(new)
    }

    pub fn populate_pages(&mut self) {
        memory::populate(self.slots.spare_capacity_mut());
    }

    pub fn release_pages(&mut self) {
        memory::release(self.slots.spare_capacity_mut());
        memory::release(self.kinds.spare_capacity_mut());
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.slots.capacity()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.slots.len() - self.first
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    #[inline]
    pub fn room(&self) -> usize {
        self.slots.capacity() - self.slots.len()
    }

    /// For each job in order, its ticket if it has one, and whether its entry is live.
    pub fn tickets(&self) -> impl Iterator<Item = (Option<&Arc<Ticket>>, bool)> {
        self.slots[self.first..].iter().map(|&slot| (ticket_of(&self.kinds, slot), is_live(&self.kinds, slot)))
    }

    /// Fetches the lines that `push` comes to too soon to fetch for itself.
    pub fn prepare_to_push(&self) {
        (0..PREFETCH_BYTES).step_by(CACHE_LINE).for_each(|bytes| memory::prefetch_to_write(self.slots.as_ptr(), bytes));
        memory::prefetch_to_write(self.kinds.as_ptr(), 0);
    }

    pub fn prepare_to_pop(&self) {
        let slots = &self.slots[self.first..];
        let bytes = PREFETCH_BYTES.min(size_of_val(slots));
        (0..bytes).step_by(CACHE_LINE).for_each(|bytes| memory::prefetch_to_read(slots.as_ptr(), bytes));
    }

    /// There must be room.
    #[inline]
    pub fn push(&mut self, job: Job) {
        match job {
            Job::Plain(call) => self.push_plain(call),
            Job::Tracked(ticket, turn) => {
                self.push_kind(Kind::Tracked(Some(ticket)));
                self.push_slot(Opaque(ptr::without_provenance_mut(turn as usize)));
            }
        }
    }

    #[inline(always)]
    pub fn push_plain(&mut self, call: Call) {
        self.begin_run(call.functions());
        self.push_slot(call.arg());
    }

    /// There must be room, and at least one `arg`.
    #[inline]
    pub fn push_alike(&mut self, functions: Functions, args: impl ExactSizeIterator<Item = Opaque>) {
        self.begin_run(functions);
        let (end, kind) = (self.slots.as_ptr_range().end, (self.kinds.len() - 1) as u16);
        for bytes in (0..args.len() * size_of::<Slot>()).step_by(CACHE_LINE) {
            memory::prefetch_to_write(end, PREFETCH_BYTES + bytes);
        }
        self.slots.extend(args.map(|arg| Slot { arg, kind }));
    }

    #[inline(always)]
    fn begin_run(&mut self, functions: Functions) {
        if !matches!(self.kinds.last(), Some(Kind::Plain(last)) if *last == functions) {
            self.push_kind(Kind::Plain(functions));
        }
    }

    #[inline(always)]
    fn push_kind(&mut self, kind: Kind) {
        memory::prefetch_to_write(self.kinds.as_ptr_range().end, PREFETCH_BYTES);
        push_within_capacity(&mut self.kinds, kind);
    }

    #[inline(always)]
    fn push_slot(&mut self, arg: Opaque) {
        memory::prefetch_to_write(self.slots.as_ptr_range().end, PREFETCH_BYTES);
        push_within_capacity(&mut self.slots, Slot { arg, kind: (self.kinds.len() - 1) as u16 });
    }

    /// Takes the first job if it is plain and not the last.
    #[inline(always)]
    pub fn pop_if_simple(&mut self) -> Option<Call> {
        let Some([slot, _, ..]) = self.slots.get(self.first..) else { return None };
        let Some(kind @ Kind::Plain(functions)) = self.kinds.get(usize::from(slot.kind)) else { return None };
        memory::prefetch_to_read(slot, PREFETCH_BYTES);
        memory::prefetch_to_read(kind, PREFETCH_BYTES);
        self.first += 1;
        Some(functions.rejoin(slot.arg))
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Job> {
        let slot = *self.slots.get(self.first)?;
        memory::prefetch_to_read(&self.slots[self.first], PREFETCH_BYTES);
        let job = match &mut self.kinds[usize::from(slot.kind)] {
            Kind::Plain(functions) => Job::Plain(functions.rejoin(slot.arg)),
            Kind::Tracked(ticket) => Job::Tracked(ticket.take().expect("taken once"), slot.turn()),
        };
        if let Some(Kind::Tracked(Some(ahead))) = self.kinds.get(usize::from(slot.kind) + PREFETCH_TICKETS) {
            Ticket::prefetch(ahead);
            job.ticket().inspect(|ticket| Ticket::note_follower(ticket, ahead));
        }
        self.first += 1;
        self.reset_if_drained();
        Some(job)
    }

    /// Takes the job at `position`, keeping the others in order.
    pub fn remove(&mut self, position: usize) -> Option<Job> {
        self.slots[self.first..][..=position].rotate_right(1);
        self.pop()
    }

    /// Removes the dead entries, frees the room of those taken, and tells how many were dead.
    pub fn sweep(&mut self) -> usize {
        self.slots.drain(..mem::take(&mut self.first));
        let before = self.len();
        self.slots.retain(|&slot| is_live(&self.kinds, slot));
        let (mut kept, mut previous) = (0, None);
        for slot in &mut self.slots {
            if previous.replace(slot.kind) != Some(slot.kind) {
                self.kinds.swap(kept, slot.kind.into());
                kept += 1;
            }
            slot.kind = (kept - 1) as u16;
        }
        self.kinds.truncate(kept);
        before - self.len()
    }

    /// Removes the dead entries at the end, and tells how many there were.
    pub fn sweep_end(&mut self) -> usize {
        let before = self.len();
        while let Some(&dead) = self.slots[self.first..].last().filter(|&&slot| !is_live(&self.kinds, slot)) {
            self.slots.pop();
            self.kinds.truncate(dead.kind.into());
        }
        let swept = before - self.len();
        self.reset_if_drained();
        swept
    }

    #[inline]
    fn reset_if_drained(&mut self) {
        if self.first == self.slots.len() {
            self.first = 0;
            self.slots.clear();
            self.kinds.clear();
        }
    }
}

impl Slot {
    fn turn(self) -> u32 {
        { self.arg }.0.addr() as u32
    }
}

fn ticket_of(kinds: &[Kind], slot: Slot) -> Option<&Arc<Ticket>> {
    if let Kind::Tracked(ticket) = &kinds[usize::from(slot.kind)] { ticket.as_ref() } else { None }
}

fn is_live(kinds: &[Kind], slot: Slot) -> bool {
    ticket_of(kinds, slot).is_none_or(|ticket| ticket.turn() == slot.turn())
}

/// Ruling growth out keeps its registers and stack frame off the caller's path.
#[inline(always)]
fn push_within_capacity<T>(vector: &mut Vec<T>, value: T) {
    assert!(vector.len() != vector.capacity());
    vector.push(value);
}
