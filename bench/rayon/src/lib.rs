//! rayon behind C functions, so that it runs the same workloads as the other native pools.

use std::thread::{self, JoinHandle};

use rayon::iter::{ParallelIterator, split};
use rayon::{ThreadPool, ThreadPoolBuilder};

// Arguments are opaque words here.
type Task = extern "C" fn(arg: usize);
type Body = extern "C" fn(begin: usize, end: usize, arg: usize);

pub struct Pool {
    rayon: ThreadPool,
    threads: Vec<JoinHandle<()>>,
}

#[unsafe(no_mangle)]
pub extern "C" fn rayon_new(workers: usize) -> Box<Pool> {
    let mut threads = Vec::new();
    let rayon = ThreadPoolBuilder::new()
        .num_threads(workers)
        .spawn_handler(|worker| {
            threads.push(thread::Builder::new().spawn(|| worker.run())?);
            Ok(())
        })
        .build()
        .expect("rayon starts its threads");
    Box::new(Pool { rayon, threads })
}

/// Joins the threads, as the other pools do; dropping a `ThreadPool` only tells them to end.
#[unsafe(no_mangle)]
pub extern "C" fn rayon_free(pool: Box<Pool>) {
    drop(pool.rayon);
    for thread in pool.threads {
        thread.join().expect("a worker ends cleanly");
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn rayon_spawn(pool: &Pool, task: Task, arg: usize) {
    pool.rayon.spawn(move || task(arg));
}

#[unsafe(no_mangle)]
pub extern "C" fn rayon_install(pool: &Pool, task: Task, arg: usize) {
    pool.rayon.install(|| task(arg));
}

#[unsafe(no_mangle)]
pub extern "C" fn rayon_join(task: Task, own: usize, forked: usize) {
    rayon::join(|| task(own), || task(forked));
}

#[unsafe(no_mangle)]
pub extern "C" fn rayon_for(pool: &Pool, size: usize, body: Body) {
    let ranges = split(0..size, |range| {
        let middle = range.start + range.len() / 2;
        if range.len() < 2 { (range, None) } else { (range.start..middle, Some(middle..range.end)) }
    });
    pool.rayon.install(|| ranges.for_each(|range| body(range.start, range.end, 0)));
}
