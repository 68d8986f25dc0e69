//! The [`Encode`] trait, and its implementations for the standard library's types.

use std::cell::{Cell, UnsafeCell};
use std::ffi::c_void;
use std::marker::{PhantomData, PhantomPinned};
use std::mem::{ManuallyDrop, MaybeUninit};
use std::num::Wrapping;
use std::ptr::NonNull;
use std::sync::atomic;

use super::{Encoding, Member, Proof, Shape};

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
/// An encoding describes a type, and `unsafe` code must not rest on it: objrt lets a value cross to
/// C only if it has checked the type's fields itself, as it does for a derived struct. Even for a
/// true encoding:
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
pub trait Encode: Sized {
    /// Returns what `@encode` gives for the C counterpart.
    fn encoding() -> Encoding;

    #[doc(hidden)]
    const __PROOF: Proof<Self> = Proof::NONE;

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
        // Rust defines each of these to match the C type of its size and kind.
        impl Encode for $ty {
            const __PROOF: Proof<Self> = Proof::built_in(true);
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

// Returning `()` is returning `void`.
impl Encode for () {
    const __PROOF: Proof<Self> = Proof::built_in(true);
    known!(Encoding::Void);
}

// `c_void` stands for `void` behind a pointer, and stable Rust cannot name a value of it.
impl Encode for c_void {
    known!(Encoding::Void);
}

// It has the layout and calling convention of `()`.
impl<T: ?Sized> Encode for PhantomData<T> {
    const __PROOF: Proof<Self> = Proof::built_in(true);
    known!(Encoding::Void);
}

// It has the layout and calling convention of `()`.
impl Encode for PhantomPinned {
    known!(Encoding::Void);
}

macro_rules! pointers {
    ($($ty:ty => (constant: $constant:literal, nullable: $nullable:literal),)*) => {$(
        // `T` is sized, so each of these is guaranteed to be one C pointer.
        impl<T: Encode> Encode for $ty {
            const __PROOF: Proof<Self> = Proof::built_in($nullable);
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

// Rust lays out arrays as C does.
impl<T: Encode, const N: usize> Encode for [T; N] {
    const __PROOF: Proof<Self> = Proof::built_in(T::__PROOF.is_plain);
    shaped!(Shape::Array(N as u64, Member::of::<T>()));
}

macro_rules! wrappers {
    ($($wrapper:ident),*) => {$(
        // Each of these is `repr(transparent)` over `T`.
        impl<T: Encode> Encode for $wrapper<T> {
            shaped!(Shape::of::<T>());
        }
    )*};
}

wrappers!(Cell, ManuallyDrop, MaybeUninit, UnsafeCell, Wrapping);

macro_rules! atomics {
    ($($width:literal: $($atomic:ident $(<$param:ident>)? => $value:ty),*;)*) => {$($(
        #[cfg(target_has_atomic = $width)]
        // Like `_Atomic`, each has the size of its value and is aligned to that size.
        impl $(<$param: Encode>)? Encode for atomic::$atomic $(<$param>)? {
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
        // This is a C function pointer, null for `None`. `^?` says nothing of a signature.
        impl<R, $($arg),*> Encode for $ty {
            const __PROOF: Proof<Self> = Proof::built_in($plain);
            known!(Encoding::pointer_to(Encoding::Unknown, false));
        }
    };
}

functions!(A, B, C, D, E, F, G, H, I, J, K, L);
