//! Parallel loops. The indices are cut into one part a thread. The caller and any free workers each take ranges from a
//! part of their own, so that claims seldom cross cores, and then from the others'.

use crate::{
    error::{Error, Result},
    executor::{Errand, Executor},
    os::sanitizer,
    sync::{AcqRel, Acquire, Arc, AtomicBool, AtomicUsize, Deadline, Event, Padded, Relaxed, now},
    task::RangeCall,
};
use std::{mem, ops::Range};
use unsize::{CoerceUnsize, Coercion};

/// With an automatic grain, ranges grow until they take about this long, which makes claiming them negligible.
const GOOD_RANGE_NS: u64 = 16_000;

struct Loop {
    body: RangeCall,
    /// 0 for automatic.
    grain: usize,
    /// No range is longer, so that a costly stretch anywhere is shared.
    longest: usize,
    /// One for each thread that may take part. The first is the caller's.
    parts: Vec<Padded<Part>>,
    /// Workers that have enlisted. Relaxed: the pool's lock guards it.
    joined: AtomicUsize,
    /// Whether some thread has found every part empty. Relaxed: it only saves others the search.
    drained: AtomicBool,
    /// Indices neither done nor abandoned. Each AcqRel subtraction pairs with the caller's Acquire load.
    unfinished: AtomicUsize,
    /// Relaxed: published by the subtraction that follows it.
    failed: AtomicBool,
    finished: Event,
}

struct Part {
    /// Relaxed: it only divides up the indices.
    next: AtomicUsize,
    end: usize,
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
        grain,
        longest: if grain == 0 { len.div_ceil(16 * threads) } else { grain },
        parts: cut(indices, grain.max(1), threads)?,
        joined: AtomicUsize::new(0),
        drained: AtomicBool::new(false),
        unfinished: AtomicUsize::new(len),
        failed: AtomicBool::new(false),
        finished: Event::default(),
    })?;
    sanitizer::release(&shared.body);
    let key = shared.finished.key();
    let own_work = || shared.work_from(0, executor);
    if threads == 1 {
        own_work();
    } else {
        executor.share(shared.clone().unsize(Coercion!(to dyn Errand)), pool_size.min(ranges) as u32, own_work);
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

/// Cuts `indices` into `count` nearly equal parts, at multiples of `unit` from their start.
fn cut(indices: Range<usize>, unit: usize, count: usize) -> Result<Vec<Padded<Part>>> {
    let units = indices.len().div_ceil(unit);
    let (each, spare) = (units / count, units % count);
    let edge = |part: usize| indices.start + (part * each + part.min(spare)).saturating_mul(unit).min(indices.len());
    let mut parts = Vec::new();
    parts.try_reserve_exact(count)?;
    parts.extend((0..count).map(|part| Padded(Part { next: AtomicUsize::new(edge(part)), end: edge(part + 1) })));
    Ok(parts)
}

impl Loop {
    /// Returns once nothing is left to start.
    fn work_from(&self, own_part: usize, executor: &Executor) {
        let on_worker = executor.worker_index().is_some();
        sanitizer::acquire(&self.body);
        let mut accounted = 0;
        let (earlier, later) = self.parts.split_at(own_part);
        for part in later.iter().chain(earlier).take_while(|_| !self.drained.load(Relaxed)) {
            // Whatever has held up a part's owner may be costly, so each part begins with short ranges.
            let mut pace = Pace::new(self.grain);
            while let Some(range) = self.claim(part, pace.wanted) {
                accounted += range.len();
                if executor.run_as_task(None, on_worker, || self.body.run(range.clone())) != 0 {
                    self.failed.store(true, Relaxed);
                    accounted += self.parts.iter().map(|part| part.abandon()).sum::<usize>();
                }
                if self.grain == 0 {
                    pace.record(range.len(), part.next.load(Relaxed) != range.end);
                }
            }
        }
        self.drained.store(true, Relaxed);
        if accounted > 0 {
            sanitizer::release(&self.finished);
            if self.unfinished.fetch_sub(accounted, AcqRel) == accounted {
                self.finished.notify();
            }
        }
    }

    /// Automatic ranges shrink toward the end of a part, so that the threads finish together.
    fn claim(&self, part: &Part, wanted: usize) -> Option<Range<usize>> {
        let end_from = |start: usize| {
            let left = part.end - start;
            let most = if self.grain == 0 { left.div_ceil(self.parts.len()) } else { left };
            start + wanted.min(self.longest).min(most)
        };
        let start = part.next.fetch_update(Relaxed, Relaxed, |start| (start < part.end).then(|| end_from(start)));
        start.ok().map(|start| start..end_from(start))
    }
}

impl Part {
    /// Returns how many indices were still unclaimed.
    fn abandon(&self) -> usize {
        self.end - self.next.swap(self.end, Relaxed)
    }
}

/// The length of range that suits one thread, from what its last ranges cost.
struct Pace {
    wanted: usize,
    timed_at: u64,
    /// Indices done since then.
    untimed: usize,
}

impl Pace {
    fn new(grain: usize) -> Self {
        Self { wanted: grain.max(1), timed_at: now(), untimed: 0 }
    }

    /// Reading the clock can cost more than a range. So one that was cut short is timed only if another thread came to
    /// its part meanwhile, as an idle one soon does when a range is slow.
    fn record(&mut self, len: usize, had_company: bool) {
        self.untimed += len;
        if len == self.wanted || had_company {
            let took = now() - self.timed_at;
            self.timed_at += took;
            let fitting = (mem::take(&mut self.untimed) as u64).saturating_mul(GOOD_RANGE_NS) / took.max(1);
            self.wanted = fitting.clamp(1, len.saturating_mul(8) as u64) as usize;
        }
    }
}

impl Errand for Loop {
    fn is_open(&self) -> bool {
        !self.drained.load(Relaxed) && self.joined.load(Relaxed) + 1 < self.parts.len()
    }

    fn enlist(&self) -> usize {
        let part = self.joined.load(Relaxed) + 1;
        self.joined.store(part, Relaxed);
        part
    }

    fn take_part(&self, place: usize, executor: &Executor) {
        self.work_from(place, executor);
    }
}
