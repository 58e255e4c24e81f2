//! Lends values on the stack to the user's code, which calls back into the library with no argument to carry them.

use std::{cell::Cell, marker::PhantomData, ptr};

/// Names a type that borrows.
pub trait Scoped {
    type Value<'a>;
}

/// The values lent by the `enter` calls now on this thread's stack.
pub struct Scope<S> {
    innermost: Cell<*const Link>,
    lends: PhantomData<S>,
}

struct Link {
    value: *const (),
    outer: *const Link,
}

impl<S: Scoped> Scope<S> {
    pub const fn new() -> Self {
        Self { innermost: Cell::new(ptr::null()), lends: PhantomData }
    }

    #[inline(always)]
    pub fn enter<R>(&self, value: &S::Value<'_>, code: impl FnOnce() -> R) -> R {
        struct Unlink<'a>(&'a Cell<*const Link>, *const Link);
        impl Drop for Unlink<'_> {
            #[inline]
            fn drop(&mut self) {
                self.0.set(self.1);
            }
        }
        let link = Link { value: ptr::from_ref(value).cast(), outer: self.innermost.get() };
        let _unlink = Unlink(&self.innermost, link.outer);
        self.innermost.set(&link);
        code()
    }

    /// Shows `visit` each value, innermost first, until it gives an answer.
    pub fn find_map<R>(&self, mut visit: impl FnMut(&S::Value<'_>) -> Option<R>) -> Option<R> {
        let mut next = self.innermost.get();
        // SAFETY: each link belongs to an `enter` that is still running further up this thread's stack.
        while let Some(link) = unsafe { next.as_ref() } {
            // SAFETY: that `enter` still borrows the value, and `visit` takes any lifetime so it can keep nothing.
            if let Some(answer) = visit(unsafe { &*link.value.cast() }) {
                return Some(answer);
            }
            next = link.outer;
        }
        None
    }
}
