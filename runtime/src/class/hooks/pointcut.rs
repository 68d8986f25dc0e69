//! Choosing many methods at once.

use std::cell::LazyCell;
use std::fmt;
use std::sync::Arc;

use super::interceptor::Interceptor;
use super::pattern::{Classes, JoinPoint, Pattern};
use crate::class::state;
use crate::sync::{Entering, ListenerId, ThreadStack};
use crate::{Class, Protocol, Sel};

/// A set of messages, chosen by class, protocol, selector pattern, tag or predicate. It also takes in
/// classes and methods that are added later.
///
/// It covers instance and class methods until it is told otherwise. A hook on a pointcut leaves
/// `Object`'s own selectors alone (`description`, `hash`, the forwarding methods), so that it can
/// use them, unless [`named`](Self::named) spells one out.
///
/// ```
/// use objrt::prelude::*;
///
/// let saves = Pointcut::tree(Object::class()).named("save*").except("saveDraft");
/// assert!(saves.matches(Object::class(), sel!(saveAs:)));
/// assert!(!saves.matches(Object::class(), sel!(saveDraft)));
/// ```
#[derive(Clone)]
#[must_use]
pub struct Pointcut {
    pattern: Pattern,
    predicates: Vec<Arc<dyn Fn(Class, Sel) -> bool + Send + Sync>>,
}

impl Pointcut {
    fn new(classes: Classes) -> Self {
        Self { pattern: Pattern { classes, ..Pattern::default() }, predicates: Vec::new() }
    }

    /// Every message to every class, in every tree.
    pub fn all() -> Self {
        Self::new(Classes::All)
    }

    /// The messages to `class` and its descendants. For a metaclass, only class messages.
    pub fn tree(class: Class) -> Self {
        let tree = Self::new(Classes::Tree(Class::new(class.data().plain())));
        if class.is_metaclass() { tree.class_methods() } else { tree }
    }

    /// The messages of `protocol`, to the classes that conform to it.
    pub fn protocol(protocol: Protocol) -> Self {
        Self::new(Classes::Conforming(protocol))
    }

    pub(crate) fn only(mut self, selector: Sel) -> Self {
        self.pattern.only = Some(selector);
        self
    }

    /// Keeps only the selectors that match `pattern`, in which `*` is any run of characters,
    /// colons included. Each further call adds an alternative.
    ///
    /// A pattern with no colon also matches by the method's name: the selector's first word, or
    /// the name of its Rust fn. So `place` takes in `place:card:`.
    pub fn named(mut self, pattern: &str) -> Self {
        self.pattern.named.push(pattern.trim().to_owned());
        self
    }

    /// Leaves out the selectors that match `pattern`, as [`named`](Self::named) reads it.
    pub fn except(mut self, pattern: &str) -> Self {
        self.pattern.excepted.push(pattern.trim().to_owned());
        self
    }

    /// Keeps only the methods that have `#[tag(name)]`, or [inherit](crate::Method::tags) it. Each
    /// further call adds an alternative.
    pub fn tagged(mut self, name: &str) -> Self {
        self.pattern.tagged.push(name.to_owned());
        self
    }

    /// Leaves out the methods that have the tag `name`.
    pub fn except_tagged(mut self, name: &str) -> Self {
        self.pattern.excepted_tags.push(name.to_owned());
        self
    }

    /// Keeps only messages to instances.
    pub fn instance_methods(mut self) -> Self {
        self.pattern.is_meta = Some(false);
        self
    }

    /// Keeps only messages to classes.
    pub fn class_methods(mut self) -> Self {
        self.pattern.is_meta = Some(true);
        self
    }

    /// Keeps only the messages that `predicate` accepts. It is given the receiver's class, which is
    /// a metaclass for a class message, and its answer may be cached.
    pub fn filter(
        mut self,
        predicate: impl Fn(Class, Sel) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.predicates.push(Arc::new(predicate));
        self
    }

    /// Whether the set has the message `selector` to an instance of `class`.
    pub fn matches(&self, class: Class, selector: Sel) -> bool {
        let point = LazyCell::new(|| state::lock().join_point(class.data(), selector));
        self.pattern.takes_class(class.data())
            && self.pattern.has_selector(selector, || &point.declarations)
            && self.passes(class, selector)
    }

    pub(crate) fn passes(&self, class: Class, selector: Sel) -> bool {
        self.predicates.iter().all(|predicate| predicate(class, selector))
    }

    pub(crate) fn pattern(&self) -> &Pattern {
        &self.pattern
    }
}

thread_local! {
    /// The hooks whose predicates this thread is inside.
    static ASKING: ThreadStack<ListenerId> = const { ThreadStack::new() };
}

impl Interceptor {
    pub fn has_predicates(&self) -> bool {
        self.about.pointcut.as_ref().is_some_and(|pointcut| !pointcut.predicates.is_empty())
    }

    pub fn is_being_asked(&self) -> bool {
        ASKING.contains(&self.about.id)
    }

    /// A predicate is not asked about a message that it sends itself, which would never end.
    pub(super) fn passes_predicates(&self, class: Class, selector: Sel) -> bool {
        let pointcut = self.about.pointcut.as_ref().filter(|_| self.has_predicates());
        pointcut.is_none_or(|pointcut| {
            !self.is_being_asked()
                && ASKING.enter(self.about.id, || pointcut.passes(class, selector))
        })
    }

    /// Whether this local hook's pointcut takes in the message.
    pub(super) fn intercepts(&self, point: &JoinPoint) -> bool {
        let limit = self.about.class.filter(|_| !self.about.is_on_one_object);
        self.about.pointcut.as_ref().is_some_and(|pointcut| {
            pointcut.pattern.takes_selector(point)
                && pointcut.pattern.takes_class(point.class.data())
                && limit.is_none_or(|limit| point.class.is_subclass_of(limit))
                && self.passes_predicates(point.class, point.selector)
        })
    }
}

impl fmt::Display for Pointcut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.pattern, if self.predicates.is_empty() { "" } else { ", filtered" })
    }
}

impl fmt::Debug for Pointcut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pointcut({self})")
    }
}

// Matching does not change a pointcut.
impl std::panic::UnwindSafe for Pointcut {}
impl std::panic::RefUnwindSafe for Pointcut {}
