use super::now;
use crate::abi::TP_FOREVER;

/// A moment on the monotonic clock.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Deadline(pub u64);

impl Deadline {
    pub const NEVER: Self = Self(TP_FOREVER);
    pub const PAST: Self = Self(0);

    /// Reads the clock only if it matters.
    #[inline]
    pub fn after(timeout_ns: u64) -> Self {
        match timeout_ns {
            0 => Self::PAST,
            TP_FOREVER => Self::NEVER,
            _ => Self(now()).plus(timeout_ns),
        }
    }

    pub fn plus(self, ns: u64) -> Self {
        Self(self.0.saturating_add(ns))
    }

    pub fn has_passed(self) -> bool {
        self == Self::PAST || (self != Self::NEVER && now() >= self.0)
    }

    /// Shortens `ns` so that it ends by this deadline.
    pub fn limit(self, ns: u64) -> u64 {
        match self {
            Self::NEVER => ns,
            Self::PAST => 0,
            _ => ns.min(self.0.saturating_sub(now())),
        }
    }
}
