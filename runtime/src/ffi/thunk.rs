//! The C functions that are compiled for Rust's methods, so that a send from C needs no libffi.
//!
//! Each body has one, which calls it. Each signature has a *relay*, which sends the message as
//! `msg_send!` would, and so serves for hooks, closures and forwarding.

#![allow(missing_docs, reason = "public only for the macros")]
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::{self, MaybeUninit};
use std::ptr::{self, NonNull};

use super::convert::{FromC, IntoC};
use super::inbound::Call;
use super::prototype::Prototype;
use super::{failure, forward};
use crate::raw::{ClassRef, Code, Function, MethodDescriptor, This};
use crate::send::failure::Return;
use crate::send::key::ShapeFn;
use crate::send::receiver::{Destination, Start};
use crate::send::site::{Site, learn_nothing};
use crate::sync::{Interner, Word};
use crate::types::shape::Shape;
use crate::{Imp, Object, Sel, Signature};

/// Adds the thunks that the types allow to a method's descriptor, or to an `Imp`.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_c_thunk {
    ([$modes:ty, $result:ty $(; $this:ty, $body:expr)?] $($method:tt)*) => {
        $($method)*.with_c_thunk(|| {
            $crate::__private::ThunkProbe::<$modes, $result>::relay()
                $(.and($crate::__private::ThunkProbe::<$modes, $result>::body::<$this, _>($body)))?
        })
    };
}

pub type FindThunk = fn() -> Option<Thunk>;

#[derive(Clone, Copy, Debug)]
pub struct Thunk {
    shape: ShapeFn,
    relay: Relay,
    /// The body, and the class that it takes.
    body: Option<(Code, Option<ClassRef>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Relay {
    pub send: Code,
    /// Sends the message to where the search for its types stopped.
    pub resume: Code,
}

/// Its functions exist only where the types allow; elsewhere a call finds those in [`NoThunk`].
#[derive(Debug)]
pub struct ThunkProbe<A, R>(PhantomData<(A, R)>);

pub trait NoThunk {
    fn relay() -> Option<Thunk> {
        None
    }

    fn body<T, F>(_: F) -> Option<Thunk> {
        None
    }
}

impl<A, R> NoThunk for ThunkProbe<A, R> {}

impl MethodDescriptor {
    pub const fn with_c_thunk(mut self, thunk: FindThunk) -> Self {
        self.c_thunk = Some(thunk);
        self
    }
}

impl Imp {
    #[doc(hidden)]
    pub fn with_c_thunk(self, thunk: FindThunk) -> Self {
        self.function().map(|function| function.c_thunk.get_or_init(|| thunk));
        self
    }
}

impl Thunk {
    /// The relay, if it takes `shape`, and C may pass those types.
    pub(super) fn relay_for(self, shape: &'static Shape) -> Option<Relay> {
        let fits = (self.shape)().is(shape) && Prototype::of(&Signature::of(shape)).is_ok();
        fits.then_some(self.relay)
    }
}

impl Function {
    /// The function's thunk, if C may jump to it with no further check.
    pub(super) fn c_code(&self) -> Option<Code> {
        let thunk = self.c_thunk.get()?()?;
        let (code, receiver) = thunk.relay_for(self.shape).and(thunk.body)?;
        let is_own =
            receiver.map(|class| ptr::from_ref(class())) == self.receiver.map(ptr::from_ref);
        (is_own && !self.is_unsendable).then_some(code)
    }
}

/// The site from which a relay sends `selector`.
fn site(selector: Sel, shape: ShapeFn) -> &'static Site {
    static SITES: Interner<((Sel, usize), Site)> = Interner::new();
    let name = (selector, shape as usize);
    &SITES.intern(name, |own| own.0 == name, || (name, Site::new(selector.name()))).1
}

/// # Safety
///
/// `function` is a function's address.
unsafe fn code(function: *const ()) -> Code {
    // SAFETY: the caller's promise.
    unsafe { Code::from_raw(NonNull::new_unchecked(function.cast_mut())) }
}

// The C functions below are entered only through `Thunk::relay_for` and `Function::c_code`. So each
// type has a crossing, and C lends its objects for the call.
macro_rules! thunks {
    () => { thunks!(@impl); };
    ($first_mode:ident $first:ident $($mode:ident $value:ident)*) => {
        thunks!(@impl $first_mode $first $($mode $value)*);
        thunks!($($mode $value)*);
    };
    (@impl $($mode:ident $value:ident)*) => {
        #[allow(clippy::too_many_arguments, irrefutable_let_patterns)]
        impl<$($mode: FromC,)* R: IntoC> ThunkProbe<($($mode,)*), R> {
            const SHAPE: ShapeFn = Shape::of::<($($mode,)*), R>;

            pub fn relay() -> Option<Thunk> {
                // SAFETY: both are functions.
                let (send, resume) = unsafe { (code(Self::send as _), code(Self::resume as _)) };
                Some(Thunk { shape: Self::SHAPE, relay: Relay { send, resume }, body: None })
            }

            /// `F` is the type of the method's body, and so has no size.
            pub fn body<T: This, F>(_: F) -> Option<Thunk>
            where
                F: for<'a> Fn(&'a T, $($mode::Value<'a>,)* Sel) -> R + Copy + Sync + 'static,
            {
                // SAFETY: it is a function.
                let body = (unsafe { code(Self::call::<T, F> as _) }, T::CLASS);
                Some(Thunk { body: (size_of::<F>() == 0).then_some(body), ..Self::relay()? })
            }

            unsafe extern "C-unwind" fn call<T: This, F>(
                this: &T,
                selector: Sel,
                $($value: $mode::C,)*
            ) -> R::C
            where
                F: for<'a> Fn(&'a T, $($mode::Value<'a>,)* Sel) -> R + Copy,
            {
                // SAFETY: see above; an `F` has no size and is `Copy`.
                unsafe {
                    if let ($(Some($value),)*) = ($($mode::from_c(&$value),)*) {
                        return mem::zeroed::<F>()(this, $($value,)* selector).into_c();
                    }
                    Self::decline(this.object(), selector, $($value,)* |call| call.refuse())
                }
            }

            #[inline(never)]
            unsafe extern "C-unwind" fn send(
                to: &Object,
                selector: Sel,
                $($value: $mode::C,)*
            ) -> R::C {
                // SAFETY: see above; zero is a valid result.
                unsafe {
                    let ($(Some($value),)*) = ($($mode::from_c(&$value),)*) else {
                        let send = |call: Call<'_>| call.send(Start::OwnClass);
                        return Self::decline(to, selector, $($value,)* send);
                    };
                    let site = site(selector, Self::SHAPE);
                    let (to, values) = (Destination::object(to), ($($value,)*));
                    match site.send::<($($mode,)*), R, Return<false>>(to, values, learn_nothing) {
                        Ok(result) => return result.into_c(),
                        Err(error) => failure::report(error),
                    }
                    mem::zeroed()
                }
            }

            unsafe extern "C-unwind" fn resume(
                receiver: &Object,
                selector: Sel,
                $($value: $mode::C,)*
            ) -> R::C {
                let stop = forward::resume(receiver, selector, None);
                // SAFETY: see above.
                unsafe { Self::send(stop.target(receiver), selector, $($value),*) }
            }

            /// Leaves a call with an argument that Rust cannot take to `finish`.
            #[cold]
            #[inline(never)]
            #[allow(improper_ctypes_definitions, reason = "the ABI only keeps a tail call possible")]
            unsafe extern "C-unwind" fn decline(
                to: &Object,
                selector: Sel,
                $(mut $value: $mode::C,)*
                finish: fn(Call<'_>),
            ) -> R::C {
                let mut result = MaybeUninit::<R::C>::zeroed();
                let args = [$((&raw mut $value).cast()),*];
                // SAFETY: these are the shape's C types, and the result is zero or has been set.
                unsafe {
                    if let Ok(prototype) = Prototype::of(&Signature::of(Self::SHAPE())) {
                        let out = result.as_mut_ptr().cast();
                        finish(Call::new(prototype, to, selector, &args, out));
                    }
                    result.assume_init()
                }
            }
        }
    };
}

thunks!(A a B b C c D d E e G g H h I i J j K k L l M m);
