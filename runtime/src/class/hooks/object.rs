//! The hooks that one object keeps, and the hidden class that sends its messages to them.
//!
//! A hooked object takes a hidden subclass, so that its siblings stay as fast as before. That class
//! has only placeholders, so all the objects of a class that have hooks on the same selectors share
//! it. Hidden classes are permanent, which is why there can be only so many.

use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::interceptor::Interceptor;
use super::pattern::{self, Pattern};
use super::place::Place;
use crate::class::state::{self, State};
use crate::raw::{ClassData, Retired};
use crate::sync::{ListenerId, Listeners, Mutex, ThreadId, lock};
use crate::types::sort;
use crate::{Class, ClassType, Id, Object, Sel, Weak};

/// The most selectors that a hidden class lists, and the most such lists that a class has. An
/// object that would need more takes a hidden class with a placeholder for every selector.
const MAX_SELECTORS: usize = 8;
const MAX_HIDDEN_CLASSES: usize = 64;

/// The selectors that a hidden class has placeholders for, sorted. `None` stands for every selector
/// but `Object`'s, which are always listed, because a placeholder on one changes forwarding.
pub(crate) type Marks = SmallVec<[Option<Sel>; 2]>;

#[derive(Default)]
pub(crate) struct ObjectHooks {
    pub(super) hooks: Listeners<Interceptor>,
    /// How many of the hooks need each placeholder. It changes only under the class state's lock.
    counts: Mutex<HashMap<Option<Sel>, usize>>,
}

/// Lets the token of an object's hook reach the object, without keeping it alive.
#[derive(Clone)]
pub(crate) struct Owner {
    object: Weak<Object>,
    hooks: std::sync::Weak<ObjectHooks>,
    /// Only its own thread may hold an unsendable object, since the holder may be the last.
    is_unsendable: bool,
    /// The thread that installed the hook, if that thread may hold the object.
    thread: Option<ThreadId>,
}

impl ObjectHooks {
    /// Lists the hooked selectors if that is allowed and they are few, and else takes in them all.
    fn marks(&self, may_list: bool) -> Marks {
        let counts = lock(&self.counts);
        let mut marks: Marks = if may_list
            && counts.len() <= MAX_SELECTORS
            && !counts.contains_key(&None)
        {
            counts.keys().copied().collect()
        } else {
            let of_root = || pattern::root_methods().map(|(selector, _)| Some(selector));
            match counts.len() <= MAX_SELECTORS {
                true => counts
                    .keys()
                    .copied()
                    .filter(|&mark| of_root().any(|own| own == mark))
                    .chain([None])
                    .collect(),
                false => of_root().filter(|mark| counts.contains_key(mark)).chain([None]).collect(),
            }
        };
        sort::by_key(&mut marks, |mark| mark.map(Sel::key));
        marks.dedup();
        marks
    }
}

impl Object {
    #[inline]
    pub(super) fn own_hooks(&self) -> Option<&ObjectHooks> {
        Some(self.side()?.hooks.get()?)
    }

    fn make_own_hooks(&self) -> &Arc<ObjectHooks> {
        self.make_side().expect("the object is placed").hooks.get_or_init(Arc::default)
    }
}

impl Interceptor {
    /// What the hidden class of this hook's object needs placeholders for.
    fn marks(&self) -> Marks {
        let Some(pointcut) = &self.about.pointcut else { return [self.about.selector][..].into() };
        pointcut.pattern().root_selectors().map(Some).chain([None]).collect()
    }
}

impl Owner {
    /// `object` must be placed.
    pub fn new(object: &Object) -> Self {
        Self {
            object: Id::downgrade_quietly(&object.retain()),
            hooks: Arc::downgrade(object.make_own_hooks()),
            is_unsendable: object.isa().is_unsendable(),
            thread: object.is_on_own_thread().then(ThreadId::current),
        }
    }

    /// Does nothing if the hook has gone already, by running once or with its object.
    pub fn remove_hook(&self, id: ListenerId) {
        let may_hold = !self.is_unsendable || self.thread == Some(ThreadId::current());
        let object = may_hold.then(|| self.object.upgrade()).flatten();
        let (Some(own), mut retired) = (self.hooks.upgrade(), Retired::default()) else { return };
        let Some(hook) = own.hooks.remove(id, &mut retired) else { return };
        hook.mark_removed();
        let mut state = state::lock();
        let mut counts = lock(&own.counts);
        for mark in hook.marks() {
            if let Some(count) = counts.remove(&mark).filter(|&count| count > 1) {
                counts.insert(mark, count - 1);
            }
        }
        drop(counts);
        if let Some(object) = &object {
            state.set_class(object, object.isa().visible());
        }
    }
}

impl State {
    /// `object` must be placed.
    pub fn add_object_hook(&mut self, object: &Object, hook: Arc<Interceptor>) {
        let own = object.make_own_hooks();
        for mark in hook.marks() {
            *lock(&own.counts).entry(mark).or_default() += 1;
        }
        own.hooks.insert(hook.about.id, hook, &mut self.retired);
        self.set_class(object, object.isa().visible());
    }

    /// Moves `object` to `class`, or to the hidden subclass of it that the object's hooks call for.
    pub fn set_class(&mut self, object: &Object, class: Class) {
        let class = class.data();
        let Some(own) = object.own_hooks().filter(|own| !lock(&own.counts).is_empty()) else {
            return object.switch_isa(class);
        };
        let hidden = &self[class].hidden;
        let mut marks = own.marks(true);
        if hidden.len() >= MAX_HIDDEN_CLASSES && !hidden.contains_key(&marks) {
            marks = own.marks(false);
        }
        let hidden = hidden.get(&marks).copied();
        object.switch_isa(hidden.unwrap_or_else(|| self.add_hidden_class(class, marks)));
    }

    fn add_hidden_class(&mut self, base: &'static ClassData, marks: Marks) -> &'static ClassData {
        let hidden = self.add_class(|index| ClassData::hidden(base, index));
        let class = Class::new(hidden);
        for mark in &marks {
            self.hooks_at(&match *mark {
                Some(selector) => Place::Method(class, selector),
                None => Place::Pattern(Some(class), Pattern::default()),
            });
        }
        self.refresh(hidden);
        self[base].hidden.insert(marks, hidden);
        hidden
    }
}
