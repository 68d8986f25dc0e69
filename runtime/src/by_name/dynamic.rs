//! What code that knows no types needs besides `perform`: methods by their Rust names, `super`
//! and `Imp`s, and `&mut` arguments.

use std::{iter, mem};

use arrayvec::ArrayVec;

use super::convert::{misfit, push_value};
use crate::class::method_list::Entry;
use crate::class::state;
use crate::raw::{AnyValue, Arena, MAX_ARGS, Slots};
use crate::send::receiver::Start;
use crate::types::limits;
use crate::{
    Class, Id, Imp, Method, Object, Param, Passing, Sel, SendError, Signature, Value, try_msg_send,
};

impl Class {
    /// The method that instances run for the Rust fn `name`, inherited or not, and with a body or
    /// only declared. For a class method, ask the [metaclass](Self::metaclass).
    ///
    /// A method that was only added at run time goes by the first word of its selector. The name is
    /// never interned, and no resolver is asked.
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// assert_eq!(Object::class().method_named("is_equal").unwrap().selector(), sel!(isEqual:));
    /// ```
    pub fn method_named(self, name: &str) -> Option<Method> {
        limits::check_name(name).ok()?;
        let state = state::lock();
        let entries = || {
            let ancestry = self.data().ancestry();
            ancestry.flat_map(|class| state[class].methods.iter().map(move |entry| (class, entry)))
        };
        let method = |(class, entry): (_, &Entry)| match state.find(self.data(), entry.selector) {
            Some(found) => Method::current(found.class, found.entry),
            None => Method::declared_only(class, entry),
        };
        let is_declared = |(_, entry): &(_, &Entry)| {
            entry.declarations.iter().any(|own| own.method.name() == name)
        };
        let is_added = |(_, entry): &(_, &Entry)| {
            entry.selector.name().split(':').next() == Some(name)
                && state
                    .entries(self.data(), entry.selector)
                    .all(|own| own.1.declarations.is_empty())
        };
        entries().filter(is_declared).chain(entries().filter(is_added)).find_map(method)
    }
}

impl Object {
    /// Like [`perform`](Self::perform), for a method that may change its arguments.
    ///
    /// Afterwards each value that filled a `&mut` parameter is as the method left it, even if the
    /// send failed, and each other value that was sent is nil. An object with no such method, such
    /// as a proxy, is asked for the [signature](Self::method_signature_for_selector), which says
    /// which parameters are `&mut`.
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Sorter;
    ///
    /// #[objc_class]
    /// impl Sorter {
    ///     fn sort(&self, items: &mut [u8]) {
    ///         items.sort();
    ///     }
    /// }
    ///
    /// let mut args = [Value::from(vec![Value::from(2), Value::from(1)])];
    /// Id::new(Sorter::default()).perform_mut(sel!(sort:), &mut args)?;
    /// assert_eq!(args[0].downcast_ref::<[u8]>().unwrap(), [1, 2]);
    /// # Ok::<(), SendError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for `perform`.
    #[inline]
    #[track_caller]
    pub fn perform_mut(&self, selector: Sel, args: &mut [Value]) -> Result<Value, SendError> {
        let is_plain = |param: &Param| param.passing() != Passing::Mutable;
        match self.isa().cached_function(selector) {
            Some(function) if function.shape.params.iter().all(is_plain) => {
                self.perform(selector, args.iter_mut().map(mem::take))
            }
            _ => self.perform_from(Start::OwnClass, selector, args),
        }
    }

    /// Like [`perform_mut`](Self::perform_mut), but sends to `super`, as a method of `class` would.
    /// For a class method, `class` is the metaclass.
    ///
    /// # Errors
    ///
    /// As for `perform`, or if this is no instance of `class`.
    #[track_caller]
    pub fn perform_super(
        &self,
        class: Class,
        selector: Sel,
        args: &mut [Value],
    ) -> Result<Value, SendError> {
        let own = super::class_of(self)?;
        if !own.is_subclass_of(class) {
            return Err(SendError::WrongReceiver { class: own, selector, expected: class.name() });
        }
        let superclass =
            class.superclass().ok_or_else(|| SendError::unrecognized(self, selector))?;
        self.perform_from(Start::Super(superclass.data()), selector, args)
    }

    #[track_caller]
    fn perform_from(
        &self,
        start: Start<'_>,
        selector: Sel,
        args: &mut [Value],
    ) -> Result<Value, SendError> {
        let shape = match start {
            Start::OwnClass => self.expected_shape(selector),
            Start::Super(class) => state::lock().expected_shape(class, selector),
            Start::Imp(imp) => {
                imp.function().map(|own| own.shape).or(self.expected_shape(selector))
            }
        };
        let asked = shape.is_none().then(|| self.ask_for_signature(selector)).flatten();
        let params = shape.map(|shape| &shape.params[..]);
        let params = params.or_else(|| asked.as_ref()?.params()).unwrap_or_default();

        let mut kept: ArrayVec<Option<AnyValue>, MAX_ARGS> =
            args.iter().take(MAX_ARGS).map(|_| None).collect();
        let mut send = || {
            let (arena, mut places) = (Arena::new(), kept.iter_mut());
            let mut slots = Slots::new();
            for (index, arg) in args.iter_mut().enumerate() {
                let (value, param) = (mem::take(arg), params.get(index).copied());
                let refuse = |mismatch| misfit(self, selector, Some(index), mismatch);
                let exclusive = param.filter(|param| param.passing() == Passing::Mutable);
                let Some((place, param)) = places.next().zip(exclusive) else {
                    push_value(&mut slots, &arena, value.into_erased(), param).map_err(refuse)?;
                    continue;
                };
                let (value, mismatch) = match value.fit(param) {
                    Ok(value) => (place.insert(value), None),
                    Err((value, mismatch)) => (place.insert(value), Some(mismatch)),
                };
                let found = Param::new(Passing::Owned, value.ty());
                if let Some(mismatch) = mismatch {
                    return Err(refuse(mismatch));
                } else if !slots.push_exclusive(param.ty(), value) {
                    let class = super::class_of(self)?;
                    return Err(SendError::ArgumentType {
                        class,
                        selector,
                        index,
                        expected: param,
                        found,
                    });
                }
            }
            self.send_slots(start, selector, &mut slots, shape)
        };
        let outcome = send();
        for (arg, kept) in iter::zip(args, kept) {
            if let Some(kept) = kept {
                *arg = Value::from_any(kept);
            }
        }
        outcome
    }

    /// The signature that this object, or one that it forwards to, gives for `selector`.
    fn ask_for_signature(&self, selector: Sel) -> Option<Signature> {
        /// A longer chain is likely to be a cycle, which the send will report.
        const MAX_TARGETS: usize = 256;
        let signature = |object: &Object| {
            try_msg_send![object, methodSignatureForSelector: selector => Option<Signature>].ok()?
        };
        let target = |object: &Object| {
            try_msg_send![object, forwardingTargetForSelector: selector => Option<Id<Self>>].ok()?
        };
        signature(self).or_else(|| {
            let targets = iter::successors(target(self), |object| target(object));
            targets.take(MAX_TARGETS).find_map(|object| signature(&object))
        })
    }
}

impl Imp {
    /// Like [`Object::perform_mut`], but runs this implementation on `receiver`, with no lookup and
    /// no hooks.
    ///
    /// # Errors
    ///
    /// As for `perform`, or if the implementation does not fit the receiver's class.
    #[track_caller]
    pub fn perform(
        &self,
        receiver: &Object,
        selector: Sel,
        args: &mut [Value],
    ) -> Result<Value, SendError> {
        receiver.perform_from(Start::Imp(self), selector, args)
    }
}
