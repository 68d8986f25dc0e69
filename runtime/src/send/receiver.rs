//! What a message can be sent to.

use std::rc::Rc;
use std::sync::Arc;

use crate::raw::ClassData;
use crate::{Class, Id, Imp, Object};

/// Where a message goes. A result can borrow from the object, and never from an `Imp`.
#[derive(Clone, Copy, Debug)]
pub struct Addressee<'object, 'imp> {
    pub(crate) object: Option<&'object Object>,
    pub(crate) start: Start<'imp>,
}

/// An addressee whose two lifetimes need not be told apart.
pub type Destination<'a> = Addressee<'a, 'a>;

/// Where its lookup begins.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Start<'a> {
    OwnClass,
    /// A class whose methods the object can run.
    Super(&'static ClassData),
    Imp(&'a Imp),
}

/// What [`msg_send!`](crate::msg_send) accepts as its receiver: an object, a class, an [`Id`], and
/// a reference to or an `Option` of any of those.
///
/// ```
/// # use objrt::prelude::*;
/// fn describe(receiver: impl objrt::Receiver) -> String {
///     msg_send![receiver, description => String]
/// }
/// assert_eq!(describe(Object::class()), "Object");
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot receive messages",
    label = "expected an object, an `Id`, a `Class`, or an `Option` of one",
    note = "a type receives messages if it has `#[objc_class]` above it"
)]
pub trait Receiver {
    #[doc(hidden)]
    fn __destination(&self) -> Destination<'_>;
}

impl<'a, 'imp> Addressee<'a, 'imp> {
    /// An ordinary send to `object`.
    #[inline(always)]
    pub fn object(object: &'a Object) -> Self {
        Self::new(object, Start::OwnClass)
    }

    /// Found before the trait's, which would borrow this value and not the object.
    #[inline(always)]
    pub fn __destination(self) -> Self {
        self
    }

    #[inline(always)]
    pub(crate) fn new(object: &'a Object, start: Start<'imp>) -> Self {
        Self { object: Some(object), start }
    }
}

impl Receiver for Addressee<'_, '_> {
    #[inline(always)]
    fn __destination(&self) -> Destination<'_> {
        *self
    }
}

impl Receiver for Object {
    #[inline(always)]
    fn __destination(&self) -> Destination<'_> {
        Destination::object(self)
    }
}

impl<T: ?Sized> Receiver for Id<T> {
    #[inline(always)]
    fn __destination(&self) -> Destination<'_> {
        Destination::object(self.object())
    }
}

impl Receiver for Class {
    #[inline(always)]
    fn __destination(&self) -> Destination<'_> {
        Destination::object(self)
    }
}

impl<R: Receiver> Receiver for Option<R> {
    #[inline(always)]
    fn __destination(&self) -> Destination<'_> {
        let nil = Destination { object: None, start: Start::OwnClass };
        self.as_ref().map_or(nil, R::__destination)
    }
}

macro_rules! through_pointers {
    ($($pointer:ty),*) => {$(
        impl<R: ?Sized + Receiver> Receiver for $pointer {
            #[inline(always)]
            fn __destination(&self) -> Destination<'_> {
                R::__destination(self)
            }
        }
    )*};
}

through_pointers!(&R, &mut R, Box<R>, Rc<R>, Arc<R>);

impl Imp {
    /// A receiver for [`msg_send!`](crate::msg_send) that runs this implementation on `object`,
    /// with no lookup. The receiver's class and the types are checked as in any send.
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// let description = Object::class().instance_method(sel!(description)).unwrap().imp();
    /// let text = msg_send![description.on(&Object::class()), description => String];
    /// assert_eq!(text, "Object");
    /// ```
    pub fn on<'a>(&self, object: &'a Object) -> Addressee<'a, '_> {
        Addressee::new(object, Start::Imp(self))
    }
}
