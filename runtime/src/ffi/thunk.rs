//! The C function that is compiled beside a method, so that a send from C needs no invocation.
//!
//! It takes numbers, raw pointers, structs, selectors, classes and objects.

#![allow(missing_docs, reason = "public only for the macros")]

use std::marker::PhantomData;
use std::mem::{self, MaybeUninit};
use std::ptr::{self, NonNull};

use super::inbound::Call;
use super::ownership::{self, RawId};
use super::prototype::Prototype;
use crate::class::block::{ClassRef, MethodDescriptor, This};
use crate::class::imp::Function;
use crate::dispatch::receiver::Start;
use crate::encoding::Derived;
use crate::sync::Word;
use crate::types::abi::{Code, Mode, Opt, Own, Ref};
use crate::types::shape::Shape;
use crate::{Class, ClassType, Encode, Id, Object, Referent, Sel, Signature};

/// Adds the thunk for `$body`, if it has one, to a method's descriptor.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_c_thunk {
    ([$this:ty, $modes:ty, $result:ty, $body:expr] $($descriptor:tt)*) => {
        $($descriptor)*.with_c_thunk(|| {
            #[allow(unused_imports)]
            use $crate::__private::NoThunk as _;
            $crate::__private::ThunkProbe::<$this, $modes, $result>::thunk($body)
        })
    };
}

pub type FindThunk = fn() -> Option<Thunk>;

#[derive(Clone, Copy, Debug)]
pub struct Thunk {
    code: Code,
    shape: fn() -> &'static Shape,
    receiver: Option<ClassRef>,
}

/// `thunk` exists only where the types allow; elsewhere the call finds the one in [`NoThunk`].
#[derive(Debug)]
pub struct ThunkProbe<T, A, R>(PhantomData<(T, A, R)>);

pub trait NoThunk {
    fn thunk<F>(_: F) -> Option<Thunk> {
        None
    }
}

impl<T, A, R> NoThunk for ThunkProbe<T, A, R> {}

impl MethodDescriptor {
    pub const fn with_c_thunk(mut self, thunk: FindThunk) -> Self {
        self.c_thunk = Some(thunk);
        self
    }
}

impl Function {
    /// The function's thunk, if C may jump to it with no further check.
    pub(super) fn c_thunk(&self) -> Option<Code> {
        let thunk = self.c_thunk?()?;
        let receiver = thunk.receiver.map(|class| ptr::from_ref(class()));
        let is_own = (thunk.shape)().is(self.shape) && receiver == self.receiver.map(ptr::from_ref);
        let crosses = Prototype::of(&Signature::of(self.shape)).is_ok();
        (is_own && crosses && !self.is_unsendable()).then_some(thunk.code)
    }
}

/// A parameter that a thunk can take. It admits no more than `Crossing::receive` does.
pub trait FromC: Mode {
    type C;

    /// `None` if the value is not valid.
    ///
    /// # Safety
    ///
    /// The type has a `Crossing`, and an object stays alive for `'a`.
    unsafe fn from_c<'a>(value: &Self::C) -> Option<Self::Value<'a>>;
}

/// A result that a thunk can give. Zero is a valid `C`.
pub trait IntoC: 'static {
    type C;

    fn into_c(self) -> Self::C;
}

macro_rules! unchanged {
    ($([$($generics:tt)*] $ty:ty),* $(,)?) => {$(
        from_c!([$($generics)*] Own<$ty>, |value: $ty| Some(value));
        into_c!([$($generics)*] $ty, |value| -> $ty { value });
    )*};
}

macro_rules! from_c {
    ([$($generics:tt)*] $mode:ty, |$value:ident: $c:ty| $convert:expr) => {
        impl<$($generics)*> FromC for $mode {
            type C = $c;

            #[inline(always)]
            #[allow(unused_unsafe)]
            unsafe fn from_c<'a>(&$value: &$c) -> Option<Self::Value<'a>> {
                // SAFETY: the caller's promise.
                unsafe { $convert }
            }
        }
    };
}

macro_rules! into_c {
    ([$($generics:tt)*] $ty:ty, |$value:ident| -> $c:ty $convert:block) => {
        impl<$($generics)*> IntoC for $ty {
            type C = $c;

            #[inline(always)]
            fn into_c(self) -> $c {
                let $value = self;
                $convert
            }
        }
    };
}

unchanged! {
    [] bool, [] f32, [] f64,
    [] i8, [] i16, [] i32, [] i64, [] isize,
    [] u8, [] u16, [] u32, [] u64, [] usize,
    [T: Encode + 'static] *const T, [T: Encode + 'static] *mut T,
}

impl<T: Derived + 'static> FromC for Own<T> {
    type C = MaybeUninit<T>;

    #[inline(always)]
    unsafe fn from_c<'a>(value: &Self::C) -> Option<Self::Value<'a>> {
        // SAFETY: a derived type has a crossing only if it is plain, and has nothing to drop.
        Some(unsafe { value.assume_init_read() })
    }
}

from_c!([] Own<Sel>, |value: Option<Sel>| value);
from_c!([] Own<Class>, |value: RawId| ownership::borrow(value)?.as_class());
from_c!([T: ClassType] Ref<T>, |value: RawId| ownership::borrow(value)?.downcast_ref());
from_c!([T: ClassType] Opt<T>, |value: RawId| or_nil(value, |own| Ref::<T>::from_c(&own)));
from_c!([T: ?Sized + Referent] Own<Id<T>>, |value: RawId| {
    ownership::borrow(value).filter(|own| own.is_placed())?.retain().downcast().ok()
});
from_c!([T: ?Sized + Referent] Own<Option<Id<T>>>, |value: RawId| {
    or_nil(value, |own| Own::<Id<T>>::from_c(&own))
});

into_c!([](), |value| -> () { value });
into_c!([T: Derived + 'static] T, |value| -> MaybeUninit<T> { MaybeUninit::new(value) });
into_c!([] Sel, |value| -> Option<Sel> { Some(value) });
into_c!([] Class, |value| -> Option<Class> { Some(value) });
into_c!([T: ?Sized + 'static] Id<T>, |value| -> RawId { Some(ownership::give(value)) });
into_c!([T: ?Sized + 'static] Option<Id<T>>, |value| -> RawId { value.map(ownership::give) });

#[inline(always)]
fn or_nil<T>(value: RawId, convert: impl FnOnce(RawId) -> Option<T>) -> Option<Option<T>> {
    value.map_or(Some(None), |_| convert(value).map(Some))
}

/// Room for a `C`, and for the word that libffi would widen it to.
#[repr(C)]
struct ResultRoom<C>(C, u64);

/// Makes an invocation of a call that a thunk will not take, for guards and the handler to see.
///
/// # Safety
///
/// As for [`Call::run`].
unsafe fn decline(
    shape: &'static Shape,
    receiver: &Object,
    selector: Sel,
    args: &[*mut ()],
    out: *mut (),
) {
    // A thunk is used only once its prototype has been found.
    if let Ok(prototype) = Prototype::of(&Signature::of(shape)) {
        let call = Call { prototype, receiver, selector, args, out };
        // SAFETY: the caller's promise.
        unsafe { call.run(|invocation| invocation.send(Start::OwnClass, None)) };
        if cfg!(target_endian = "big") {
            let Prototype { result, .. } = prototype;
            // SAFETY: the result was widened within its room.
            unsafe {
                out.cast::<u8>()
                    .copy_from(out.byte_add(result.c_type.widening()).cast(), result.size())
            };
        }
    }
}

macro_rules! thunks {
    () => { thunks!(@impl); };
    ($first_mode:ident $first:ident $($mode:ident $value:ident)*) => {
        thunks!(@impl $first_mode $first $($mode $value)*);
        thunks!($($mode $value)*);
    };
    (@impl $($mode:ident $value:ident)*) => {
        #[allow(clippy::too_many_arguments, irrefutable_let_patterns)]
        impl<T: This, $($mode: FromC,)* R: IntoC> ThunkProbe<T, ($($mode,)*), R> {
            /// `F` is the type of the method's body, and so has no size.
            pub fn thunk<F>(_: F) -> Option<Thunk>
            where
                F: for<'a> Fn(&'a T, $($mode::Value<'a>,)* Sel) -> R + Copy + Sync + 'static,
            {
                let address = NonNull::new(Self::call::<F> as *mut ())?;
                (size_of::<F>() == 0).then_some(Thunk {
                    // SAFETY: it is a function's address.
                    code: unsafe { Code::from_raw(address) },
                    shape: Shape::of::<($($mode,)*), R>,
                    receiver: T::CLASS,
                })
            }

            unsafe extern "C-unwind" fn call<F>(
                this: &T,
                selector: Sel,
                $($value: $mode::C,)*
            ) -> R::C
            where
                F: for<'a> Fn(&'a T, $($mode::Value<'a>,)* Sel) -> R + Copy,
            {
                // SAFETY: C lends its objects for the call, and an `F` has no size and is `Copy`.
                unsafe {
                    if let ($(Some($value),)*) = ($($mode::from_c(&$value),)*) {
                        return mem::zeroed::<F>()(this, $($value,)* selector).into_c();
                    }
                    Self::decline(this, selector, $($value),*)
                }
            }

            #[cold]
            #[inline(never)]
            unsafe extern "C-unwind" fn decline(
                this: &T,
                selector: Sel,
                $(mut $value: $mode::C,)*
            ) -> R::C {
                let shape = Shape::of::<($($mode,)*), R>();
                let mut room = MaybeUninit::<ResultRoom<R::C>>::zeroed();
                let args = [$((&raw mut $value).cast()),*];
                // SAFETY: these are the shape's C types, and the room holds zero or the result.
                unsafe {
                    decline(shape, this.object(), selector, &args, room.as_mut_ptr().cast());
                    room.as_ptr().cast::<R::C>().read()
                }
            }
        }
    };
}

thunks!(A a B b C c D d E e G g H h I i J j K k L l M m);
