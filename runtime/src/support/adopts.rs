//! Reaching a protocol that only an ancestor implements.
//!
//! Rust does not hand a trait down to a subclass, and no one `impl` can say "this class or its
//! base". So a second parameter, which the compiler infers, spells the way up to the ancestor.

use std::marker::PhantomData;

use crate::{ClassType, Id, ProtocolType, Upcast};

/// The class `Self` or an ancestor implements the protocol `P`. `Via` is always inferred.
///
/// ```
/// # use objrt::prelude::*;
/// # use objrt::bounds::Adopts;
/// #[objc_protocol]
/// trait Pet {}
///
/// fn adopt<T: ClassType + Adopts<dyn Pet, Via>, Via>(animal: T) -> Id<dyn Pet> {
///     Id::new(animal).into_protocol()
/// }
/// # #[objc_class] #[derive(Default)] struct Dog;
/// # #[objc_class] impl Pet for Dog {}
/// assert_eq!(adopt(Dog::default()).class(), Dog::class());
/// ```
#[diagnostic::on_unimplemented(
    message = "neither `{Self}` nor an ancestor implements the protocol `{P}`",
    note = "to check at run time, use `downcast`"
)]
pub trait Adopts<P: ?Sized, Via> {}

#[derive(Debug)]
pub struct Itself;

#[derive(Debug)]
pub struct Superclass<Via>(PhantomData<Via>);

#[diagnostic::do_not_recommend]
impl<T: ClassType, P: ?Sized + Upcast<T>> Adopts<P, Itself> for T {}

#[diagnostic::do_not_recommend]
impl<T: ClassType<Super: Adopts<P, Via>>, P: ?Sized, Via> Adopts<P, Superclass<Via>> for T {}

impl<T: ClassType> Id<T> {
    /// The same object behind a protocol that its class or an ancestor implements, checked at
    /// compile time. If several of them do, [`upcast`](Self::upcast) to one and then again.
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// #[objc_protocol]
    /// trait Pet {}
    ///
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Dog;
    ///
    /// #[objc_class]
    /// impl Pet for Dog {}
    ///
    /// #[objc_class(extends = Dog)]
    /// #[derive(Default)]
    /// struct Puppy;
    ///
    /// let pet: Id<dyn Pet> = Id::new(Puppy::default()).into_protocol();
    /// ```
    #[inline]
    #[must_use]
    pub fn into_protocol<P: ?Sized + ProtocolType, Via>(self) -> Id<P>
    where
        T: Adopts<P, Via>,
    {
        self.assume_protocol()
    }
}
