//! Interrupts. Whether a task is interrupted follows from its ticket and the run state, so a task that never asks pays
//! nothing. Only those that want to be woken are listed.

use super::{
    Executor, RunState, Ticket,
    frame::{Role, Running, with_current_task},
};
use crate::{
    error::{Error, Result},
    os::sanitizer,
    sync::{Arc, Deadline, Event, Mutex},
    task::Call,
};
use std::ptr;

#[derive(Default)]
pub struct Listeners {
    list: Mutex<Vec<Listener>>,
    /// Notified on every interrupt. Each task in `sleep` then checks whether it was meant.
    interrupts: Event,
    wake_returned: Event,
}

struct Listener {
    /// The address of the task's `Running`.
    task: usize,
    ticket: Option<Arc<Ticket>>,
    on_worker: bool,
    /// `None` while it is being called.
    wake: Option<Call>,
}

pub fn is_current_task_interrupted() -> bool {
    with_current_task(|frame, running| frame.executor.has_interrupted(frame.ticket, running.on_worker)).unwrap_or(false)
}

pub fn sleep(ns: u64) -> Result {
    let deadline = Deadline::after(ns);
    let slept = with_current_task(|frame, running| {
        let interrupts = &frame.executor.listeners.interrupts;
        loop {
            let key = interrupts.key();
            if frame.executor.has_interrupted(frame.ticket, running.on_worker) {
                return Err(Error::Interrupted);
            }
            if deadline.has_passed() || interrupts.sleep(key, deadline).is_err() {
                return Ok(());
            }
        }
    });
    slept.unwrap_or_else(|| {
        let silent = Event::default();
        silent.sleep(silent.key(), deadline).or(Ok(()))
    })
}

/// Replaces the current task's wake function.
pub fn on_interrupt(wake: Option<Call>) {
    with_current_task(|frame, running| {
        let (executor, on_worker) = (frame.executor, running.on_worker);
        if running.has_listener.take() {
            executor.listeners.clear(running);
        }
        let Some(wake) = wake else { return };
        // An interrupter takes this lock after it has set its flag, so one of us sees the other.
        let mut list = executor.listeners.list.lock();
        if executor.has_interrupted(frame.ticket, on_worker) {
            drop(list);
            return executor.within(Role::Wake, None, || wake.run());
        }
        sanitizer::release(&executor.listeners);
        let task = ptr::from_ref(running).addr();
        list.push(Listener { task, ticket: frame.ticket.cloned(), on_worker, wake: Some(wake) });
        running.has_listener.set(true);
    });
}

impl Listeners {
    /// `on_interrupt` cannot report that memory ran out, so each worker's place is reserved when it starts.
    pub fn reserve(&self, workers: usize) -> Result {
        Ok(self.list.lock().try_reserve(workers)?)
    }

    /// Waits for a wake in progress.
    pub fn clear(&self, running: &Running) {
        let task = ptr::from_ref(running).addr();
        loop {
            let key = self.wake_returned.key();
            let mut list = self.list.lock();
            match list.iter().position(|listener| listener.task == task) {
                Some(position) if list[position].wake.is_some() => return drop(list.swap_remove(position)),
                Some(_) => drop(list),
                None => return sanitizer::acquire(&self.wake_returned),
            }
            let _cannot_time_out = self.wake_returned.sleep(key, Deadline::NEVER);
        }
    }
}

impl Executor {
    fn has_interrupted(&self, ticket: Option<&Arc<Ticket>>, on_worker: bool) -> bool {
        (on_worker && self.has_reached(RunState::Stop)) || ticket.is_some_and(|ticket| ticket.is_interrupted())
    }

    /// Wakes the tasks that have become interrupted.
    pub fn deliver_interrupts(&self) {
        let listeners = &self.listeners;
        listeners.interrupts.notify();
        let mut list = listeners.list.lock();
        while let Some((task, wake)) = list
            .iter_mut()
            .filter(|listener| self.has_interrupted(listener.ticket.as_ref(), listener.on_worker))
            .find_map(|listener| Some((listener.task, listener.wake.take()?)))
        {
            drop(list);
            sanitizer::acquire(listeners);
            self.within(Role::Wake, None, || wake.run());
            sanitizer::release(&listeners.wake_returned);
            list = listeners.list.lock();
            list.retain(|listener| listener.task != task);
            listeners.wake_returned.notify();
        }
    }
}
