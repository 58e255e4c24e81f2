//! The last worker never leaves a task behind.

use super::harness::{Pool, Probe, model};
use crate::abi::*;

#[test]
fn the_last_worker_retires_against_a_submit() {
    model(2, || {
        let pool = Pool::new(0, 1, |config| config.keep_alive_ns = 0);
        let probes = [Probe::new(), Probe::new()];
        probes.iter().for_each(|probe| assert_eq!(pool.execute(probe), TP_OK));
        probes.iter().for_each(|probe| probe.await_end());
        pool.free();
        probes.iter().for_each(|probe| assert_eq!(probe.ends(), (1, 0)));
    });
}
