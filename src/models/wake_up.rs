//! No task waits while a worker stays idle, and no submitter while there is room.

use super::harness::{Pool, Probe, model};
use crate::abi::*;

fn prestarted(threads: u32, adjust: impl FnOnce(&mut tp_config_t)) -> Pool {
    let pool = Pool::new(threads, threads, adjust);
    assert_eq!(pool.prestart(), TP_OK);
    pool
}

#[test]
fn a_submit_reaches_a_worker_that_is_going_to_sleep() {
    for spin_ns in [0, 1] {
        model(2, move || {
            let pool = prestarted(1, |config| config.spin_ns = spin_ns);
            for probe in [Probe::new(), Probe::new()] {
                assert_eq!(pool.execute(probe), TP_OK);
                probe.await_end();
                assert_eq!(probe.ends(), (1, 0));
            }
            pool.free();
        });
    }
}

#[test]
fn a_worker_that_takes_a_task_wakes_the_next() {
    for spin_ns in [0, 1] {
        model(2, move || {
            let pool = prestarted(2, |config| config.spin_ns = spin_ns);
            let second = Probe::new();
            let first = Probe::doing(|| second.await_end());
            assert_eq!((pool.execute(first), pool.execute(second)), (TP_OK, TP_OK));
            first.await_end();
            pool.free();
        });
    }
}

#[test]
fn a_blocked_submitter_is_admitted() {
    for queue_capacity in [0, 1] {
        model(2, move || {
            let pool =
                Pool::new(1, 1, |config| (config.queue_capacity, config.policy) = (queue_capacity, TP_POLICY_BLOCK));
            let probes = [Probe::new(), Probe::new(), Probe::new()];
            probes.iter().for_each(|probe| assert_eq!(pool.execute(probe), TP_OK));
            assert_eq!(pool.wait_idle(), TP_OK);
            probes.iter().for_each(|probe| assert_eq!(probe.ends(), (1, 0)));
            pool.free();
        });
    }
}

#[test]
fn a_blocked_submitter_is_admitted_as_soon_as_a_task_is_taken() {
    model(2, || {
        let pool = Pool::new(1, 1, |config| (config.queue_capacity, config.policy) = (1, TP_POLICY_BLOCK));
        let submitted = Probe::new();
        let probes = [Probe::new(), Probe::doing(|| submitted.await_end()), Probe::new()];
        probes.iter().for_each(|probe| assert_eq!(pool.execute(probe), TP_OK));
        submitted.end_by_hand();
        pool.free();
    });
}

#[test]
fn a_resume_sets_a_lent_batch_going() {
    model(2, || {
        let pool = prestarted(1, |_| ());
        let probes = [(); 6].map(|()| Probe::new());
        probes.iter().for_each(|probe| assert_eq!(pool.execute(probe), TP_OK));
        assert_eq!((pool.pause(), pool.resume(), pool.wait_idle()), (TP_OK, TP_OK, TP_OK));
        probes.iter().for_each(|probe| assert_eq!(probe.ends(), (1, 0)));
        pool.free();
    });
}
