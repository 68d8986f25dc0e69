//! The way out of a site whose probe missed: the last code that is compiled for each signature.

use super::failure::{Failure, Raise};
use super::forward::cached_forwarding_target;
use super::invocation::Sender;
use super::key::Key;
use super::receiver::{Destination, Start};
use super::site::{Site, learn_nothing};
use crate::class::cache::route::Cached;
use crate::class::hooks::chain::Chain;
use crate::raw::{Args, Envelope, Passage};
use crate::sync::outlive;
use crate::{Id, Invocation, Object, SendError, StandIn};

/// Where a send picks up once it has an invocation.
enum Resume<'a> {
    Lookup,
    Chain(&'a Chain),
    /// With this forwarding target.
    Target(Id<Object>),
    /// With none.
    Unclaimed,
}

impl Site {
    /// It takes the destination in parts, which go in registers. Whole, that would be written to
    /// the stack before every probe.
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(super) fn send_slowly<A: Args, R: 'static, F: Failure<R>>(
        &self,
        object: Option<&Object>,
        start: Start<'_>,
        values: A::Values<'_>,
        learn: fn(),
    ) -> F::Outcome {
        match object {
            Some(object) => self.route::<A, R, F>(object, start, values, learn),
            None => {
                drop(values);
                let key = self.key::<A, R>(learn);
                let result = key.shape().stand_in(StandIn::Default, || no_receiver(key.get()));
                F::conclude(result.ok_or_else(|| no_stand_in(key.get())))
            }
        }
    }

    /// The same for a typed call, whose site is smaller for passing less.
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(super) fn call_slowly<A: Args, R: 'static>(&self, to: &Object, values: A::Values<'_>) -> R {
        self.route::<A, R, Raise>(to, Start::OwnClass, values, learn_nothing)
    }

    /// Cached code, a forwarding target and a typed hook all take the arguments as they are. Only
    /// the rest needs an invocation.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    fn route<A: Args, R: 'static, F: Failure<R>>(
        &self,
        target: &Object,
        start: Start<'_>,
        values: A::Values<'_>,
        learn: fn(),
    ) -> F::Outcome {
        let key = self.key::<A, R>(learn);
        let selector = key.get().selector;
        let envelope = Envelope { target, selector, sender: Sender::here(F::TAKES_ERRORS) };
        let cached = match start {
            Start::OwnClass => target.isa().cached(selector),
            _ => None,
        };
        let mut held = None;
        let resume = match cached {
            Some(Cached::Chain(chain)) => {
                let loaded = chain.load();
                if let Some(chain) = &*loaded
                    && let passage = (Passage { chain, envelope, origin: None })
                    && let Some(step) = passage.typed_step(0, key.shape())
                {
                    return outlive(F::conclude(step.call(true, values)), loaded);
                }
                held.insert(loaded).as_deref().map_or(Resume::Lookup, Resume::Chain)
            }
            Some(Cached::Forward) => match cached_forwarding_target(target, selector) {
                Some(Some(next)) => match key.probe().find(Destination::object(&next)) {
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
            Resume::Chain(chain) => invocation.resume_chain(chain),
            Resume::Lookup => invocation.resume_lookup(start, key.get()),
        };
        let outcome =
            F::conclude(envelope.invoke(key.shape(), self.discards_result, values, deliver));
        // While the result still has an owner, in case a hook's drop panics.
        if held.is_some() {
            drop(held);
        }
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
    match ty.default_fn() {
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
        let is_done = matches!(start, Start::OwnClass)
            && self.result_type().is_none()
            && self.call_and_discard();
        if is_done { Ok(()) } else { self.send(start, Some(key)) }
    }

    #[inline(never)]
    fn resume_chain(&mut self, chain: &Chain) -> Result<(), SendError> {
        self.conclude(|this| this.run_chain(chain, 0))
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
