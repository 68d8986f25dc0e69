//! What a random program is made of.

use proptest::prelude::*;
use proptest::sample::{Index, select};

/// The classes that every program starts with: `Base`, `Mid` and `Leaf`, each below the last.
pub const COMPILED: usize = 3;
pub const LEAF: usize = 2;
/// The class of each object at the start.
pub const OBJECTS: [usize; 4] = [0, 1, LEAF, LEAF];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    /// Overridden at each level, with a call to `super`.
    Alpha,
    /// Overridden by `Leaf` alone.
    Beta,
    /// Only declared. `Leaf` resolves it.
    Gamma,
    /// Known to no class.
    Delta,
    Setter,
    ForwardingTarget,
    ForwardInvocation,
}

impl Name {
    /// Those that take nothing and give a `String`.
    pub const PLAIN: [Self; 4] = [Self::Alpha, Self::Beta, Self::Gamma, Self::Delta];

    pub fn text(self) -> &'static str {
        match self {
            Self::Alpha => "alpha",
            Self::Beta => "beta",
            Self::Gamma => "gamma",
            Self::Delta => "delta",
            Self::Setter => "set_level:",
            Self::ForwardingTarget => "forwardingTargetForSelector:",
            Self::ForwardInvocation => "forwardInvocation:",
        }
    }
}

/// A class by its number, or its metaclass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Side<C = usize> {
    pub class: C,
    pub is_meta: bool,
}

impl Side<Index> {
    pub fn among(self, classes: usize) -> Side {
        Side { class: self.class.index(classes), is_meta: self.is_meta }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver<C = usize> {
    Object(usize),
    Class(C),
}

impl Receiver {
    pub fn all(classes: usize) -> impl Iterator<Item = Self> {
        (0..OBJECTS.len()).map(Self::Object).chain((0..classes).map(Self::Class))
    }
}

impl Receiver<Index> {
    pub fn among(self, classes: usize) -> Receiver {
        match self {
            Self::Object(object) => Receiver::Object(object),
            Self::Class(class) => Receiver::Class(class.index(classes)),
        }
    }
}

/// The kinds of implementation, each of which is cached in its own way.
#[derive(Clone, Copy, Debug)]
pub enum Body {
    Stateless(bool),
    Closure,
    Untyped,
    Forward,
}

#[derive(Clone, Copy, Debug)]
pub enum Place {
    Class(Side<Index>, Name),
    Receiver(Receiver<Index>, Name),
    /// A pointcut over a class's tree, with one name or all of the plain ones.
    Tree(Index, Option<Name>),
    /// The same, with the name chosen by a predicate.
    Filtered(Index, Name),
    /// A pointcut over all of the plain names, on one receiver.
    AllOf(Receiver<Index>),
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    NewClass {
        superclass: Index,
    },
    NewObject {
        object: usize,
        class: Index,
    },
    Add(Side<Index>, Name, Body),
    Replace(Side<Index>, Name, Body),
    Remove(Side<Index>, Name),
    Exchange(Side<Index>, Name, Name),
    SetSuperclass {
        class: Index,
        superclass: Index,
    },
    SetClass {
        object: usize,
        class: Index,
    },
    Hook {
        place: Place,
        priority: i32,
        is_typed: bool,
        is_once: bool,
    },
    Observe {
        object: usize,
    },
    /// Drops the token of a hook or observer.
    Undo(Index),
    Trace(bool),
}

#[derive(Clone, Copy, Debug)]
pub enum Way {
    /// A typed call through `Base`.
    Typed,
    /// A typed call through the receiver's own compiled class.
    TypedAsOwnClass,
    BySelector,
    Trying,
    Discarding,
    Performed,
    ThroughTarget,
    ThroughInvocation,
}

/// Something to ask of every receiver.
#[derive(Clone, Copy, Debug)]
pub enum Probe {
    Send(Name, Way),
    Set(u32),
    RespondsTo(Name),
    IsKindOf(Index),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub change: Change,
    pub probes: Vec<Probe>,
}

fn index() -> impl Strategy<Value = Index> {
    prop::arbitrary::any::<Index>()
}

fn object() -> impl Strategy<Value = usize> {
    0..OBJECTS.len()
}

fn side() -> impl Strategy<Value = Side<Index>> {
    (index(), prop::bool::weighted(0.25)).prop_map(|(class, is_meta)| Side { class, is_meta })
}

fn receiver() -> impl Strategy<Value = Receiver<Index>> {
    prop_oneof![3 => object().prop_map(Receiver::Object), 1 => index().prop_map(Receiver::Class)]
}

/// Mostly `favourite`, so that a program's changes and sends meet.
fn name(favourite: Name) -> impl Strategy<Value = Name> {
    prop_oneof![2 => Just(favourite), 1 => select(&Name::PLAIN)]
}

fn method_change(favourite: Name) -> impl Strategy<Value = Change> {
    let forwarder = || select(&[Name::ForwardingTarget, Name::ForwardInvocation]);
    let method = || (side(), prop_oneof![4 => name(favourite), 1 => forwarder()]);
    let body = || {
        use Body::*;
        select(&[Stateless(false), Stateless(true), Closure, Untyped, Forward])
    };
    prop_oneof![
        (method(), body()).prop_map(|((side, name), body)| Change::Add(side, name, body)),
        (method(), body()).prop_map(|((side, name), body)| Change::Replace(side, name, body)),
        method().prop_map(|(side, name)| Change::Remove(side, name)),
        (side(), name(favourite), select(&Name::PLAIN))
            .prop_map(|(side, a, b)| Change::Exchange(side, a, b)),
    ]
}

fn hook(favourite: Name) -> impl Strategy<Value = Change> {
    let hooked = || prop_oneof![4 => name(favourite), 1 => Just(Name::Setter)];
    let place = prop_oneof![
        4 => (side(), hooked()).prop_map(|(side, name)| Place::Class(side, name)),
        4 => (receiver(), hooked()).prop_map(|(receiver, name)| Place::Receiver(receiver, name)),
        1 => (index(), prop::option::of(hooked())).prop_map(|(root, name)| Place::Tree(root, name)),
        1 => (index(), name(favourite)).prop_map(|(root, name)| Place::Filtered(root, name)),
        1 => receiver().prop_map(Place::AllOf),
    ];
    (place, -1..=1, prop::bool::ANY, prop::bool::weighted(0.15)).prop_map(
        |(place, priority, is_typed, is_once)| Change::Hook { place, priority, is_typed, is_once },
    )
}

fn change(favourite: Name) -> impl Strategy<Value = Change> {
    prop_oneof![
        10 => method_change(favourite),
        5 => hook(favourite),
        5 => index().prop_map(Change::Undo),
        2 => index().prop_map(|superclass| Change::NewClass { superclass }),
        3 => (object(), index()).prop_map(|(object, class)| Change::NewObject { object, class }),
        3 => (object(), index()).prop_map(|(object, class)| Change::SetClass { object, class }),
        4 => (index(), index())
            .prop_map(|(class, superclass)| Change::SetSuperclass { class, superclass }),
        1 => object().prop_map(|object| Change::Observe { object }),
        2 => prop::bool::weighted(0.25).prop_map(Change::Trace),
    ]
}

fn probe(favourite: Name) -> impl Strategy<Value = Probe> {
    use Way::*;
    let other_way = select(&[Trying, Discarding, Performed, ThroughTarget, ThroughInvocation]);
    let way = prop_oneof![3 => select(&[Typed, TypedAsOwnClass, BySelector]), 2 => other_way];
    prop_oneof![
        8 => (name(favourite), way).prop_map(|(name, way)| Probe::Send(name, way)),
        1 => (0..10_u32).prop_map(Probe::Set),
        1 => name(favourite).prop_map(Probe::RespondsTo),
        1 => index().prop_map(Probe::IsKindOf),
    ]
}

pub fn any() -> impl Strategy<Value = Vec<Step>> {
    prop::strategy::Union::new(Name::PLAIN.map(|favourite| {
        let step = (change(favourite), prop::collection::vec(probe(favourite), 0..5));
        prop::collection::vec(step.prop_map(|(change, probes)| Step { change, probes }), 1..60)
    }))
}
