//! Timers. A thread of their own, started on demand, moves each one into the pool's queue when it is due.

mod heap;

use self::heap::{Heap, booking};
use crate::{
    error::Result,
    executor::{Booking, Executor, Owner, RETRY_NS, Repeat, RunState, Scheduler, Ticket},
    sync::{Arc, AtomicU64, AtomicUsize, Deadline, Event, Mutex, Relaxed, now},
    task::Task,
};
use unsize::{CoerceUnsize, Coercion};

/// The timer thread releases the lock after this many timers, so that a crowd of them holds up no other call.
const RELEASE_SLICE: usize = 256;

#[derive(Default)]
pub struct Timers {
    pending: Mutex<Pending>,
    changed: Event,
}

#[derive(Default)]
struct Pending {
    /// Two heaps, because shutdown drops only the repeating timers.
    once: Heap,
    repeating: Heap,
    /// Repeating timers, queued and running ones included. Each keeps its place reserved, so rearming cannot fail.
    live_repeating: usize,
    scheduled: u64,
    /// When the timer thread next looks, if there is one.
    thread_wakes_at: Option<Deadline>,
    last_emptied_at: u64,
    /// The last cancelled timer's ticket, for the next to reuse. It refers to the pool, so the leaving thread drops it.
    spent: Option<Arc<Ticket>>,
}

impl Pending {
    fn heap_for(&mut self, ticket: &Ticket) -> &mut Heap {
        if ticket.repeats() { &mut self.repeating } else { &mut self.once }
    }

    #[inline]
    fn ticket(&mut self, executor: &Executor, task: Task, repeat: Repeat) -> Result<Arc<Ticket>> {
        let reused = self.spent.take_if(|_| repeat == Repeat::Never).and_then(|spent| Ticket::reuse(spent, task));
        let booking = || Booking { repeat, due: AtomicU64::new(0), position: AtomicUsize::new(0) };
        reused.map_or_else(|| Ticket::new(task, Owner::Scheduler(executor.clone(), booking())), Ok)
    }

    fn earliest(&self) -> Option<(Deadline, &Arc<Ticket>)> {
        let first = self.once.first().into_iter().chain(self.repeating.first()).min_by_key(|(rank, _)| *rank);
        first.map(|((due, _), ticket)| (Deadline(*due), ticket))
    }

    fn is_empty(&self) -> bool {
        self.once.len() + self.repeating.len() == 0
    }

    #[inline]
    fn remove(&mut self, ticket: &Ticket) -> Option<Arc<Ticket>> {
        let removed = self.heap_for(ticket).remove(ticket)?;
        self.once.shrink(self.once.len());
        if self.is_empty() {
            self.last_emptied_at = now();
        }
        Some(removed)
    }

    /// Queues up to `most` due timers, and tells how many. The lock is held throughout, so a cancel finds each of them
    /// either here or in the queue.
    fn release_due(&mut self, executor: &Executor, most: usize) -> Result<usize> {
        let (moment, mut released) = (Deadline(now()), 0);
        while let Some((_, ticket)) = self.earliest().filter(|(due, _)| *due <= moment && released < most) {
            let ticket = ticket.clone();
            executor.enqueue_deferred(&ticket)?;
            self.remove(&ticket);
            released += 1;
        }
        Ok(released)
    }

    /// When the thread may leave, if there are no timers. It stays for repeating ones, so that rearming cannot fail.
    fn thread_leaves_at(&self, executor: &Executor) -> Deadline {
        match self.live_repeating {
            _ if executor.has_reached(RunState::Shutdown) => Deadline::PAST,
            0 => Deadline(self.last_emptied_at).plus(executor.keep_alive_ns()),
            _ => Deadline::NEVER,
        }
    }
}

impl Timers {
    pub fn new_scheduler() -> Result<Arc<dyn Scheduler>> {
        Ok(Arc::try_new(Self::default())?.unsize(Coercion!(to dyn Scheduler)))
    }

    #[inline]
    fn insert(&self, pending: &mut Pending, ticket: Arc<Ticket>, due: u64) {
        booking(&ticket).due.store(due, Relaxed);
        pending.scheduled += 1;
        let rank = (due, pending.scheduled);
        pending.heap_for(&ticket).push(rank, ticket);
        self.wake_thread_by(pending, Deadline(due));
    }

    /// Under the lock: once that is released a timer may fire, and its task free the pool.
    fn wake_thread_by(&self, pending: &mut Pending, deadline: Deadline) {
        if let Some(wakes_at) = pending.thread_wakes_at.as_mut().filter(|wakes_at| deadline < **wakes_at) {
            *wakes_at = deadline;
            self.changed.notify();
        }
    }

    /// The thread may be asleep until a timer that no longer exists.
    fn wake_thread_to_leave(&self, pending: &mut Pending, executor: &Executor) {
        if pending.is_empty() {
            let leaves_at = pending.thread_leaves_at(executor);
            self.wake_thread_by(pending, leaves_at);
        }
    }

    fn discard_pending(&self, executor: &Executor, one_shots_too: bool) {
        let take_next = || {
            let mut pending = self.pending.lock();
            let next = pending.repeating.pop().or_else(|| one_shots_too.then(|| pending.once.pop())?);
            self.wake_thread_to_leave(&mut pending, executor);
            next.map(|ticket| (executor.give_up(&ticket), ticket))
        };
        while let Some((has_callbacks, ticket)) = take_next() {
            if has_callbacks {
                executor.finish_giving_up(&ticket);
            }
        }
    }
}

impl Scheduler for Timers {
    fn schedule(
        &self,
        executor: &Executor,
        task: Task,
        due: Deadline,
        repeat: Repeat,
        accepted: &dyn Fn(&Arc<Ticket>),
    ) -> Result {
        let mut pending = self.pending.lock();
        let ticket = pending.ticket(executor, task, repeat)?;
        let total = 1 + if ticket.repeats() { pending.live_repeating } else { pending.once.len() };
        pending.heap_for(&ticket).reserve(total)?;
        if pending.thread_wakes_at.is_none() {
            if let Err(error) = executor.start_scheduler_thread() {
                drop(pending);
                executor.finish_if_done();
                return Err(error);
            }
            pending.thread_wakes_at = Some(Deadline::PAST);
        }
        executor.defer()?;
        accepted(&ticket);
        pending.live_repeating += usize::from(ticket.repeats());
        self.insert(&mut pending, ticket, due.0);
        Ok(())
    }

    fn serve(&self, executor: &Executor) {
        let mut is_stranded = false;
        loop {
            let released = self.pending.lock().release_due(executor, RELEASE_SLICE);
            if released != Ok(0) || is_stranded {
                is_stranded = executor.staff_for_queue().is_err();
            }

            let mut pending = self.pending.lock();
            let next_due = pending.earliest().map(|(due, _)| due);
            let wakes_at = match next_due {
                _ if is_stranded || released.is_err() => Deadline::after(RETRY_NS),
                Some(due) => due,
                None => {
                    let leaves_at = pending.thread_leaves_at(executor);
                    if leaves_at.has_passed() {
                        (pending.thread_wakes_at, pending.spent) = (None, None);
                        return;
                    }
                    leaves_at
                }
            };
            // An earlier call stands even if its timer has been cancelled, or each such timer would wake us anew.
            let called_for = pending.thread_wakes_at.filter(|called_for| !called_for.has_passed());
            let wakes_at = wakes_at.min(called_for.unwrap_or(wakes_at));
            pending.thread_wakes_at = Some(wakes_at);
            let key = self.changed.key();
            drop(pending);
            let _woken_or_due = self.changed.sleep(key, wakes_at);
        }
    }

    fn cancel(&self, ticket: &Arc<Ticket>) -> Option<Arc<Ticket>> {
        let mut pending = self.pending.lock();
        let Some(removed) = pending.remove(ticket) else {
            let ticket = ticket.clone();
            ticket.interrupt();
            return Some(ticket);
        };
        let executor = ticket.executor();
        self.wake_thread_to_leave(&mut pending, executor);
        if executor.give_up(&removed) {
            drop(pending);
            removed.executor().finish_giving_up(&removed);
        } else {
            pending.spent = Some(removed);
        }
        None
    }

    fn rearm(&self, executor: &Executor, ticket: &Arc<Ticket>) -> bool {
        let Booking { repeat, due, .. } = booking(ticket);
        let mut pending = self.pending.lock();
        let next_due = match *repeat {
            Repeat::AtRate(period_ns) => due.load(Relaxed).saturating_add(period_ns),
            Repeat::AfterGap(gap_ns) => now().saturating_add(gap_ns),
            Repeat::Never => return false,
        };
        if ticket.is_interrupted() || !executor.defer_again() {
            return false;
        }
        self.insert(&mut pending, ticket.clone(), next_due);
        true
    }

    fn forget_repeating(&self, executor: &Executor) {
        let pending = &mut *self.pending.lock();
        pending.live_repeating -= 1;
        pending.repeating.shrink(pending.live_repeating);
        pending.last_emptied_at = now();
        self.wake_thread_to_leave(pending, executor);
    }

    fn review(&self, executor: &Executor) {
        if executor.has_reached(RunState::Shutdown) {
            self.discard_pending(executor, executor.has_reached(RunState::Stop));
        } else {
            self.wake_thread_to_leave(&mut self.pending.lock(), executor);
        }
    }

    fn close(&self, executor: &Executor) {
        let _the_rest_are_discarded = self.pending.lock().release_due(executor, usize::MAX);
        self.discard_pending(executor, true);
    }
}
