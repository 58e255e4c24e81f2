//! What happens to a task that the pool cannot admit.

use super::{
    Executor, Outcome, RunState,
    admission::Refusal,
    frame::Role,
    job::Work,
    state::{Locked, State},
};
use crate::{
    abi::*,
    config::Policy,
    error::{Error, Result},
    sync::Arc,
};

impl Executor {
    pub(super) fn reject(&self, mut refusal: Refusal<'_>) -> Result {
        if self.config.hooks.has_on_reject() && refusal.work.job.ticket().is_none() {
            return self.consult_callback(refusal);
        }
        let policy = self.policy_on_this_thread(refusal.state.limits.policy);
        if policy == Policy::Block {
            return self.wait_for_room(refusal, TP_FOREVER, true);
        }
        refusal.state.totals.rejected += 1;
        let is_same_for_all = refusal.state.limits.policy == Policy::CallerRuns && !self.config.hooks.has_on_reject();
        if is_same_for_all && refusal.why == Error::Rejected {
            refusal.state.open_express_to_caller();
        }
        self.apply(policy, refusal)
    }

    fn consult_callback(&self, Refusal { mut state, work, why }: Refusal<'_>) -> Result {
        state.totals.rejected += 1;
        drop(state);
        let handle = Arc::as_ptr(&self.0).cast_mut().cast();
        let answer = self.within(Role::Callback, None, || self.config.hooks.on_reject(handle, work.task(), why));

        let mut state = self.lock();
        let policy = self.policy_on_this_thread(match answer {
            TP_POLICY_HANDLED => {
                state.accepted += 1;
                state.totals.handed_back += 1;
                return Ok(());
            }
            TP_POLICY_DEFAULT => state.limits.policy,
            other => Policy::from_c(other).unwrap_or(Policy::Abort),
        });
        // The pool has moved on meanwhile. These two policies want room, and there may now be some.
        if matches!(policy, Policy::Block | Policy::DiscardOldest) {
            return self.admit(state, work)?.map_or(Ok(()), |refusal| self.apply(policy, refusal));
        }
        self.apply(policy, Refusal { state, work, why })
    }

    /// A worker that waited for room in its own pool might be the only one who could make it.
    fn policy_on_this_thread(&self, policy: Policy) -> Policy {
        if policy == Policy::Block && self.worker_index().is_some() { Policy::CallerRuns } else { policy }
    }

    fn apply(&self, policy: Policy, refusal: Refusal<'_>) -> Result {
        if refusal.state.run_state != RunState::Running {
            return Err(Error::ShutDown);
        }
        let Refusal { mut state, mut work, why } = refusal;
        match policy {
            Policy::Abort => return Err(why),
            Policy::Block => return self.wait_for_room(Refusal { state, work, why }, TP_FOREVER, false),
            Policy::CallerRuns => {
                state.accept(&mut work)?;
                self.run_on_caller(state, &work);
            }
            Policy::Discard => {
                state.accept(&mut work)?;
                self.discard_work(state, &work);
            }
            Policy::DiscardOldest => {
                // No worker can take the new task before the lock is released, so it is the candidate of last resort.
                let priority = work.priority;
                state.queue.recall();
                state.enqueue(work, State::accept)?;
                let oldest = state.queue.evict(priority).expect("the task just queued");
                self.discard_work(state, &oldest);
            }
        }
        Ok(())
    }

    pub(super) fn discard_work(&self, state: Locked<'_>, work: &Work) {
        self.discard(state, work.task(), work.job.ticket(), Outcome::CANCELLED);
    }
}
