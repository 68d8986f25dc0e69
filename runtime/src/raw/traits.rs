//! The unsafe traits that make a type a class or a protocol. `implement.rs` implements them.

use std::marker::PhantomData;
use std::ptr;

use super::{ClassDescriptor, Kind, OwnCode, Root};
use crate::class::protocol::ProtocolDescriptor;
use crate::support::futures::{Boxes, Threads};
use crate::support::overrides::Top;
use crate::{Class, Id, Object, Receiver};

/// A Rust type that is a class. `#[objc_class]` implements it.
///
/// ```
/// # use objrt::prelude::*;
/// fn name_of<T: ClassType>() -> &'static str {
///     T::class().name()
/// }
/// assert_eq!(name_of::<Object>(), "Object");
/// ```
///
/// # Safety
///
/// Only `#[objc_class]` may implement this. The type starts with its `Base`, is `Send + Sync`
/// unless it is `UNSENDABLE`, and has one descriptor, made for it. A generic type's layout is known
/// only for each instantiation, so code that relies on the first rule evaluates `DEPTH`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a class",
    label = "not a class",
    note = "a class is a struct with `#[objc_class]` above it"
)]
pub unsafe trait ClassType: Receiver + Sized + 'static {
    /// The type of the `base` field.
    #[doc(hidden)]
    type Base: ClassType;

    /// The class whose methods this one inherits.
    #[doc(hidden)]
    type Super: 'static;

    /// Says what `UNSENDABLE` does, as a type.
    #[doc(hidden)]
    type Threads: Boxes;

    /// The number of `base` fields between this type and `Object`.
    #[doc(hidden)]
    const DEPTH: usize = Self::Base::DEPTH + 1;

    /// The number of guard bits that the class and its ancestors have given their methods.
    #[doc(hidden)]
    const GUARD_BITS: u32 = 0;

    #[doc(hidden)]
    const ROOT: Root = Root::No;

    #[doc(hidden)]
    const UNSENDABLE: bool = Self::Base::UNSENDABLE;

    #[doc(hidden)]
    const __OWN: OwnCode<Self> = OwnCode::NONE;

    /// Whether the class or an ancestor has an `#[init]` fn.
    #[doc(hidden)]
    const __HAS_INIT: bool = Self::Base::__HAS_INIT || Self::__OWN.init.is_some();

    /// Whether this is an instantiation of a generic class.
    #[doc(hidden)]
    const __IS_GENERIC: bool = false;

    /// The module that declares the class.
    #[doc(hidden)]
    const __MODULE: Option<&'static str> = None;

    #[doc(hidden)]
    #[cfg(feature = "plugins")]
    const __MEMBERS: Option<crate::support::outline::MembersFn> = None;

    #[doc(hidden)]
    fn descriptor() -> &'static ClassDescriptor;

    /// Holds the checks on the struct that the compiler makes by compiling it.
    #[doc(hidden)]
    fn __check(&self) {}

    /// The class object.
    #[inline]
    fn class() -> Class {
        Self::descriptor().class()
    }

    /// Takes a new strong reference to this object.
    ///
    /// # Panics
    ///
    /// If the value [is not placed](Object::is_placed).
    #[inline]
    #[track_caller]
    #[must_use = "dropping the `Id` releases the object again"]
    fn retain(&self) -> Id<Self> {
        Id::from_ref(self)
    }
}

/// What an [`Id`] of `Self` shares, which decides whether the `Id` may cross threads.
///
/// This trait is apart from [`Referent`], which is `'static`. The compiler forgets the lifetimes of what
/// a future holds, so it asks whether `Id<dyn P + 'a>` is `Send` for every `'a`. It does the
/// same to a generic class's arguments, so the impl for classes cannot ask for a `ClassType`.
///
/// # Safety
///
/// An `Id<Self>` reaches no fields but those of `Fields`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a class nor a protocol",
    label = "expected a class, or `dyn` and a protocol"
)]
pub unsafe trait Shares {
    #[doc(hidden)]
    type Fields;
}

// SAFETY: a subclass's fields are reached only through a cast or a message.
#[diagnostic::do_not_recommend]
unsafe impl<T> Shares for T {
    type Fields = T;
}

/// What an [`Id`] can point to: a class, or `dyn P` for a protocol `P`.
///
/// ```
/// # use objrt::prelude::*;
/// fn is<T: ?Sized + objrt::bounds::Referent>(object: Id<Object>) -> bool {
///     object.downcast::<T>().is_ok()
/// }
/// assert!(!is::<Proxy>(Id::new(Object::new())));
/// ```
///
/// # Safety
///
/// Only the macros may implement this. For a class, `view` is sound on every object that `includes`
/// accepts, and for a protocol on every object. A view reaches no fields but those of `Fields`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a class nor a protocol",
    label = "expected a class, or `dyn` and a protocol",
    note = "a class is a struct with `#[objc_class]`; a protocol is a trait with `#[objc_protocol]`"
)]
pub unsafe trait Referent: Shares + 'static {
    /// The superclass, in which the compile-time search for an inherited method goes on.
    #[doc(hidden)]
    type Parent: 'static;

    #[doc(hidden)]
    fn kind() -> Kind;

    #[doc(hidden)]
    fn view(object: *const Object) -> *const Self;

    #[doc(hidden)]
    #[inline]
    fn includes(object: &Object) -> bool {
        Self::kind().includes(object)
    }
}

// SAFETY: an object of a class starts with that class's fields.
#[diagnostic::do_not_recommend]
unsafe impl<T: ClassType> Referent for T {
    type Parent = T::Super;

    #[inline]
    fn kind() -> Kind {
        Kind::Class(T::descriptor())
    }

    #[inline]
    fn view(object: *const Object) -> *const Self {
        object.cast()
    }

    #[inline]
    fn includes(object: &Object) -> bool {
        #[cfg(feature = "plugins")]
        super::mention_class::<T>();
        object.has_fields_of(T::descriptor(), T::DEPTH, T::UNSENDABLE)
    }
}

/// `Self` is the class `A` or descends from it.
///
/// ```
/// # use objrt::prelude::*;
/// fn class_of<T: ClassType + objrt::bounds::Inherits<Object>>() -> Class {
///     T::class()
/// }
/// assert!(class_of::<objrt::StringObject>().is_subclass_of(Object::class()));
/// ```
///
/// # Safety
///
/// Only the macros may implement this. Every `Self` starts with an `A`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not inherit from `{A}`",
    note = "to check the class at run time, use `downcast`"
)]
pub unsafe trait Inherits<A: ClassType> {}

/// An `Id<T>` can become an `Id<Self>` with no check.
///
/// ```
/// # use objrt::prelude::*;
/// fn place<T: ClassType, U: ?Sized + objrt::bounds::Upcast<T>>(value: T) -> Id<U> {
///     Id::new(value).upcast()
/// }
/// assert!(place::<_, Object>(Object::new()).is_placed());
/// ```
///
/// # Safety
///
/// Only the macros may implement this. `Self` is an ancestor of `T`, or a protocol.
#[diagnostic::on_unimplemented(
    message = "`{T}` cannot be upcast to `{Self}`",
    label = "neither a superclass of `{T}` nor a protocol that it implements",
    note = "for a protocol that a superclass implements, use `into_protocol`; to check at run time, use `downcast`"
)]
pub unsafe trait Upcast<T: ?Sized>: Referent {}

// SAFETY: by `Inherits`.
#[diagnostic::do_not_recommend]
unsafe impl<T: ?Sized + Inherits<A>, A: ClassType> Upcast<T> for A {}

/// `dyn P` for a protocol `P`. `#[objc_protocol]` implements it.
///
/// ```
/// # use objrt::prelude::*;
/// fn adopts<P: ?Sized + objrt::bounds::ProtocolType>(class: Class) -> bool {
///     class.conforms_to(Protocol::of::<P>())
/// }
/// # #[objc_protocol] trait Store {}
/// assert!(!adopts::<dyn Store>(Object::class()));
/// ```
///
/// # Safety
///
/// Only `#[objc_protocol]` may implement this. [`Referent::view`] is sound for every object.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a protocol",
    label = "expected `dyn` and a trait with `#[objc_protocol]` above it"
)]
pub unsafe trait ProtocolType: Referent<Fields = Object> {
    #[doc(hidden)]
    fn descriptor() -> &'static ProtocolDescriptor;
}

/// Any object, seen through the protocol `P`. It implements `P` by sending messages.
#[repr(transparent)]
pub struct AnyConformer<P: ?Sized>(pub(crate) Object, PhantomData<fn(&P)>);

/// `object` as the `self` of a default body of the protocol `P`.
#[inline(always)]
pub fn as_conformer<P: ?Sized>(object: &Object) -> &AnyConformer<P> {
    // SAFETY: an `AnyConformer` is a transparent `Object`.
    unsafe { &*ptr::from_ref(object).cast() }
}

pub(crate) static OBJECT: ClassDescriptor = ClassDescriptor::new(crate::root::SPEC);

// SAFETY: `Object` is its own root, is `Send + Sync`, and has the descriptor above.
unsafe impl ClassType for Object {
    type Base = Self;
    type Super = Top;
    type Threads = Threads<false>;

    const DEPTH: usize = 0;
    const GUARD_BITS: u32 = crate::class::supplied::Supplied::<Self>::METHOD_COUNT;
    const ROOT: Root = Root::Fieldless;
    const UNSENDABLE: bool = false;
    const __HAS_INIT: bool = false;
    const __MODULE: Option<&'static str> = Some(module_path!());

    #[inline]
    fn descriptor() -> &'static ClassDescriptor {
        &OBJECT
    }
}

// SAFETY: a type starts with itself.
unsafe impl Inherits<Self> for Object {}

/// The `Object` that a class's value starts with.
#[inline(always)]
pub fn as_object<T: ClassType>(value: &T) -> &Object {
    let _ = const { T::DEPTH };
    // SAFETY: every class starts with its base, and so in the end with an `Object`.
    unsafe { &*ptr::from_ref(value).cast() }
}
