//! An owned copy of an invocation.

use std::fmt;

use super::convert::CONVERTER;
use crate::raw::{Arena, Slots};
use crate::send::receiver::Start;
use crate::sync::outlive;
use crate::{ClassType, Id, Invocation, Object, Param, Passing, Sel, SendError, Value, Weak};

/// A message that can be kept, sent to another thread, and replayed any number of times.
/// Objective-C's `NSInvocation` after `retainArguments`.
///
/// [`Invocation::to_stored`] makes one. It owns its arguments: objects are retained, and other
/// values cloned. A `&mut` argument is replayed as a fresh clone.
///
/// ```
/// # use objrt::prelude::*;
/// let (sender, stored) = std::sync::mpsc::channel();
/// let _token = objrt::on_failed_send(move |call, _| Ok(sender.send(call.to_stored()?).is_ok()));
/// msg_send![Id::new(Object::new()), length];
///
/// let text = Value::from("four").to_object().unwrap();
/// assert_eq!(stored.recv().unwrap().replay_with_target(&text).unwrap().as_u64(), Some(4));
/// ```
pub struct StoredInvocation {
    target: Target,
    selector: Sel,
    args: Vec<StoredArg>,
}

enum Target {
    Strong(Id<Object>),
    Weak(Weak<Object>),
}

struct StoredArg {
    param: Param,
    /// Whether a clone of the value may fill a borrowed parameter.
    is_lendable: bool,
    value: Option<Value>,
}

impl Invocation {
    /// Copies the current target, selector and arguments. This invocation keeps its own.
    ///
    /// # Errors
    ///
    /// If an argument has been moved out, or is not known to be `Clone + Send + Sync`. On an
    /// `unsendable` target's own thread `Clone` is enough, and the copy is [local](Value::new_local).
    pub fn to_stored(&self) -> Result<StoredInvocation, SendError> {
        let selector = self.selector();
        if !self.target().is_placed() {
            return Err(SendError::Unplaced { selector });
        }
        let store = |index| {
            let slot = self.slot(index)?;
            let to_value = |arg| self.to_value(arg, "storing an invocation");
            let value = self.own_arg(index)?.map(to_value).transpose()?;
            let param = slot.param();
            let is_lendable = slot.is_lendable() || param.passing() == Passing::Mutable;
            Ok(StoredArg { param, is_lendable, value })
        };
        let args = (0..self.arg_count()).map(store).collect::<Result<_, SendError>>()?;
        let target = Target::Strong(self.target().retain());
        Ok(StoredInvocation { target, selector, args })
    }
}

impl StoredInvocation {
    /// The object that the message is for, unless it was held weakly and has gone.
    pub fn target(&self) -> Option<Id<Object>> {
        match &self.target {
            Target::Strong(target) => Some(target.clone()),
            Target::Weak(target) => target.upgrade(),
        }
    }

    /// Changes the target.
    pub fn set_target<T: ?Sized>(&mut self, target: Id<T>) {
        self.target = Target::Strong(target.into_object());
    }

    /// Changes the target, without keeping it alive: for a message that the target itself owns,
    /// as on its undo stack.
    pub fn set_weak_target<T: ?Sized>(&mut self, target: &Id<T>) {
        self.target = Target::Weak(Id::downgrade(&target.object().retain()));
    }

    /// The selector.
    pub fn selector(&self) -> Sel {
        self.selector
    }

    /// The number of arguments.
    pub fn arg_count(&self) -> usize {
        self.args.len()
    }

    /// What is stored for an argument: a `String` for a `&str`, an `Id` for an object, and nothing
    /// for a `None`.
    pub fn arg(&self, index: usize) -> Option<&Value> {
        self.args.get(index)?.value.as_ref()
    }

    /// Sends the message to its target, and returns the result. If the target has gone, nothing
    /// runs and the result is `()`.
    ///
    /// # Errors
    ///
    /// If the send fails, or the method's result is not known to be `Send + Sync`.
    #[track_caller]
    pub fn replay(&self) -> Result<Value, SendError> {
        match &self.target {
            Target::Strong(target) => self.replay_with_target(target),
            Target::Weak(target) => match target.upgrade() {
                Some(target) => outlive(self.replay_with_target(&target), target),
                None => Ok(Value::from(())),
            },
        }
    }

    /// Like [`replay`](Self::replay), but to `target`.
    ///
    /// # Errors
    ///
    /// As for `replay`.
    #[track_caller]
    pub fn replay_with_target(&self, target: &Object) -> Result<Value, SendError> {
        let arg = |index: usize, param| {
            let arg = &self.args[index];
            arg.value.as_ref().filter(|_| arg.param == param).map(Value::as_erased)
        };
        if let Some(function) = target.isa().cached_function(self.selector)
            && let Some(result) = function.call_reading(target, self.selector, self.args.len(), arg)
        {
            return Ok(Value::from_any(result));
        }
        let arena = Arena::new();
        let mut slots = Slots::new();
        for &StoredArg { param, is_lendable, ref value } in &self.args {
            let value = value.as_ref().map(Value::as_erased);
            let missing = |name| {
                let (selector, purpose) = (self.selector, "replaying an invocation");
                SendError::MissingTrait { selector, ty: param.ty(), name, purpose }
            };
            if matches!(param.passing(), Passing::Owned | Passing::Mutable) {
                let clone = value.and_then(|value| value.borrow().try_clone());
                let clone = clone.ok_or_else(|| missing("Clone"))?;
                slots.push_value(&arena, clone, is_lendable, is_lendable.then_some(&CONVERTER));
            } else if !slots.push_borrow(param, value) {
                // Only what belongs to another thread cannot be borrowed.
                return Err(missing("Send + Sync"));
            }
        }
        target.send_slots(Start::OwnClass, self.selector, &mut slots, None)
    }
}

impl fmt::Debug for StoredInvocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let args: Vec<_> = self.args.iter().map(|arg| &arg.value).collect();
        f.debug_struct("StoredInvocation")
            .field("selector", &self.selector)
            .field("args", &args)
            .finish_non_exhaustive()
    }
}
