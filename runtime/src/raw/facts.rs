//! What a type can do: be cloned, defaulted, printed, sent to another thread.
//!
//! A generic function cannot ask whether its parameter implements a trait. So wherever a type is
//! written out, the macros ask, through [`Probe`], and the answers gather here under the type.

#![allow(missing_docs, reason = "public only for the macros")]

use std::alloc::Layout;
use std::borrow::Borrow;
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::sync::atomic::AtomicBool;
use std::sync::{Once, OnceLock};

use super::{Absence, ObjectType, OptionType, Raw, Type};
use crate::types::encoding::{self, Encode};

/// In each function, a `Raw` points to a value of the type, and a `*mut ()` to room for one.
#[derive(Default)]
pub(crate) struct Facts {
    layout: OnceLock<Layout>,
    /// Remembers that the layout is one that an `AnyValue` holds in place.
    pub is_small: AtomicBool,
    pub copy: OnceLock<()>,
    pub thread_safe: OnceLock<()>,
    pub default: OnceLock<unsafe fn(*mut ())>,
    pub clone: OnceLock<unsafe fn(Raw, *mut ())>,
    pub debug: OnceLock<unsafe fn(Raw, &mut fmt::Formatter<'_>) -> fmt::Result>,
    pub absence: OnceLock<Absence>,
    pub encoding: OnceLock<fn() -> encoding::Shape>,
    pub object: OnceLock<ObjectType>,
    pub option: OnceLock<OptionType>,
    pub owner: OnceLock<Owner>,
    /// Writes a value of the owner's type.
    pub to_owned: OnceLock<unsafe fn(Raw, *mut ())>,
}

/// The type that owns a borrowed one, as `String` owns `str`.
#[derive(Clone, Copy)]
pub(crate) struct Owner {
    pub ty: Type,
    pub borrow: unsafe fn(Raw) -> Raw,
}

impl Facts {
    #[inline]
    pub fn set_layout(&self, layout: Layout) {
        self.layout.get_or_init(|| layout);
    }

    /// Present for every type of which the runtime holds, or is asked to make, a value.
    #[inline]
    pub fn layout(&self) -> Layout {
        *self.layout.get().expect("owned types come from Type::sized")
    }
}

impl Type {
    /// One fact. Before it says no, it consults every declaration in the program, so the answer
    /// does not depend on which classes have been used so far.
    #[inline]
    pub(crate) fn known<F: Copy>(self, fact: impl Fn(&Facts) -> &OnceLock<F>) -> Option<F> {
        static STD: Once = Once::new();
        static LINKED: Once = Once::new();
        let fact = fact(self.facts());
        let after = |once: &Once, learn: fn()| {
            once.call_once(learn);
            fact.get()
        };
        (fact.get())
            .or_else(|| after(&STD, crate::types::std_facts::learn))
            .or_else(|| after(&LINKED, crate::class::linked::learn_types))
            .copied()
    }
}

/// Records what the concrete type `T` implements. Each function exists only where its bounds
/// hold; elsewhere the call finds the one in [`Unimplemented`], which does nothing.
#[derive(Debug)]
pub struct Probe<T: ?Sized>(PhantomData<T>);

pub trait Unimplemented {
    fn learn_clone() {}
    fn learn_copy() {}
    fn learn_debug() {}
    fn learn_default() {}
    fn learn_default_output() {}
    fn learn_encoding() {}
    fn learn_object() {}
    fn learn_output() {}
    fn learn_owner() {}
    fn learn_structure() {}
    fn learn_thread_safe() {}

    fn default_instance() -> Option<crate::Id<crate::Object>> {
        None
    }
}

impl<T: ?Sized> Unimplemented for Probe<T> {}

/// Asks [`Probe`] every question about each of the types.
#[doc(hidden)]
#[macro_export]
macro_rules! __learn {
    ($($ty:ty),* $(,)?) => {{
        use $crate::__private::Unimplemented as _;
        $(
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
            $crate::__private::Probe::<$ty>::learn_thread_safe();
        )*
    }};
}

// A fact that is already there is the same fact, so the result of each `set` is ignored.

impl<T: Clone + 'static> Probe<T> {
    pub fn learn_clone() {
        _ = Type::sized::<T>().facts().clone.set(|value, out| {
            // SAFETY: the pointers are as `Facts` describes.
            unsafe { out.cast::<T>().write(value.as_ref::<T>().clone()) }
        });
    }
}

impl<T: Copy + 'static> Probe<T> {
    pub fn learn_copy() {
        _ = Type::of::<T>().facts().copy.set(());
    }
}

impl<T: ?Sized + Debug + 'static> Probe<T> {
    pub fn learn_debug() {
        _ = Type::of::<T>().facts().debug.set(|value, f| {
            // SAFETY: the pointer is as `Facts` describes.
            unsafe { value.as_ref::<T>() }.fmt(f)
        });
    }
}

impl<T: Default + 'static> Probe<T> {
    pub fn learn_default() {
        _ = Type::sized::<T>().facts().default.set(|out| {
            // SAFETY: the pointer is as `Facts` describes.
            unsafe { out.cast::<T>().write(T::default()) }
        });
    }
}

impl<T: Encode + 'static> Probe<T> {
    pub fn learn_encoding() {
        #[cfg(feature = "c-api")]
        crate::ffi::plain::learn::<T>();
        _ = Type::of::<T>().facts().encoding.set(encoding::Shape::of::<T>);
    }
}

impl<T: ?Sized + Send + Sync + 'static> Probe<T> {
    pub fn learn_thread_safe() {
        _ = Type::of::<T>().facts().thread_safe.set(());
    }
}

impl<T: ?Sized + ToOwned<Owned: Clone + Send + Sync> + 'static> Probe<T> {
    pub fn learn_owner() {
        if !Type::of::<T>().is::<T::Owned>() {
            learn_borrow::<T, T::Owned>();
            learn_to_owned::<T>();
            Probe::<T::Owned>::learn_clone();
            Probe::<T::Owned>::learn_thread_safe();
        }
    }
}

impl<T: 'static> Probe<[T]> {
    pub fn learn_structure() {
        learn_borrow::<[T], Vec<T>>();
    }
}

impl<T: Clone + 'static> Probe<Vec<T>> {
    pub fn learn_structure() {
        learn_borrow::<[T], Vec<T>>();
        learn_to_owned::<[T]>();
    }
}

/// `O` is `T::Owned` wherever `T` is `ToOwned`, which is what `Facts::to_owned` relies on.
fn learn_borrow<T: ?Sized + 'static, O: Borrow<T> + 'static>() {
    _ = Type::of::<T>().facts().owner.set(Owner {
        ty: Type::sized::<O>(),
        // SAFETY: the caller passes a pointer to the owner.
        borrow: |owner| Raw::new::<T>(unsafe { owner.as_ref::<O>() }.borrow()),
    });
}

fn learn_to_owned<T: ?Sized + ToOwned + 'static>() {
    _ = Type::of::<T>().facts().to_owned.set(|value, out| {
        // SAFETY: the pointers are as `Facts` describes.
        unsafe { out.cast::<T::Owned>().write(value.as_ref::<T>().to_owned()) }
    });
}
