//! Sending a message whose selector and arguments are known only at run time.

use std::{iter, mem};

use arrayvec::ArrayVec;

use super::class_of;
use super::convert::push_values;
use crate::class::cache::route::Cached;
use crate::class::state;
use crate::raw::shape::Shape;
use crate::raw::{AnyValue, Arena, MAX_ARGS, Message, Sender, Slots, Values, Wanted};
use crate::send::receiver::Start;
use crate::types::limits;
use crate::{CallError, Invocation, Object, Sel, SendError, Value};

impl Object {
    /// Sends any message, through the same lookup, hooks and forwarding as every send.
    /// Objective-C's `performSelector:`.
    ///
    /// Each argument is converted to its parameter's type by [the rules of a `Value`](Value), and can
    /// fill a borrowed parameter. A method that returns nothing gives nil.
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// let object = Id::new(Object::new());
    /// let answer = object.perform(sel!(isEqual:), vec![Value::from(object.clone())])?;
    /// assert!(answer.downcast::<bool>()?);
    /// # Ok::<(), SendError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the send fails, whatever crash guard is installed, or the result's type is not
    /// `Send + Sync`. If that or an argument is at fault, nothing has run. An untyped method or
    /// hook that gives another type than the class declares fails the send.
    ///
    /// On its own thread, an `unsendable` object may give a [local](Value::new_local) result.
    #[inline]
    #[track_caller]
    pub fn perform(
        &self,
        selector: Sel,
        args: impl IntoIterator<Item = Value>,
    ) -> Result<Value, SendError> {
        let (mut values, mut surplus) = (ArrayVec::new(), 0);
        args.into_iter().for_each(|arg| surplus += usize::from(values.try_push(arg).is_err()));
        self.send_values(selector, &mut values, surplus)
    }

    /// Like [`perform`](Self::perform), for a selector that arrives as text, which is never
    /// interned. It reaches every method, so it is for text that the program trusts.
    ///
    /// # Errors
    ///
    /// As for `perform`. A name that is no selector of the program's is not even forwarded.
    #[track_caller]
    pub fn perform_named(
        &self,
        name: &str,
        args: impl IntoIterator<Item = Value>,
    ) -> Result<Value, SendError> {
        limits::check_name(name)?;
        let class = class_of(self)?;
        let unknown = || CallError::UnknownSelector { class, name: name.to_owned() };
        self.perform(Sel::lookup(name).ok_or_else(unknown)?, args)
    }

    /// `surplus` counts the arguments past the most that any method takes.
    #[track_caller]
    fn send_values(
        &self,
        selector: Sel,
        values: &mut ArrayVec<Value, MAX_ARGS>,
        surplus: usize,
    ) -> Result<Value, SendError> {
        let arg = |index: usize, _| Some(values[index].as_stored());
        if let Some(function) = self.isa().cached_function(selector)
            && let Some(result) = function.call_reading(self, selector, values.len() + surplus, arg)
        {
            // The values drop while the result still has an owner, in case a drop panics.
            match values.iter().all(Value::is_trivial) {
                true => mem::forget(values.drain(..)),
                false => values.clear(),
            }
            return Ok(Value::from_any(result));
        }
        self.move_values(selector, values, surplus)
    }

    /// Sends values that must be moved or converted, or that hooks and forwarders must see.
    #[inline(never)]
    #[track_caller]
    fn move_values(
        &self,
        selector: Sel,
        values: &mut ArrayVec<Value, MAX_ARGS>,
        surplus: usize,
    ) -> Result<Value, SendError> {
        let mut erased = Values::new();
        values.drain(..).for_each(|value| erased.push(value.into_erased()));
        if surplus == 0
            && let Some(function) = self.isa().cached_function(selector)
            && let Some(result) = function.call_taking(self, selector, &mut erased)
        {
            return Ok(Value::from_any(result));
        }
        if let Some(function) = self.isa().cached_function(selector).filter(|_| surplus == 0)
            && fit_numbers(&mut erased, function.shape)
            && let Some(result) = function.call_taking(self, selector, &mut erased)
        {
            return Ok(Value::from_any(result));
        }
        let (arena, shape) = (Arena::new(), self.expected_shape(selector));
        let mut slots = Slots::new();
        let values = erased.drain(..).chain(iter::repeat_with(|| AnyValue::new(())).take(surplus));
        push_values((self, selector), &mut slots, &arena, values, shape)?;
        self.send_slots(Start::OwnClass, selector, &mut slots, shape)
    }

    /// Sends a message whose result is to be a `Value`. If a `shape` is given, the message is
    /// checked against it first, so that hooks and forwarders see nothing of a call that the method
    /// would refuse.
    #[track_caller]
    pub(super) fn send_slots(
        &self,
        start: Start<'_>,
        selector: Sel,
        slots: &mut Slots<'_>,
        shape: Option<&Shape>,
    ) -> Result<Value, SendError> {
        let message = Message { target: self, selector, sender: Sender::here(true) };
        let wanted = if self.is_confined_here() { Wanted::Static } else { Wanted::ThreadSafe };
        message.invoke_erased(slots, wanted, |invocation| {
            match self.isa().cached_function(selector).filter(|_| matches!(start, Start::OwnClass))
            {
                // With no hook or forwarder in between, the call's own checks will do.
                Some(function) => invocation.call(function)?,
                None => {
                    shape.map_or(Ok(()), |shape| invocation.check(shape))?;
                    let declared = shape.map(|shape| shape.result);
                    let send = |this: &mut Invocation| this.set_out(start, None);
                    invocation.expecting(declared, |this| this.conclude(send))?;
                }
            }
            Ok(invocation.take_any_result())
        })
    }

    /// The types that the receiver's class has on record for `selector`.
    pub(super) fn expected_shape(&self, selector: Sel) -> Option<&'static Shape> {
        let class = self.isa();
        let cached = || match class.cached(selector)? {
            Cached::Function(function) => Some(function.shape),
            Cached::Chain(chain) => Some(chain.load()?.imp.function()?.shape),
            Cached::Forward => None,
        };
        cached()
            .or_else(|| self.is_placed().then(|| state::lock().expected_shape(class, selector))?)
    }
}

/// Gives each number its parameter's type, if that has it, and says whether any changed.
fn fit_numbers(values: &mut Values, shape: &Shape) -> bool {
    let mut is_changed = false;
    for (value, param) in iter::zip(values, &shape.params) {
        let fitted = || param.ty().make_number(value.borrow().number()?);
        if let Some(fitted) = (value.ty() != param.ty()).then(fitted).flatten() {
            (*value, is_changed) = (fitted, true);
        }
    }
    is_changed
}

impl Value {
    /// Sends a message to the [object for this value](Self::to_object). Nil answers nil.
    ///
    /// # Errors
    ///
    /// As for [`Object::perform`].
    #[track_caller]
    pub fn perform(
        &self,
        selector: Sel,
        args: impl IntoIterator<Item = Self>,
    ) -> Result<Self, SendError> {
        match self.receiver() {
            Some(receiver) => receiver.perform(selector, args),
            None => Ok(Self::nil()),
        }
    }
}
