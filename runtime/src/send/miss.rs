//! The way out of a site whose probe missed: the last code that is compiled for each signature.

use std::panic::Location;

use super::failure::{Failure, Raise};
use super::forward::cached_forwarding_target;
use super::receiver::{Destination, Start};
use super::site::learn_nothing;
use crate::class::cache::route::Cached;
use crate::class::hooks::chain::{Entered, Rest};
use crate::raw::Key;
use crate::raw::SiteOf;
use crate::raw::{Args, Message, Sender, TypedSend};
use crate::sync::outlive;
use crate::{Id, Invocation, Object, SendError, StandIn};

/// Where a send picks up once it has an invocation.
enum Resume<'a> {
    Lookup,
    Chain(Rest<'a>),
    /// With this forwarding target.
    Target(Id<Object>),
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
        match object {
            Some(object) => {
                self.route::<F>(object, start, values, learn, Sender::here(F::TAKES_ERRORS))
            }
            None => {
                drop(values);
                let key = self.key(learn);
                let result = key.shape().stand_in(StandIn::Default, || no_receiver(key.get()));
                F::conclude(result.ok_or_else(|| no_stand_in(key.get())))
            }
        }
    }

    /// The same for a typed call, whose site is smaller for passing less.
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(crate) fn call_slowly(self, to: &Object, values: A::Values<'_>) -> R {
        self.route::<Raise>(to, Start::OwnClass, values, learn_nothing, Sender::here(false))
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
        self.route::<Raise>(to, Start::OwnClass, values, learn_nothing, sender)
    }

    /// Cached code, a forwarding target and a typed hook all take the arguments as they are. Only
    /// the rest needs an invocation.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    fn route<F: Failure<R>>(
        self,
        target: &Object,
        start: Start<'_>,
        values: A::Values<'_>,
        learn: fn(),
        sender: Sender,
    ) -> F::Outcome {
        let key = self.key(learn);
        let selector = key.get().selector;
        let message = Message { target, selector, sender };
        let cached = match start {
            Start::OwnClass => target.isa().cached(selector),
            _ => None,
        };
        let mut entered = Entered::default();
        let resume = match cached {
            Some(Cached::Chain(chain)) => match entered.enter(chain, target, sender.is_polled) {
                Some(rest) => {
                    let send = TypedSend::new(message);
                    match send.typed_step(rest, key.shape()) {
                        Some(step) => {
                            let outcome = F::conclude(step.call(true, values));
                            entered.leave();
                            return outcome;
                        }
                        None => Resume::Chain(rest),
                    }
                }
                None => Resume::Lookup,
            },
            Some(Cached::Forward) => match cached_forwarding_target(target, selector) {
                Some(Some(next)) => match key.forwarded(&next) {
                    Some(hit) => return F::succeed(outlive(hit.call(values), next)),
                    None => Resume::Target(next),
                },
                Some(None) => Resume::Unclaimed,
                None => Resume::Lookup,
            },
            _ => {
                let hit = match cached {
                    Some(Cached::Function(own)) if own.is_unsendable => key.confined(own, target),
                    // A typed call has looked in one bucket, and a generic site under one key.
                    _ => key.probe().find(Destination::new(target, start)),
                };
                match hit {
                    Some(hit) => return F::succeed(hit.call(values)),
                    None => Resume::Lookup,
                }
            }
        };
        let deliver = |invocation: &mut Invocation| match resume {
            Resume::Unclaimed => invocation.resume_unclaimed(),
            Resume::Target(target) => invocation.resume_at(target, key.get()),
            Resume::Chain(rest) => invocation.resume_chain(rest),
            Resume::Lookup => invocation.resume_lookup(start, key.get()),
        };
        let outcome =
            F::conclude(message.invoke(key.shape(), self.discards_result(), values, deliver));
        entered.leave();
        outcome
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
    fn resume_lookup(&mut self, start: Start<'_>, key: &Key) -> Result<(), SendError> {
        self.send(start, Some(key))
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
    fn resume_at(&mut self, target: Id<Object>, key: &Key) -> Result<(), SendError> {
        self.conclude(|this| this.follow_targets(target, Some(key)))
    }
}
