//! Taking an invocation to whatever answers it.

use super::invocation::Invocation;
use super::receiver::Start;
use super::{log, lookup};
use crate::class::cache::route::{Answer, Cached};
use crate::class::hooks::chain::{Chain, LocalHooks, Rest};
use crate::raw::Key;
use crate::raw::{ClassData, ImpKind};
use crate::sync::outlive;
use crate::{Imp, Object, SendError};

/// Whether a class had anything for a message, short of forwarding it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Offer {
    Taken,
    Declined,
}

impl Invocation {
    /// Has `send` take a new, erased invocation to its end, and offers any failure to the rescuers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn conclude(
        &mut self,
        send: impl FnOnce(&mut Self) -> Result<(), SendError>,
    ) -> Result<(), SendError> {
        match self.scoped(send) {
            Ok(()) if !self.reply().is_missing() => Ok(()),
            Ok(()) => self.rescue(self.no_result()),
            Err(error) => self.rescue(error),
        }
    }

    /// Takes a new invocation to whatever answers it. No rescuer has had its turn when this fails.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn set_out(&mut self, start: Start<'_>, key: Option<&Key>) -> Result<(), SendError> {
        self.set_super_send(matches!(start, Start::Super(_)));
        match start {
            Start::OwnClass => self.deliver(self.target().isa(), key),
            Start::Super(class) => self.deliver(class, key),
            Start::Imp(imp) => self.invoke_imp(imp),
        }
    }

    #[inline]
    pub(super) fn deliver(
        &mut self,
        class: &'static ClassData,
        key: Option<&Key>,
    ) -> Result<(), SendError> {
        match self.offer(class, key)? {
            Offer::Taken => Ok(()),
            Offer::Declined => self.forward(),
        }
    }

    /// Runs the hooks and method that `class` has for the message, if it has any.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn offer(
        &mut self,
        class: &'static ClassData,
        key: Option<&Key>,
    ) -> Result<Offer, SendError> {
        // A key that could be in the code cache goes to the lookup, which puts it there.
        let is_direct = |function: &_| key.is_some_and(|key| key.direct_code(function).is_some());
        match class.cached(self.selector()) {
            Some(Cached::Forward) => return Ok(Offer::Declined),
            Some(Cached::Function(function)) if !is_direct(function) => self.call(function)?,
            Some(Cached::Chain(chain)) => {
                let is_direct =
                    |chain: &Chain| key.is_some_and(|key| key.trampoline(chain).is_some());
                let Some(chain) = chain.load().filter(|chain| !is_direct(chain)) else {
                    return self.look_up_and_offer(class, key);
                };
                if self.waits_for_poll(class, &chain)? {
                    return Ok(Offer::Taken);
                }
                if let Err(error) = self.enter_chain(&chain) {
                    return Err(outlive(error, chain));
                }
            }
            _ => return self.look_up_and_offer(class, key),
        }
        Ok(Offer::Taken)
    }

    #[cold]
    #[inline(never)]
    fn look_up_and_offer(
        &mut self,
        class: &'static ClassData,
        key: Option<&Key>,
    ) -> Result<Offer, SendError> {
        let selector = self.selector();
        let answer = lookup::answer(class, selector, key)?;
        if let Answer::Chain(chain) = &answer
            && self.waits_for_poll(class, chain)?
        {
            return Ok(Offer::Taken);
        }
        if log::is_on() {
            log::record(class, selector, self.is_super_send());
        }
        match answer {
            Answer::Forward => return Ok(Offer::Declined),
            Answer::Function(function) => self.call(function)?,
            Answer::Chain(chain) => outlive(self.enter_chain(&chain), chain)?,
        }
        Ok(Offer::Taken)
    }

    /// Whether the result has become a future that will send the message again.
    #[inline]
    fn waits_for_poll(
        &mut self,
        class: &'static ClassData,
        chain: &Chain,
    ) -> Result<bool, SendError> {
        match chain.asynchronous {
            Some(shape) if !self.message().sender.is_polled => self.defer(class, shape),
            _ => Ok(false),
        }
    }

    #[inline]
    fn enter_chain(&mut self, chain: &Chain) -> Result<(), SendError> {
        self.with_receiver(|target, this| {
            let mut local = LocalHooks::default();
            let rest = chain.start(target, &mut local);
            // An error must have an owner while the hooks drop, in case one of those drops panics.
            (this.expecting(chain.result, |this| this.run_chain(rest)))
                .map_err(|error| outlive(error, local))
        })
    }

    #[inline]
    pub(crate) fn run_chain(&mut self, rest: Rest<'_>) -> Result<(), SendError> {
        match rest.next_hook(self.is_super_send()) {
            Some((hook, rest)) => self.run_hook(&hook.body, rest),
            None => self.run_imp(rest.imp),
        }
    }

    #[inline]
    fn run_imp(&mut self, imp: &Imp) -> Result<(), SendError> {
        match &imp.0 {
            ImpKind::Permanent(function) => self.call(function),
            ImpKind::Closure(closure) => self.call(closure.function()),
            ImpKind::Forward => self.forward(),
            ImpKind::Encoded(encoded) => encoded.call(self),
            ImpKind::Untyped(body) => self.outside_hooks(&**body),
        }
    }

    /// Sends the current selector and arguments to the current target, as a new message that can
    /// be hooked, resolved and forwarded in its turn. Its result becomes this invocation's.
    ///
    /// Arguments that are passed by value move into the method; to invoke again, use
    /// [`invoke_cloned`](Self::invoke_cloned).
    ///
    /// # Errors
    ///
    /// If the send fails. Arguments that no method took are still here.
    #[inline]
    pub fn invoke(&mut self) -> Result<(), SendError> {
        self.with_receiver(|target, this| this.invoke_with_target(target))
    }

    /// Like [`invoke`](Self::invoke), but to `target`. The invocation's own target stays.
    ///
    /// # Errors
    ///
    /// If the send fails.
    #[inline]
    pub fn invoke_with_target(&mut self, target: &Object) -> Result<(), SendError> {
        // A plain method never sees the invocation, so it needs no scope and can form no cycle.
        match target.isa().cached_function(self.selector()) {
            Some(function) => self.call_on(target, function),
            None => self.with_target(target, Self::send_again),
        }
    }

    /// Like [`invoke`](Self::invoke), but passes clones of the by-value arguments.
    ///
    /// # Errors
    ///
    /// If one of them is not known to be `Clone`, or the send fails.
    pub fn invoke_cloned(&mut self) -> Result<(), SendError> {
        self.with_cloned_args(Self::invoke)
    }

    /// [`invoke_with_target`](Self::invoke_with_target) and [`invoke_cloned`](Self::invoke_cloned)
    /// in one.
    ///
    /// # Errors
    ///
    /// As for those.
    pub fn invoke_with_target_cloned(&mut self, target: &Object) -> Result<(), SendError> {
        self.with_cloned_args(|invocation| invocation.invoke_with_target(target))
    }

    /// Runs `imp` with the current target, selector and arguments, with no lookup.
    ///
    /// # Errors
    ///
    /// If `imp` does not fit the target or the types.
    pub fn invoke_imp(&mut self, imp: &Imp) -> Result<(), SendError> {
        if !self.target().is_placed() {
            return Err(SendError::Unplaced { selector: self.selector() });
        }
        self.scoped(|this| {
            this.count_depth()?;
            this.run_imp(imp)?;
            this.expect_result()
        })
    }

    /// In a hook: goes on to the next hook, or to the method. Its result becomes this
    /// invocation's. As with [`invoke`](Self::invoke), by-value arguments move.
    ///
    /// # Errors
    ///
    /// If the rest of the send fails, or this invocation was not given to a hook.
    #[inline]
    pub fn proceed(&mut self) -> Result<(), SendError> {
        self.with_rest(|this, rest| match rest {
            Some(rest) => this.run_chain(rest),
            None => Err(this.error(|class, selector| SendError::NotInHook { class, selector })),
        })?;
        self.expect_result()
    }

    /// Like [`proceed`](Self::proceed), but passes clones of the by-value arguments, so that the
    /// hook can read them afterwards or proceed again.
    ///
    /// # Errors
    ///
    /// As for `proceed`, or if one of them is not known to be `Clone`.
    pub fn proceed_cloned(&mut self) -> Result<(), SendError> {
        self.with_cloned_args(Self::proceed)
    }

    fn send_again(&mut self) -> Result<(), SendError> {
        self.scoped(|this| {
            this.set_super_send(false);
            this.count_depth()?;
            this.deliver(this.target().isa(), None)?;
            this.expect_result()
        })
    }
}
