//! Catching the values that a write to a [`Prop`](crate::Prop) exchanges, for its observers.
//!
//! A read before a setter and another after it would not join up with other threads' writes. So
//! the observers' hook *watches* the `Prop` while the setter runs, and the write itself leaves the
//! old and new values with the watch.

use std::cell::Cell;
use std::mem;
use std::sync::Arc;

use crate::raw::{AnyValue, Held};
use crate::sync::{Defer, ThreadStack};

/// What a watched `Prop` held before its first write, and after its last.
pub(crate) struct Exchange {
    pub old: Stored,
    pub new: Stored,
}

/// A [`Held`] value of any type.
pub(crate) struct Stored(AnyValue);

struct Watch {
    /// The address of the `Prop`, which is in an object and so on the heap. It is only compared.
    prop: usize,
    exchange: Option<Exchange>,
}

thread_local! {
    static WATCHES: ThreadStack<Watch> = const { ThreadStack::new() };
    /// The length of `WATCHES`, which every write reads.
    static WATCH_COUNT: Cell<usize> = const { Cell::new(0) };
}

impl Stored {
    pub fn new<T: 'static>(value: Held<T>) -> Self {
        Self(match value {
            Held::Alone(value) => AnyValue::new(value),
            Held::Shared(value) => AnyValue::new(value),
        })
    }

    /// The value, if it is a `T`.
    #[inline]
    pub fn get<T: 'static>(&self) -> Option<&T> {
        let value = self.0.borrow();
        value.get().or_else(|| value.get::<Arc<T>>().map(|shared| &**shared))
    }
}

/// Runs `body`, and returns what this thread's writes to the `Prop` at this address exchanged.
#[inline]
pub(crate) fn watch<R>(prop: usize, body: impl FnOnce() -> R) -> (R, Option<Exchange>) {
    WATCHES.with(|watches| watches.push(Watch { prop, exchange: None }));
    WATCH_COUNT.set(WATCH_COUNT.get() + 1);
    let end = || {
        let watch = WATCHES.with(|watches| watches.remove(|watch| watch.prop == prop))?;
        WATCH_COUNT.set(WATCH_COUNT.get() - 1);
        watch.exchange
    };
    let on_panic = Defer(|| drop(end()));
    let result = body();
    mem::forget(on_panic);
    (result, end())
}

#[inline]
pub(crate) fn is_watched(prop: usize) -> bool {
    WATCH_COUNT.get() > 0 && with_watch(prop, |watch| watch.is_some())
}

/// Adds a write to the watch of the `Prop` at this address.
pub(super) fn record(prop: usize, write: Exchange) {
    // The values in between drop out here, since their `Drop` may write to a `Prop`.
    let _between = with_watch(prop, |watch| match watch.map(|watch| &mut watch.exchange) {
        Some(Some(earlier)) => {
            Some(Exchange { new: mem::replace(&mut earlier.new, write.new), old: write.old })
        }
        Some(none) => none.replace(write),
        None => Some(write),
    });
}

fn with_watch<R>(prop: usize, access: impl FnOnce(Option<&mut Watch>) -> R) -> R {
    WATCHES.with(|watches| {
        watches.with_entries(|all| access(all.iter_mut().rfind(|watch| watch.prop == prop)))
    })
}
