//! A fork that waits at its worker's seat is seen by whoever needs it, and claimed once.

use super::harness::{Pool, Probe, model};
use crate::abi::*;

#[test]
fn a_fork_reaches_a_worker_that_is_becoming_free() {
    model(2, || {
        let (pool, child) = (Pool::new(2, 2, |_| ()), Probe::new());
        let parent = Probe::doing(move || {
            pool.submit(child).free();
            child.await_end();
        });
        assert_eq!((pool.execute(Probe::new()), pool.execute(parent)), (TP_OK, TP_OK));
        parent.await_end();
        pool.free();
    });
}

#[test]
fn a_join_against_a_cancel() {
    model(3, || {
        let (pool, child) = (Pool::new(1, 1, |_| ()), Probe::new());
        let group = pool.group();
        let parent = Probe::doing(move || {
            let was_accepted = group.submit(child) == TP_OK;
            group.wait();
            let (runs, discards) = child.ends();
            assert_eq!(runs + discards, u32::from(was_accepted));
        });
        assert_eq!(pool.execute(parent), TP_OK);
        group.cancel();
        parent.await_end();
        group.free();
        pool.free();
    });
}

#[test]
fn a_join_against_a_pause() {
    model(2, || {
        let (pool, children) = (Pool::new(1, 1, |_| ()), [Probe::new(), Probe::new()]);
        let parent = Probe::doing(move || {
            for child in children {
                let group = pool.group();
                assert_eq!((group.submit(child), group.wait(), child.ends()), (TP_OK, TP_OK, (1, 0)));
                group.free();
            }
        });
        assert_eq!((pool.execute(parent), pool.pause(), pool.resume()), (TP_OK, TP_OK, TP_OK));
        parent.await_end();
        pool.free();
    });
}
