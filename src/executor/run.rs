//! The ways in which an accepted task ends: run by a worker, run by its submitter, or discarded.

use super::{
    Executor, Outcome, Ticket,
    crew::Seat,
    frame::{Role, Running},
    job::{Job, Work},
    state::Locked,
};
use crate::{
    os::sanitizer,
    sync::{Arc, now},
    task::{Call, Task},
};
use std::process;

impl Executor {
    #[inline(always)]
    pub(super) fn run_on_worker(&self, seat: &Seat, work: Work) {
        match work.job {
            Job::Plain(call) => {
                self.run_in_frame(seat, Task { call, priority: work.priority }, None, work.admitted_at);
                seat.tally.completed.add(1);
            }
            Job::Tracked(ticket, _) => self.run_ticket(seat, &ticket, work.admitted_at),
        }
    }

    #[inline(never)]
    pub(super) fn run_ticket(&self, seat: &Seat, ticket: &Arc<Ticket>, admitted_at: u64) {
        if ticket.is_void() {
            return self.discard(self.lock(), ticket.task, Some(ticket), Outcome::CANCELLED);
        }
        sanitizer::acquire(&**ticket);
        let code = self.run_in_frame(seat, ticket.task, Some(ticket), admitted_at);
        if !ticket.repeats() {
            seat.tally.completed.add(1);
            return ticket.settle(Outcome::of_run(code));
        }
        seat.tally.periodic_runs.add(1);
        sanitizer::release(&**ticket);
        if code != 0 {
            self.discard(self.lock(), ticket.task, Some(ticket), Outcome::of_run(code));
        } else if !self.scheduler.rearm(self, ticket) {
            self.discard(self.lock(), ticket.task, Some(ticket), Outcome::CANCELLED);
        }
    }

    #[inline(always)]
    fn run_in_frame(&self, seat: &Seat, task: Task, ticket: Option<&Arc<Ticket>>, admitted_at: u64) -> i32 {
        let timed = seat.timings.as_deref().map(|timings| (timings, now()));
        let running = Running::new(true);
        let code = self.orderings.around_callback(
            #[inline(always)]
            || self.within(Role::Task(&running), ticket, || self.run_between_hooks(seat, &running, task)),
        );
        if let Some((timings, started_at)) = timed {
            timings.queue_wait.record(started_at.saturating_sub(admitted_at));
            timings.run_time.record(now() - started_at);
        }
        code
    }

    /// Runs plain jobs from the front, in one frame between them all, for as long as there is nothing else to do.
    #[inline(never)]
    pub(super) fn run_simple_jobs(&self, seat: &Seat) {
        if self.config.timing || sanitizer::is_present() {
            return;
        }
        let (running, front) = (Running::new(true), &*self.front);
        self.within(Role::Task(&running), None, || {
            while let Some(task) = front.pop_if_simple() {
                self.run_between_hooks(seat, &running, task);
                seat.tally.completed.add(1);
            }
        });
    }

    #[inline(always)]
    fn run_between_hooks(&self, seat: &Seat, running: &Running, task: Task) -> i32 {
        let run = || {
            task.call.run();
            let code = self.conclude(running);
            if code != 0 {
                seat.tally.failed.add(1);
            }
            code
        };
        let hooks = &self.config.hooks;
        if !hooks.surround_tasks() {
            return run();
        }
        running.suspend();
        hooks.around(task, || running.while_resumed(run))
    }

    /// Gives `body` a failure code and an interrupt state of its own, and returns the code.
    #[inline(always)]
    pub fn run_as_task(&self, ticket: Option<&Arc<Ticket>>, on_worker: bool, body: impl FnOnce()) -> i32 {
        let running = Running::new(on_worker);
        self.within(Role::Task(&running), ticket, body);
        self.conclude(&running)
    }

    /// Leaves `running` as new, and returns its code.
    #[inline(always)]
    fn conclude(&self, running: &Running) -> i32 {
        let is_eventful = running.code.get() != 0 || running.has_listener.get() || self.is_inherited();
        if is_eventful { self.conclude_eventful(running) } else { 0 }
    }

    #[cold]
    fn conclude_eventful(&self, running: &Running) -> i32 {
        if self.is_inherited() {
            if running.on_worker {
                // The task forked and returned in the child. This is its only thread, and the queue is the parent's.
                sanitizer::visible(|| process::exit(0));
            }
        } else if running.has_listener.take() {
            self.listeners.clear(running);
        }
        running.code.take()
    }

    pub(super) fn run_on_caller(&self, mut state: Locked<'_>, work: &Work) {
        state.totals.caller_ran += 1;
        drop(state);
        self.run_inline(work.task().call, work.job.ticket());
    }

    /// Runs a task that is already counted in `caller_ran`.
    #[inline(always)]
    pub fn run_inline(&self, call: Call, ticket: Option<&Arc<Ticket>>) {
        let code = self.run_as_task(ticket, false, || call.run());
        if self.is_inherited() {
            return;
        }
        if code != 0 {
            self.lock().totals.caller_failed += 1;
        }
        if let Some(ticket) = ticket {
            ticket.settle(Outcome::of_run(code));
        }
    }

    /// Drops a task that the caller has claimed.
    pub(super) fn discard(&self, mut state: Locked<'_>, task: Task, ticket: Option<&Arc<Ticket>>, outcome: Outcome) {
        state.totals.discarded += 1;
        state.dropping += 1;
        drop(state);
        self.finish_discarding(task, ticket, outcome);
    }

    /// This thread must be counted in `dropping`.
    pub(super) fn finish_discarding(&self, task: Task, ticket: Option<&Arc<Ticket>>, outcome: Outcome) {
        ticket.inspect(|ticket| sanitizer::acquire(&***ticket));
        self.call_back(ticket, || {
            self.config.hooks.on_discard.call(task);
            task.call.discard();
        });
        if let Some(ticket) = ticket {
            if ticket.repeats() {
                self.scheduler.forget_repeating(self);
            }
            ticket.settle(outcome);
        }
        self.end_dropping();
    }

    /// Runs `code` outside the lock, keeping the pool from being idle or terminating meanwhile.
    pub(super) fn while_dropping(&self, mut state: Locked<'_>, code: impl FnOnce()) {
        state.dropping += 1;
        drop(state);
        code();
        self.end_dropping();
    }

    fn end_dropping(&self) {
        if !self.is_inherited() {
            let mut state = self.lock();
            state.dropping -= 1;
            self.wind_down(state);
        }
    }

    pub(super) fn call_back(&self, ticket: Option<&Arc<Ticket>>, callback: impl FnOnce()) {
        self.orderings.around_callback(|| self.within(Role::Callback, ticket, callback));
    }
}
