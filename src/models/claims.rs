//! Of a worker, a helper and a canceller, exactly one claims a ticket.

use super::harness::{Pool, Probe, model};
use crate::abi::*;

fn expected(was_cancelled: bool) -> (tp_status_t, (u32, u32)) {
    if was_cancelled { (TP_CANCELLED, (0, 1)) } else { (TP_OK, (1, 0)) }
}

#[test]
fn cancel_against_start() {
    // With enough tasks around it, the ticket is in the chunk that is lent to the workers.
    for neighbours in [0, 4] {
        model(2, move || {
            let (pool, probe) = (Pool::new(1, 1, |_| ()), Probe::new());
            assert_eq!((pool.prestart(), pool.pause()), (TP_OK, TP_OK));
            (0..neighbours).for_each(|_| assert_eq!(pool.execute(Probe::new()), TP_OK));
            let future = pool.submit(probe);
            assert_eq!(pool.resume(), TP_OK);
            let was_cancelled = future.cancel() == TP_OK;
            assert_eq!((future.wait(), probe.ends()), expected(was_cancelled));
            assert_eq!(pool.wait_idle(), TP_OK);
            future.free();
            pool.free();
            assert_eq!(probe.ends(), expected(was_cancelled).1);
        });
    }
}

#[test]
fn help_against_start() {
    model(2, || {
        let (pool, child) = (Pool::new(2, 2, |_| ()), Probe::new());
        assert_eq!(pool.prestart(), TP_OK);
        let parent = Probe::doing(move || {
            let future = pool.submit(child);
            assert_eq!((future.wait(), child.ends()), expected(false));
            future.free();
        });
        assert_eq!(pool.execute(parent), TP_OK);
        parent.await_end();
        pool.free();
        assert_eq!(child.ends(), (1, 0));
    });
}

#[test]
fn a_helper_sees_a_member_added_while_it_waits() {
    model(2, || {
        let pool = Pool::new(1, 1, |_| ());
        let (group, members) = (pool.group(), [Probe::new(), Probe::new()]);
        let waiter = Probe::doing(move || assert_eq!(group.wait(), TP_OK));
        assert_eq!((pool.execute(waiter), pool.pause()), (TP_OK, TP_OK));
        assert_eq!((group.submit(members[0]), pool.resume(), group.submit(members[1])), (TP_OK, TP_OK, TP_OK));
        waiter.await_end();
        group.free();
        members.iter().for_each(|member| assert_eq!(member.ends(), (1, 0)));
        pool.free();
    });
}

#[test]
fn group_cancel_against_start() {
    model(2, || {
        let (pool, probe) = (Pool::new(1, 1, |_| ()), Probe::new());
        assert_eq!(pool.prestart(), TP_OK);
        let group = pool.group();
        assert_eq!(group.submit(probe), TP_OK);
        group.cancel();
        assert_eq!(group.wait(), TP_CANCELLED);
        assert!([(1, 0), (0, 1)].contains(&probe.ends()));
        group.free();
        pool.free();
    });
}

#[test]
fn members_that_end_without_the_groups_lock_come_before_its_wait() {
    model(1, || {
        let (pool, members) = (Pool::new(2, 2, |_| ()), [(); 3].map(|()| Probe::new()));
        assert_eq!((pool.prestart(), pool.pause()), (TP_OK, TP_OK));
        let group = pool.group();
        members.iter().for_each(|member| assert_eq!(group.submit(member), TP_OK));
        assert_eq!((pool.resume(), group.wait()), (TP_OK, TP_OK));
        members.iter().for_each(|member| assert_eq!(member.ends(), (1, 0)));
        group.free();
        pool.free();
    });
}
