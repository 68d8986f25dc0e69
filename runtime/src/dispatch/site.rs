//! The place where a message is sent: the inlined cache probe, and the way out when it misses.

#![allow(missing_docs, reason = "public only for the macros")]
#![allow(unsafe_code)]

use std::any::TypeId;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::panic::Location;
use std::sync::OnceLock;

use super::invocation::reply::{Reply, Scratch};
use super::invocation::{Frame, Sender};
use super::key::Key;
use super::receiver::{Destination, Receiver, Start};
use crate::class::data::ClassData;
use crate::class::guard_bits::GuardBit;
use crate::sync::unlikely;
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

/// The static behind one send.
#[derive(Debug)]
pub struct Site {
    /// The key of the first types that were sent from here. In a generic function, others follow.
    key: OnceLock<Key>,
    selector: &'static str,
    discards_result: bool,
}

/// What the cold path needs to know about a send's types.
struct Types {
    id: TypeId,
    shape: fn() -> &'static Shape,
    learn: fn(),
}

impl Site {
    pub const fn new(selector: &'static str) -> Self {
        Self { key: OnceLock::new(), selector, discards_result: false }
    }

    /// A site that takes any result and drops it. Its result type is `()`.
    pub const fn discarding(selector: &'static str) -> Self {
        let mut site = Self::new(selector);
        site.discards_result = true;
        site
    }

    /// A typed call that could not be made directly.
    #[inline(always)]
    #[track_caller]
    pub fn call<A: Args, R: 'static>(&self, to: &Object, values: A::Values<'_>) -> R {
        self.send::<A, R>(Destination::object(to), values, learn_nothing)
    }

    /// `msg_send!`, whose `A` is inferred from the modes of its arguments.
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

    /// `learn` probes the result type.
    #[inline(always)]
    #[track_caller]
    pub fn send<A: Args, R: 'static>(
        &self,
        to: Destination<'_>,
        values: A::Values<'_>,
        learn: fn(),
    ) -> R {
        match self.probe::<A, R>(to) {
            // SAFETY: see `probe`.
            Some((code, this, selector)) => unsafe { A::call(code, this, values, selector) },
            None => self.send_or_panic::<A, R>(to, values, learn),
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
        match self.probe::<A, R>(to) {
            // SAFETY: see `probe`.
            Some((code, this, selector)) => Ok(unsafe { A::call(code, this, values, selector) }),
            None => self.try_send_slowly::<A, R>(to, values, learn),
        }
    }

    /// The second tier. The lookup stores code under a key only if it fits the key's types and
    /// runs on the class's instances, so a hit needs no further check.
    #[inline(always)]
    fn probe<A: Args, R: 'static>(&self, to: Destination<'_>) -> Option<(Code, *const (), Sel)> {
        let (object, start) = to.0?;
        let class = match start {
            Start::OwnClass => object.isa(),
            Start::Super(class) => class,
            Start::Imp(_) => return None,
        };
        let key = self.key.get()?;
        if key.types != TypeId::of::<(A, R)>() {
            unlikely();
            return None;
        }
        let this = object.as_ptr().as_ptr().cast_const().cast();
        Some((class.code.get(key.slot)?, this, key.selector))
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn send_or_panic<A: Args, R: 'static>(
        &self,
        to: Destination<'_>,
        values: A::Values<'_>,
        learn: fn(),
    ) -> R {
        match self.send_slowly::<A, R>(to, values, learn, Sender::here(false)) {
            Ok(result) => result,
            Err(error) => error.raise(),
        }
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn try_send_slowly<A: Args, R: 'static>(
        &self,
        to: Destination<'_>,
        values: A::Values<'_>,
        learn: fn(),
    ) -> Result<R, SendError> {
        self.send_slowly::<A, R>(to, values, learn, Sender::here(true))
    }

    /// Erases the types, so that the rest is compiled once.
    #[inline]
    fn send_slowly<A: Args, R: 'static>(
        &self,
        to: Destination<'_>,
        values: A::Values<'_>,
        learn: fn(),
        sender: Sender,
    ) -> Result<R, SendError> {
        let key = self.key(&Types { id: TypeId::of::<(A, R)>(), shape: Shape::of::<A, R>, learn });
        let mut values = ManuallyDrop::new(values);
        let mut result = MaybeUninit::<R>::uninit();
        let mut slots = Slots::new();
        // SAFETY: the slots take over the values, which outlive them; the key has these types; and
        // a send that succeeds has written the result.
        unsafe {
            A::lend(&raw mut *values, &key.shape.params, &mut slots);
            self.dispatch(key, to, &mut slots, result.as_mut_ptr().cast(), sender)?;
            Ok(result.assume_init())
        }
    }

    #[inline]
    fn key(&self, types: &Types) -> &Key {
        match self.key.get() {
            Some(key) if key.types == types.id => key,
            _ => self.find_key(types),
        }
    }

    fn find_key(&self, types: &Types) -> &Key {
        let intern = |selector| Key::intern(selector, types.id, types.shape);
        match self.key.get() {
            Some(first) => intern(first.selector),
            None => {
                (types.learn)();
                let key = intern(Sel::from_static(self.selector));
                _ = self.key.set(*key);
                key
            }
        }
    }

    /// # Safety
    ///
    /// `out` has room for the key's result type, which is there if this returns `Ok`.
    unsafe fn dispatch(
        &self,
        key: &Key,
        to: Destination<'_>,
        slots: &mut Slots,
        out: *mut (),
        sender: Sender,
    ) -> Result<(), SendError> {
        let mut scratch = Scratch::new();
        let reply = match self.discards_result && key.shape.result.is::<()>() {
            // SAFETY: the scratch outlives the frame.
            true => unsafe { Reply::open(&mut scratch, false) },
            // SAFETY: the caller's promise.
            false => unsafe { Reply::exact(key.shape.result, out) },
        };
        let Some((object, start)) = to.0 else {
            slots.truncate(0);
            return reply.answer_nil(key.selector);
        };
        let mut frame = Frame::new(object, key.selector, slots, reply, sender);
        frame.invocation().send(start, Some(key))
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
