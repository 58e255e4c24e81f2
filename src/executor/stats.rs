//! Statistics, summed on demand.

use super::{
    Executor,
    tally::{Counter, Tally, Timings},
};
use crate::abi::tp_stats_t;

impl Executor {
    pub fn stats(&self) -> tp_stats_t {
        let mut state = self.lock();
        let queued = state.queue.len() as u64;
        let sum = |counter: fn(&Tally) -> &Counter| -> u64 {
            state.crew.seats.iter().map(|seat| counter(&seat.tally).get()).sum()
        };
        let mut stats = tp_stats_t {
            state: state.run_state as i32,
            core_threads: state.limits.sizes.core,
            max_threads: state.limits.sizes.max,
            threads: state.crew.workers,
            active_threads: state.active_workers(),
            largest_threads: state.crew.largest,
            queued,
            queue_capacity: state.limits.capacity,
            keep_alive_ns: state.limits.keep_alive_ns,
            timers_pending: self.deferrals.held.get(),
            rejected: state.totals.rejected,
            completed: sum(|tally| &tally.completed),
            failed: sum(|tally| &tally.failed) + state.totals.caller_failed,
            caller_ran: state.totals.caller_ran,
            discarded: state.totals.discarded + self.deferrals.discarded.get(),
            handed_back: state.totals.handed_back,
            periodic_runs: sum(|tally| &tally.periodic_runs),
            // Read last, so that it covers a timer that is cancelled meanwhile.
            accepted: state.accepted + self.deferrals.accepted.get(),
            ..tp_stats_t::default()
        };
        drop(state);
        if self.config.timing {
            self.add_timings(&mut stats);
        }
        stats
    }

    /// Histograms are long, so each is read outside the lock. Not inlined, to keep the total off small stacks.
    #[inline(never)]
    fn add_timings(&self, stats: &mut tp_stats_t) {
        let total = Timings::default();
        for timings in (0..).map_while(|seat| self.lock().crew.seats.get(seat)?.timings.clone()) {
            total.queue_wait.absorb(&timings.queue_wait);
            total.run_time.absorb(&timings.run_time);
        }
        (stats.queue_wait, stats.run_time) = (total.queue_wait.summary(), total.run_time.summary());
    }
}
