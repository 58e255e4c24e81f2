//! What one worker has done. Each number has one writer, so counting costs no atomic instruction and no shared cache
//! line. Relaxed throughout: readers want only the numbers, and at rest the pool's lock orders them.

use crate::{
    abi::tp_timing_t,
    sync::{AtomicU64, Relaxed},
};
use std::array;

#[derive(Default)]
pub struct Counter(AtomicU64);

impl Counter {
    #[inline]
    pub fn add(&self, amount: u64) {
        self.0.store(self.get().wrapping_add(amount), Relaxed);
    }

    #[inline]
    pub fn subtract(&self, amount: u64) {
        self.add(amount.wrapping_neg());
    }

    #[inline]
    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

#[derive(Default)]
pub struct Tally {
    pub completed: Counter,
    pub failed: Counter,
    pub periodic_runs: Counter,
}

#[derive(Default)]
pub struct Timings {
    pub queue_wait: Histogram,
    pub run_time: Histogram,
}

/// Each power of two is cut into eight buckets, whose midpoints are within 1/16 of all their values.
const STEP_BITS: u32 = 3;
const STEPS: usize = 1 << STEP_BITS;
const BUCKETS: usize = (65 - STEP_BITS as usize) * STEPS;

pub struct Histogram {
    sum: Counter,
    max: Counter,
    buckets: [Counter; BUCKETS],
}

impl Default for Histogram {
    fn default() -> Self {
        Self { sum: Counter::default(), max: Counter::default(), buckets: array::from_fn(|_| Counter::default()) }
    }
}

impl Histogram {
    pub fn record(&self, ns: u64) {
        let shift = (ns | STEPS as u64).ilog2() - STEP_BITS;
        self.buckets[shift as usize * STEPS + (ns >> shift) as usize].add(1);
        self.sum.add(ns);
        self.raise_max(ns);
    }

    pub fn absorb(&self, other: &Self) {
        self.buckets.iter().zip(&other.buckets).for_each(|(own, other)| own.add(other.get()));
        self.sum.add(other.sum.get());
        self.raise_max(other.max.get());
    }

    pub fn summary(&self) -> tp_timing_t {
        let count: u64 = self.buckets.iter().map(Counter::get).sum();
        let percentile = |percent: u64| {
            let (rank, mut seen) = ((count * percent).div_ceil(100), 0);
            let bucket = self.buckets.iter().position(|bucket| {
                seen += bucket.get();
                seen >= rank
            });
            midpoint(bucket.unwrap_or(0)).min(self.max.get())
        };
        tp_timing_t {
            count,
            sum_ns: self.sum.get(),
            max_ns: self.max.get(),
            p50_ns: percentile(50),
            p99_ns: percentile(99),
        }
    }

    fn raise_max(&self, ns: u64) {
        self.max.add(ns.saturating_sub(self.max.get()));
    }
}

fn midpoint(bucket: usize) -> u64 {
    let shift = (bucket / STEPS).saturating_sub(1);
    (((bucket - shift * STEPS) as u64) << shift) + (1 << shift) / 2
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::Histogram;

    #[test]
    fn a_median_is_within_a_sixteenth_at_every_magnitude() {
        for ns in (0..100).chain((5..64).flat_map(|bits| [(1u64 << bits) - 1, 1 << bits, (1 << bits) / 10 * 13])) {
            let histogram = Histogram::default();
            [ns, ns, u64::MAX].into_iter().for_each(|ns| histogram.record(ns));
            let median = histogram.summary().p50_ns;
            assert!(median.abs_diff(ns) <= ns / 16, "{ns} came back as {median}");
        }
    }

    #[test]
    fn merged_histograms_give_the_joint_percentiles() {
        let (merged, other) = (Histogram::default(), Histogram::default());
        (0..98).for_each(|_| merged.record(3));
        (0..2).for_each(|_| other.record(7));
        merged.absorb(&other);
        let summary = merged.summary();
        assert_eq!((summary.count, summary.sum_ns, summary.max_ns), (100, 308, 7));
        assert_eq!((summary.p50_ns, summary.p99_ns), (3, 7));
    }
}
