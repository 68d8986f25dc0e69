//! The place where a message is sent: the inlined cache probe, and the way out when it misses.

#![allow(missing_docs, reason = "public only for the macros")]
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::panic::Location;

use super::invocation::reply::{Reply, Scratch};
use super::invocation::{Frame, Sender};
use super::key::{Key, ShapeFn};
use super::receiver::{Destination, Receiver, Start};
use crate::class::data::ClassData;
use crate::class::guard_bits::GuardBit;
use crate::sync::AtomicRef;
use crate::types::abi::{Args, Code};
use crate::types::shape::Shape;
use crate::types::slot::Slots;
use crate::{ClassType, Object, Sel, SendError};

/// The first tier: whether a typed call may run the declared body directly.
#[inline(always)]
pub fn as_declared(object: &Object, bit: GuardBit) -> bool {
    object.isa().guard.is_clear(bit)
}

/// The receiver of a typed call to a class method.
#[inline(always)]
pub fn class_object<T: ClassType>() -> &'static ClassData {
    T::class().data()
}

/// The selector that a body gets when it has no `#[cmd]` parameter.
pub const UNREAD: Sel = Sel::UNREAD;

/// The static behind one `msg_send!`.
#[derive(Debug)]
pub struct Site {
    /// The key of the first types that were sent from here. In a generic function, others follow.
    key: AtomicRef<Key>,
    selector: &'static str,
    discards_result: bool,
}

/// The static behind a typed call. Its types are fixed, so a send need not compare them.
#[derive(Debug)]
pub struct TypedSite<A, R>(Site, PhantomData<Invariant<(A, R)>>);

type Invariant<T> = fn(T) -> T;

/// A hit in the code cache.
struct Hit {
    code: Code,
    this: *const (),
    selector: Sel,
}

impl Hit {
    /// The second tier. The lookup stores code under a key only if it fits the key's types and
    /// runs on the class's instances, so a hit needs no further check.
    #[inline(always)]
    fn probe(key: Option<&Key>, to: Destination<'_>) -> Option<Self> {
        let (key, object) = (key?, to.object?);
        let class = match to.start {
            Start::OwnClass => object.isa(),
            Start::Super(class) => class,
            Start::Imp(_) => return None,
        };
        let code = class.code.get(key.slot)?;
        let this = object.as_ptr().as_ptr().cast_const().cast();
        Some(Self { code, this, selector: key.selector })
    }

    /// # Safety
    ///
    /// The key had these types.
    #[inline(always)]
    unsafe fn call<A: Args, R>(self, values: A::Values<'_>) -> R {
        // SAFETY: see `probe`.
        unsafe { A::call(self.code, self.this, values, self.selector) }
    }
}

impl<A: Args, R: 'static> TypedSite<A, R> {
    pub const fn new(selector: &'static str) -> Self {
        Self(Site::new(selector), PhantomData)
    }

    /// A typed call that could not be made directly.
    #[inline(always)]
    #[track_caller]
    pub fn call(&self, to: &Object, values: A::Values<'_>) -> R {
        self.send(Destination::object(to), values)
    }

    #[inline(always)]
    #[track_caller]
    pub fn send(&self, to: Destination<'_>, values: A::Values<'_>) -> R {
        match Hit::probe(self.0.key.get(), to) {
            // SAFETY: the site is only ever bound to these types.
            Some(hit) => unsafe { hit.call::<A, R>(values) },
            None => self.0.send_or_panic::<A, R>(to.object, to.start, values, learn_nothing),
        }
    }
}

impl<A: Args, T: 'static> TypedSite<A, Result<T, SendError>> {
    /// Merges the send's error with the method's, without moving a successful result.
    #[inline(always)]
    pub(super) fn try_call(&self, to: &Object, values: A::Values<'_>) -> Result<T, SendError> {
        match Hit::probe(self.0.key.get(), Destination::object(to)) {
            // SAFETY: the site is only ever bound to these types.
            Some(hit) => unsafe { hit.call::<A, _>(values) },
            None => {
                self.0.try_send_slowly::<A, _>(Some(to), Start::OwnClass, values, learn_nothing)?
            }
        }
    }
}

impl Site {
    pub const fn new(selector: &'static str) -> Self {
        Self { key: AtomicRef::new(None), selector, discards_result: false }
    }

    /// A site that takes any result and drops it. Its result type is `()`.
    pub const fn discarding(selector: &'static str) -> Self {
        Self { discards_result: true, ..Self::new(selector) }
    }

    /// `msg_send!`, whose `A` is inferred from the modes of its arguments. `learn` probes the
    /// result's type.
    #[inline(always)]
    #[track_caller]
    pub fn msg_send<A: Args, R: 'static>(
        &self,
        to: &(impl Receiver + ?Sized),
        _: A,
        values: A::Values<'_>,
        learn: fn(),
    ) -> R {
        self.send::<A, R>(to.__destination(), values, learn)
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn send<A: Args, R: 'static>(
        &self,
        to: Destination<'_>,
        values: A::Values<'_>,
        learn: fn(),
    ) -> R {
        match Hit::probe(self.bound_key(Shape::of::<A, R>), to) {
            // SAFETY: the key was made from these types.
            Some(hit) => unsafe { hit.call::<A, R>(values) },
            None => self.send_or_panic::<A, R>(to.object, to.start, values, learn),
        }
    }

    /// `try_msg_send!`.
    #[inline(always)]
    #[track_caller]
    pub fn try_msg_send<A: Args, R: 'static>(
        &self,
        to: &(impl Receiver + ?Sized),
        _: A,
        values: A::Values<'_>,
        learn: fn(),
    ) -> Result<R, SendError> {
        let to = to.__destination();
        match Hit::probe(self.bound_key(Shape::of::<A, R>), to) {
            // SAFETY: the key was made from these types.
            Some(hit) => Ok(unsafe { hit.call::<A, R>(values) }),
            None => self.try_send_slowly::<A, R>(to.object, to.start, values, learn),
        }
    }

    // The cold fns take the destination in parts, which go in registers. Whole, it would be
    // written to the stack before every probe.

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn send_or_panic<A: Args, R: 'static>(
        &self,
        object: Option<&Object>,
        start: Start<'_>,
        values: A::Values<'_>,
        learn: fn(),
    ) -> R {
        match self.send_slowly::<A, R>(
            Destination { object, start },
            values,
            learn,
            Sender::here(false),
        ) {
            Ok(result) => result,
            Err(error) => error.raise(),
        }
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn try_send_slowly<A: Args, R: 'static>(
        &self,
        object: Option<&Object>,
        start: Start<'_>,
        values: A::Values<'_>,
        learn: fn(),
    ) -> Result<R, SendError> {
        self.send_slowly::<A, R>(Destination { object, start }, values, learn, Sender::here(true))
    }

    /// Erases the types, so that the rest is compiled once.
    #[inline(always)]
    fn send_slowly<A: Args, R: 'static>(
        &self,
        to: Destination<'_>,
        values: A::Values<'_>,
        learn: fn(),
        sender: Sender,
    ) -> Result<R, SendError> {
        let key = match self.bound_key(Shape::of::<A, R>) {
            Some(key) => key,
            None => {
                let key = self.find_key(Shape::of::<A, R>, learn);
                if let Some(hit) = Hit::probe(Some(key), to) {
                    // SAFETY: the key was made from these types.
                    return Ok(unsafe { hit.call::<A, R>(values) });
                }
                key
            }
        };
        let mut values = ManuallyDrop::new(values);
        let mut result = MaybeUninit::<R>::uninit();
        let mut slots = Slots::new();
        // SAFETY: the slots take over the values, which outlive them; the key has these types; and
        // a send that succeeds has written the result.
        unsafe {
            A::lend(&raw mut *values, &key.shape.params, &mut slots);
            self.dispatch(key, &to, &mut slots, result.as_mut_ptr().cast(), sender)?;
            Ok(result.assume_init())
        }
    }

    #[inline(always)]
    fn bound_key(&self, shape: ShapeFn) -> Option<&'static Key> {
        self.key.get().filter(|key| key.is_from(shape))
    }

    fn find_key(&self, shape: ShapeFn, learn: fn()) -> &'static Key {
        if let Some(first) = self.key.get() {
            return Key::intern(first.selector, shape);
        }
        learn();
        let key = Key::intern(Sel::from_static(self.selector), shape);
        self.key.set(Some(key));
        key
    }

    /// # Safety
    ///
    /// `out` has room for the key's result type, which is there if this returns `Ok`.
    unsafe fn dispatch(
        &self,
        key: &Key,
        to: &Destination<'_>,
        slots: &mut Slots,
        out: *mut (),
        sender: Sender,
    ) -> Result<(), SendError> {
        let mut scratch = Scratch::new();
        let mut reply = || match self.discards_result && key.shape.result.is::<()>() {
            // SAFETY: the scratch outlives the frame.
            true => unsafe { Reply::open(&mut scratch, false) },
            // SAFETY: the caller's promise.
            false => unsafe { Reply::exact(key.shape.result, out) },
        };
        let Some(object) = to.object else {
            slots.truncate(0);
            return reply().answer_nil(key.selector);
        };
        let mut frame = Frame::new(object, key.selector, slots, reply(), sender);
        frame.invocation().send(to.start, Some(key))
    }
}

pub fn learn_nothing() {}

impl Sender {
    #[inline]
    #[track_caller]
    pub(crate) fn here(takes_errors: bool) -> Self {
        Self { location: Location::caller(), takes_errors }
    }
}
