//! Keeping a change that an observer makes from overtaking the one that it was told of.

use std::any::Any;
use std::cell::RefCell;
use std::ptr;

type Source = *const ();

struct Deliveries {
    /// Those that this thread is in the middle of, innermost last.
    active: Vec<Source>,
    /// The changes that wait for one of those, oldest first.
    waiting: Vec<(Source, Box<dyn Any>)>,
}

thread_local! {
    static DELIVERIES: RefCell<Deliveries> =
        const { RefCell::new(Deliveries { active: Vec::new(), waiting: Vec::new() }) };
}

/// Gives `change` to `notify`, unless this thread is already delivering one from `source`. Then
/// it is left for that call to deliver next.
#[inline]
pub(super) fn deliver<S, C: 'static>(source: &S, change: C, notify: impl Fn(&C)) {
    let source = ptr::from_ref(source).cast();
    match with_deliveries(|all| all.begin(source)) {
        Some(true) => {
            let _finish = Finish(source);
            notify(&change);
            while let Some(next) = next_waiting(source) {
                notify(next.downcast_ref().expect("one source has one type of change"));
            }
        }
        Some(false) => _ = with_deliveries(|all| all.waiting.push((source, Box::new(change)))),
        // The thread is exiting, and has nowhere to keep a change.
        None => notify(&change),
    }
}

impl Deliveries {
    /// Returns false if `source` is active already.
    #[inline]
    fn begin(&mut self, source: Source) -> bool {
        let is_new = !self.active.contains(&source);
        if is_new {
            self.active.push(source);
        }
        is_new
    }
}

#[inline]
fn next_waiting(source: Source) -> Option<Box<dyn Any>> {
    with_deliveries(|all| {
        let index = all.waiting.iter().position(|(own, _)| *own == source)?;
        Some(all.waiting.remove(index).1)
    })?
}

#[inline]
fn with_deliveries<R>(body: impl FnOnce(&mut Deliveries) -> R) -> Option<R> {
    DELIVERIES.try_with(|all| body(&mut all.borrow_mut())).ok()
}

struct Finish(Source);

impl Drop for Finish {
    #[inline]
    fn drop(&mut self) {
        // Changes are left only if an observer panicked.
        while next_waiting(self.0).is_some() {}
        with_deliveries(|all| all.active.pop());
    }
}
