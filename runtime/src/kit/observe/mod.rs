//! Being told when a property is set.
//!
//! All the observers of one property of one object share one hook on its setter, so the value is
//! read once before and once after, and they all hear the same thing.

mod in_order;
mod turn;

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use arc_swap::ArcSwap;

use self::turn::Turns;
use super::{lock, priority};
use crate::{AssociatedKey, ClassType, Hook, Object, PropertyRef, Sel, SendError, Token};

impl<T: ClassType, V: 'static> PropertyRef<T, V> {
    /// Calls `observer` with the object, the old value and the new one, each time this property of
    /// `object` is set. That ends when the token or the object drops.
    ///
    /// Observers run on the setter's thread, oldest first. The values are the getter's, from just
    /// before and just after the setter: inside any hooks on it, and with no other thread's set in
    /// between. If an observer sets the property again, every observer hears of the first change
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
        let (getter, setter) = (self.getter(), self.setter().selector());
        let all = object.associated_or_insert_with(&OBSERVED, Arc::default);
        let mut all = lock(&all);
        all.retain(|observed| observed.hook.strong_count() > 0);
        let mut own = all.iter().filter(|observed| observed.setter == setter);
        if let Some(found) = own.find_map(Observed::upgrade) {
            return found;
        }

        let observation = Arc::new(Observation::<V>::new());
        let weak = Arc::downgrade(&observation);
        let shared = observation.clone();
        let hook = Hook::try_new(self.setter(), move |_, args, next| {
            let object = next.target();
            shared.around_setter(object, || getter.send(object, ()), || next.try_call(args))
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
struct Observation<V> {
    observers: ArcSwap<Vec<Arc<Observer<V>>>>,
    turns: Turns,
}

type Notify<V> = dyn Fn(&Object, &V, &V) + Send + Sync;

struct Observer<V> {
    notify: Box<Notify<V>>,
    /// A notification that is under way still has the observer in its list.
    is_removed: AtomicBool,
    /// The hook goes with the last observer.
    _hook: Arc<Token>,
}

impl<V: 'static> Observation<V> {
    fn new() -> Self {
        Self { observers: ArcSwap::default(), turns: Turns::default() }
    }

    fn add(self: Arc<Self>, observer: Observer<V>) -> Token {
        let observer = Arc::new(observer);
        self.observers.rcu(|all| all.iter().chain([&observer]).cloned().collect::<Vec<_>>());
        let (this, observer) = (Arc::downgrade(&self), Arc::downgrade(&observer));
        Token::new(move || {
            if let Some((this, observer)) = this.upgrade().zip(observer.upgrade()) {
                observer.is_removed.store(true, Ordering::Release);
                let stays = |other: &&Arc<Observer<V>>| !Arc::ptr_eq(other, &observer);
                this.observers.rcu(|all| all.iter().filter(stays).cloned().collect::<Vec<_>>());
            }
        })
    }

    fn around_setter(
        &self,
        object: &Object,
        get: impl Fn() -> V,
        set: impl FnOnce() -> Result<(), SendError>,
    ) -> Result<(), SendError> {
        // A set from inside the setter is part of the change that this thread is making.
        let Some(turn) = self.turns.take() else { return set() };
        let old = get();
        set()?;
        let new = get();
        drop(turn);

        in_order::deliver(self, (old, new), |(old, new)| {
            for observer in self.observers.load().iter() {
                if !observer.is_removed.load(Ordering::Acquire) {
                    (observer.notify)(object, old, new);
                }
            }
        });
        Ok(())
    }
}
