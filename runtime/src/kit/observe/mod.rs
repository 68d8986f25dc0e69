//! Being told when a property is set.
//!
//! All the observers of one property of one object share one hook on its setter, so they all hear
//! the same thing.

mod change;
mod in_order;

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use self::change::Source;
use super::{lock, priority};
use crate::object::exchange::Exchange;
use crate::raw::Retired;
use crate::sync::{ListenerId, Listeners};
use crate::{AssociatedKey, ClassType, Hook, Object, PropertyRef, Sel, Token};

impl<T: ClassType, V: 'static> PropertyRef<T, V> {
    /// Calls `observer` with the object, the old value and the new one, each time this property of
    /// `object` is set. That ends when the token or the object drops.
    ///
    /// Observers run on the setter's thread, oldest first. The values are those that the
    /// setter's write to the `Prop` exchanged, so the changes that several threads make join up end
    /// to end, and no set waits for another. If an observer sets the property again, every observer hears of the first change
    /// before any hears of the second.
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
        let object = object.retain();
        let (observation, hook) = self.observation(object.as_ref());
        let notify = Box::new(move |object: &Object, old: &V, new: &V| {
            // The observed object is a `T`, except to a thread that an unsendable class refuses.
            if let Some(object) = object.downcast_ref() {
                observer(object, old, new);
            }
        });
        observation.add(Observer { notify, is_removed: AtomicBool::new(false), _hook: hook })
    }

    /// Finds this property's observation and its hook, or makes them.
    #[track_caller]
    fn observation(self, object: &Object) -> (Arc<Observation<V>>, Arc<Token>) {
        static OBSERVED: AssociatedKey<Arc<Mutex<Vec<Observed>>>> = AssociatedKey::new();
        let (source, setter) = (Source::new(object, self.getter()), self.setter().selector());
        let all = object.associated_or_insert_with(&OBSERVED, Arc::default);
        let mut all = lock(&all);
        all.retain(|observed| observed.hook.strong_count() > 0);
        let mut own = all.iter().filter(|observed| observed.setter == setter);
        if let Some(found) = own.find_map(Observed::upgrade) {
            return found;
        }

        let observation = Arc::new(Observation::<V>(Listeners::new()));
        let weak = Arc::downgrade(&observation);
        let shared = observation.clone();
        let hook = Hook::try_new(self.setter(), move |_, args, next| {
            let (outcome, change) = source.around(next.target(), || next.try_call(args));
            if let Some(change) = change {
                shared.notify(next.target(), change);
            }
            outcome
        });
        let hook = hook.on(object).priority(priority::OBSERVERS).label("observers").install();
        let hook = Arc::new(hook.expect("the object has its own class's setter"));
        all.push(Observed { setter, observation: weak, hook: Arc::downgrade(&hook) });
        (observation, hook)
    }
}

/// An object's note of one of its properties that has observers.
struct Observed {
    setter: Sel,
    observation: Weak<dyn Any + Send + Sync>,
    hook: Weak<Token>,
}

impl Observed {
    fn upgrade<V: 'static>(&self) -> Option<(Arc<Observation<V>>, Arc<Token>)> {
        Some((self.observation.upgrade()?.downcast().ok()?, self.hook.upgrade()?))
    }
}

/// The hook owns this, and the object owns the hook.
struct Observation<V>(Listeners<Observer<V>>);

type Notify<V> = dyn Fn(&Object, &V, &V) + Send + Sync;

struct Observer<V> {
    notify: Box<Notify<V>>,
    /// A notification that is under way still has the observer in its list.
    is_removed: AtomicBool,
    /// The hook goes with the last observer.
    _hook: Arc<Token>,
}

impl<V: 'static> Observation<V> {
    fn add(self: Arc<Self>, observer: Observer<V>) -> Token {
        let (id, this) = (ListenerId::next(), Arc::downgrade(&self));
        self.0.insert(id, Arc::new(observer), &mut Retired::default());
        Token::new(move || {
            if let Some(observer) =
                this.upgrade().and_then(|this| this.0.remove(id, &mut Retired::default()))
            {
                observer.is_removed.store(true, Ordering::Release);
            }
        })
    }

    #[inline]
    fn notify(&self, object: &Object, change: Exchange) {
        in_order::deliver(self, change, |Exchange { old, new }| {
            let (old, new) = old.get().zip(new.get()).expect("a property has one type of value");
            for observer in self.0.snapshot().iter() {
                if !observer.is_removed.load(Ordering::Acquire) {
                    (observer.notify)(object, old, new);
                }
            }
        });
    }
}
