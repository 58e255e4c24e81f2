//! Parallel loops. The caller and any free workers take ranges from one shared cursor.

use crate::{
    error::{Error, Result},
    executor::{Errand, Executor},
    os::sanitizer,
    sync::{AcqRel, Acquire, Arc, AtomicBool, AtomicUsize, Deadline, Event, Relaxed, now},
    task::RangeCall,
};
use std::ops::Range;
use unsize::{CoerceUnsize, Coercion};

/// With an automatic grain, ranges grow until they take about this long, which makes claiming them negligible.
const GOOD_RANGE_NS: u64 = 16_000;

struct Loop {
    body: RangeCall,
    end: usize,
    /// 0 for automatic.
    grain: usize,
    /// The threads that may take part.
    threads: usize,
    /// No range is longer, so that a costly stretch anywhere is shared.
    longest: usize,
    /// Relaxed: it only divides up the indices.
    next: AtomicUsize,
    /// Workers that have taken part. Relaxed: the pool's lock guards it.
    joined: AtomicUsize,
    /// Indices neither done nor abandoned. Each AcqRel subtraction pairs with the caller's Acquire load.
    unfinished: AtomicUsize,
    /// Relaxed: published by the subtraction that follows it.
    failed: AtomicBool,
    finished: Event,
}

pub fn run(executor: &Executor, indices: Range<usize>, grain: usize, body: RangeCall) -> Result {
    let len = indices.len();
    if len == 0 {
        return Ok(());
    }
    let (ranges, pool_size) = (len.div_ceil(grain.max(1)), executor.errand_workers() as usize);
    // With a worker for every CPU, one of them would only compete with the caller.
    let fills_cpus = grain == 0 && pool_size == executor.cpu_count() as usize;
    let threads = ranges.min(pool_size + usize::from(!fills_cpus)).max(ranges.min(2));
    let shared = Arc::try_new(Loop {
        body,
        end: indices.end,
        grain,
        threads,
        longest: if grain == 0 { len.div_ceil(16 * threads) } else { grain },
        next: AtomicUsize::new(indices.start),
        joined: AtomicUsize::new(0),
        unfinished: AtomicUsize::new(len),
        failed: AtomicBool::new(false),
        finished: Event::default(),
    })?;
    sanitizer::release(&shared.body);
    let key = shared.finished.key();
    if threads == 1 {
        shared.take_part(executor);
    } else {
        executor.share(shared.clone().unsize(Coercion!(to dyn Errand)), pool_size.min(ranges) as u32);
    }
    if shared.unfinished.load(Acquire) > 0 {
        if executor.is_inherited() {
            return Err(Error::Forked);
        }
        executor.wait_for(&shared.finished, key, Deadline::NEVER)?;
    }
    sanitizer::acquire(&shared.finished);
    if shared.failed.load(Relaxed) { Err(Error::Failed) } else { Ok(()) }
}

impl Loop {
    /// Automatic ranges shrink toward the end, so that the threads finish together.
    fn claim(&self, wanted: usize) -> Option<Range<usize>> {
        let end_from = |start: usize| {
            let left = self.end - start;
            start + wanted.min(self.longest).min(if self.grain == 0 { left.div_ceil(2 * self.threads) } else { left })
        };
        let start = self.next.fetch_update(Relaxed, Relaxed, |start| (start < self.end).then(|| end_from(start)));
        start.ok().map(|start| start..end_from(start))
    }
}

impl Errand for Loop {
    fn is_open(&self) -> bool {
        self.next.load(Relaxed) < self.end && self.joined.load(Relaxed) + 1 < self.threads
    }

    fn enlist(&self) {
        self.joined.store(self.joined.load(Relaxed) + 1, Relaxed);
    }

    fn take_part(&self, executor: &Executor) {
        let on_worker = executor.worker_index().is_some();
        sanitizer::acquire(&self.body);
        let (mut wanted, mut accounted) = (self.grain.max(1), 0);
        let mut started_at = now();
        while let Some(range) = self.claim(wanted) {
            let len = range.len();
            accounted += len;
            if executor.run_as_task(None, on_worker, || self.body.run(range)) != 0 {
                self.failed.store(true, Relaxed);
                accounted += self.end - self.next.swap(self.end, Relaxed);
            }
            if self.grain == 0 {
                let took = now() - started_at;
                started_at += took;
                wanted = len.saturating_mul((4 * GOOD_RANGE_NS / took.max(1)).clamp(1, 32) as usize).div_ceil(4);
            }
        }
        if accounted > 0 {
            sanitizer::release(&self.finished);
            if self.unfinished.fetch_sub(accounted, AcqRel) == accounted {
                self.finished.notify();
            }
        }
    }
}
