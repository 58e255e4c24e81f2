//! A submit that races a shutdown is either refused or ends exactly once.

use super::harness::{Pool, Probe, model, spawn};
use crate::abi::*;

fn race(shut_down: fn(Pool) -> tp_status_t, allowed_ends: &'static [(u32, u32)]) {
    for has_worker in [false, true] {
        model(2, move || {
            let (pool, probe) = (Pool::new(1, 1, |_| ()), Probe::new());
            assert!(!has_worker || pool.prestart() == TP_OK);
            let submitter = spawn(move || pool.execute(probe));
            assert_eq!(shut_down(pool), TP_OK);
            let status = submitter.join().unwrap();
            pool.free();
            match status {
                TP_OK => assert!(allowed_ends.contains(&probe.ends())),
                _ => assert_eq!((status, probe.ends()), (TP_SHUT_DOWN, (0, 0))),
            }
        });
    }
}

#[test]
fn submit_against_shutdown() {
    race(Pool::shutdown, &[(1, 0)]);
}

#[test]
fn submit_against_shutdown_now() {
    race(Pool::shutdown_now, &[(1, 0), (0, 1)]);
}

#[test]
fn shutdown_releases_a_blocked_submitter() {
    model(2, || {
        let pool = Pool::new(1, 1, |config| (config.queue_capacity, config.policy) = (0, TP_POLICY_BLOCK));
        assert_eq!(pool.pause(), TP_OK);
        let submitter = spawn(move || pool.execute(Probe::new()));
        assert_eq!(pool.shutdown(), TP_OK);
        assert_eq!(submitter.join().unwrap(), TP_SHUT_DOWN);
        pool.free();
    });
}
