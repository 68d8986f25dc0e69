//! Taking an invocation to whatever answers it.

use super::chain::Chain;
use super::invocation::reply::Reply;
use super::invocation::{Cursor, Invocation};
use super::key::Key;
use super::receiver::Start;
use super::route::Answer;
use super::{log, lookup, rescue};
use crate::class::data::ClassData;
use crate::class::imp::ImpKind;
use crate::types::abi::Code;
use crate::types::shape::Shape;
use crate::types::slot::Slots;
use crate::{Imp, Object, SendError};

impl Invocation {
    /// Runs a new invocation to its end, and hands the result to the sender.
    #[inline]
    pub(crate) fn send(&mut self, start: Start<'_>, key: Option<&Key>) -> Result<(), SendError> {
        self.0.is_super_send = matches!(start, Start::Super(_));
        let outcome = match start {
            Start::OwnClass => self.deliver(self.target().isa(), key),
            Start::Super(class) => self.deliver(class, key),
            Start::Imp(imp) => self.invoke_imp(imp),
        };
        self.conclude(outcome)
    }

    /// Gives a failed send its last chance, and the result of any other to the sender.
    #[inline]
    pub(crate) fn conclude(&mut self, outcome: Result<(), SendError>) -> Result<(), SendError> {
        if let Err(error) = outcome.and_then(|()| self.expect_result()) {
            rescue::attempt(self, error)?;
        }
        self.0.reply.hand_over();
        Ok(())
    }

    #[inline(always)]
    fn deliver(&mut self, class: &'static ClassData, key: Option<&Key>) -> Result<(), SendError> {
        let answer = self.look_up(class, key)?;
        self.run(answer)
    }

    #[inline(always)]
    pub(super) fn look_up(
        &self,
        class: &'static ClassData,
        key: Option<&Key>,
    ) -> Result<Answer, SendError> {
        let answer = lookup::answer(class, self.selector(), key)?;
        if log::is_on() {
            log::record(class, self.selector(), self.0.is_super_send);
        }
        Ok(answer)
    }

    #[inline(always)]
    pub(super) fn run(&mut self, answer: Answer) -> Result<(), SendError> {
        match answer {
            Answer::Function(function) => self.call(function),
            Answer::Forward => self.forward(),
            Answer::Chain(chain) => self.run_chain(chain.as_ref().expect("never empty"), 0),
        }
    }

    #[inline]
    pub(crate) fn run_chain(&mut self, chain: &Chain, from: usize) -> Result<(), SendError> {
        match chain.next_hook(from, self.0.is_super_send) {
            Some((hook, next)) => {
                let mut scope = self.scope();
                scope.0.cursor = Some(Cursor::new(chain, next));
                (hook.body)(&mut scope)
            }
            None => self.run_imp(&chain.imp),
        }
    }

    #[inline]
    fn run_imp(&mut self, imp: &Imp) -> Result<(), SendError> {
        match &imp.0 {
            ImpKind::Permanent(function) => self.call(function),
            ImpKind::Closure(closure) => self.call(&closure.function),
            ImpKind::Forward => self.forward(),
            ImpKind::Untyped(body) => {
                let mut scope = self.scope();
                scope.0.cursor = None;
                body(&mut scope)
            }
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
        self.scope().send_again()
    }

    /// Like [`invoke`](Self::invoke), but to `target`. The invocation's own target stays.
    ///
    /// # Errors
    ///
    /// If the send fails.
    #[inline]
    pub fn invoke_with_target(&mut self, target: &Object) -> Result<(), SendError> {
        self.with_target(target, Self::send_again)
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
        let mut scope = self.scope();
        scope.count_nested_hop()?;
        scope.run_imp(imp)?;
        scope.expect_result()
    }

    /// In a hook: goes on to the next hook, or to the method. Its result becomes this
    /// invocation's. As with [`invoke`](Self::invoke), by-value arguments move.
    ///
    /// # Errors
    ///
    /// If the rest of the send fails, or this invocation was not given to a hook.
    #[inline]
    pub fn proceed(&mut self) -> Result<(), SendError> {
        self.with_cursor(|invocation, chain, next| invocation.run_chain(chain, next))?;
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

    /// Proceeds with other arguments, and with the result going elsewhere.
    pub(crate) fn proceed_with(
        &mut self,
        slots: &mut Slots,
        reply: Reply,
        may_rescue: bool,
    ) -> Result<(), SendError> {
        self.with_reply(reply, |invocation| {
            invocation.with_slots(slots, |invocation| match invocation.proceed() {
                Err(error) if !may_rescue => Err(error),
                outcome => invocation.conclude(outcome),
            })
        })
    }

    /// The method's code, if it is all that is left of the chain and can be called as `shape`.
    #[inline]
    pub(crate) fn direct_continuation(&mut self, shape: &Shape) -> Option<Code> {
        let code = self.with_cursor(|invocation, chain, next| {
            let is_last = chain.next_hook(next, invocation.0.is_super_send).is_none();
            let function = chain.imp.function().filter(|own| is_last && own.shape.is(shape));
            Ok(function
                .filter(|own| invocation.check_receiver(own).is_ok())
                .and_then(|own| own.code))
        });
        code.ok()?
    }

    /// Must be called inside a scope, which undoes what it sets.
    fn send_again(&mut self) -> Result<(), SendError> {
        self.0.is_super_send = false;
        self.count_nested_hop()?;
        self.deliver(self.target().isa(), None)?;
        self.expect_result()
    }
}
