//! Keeping a change that an observer makes from overtaking the one that it was told of.

use std::any::Any;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::ptr;

/// A delivery that this thread is in the middle of, and the changes that wait for it.
struct Delivery {
    source: *const (),
    waiting: VecDeque<Box<dyn Any>>,
}

thread_local! {
    static DELIVERIES: RefCell<Vec<Delivery>> = const { RefCell::new(Vec::new()) };
}

/// Gives `change` to `notify`, unless this thread is already delivering one from `source`. Then
/// it is left for that call to deliver next.
#[inline]
pub(super) fn deliver<S, C: 'static>(source: &S, change: C, notify: impl Fn(&C)) {
    let source = ptr::from_ref(source).cast();
    let mut change = Some(change);
    let has_begun = with_deliveries(|all| match all.iter_mut().find(|own| own.source == source) {
        Some(outer) => {
            outer.waiting.push_back(Box::new(change.take()?));
            None
        }
        None => {
            all.push(Delivery { source, waiting: VecDeque::new() });
            Some(())
        }
    });
    let Some(change) = change else { return };
    let _finish = has_begun.map(|()| Finish);
    notify(&change);
    while let Some(next) = with_deliveries(|all| all.last_mut()?.waiting.pop_front()) {
        notify(next.downcast_ref().expect("one source has one type of change"));
    }
}

/// Gives `None` while the thread is exiting, when changes are simply delivered as they come.
#[inline]
fn with_deliveries<R>(body: impl FnOnce(&mut Vec<Delivery>) -> Option<R>) -> Option<R> {
    DELIVERIES.try_with(|all| body(&mut all.borrow_mut())).ok()?
}

struct Finish;

impl Drop for Finish {
    #[inline]
    fn drop(&mut self) {
        drop(with_deliveries(Vec::pop));
    }
}
