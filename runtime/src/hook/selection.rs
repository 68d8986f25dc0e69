//! Which sends a hook is for, and so where it is kept.

use crate::class::cache::runtime_methods::RuntimeMethod::{
    ForwardInvocation, ForwardingTarget, ResolveClassMethod, ResolveInstanceMethod,
};
use crate::class::hooks::place::Place;
use crate::class::method_list::Entry;
use crate::class::state::State;
use crate::raw::shape::Shape;
use crate::{Class, ClassError, Id, Object, Pointcut, Sel};

pub(super) enum Selection {
    Method { owner: Owner, selector: Sel, shape: Option<&'static Shape> },
    Pointcut(Pointcut),
}

pub(super) enum Owner {
    Class(Class),
    /// The classes that conform, and whether the method is a class method.
    Protocol(Pointcut, bool),
}

/// Where `on` or `in_class` has moved a hook to.
pub(super) enum Narrowed {
    Object(Id<Object>),
    Class(Class),
}

/// Where a hook goes, once it has been found to fit.
pub(super) struct Placement {
    pub place: Place,
    pub pointcut: Option<Pointcut>,
}

impl Placement {
    fn of_pointcut(class: Option<Class>, pointcut: Pointcut) -> Self {
        Self { place: Place::Pattern(class, pointcut.pattern().clone()), pointcut: Some(pointcut) }
    }
}

impl Selection {
    /// For a hook on one object, the place is that of a hook on the object's class.
    pub fn place(
        &self,
        subject: Option<&Narrowed>,
        state: &State,
    ) -> Result<Placement, ClassError> {
        let narrowed = subject.map(|subject| match subject {
            Narrowed::Object(object) => object.isa().visible(),
            Narrowed::Class(class) => *class,
        });
        let (owner, selector, shape) = match self {
            Self::Method { owner, selector, shape } => (owner, *selector, *shape),
            Self::Pointcut(pointcut) => {
                return Ok(Placement::of_pointcut(narrowed, pointcut.clone()));
            }
        };
        if !selector.is_well_formed() {
            return Err(ClassError::MalformedSelector { selector });
        }
        let is_meta = match owner {
            Owner::Class(class) => class.is_metaclass(),
            Owner::Protocol(conforming, is_meta) if subject.is_none() => {
                let side =
                    if *is_meta { Pointcut::class_methods } else { Pointcut::instance_methods };
                return Ok(Placement::of_pointcut(None, side(conforming.clone())));
            }
            Owner::Protocol(_, is_meta) => *is_meta,
        };
        let class = match (subject, owner) {
            (Some(Narrowed::Class(class)), _) if is_meta && !class.is_metaclass() => {
                class.metaclass()
            }
            (None, Owner::Class(class)) => *class,
            _ => narrowed.expect("a protocol's hook with no subject is a pointcut's"),
        };
        let receiver = match owner {
            Owner::Class(owner) if !class.data().ancestry().any(|own| own.is(owner.data())) => {
                Some(owner.name())
            }
            _ => (is_meta && !class.is_metaclass()).then_some("Class"),
        };
        if let Some(receiver) = receiver {
            return Err(ClassError::WrongReceiver { class, selector, receiver });
        }
        match shape {
            Some(shape) => state.check_shape(class.data(), selector, shape)?,
            None => check_spelling(class, selector, state)?,
        }
        Ok(Placement { place: Place::Method(class, selector), pointcut: None })
    }
}

/// Refuses a method's name in place of its selector, where nothing could answer to the name.
fn check_spelling(class: Class, selector: Sel, state: &State) -> Result<(), ClassError> {
    let data = class.data();
    if selector.arg_count() > 0 || state.entries(data, selector).next().is_some() {
        return Ok(());
    }
    let mut entries = data.ancestry().flat_map(|own| state[own].methods.iter());
    let is_meant =
        |entry: &&Entry| entry.declarations.iter().any(|own| own.method.name() == selector.name());
    let is_dynamic = || {
        let sides =
            [data.plain(), data.plain().metaclass()].map(|side| state.runtime_methods(side));
        [ResolveInstanceMethod, ResolveClassMethod, ForwardingTarget, ForwardInvocation]
            .iter()
            .any(|&method| sides.iter().any(|side| side.is_own(method)))
    };
    match entries.find(is_meant).filter(|_| !is_dynamic()) {
        Some(entry) => Err(ClassError::NameForSelector { class, selector, meant: entry.selector }),
        None => Ok(()),
    }
}
