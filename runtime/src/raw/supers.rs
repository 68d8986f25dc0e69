//! Sends to `super`.

use std::ptr;

use super::{Args, BLANK, ClassData, ClassRef, Code, Inherits, MethodDescriptor, This};
use crate::class::cache::guard_bits::GuardBit;
use crate::send::receiver::{Destination, Start};
use crate::send::site::{TypedSite, UNREAD};
use crate::support::declared::{Declares, is_shape_of};
use crate::support::overrides::{Found, Instance, Meta, NotFound};
use crate::types::shape::Shape;
use crate::{ClassType, Object};

/// [`Instance`] or [`Meta`], for the methods of the class `C`.
///
/// # Safety
///
/// `This` is `C` and `of` gives the class, or `This` is `ClassData` and `of` gives the metaclass.
pub unsafe trait Side<C> {
    type This: This;

    fn of(class: &'static ClassData) -> &'static ClassData;
}

// SAFETY: as the trait says.
unsafe impl<C: ClassType> Side<C> for Instance {
    type This = C;

    #[inline(always)]
    fn of(class: &'static ClassData) -> &'static ClassData {
        class
    }
}

// SAFETY: as the trait says.
unsafe impl<C: ClassType> Side<C> for Meta {
    type This = ClassData;

    #[inline(always)]
    fn of(class: &'static ClassData) -> &'static ClassData {
        class.metaclass()
    }
}

/// What `super` stands for in `msg_send![super, ..]`. The superclass is read at each call, because
/// it can be changed.
#[inline(always)]
pub fn super_of<C: ClassType, S: Side<C>>(this: &S::This) -> Destination<'_> {
    let object = this.object();
    let start = match C::class().data().superclass() {
        Some(superclass) if object.is_placed() => Start::Super(S::of(superclass)),
        // The lookup refuses the blank class. The macros refuse `super` in a root class.
        _ => Start::Super(&BLANK),
    };
    Destination::new(object, start)
}

/// The result of a search among the ancestors of `C`.
///
/// # Safety
///
/// If there is a `BODY`, every `C` starts with an `Owner`.
pub unsafe trait Inherited<C> {
    type Owner: ClassType;

    const BODY: Option<Body> = None;
}

/// The parts of a method's descriptor that it takes to call its code.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    code: Code,
    bit: GuardBit,
    shape: fn() -> &'static Shape,
    receiver: Option<ClassRef>,
}

// SAFETY: by `Inherits`.
unsafe impl<C, T, const NAME: u64, S, Via> Inherited<C> for Found<T, NAME, S, Via, true>
where
    C: Inherits<T>,
    T: ClassType + Declares<NAME, S, Via>,
    Via: ?Sized,
{
    type Owner = T;

    const BODY: Option<Body> = match T::METHOD {
        MethodDescriptor {
            code: Some(code), reads_selector: false, bit, shape, receiver, ..
        } => Some(Body { code, bit, shape, receiver }),
        _ => None,
    };
}

// SAFETY: there is no body.
unsafe impl<C, T, const NAME: u64, S, Via: ?Sized> Inherited<C> for Found<T, NAME, S, Via, false> {
    type Owner = Object;
}

// SAFETY: there is no body.
unsafe impl<C> Inherited<C> for NotFound {
    type Owner = Object;
}

impl Body {
    /// Whether the code is known to take a class object, if `T` is one, and otherwise an `Owner`.
    #[inline(always)]
    fn takes<T: This, Owner: ClassType>(self) -> bool {
        match (self.receiver, T::CLASS) {
            (Some(own), Some(_)) => ptr::fn_addr_eq(own, Owner::descriptor as ClassRef),
            (own, class) => own.is_none() && class.is_none(),
        }
    }
}

impl<A: Args, R: 'static> TypedSite<A, R> {
    /// `super.name(..)`, which runs the ancestor's body directly while that is as declared.
    #[inline(always)]
    #[track_caller]
    pub fn call_super<C: ClassType, S: Side<C>, I: Inherited<C>>(
        &self,
        _: I,
        this: &S::This,
        values: A::Values<'_>,
    ) -> R {
        let superclass = C::descriptor().realized().and_then(ClassData::superclass);
        if let Some(body) = I::BODY
            && is_shape_of::<A, R>(body.shape)
            && body.takes::<S::This, I::Owner>()
            && superclass.is_some_and(|class| S::of(class).guard.is_clear(body.bit))
        {
            // SAFETY: the code has these types, and by `Inherited` it takes `this`.
            return unsafe { A::call(body.code, ptr::from_ref(this).cast(), values, UNREAD) };
        }
        self.send_super::<C, S>(this, values)
    }

    /// Out of line, so that a short method that calls `super` is still small enough to inline.
    #[cold]
    #[inline(never)]
    #[track_caller]
    fn send_super<C: ClassType, S: Side<C>>(&self, this: &S::This, values: A::Values<'_>) -> R {
        self.send(super_of::<C, S>(this), values)
    }
}
