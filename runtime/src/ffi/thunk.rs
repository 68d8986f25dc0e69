//! The C functions that are compiled for Rust's methods, so that a send from C needs no libffi.
//!
//! A method in an `impl` block has a thunk that calls its body. That cannot serve a method that is
//! hooked or unsendable, nor reach an `imp!` closure's captures. So each signature has a second
//! thunk, which sends the message as `msg_send!` would.

#![allow(missing_docs, reason = "public only for the macros")]
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::{self, MaybeUninit};
use std::ptr::{self, NonNull};

use super::convert::{FromC, IntoC};
use super::failure;
use super::inbound::{Call, Delivery};
use super::lookup::Via;
use super::prototype::Prototype;
use crate::class::attachments::Attachments;
use crate::raw::shape::Shape;
use crate::raw::{ClassRef, Code, Function, MethodDescriptor, ShapeFn, Site, This};
use crate::send::failure::Return;
use crate::send::receiver::Destination;
use crate::send::site::learn_nothing;
use crate::sync::{Interner, Word};
use crate::{Imp, Object, Sel, Signature};

/// Attaches a thunk, if the types allow one, to a method's descriptor or to an `Imp`.
#[doc(hidden)]
#[macro_export]
macro_rules! __with_c_thunk {
    ([$modes:ty, $result:ty; $this:ty, $body:expr] $($descriptor:tt)*) => {
        $($descriptor)*.with_c_thunk(&$crate::__private::FindThunk(|| {
            $crate::__private::ThunkProbe::<$modes, $result>::of_body::<$this, _>($body)
        }))
    };
    ([$modes:ty, $result:ty] $($imp:tt)*) => {
        $($imp)*.with_c_thunk(&$crate::__private::FindThunk(
            $crate::__private::ThunkProbe::<$modes, $result>::of_closure,
        ))
    };
}

/// The attachment that leads to a method's thunk. It holds a function because no constant can fall
/// back on [`NoThunk`].
#[derive(Debug)]
pub struct FindThunk(pub fn() -> Option<Thunk>);

#[derive(Clone, Copy, Debug)]
pub struct Thunk {
    shape: ShapeFn,
    send: Code,
    /// Calls the body, whose receiver is an instance of this class, or is a class object.
    body: Option<(Code, Option<ClassRef>)>,
}

/// Makes the thunks for arguments `A` and result `R`. Its functions exist only if those types can
/// cross to C; otherwise a call finds the functions of [`NoThunk`].
#[derive(Debug)]
pub struct ThunkProbe<A, R>(PhantomData<(A, R)>);

pub trait NoThunk {
    fn of_body<T, F>(_: F) -> Option<Thunk> {
        None
    }

    fn of_closure() -> Option<Thunk> {
        None
    }
}

impl<A, R> NoThunk for ThunkProbe<A, R> {}

impl MethodDescriptor {
    pub const fn with_c_thunk(mut self, thunk: &'static FindThunk) -> Self {
        self.attachments = self.attachments.with(thunk);
        self
    }
}

impl Imp {
    #[doc(hidden)]
    pub fn with_c_thunk(self, thunk: &'static FindThunk) -> Self {
        self.function().map(|own| own.attachments.get_or_init(|| Attachments::NONE.with(thunk)));
        self
    }
}

impl Function {
    /// The function's thunk, if C may jump to one with no further check. Safe code can attach any
    /// thunk, so its types and its receiver are compared with the function's.
    pub(super) fn thunk(&self, via: Via, is_hooked: bool) -> Option<Code> {
        let Thunk { shape, send, body } = self.attachments.get()?.get::<FindThunk>()?.0()?;
        let body = body.filter(|(_, class)| {
            let class = class.map(|class| ptr::from_ref(class()));
            class == self.receiver.map(ptr::from_ref) && !self.is_unsendable && !is_hooked
        });
        let code = body.map(|(code, _)| code).or((via == Via::Receiver).then_some(send))?;
        let can_cross = || Prototype::of(&Signature::of(self.shape)).is_ok();
        (shape().is(self.shape) && can_cross()).then_some(code)
    }
}

/// The site from which a thunk sends `selector`.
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

// The C functions below are entered only through `Function::thunk`. So each type has a crossing,
// and C lends its objects for the call.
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

            /// `F` is the type of the method's body, and so has no size.
            pub fn of_body<T: This, F>(_: F) -> Option<Thunk>
            where
                F: for<'a> Fn(&'a T, $($mode::Value<'a>,)* Sel) -> R + Copy + Sync + 'static,
            {
                // SAFETY: `call` is a function.
                let call = unsafe { code(Self::call::<T, F> as _) };
                let body = (size_of::<F>() == 0).then_some((call, T::CLASS));
                Some(Thunk { body, ..Self::of_closure()? })
            }

            pub fn of_closure() -> Option<Thunk> {
                // SAFETY: `send` is a function.
                let send = unsafe { code(Self::send as _) };
                Some(Thunk { shape: Self::SHAPE, send, body: None })
            }

            unsafe extern "C-unwind" fn call<T: This, F>(
                this: &T,
                selector: Sel,
                $($value: $mode::C,)*
            ) -> R::C
            where
                F: for<'a> Fn(&'a T, $($mode::Value<'a>,)* Sel) -> R + Copy,
            {
                // SAFETY: see `thunks!`; an `F` has no size and is `Copy`.
                unsafe {
                    if let ($(Some($value),)*) = ($($mode::from_c(&$value),)*) {
                        return mem::zeroed::<F>()(this, $($value,)* selector).into_c();
                    }
                    Self::invoke(this.object(), selector, $($value,)* &Delivery::Refuse)
                }
            }

            #[inline(never)]
            unsafe extern "C-unwind" fn send(
                to: &Object,
                selector: Sel,
                $($value: $mode::C,)*
            ) -> R::C {
                // SAFETY: see `thunks!`; zero is a valid result.
                unsafe {
                    let ($(Some($value),)*) = ($($mode::from_c(&$value),)*) else {
                        return Self::invoke(to, selector, $($value,)* &Delivery::look_up(None));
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

            /// Makes an invocation of a call that has an argument which its Rust type cannot hold.
            #[cold]
            #[inline(never)]
            unsafe extern "C-unwind" fn invoke(
                to: &Object,
                selector: Sel,
                $(mut $value: $mode::C,)*
                delivery: &Delivery<'_>,
            ) -> R::C {
                let mut result = MaybeUninit::<R::C>::zeroed();
                let args = [$((&raw mut $value).cast()),*];
                // SAFETY: these are the shape's C types, and the result is zero or has been set.
                unsafe {
                    if let Ok(prototype) = Prototype::of(&Signature::of(Self::SHAPE())) {
                        let out = result.as_mut_ptr().cast();
                        Call::new(prototype, to, selector, &args, out).deliver(*delivery);
                    }
                    result.assume_init()
                }
            }
        }
    };
}

thunks!(A a B b C c D d E e G g H h I i J j K k L l M m);
