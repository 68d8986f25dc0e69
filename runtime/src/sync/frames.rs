//! A per-thread stack whose entries live in the callers' stack frames.
//!
//! It never allocates and has no destructor, so it keeps working while a thread exits.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ops::ControlFlow;
use std::ptr;

use super::Defer;

pub(crate) struct Frames<T> {
    top: Cell<*const Frame<T>>,
}

struct Frame<T> {
    value: T,
    below: *const Frame<T>,
}

impl<T> Frames<T> {
    pub const fn new() -> Self {
        Self { top: Cell::new(ptr::null()) }
    }

    /// Runs `body` with `value` on top of the stack.
    pub fn push<R>(&self, value: T, body: impl FnOnce() -> R) -> R {
        let below = self.top.get();
        let frame = Frame { value, below };
        self.top.set(&raw const frame);
        let _pop = Defer(|| self.top.set(below));
        body()
    }

    /// Visits the entries, innermost first, until `visit` breaks. Returns whether it did.
    pub fn walk(&self, mut visit: impl FnMut(&T) -> ControlFlow<()>) -> bool {
        let mut next = self.top.get();
        // SAFETY: each frame belongs to a `push` that this thread has yet to return from.
        while let Some(frame) = unsafe { next.as_ref() } {
            if visit(&frame.value).is_break() {
                return true;
            }
            next = frame.below;
        }
        false
    }

    pub fn contains(&self, value: &T) -> bool
    where
        T: PartialEq,
    {
        self.walk(|entry| match entry == value {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        })
    }
}
