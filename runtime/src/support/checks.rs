//! What the macros assert about a user's types, each with the message that the user should see.
//!
//! An expansion names a bound as `<T as Bound>::OK`. Passing `T` to a generic fn instead would add
//! a note that quotes the fn. Soundness rests on none of these bounds.

#![allow(missing_docs, reason = "public only for the macros")]

use std::marker::PhantomData;

use crate::class::supplied::Extends;
use crate::raw::{AnyConformer, ClassData};
use crate::{Class, ClassType, Referent, Sel};

/// `T`, in a form that Clippy's lints about a parameter's type do not see through.
pub type Same<T> = T;

macro_rules! bounds {
    ($($(#[$message:meta])* $name:ident for [$($bound:tt)*];)*) => {$(
        $(#[$message])*
        pub trait $name {
            const OK: usize = 0;
        }

        #[diagnostic::do_not_recommend]
        impl<T: $($bound)*> $name for T {}
    )*};
}

bounds! {
    #[diagnostic::on_unimplemented(
        message = "`{Self}` is not a class",
        label = "this block needs a class",
        note = "put `#[objc_class]` above the struct too"
    )]
    IsClass for [ClassType];

    #[diagnostic::on_unimplemented(
        message = "`{Self}` is not a class, so nothing can extend it",
        label = "not a class",
        note = "put `#[objc_class]` above its struct, or keep it in a field"
    )]
    IsSuperclass for [ClassType];

    #[diagnostic::on_unimplemented(
        message = "`{Self}` is not `Send + Sync`, so it cannot be part of a class",
        label = "not `Send + Sync`",
        note = "use `Arc`, `Mutex`, an atomic or `Prop`; or keep the class on one thread with `#[objc_class(unsendable)]`"
    )]
    IsThreadSafe for [?Sized + Send + Sync];

    #[diagnostic::on_unimplemented(
        message = "`{Self}` is unsendable, so its subclasses are too",
        label = "add `unsendable` after this"
    )]
    IsSendable for [Send + Sync];

    #[diagnostic::on_unimplemented(
        message = "`{Self}` is a root class, so it has no `super`",
        label = "there is no superclass"
    )]
    IsSubclass for [ClassType<Super: ClassType>];

    #[diagnostic::on_unimplemented(
        message = "`{Self}` is neither a class nor a protocol, so it has no methods to name",
        label = "expected a class, or `dyn` and a protocol"
    )]
    HasMethods for [?Sized + MethodOwner];
}

/// The class or protocol whose methods `method!(Self::name)` means. A trait's proxy stands for its
/// class.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a class nor a protocol, so it has no methods to name",
    label = "expected a class, or `dyn` and a protocol"
)]
pub trait MethodOwner {
    type Type: ?Sized + Referent;
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized + Referent> MethodOwner for T {
    type Type = T;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a protocol",
    label = "this trait has no `#[objc_protocol]` above it",
    note = "an ordinary trait is implemented without `#[objc_class]`"
)]
pub trait IsProtocol {
    const OK: usize = 0;
}

/// A type that stands for a protocol among its own supertraits, where `dyn` would be a cycle.
pub trait StandsFor {
    type Protocol: ?Sized;
}

/// A supertrait of each protocol, which only the attribute on an `impl` block provides.
#[diagnostic::on_unimplemented(
    message = "`{Self}` must implement this protocol in an `#[objc_class]` block",
    label = "each protocol's `impl` needs `#[objc_class]` above it"
)]
pub trait Adopts<Marker> {}

// A block cannot implement `Adopts` itself. It could name the marker only as an associated type,
// and the compiler takes another crate's associated type to overlap with any other type.
#[diagnostic::do_not_recommend]
impl<T: ClassType + Extends<Marker::Protocol>, Marker: StandsFor> Adopts<Marker> for T {}

#[diagnostic::do_not_recommend]
impl<P: ?Sized, Marker> Adopts<Marker> for AnyConformer<P> {}

#[diagnostic::on_unimplemented(
    message = "a class method's receiver is a `Class`, not `{Self}`",
    label = "write `Class`",
    note = "an instance method's receiver is `&self`, or in `imp!` a reference such as `&Person`"
)]
pub trait IsClassParameter {
    fn of(class: &ClassData) -> Self;
}

#[diagnostic::do_not_recommend]
impl IsClassParameter for Class {
    #[inline(always)]
    fn of(class: &ClassData) -> Self {
        class.handle()
    }
}

#[diagnostic::on_unimplemented(
    message = "a `#[cmd]` parameter is a `Sel`, not `{Self}`",
    label = "write `Sel`"
)]
pub trait IsCmdParameter {
    fn of(selector: Sel) -> Self;
}

#[diagnostic::do_not_recommend]
impl IsCmdParameter for Sel {
    #[inline(always)]
    fn of(selector: Sel) -> Self {
        selector
    }
}

/// `Compared::<A, B>::SAME` says whether two types are one.
#[derive(Debug)]
pub struct Compared<A, B>(PhantomData<(A, B)>);

impl<T> Compared<T, T> {
    pub const SAME: bool = true;
}

pub trait Differs {
    const SAME: bool = false;
}

impl<A, B> Differs for Compared<A, B> {}

/// The arguments and result of each kind of hook.
pub mod hook_types {
    use crate::raw::{Mut, Own};
    use crate::{Id, Invocation, Object, Sel, SendError, Signature};

    pub type Initialize = ((), ());
    pub type Resolver = ((Own<Sel>,), bool);
    pub type ForwardingTarget = ((Own<Sel>,), Option<Id<Object>>);
    pub type MethodSignature = ((Own<Sel>,), Option<Signature>);
    pub type ForwardInvocation = ((Mut<Invocation>,), Result<(), SendError>);
    pub type DoesNotRecognize = ((Own<Sel>,), ());
}

/// Fails to compile, at the caller, if a block in the module `here` is for a class of another crate.
#[track_caller]
pub const fn require_own_class(declared_in: Option<&str>, here: &str) {
    let Some(there) = declared_in else { return };
    let (mut there, mut here) = (there.as_bytes(), here.as_bytes());
    while let ([first, rest @ ..], [other, others @ ..]) = (there, here)
        && *first == *other
        && *first != b':'
    {
        (there, here) = (rest, others);
    }
    assert!(
        matches!((there, here), ([] | [b':', ..], [] | [b':', ..])),
        "this class is another crate's; to add methods to it, write `#[objc_category(Name)]`"
    );
}
