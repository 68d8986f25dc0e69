//! How a method is called: typed, through its address, or erased, through argument slots.
//!
//! Every method's code is a `fn(&Receiver, arguments.., Sel) -> Result`. The macros describe each
//! parameter by a [`Mode`] and a parameter list by a tuple of modes, and all else follows from
//! those.

use std::marker::PhantomData;
use std::mem::{self, MaybeUninit};
use std::ptr::NonNull;

use super::{Mode, Slot, Slots, sealed};
use crate::sync::Word;
use crate::types::selector::Sel;
use crate::types::shape::{Param, Shape};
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
        // SAFETY: the caller gives null or room for an `R`.
        unsafe { out.cast::<R>().write(result) }
    }
}

/// The shape of `A` and `R`, which says so in its type.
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
    pub fn stand_in(self, allowed: StandIn, cause: impl FnOnce() -> SendError) -> Option<R> {
        let mut result = MaybeUninit::<R>::uninit();
        // SAFETY: the shape's result is `R`, which is read only if it was written.
        unsafe {
            (self.0.result.write_stand_in(allowed, cause, result.as_mut_ptr().cast()))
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

/// A parameter list: a tuple of up to twelve [`Mode`]s.
pub trait Args: sealed::Sealed + Copy + 'static {
    /// The arguments, as a tuple.
    type Values<'a>;

    /// The code of a method. It must work for every lifetime, so it cannot keep a borrow.
    #[doc(hidden)]
    type Function<T, R>: Copy;

    #[doc(hidden)]
    const PARAMS: &'static [fn() -> Param];

    /// # Safety
    ///
    /// `code` accepts `this`, and has this signature or one that objects widen to.
    #[doc(hidden)]
    unsafe fn call<R>(code: Code, this: *const (), values: Self::Values<'_>, selector: Sel) -> R;

    /// Points a slot at each value.
    ///
    /// # Safety
    ///
    /// The caller gives up `values`, whose place outlives `slots`; `params` is this list's.
    #[doc(hidden)]
    unsafe fn lend(values: *mut Self::Values<'_>, params: &[Param], slots: &mut Slots);

    /// # Safety
    ///
    /// As for [`Mode::read`], for each parameter.
    #[doc(hidden)]
    unsafe fn read<'a>(slots: *const Slot) -> Self::Values<'a>;

    /// Code that calls the closure `F`.
    ///
    /// # Safety
    ///
    /// `F` has no size, and a value of it exists that is never dropped.
    #[doc(hidden)]
    unsafe fn code_of<T, R, F>() -> Code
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
            unsafe fn lend(values: *mut Self::Values<'_>, params: &[Param], slots: &mut Slots) {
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

            unsafe fn code_of<T, R, F>() -> Code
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

macro_rules! args_up_to {
    ([$($done:tt)*]) => {
        args!($($done)*);
    };
    ([$($done:tt)*] $mode:ident $value:ident $index:tt $($rest:tt)*) => {
        args!($($done)*);
        args_up_to!([$($done)* $mode $value $index] $($rest)*);
    };
}

args_up_to! {
    [] A0 a0 0 A1 a1 1 A2 a2 2 A3 a3 3 A4 a4 4 A5 a5 5
    A6 a6 6 A7 a7 7 A8 a8 8 A9 a9 9 A10 a10 10 A11 a11 11
}
