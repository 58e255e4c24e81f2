//! Lends values on the stack to the user's code, which calls back into the library with no argument to carry them.

use crate::sync::LocalKey;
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

impl<S: Scoped + 'static> Scope<S> {
    pub const fn new() -> Self {
        Self { innermost: Cell::new(ptr::null()), lends: PhantomData }
    }

    // These take the key, and only peek inside `with`: a large closure there is not inlined.

    #[inline(always)]
    pub fn enter<R>(key: &'static LocalKey<Self>, value: &S::Value<'_>, code: impl FnOnce() -> R) -> R {
        struct Unlink<S: 'static>(&'static LocalKey<Scope<S>>, *const Link);
        impl<S> Drop for Unlink<S> {
            #[inline(always)]
            fn drop(&mut self) {
                self.0.with(|scope| scope.innermost.set(self.1));
            }
        }
        let link = Link { value: ptr::from_ref(value).cast(), outer: key.with(|scope| scope.innermost.get()) };
        let _unlink = Unlink(key, link.outer);
        key.with(|scope| scope.innermost.set(&link));
        code()
    }

    #[inline(always)]
    pub fn with_innermost<R>(key: &'static LocalKey<Self>, visit: impl FnOnce(Option<&S::Value<'_>>) -> R) -> R {
        let innermost = key.with(|scope| scope.innermost.get());
        // SAFETY: as in `find_map`.
        visit(unsafe { innermost.as_ref().map(|link| &*link.value.cast()) })
    }

    /// Shows `visit` each value, innermost first, until it gives an answer.
    pub fn find_map<R>(key: &'static LocalKey<Self>, mut visit: impl FnMut(&S::Value<'_>) -> Option<R>) -> Option<R> {
        let mut next = key.with(|scope| scope.innermost.get());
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
