//! A method named by `method!`, with its types, and a property named by `property!`.

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;

use super::declared::Declares;
use super::overrides::{Found, Instance, Meta};
use crate::raw::Site;
use crate::raw::{Args, Kind, Own};
use crate::send::failure::{Raise, Return};
use crate::send::receiver::Destination;
use crate::send::site::learn_nothing;
use crate::sync::Interner;
use crate::types::shape::Shape;
use crate::{Class, Object, Protocol, Referent, Sel, SendError, Signature};

/// A method of the class or protocol `T`, with its side `S`, parameters `A` and result `R`.
/// [`method!`](crate::method) makes one; [`modes`](crate::modes) explains the types.
pub struct MethodRef<T: ?Sized, S, A, R> {
    selector: Sel,
    site: &'static Site,
    types: PhantomData<Invariant<T, (S, A, R)>>,
}

type Invariant<T, U> = fn(&T, U) -> (&T, U);

/// What a method of `T` gets as its receiver: `&T` under [`Instance`], and a [`Class`] under
/// [`Meta`].
pub trait Subject<T: ?Sized>: 'static {
    /// The receiver's type.
    type This<'a>: Copy
    where
        T: 'a;

    /// Whether this is the class side.
    const IS_META: bool;

    /// `object` as the receiver, if it is one.
    fn view(object: &Object) -> Option<Self::This<'_>>;
}

impl<T: ?Sized + Referent> Subject<T> for Instance {
    type This<'a> = &'a T;

    const IS_META: bool = false;

    #[inline]
    fn view(object: &Object) -> Option<&T> {
        object.view()
    }
}

impl<T: ?Sized + 'static> Subject<T> for Meta {
    type This<'a> = Class;

    const IS_META: bool = true;

    #[inline]
    fn view(object: &Object) -> Option<Class> {
        object.as_class()
    }
}

impl<T: ?Sized + Referent, S: Subject<T>, A: Args, R: 'static> MethodRef<T, S, A, R> {
    fn new(selector: &'static str) -> Self {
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
        Signature::of(Shape::of::<A, R>())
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
    pub fn send(self, receiver: &Object, args: A::Values<'_>) -> R {
        self.site.send::<A, R, Raise>(Destination::object(receiver), args, learn_nothing)
    }

    /// Like [`send`](Self::send), but returns a failure.
    ///
    /// # Errors
    ///
    /// As for [`try_msg_send!`](crate::try_msg_send).
    #[inline]
    #[track_caller]
    pub fn try_send(self, receiver: &Object, args: A::Values<'_>) -> Result<R, SendError> {
        self.site.send::<A, R, Return>(Destination::object(receiver), args, learn_nothing)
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

/// A search that found a method.
#[diagnostic::on_unimplemented(
    message = "there is no such method",
    label = "not a method of this class or protocol, or of a superclass",
    note = "a method is a fn in an `#[objc_class]` block; a category's is `<Class as Category>::name`",
    note = "a property needs a getter and a setter, so it cannot be `readonly`"
)]
#[allow(missing_docs, reason = "public only for the macros")]
pub trait Named: Sized {
    type Side;
    type Args: Args;
    type Result: 'static;

    const SELECTOR: &'static str;

    /// What `method!` expands to.
    fn method_ref<T>(self) -> MethodRef<T, Self::Side, Self::Args, Self::Result>
    where
        T: ?Sized + Referent,
        Self::Side: Subject<T>,
    {
        MethodRef::new(Self::SELECTOR)
    }
}

#[diagnostic::do_not_recommend]
impl<T, const NAME: u64, S, A: Args, R: 'static, Via> Named
    for Found<T, NAME, (S, A, R), Via, false>
where
    T: ?Sized + Declares<NAME, (S, A, R), Via>,
    Via: ?Sized,
{
    type Side = S;
    type Args = A;
    type Result = R;

    const SELECTOR: &'static str = T::METHOD.selector;
}

/// What `property!` expands to.
pub fn property_ref<T: ?Sized, V>(
    getter: MethodRef<T, Instance, (), V>,
    setter: MethodRef<T, Instance, (Own<V>,), ()>,
) -> PropertyRef<T, V> {
    PropertyRef { getter, setter }
}
