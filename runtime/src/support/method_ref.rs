//! A method named by `method!`, with its types, and a property named by `property!`.

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;

use super::overrides::{Async, Instance, Meta};
use crate::raw::shape::Shape;
use crate::raw::{Arguments, Detached, Kind, LinkFrom, MethodTypes, OnStack, Output, Own, Site};
use crate::send::receiver::Destination;
use crate::send::site::learn_nothing;
use crate::sync::Interner;
use crate::{Class, Object, Protocol, Referent, Sel, SendError, Signature};

/// A method of the class or protocol `T`, with its side `S`, parameters `A` and result `R`.
/// [`method!`](crate::method) makes one; [`modes`](crate::modes) explains the types.
///
/// ```
/// # use objrt::prelude::*;
/// let description = method!(Object::description);
/// assert_eq!(description.selector(), sel!(description));
/// assert_eq!(description.send(&Object::class(), ()), "Object");
/// ```
pub struct MethodRef<T: ?Sized, S, A, R> {
    selector: Sel,
    site: &'static Site,
    types: PhantomData<Invariant<T, (S, A, R)>>,
}

type Invariant<T, U> = fn(&T, U) -> (&T, U);

/// What a method of `T` gets as its receiver: `&T` under [`Instance`], and a [`Class`] under
/// [`Meta`].
///
/// ```
/// # use objrt::{Object, modes::{Instance, Meta, Subject}};
/// assert!(<Meta as Subject<Object>>::IS_META && !<Instance as Subject<Object>>::IS_META);
/// ```
pub trait Subject<T: ?Sized>: 'static {
    /// The receiver's type.
    type This<'a>: Copy
    where
        T: 'a;

    /// How a hook's [`Continuation`](crate::Continuation) holds the send.
    type Link<'n>: LinkFrom<'n>;

    /// Whether this is the class side.
    const IS_META: bool;

    /// `object` as the receiver, if it is one.
    fn view(object: &Object) -> Option<Self::This<'_>>;
}

impl<T: ?Sized + Referent> Subject<T> for Instance {
    type This<'a> = &'a T;
    type Link<'n> = OnStack<'n>;

    const IS_META: bool = false;

    #[inline]
    fn view(object: &Object) -> Option<&T> {
        object.view()
    }
}

impl<T: ?Sized + 'static> Subject<T> for Meta {
    type This<'a> = Class;
    type Link<'n> = OnStack<'n>;

    const IS_META: bool = true;

    #[inline]
    fn view(object: &Object) -> Option<Class> {
        object.as_class()
    }
}

impl<T: ?Sized + 'static, S: Subject<T>> Subject<T> for Async<S> {
    type This<'a> = S::This<'a>;
    type Link<'n> = Detached;

    const IS_META: bool = S::IS_META;

    #[inline]
    fn view(object: &Object) -> Option<S::This<'_>> {
        S::view(object)
    }
}

impl<T: ?Sized + Referent, S: Subject<T>, A: MethodTypes<R>, R: 'static> MethodRef<T, S, A, R> {
    pub(super) fn new(selector: &'static str) -> Self {
        static SITES: Interner<((Sel, TypeId), Site)> = Interner::new();
        let name = (Sel::from_static(selector), TypeId::of::<(A, R)>());
        let (_, site) = SITES.intern(name, |own| own.0 == name, || (name, Site::new(selector)));
        Self { selector: name.0, site, types: PhantomData }
    }

    /// The selector.
    pub fn selector(self) -> Sel {
        self.selector
    }

    /// The types.
    pub fn signature(self) -> Signature {
        Signature::of(Shape::of_method::<A, R>())
    }

    /// The class that was named, or its metaclass for a class method; `None` for a protocol.
    pub fn class(self) -> Option<Class> {
        let Kind::Class(descriptor) = T::kind() else { return None };
        let class = descriptor.class();
        Some(if S::IS_META { class.metaclass() } else { class })
    }

    /// The protocol that was named; `None` for a class.
    pub fn protocol(self) -> Option<Protocol> {
        let Kind::Protocol(protocol) = T::kind() else { return None };
        Some(protocol)
    }

    /// Sends the message to `receiver`.
    ///
    /// # Panics
    ///
    /// As [`msg_send!`](crate::msg_send) does.
    #[inline]
    #[track_caller]
    pub fn send<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm>(
        self,
        receiver: &'s Object,
        args: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Output<'s, 'a, 'b, 'c, 'd, A, R> {
        self.site.msg_send::<A, R>(Destination::object(receiver), None, args, learn_nothing)
    }

    /// Like [`send`](Self::send), but returns a failure.
    ///
    /// # Errors
    ///
    /// As for [`try_msg_send!`](crate::try_msg_send).
    #[inline]
    #[track_caller]
    pub fn try_send<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm>(
        self,
        receiver: &'s Object,
        args: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Result<Output<'s, 'a, 'b, 'c, 'd, A, R>, SendError> {
        self.site.try_msg_send::<A, R>(Destination::object(receiver), None, args, learn_nothing)
    }
}

impl<T: ?Sized, S, A, R> MethodRef<T, S, A, R> {
    pub(crate) fn with_side<Other>(self) -> MethodRef<T, Other, A, R> {
        MethodRef { selector: self.selector, site: self.site, types: PhantomData }
    }
}

impl<T: ?Sized, S, A, R> Clone for MethodRef<T, S, A, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized, S, A, R> Copy for MethodRef<T, S, A, R> {}

impl<T: ?Sized, S, A, R> fmt::Debug for MethodRef<T, S, A, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MethodRef({})", self.selector)
    }
}

/// A property of the class `T` whose value is a `V`. [`property!`](crate::property) makes one.
///
/// ```
/// # use objrt::prelude::*;
/// #[objc_class]
/// struct Dial {
///     #[property]
///     level: Prop<u8>,
/// }
///
/// assert_eq!(property!(Dial::level).setter().selector(), sel!(set_level:));
/// ```
pub struct PropertyRef<T: ?Sized, V> {
    getter: MethodRef<T, Instance, (), V>,
    setter: MethodRef<T, Instance, (Own<V>,), ()>,
}

impl<T: ?Sized, V> PropertyRef<T, V> {
    /// The method that reads it.
    pub fn getter(self) -> MethodRef<T, Instance, (), V> {
        self.getter
    }

    /// The method that sets it.
    pub fn setter(self) -> MethodRef<T, Instance, (Own<V>,), ()> {
        self.setter
    }
}

impl<T: ?Sized, V> Clone for PropertyRef<T, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized, V> Copy for PropertyRef<T, V> {}

impl<T: ?Sized, V> fmt::Debug for PropertyRef<T, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PropertyRef({})", self.getter.selector)
    }
}

/// What `property!` expands to.
pub fn property_ref<T: ?Sized, V>(
    getter: MethodRef<T, Instance, (), V>,
    setter: MethodRef<T, Instance, (Own<V>,), ()>,
) -> PropertyRef<T, V> {
    PropertyRef { getter, setter }
}
