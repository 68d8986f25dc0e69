//! What the runtime has itself established about a type's encoding.
//!
//! [`Encode`] is a safe trait, so an impl may say anything. Bits cross to and from C only for a type
//! whose [`Proof`] says that they can, and then it is the proof that gives the encoding.

#![allow(missing_docs, reason = "public only for the macros")]

use std::alloc::Layout;
use std::any::type_name;
use std::cell::{Cell, UnsafeCell};
use std::ffi::c_void;
use std::marker::{PhantomData, PhantomPinned};
use std::mem::{ManuallyDrop, MaybeUninit};
use std::num::Wrapping;
use std::ptr::NonNull;
use std::sync::atomic;

use crate::encoding::{Encode, Encoding, Shape};

#[derive(Debug)]
pub struct Proof<T> {
    /// Whether every value of the C type is a valid `T`, laid out as the encoding implies.
    is_plain: bool,
    /// The name of a struct, unless it is transparent, and all its fields.
    parts: Option<(Option<&'static str>, &'static [Member])>,
    of: PhantomData<fn(T) -> T>,
}

impl<T> Proof<T> {
    pub(crate) const NONE: Self = Self::built_in(false);

    /// For the impls in this file, whose shapes can be believed.
    const fn built_in(is_plain: bool) -> Self {
        Self { is_plain, parts: None, of: PhantomData }
    }

    pub(crate) const fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// # Safety
    ///
    /// `T` is a struct, and `fields` are all of its fields, each at its offset.
    pub const unsafe fn of_struct(name: Option<&'static str>, fields: &'static [Member]) -> Self {
        let (mut end, mut align, mut is_plain) = (0_usize, 1, true);
        let mut is_one_field = size_of::<T>() == 0 && align_of::<T>() == 1;
        let mut rest = fields;
        while let [field, after @ ..] = rest {
            let offset = end.next_multiple_of(field.layout.align());
            // The compiler may put a field of no size anywhere.
            is_plain &= field.is_plain && (field.offset == offset || field.layout.size() == 0);
            end = offset + field.layout.size();
            is_one_field |= field.layout.size() == size_of::<T>() && size_of::<T>() > 0;
            if field.layout.align() > align {
                align = field.layout.align();
            }
            rest = after;
        }
        is_plain &= align_of::<T>() == align && size_of::<T>() == end.next_multiple_of(align);
        is_plain &= name.is_some() || is_one_field;
        Self { is_plain, parts: Some((name, fields)), of: PhantomData }
    }
}

/// A part of a type, not yet visited.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub(crate) type_name: fn() -> &'static str,
    pub(crate) layout: Layout,
    /// If the part is a field of a struct, its offset in that struct.
    offset: usize,
    is_plain: bool,
    pub(crate) shape: fn() -> Shape,
}

impl Member {
    /// Stands for a part of type `T`.
    pub const fn of<T: Encode>() -> Self {
        Self {
            type_name: type_name::<T>,
            layout: Layout::new::<T>(),
            offset: 0,
            is_plain: T::__PROOF.is_plain,
            shape: Shape::of::<T>,
        }
    }

    /// Stands for the field of `S` that the fn points to.
    pub const fn field<S, T: Encode>(_: fn(&S) -> *const T, offset: usize) -> Self {
        Self { offset, ..Self::of::<T>() }
    }
}

impl Shape {
    /// The shape of `T`, by its proof where that has one.
    pub fn of<T: Encode>() -> Self {
        match T::__PROOF.parts {
            Some((Some(name), fields)) => Self::structure(name, fields),
            Some((None, fields)) => Self::transparent(fields),
            None => T::__shape(),
        }
    }
}

/// The [`Proof`] for the struct `Self`, if these are its fields. Like the macros behind a class, it
/// is sound for any input.
#[doc(hidden)]
#[macro_export]
macro_rules! __prove_struct {
    ($name:expr, $($field:tt: $ty:ty),*) => {{
        let _: fn(&Self) = |__this| {
            // Only a struct matches both.
            let (Self { .. }, Self { $($field: _),* }) = (__this, __this);
        };
        let (__name, __fields) = ($name, const {
            &[$($crate::encoding::Member::field::<Self, $ty>(
                |__this| &raw const __this.$field,
                $crate::__private::offset_of!(Self, $field),
            )),*]
        });
        // SAFETY: the pattern names every field, and the compiler gave each type and offset.
        unsafe { $crate::encoding::Proof::<Self>::of_struct(__name, __fields) }
    }};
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
