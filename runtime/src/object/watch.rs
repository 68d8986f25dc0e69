//! Catching the values that a write to a [`Prop`](crate::Prop) exchanges, for its observers.
//!
//! A read before a setter and another after it would not join up with other threads' writes. So
//! the observers' hook *watches* the `Prop` while the setter runs, and the write itself leaves the
//! old and new values with the watch.

use std::mem;

use crate::raw::Exchange;
use crate::sync::{Keyed, ThreadStack};

thread_local! {
    /// By its address, what each watched `Prop` held before its first write and after its last.
    static WATCHES: ThreadStack<(usize, Option<Exchange>)> = const { ThreadStack::new() };
}

/// Catches this thread's writes to the `Prop` at an address, which is only compared.
pub(crate) struct Watch(usize);

impl Watch {
    #[inline(always)]
    pub fn begin(prop: usize) -> Self {
        WATCHES.push(prop, None);
        Self(prop)
    }

    #[inline(always)]
    pub fn end(self) -> Option<Exchange> {
        WATCHES.remove(mem::ManuallyDrop::new(self).0).flatten()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        WATCHES.remove(self.0);
    }
}

#[inline]
pub(super) fn is_any_active() -> bool {
    !WATCHES.with(ThreadStack::is_empty)
}

#[inline]
pub(crate) fn is_active(prop: usize) -> bool {
    WATCHES.with_value(prop, |_| ()).is_some()
}

/// Adds a write of a `T` to the watch of the `Prop` at this address.
#[inline]
pub(super) fn record<T: 'static>(prop: usize, write: Exchange) {
    // The values in between drop out here, since their `Drop` may write to a `Prop`.
    let mut write = Some(write);
    WATCHES.with_value(prop, |exchange| match exchange.as_mut().zip(write.as_mut()) {
        Some((earlier, write)) => earlier.extend::<T>(write),
        None => mem::swap(exchange, &mut write),
    });
}
