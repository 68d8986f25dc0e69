//! Which sends a hook is for, and so where it is kept.

use super::installed::Place;
use crate::class::state::State;
use crate::types::shape::Shape;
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

impl Selection {
    /// Also gives the pointcut, if one is to apply the hook.
    pub fn place(
        &self,
        subject: Option<&Narrowed>,
        state: &mut State,
    ) -> Result<(Place, Option<Pointcut>), ClassError> {
        let (owner, selector, shape) = match (self, subject) {
            (Self::Method { owner, selector, shape }, _) => (owner, *selector, *shape),
            (Self::Pointcut(pointcut), None) => return Ok((Place::Woven, Some(pointcut.clone()))),
            (Self::Pointcut(pointcut), Some(subject)) => {
                let class = match subject {
                    Narrowed::Object(object) => state.hidden_class(object),
                    Narrowed::Class(class) => class.data(),
                };
                return Ok((Place::WovenIn(class), Some(pointcut.clone())));
            }
        };
        if !selector.is_well_formed() {
            return Err(ClassError::MalformedSelector { selector });
        }
        let is_meta = match owner {
            Owner::Class(class) => class.is_metaclass(),
            Owner::Protocol(_, is_meta) => *is_meta,
        };
        let class = match (subject, owner) {
            (Some(Narrowed::Object(object)), _) => object.isa().visible(),
            (Some(Narrowed::Class(class)), _) if is_meta && !class.is_metaclass() => {
                class.metaclass()
            }
            (Some(Narrowed::Class(class)), _) | (None, Owner::Class(class)) => *class,
            (None, Owner::Protocol(conforming, true)) => {
                return Ok((Place::Woven, Some(conforming.clone().class_methods())));
            }
            (None, Owner::Protocol(conforming, false)) => {
                return Ok((Place::Woven, Some(conforming.clone().instance_methods())));
            }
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
        let class = match subject {
            Some(Narrowed::Object(object)) => state.hidden_class(object),
            _ => class.data(),
        };
        Ok((Place::Method(class, selector), None))
    }
}
