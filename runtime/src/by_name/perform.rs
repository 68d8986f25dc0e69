//! Sending a message whose selector and arguments are known only at run time.

use std::iter;

use super::direct::{self, Values};
use super::error::CallError;
use super::{class_of, limits};
use crate::class::cache::route::Cached;
use crate::class::state;
use crate::raw::{AnyValue, Arguments, MAX_ARGS};
use crate::send::invocation::Sender;
use crate::send::receiver::Start;
use crate::types::shape::Shape;
use crate::{Object, Param, Passing, Sel, SendError, Value};

impl Object {
    /// Sends any message, through the same lookup, hooks and forwarding as every send.
    /// Objective-C's `performSelector:`.
    ///
    /// Each argument is converted to its parameter's type if [that loses nothing](Value), and can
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
    #[inline]
    #[track_caller]
    pub fn perform(
        &self,
        selector: Sel,
        args: impl IntoIterator<Item = Value>,
    ) -> Result<Value, SendError> {
        let (mut args, mut values) = (args.into_iter(), Values::new());
        values.extend(args.by_ref().take(MAX_ARGS));
        let surplus = if values.is_full() { args.count() } else { 0 };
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
        values: &mut Values,
        surplus: usize,
    ) -> Result<Value, SendError> {
        if surplus == 0
            && let Some(result) = direct::try_call(self, selector, values)
        {
            return Ok(result);
        }
        self.send_as_invocation(selector, values, surplus)
    }

    /// Arguments are converted and checked first, so that hooks and forwarders see them as a typed
    /// caller would have sent them, and see nothing of a call that the method would refuse.
    #[inline(never)]
    #[track_caller]
    fn send_as_invocation(
        &self,
        selector: Sel,
        values: &mut Values,
        surplus: usize,
    ) -> Result<Value, SendError> {
        let shape = self.expected_shape(selector);
        let mut arguments = Arguments::default();
        arguments.push_values(
            values.drain(..).chain(iter::repeat_with(Value::nil).take(surplus)),
            shape,
        );
        let reply = arguments.send(self, selector, Sender::here(true), |invocation| {
            shape.map_or(Ok(()), |shape| invocation.check(shape))?;
            let declared = shape.map(|shape| shape.result);
            invocation.expecting(declared, |this| this.send(Start::OwnClass, None))
        });
        reply.map(Value::from_reply)
    }

    /// The types that the receiver's class has on record for `selector`.
    fn expected_shape(&self, selector: Sel) -> Option<&'static Shape> {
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

impl Arguments<'_> {
    #[inline]
    pub(super) fn push_values(
        &mut self,
        values: impl IntoIterator<Item = Value>,
        shape: Option<&Shape>,
    ) {
        let mut params = shape.map_or(&[][..], |shape| &shape.params).iter();
        for value in values {
            match params.next() {
                Some(param) if param.ty() != value.ty() => self.push_converted(value, *param),
                _ => self.push_value(value.into_erased()),
            }
        }
    }

    fn push_converted(&mut self, value: Value, param: Param) {
        match param.passing() == Passing::Optional && value.is_nil() {
            true => _ = self.push_borrow(param, None),
            false => self.push_value(value.fit(param)),
        }
    }
}

impl Value {
    /// The value as `param` wants it, or failing that as it is, for the send to refuse.
    pub(super) fn fit(self, param: Param) -> AnyValue {
        let wanted = param.ty();
        if wanted.is::<Self>() {
            return AnyValue::new(self);
        }
        if wanted.as_object().is_some()
            && let Some(boxed) = self.box_plain().map(AnyValue::new)
            && boxed.borrow().view(wanted).is_some()
        {
            return boxed.convert(wanted).unwrap_or_else(|boxed| boxed);
        }
        let value = self.into_erased();
        match param.passing() == Passing::Owned || wanted.is_number() {
            true => value.convert(wanted).unwrap_or_else(|value| value),
            false => value,
        }
    }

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
