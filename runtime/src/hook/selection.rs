//! Which sends a hook is for, and so where it is kept.

use crate::class::hooks::place::Place;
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
        if let Some(shape) = shape {
            state.check_shape(class.data(), selector, shape)?;
        }
        Ok(Placement { place: Place::Method(class, selector), pointcut: None })
    }
}
