//! How a method is called: typed, through its address, or erased, through argument slots.
//!
//! Every method's code is a `fn(&Receiver, arguments.., Sel) -> Result`. The macros describe each
//! parameter by a [`Mode`] and a parameter list by a tuple of modes, and all else follows from
//! those.

use std::marker::PhantomData;
use std::mem::{self, MaybeUninit};
use std::ptr::NonNull;

use super::{Raw, Slot, SlotState, Slots, Type};
use crate::raw::shape::{Param, Passing, Shape};
use crate::sync::Word;
use crate::types::selector::Sel;
use crate::{SendError, StandIn};

/// The address of a method's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code(NonNull<()>);

// SAFETY: it is a function pointer.
unsafe impl Send for Code {}
// SAFETY: it is a function pointer.
unsafe impl Sync for Code {}

impl Code {
    pub(crate) const fn new<A: Args, T, R>(function: A::Function<T, R>) -> Self {
        // A constant takes much longer over `transmute_copy`, and every method has one of these.
        // SAFETY: `Args` is sealed, and each `Function` is a function pointer.
        unsafe { *(&raw const function as *const Self) }
    }
}

impl Word for Code {
    #[inline]
    fn into_raw(self) -> NonNull<()> {
        self.0
    }

    #[inline]
    unsafe fn from_raw(raw: NonNull<()>) -> Self {
        Self(raw)
    }
}

/// Calls an implementation with arguments from slots, and writes its result to `out`, or drops
/// the result if that is null.
///
/// The caller gives the implementation's own `context`, a receiver that it accepts, and slots
/// that fit its parameters, whose owned values it takes.
pub(crate) type ErasedCall =
    unsafe fn(context: *const (), this: *const (), args: *const Slot, selector: Sel, out: *mut ());

/// The [`ErasedCall`] whose context is a [`Code`].
pub(crate) unsafe fn call_code<A: Args, R>(
    code: *const (),
    this: *const (),
    args: *const Slot,
    selector: Sel,
    out: *mut (),
) {
    // SAFETY: the contract of `ErasedCall`.
    unsafe {
        let code = Code(NonNull::new_unchecked(code.cast_mut()));
        give::<R>(A::call(code, this, A::read(args), selector), out);
    }
}

/// The [`ErasedCall`] whose context points to a closure.
pub(crate) unsafe fn call_closure<T, A: Args, R, F>(
    closure: *const (),
    this: *const (),
    args: *const Slot,
    selector: Sel,
    out: *mut (),
) where
    F: for<'a> Fn(&'a T, A::Values<'a>, Sel) -> R,
{
    // SAFETY: the contract of `ErasedCall`.
    unsafe {
        let closure = &*closure.cast::<F>();
        give(closure(&*this.cast(), A::read(args), selector), out);
    }
}

#[inline]
unsafe fn give<R>(result: R, out: *mut ()) {
    if !out.is_null() {
        // SAFETY: the caller gives null or space for an `R`.
        unsafe { out.cast::<R>().write(result) }
    }
}

/// A [`Shape`] that is known to be that of the parameters `A` and the result `R`.
pub(crate) struct ShapeOf<A, R>(&'static Shape, Invariant<(A, R)>);

/// Names `T` without owning or borrowing one, and allows no subtyping.
pub(crate) type Invariant<T> = PhantomData<fn(T) -> T>;

impl<A: Args, R: 'static> ShapeOf<A, R> {
    #[inline]
    pub fn new() -> Self {
        Self(Shape::of::<A, R>(), PhantomData)
    }

    /// # Safety
    ///
    /// `shape` came from `Shape::of::<A, R>`.
    #[inline(always)]
    pub unsafe fn assume(shape: &'static Shape) -> Self {
        Self(shape, PhantomData)
    }

    #[inline(always)]
    pub fn get(self) -> &'static Shape {
        self.0
    }

    /// A result for a message that no code answered, if there can be one.
    pub fn stand_in(self, allowed: StandIn, cause: &dyn Fn() -> SendError) -> Option<R> {
        /// Compiled once, and not for each result type.
        #[inline(never)]
        unsafe fn write(
            ty: Type,
            allowed: StandIn,
            cause: &dyn Fn() -> SendError,
            out: *mut (),
        ) -> bool {
            // SAFETY: the caller passes room for a `ty`.
            unsafe { ty.write_stand_in(allowed, cause, out) }
        }
        let mut result = MaybeUninit::<R>::uninit();
        // SAFETY: the shape's result is `R`, which is read only if it was written.
        unsafe {
            write(self.0.result, allowed, cause, result.as_mut_ptr().cast())
                .then(|| result.assume_init())
        }
    }
}

impl<A, R> Clone for ShapeOf<A, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A, R> Copy for ShapeOf<A, R> {}

pub(super) mod sealed {
    pub trait Sealed {}
}

/// How one parameter is passed. A mode is `'static` even where its values are borrowed.
///
/// ```
/// # use objrt::modes::*;
/// fn pass<M: Mode>(value: M::Value<'_>) -> M::Value<'_> { value }
/// assert_eq!(pass::<Ref<str>>("Ann"), "Ann");
/// ```
pub trait Mode: sealed::Sealed + Copy + 'static {
    /// The parameter's Rust type.
    type Value<'a>;

    #[doc(hidden)]
    const PASSING: Passing;

    #[doc(hidden)]
    fn param() -> Param;

    /// The address that a slot holds for the argument at `value`, or `None` for a `None`.
    ///
    /// # Safety
    ///
    /// `value` is valid for reads and writes.
    #[doc(hidden)]
    unsafe fn pointee(value: *mut Self::Value<'_>) -> Option<Raw>;

    /// # Safety
    ///
    /// `slot` fits this parameter, and what it holds may be moved out or borrowed for `'a`.
    #[doc(hidden)]
    unsafe fn read<'a>(slot: &Slot) -> Self::Value<'a>;
}

macro_rules! mode {
    (
        $(#[$doc:meta])*
        $name:ident<T $(: ?$sized:ident)?>: $value:ty = $passing:ident, $ty:ident,
        |$place:ident| $pointee:expr,
        |$slot:ident| $read:expr
    ) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name<T $(: ?$sized)?>(pub(crate) PhantomData<fn(&T) -> &T>);

        impl<T $(: ?$sized)?> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T $(: ?$sized)?> Copy for $name<T> {}

        impl<T $(: ?$sized)?> sealed::Sealed for $name<T> {}

        impl<T: 'static $(+ ?$sized)?> Mode for $name<T> {
            type Value<'a> = $value;

            const PASSING: Passing = Passing::$passing;

            fn param() -> Param {
                Param::new(Self::PASSING, Type::$ty::<T>())
            }

            #[inline]
            #[allow(unused_unsafe)]
            unsafe fn pointee($place: *mut Self::Value<'_>) -> Option<Raw> {
                // SAFETY: the caller says that the place holds a value.
                unsafe { $pointee }
            }

            #[inline]
            unsafe fn read<'a>($slot: &Slot) -> Self::Value<'a> {
                // SAFETY: the caller says that the slot points to a `T`, held in this mode.
                unsafe { $read }
            }
        }
    };
}

mode! {
    /// A parameter of type `T`.
    ///
    /// ```
    /// # use {objrt::modes::*, std::any::TypeId};
    /// assert_eq!(TypeId::of::<<Own<u8> as Mode>::Value<'_>>(), TypeId::of::<u8>());
    /// ```
    Own<T>: T = Owned, sized,
    |place| Some(Raw::new(place)),
    |slot| slot.pointee().get::<T>().read()
}

mode! {
    /// A parameter of type `&T`.
    ///
    /// ```
    /// # use {objrt::modes::*, std::any::TypeId};
    /// assert_eq!(TypeId::of::<<Ref<str> as Mode>::Value<'_>>(), TypeId::of::<&str>());
    /// ```
    Ref<T: ?Sized>: &'a T = Shared, of,
    |place| Some(Raw::new::<T>(*place)),
    |slot| slot.pointee().as_ref()
}

mode! {
    /// A parameter of type `&mut T`.
    ///
    /// ```
    /// # use {objrt::modes::*, std::any::TypeId};
    /// assert_eq!(TypeId::of::<<Mut<u8> as Mode>::Value<'_>>(), TypeId::of::<&mut u8>());
    /// ```
    Mut<T: ?Sized>: &'a mut T = Mutable, of,
    |place| Some(Raw::new::<T>(&raw mut **place)),
    |slot| &mut *slot.pointee().get()
}

mode! {
    /// A parameter of type `Option<&T>`.
    ///
    /// ```
    /// # use {objrt::modes::*, std::any::TypeId};
    /// assert_eq!(TypeId::of::<<Opt<str> as Mode>::Value<'_>>(), TypeId::of::<Option<&str>>());
    /// ```
    Opt<T: ?Sized>: Option<&'a T> = Optional, of,
    |place| (*place).map(|value| Raw::new::<T>(value)),
    |slot| (slot.state() == SlotState::Set).then(|| slot.pointee().as_ref())
}

/// A parameter list: a tuple of up to twelve [`Mode`]s.
///
/// ```
/// # use {objrt::modes::*, std::any::TypeId};
/// assert_eq!(TypeId::of::<<(Ref<str>,) as Args>::Values<'_>>(), TypeId::of::<(&str,)>());
/// ```
pub trait Args: sealed::Sealed + Copy + 'static {
    /// The arguments, as a tuple.
    type Values<'a>;

    /// The code of a method. It must work for every lifetime, so it cannot keep a borrow.
    #[doc(hidden)]
    type Function<T, R>: Copy;

    #[doc(hidden)]
    const PARAMS: &'static [fn() -> Param];

    #[doc(hidden)]
    const MAY_BORROW: bool = false;

    #[doc(hidden)]
    fn shape<R: 'static>() -> &'static Shape {
        Shape::intern(Self::PARAMS, Type::sized::<R>(), None)
    }

    /// # Safety
    ///
    /// `code` accepts `this`, and has this signature or one that objects widen to.
    #[doc(hidden)]
    unsafe fn call<R>(code: Code, this: *const (), values: Self::Values<'_>, selector: Sel) -> R;

    /// Adds a slot that points at each value.
    ///
    /// # Safety
    ///
    /// The caller gives up `values`, whose place outlives `slots`; `params` is this list's.
    #[doc(hidden)]
    unsafe fn lend(values: *mut Self::Values<'_>, params: &[Param], slots: &mut Slots<'_>);

    /// # Safety
    ///
    /// As for [`Mode::read`], for each parameter.
    #[doc(hidden)]
    unsafe fn read<'a>(slots: *const Slot) -> Self::Values<'a>;

    /// Code that calls the closure.
    ///
    /// # Safety
    ///
    /// `F` has no size, and nothing to drop.
    #[doc(hidden)]
    unsafe fn code_of<T, R, F>(_: &F) -> Code
    where
        F: for<'a> Fn(&'a T, Self::Values<'a>, Sel) -> R + Sync;
}

macro_rules! args {
    ($($mode:ident $value:ident $index:tt)*) => {
        impl<$($mode: Mode),*> sealed::Sealed for ($($mode,)*) {}

        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        impl<$($mode: Mode),*> Args for ($($mode,)*) {
            type Values<'a> = ($($mode::Value<'a>,)*);
            type Function<T, R> = for<'a> fn(&'a T, $($mode::Value<'a>,)* Sel) -> R;

            const PARAMS: &'static [fn() -> Param] = &[$($mode::param),*];

            #[inline(always)]
            unsafe fn call<'a, R>(
                code: Code,
                this: *const (),
                values: Self::Values<'a>,
                selector: Sel,
            ) -> R {
                // SAFETY: references to sized types and thin pointers are ABI-compatible, as are
                // all the `Id`s; the rest of the signature is the same.
                let code = unsafe {
                    mem::transmute::<Code, fn(*const (), $($mode::Value<'a>,)* Sel) -> R>(code)
                };
                code(this, $(values.$index,)* selector)
            }

            #[inline(always)]
            unsafe fn lend(values: *mut Self::Values<'_>, params: &[Param], slots: &mut Slots<'_>) {
                // SAFETY: the caller's promise.
                unsafe {
                    $(
                        let pointee = $mode::pointee(&raw mut (*values).$index);
                        let ty = params.get_unchecked($index).ty();
                        slots.push(Slot::new(Param::new($mode::PASSING, ty), pointee));
                    )*
                }
            }

            #[inline(always)]
            unsafe fn read<'a>(slots: *const Slot) -> Self::Values<'a> {
                // SAFETY: the caller's promise.
                unsafe { ($($mode::read(&*slots.add($index)),)*) }
            }

            unsafe fn code_of<T, R, F>(_: &F) -> Code
            where
                F: for<'a> Fn(&'a T, Self::Values<'a>, Sel) -> R + Sync,
            {
                Code::new::<Self, T, R>(|this, $($value,)* selector| {
                    // SAFETY: any aligned address will do for a live value of no size.
                    let closure = unsafe { NonNull::<F>::dangling().as_ref() };
                    closure(this, ($($value,)*), selector)
                })
            }
        }
    };
}

/// Calls a macro once for each number of parameters, with a type, a name and an index for each.
macro_rules! for_each_arity {
    ($each:ident) => {
        $crate::raw::for_each_arity! {
            $each [] A0 a0 0 A1 a1 1 A2 a2 2 A3 a3 3 A4 a4 4 A5 a5 5
            A6 a6 6 A7 a7 7 A8 a8 8 A9 a9 9 A10 a10 10 A11 a11 11
        }
    };
    ($each:ident [$($done:tt)*]) => {
        $each!($($done)*);
    };
    ($each:ident [$($done:tt)*] $mode:ident $value:ident $index:tt $($rest:tt)*) => {
        $each!($($done)*);
        $crate::raw::for_each_arity!($each [$($done)* $mode $value $index] $($rest)*);
    };
}

pub(crate) use for_each_arity;

for_each_arity!(args);
