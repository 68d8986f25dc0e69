//! Making an instance of a class that is known only at run time.

use std::ptr;

use super::convert::push_values;
use crate::raw::{Arena, Function, Message, MethodDescriptor, Sender, Slots, Wanted};
use crate::support::construct::Constructed;
use crate::sync::Interner;
use crate::{Class, ClassError, Id, Object, Sel, SendError, Value, sel};

impl Class {
    /// Makes an instance, through the `#[constructor]` of the nearest compiled class, or without
    /// one through its `Default`, and then runs the `#[init]` fns.
    ///
    /// # Errors
    ///
    /// If the class has neither, the arguments do not fit, the constructor returns `Err`, or this is a metaclass.
    #[track_caller]
    pub fn instantiate(
        self,
        args: impl IntoIterator<Item = Value>,
    ) -> Result<Id<Object>, SendError> {
        self.instantiate_with(&mut args.into_iter())
    }

    #[track_caller]
    fn instantiate_with(
        self,
        args: &mut dyn Iterator<Item = Value>,
    ) -> Result<Id<Object>, SendError> {
        if self.is_metaclass() {
            return Err(ClassError::Metaclass { class: self }.into());
        }
        let descriptor = self.data().descriptor().latest();
        let constructed = match descriptor.constructor {
            Some(method) => self.construct(method, args)?,
            None => match args.count() {
                0 => (descriptor.default)(),
                found => {
                    let (class, selector) = (self.metaclass(), sel!(default));
                    return Err(SendError::ArgumentCount { class, selector, expected: 0, found });
                }
            },
        };
        let object = constructed.ok_or(SendError::NoConstructor { class: self })?;
        if object.isa().visible() != self {
            object.adopt_class(self)?;
        }
        Ok(object.set_up())
    }

    #[track_caller]
    fn construct(
        self,
        method: &'static MethodDescriptor,
        args: &mut dyn Iterator<Item = Value>,
    ) -> Result<Option<Id<Object>>, SendError> {
        let Some(function) = function_of(method) else { return Ok(None) };
        let selector = Sel::from_static(method.name());
        let arena = Arena::new();
        let mut slots = Slots::new();
        let args = args.map(Value::into_erased);
        push_values((&self, selector), &mut slots, &arena, args, Some(function.shape))?;
        let message = Message { target: &self, selector, sender: Sender::here(true) };
        message.invoke_erased(&mut slots, Wanted::Any, |invocation| {
            invocation.call(function)?;
            let constructed = invocation.reply_mut().take_as::<Constructed>().transpose();
            constructed.map_err(|text| SendError::ConstructorFailed { class: self, text })
        })
    }
}

/// A function is permanent, so each constructor's is made once.
fn function_of(constructor: &'static MethodDescriptor) -> Option<&'static Function> {
    static KNOWN: Interner<(usize, &'static Function)> = Interner::new();
    let address = ptr::from_ref(constructor).addr();
    let is_match = |own: &(usize, _)| own.0 == address;
    let known = KNOWN.get(address, is_match).or_else(|| {
        let function = Function::compiled(constructor)?;
        Some(KNOWN.intern(address, is_match, || (address, function)))
    });
    known.map(|own| own.1)
}
