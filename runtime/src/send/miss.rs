//! The way out of a site whose probe missed: the last code that is compiled for each signature.

use std::panic::Location;

use super::failure::{Failure, Raise};
use super::forward::cached_forwarding_target;
use super::receiver::{Destination, Start};
use super::site::learn_nothing;
use crate::class::cache::route::Cached;
use crate::class::hooks::chain::{Chain, LocalHooks, Rest};
use crate::raw::{Args, Key, KeyOf, Message, Sender, SiteOf, TypedSend};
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
        let key = self.key(learn);
        match object {
            Some(target) => key.route::<F>(target, start, values, Sender::here(F::TAKES_ERRORS)),
            None => key.answer_for_none::<F>(values),
        }
    }

    /// The same for a typed call, whose site is smaller for passing less.
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(crate) fn call_slowly(self, to: &Object, values: A::Values<'_>) -> R {
        self.key(learn_nothing).route::<Raise>(to, Start::OwnClass, values, Sender::here(false))
    }

    /// The same for the future of a typed call to an `async fn`.
    #[inline(never)]
    pub(crate) fn call_polled(
        self,
        to: &Object,
        values: A::Values<'_>,
        location: &'static Location<'static>,
    ) -> R {
        let sender = Sender { location, takes_errors: false, is_polled: true };
        self.key(learn_nothing).route::<Raise>(to, Start::OwnClass, values, sender)
    }
}

impl<A: Args, R: 'static> KeyOf<A, R> {
    #[inline(never)]
    #[track_caller]
    fn answer_for_none<F: Failure<R>>(self, values: A::Values<'_>) -> F::Outcome {
        drop(values);
        let result = self.shape().stand_in(StandIn::Default, || no_receiver(self.get()));
        F::conclude(result.ok_or_else(|| no_stand_in(self.get())))
    }

    /// The send of a trampoline that did not find its closure. It is strict, so it cannot come back.
    #[cold]
    #[inline(never)]
    pub(crate) fn send_again(target: &Object, values: A::Values<'_>, selector: Sel) -> R {
        let message = Message { target, selector, sender: Sender::here(false) };
        Self::new(selector).deliver::<Raise>(&message, Resume::Again, values)
    }

    /// Typed hooks, a forwarding target and cached code all take the arguments as they are.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    fn route<F: Failure<R>>(
        self,
        target: &Object,
        start: Start<'_>,
        values: A::Values<'_>,
        sender: Sender,
    ) -> F::Outcome {
        let (selector, to) = (self.get().selector, Destination::new(target, start));
        if target.isa().is_unsendable()
            && let Some(hit) = self.probe().find_confined(to)
        {
            return F::succeed(hit.call(values));
        }
        let message = &Message { target, selector, sender };
        let cached = match start {
            Start::OwnClass => target.isa().cached(selector),
            _ => None,
        };
        match cached {
            Some(Cached::Chain(chain)) => {
                // A closure with no hooks is left to its trampoline.
                let can_bounce = |chain: &Chain| {
                    let closure = chain.lone_closure().filter(|_| !F::IS_STRICT);
                    closure.is_some_and(|own| self.get().direct_code(own.function()).is_some())
                };
                let is_due = |chain: &Chain| !chain.waits_for(sender) && !can_bounce(chain);
                if let Some(chain) = chain.load().filter(|chain| is_due(chain)) {
                    // The outcome must have an owner while the chain drops, in case that panics.
                    return outlive(self.run::<F>(message, &chain, values), chain);
                }
            }
            Some(Cached::Forward) => match cached_forwarding_target(target, selector) {
                Some(Some(next)) => {
                    let outcome = match self.forwarded(&next, F::IS_STRICT) {
                        Some(hit) => F::succeed(hit.call(values)),
                        None => self.deliver::<F>(message, Resume::Target(&next), values),
                    };
                    return outlive(outcome, next);
                }
                Some(None) => return self.deliver::<F>(message, Resume::Unclaimed, values),
                None => {}
            },
            Some(Cached::Function(function)) => {
                if let Some(call) = self.discarding(function, target) {
                    return F::succeed(call.call(values));
                }
            }
            None => {}
        }
        // A typed call has looked in one bucket, and a generic site under one key.
        match self.probe().find(to, F::IS_STRICT) {
            Some(hit) => F::succeed(hit.call(values)),
            None => self.deliver::<F>(message, Resume::Lookup(&start), values),
        }
    }

    /// Out of line, so that recursion through a forwarder does not pay for its stack.
    #[inline(never)]
    #[track_caller]
    fn run<F: Failure<R>>(
        self,
        message: &Message<'_>,
        chain: &Chain,
        values: A::Values<'_>,
    ) -> F::Outcome {
        let outcome;
        let send = TypedSend::new(*message);
        // As with the chain, the outcome has an owner before the local hooks drop.
        {
            let mut local = LocalHooks::default();
            let rest = chain.start(message.target, &mut local);
            outcome = match send.typed_step(rest, self.shape()) {
                Some(step) => F::conclude(step.call(true, values)),
                None => self.deliver::<F>(message, Resume::Chain(&{ rest }), values),
            };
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
        F::conclude(message.invoke(self.shape(), key.discards_result, values, deliver))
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
        self.send(start, Some(&key.strict_if(is_strict || matches!(start, Start::Super(_)))))
    }

    #[inline(never)]
    fn resume_chain(&mut self, rest: Rest<'_>) -> Result<(), SendError> {
        self.conclude(|this| this.run_chain(rest))
    }

    #[inline(never)]
    fn resume_unclaimed(&mut self) -> Result<(), SendError> {
        self.conclude(Self::forward_whole)
    }

    #[inline(never)]
    fn resume_at(
        &mut self,
        target: &Id<Object>,
        key: &Key,
        is_strict: bool,
    ) -> Result<(), SendError> {
        self.conclude(|this| this.follow_targets(target.clone(), Some(&key.strict_if(is_strict))))
    }
}
