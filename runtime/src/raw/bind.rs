//! Matching an invocation to a method's types, and calling it.

use std::{iter, ptr};

use super::{AnyValue, Function, Raw, Slot, SlotState};
use crate::send::invocation::Invocation;
use crate::send::invocation::adapt::Adapted;
use crate::types::shape::Shape;
use crate::{Object, Passing, SendError, Value};

impl Adapted {
    /// Wraps the arguments that go as `Value`s, which cannot be undone.
    ///
    /// # Safety
    ///
    /// The invocation has given up its owned values.
    unsafe fn finish(&mut self) -> *const Slot {
        for (index, slot) in self.slots.iter_mut().enumerate().filter(|(_, slot)| slot.converts) {
            // SAFETY: the caller's promise.
            let value = unsafe { AnyValue::read(slot.ty, slot.pointee.get()) };
            let room = AnyValue::new(Value::from_reply(Some(value))).into_room();
            *slot = Slot::lendable(room.ty(), Raw::DANGLING);
            self.converted.push((index, room));
        }
        // Last, because each mutable borrow of the rooms ends the pointers into them.
        for (index, room) in &self.converted {
            self.slots[*index].pointee = room.raw();
        }
        self.slots.as_ptr()
    }
}

impl Invocation {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn call(&mut self, function: &Function) -> Result<(), SendError> {
        let is_done = self.with_receiver(|target, this| {
            // SAFETY: checked first.
            function.suits(target) && unsafe { this.call_exactly(function, target) }
        });
        if is_done { Ok(()) } else { self.bind_and_call(function) }
    }

    /// Calls the method that `target` has cached, if that is all there is to do.
    #[inline]
    pub(crate) fn call_cached(&mut self, target: &Object) -> bool {
        target.isa().cached_function(self.selector()).is_some_and(|function| {
            // SAFETY: a class caches only what runs on its instances.
            !function.is_unsendable && unsafe { self.call_exactly(function, target) }
        })
    }

    /// Calls `function` on `target`, unless anything needs converting, replacing or refusing.
    ///
    /// # Safety
    ///
    /// The function suits the target.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn call_exactly(&mut self, function: &Function, target: &Object) -> bool {
        let is_exact = self.0.exact.is_some_and(|exact| exact.is(function.shape));
        if !is_exact || self.has_result() {
            return false;
        }
        self.slots_mut().give_up_all();
        let (args, selector) = (self.slots().as_ptr(), self.selector());
        // SAFETY: the receiver suits the function, which takes these very arguments, and gives the
        // result that the reply wants.
        unsafe {
            let call = |out| function.call(target, args, selector, out);
            self.0.reply.fill_exactly(function.shape.result, call);
        }
        true
    }

    /// For a new invocation whose sender takes any result: calls a cached method that takes exactly
    /// these arguments, and has it drop its result.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn call_and_discard(&mut self) -> bool {
        self.with_receiver(|target, this| {
            let function = target.isa().cached_function(this.selector());
            let Some((function, sent)) = function.zip(this.0.exact) else { return false };
            // One that gives nothing can go in the code cache, which the lookup sees to.
            let is_fit = !function.shape.is(sent)
                && function.shape.params == sent.params
                && function.suits(target);
            if is_fit {
                this.slots_mut().give_up_all();
                let args = this.slots().as_ptr();
                // SAFETY: just checked.
                unsafe { function.call(target, args, this.selector(), ptr::null_mut()) };
            }
            is_fit
        })
    }

    #[inline(never)]
    fn bind_and_call(&mut self, function: &Function) -> Result<(), SendError> {
        self.with_receiver(|target, this| {
            if !function.suits(target) {
                return Err(this.unsuited(function));
            }
            let mut adapted = None;
            let (args, selector) = (this.bind(function.shape, &mut adapted)?, this.selector());
            // SAFETY: the receiver, the arguments and the result have all been checked.
            unsafe {
                let call = |out| function.call(target, args, selector, out);
                this.0.reply.fill(function.shape.result, call);
            }
            Ok(())
        })
    }

    #[cold]
    fn unsuited(&self, function: &Function) -> SendError {
        let expected = function.receiver.map_or("Class", |class| class.name);
        self.error(|class, selector| match function.runs_on(class.data()) {
            true => SendError::WrongThread { class, selector },
            false => SendError::WrongReceiver { class, selector, expected },
        })
    }

    /// Checks the arguments and result against `shape`, and only then returns slots that fit its
    /// parameters, which may be in `adapted`. The owned values are then the caller's to take, and
    /// any earlier result is gone.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn bind(
        &mut self,
        shape: &Shape,
        adapted: &mut Option<Adapted>,
    ) -> Result<*const Slot, SendError> {
        let is_exact = self.arg_count() == shape.params.len()
            && iter::zip(self.slots().iter(), &shape.params)
                .all(|(slot, param)| slot.param() == *param && slot.state != SlotState::Moved);
        if !is_exact {
            self.adapt_args(shape, adapted)?;
        }
        self.check_result(shape)?;
        // Its drop may panic, so it goes while the slots still own their values.
        self.0.reply.clear();
        let slots = self.slots_mut();
        for (index, param) in shape.params.iter().enumerate() {
            if param.passing() == Passing::Owned {
                slots.give_up(index);
            }
        }
        // SAFETY: the owned values have just been given up.
        Ok(adapted.as_mut().map_or(slots.as_ptr(), |adapted| unsafe { adapted.finish() }))
    }
}
