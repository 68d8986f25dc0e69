//! Calling typed code with an invocation's arguments.

use super::Invocation;
use crate::raw::shape::{Lifetimes, Shape};
use crate::raw::slots::Adapted;
use crate::raw::{Args, Function, ShapeOf, Slot, Slots};
use crate::{BorrowError as Borrow, Object, SendError, Type};

impl Invocation {
    /// Calls `function` with the target, selector and arguments, and keeps its result.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn call(&mut self, function: &Function) -> Result<(), SendError> {
        self.with_receiver(|target, this| this.call_on(target, function))
    }

    /// Like [`Self::call`], with another target.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn call_on(
        &mut self,
        target: &Object,
        function: &Function,
    ) -> Result<(), SendError> {
        if !self.fits_as_it_is(function.shape, target) || !function.suits(target) {
            return self.adapt_and_call(target, function);
        }
        let (args, selector) = (self.slots_mut().give_up_all(), self.selector());
        let call = |out| {
            // SAFETY: the function suits the target, and has the sender's own types.
            unsafe { function.call(target, args, selector, out) }
        };
        // SAFETY: the reply is empty, and was made for the result of the sender's shape.
        unsafe { self.0.reply.fill_in_place(function.shape.result, call) };
        Ok(())
    }

    #[inline(never)]
    fn adapt_and_call(&mut self, target: &Object, function: &Function) -> Result<(), SendError> {
        self.with_target(target, |this| {
            if !function.suits(target) {
                return Err(this.unsuited(function));
            }
            let mut adapted = None;
            let args = this.bind_slowly(function.shape, &mut adapted)?;
            let (selector, result) = (this.selector(), function.shape.result);
            // SAFETY: the target, the arguments and the result have all been checked.
            unsafe { this.0.reply.fill(result, |out| function.call(target, args, selector, out)) };
            Ok(())
        })
    }

    /// Has `body` take the arguments as a method of this shape would, and keeps its result. The
    /// invocation that `body` sees has no arguments, since `body` may hold one as `&mut`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn answer_with<A: Args, R: 'static>(
        &mut self,
        shape: ShapeOf<A, R>,
        body: impl FnOnce(&Self, A::Values<'_>) -> Result<R, SendError>,
    ) -> Result<(), SendError> {
        let mut adapted = None;
        let args = self.bind(shape.get(), &mut adapted)?;
        // SAFETY: `bind` gives slots that fit, and `body` cannot write to the journal.
        let result = unsafe {
            let values = A::read(args);
            self.with_slots(&mut Slots::new(), |this| body(this, values))
        };
        let result = result?;
        // SAFETY: `bind` has checked that the sender takes the shape's result, which is an `R`.
        unsafe { self.0.reply.fill(shape.get().result, |out| out.cast::<R>().write(result)) };
        Ok(())
    }

    /// Checks that a method of this shape could take the message, and changes nothing.
    pub(crate) fn check(&self, shape: &Shape) -> Result<(), SendError> {
        self.plan(shape, &mut None)
    }

    /// Checks the arguments and result against `shape`, and only then returns slots that fit its
    /// parameters, which may be in `adapted`. The owned values are then the caller's to take, and
    /// any earlier result is gone.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bind(
        &mut self,
        shape: &Shape,
        adapted: &mut Option<Adapted>,
    ) -> Result<*const Slot, SendError> {
        match self.fits_as_it_is(shape, self.target()) {
            true => Ok(self.slots_mut().give_up_all()),
            false => self.bind_slowly(shape, adapted),
        }
    }

    /// Whether `shape` is the sender's own, nothing has taken an argument or given a result, and
    /// the sender has borrowed `target` if it must.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fits_as_it_is(&self, shape: &Shape, target: &Object) -> bool {
        self.slots().exact().is_some_and(|own| own.is(shape))
            && !self.0.reply.is_held()
            && (!shape.borrows_receiver || self.0.receiver == target.into())
    }

    #[inline(never)]
    fn bind_slowly(
        &mut self,
        shape: &Shape,
        adapted: &mut Option<Adapted>,
    ) -> Result<*const Slot, SendError> {
        self.plan(shape, adapted)?;
        // The old result's drop may panic, so it goes while the slots still own their values.
        self.0.reply.clear();
        Ok(match adapted {
            Some(adapted) => adapted.commit(self.slots_mut()),
            None => self.slots_mut().give_up_all(),
        })
    }

    /// Does the checking for [`Self::bind`], and fills `adapted` unless the slots fit as they are.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plan(&self, shape: &Shape, adapted: &mut Option<Adapted>) -> Result<(), SendError> {
        let (slots, params) = (self.slots(), &shape.params);
        if slots.count() != params.len() {
            return Err(self.wrong_count(params.len()));
        }
        let lifetimes = self.0.borrower.map_or(Lifetimes::None, |sender| sender.lifetimes);
        if !slots.matches(params) {
            let planned =
                adapted.insert(Adapted::default()).plan(slots, shape.params_for(lifetimes));
            planned.map_err(|index| self.refused_arg(index, params[index]))?;
        }
        self.check_result(shape.result)?;
        self.check_no_future()?;
        // The body may assume what its result's type implies about lifetimes, such as that the
        // receiver is `'static`. A sender that discards the result has not shown that.
        let is_unproven = lifetimes == Lifetimes::None && shape.result.borrows_receiver();
        if is_unproven || !shape.takes(lifetimes) {
            return Err(self.refused_borrow(Borrow::OtherLifetimes));
        }
        if shape.borrows_receiver && self.0.state.target != self.0.receiver {
            return Err(self.refused_borrow(Borrow::Forwarded));
        }
        Ok(())
    }

    /// Fails if a new result would replace a future, whose work would then be lost.
    #[inline]
    pub(super) fn check_no_future(&self) -> Result<(), SendError> {
        match self.0.reply.get().map(|result| result.ty()) {
            Some(future) if future.is_future() => Err(self.unawaited(future)),
            _ => Ok(()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn check_result(&self, ty: Type) -> Result<(), SendError> {
        if self.0.reply.accepts(ty) { Ok(()) } else { Err(self.refused_result(ty)) }
    }
}
