//! Sends to `super`.

#![allow(unsafe_code)]

use std::ptr;

use super::declared::Declares;
use super::overrides::{Found, Instance, Meta, NotFound};
use crate::ClassType;
use crate::class::block::This;
use crate::class::cache::guard_bits::GuardBit;
use crate::class::data::{BLANK, ClassData};
use crate::dispatch::receiver::{Destination, Start};
use crate::dispatch::site::{TypedSite, UNREAD};
use crate::object::traits::Inherits;
use crate::types::abi::{Args, Code};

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

#[diagnostic::on_unimplemented(
    message = "a root class has no `super`",
    label = "there is no superclass"
)]
pub trait Superclass {}

#[diagnostic::do_not_recommend]
impl<T: ClassType> Superclass for T {}

/// What `super` stands for in `msg_send![super, ..]`.
#[inline(always)]
pub fn super_of<C: ClassType<Super: Superclass>, S: Side<C>>(this: &S::This) -> Destination<'_> {
    to_super::<C, S>(this)
}

/// The superclass is read at each call, because it can be changed.
#[inline(always)]
fn to_super<C: ClassType, S: Side<C>>(this: &S::This) -> Destination<'_> {
    let object = this.object();
    let start = match C::class().data().superclass() {
        Some(superclass) if object.is_placed() => Start::Super(S::of(superclass)),
        // The lookup refuses the blank class. The macros refuse `super` in a root class.
        _ => Start::Super(&BLANK),
    };
    Destination::new(object, start)
}

/// The result of a search among the ancestors of `C` for a method with the signature `S`.
///
/// # Safety
///
/// `BODY` has the signature `S`, and runs on any receiver of a method of `C` on that side.
pub unsafe trait Inherited<C, S> {
    const BODY: Option<(Code, GuardBit)> = None;
}

// SAFETY: by `Declares` and `Inherits`.
unsafe impl<C, T, const NAME: u64, S, Via> Inherited<C, S> for Found<T, NAME, S, Via, true>
where
    C: Inherits<T>,
    T: ClassType + Declares<NAME, S, Via>,
    Via: ?Sized,
{
    const BODY: Option<(Code, GuardBit)> = match T::METHOD.code {
        Some(code) if !T::METHOD.reads_selector => Some((code, T::METHOD.bit)),
        _ => None,
    };
}

// SAFETY: there is no body.
unsafe impl<C, S, T, const NAME: u64, Other, Via: ?Sized> Inherited<C, S>
    for Found<T, NAME, Other, Via, false>
{
}

// SAFETY: there is no body.
unsafe impl<C, S> Inherited<C, S> for NotFound {}

impl<A: Args, R: 'static> TypedSite<A, R> {
    /// `super.name(..)`, which runs the ancestor's body directly while that is as declared.
    #[inline(always)]
    #[track_caller]
    pub fn call_super<C: ClassType, S: Side<C>, I: Inherited<C, (S, A, R)>>(
        &self,
        _: I,
        this: &S::This,
        values: A::Values<'_>,
    ) -> R {
        let superclass = C::descriptor().realized().and_then(ClassData::superclass);
        if let Some((code, bit)) = I::BODY
            && superclass.is_some_and(|class| S::of(class).guard.is_clear(bit))
        {
            // SAFETY: by `Inherited`.
            return unsafe { A::call(code, ptr::from_ref(this).cast(), values, UNREAD) };
        }
        self.send_super::<C, S>(this, values)
    }

    /// Out of line, so that a short method that calls `super` is still small enough to inline.
    #[cold]
    #[inline(never)]
    #[track_caller]
    fn send_super<C: ClassType, S: Side<C>>(&self, this: &S::This, values: A::Values<'_>) -> R {
        self.send(to_super::<C, S>(this), values)
    }
}
