//! The [`Encode`] trait, and its implementations for the standard library's types.

#![allow(unsafe_code)]

use std::cell::{Cell, UnsafeCell};
use std::ffi::c_void;
use std::marker::{PhantomData, PhantomPinned};
use std::mem::{ManuallyDrop, MaybeUninit};
use std::num::Wrapping;
use std::ptr::NonNull;
use std::sync::atomic;

use super::{Encoding, Member, Shape};

/// A Rust type that has a counterpart in C, and so an Objective-C type encoding.
///
/// Derive it for structs, unions and fieldless enums:
///
/// ```
/// use objrt::Encode;
///
/// #[derive(Encode)]
/// #[repr(C)]
/// struct Node {
///     value: i32,
///     next: *mut Node,
/// }
///
/// assert_eq!(Node::encoding().to_string(), "{Node=i^{Node}}");
/// ```
///
/// Implementing it by hand is for types that Rust cannot declare as C does, such as a struct with
/// bit-fields. There, spell out a pointer back to `Self` (`^{Name}`): asking for
/// `<*mut Self>::encoding()` would never return.
///
/// # Safety
///
/// `Self` must have the layout and calling convention of a C type for which clang gives this
/// encoding, and the encoding must be the same on every call. Code that passes values to or from
/// C relies on it.
///
/// That is all such code may assume. In particular:
///
/// - A struct may be packed or over-aligned, so [`Encoding::layout`] need not be its layout.
/// - Not every value of the C type need be a valid `Self`: consider an enum, or `NonNull`.
/// - C passes no array by value, and has no value of type `void`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no Objective-C type encoding",
    label = "this type has no counterpart in C",
    note = "for a struct, union or fieldless enum of your own, add `#[repr(C)]` and `#[derive(Encode)]`",
    note = "otherwise use a type that C has: a number, `bool`, an array, a raw pointer or an `extern \"C\" fn`"
)]
pub unsafe trait Encode: Sized {
    /// Returns what `@encode` gives for the C counterpart.
    fn encoding() -> Encoding;

    /// Whether every value of the C type is a valid `Self`, laid out as the encoding implies.
    #[doc(hidden)]
    const __PLAIN: bool = false;

    /// The fields, where the derive names their types just once.
    #[doc(hidden)]
    const __MEMBERS: &'static [Member] = &[];

    /// Describes the type without visiting its parts, which may lead back to it.
    #[doc(hidden)]
    fn __shape() -> Shape {
        Shape::Known(Self::encoding())
    }
}

/// Writes the body of an impl for a type without parts.
macro_rules! known {
    ($encoding:expr) => {
        fn encoding() -> Encoding {
            $encoding
        }
    };
}

/// Writes the body of an impl for a type with parts.
macro_rules! shaped {
    ($shape:expr) => {
        fn encoding() -> Encoding {
            Self::__shape().into_encoding()
        }

        fn __shape() -> Shape {
            $shape
        }
    };
}

macro_rules! scalars {
    ($($ty:ty => $variant:ident,)*) => {$(
        // SAFETY: Rust defines each of these to match the C type of its size and kind.
        unsafe impl Encode for $ty {
            const __PLAIN: bool = true;
            known!(Encoding::$variant);
        }
    )*};
}

scalars! {
    bool => Bool,
    i8 => Char,
    u8 => UChar,
    i16 => Short,
    u16 => UShort,
    i32 => Int,
    u32 => UInt,
    i64 => LongLong,
    u64 => ULongLong,
    i128 => Int128,
    u128 => UInt128,
    f32 => Float,
    f64 => Double,
}

#[cfg(target_pointer_width = "32")]
scalars! {
    isize => Long,
    usize => ULong,
}

#[cfg(target_pointer_width = "64")]
scalars! {
    isize => LongLong,
    usize => ULongLong,
}

// SAFETY: returning `()` is returning `void`.
unsafe impl Encode for () {
    const __PLAIN: bool = true;
    known!(Encoding::Void);
}

// SAFETY: `c_void` stands for `void` behind a pointer, and stable Rust cannot name a value of it.
unsafe impl Encode for c_void {
    known!(Encoding::Void);
}

// SAFETY: it has the layout and calling convention of `()`.
unsafe impl<T: ?Sized> Encode for PhantomData<T> {
    const __PLAIN: bool = true;
    known!(Encoding::Void);
}

// SAFETY: it has the layout and calling convention of `()`.
unsafe impl Encode for PhantomPinned {
    known!(Encoding::Void);
}

macro_rules! pointers {
    ($($ty:ty => (constant: $constant:literal, nullable: $nullable:literal),)*) => {$(
        // SAFETY: `T` is sized, so each of these is guaranteed to be one C pointer.
        unsafe impl<T: Encode> Encode for $ty {
            const __PLAIN: bool = $nullable;
            shaped!(Shape::Pointer(Member::of::<T>(), $constant));
        }
    )*};
}

pointers! {
    *const T => (constant: true, nullable: true),
    *mut T => (constant: false, nullable: true),
    NonNull<T> => (constant: false, nullable: false),
    Option<NonNull<T>> => (constant: false, nullable: true),
}

// SAFETY: Rust lays out arrays as C does.
unsafe impl<T: Encode, const N: usize> Encode for [T; N] {
    const __PLAIN: bool = T::__PLAIN;
    shaped!(Shape::Array(N as u64, Member::of::<T>()));
}

macro_rules! wrappers {
    ($($wrapper:ident),*) => {$(
        // SAFETY: each of these is `repr(transparent)` over `T`.
        unsafe impl<T: Encode> Encode for $wrapper<T> {
            shaped!(T::__shape());
        }
    )*};
}

wrappers!(Cell, ManuallyDrop, MaybeUninit, UnsafeCell, Wrapping);

macro_rules! atomics {
    ($($width:literal: $($atomic:ident $(<$param:ident>)? => $value:ty),*;)*) => {$($(
        #[cfg(target_has_atomic = $width)]
        // SAFETY: like `_Atomic`, each has the size of its value and is aligned to that size.
        unsafe impl $(<$param: Encode>)? Encode for atomic::$atomic $(<$param>)? {
            shaped!(Shape::Atomic(Member::of::<$value>()));
        }
    )*)*};
}

atomics! {
    "8": AtomicBool => bool, AtomicI8 => i8, AtomicU8 => u8;
    "16": AtomicI16 => i16, AtomicU16 => u16;
    "32": AtomicI32 => i32, AtomicU32 => u32;
    "64": AtomicI64 => i64, AtomicU64 => u64;
    "ptr": AtomicIsize => isize, AtomicUsize => usize, AtomicPtr<T> => *mut T;
}

/// Covers functions of the given arguments, and of every shorter list.
macro_rules! functions {
    ($($first:ident $(, $rest:ident)*)?) => {
        functions!(@abi "C" $($first $(, $rest)*)?);
        functions!(@abi "C-unwind" $($first $(, $rest)*)?);
        $(functions!($($rest),*);)?
    };
    (@abi $abi:literal $($arg:ident),*) => {
        functions!(@impl false [$($arg),*] extern $abi fn($($arg),*) -> R);
        functions!(@impl false [$($arg),*] unsafe extern $abi fn($($arg),*) -> R);
        functions!(@impl false [$($arg),*] Option<extern $abi fn($($arg),*) -> R>);
        functions!(@impl true [$($arg),*] Option<unsafe extern $abi fn($($arg),*) -> R>);
    };
    (@impl $plain:literal [$($arg:ident),*] $ty:ty) => {
        #[diagnostic::do_not_recommend]
        // SAFETY: this is a C function pointer, null for `None`. `^?` says nothing of a signature.
        unsafe impl<R, $($arg),*> Encode for $ty {
            const __PLAIN: bool = $plain;
            known!(Encoding::pointer_to(Encoding::Unknown, false));
        }
    };
}

functions!(A, B, C, D, E, F, G, H, I, J, K, L);
