//! The way out of a site whose probe missed: the last code that is compiled for each signature.

#![allow(unsafe_code)]

use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr;

use super::invocation::reply::{Reply, Scratch};
use super::invocation::{Frame, Sender};
use super::key::{Hit, Key};
use super::passage::Passage;
use super::receiver::{Destination, Start};
use super::site::{Site, learn_nothing};
use super::triage::{Triage, triage};
use crate::class::hooks::chain::Chain;
use crate::class::imp::Function;
use crate::sync::outlive;
use crate::types::abi::Args;
use crate::types::shape::Shape;
use crate::types::slot::Slots;
use crate::{Id, Object, SendError};

/// Where an erased send picks up from its [`Triage`].
enum Resume<'a> {
    Lookup,
    Function(&'static Function),
    Chain(&'a Chain),
    Forward(Option<Id<Object>>),
}

impl Site {
    // The cold fns take the destination in parts, which go in registers. Whole, it would be
    // written to the stack before every probe.

    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(super) fn send_or_panic<A: Args, R: 'static>(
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

    /// The way out of a typed call, which has looked in only one bucket.
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(super) fn call_or_panic<A: Args, R: 'static>(
        &self,
        object: &Object,
        values: A::Values<'_>,
    ) -> R {
        let to = Destination::object(object);
        if let Some(hit) = Hit::probe(self.bound_key(Shape::of::<A, R>), to) {
            // SAFETY: the key was made from these types.
            return unsafe { hit.call::<A, R>(values) };
        }
        match self.send_slowly::<A, R>(to, values, learn_nothing, Sender::here(false)) {
            Ok(result) => result,
            Err(error) => error.raise(),
        }
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(super) fn try_send_slowly<A: Args, R: 'static>(
        &self,
        object: Option<&Object>,
        start: Start<'_>,
        values: A::Values<'_>,
        learn: fn(),
    ) -> Result<R, SendError> {
        self.send_slowly::<A, R>(Destination { object, start }, values, learn, Sender::here(true))
    }

    /// A whole send for C, which takes no panic. Guards see a failure before it is returned.
    #[cfg(feature = "c-api")]
    #[inline(always)]
    pub(crate) fn send_for_c<A: Args, R: 'static>(
        &self,
        object: &Object,
        values: A::Values<'_>,
    ) -> Result<R, SendError> {
        let to = Destination::object(object);
        match Hit::probe(self.bound_key(Shape::of::<A, R>), to) {
            // SAFETY: the key was made from these types.
            Some(hit) => Ok(unsafe { hit.call::<A, R>(values) }),
            None => self.send_slowly::<A, R>(to, values, learn_nothing, Sender::here(false)),
        }
    }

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
        let mut held = None;
        let resume = match (triage(&to, key.selector), to.object) {
            (Triage::Redirected(target), _) => {
                match Hit::probe(Some(key), Destination::object(&target)) {
                    // SAFETY: the key was made from these types.
                    Some(hit) => return Ok(outlive(unsafe { hit.call::<A, R>(values) }, target)),
                    None => Resume::Forward(Some(target)),
                }
            }
            (Triage::Function(function), Some(object)) => {
                match Hit::confined(key, function, object) {
                    // SAFETY: the key was made from these types.
                    Some(hit) => return Ok(unsafe { hit.call::<A, R>(values) }),
                    None => Resume::Function(function),
                }
            }
            (Triage::Unclaimed, _) => Resume::Forward(None),
            (Triage::Chain(route), Some(target)) => {
                let loaded = route.chain();
                if let Some(chain) = &*loaded {
                    let (selector, is_super_send, origin) = (key.selector, false, None);
                    let passage =
                        Passage { chain, target, selector, sender, is_super_send, origin };
                    if let Some(step) = passage.typed_step(0, key.shape) {
                        // SAFETY: the key was made from these types.
                        return outlive(
                            unsafe { step.call::<A, R>(&passage, true, values) },
                            loaded,
                        );
                    }
                }
                held.insert(loaded).as_deref().map_or(Resume::Lookup, Resume::Chain)
            }
            _ => Resume::Lookup,
        };
        // SAFETY: the key was made from these types.
        outlive(unsafe { self.erase::<A, R>(key, &to, resume, values, sender) }, held)
    }

    /// Erases the types, so that the rest is compiled once.
    ///
    /// # Safety
    ///
    /// The key has these types.
    #[inline(always)]
    unsafe fn erase<A: Args, R: 'static>(
        &self,
        key: &Key,
        to: &Destination<'_>,
        resume: Resume<'_>,
        values: A::Values<'_>,
        sender: Sender,
    ) -> Result<R, SendError> {
        let mut values = ManuallyDrop::new(values);
        let mut result = MaybeUninit::<R>::uninit();
        let mut slots = Slots::new();
        // SAFETY: the slots take over the values, which outlive them; the key has these types; and
        // a send that succeeds has written the result.
        unsafe {
            A::lend(&raw mut *values, &key.shape.params, &mut slots);
            self.dispatch(key, to, resume, &mut slots, result.as_mut_ptr().cast(), sender)?;
            Ok(result.assume_init())
        }
    }

    /// # Safety
    ///
    /// `slots` have the key's parameters, and `out` has room for its result type, which is
    /// there if this returns `Ok`.
    unsafe fn dispatch(
        &self,
        key: &Key,
        to: &Destination<'_>,
        resume: Resume<'_>,
        slots: &mut Slots,
        out: *mut (),
        sender: Sender,
    ) -> Result<(), SendError> {
        let discards_result = self.discards_result && key.shape.result.is::<()>();
        if let (true, &Resume::Function(function), Some(object)) =
            (discards_result, &resume, to.object)
            && !function.shape.is(key.shape)
            && function.shape.params == key.shape.params
            && function.suits(object)
        {
            let (this, args) = (object.as_ptr().as_ptr().cast(), slots.give_up_values());
            // SAFETY: the receiver and arguments fit, and with no room the callee drops its result.
            unsafe { (function.call)(function.context, this, args, key.selector, ptr::null_mut()) };
            return Ok(());
        }
        let mut scratch = Scratch::new();
        let mut reply = || match discards_result {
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
        if frame.invocation().result_type().is_some() {
            // SAFETY: the caller's promise.
            unsafe { frame.assume_shape(key.shape) };
        }
        let invocation = frame.invocation();
        match resume {
            Resume::Lookup | Resume::Function(_) => invocation.send(to.start, Some(key)),
            Resume::Chain(chain) => invocation.conclude(|this| this.run_chain(chain, 0)),
            Resume::Forward(target) => {
                invocation.conclude(|this| this.forward_to(target, Some(key)))
            }
        }
    }
}
