//! Being told when a property is set.
//!
//! All the observers of one property of one object share one hook on its setter, so they all hear
//! the same thing.

mod by_key;
mod change;

use std::collections::VecDeque;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use self::change::Source;
use super::priority;
use crate::raw::{Confined, Exchange, Retired, as_object};
use crate::sync::{Defer, Keyed, ListenerId, Listeners, ThreadStack, lock};
use crate::{AssociatedKey, ClassType, Hook, Object, PropertyRef, Sel, SendError, Token};

impl<T: ClassType, V: 'static> PropertyRef<T, V> {
    /// Calls `observer` with the object, the old value and the new one, each time this property of
    /// `object` is set. That ends when the token or the object drops.
    ///
    /// Observers run on the setter's thread, oldest first, and no set waits for another. The old
    /// and new values are taken as the setter writes to the `Prop`, so each change starts from the
    /// value that another left, even across threads. If an observer sets the property again, every
    /// observer hears of the first change before any hears of the second.
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Doc {
    ///     #[property]
    ///     title: Prop<String>,
    /// }
    ///
    /// let doc = Id::new(Doc::default());
    /// let (changed, changes) = std::sync::mpsc::channel();
    /// let _token = property!(Doc::title).observe(&doc, move |_doc, old, new| {
    ///     changed.send(format!("{old:?} to {new:?}")).unwrap();
    /// });
    /// doc.set_title("Notes".into());
    /// assert_eq!(changes.recv().unwrap(), r#""" to "Notes""#);
    /// ```
    ///
    /// # Panics
    ///
    /// If `object` [is not placed](Object::is_placed).
    #[track_caller]
    pub fn observe(
        self,
        object: &T,
        observer: impl Fn(&T, &V, &V) + Send + Sync + 'static,
    ) -> Token {
        self.add_observer(object, false, observer)
    }

    /// Like [`observe`](Self::observe), for an observer that need not be `Send` or `Sync`.
    ///
    /// While it observes, a send of the setter from another thread fails with
    /// [`SendError::WrongThread`](crate::SendError::WrongThread) and changes nothing, even if the
    /// property is a sendable ancestor's.
    ///
    /// # Panics
    ///
    /// Unless `object` is placed, is `unsendable`, and belongs to this thread.
    #[track_caller]
    pub fn observe_local(self, object: &T, observer: impl Fn(&T, &V, &V) + 'static) -> Token {
        as_object(object).expect_confined_here("add a local observer to");
        let observer = Confined::new(observer);
        self.add_observer(object, true, move |object, old, new| {
            // Another thread gets here only with a set that began before the observer was added.
            if let Some(observer) = observer.get() {
                observer(object, old, new);
            }
        })
    }

    #[track_caller]
    fn add_observer(
        self,
        object: &T,
        is_local: bool,
        observer: impl Fn(&T, &V, &V) + Send + Sync + 'static,
    ) -> Token {
        let notify = move |object: &Object, change: &Exchange| {
            // The observed object is a `T`, except to a thread that an unsendable class refuses.
            if let Some((object, [old, new])) = object.downcast_ref().zip(change.get()) {
                observer(object, old, new);
            }
        };
        let object = object.retain().into_object();
        let source = Source::new(&object, T::class(), self.getter());
        add_observer(&object, self.setter().selector(), is_local, notify, |list| {
            Hook::try_new(self.setter(), move |_, args, next| {
                let object = next.target();
                check_thread(&list, object, next.selector())?;
                source.around(
                    object,
                    || next.try_call(args),
                    |change| deliver(&list, object, change),
                )
            })
        })
    }
}

/// Adds to the observers of `setter`. If there are none yet, `hook` makes what will notify them.
#[track_caller]
fn add_observer(
    object: &Object,
    setter: Sel,
    is_local: bool,
    notify: impl Fn(&Object, &Exchange) + Send + Sync + 'static,
    hook: impl FnOnce(Arc<Observers>) -> Hook,
) -> Token {
    let (observers, hook) = observers(object, setter, hook);
    let (id, list) = (ListenerId::next(), Arc::downgrade(&observers));
    let observer = Observer { is_removed: AtomicBool::new(false), is_local, _hook: hook, notify };
    observers.insert(id, Arc::new(observer), &mut Retired::default());
    Token::new(move || {
        let remove = |list: Arc<Observers>| list.remove(id, &mut Retired::default());
        if let Some(observer) = list.upgrade().and_then(remove) {
            observer.is_removed.store(true, Ordering::Release);
        }
    })
}

/// Finds a property's list of observers and the token of its hook, or makes them.
#[track_caller]
fn observers(
    object: &Object,
    setter: Sel,
    hook: impl FnOnce(Arc<Observers>) -> Hook,
) -> (Arc<Observers>, Arc<Token>) {
    type Observed = (Sel, Weak<Observers>, Weak<Token>);
    static OBSERVED: AssociatedKey<Arc<Mutex<Vec<Observed>>>> = AssociatedKey::new();
    let all = object.associated_or_insert_with(&OBSERVED, Arc::default);
    let mut all = lock(&all);
    all.retain(|(.., hook)| hook.strong_count() > 0);
    let mut own = all.iter().filter(|observed| observed.0 == setter);
    if let Some(found) = own.find_map(|(_, list, hook)| list.upgrade().zip(hook.upgrade())) {
        return found;
    }

    let observers = Arc::new(Observers::new());
    let hook = hook(observers.clone()).on(object).priority(priority::OBSERVERS).label("observers");
    let hook = Arc::new(hook.install().expect("the object has its own class's setter"));
    all.push((setter, Arc::downgrade(&observers), Arc::downgrade(&hook)));
    (observers, hook)
}

/// Refuses a set from a thread that could not notify a local observer.
#[inline]
fn check_thread(observers: &Observers, object: &Object, setter: Sel) -> Result<(), SendError> {
    match !object.is_on_own_thread() && observers.snapshot().iter().any(|own| own.is_local) {
        true => Err(object.wrong_thread(setter)),
        false => Ok(()),
    }
}

/// The hook owns this list, and the object owns the hook.
type Observers = Listeners<Observer<dyn Fn(&Object, &Exchange) + Send + Sync>>;

struct Observer<F: ?Sized> {
    /// A notification that is under way still has the observer in its list.
    is_removed: AtomicBool,
    /// Whether only the object's thread can notify the observer.
    is_local: bool,
    /// The hook goes with the last observer.
    _hook: Arc<Token>,
    notify: F,
}

/// It is almost always `None`, and one word is cheap to push and pop.
#[allow(clippy::box_collection)]
type Waiting = Option<Box<VecDeque<Exchange>>>;

thread_local! {
    /// For each list of observers that this thread is notifying, the changes that have come since.
    static WAITING: ThreadStack<(usize, Waiting)> = const { ThreadStack::new() };
}

/// Tells `observers` of `change`, unless this thread is already telling them of an earlier change.
/// Then that call delivers this change next, so that it does not overtake the earlier one.
fn deliver(observers: &Observers, object: &Object, mut change: Exchange) {
    let key = ptr::from_ref(observers).addr();
    if WAITING.with_value(key, |_| ()).is_some() {
        WAITING.with_value(key, |waiting| waiting.get_or_insert_default().push_back(change));
        return;
    }
    WAITING.push(key, None);
    // Changes are still waiting by then only if an observer panicked.
    let _finish = Defer(|| drop(WAITING.remove(key)));
    loop {
        for observer in observers.snapshot().iter() {
            if !observer.is_removed.load(Ordering::Acquire) {
                (observer.notify)(object, &change);
            }
        }
        // Dropping a value may set the property too.
        drop(change);
        let Some(next) = WAITING.with_value(key, |waiting| waiting.as_mut()?.pop_front()).flatten()
        else {
            return;
        };
        change = next;
    }
}
