//! Catching the values that a write to a [`Prop`](crate::Prop) exchanges, for its observers.
//!
//! A read before a setter and another after it would not join up with other threads' writes. So
//! the observers' hook *watches* the `Prop` while the setter runs, and the write itself leaves the
//! old and new values with the watch.

use std::mem;

use crate::raw::Stored;
use crate::sync::{Defer, Keyed, ThreadStack};

/// What a watched `Prop` held before its first write, and after its last.
pub(crate) type Exchange = (Stored, Stored);

thread_local! {
    /// By the address of the `Prop`, which is only compared.
    static WATCHES: ThreadStack<(usize, Option<Exchange>)> = const { ThreadStack::new() };
}

/// Runs `body`, and returns what this thread's writes to the `Prop` at this address exchanged.
#[inline]
pub(crate) fn watch<R>(prop: usize, body: impl FnOnce() -> R) -> (R, Option<Exchange>) {
    WATCHES.push(prop, None);
    let on_panic = Defer(|| drop(WATCHES.remove(prop)));
    let result = body();
    mem::forget(on_panic);
    (result, WATCHES.remove(prop).flatten())
}

#[inline]
pub(crate) fn is_watched(prop: usize) -> bool {
    WATCHES.with_value(prop, |_| ()).is_some()
}

/// Adds a write to the watch of the `Prop` at this address.
#[inline]
pub(super) fn record(prop: usize, (old, new): Exchange) {
    // The values in between drop out here, since their `Drop` may write to a `Prop`.
    let _between = WATCHES.with_value(prop, |exchange| match exchange {
        Some((_, latest)) => Some((old, mem::replace(latest, new))),
        None => exchange.replace((old, new)),
    });
}
