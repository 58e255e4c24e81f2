//! Futures. A future is a reference to its task's ticket.

use crate::{
    error::{Error, Result},
    executor::{Desk, Executor, Help, Owner, Ticket, count_on_this_thread, with_any_desk},
    sync::{Arc, Deadline, Relaxed},
    task::Task,
};
use std::ptr;

/// A ticket that only its future will follow. `desk` is this thread's.
#[inline]
pub fn ticket(executor: &Executor, desk: Option<&Desk<'_>>, task: Task) -> Result<Arc<Ticket>> {
    let reused = desk.and_then(|desk| Ticket::reuse(desk.tickets.take()?, task));
    reused.map_or_else(|| Ticket::new(task, Owner::Pool(executor.clone())), Ok)
}

/// Comes before the ticket is submitted.
pub fn of(ticket: &Arc<Ticket>) -> Arc<Ticket> {
    ticket.has_future.store(true, Relaxed);
    ticket.clone()
}

pub fn wait(ticket: &Arc<Ticket>, timeout_ns: u64) -> Result {
    if let Some(outcome) = ticket.outcome() {
        Ticket::prefetch_follower(ticket);
        return outcome.result;
    }
    let (executor, deadline) = (ticket.executor(), Deadline::after(timeout_ns));
    let help = |desk: Option<&Desk<'_>>| desk.is_some_and(|desk| desk.help(ticket) == Help::Ran);
    loop {
        let key = ticket.changed.key();
        if let Some(outcome) = ticket.outcome() {
            return outcome.result;
        }
        if deadline == Deadline::NEVER && executor.with_desk(help) {
            continue;
        }
        if count_on_this_thread(|other| ptr::eq(other, &**ticket)) > 0 {
            return Err(Error::WouldDeadlock);
        }
        executor.wait_for(&ticket.changed, key, deadline)?;
    }
}

/// Gives up the caller's reference.
pub fn free(ticket: Arc<Ticket>) {
    with_any_desk(|desk| match (desk, &ticket.owner) {
        (Some(desk), Owner::Pool(executor)) if desk.serves(executor) && ticket.is_unique() => {
            drop(desk.tickets.keep(ticket))
        }
        // Spares the last reference an atomic instruction.
        _ => drop(Arc::try_unwrap(ticket)),
    });
}

pub fn code(ticket: &Ticket) -> i32 {
    ticket.outcome().map_or(0, |outcome| outcome.code)
}

/// Follows the ticket in the direction that it travels, so that it cannot slip past. It works on a reference of its
/// own, as the task may free `future` as soon as it is interrupted or discarded.
pub fn cancel(future: &Arc<Ticket>) -> Result {
    let ticket = if future.booking().is_some() {
        let Some(ticket) = future.executor().scheduler().cancel(future) else { return Ok(()) };
        ticket
    } else {
        future.clone()
    };
    if ticket.executor().discard_if_queued(&ticket) {
        return Ok(());
    }
    ticket.interrupt();
    ticket.executor().deliver_interrupts();
    Err(Error::TooLate)
}
