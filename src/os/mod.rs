//! Everything that depends on Linux.

mod clock;
mod eventfd;
pub mod fork;
mod futex;
pub mod memory;
pub mod sanitizer;
mod thread;

pub use self::{
    clock::{clock_tells_order, now},
    eventfd::ReadyFlag,
    futex::Futex,
    thread::{Joinable, ThreadTemplate, name_this_thread},
};
