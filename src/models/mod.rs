//! Loom models. Each drives the real code through the C functions, in every interleaving up to a few preemptions. A
//! lost wake-up shows as a deadlock, and a missing ordering as a race on a probe.

#[allow(unsafe_code)]
mod harness;

mod claims;
mod forks;
mod retirement;
mod shutdown;
mod wake_up;
