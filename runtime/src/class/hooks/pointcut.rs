//! Choosing many methods at once.

use std::cell::LazyCell;
use std::fmt;
use std::sync::Arc;

use super::pattern;
use crate::class::state::{self, State};
use crate::raw::ClassData;
use crate::root::OBJECT;
use crate::{Class, Protocol, Sel};

/// A set of messages, chosen by class, protocol, selector pattern or predicate. It also takes in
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
    classes: Classes,
    /// Whether only metaclasses match, or only plain classes.
    is_meta: Option<bool>,
    /// The one selector of a hook on a protocol's method.
    only: Option<Sel>,
    named: Vec<String>,
    excepted: Vec<String>,
    predicates: Vec<Arc<dyn Fn(Class, Sel) -> bool + Send + Sync>>,
}

#[derive(Clone, Copy)]
enum Classes {
    All,
    Tree(Class),
    Conforming(Protocol),
}

impl Pointcut {
    fn new(classes: Classes) -> Self {
        Self {
            classes,
            is_meta: None,
            only: None,
            named: Vec::new(),
            excepted: Vec::new(),
            predicates: Vec::new(),
        }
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
        self.only = Some(selector);
        self
    }

    /// Keeps only the selectors that match `pattern`, in which `*` is any run of characters,
    /// colons included. Each further call adds an alternative.
    ///
    /// A pattern with no colon also matches by the method's name: the selector's first word, or
    /// the name of its Rust fn. So `place` takes in `place:card:`.
    pub fn named(mut self, pattern: &str) -> Self {
        self.named.push(pattern.trim().to_owned());
        self
    }

    /// Leaves out the selectors that match `pattern`, as [`named`](Self::named) reads it.
    pub fn except(mut self, pattern: &str) -> Self {
        self.excepted.push(pattern.trim().to_owned());
        self
    }

    /// Keeps only messages to instances.
    pub fn instance_methods(mut self) -> Self {
        self.is_meta = Some(false);
        self
    }

    /// Keeps only messages to classes.
    pub fn class_methods(mut self) -> Self {
        self.is_meta = Some(true);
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
        self.has_class(class.data(), |protocol| class.conforms_to(protocol))
            && self
                .has_selector(selector, || Self::fn_names(&state::lock(), class.data(), selector))
            && self.passes(class, selector)
    }

    fn has_class(&self, class: &'static ClassData, conforms: impl Fn(Protocol) -> bool) -> bool {
        self.is_meta.is_none_or(|is_meta| is_meta == class.is_meta)
            && match self.classes {
                Classes::All => true,
                Classes::Tree(root) => class.plain().ancestry().any(|class| class.is(root.data())),
                Classes::Conforming(protocol) => conforms(protocol),
            }
    }

    fn has_selector(&self, selector: Sel, fn_names: impl FnOnce() -> Vec<&'static str>) -> bool {
        let fn_names = LazyCell::new(fn_names);
        let is_match = |pattern: &String| {
            let fits = |name| pattern::matches(pattern, name);
            fits(selector.name())
                || (!pattern.contains(':')
                    && (fits(first_word(selector)) || fn_names.iter().any(|name| fits(name))))
        };
        let in_protocol = |protocol: Protocol| {
            protocol.instance_method(selector).or(protocol.class_method(selector)).is_some()
        };
        self.only.is_none_or(|only| only == selector)
            && (self.named.is_empty() || self.named.iter().any(is_match))
            && !self.excepted.iter().any(is_match)
            && !matches!(self.classes, Classes::Conforming(protocol) if !in_protocol(protocol))
    }

    /// The names that the Rust fns for `selector` have in `class`, its ancestors and its protocols.
    fn fn_names(state: &State, class: &'static ClassData, selector: Sel) -> Vec<&'static str> {
        let declarations = state.entries(class, selector).flat_map(|(_, own)| &own.declarations);
        let adopted = state.adopted(class);
        let required = adopted.filter_map(|protocol| protocol.method(selector, class.is_meta));
        declarations.map(|own| own.method.name()).chain(required.map(|own| own.name())).collect()
    }

    // The runtime asks in two steps, because it holds its lock for these and not for `passes`.

    pub(crate) fn may_match_class(&self, state: &State, class: &'static ClassData) -> bool {
        self.has_class(class, |protocol| state.conforms(class, protocol))
    }

    pub(crate) fn may_intercept(
        &self,
        state: &State,
        class: &'static ClassData,
        selector: Sel,
    ) -> bool {
        let mut root_methods = OBJECT.blocks.iter().flatten().flat_map(|block| (block.methods)());
        let is_spelt_out = |fn_name| {
            let names = [selector.name(), first_word(selector), fn_name];
            self.named.iter().any(|pattern| names.contains(&pattern.as_str()))
        };
        self.has_selector(selector, || Self::fn_names(state, class, selector))
            && (matches!(self.classes, Classes::Conforming(_))
                || (root_methods.find(|method| method.selector == selector.name()))
                    .is_none_or(|method| is_spelt_out(method.name())))
    }

    pub(crate) fn passes(&self, class: Class, selector: Sel) -> bool {
        self.predicates.iter().all(|predicate| predicate(class, selector))
    }

    /// Classes whose subtrees hold every class that may match.
    pub(crate) fn subtrees(&self, state: &State) -> Vec<&'static ClassData> {
        let both_sides = |class: &'static ClassData| [class, class.metaclass()];
        match self.classes {
            Classes::All => state.roots(),
            Classes::Tree(root) => both_sides(root.data()).into(),
            Classes::Conforming(protocol) => (state.classes.iter())
                .filter(|own| own.protocols.iter().any(|own| own.conforms_to(protocol)))
                .flat_map(|own| both_sides(own.class))
                .collect(),
        }
    }
}

fn first_word(selector: Sel) -> &'static str {
    selector.name().split(':').next().unwrap_or_default()
}

impl fmt::Display for Pointcut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.is_meta {
            None => "methods",
            Some(false) => "instance methods",
            Some(true) => "class methods",
        })?;
        match self.classes {
            Classes::All => f.write_str(" of every class")?,
            Classes::Tree(root) => write!(f, " of {root} and its descendants")?,
            Classes::Conforming(protocol) => write!(f, " of the protocol {protocol}")?,
        }
        if let Some(selector) = self.only {
            write!(f, ", named [{:?}]", selector.name())?;
        }
        for (word, patterns) in [("named", &self.named), ("except", &self.excepted)] {
            if !patterns.is_empty() {
                write!(f, ", {word} {patterns:?}")?;
            }
        }
        f.write_str(if self.predicates.is_empty() { "" } else { ", filtered" })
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
