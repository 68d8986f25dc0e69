//! Keeping a change that an observer makes from overtaking the one that it was told of.

use std::any::Any;
use std::collections::VecDeque;
use std::ptr;

use crate::sync::{Defer, ThreadStack};

/// A notification that this thread is in the middle of.
struct Delivery {
    /// The address of the observers, which is only compared.
    source: usize,
    /// The changes that have come since, oldest first.
    waiting: VecDeque<Box<dyn Any>>,
}

thread_local! {
    static DELIVERIES: ThreadStack<Delivery> = const { ThreadStack::new() };
}

/// Gives `change` to `notify`, unless this thread is already delivering one from `source`. Then
/// it is left for that call to deliver next.
#[inline]
pub(super) fn deliver<S, C: 'static>(source: &S, change: C, notify: impl Fn(&C)) {
    let source = ptr::from_ref(source).addr();
    if with_waiting(source, |_| ()).is_some() {
        with_waiting(source, |waiting| waiting.push_back(Box::new(change)));
        return;
    }
    DELIVERIES.with(|all| all.push(Delivery { source, waiting: VecDeque::new() }));
    // Changes are still waiting by then only if an observer panicked.
    let _finish = Defer(|| drop(DELIVERIES.with(|all| all.remove(|own| own.source == source))));
    notify(&change);
    // Dropping a value may set the property too.
    drop(change);
    while let Some(next) = with_waiting(source, VecDeque::pop_front).flatten() {
        notify(next.downcast_ref().expect("one source has one type of change"));
    }
}

#[inline]
fn with_waiting<R>(
    source: usize,
    access: impl FnOnce(&mut VecDeque<Box<dyn Any>>) -> R,
) -> Option<R> {
    DELIVERIES.with(|all| {
        all.with_entries(|all| {
            Some(access(&mut all.iter_mut().rfind(|own| own.source == source)?.waiting))
        })
    })
}
