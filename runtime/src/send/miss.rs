//! The way out of a site whose probe missed: the last code that is compiled for each signature.

use std::panic::Location;

use super::failure::{Failure, Raise};
use super::forward::cached_forwarding_target;
use super::receiver::{Destination, Start};
use super::site::learn_nothing;
use crate::class::cache::route::Cached;
use crate::class::hooks::chain::{Chain, LocalHooks, Rest};
use crate::raw::{Args, HazardCell, Key, KeyOf, Message, Sender, SiteOf, TypedSend};
use crate::sync::outlive;
use crate::{Id, Invocation, Object, Sel, SendError, StandIn};

/// Where a send picks up once it has an invocation.
enum Resume<'a> {
    Lookup(&'a Start<'a>),
    /// With a strict lookup.
    Again,
    Chain(&'a Rest<'a>),
    /// With this forwarding target.
    Target(&'a Id<Object>),
    /// With none.
    Unclaimed,
}

/// Where the call to an `async fn` was made, if its future is the sender.
type Polled = Option<&'static Location<'static>>;

// Each fn here ends in a call of the next, and all but the last of a send keep nothing on the stack.
impl<A: Args, R: 'static> SiteOf<'_, A, R> {
    /// It takes the destination in parts, which go in registers. Whole, that would be written to
    /// the stack before every probe.
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(super) fn send_slowly<F: Failure<R>>(
        self,
        object: Option<&Object>,
        start: Start<'_>,
        values: A::Values<'_>,
        learn: fn(),
    ) -> F::Outcome {
        match (self.bound_key(), object, start) {
            (Some(key), Some(target), Start::OwnClass) => match target.isa().is_unsendable() {
                true => key.route_confined::<F>(target, values),
                false => key.route::<F>(target, values, None),
            },
            _ => self.find_key_and_send::<F>(object, start, values, learn),
        }
    }

    /// The same for a typed call, whose site is smaller for passing less.
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(crate) fn call_slowly(self, to: &Object, values: A::Values<'_>) -> R {
        match self.bound_key() {
            Some(key) => key.route::<Raise>(to, values, None),
            None => {
                self.find_key_and_send::<Raise>(Some(to), Start::OwnClass, values, learn_nothing)
            }
        }
    }

    /// The same for the future of a typed call to an `async fn`.
    #[inline]
    pub(crate) fn call_polled(
        self,
        to: &Object,
        values: A::Values<'_>,
        location: &'static Location<'static>,
    ) -> R {
        self.key(learn_nothing).route::<Raise>(to, values, Some(location))
    }

    #[inline(never)]
    #[track_caller]
    fn find_key_and_send<F: Failure<R>>(
        self,
        object: Option<&Object>,
        start: Start<'_>,
        values: A::Values<'_>,
        learn: fn(),
    ) -> F::Outcome {
        let key = self.key(learn);
        let Some(target) = object else { return key.answer_for_none::<F>(values) };
        match (key.probe().find(Destination::new(target, start), F::IS_STRICT), start) {
            (Some(hit), _) => F::succeed(hit.call(values)),
            (None, Start::OwnClass) => key.route::<F>(target, values, None),
            (None, _) => key.look_up::<F>(target, &start, values, None),
        }
    }
}

impl<A: Args, R: 'static> KeyOf<A, R> {
    #[inline(never)]
    #[track_caller]
    fn answer_for_none<F: Failure<R>>(self, values: A::Values<'_>) -> F::Outcome {
        drop(values);
        let result = self.shape().stand_in(StandIn::Default, &|| no_receiver(self.get()));
        F::conclude(result.ok_or_else(|| no_stand_in(self.get())))
    }

    /// The send of a trampoline that did not find its closure or hook. It is strict, so it cannot come back.
    #[cold]
    #[inline(never)]
    pub(crate) fn send_again(target: &Object, values: A::Values<'_>, selector: Sel) -> R {
        let message = Message { target, selector, sender: Sender::here(false) };
        Self::new(selector).deliver::<Raise>(&message, Resume::Again, values)
    }

    #[inline(always)]
    #[track_caller]
    fn message<F: Failure<R>>(self, target: &Object, polled: Polled) -> Message<'_> {
        let location = polled.unwrap_or(Location::caller());
        let sender =
            Sender { location, takes_errors: F::TAKES_ERRORS, is_polled: polled.is_some() };
        Message { target, selector: self.get().selector, sender }
    }

    /// A `msg_send!` cannot know that it should have looked for an unsendable class's code.
    #[inline(never)]
    #[track_caller]
    fn route_confined<F: Failure<R>>(self, target: &Object, values: A::Values<'_>) -> F::Outcome {
        match self.probe().peek_confined(target) {
            Some(hit) => F::succeed(hit.call(values)),
            None => self.route::<F>(target, values, None),
        }
    }

    /// Typed hooks, a forwarding target and cached code all take the arguments as they are.
    #[inline(never)]
    #[track_caller]
    fn route<F: Failure<R>>(
        self,
        target: &Object,
        values: A::Values<'_>,
        polled: Polled,
    ) -> F::Outcome {
        let function = match target.isa().cached(self.get().selector) {
            Some(Cached::Chain(chain)) => return self.run::<F>(target, chain, values, polled),
            Some(Cached::Forward) => return self.forward::<F>(target, values, polled),
            Some(Cached::Function(function)) => Some(function),
            None => None,
        };
        match function.and_then(|function| self.discarding(function, target)) {
            Some(call) => F::succeed(call.call(values)),
            None => self.look_up::<F>(target, &Start::OwnClass, values, polled),
        }
    }

    /// The site has looked in one bucket, or under one key, so there may be cached code after all.
    #[inline(never)]
    #[track_caller]
    fn look_up<F: Failure<R>>(
        self,
        target: &Object,
        start: &Start<'_>,
        values: A::Values<'_>,
        polled: Polled,
    ) -> F::Outcome {
        match self.probe().find_any(Destination::new(target, *start), F::IS_STRICT) {
            Some(hit) => F::succeed(hit.call(values)),
            None => {
                self.deliver::<F>(&self.message::<F>(target, polled), Resume::Lookup(start), values)
            }
        }
    }

    #[inline(never)]
    #[track_caller]
    fn forward<F: Failure<R>>(
        self,
        target: &Object,
        values: A::Values<'_>,
        polled: Polled,
    ) -> F::Outcome {
        let message = &self.message::<F>(target, polled);
        match cached_forwarding_target(target, message.selector) {
            Some(Some(next)) => {
                let outcome = match self.forwarded(&next, F::IS_STRICT) {
                    Some(hit) => F::succeed(hit.call(values)),
                    None => self.deliver::<F>(message, Resume::Target(&next), values),
                };
                outlive(outcome, next)
            }
            Some(None) => self.deliver::<F>(message, Resume::Unclaimed, values),
            None => self.look_up::<F>(target, &Start::OwnClass, values, polled),
        }
    }

    #[inline(never)]
    #[track_caller]
    fn run<F: Failure<R>>(
        self,
        target: &Object,
        chain: &HazardCell<Chain>,
        values: A::Values<'_>,
        polled: Polled,
    ) -> F::Outcome {
        let send = TypedSend::new(self.message::<F>(target, polled));
        let can_bounce = |chain: &Chain| {
            !F::IS_STRICT
                && chain.seamless_hooks().is_some()
                && self.get().trampoline(chain).is_some()
        };
        let is_due = |chain: &Chain| !chain.waits_for(send.message.sender) && !can_bounce(chain);
        // The outcome must have an owner while the hooks drop, in case that panics.
        let outcome;
        if let Some(chain) = &chain.load()
            && is_due(chain)
        {
            let mut local = LocalHooks::default();
            let rest = chain.start(target, &mut local);
            outcome = match send.typed_step(rest, self.shape()) {
                Some(step) => F::conclude(step.call(true, values)),
                None => self.deliver::<F>(&send.message, Resume::Chain(&{ rest }), values),
            };
        } else {
            return self.look_up::<F>(target, &Start::OwnClass, values, polled);
        }
        outcome
    }

    /// All else needs an invocation, whose large frame the ways above are spared.
    #[inline(never)]
    #[track_caller]
    fn deliver<F: Failure<R>>(
        self,
        message: &Message<'_>,
        resume: Resume<'_>,
        values: A::Values<'_>,
    ) -> F::Outcome {
        let key = self.get();
        let deliver = |invocation: &mut Invocation| match resume {
            Resume::Unclaimed => invocation.resume_unclaimed(),
            Resume::Target(target) => invocation.resume_at(target, key, F::IS_STRICT),
            Resume::Chain(rest) => invocation.resume_chain(*rest),
            Resume::Lookup(start) => invocation.resume_lookup(*start, key, F::IS_STRICT),
            Resume::Again => invocation.resume_lookup(Start::OwnClass, key, true),
        };
        let rescue = Some(Invocation::rescue as _);
        F::conclude(message.invoke(self.shape(), key.discards_result, values, deliver, rescue))
    }
}

#[cold]
fn no_receiver(key: &Key) -> SendError {
    SendError::no_receiver(key.selector, Some(key.shape.result))
}

#[cold]
fn no_stand_in(key: &Key) -> SendError {
    let (selector, ty) = (key.selector, key.shape.result);
    match ty.future().map_or(ty, |future| future.output).default_fn() {
        Some(_) => no_receiver(key),
        None => {
            SendError::MissingTrait { selector, ty, name: "Default", purpose: "a send to `None`" }
        }
    }
}

// These are compiled once, with all that they call inlined.
impl Invocation {
    #[inline(never)]
    fn resume_lookup(
        &mut self,
        start: Start<'_>,
        key: &Key,
        is_strict: bool,
    ) -> Result<(), SendError> {
        self.set_out(start, Some(&key.strict_if(is_strict || matches!(start, Start::Super(_)))))
    }

    #[inline(never)]
    fn resume_chain(&mut self, rest: Rest<'_>) -> Result<(), SendError> {
        self.run_chain(rest)
    }

    #[inline(never)]
    fn resume_unclaimed(&mut self) -> Result<(), SendError> {
        self.forward_whole()
    }

    #[inline(never)]
    fn resume_at(
        &mut self,
        target: &Id<Object>,
        key: &Key,
        is_strict: bool,
    ) -> Result<(), SendError> {
        self.follow_targets(target.clone(), Some(&key.strict_if(is_strict)))
    }
}
