//! What a type can do: be cloned, defaulted, printed, sent to another thread.
//!
//! A generic function cannot ask whether its parameter implements a trait. So wherever a type is
//! written out, the macros ask, through [`Probe`], and the answers gather under the type. Unsafe
//! code relies on them, so only the probes in this module can write one.
//!
//! Before the runtime says that a type lacks a trait, it runs every probe in the program. The
//! answer therefore does not depend on which code has run.

#![allow(missing_docs, reason = "public only for the macros")]

pub(super) mod asynchronous;
pub(super) mod data;

use std::any::TypeId;
use std::borrow::Borrow;
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::mem;
use std::sync::{Once, OnceLock};

use self::asynchronous::ResultType;
use super::future::FutureType;
use super::lifetimes::{At, Family, SizedFamily, Static};
use super::ty::Identity;
use super::{AnyValue, Form, Kind, ObjectType, Raw, Referent, Type};
use crate::sync::{Mutex, lock};
use crate::types::encoding::{self, Encode};
use crate::{ClassType, Id, Object, SendError};

/// Declares each fact, and the method of `Type` that reads it.
macro_rules! facts {
    ($($(#[$doc:meta])* $name:ident: $fact:ty,)*) => {
        /// In each function, a `Raw` points to a value of the type, and a `*mut ()` to room for
        /// one.
        #[derive(Default)]
        pub(crate) struct Facts {
            copy: OnceLock<()>,
            thread_safe: OnceLock<()>,
            plain: OnceLock<()>,
            data: data::DataFacts,
            $($name: OnceLock<$fact>,)*
        }

        impl Type {$(
            $(#[$doc])*
            #[inline]
            pub(crate) fn $name(self) -> Option<$fact> {
                known(&self.facts().$name)
            }
        )*}
    };
}

facts! {
    default_fn: unsafe fn(*mut ()),
    clone_fn: unsafe fn(Raw, *mut ()),
    debug_fn: unsafe fn(Raw, &mut fmt::Formatter<'_>) -> fmt::Result,
    /// Writes a value of the [owner](Self::owner)'s type.
    to_owned_fn: unsafe fn(Raw, *mut ()),
    owner: Owner,
    own_absence: Absence,
    /// Converts a `SendError` to this type. Only std's error types have this fact.
    error_fn: unsafe fn(SendError, *mut ()),
    encoding_shape: fn() -> encoding::Shape,
    as_object: ObjectType,
    as_option: OptionType,
    future: FutureType,
    as_result: ResultType,
    referent: asynchronous::Referent,
    send: (),
}

/// The type that owns a borrowed one, as `String` owns `str`.
#[derive(Clone, Copy)]
pub(crate) struct Owner {
    pub ty: Type,
    pub borrow: unsafe fn(Raw) -> Raw,
}

/// How a type says that nothing happened. Each function writes a value of the type.
#[derive(Clone, Copy)]
pub(crate) enum Absence {
    Empty(unsafe fn(*mut ())),
    Error(ErrorWriter),
    /// The type always holds an object, so not even its `Default` will do.
    Impossible,
}

/// Writes an `Err`.
#[derive(Clone, Copy)]
pub(crate) struct ErrorWriter {
    /// Writes the whole result, or only its error if there is a `result` to put that in.
    convert: unsafe fn(SendError, *mut ()),
    result: Option<ResultType>,
}

impl ErrorWriter {
    /// # Safety
    ///
    /// `out` is room for the type whose absence this is.
    pub(in crate::raw) unsafe fn write(self, cause: SendError, out: *mut ()) {
        // SAFETY: the caller's promise. With a `result`, `convert` was made for its error's type.
        unsafe {
            let Some(result) = self.result else { return (self.convert)(cause, out) };
            let error = AnyValue::with(result.error, |error| (self.convert)(cause, error));
            (result.write_error)(error.into_storage().as_ptr(), out);
        }
    }
}

/// What the runtime knows of an `Option<T>`.
#[derive(Clone, Copy)]
pub(crate) struct OptionType {
    pub payload: Type,
    pub(super) peek: unsafe fn(Raw) -> Option<Raw>,
    /// Moves a payload, if there is one, into an option.
    pub(super) write: unsafe fn(Option<Raw>, *mut ()),
}

/// These say only what has been recorded so far, which is enough to choose a fast path.
impl Facts {
    #[inline]
    pub fn is_copy(&self) -> bool {
        self.copy.get().is_some()
    }

    #[inline]
    pub fn is_thread_safe(&self) -> bool {
        self.thread_safe.get().is_some()
    }

    #[inline]
    pub fn is_object_pointer(&self) -> bool {
        self.as_object.get().is_some_and(|ty| ty.form != Form::Bare)
    }
}

static PLAIN: Mutex<Vec<Type>> = Mutex::new(Vec::new());

impl Type {
    /// Generic code sees that a type is a `Result`, but not what its error type can do.
    #[inline]
    pub(crate) fn absence(self) -> Option<Absence> {
        self.own_absence().or_else(|| {
            let result = self.as_result()?;
            let convert = result.error.error_fn()?;
            Some(Absence::Error(ErrorWriter { convert, result: Some(result) }))
        })
    }

    /// Whether this is known to be `Send + Sync`.
    #[inline]
    pub(crate) fn is_thread_safe(self) -> bool {
        self.facts().is_thread_safe() || self.finds_thread_safe()
    }

    pub(super) fn is_send(self) -> bool {
        self.facts().is_thread_safe() || self.send().is_some() || self.is_thread_safe()
    }

    #[cold]
    fn finds_thread_safe(self) -> bool {
        known(&self.facts().thread_safe).is_some()
    }

    /// The types with nothing to drop, of which every value that their encoding allows is valid.
    #[allow(dead_code, reason = "only some features use it")]
    pub(crate) fn all_plain() -> Vec<Self> {
        probe_program();
        lock(&PLAIN).clone()
    }
}

/// Completes after every probe that is listed anywhere.
static PROBED: Once = Once::new();

#[inline]
fn known<F: Copy>(fact: &OnceLock<F>) -> Option<F> {
    if !PROBED.is_completed() && fact.get().is_none() {
        probe_until(&|| fact.get().is_some());
    }
    fact.get().copied()
}

#[cold]
fn probe_until(is_known: &dyn Fn() -> bool) {
    probe_std();
    if !is_known() {
        probe_program();
    }
}

#[inline]
fn probe_std() {
    static DONE: Once = Once::new();
    DONE.call_once(crate::types::std_facts::learn);
}

#[inline]
fn probe_program() {
    PROBED.call_once(|| {
        probe_std();
        crate::class::linked::learn_types();
        section::probes().iter().for_each(|probe| probe());
        #[cfg(feature = "plugins")]
        super::Sections::of_host().iter().flat_map(|own| own.probes).for_each(|probe| probe());
    });
}

/// A linker section that lists every probe that the compiler has instantiated.
///
/// A declaration lists its probes in a `static`. An expression cannot, because its types may be
/// those of a generic function, which a `static` cannot name. Assembly can, and adds no
/// instruction.
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
mod section {
    macro_rules! list {
        ($probe:path) => {
            let _: fn() = $probe;
            #[cfg(feature = "plugins")]
            crate::raw::image::section::announce();
            // SAFETY: this only adds the address of a `fn()` to the section.
            unsafe {
                std::arch::asm!(
                    // `R` keeps the section when the linker collects garbage.
                    ".pushsection objrt_0_2_probes, \"awR\", %progbits",
                    ".balign {size}",
                    ".dc.a {probe}",
                    ".popsection",
                    size = const size_of::<fn()>(),
                    probe = sym $probe,
                    options(nomem, nostack, preserves_flags),
                );
            }
        };
    }
    pub(in crate::raw::facts) use list;

    pub(super) fn probes() -> &'static [fn()] {
        unsafe extern "Rust" {
            static __start_objrt_0_2_probes: [fn(); 0];
            static __stop_objrt_0_2_probes: [fn(); 0];
        }
        // Without an entry there would be no section, and no symbols around it.
        list!(super::probe_std);
        let start = (&raw const __start_objrt_0_2_probes).expose_provenance();
        let size = (&raw const __stop_objrt_0_2_probes).addr() - start;
        let start = std::ptr::with_exposed_provenance::<fn()>(start);
        // SAFETY: the linker puts those symbols around the section, which only `list!` fills.
        unsafe { std::slice::from_raw_parts(start, size / size_of::<fn()>()) }
    }
}

/// On other targets, an expression's probes run when the expression first does.
#[cfg(not(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64"),
    not(miri)
)))]
mod section {
    macro_rules! list {
        ($probe:path) => {};
    }
    pub(in crate::raw::facts) use list;

    pub(super) fn probes() -> &'static [fn()] {
        &[]
    }
}

/// Records what the concrete type `T` implements. Each function exists only where its bounds
/// hold; elsewhere the call finds the one in [`Unimplemented`], which does nothing.
#[derive(Debug)]
pub struct Probe<T: ?Sized, const IS_LISTED: bool = true>(PhantomData<T>);

/// A probe that stays out of the [`section`], and so out of any program that does not reach it.
pub(crate) type Unlisted<T> = Probe<T, false>;

pub trait Unimplemented {
    fn learn_absence() {}
    fn learn_clone() {}
    fn learn_copy() {}
    fn learn_debug() {}
    fn learn_default() {}
    fn learn_default_output() {}
    fn learn_future() {}
    fn learn_referent() {}
    fn learn_result() {}
    fn learn_send() {}
    fn learn_deserialize() {}
    fn learn_encoding() {}
    fn learn_object() {}
    fn learn_output() {}
    fn learn_owner() {}
    fn learn_serialize() {}
    fn learn_structure() {}
    fn learn_thread_safe() {}

    fn default_instance() -> Option<crate::Id<crate::Object>> {
        None
    }
}

impl<T: ?Sized, const IS_LISTED: bool> Unimplemented for Probe<T, IS_LISTED> {}

/// Records what every member of a family of types implements. An impl for `'static` alone would
/// not do, because it could keep what it is lent.
#[derive(Debug)]
pub struct FamilyProbe<F, const IS_LISTED: bool = true>(PhantomData<F>);

impl<F> Unimplemented for FamilyProbe<F> {}

/// Asks [`FamilyProbe`] every question about the family.
#[doc(hidden)]
#[macro_export]
macro_rules! __learn_family {
    ($family:ty) => {{
        use $crate::__private::Unimplemented as _;
        $crate::__private::FamilyProbe::<$family>::learn_absence();
        $crate::__private::FamilyProbe::<$family>::learn_clone();
        $crate::__private::FamilyProbe::<$family>::learn_debug();
        $crate::__private::FamilyProbe::<$family>::learn_default();
        $crate::__private::FamilyProbe::<$family>::learn_result();
    }};
}

/// Asks [`Probe`] every question about each of the types.
#[doc(hidden)]
#[macro_export]
macro_rules! __learn {
    ($($ty:ty),* $(,)?) => {{
        use $crate::__private::Unimplemented as _;
        $(
            // First, because a container passes this fact on to its parts.
            $crate::__private::Probe::<$ty>::learn_thread_safe();
            $crate::__private::Probe::<$ty>::learn_clone();
            $crate::__private::Probe::<$ty>::learn_copy();
            $crate::__private::Probe::<$ty>::learn_debug();
            $crate::__private::Probe::<$ty>::learn_default();
            $crate::__private::Probe::<$ty>::learn_default_output();
            $crate::__private::Probe::<$ty>::learn_encoding();
            $crate::__private::Probe::<$ty>::learn_object();
            $crate::__private::Probe::<$ty>::learn_output();
            $crate::__private::Probe::<$ty>::learn_owner();
            $crate::__private::Probe::<$ty>::learn_structure();
            $crate::__learn_serde!($ty);
        )*
    }};
}

/// Defines probes, each of which can list itself in the [`section`].
macro_rules! probes {
    ($probe:ident: $(
        $(#[$doc:meta])*
        fn $name:ident[$($generics:tt)*]($ty:ty) $(where [$($bounds:tt)*])? $body:block
    )*) => {$(
        impl<$($generics)*, const IS_LISTED: bool> $probe<$ty, IS_LISTED> $(where $($bounds)*)? {
            $(#[$doc])*
            // An inlined copy would be listed too.
            #[inline(never)]
            pub fn $name() {
                if IS_LISTED {
                    $crate::raw::facts::section::list!(Self::$name);
                }
                $body
            }
        }
    )*};
}

use probes;

// A program has hundreds of probes, so what they share stays out of line.

/// A fact that is already there is the same fact.
#[inline(never)]
fn record<F>(place: &OnceLock<F>, fact: F) {
    _ = place.set(fact);
}

#[inline(never)]
fn facts_of<T: ?Sized + 'static>() -> &'static Facts {
    Type::of::<T>().facts()
}

#[inline(never)]
fn sized<T: 'static>() -> Type {
    Type::sized::<T>()
}

probes! {
    Probe:

    fn learn_clone[T: Clone + 'static](T) {
        record(&sized::<T>().facts().clone_fn, clone::<T>);
    }

    fn learn_copy[T: Copy + 'static](T) {
        record(&facts_of::<T>().copy, ());
    }

    fn learn_debug[T: ?Sized + Debug + 'static](T) {
        record(&facts_of::<T>().debug_fn, debug::<T>);
    }

    fn learn_default[T: Default + 'static](T) {
        record(&sized::<T>().facts().default_fn, default::<T>);
    }

    fn learn_encoding[T: Encode + 'static](T) {
        let is_plain = T::__PROOF.is_plain() && !mem::needs_drop::<T>();
        set_encoding(sized::<T>(), encoding::Shape::of::<T>, is_plain);
    }

    fn learn_thread_safe[T: ?Sized + Send + Sync + 'static](T) {
        record(&facts_of::<T>().thread_safe, ());
    }

    fn learn_owner[T: ?Sized + ToOwned<Owned: Clone + Send + Sync> + 'static](T) {
        // Most types own themselves, and the optimizer can see that from their ids.
        if TypeId::of::<T>() != TypeId::of::<T::Owned>() {
            set_owner::<T, T::Owned>();
            set_to_owned::<T>();
            Unlisted::<T::Owned>::learn_clone();
            Unlisted::<T::Owned>::learn_thread_safe();
        }
    }

    fn learn_object[T: ClassType](T) {
        set_object(Type::of::<T>(), T::kind(), Form::Bare);
        Unlisted::<Id<T>>::learn_structure();
    }

    fn learn_object[T: ?Sized + Referent](Option<Id<T>>) {
        Unlisted::<Id<T>>::learn_structure();
    }

    fn learn_structure[T: ?Sized + Referent](Id<T>) {
        // SAFETY: these are the types that it asks for.
        unsafe { set_pointers(Identity::of::<Id<T>>(), Identity::of::<Option<Id<T>>>(), T::kind()) }
    }

    fn learn_structure[T: 'static]([T]) {
        set_owner::<[T], Vec<T>>();
    }

    fn learn_structure[T: Clone + 'static](Vec<T>) {
        set_owner::<[T], Vec<T>>();
        set_to_owned::<[T]>();
    }

    fn learn_structure[T: 'static](Option<T>) {
        set_absence::<Option<T>>(Option::<T>::ABSENCE.0);
        record(&facts_of::<Option<T>>().as_option, OptionType {
            payload: sized::<T>(),
            // SAFETY: the caller passes a pointer to an option.
            peek: |option| unsafe { option.as_ref::<Option<T>>() }.as_ref().map(|it| Raw::new(it)),
            // SAFETY: the caller gives up the payload, and passes room for an option.
            write: |payload, out| unsafe { write(out, payload.map(|it| it.get::<T>().read())) },
        });
    }

    fn learn_structure[T: 'static, E: From<SendError> + 'static](Result<T, E>) {
        set_absence::<Result<T, E>>(Result::<T, E>::ABSENCE.0);
    }
}

// Machine code is the same for all lifetimes, so the functions of the `'static` member serve.
probes! {
    FamilyProbe:

    fn learn_clone[F: SizedFamily + for<'s, 'a, 'b, 'c, 'd> At<'s, 'a, 'b, 'c, 'd, Type: Clone>](F) {
        record(&Type::of_sized_family::<F>().facts().clone_fn, clone::<Static<F>>);
    }

    fn learn_debug[F: Family + for<'s, 'a, 'b, 'c, 'd> At<'s, 'a, 'b, 'c, 'd, Type: Debug>](F) {
        record(&Type::of_family::<F>().facts().debug_fn, debug::<Static<F>>);
    }

    fn learn_default[F: SizedFamily + for<'s, 'a, 'b, 'c, 'd> At<'s, 'a, 'b, 'c, 'd, Type: Default>](F) {
        record(&Type::of_sized_family::<F>().facts().default_fn, default::<Static<F>>);
    }

    fn learn_absence[F: SizedFamily + for<'s, 'a, 'b, 'c, 'd> At<'s, 'a, 'b, 'c, 'd, Type: MayBeAbsent>](F) {
        record(&Type::of_sized_family::<F>().facts().own_absence, Static::<F>::ABSENCE.0);
    }
}

/// A type that has its own way to say that nothing happened. Nothing outside can name the trait.
pub trait MayBeAbsent {
    const ABSENCE: AbsenceOf;
}

#[allow(missing_debug_implementations, reason = "no user has one")]
pub struct AbsenceOf(Absence);

impl<T> MayBeAbsent for Option<T> {
    // SAFETY: the pointer is as `Facts` describes.
    const ABSENCE: AbsenceOf = AbsenceOf(Absence::Empty(|out| unsafe { write(out, None::<T>) }));
}

impl<T, E: From<SendError>> MayBeAbsent for Result<T, E> {
    const ABSENCE: AbsenceOf = AbsenceOf(Absence::Error(ErrorWriter {
        // SAFETY: the pointer is as `Facts` describes.
        convert: |error, out| unsafe { write::<Self>(out, Err(error.into())) },
        result: None,
    }));
}

pub(crate) fn learn_error<E: From<SendError> + 'static>() {
    // SAFETY: the pointer is as `Facts` describes.
    record(&sized::<E>().facts().error_fn, |error, out| unsafe { write(out, E::from(error)) });
}

unsafe fn clone<T: Clone>(value: Raw, out: *mut ()) {
    // SAFETY: the pointers are as `Facts` describes.
    unsafe { write(out, value.as_ref::<T>().clone()) }
}

unsafe fn debug<T: ?Sized + Debug>(value: Raw, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    // SAFETY: the pointer is as `Facts` describes.
    unsafe { value.as_ref::<T>() }.fmt(f)
}

unsafe fn default<T: Default>(out: *mut ()) {
    // SAFETY: the pointer is as `Facts` describes.
    unsafe { write(out, T::default()) }
}

/// # Safety
///
/// `out` is room for a `T`.
unsafe fn write<T>(out: *mut (), value: T) {
    // SAFETY: the caller's promise.
    unsafe { out.cast::<T>().write(value) }
}

/// The functions in `absence` write a `T`.
fn set_absence<T: 'static>(absence: Absence) {
    record(&sized::<T>().facts().own_absence, absence);
}

fn set_encoding(ty: Type, shape: fn() -> encoding::Shape, is_plain: bool) {
    _ = ty.facts().encoding_shape.set(shape);
    if is_plain {
        ty.facts().plain.get_or_init(|| lock(&PLAIN).push(ty));
    }
}

/// `O` is `T::Owned` wherever `T` is `ToOwned`, which is what `Type::to_owned_fn` relies on.
fn set_owner<T: ?Sized + 'static, O: Borrow<T> + 'static>() {
    record(
        &facts_of::<T>().owner,
        Owner {
            ty: sized::<O>(),
            // SAFETY: the caller passes a pointer to the owner.
            borrow: |owner| Raw::new::<T>(unsafe { owner.as_ref::<O>() }.borrow()),
        },
    );
}

fn set_to_owned<T: ?Sized + ToOwned + 'static>() {
    record(&facts_of::<T>().to_owned_fn, |value, out| {
        // SAFETY: the pointers are as `Facts` describes.
        unsafe { out.cast::<T::Owned>().write(value.as_ref::<T>().to_owned()) }
    });
}

fn set_object(ty: Type, kind: Kind, form: Form) {
    _ = ty.facts().as_object.set(ObjectType { kind, form });
    if !matches!(kind, Kind::Class(class) if class.unsendable) {
        _ = ty.facts().thread_safe.set(());
    }
}

/// Every `Id` is the same to the runtime, so all of them use the code of `Id<Object>`. Code for
/// each would be most of what a class costs to compile.
///
/// # Safety
///
/// The types are `Id<T>` and `Option<Id<T>>`, for a `T` of this kind.
unsafe fn set_pointers(strong: Identity, nullable: Identity, kind: Kind) {
    Unlisted::<Id<Object>>::learn_clone();
    Unlisted::<Id<Object>>::learn_debug();
    Unlisted::<Option<Id<Object>>>::learn_clone();
    Unlisted::<Option<Id<Object>>>::learn_debug();
    Unlisted::<Option<Id<Object>>>::learn_structure();
    let twin = |model: Type, identity, form| {
        // SAFETY: an `Id` is a transparent pointer to the root, and its impls of `Drop`, `Clone`
        // and `Debug` never use its `T`.
        let twin = unsafe { model.twin(identity) };
        let (from, to) = (model.facts(), twin.facts());
        _ = from.clone_fn.get().map(|&clone| to.clone_fn.set(clone));
        _ = from.debug_fn.get().map(|&debug| to.debug_fn.set(debug));
        _ = to.own_absence.set(from.own_absence.get().copied().unwrap_or(Absence::Impossible));
        set_encoding(twin, Id::<Object>::__shape, false);
        set_object(twin, kind, form);
        twin
    };
    let payload = twin(sized::<Id<Object>>(), strong, Form::Strong);
    let model = sized::<Option<Id<Object>>>();
    let to = twin(model, nullable, Form::Nullable).facts();
    _ = model
        .facts()
        .as_option
        .get()
        .map(|&option| to.as_option.set(OptionType { payload, ..option }));
}
