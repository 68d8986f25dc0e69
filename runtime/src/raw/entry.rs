//! Where typed code enters a send, or gives one its result. The sender's lifetimes are erased here, and given back to the
//! result.

#![allow(missing_docs, reason = "public only for the macros")]

use std::panic::Location;

use super::lifetimes::{Erased, relabel};
use super::{Args, Arguments, Fn1, Invocation, MethodTypes, Output, Site, TypedSite};
use crate::send::failure::{Failure, Raise, Return};
use crate::send::receiver::{Addressee, Destination};
use crate::send::site::learn_nothing;
use crate::{Object, SendError};

impl<A: MethodTypes<R>, R: 'static> TypedSite<A, R> {
    /// A typed call that could not be made directly.
    #[inline(always)]
    #[track_caller]
    pub fn call<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm>(
        &self,
        to: &'s Object,
        values: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Output<'s, 'a, 'b, 'c, 'd, A, R> {
        self.call_in::<false>(to, values)
    }

    /// The same, where the code is likely to be an unsendable class's if `IS_UNSENDABLE`.
    #[inline(always)]
    #[track_caller]
    pub(super) fn call_in<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm, const IS_UNSENDABLE: bool>(
        &self,
        to: &'s Object,
        values: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Output<'s, 'a, 'b, 'c, 'd, A, R> {
        let hit =
            if IS_UNSENDABLE { self.probe().peek_confined(to) } else { self.probe().peek(to) };
        // SAFETY: the send has the shape of these types, and `to` is borrowed for `'s`.
        unsafe {
            let values = relabel(values);
            relabel(match hit {
                Some(hit) => hit.call(values),
                None => self.site().call_slowly(to, values),
            })
        }
    }
}

// A typed call to an `async fn` sends its message from inside its future.
impl<A: MethodTypes<R>, R: 'static> TypedSite<A, R> {
    /// Whether the call can go ahead now, since nothing would run but cached code.
    #[inline(always)]
    pub fn is_direct(&self, to: &Object) -> bool {
        self.probe().peek(to).is_some()
    }

    /// The send that a call at `location` has put off until its future's first poll.
    #[inline(always)]
    pub fn call_polled<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm>(
        &self,
        to: &'s Object,
        values: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
        location: &'static Location<'static>,
    ) -> Output<'s, 'a, 'b, 'c, 'd, A, R> {
        // SAFETY: as in `call`.
        unsafe { relabel(self.site().call_polled(to, relabel(values), location)) }
    }
}

// The types of the runtime's own messages have no lifetimes to erase.
impl<A: Args, R: 'static> TypedSite<A, R> {
    #[inline(always)]
    pub(crate) fn send_if_cached(&self, to: &Object, values: A::Values<'_>) -> Option<R> {
        Some(self.probe().find(Destination::object(to), true)?.call(values))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn try_send<F: Failure<R>>(&self, to: &Object, values: A::Values<'_>) -> F::Outcome {
        self.site().send::<F>(Some(self.probe()), Destination::object(to), values, learn_nothing)
    }
}

impl Site {
    /// `msg_send!`, whose `A` is inferred from the modes of its arguments. `learn` probes the
    /// result's type.
    #[inline(always)]
    #[track_caller]
    pub fn msg_send<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm, A: MethodTypes<R>, R: 'static>(
        &self,
        to: Addressee<'s, '_>,
        _: Option<A>,
        values: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
        learn: fn(),
    ) -> Output<'s, 'a, 'b, 'c, 'd, A, R> {
        // SAFETY: the send has the shape of these types, and `to` is borrowed for `'s`.
        unsafe {
            relabel(self.send::<Erased<A, R>, A::StaticOutput, Raise>(to, relabel(values), learn))
        }
    }

    /// `try_msg_send!`.
    #[inline(always)]
    #[track_caller]
    pub fn try_msg_send<
        'm,
        's: 'm,
        'a: 'm,
        'b: 'm,
        'c: 'm,
        'd: 'm,
        A: MethodTypes<R>,
        R: 'static,
    >(
        &self,
        to: Addressee<'s, '_>,
        _: Option<A>,
        values: Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
        learn: fn(),
    ) -> Result<Output<'s, 'a, 'b, 'c, 'd, A, R>, SendError> {
        // SAFETY: as in `msg_send`.
        unsafe {
            relabel(self.send::<Erased<A, R>, A::StaticOutput, Return>(to, relabel(values), learn))
        }
    }
}

impl Invocation {
    /// Sets the result to what `make` gives for `input`, if the sender takes that method's result.
    pub(crate) fn set_result_from<A: MethodTypes<R>, R, I, F>(&mut self, make: &F, input: I) -> bool
    where
        F: for<'s, 'a, 'b, 'c, 'd> Fn1<I, Output<'s, 'a, 'b, 'c, 'd, A, R>>,
    {
        let ty = A::result();
        if !self.reply().accepts(ty) {
            return false;
        }
        // SAFETY: `make` gives a `ty` for any lifetimes, and the reply accepts one.
        unsafe {
            let result: A::StaticOutput = relabel(make(input));
            self.reply_mut().fill(ty, |out| out.cast::<A::StaticOutput>().write(result));
        }
        true
    }
}
