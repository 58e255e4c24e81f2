//! The seam for work that is not a task. Free workers may join an errand, but it takes no queue place, meets no hook or
//! policy, and counts in no total. Whoever posts one must be able to finish it alone.

use super::{Executor, RunState, state::State};
use crate::sync::Arc;

pub trait Errand: Send + Sync {
    /// Called under the pool's lock. Once false, it stays false.
    fn is_open(&self) -> bool;
    /// Gives a worker that is about to take part its place. Called under the pool's lock.
    fn enlist(&self) -> usize;
    /// A worker's share. Returns once nothing is left to start.
    fn take_part(&self, place: usize, executor: &Executor);
}

impl State {
    #[inline]
    pub fn open_errand(&self) -> Option<&Arc<dyn Errand>> {
        self.errands.iter().find(|errand| errand.is_open())
    }
}

impl Executor {
    /// The most workers that an errand can expect: those that the pool runs without a full queue.
    pub fn errand_workers(&self) -> u32 {
        let state = self.lock();
        let (sizes, workers) = (state.limits.sizes, state.crew.workers);
        let least = if state.limits.grows_eagerly() { self.cpu_count } else { 1 };
        sizes.core.max(least).max(workers).min(sizes.max)
    }

    /// Does `own_work` on the errand, with the help of free workers. Starts some if there are fewer than `workers`.
    pub fn share(&self, errand: Arc<dyn Errand>, workers: u32, own_work: impl FnOnce()) {
        self.orderings.before_callbacks();
        let is_welcome = |state: &State| state.run_state == RunState::Running && !state.paused;
        let mut state = self.lock();
        if !is_welcome(&state) || state.errands.try_reserve(1).is_err() {
            drop(state);
            return own_work();
        }
        state.errands.push(errand.clone());
        state.rouse();
        let missing = workers.saturating_sub(state.crew.workers);
        drop(state);

        let wanted = |state: &mut State| is_welcome(state) && state.crew.workers < workers && errand.is_open();
        let _fewer_will_do = (0..missing).all(|_| self.add_worker(wanted) == Ok(true));
        own_work();
        if !self.is_inherited() {
            self.lock().errands.retain(|posted| !Arc::ptr_eq(posted, &errand));
        }
    }
}
