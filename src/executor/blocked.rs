//! Submitters that wait for room. Each leaves its task in a line, and whoever makes room admits the first one on its
//! submitter's behalf. So the order is exact, and nobody waits for a sleeping submitter to wake up.

use super::{
    Executor,
    admission::{Refusal, Route},
    job::Work,
    mailbox::{Letter, Mailbox},
    state::{Locked, State},
};
use crate::{
    error::{Error, Result},
    sync::{Arc, Deadline, Patience},
};

pub struct Blocked {
    work: Work,
    mailbox: Arc<Mailbox>,
}

impl State {
    /// Follows every step that can make room. Workers take jobs under the lock while the line is not empty, so theirs
    /// are among them.
    #[inline]
    pub fn admit_blocked(&mut self) {
        while !self.blocked.is_empty() && self.admit_first_blocked() {}
    }

    #[cold]
    fn admit_first_blocked(&mut self) -> bool {
        let route = self.route(false);
        if matches!(route, Route::Refuse(Error::Rejected | Error::NoThread)) {
            return false;
        }
        let Some(Blocked { work, mailbox }) = self.blocked.pop_front() else { return false };
        let verdict = if let Route::Refuse(why) = route { Err(why) } else { self.place(work, route) };
        self.wakes.post(&mailbox, Letter::Verdict(verdict));
        true
    }

    /// Turns away the submitters whose tasks have been cancelled.
    pub fn release_void_blocked(&mut self) {
        self.blocked.retain(|blocked| {
            let is_void = blocked.work.is_void();
            if is_void {
                self.wakes.post(&blocked.mailbox, Letter::Verdict(Err(Error::Cancelled)));
            }
            !is_void
        });
    }
}

impl Executor {
    /// With `count`, adds the submit to `rejected`: only once it has its place, so that the count shows the order.
    pub(super) fn wait_for_room(&self, refusal: Refusal<'_>, timeout_ns: u64, count: bool) -> Result {
        let deadline = Deadline::after(timeout_ns);
        let Refusal { state, work, why } = refusal;
        let mut state =
            if why == Error::Rejected && timeout_ns > 0 { self.poll_for_room(state, deadline) } else { state };
        state.totals.rejected += u64::from(count);
        let Some(Refusal { mut state, work, why }) = self.admit(state, work)? else { return Ok(()) };
        match why {
            Error::Rejected if work.is_void() => return Err(Error::Cancelled),
            Error::Rejected if deadline.has_passed() => return Err(Error::TimedOut),
            Error::Rejected => {}
            _ => return Err(why),
        }

        let mailbox = Arc::try_new(Mailbox::default())?;
        state.blocked.try_reserve(1)?;
        state.blocked.push_back(Blocked { work, mailbox: mailbox.clone() });
        state.queue.recall();
        state.admit_blocked();
        drop(state);

        let letter = mailbox.receive(deadline, 0).ok().or_else(|| {
            let mut state = self.lock();
            state.blocked.retain(|blocked| !Arc::ptr_eq(&blocked.mailbox, &mailbox));
            mailbox.take()
        });
        if let Some(Letter::Verdict(verdict)) = letter { verdict } else { Err(Error::TimedOut) }
    }

    /// In a stream room comes within microseconds, so while nobody is in line, look a few times before joining it.
    fn poll_for_room<'a>(&'a self, state: Locked<'a>, deadline: Deadline) -> Locked<'a> {
        if !state.blocked.is_empty() {
            return state;
        }
        // Each look slows the workers, so leave them time to drain a good part of the queue.
        let stride = (state.limits.capacity / 8).clamp(1, 64) as u32;
        self.poll_until(state, deadline.limit(self.config.spin_ns), stride, |state| {
            state.route(true) != Route::Refuse(Error::Rejected) || !state.blocked.is_empty()
        })
    }

    /// Lets go of the lock, and looks every `stride` spins until `done`, for at most `ns` and the pool's `spin_ns`.
    pub(super) fn poll_until<'a>(
        &'a self,
        state: Locked<'a>,
        ns: u64,
        stride: u32,
        done: impl Fn(&mut State) -> bool,
    ) -> Locked<'a> {
        drop(state);
        let mut held = None;
        Patience::poll_on_this_thread(ns.min(self.config.spin_ns), stride, || {
            let mut state = self.lock();
            held = done(&mut state).then_some(state);
            held.is_some()
        });
        held.unwrap_or_else(|| self.lock())
    }
}
