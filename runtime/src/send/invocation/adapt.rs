//! Fitting arguments to parameters that are not exactly of their types.

use std::iter;
use std::rc::Rc;

use arrayvec::ArrayVec;

use super::Invocation;
use crate::raw::{AnyRef, AnyValue, Form, MAX_ARGS, Raw, Room, Slot, SlotState};
use crate::types::shape::Shape;
use crate::{Param, Passing, SendError, Value};

/// Arguments as a method wants them, where that is not as they were passed.
#[derive(Default)]
pub(crate) struct Adapted {
    /// One that still `converts` is yet to be wrapped as a `Value`.
    pub(crate) slots: ArrayVec<Slot, MAX_ARGS>,
    /// Owners that were made only to be borrowed.
    temporaries: Vec<Rc<AnyValue>>,
    /// `Value`s as other types, by the index of the slot that is to point at each. None owns
    /// anything until the invocation has given up the original.
    pub(crate) converted: ArrayVec<(usize, Room), MAX_ARGS>,
}

impl Invocation {
    /// Checks that a method of this shape could take the message, and changes nothing.
    pub(crate) fn check(&self, shape: &Shape) -> Result<(), SendError> {
        self.adapt_args(shape, &mut None)?;
        self.check_result(shape)
    }

    #[inline]
    pub(crate) fn check_result(&self, shape: &Shape) -> Result<(), SendError> {
        match self.0.reply.accepts(shape.result) {
            true => Ok(()),
            false => Err(self.refused_result(shape.result)),
        }
    }

    #[inline(never)]
    pub(crate) fn adapt_args(
        &self,
        shape: &Shape,
        adapted: &mut Option<Adapted>,
    ) -> Result<(), SendError> {
        let adapted = adapted.insert(Adapted::default());
        let (expected, found) = (shape.params.len(), self.arg_count());
        if expected != found {
            let error =
                |class, selector| SendError::ArgumentCount { class, selector, expected, found };
            return Err(self.error(error));
        }
        for (index, (slot, &param)) in iter::zip(self.slots().iter(), &shape.params).enumerate() {
            let value = self.slots().value(index);
            let fitted = match value {
                None if slot.state == SlotState::Moved => return Err(self.unset(index)),
                None => fit_nil(slot, param),
                Some(_) if goes_as_value(slot, param) => Some(slot),
                Some(value) => (adapted.lend(slot, value, param))
                    .map(|pointee| Slot::new(param, Some(pointee)))
                    .or_else(|| adapted.convert(slot.converts.then_some(value)?, param)),
            };
            adapted.slots.push(fitted.ok_or_else(|| {
                let number = value.filter(|_| slot.converts).and_then(AnyRef::number);
                (self.out_of_range(index, param, number))
                    .unwrap_or_else(|| self.mismatch(index, param, slot.param()))
            })?);
        }
        Ok(())
    }
}

impl Adapted {
    /// What `param` would point to, if `value` fits it with no conversion.
    fn lend(&mut self, slot: Slot, value: AnyRef<'_>, param: Param) -> Option<Raw> {
        use Passing::{Mutable, Optional, Owned, Shared};

        let (ty, wanted) = (value.ty(), param.ty());
        let view = || value.view(wanted).map(AnyRef::raw);
        match (slot.passing, param.passing()) {
            (Owned, Owned) => value.moves_into(wanted).then_some(value.raw()),
            (Mutable, Mutable) => (ty == wanted).then_some(value.raw()),
            (Owned, Mutable) if slot.lendable => (ty == wanted).then_some(value.raw()),
            (Owned, Shared | Optional) if slot.lendable => view(),
            // Generic code passes a `&'static T` as the owned value that it also is.
            (Owned, Shared) if ty.is_static_reference_to(wanted) => view(),
            (Shared, Shared) | (Optional, Optional) => view().or_else(|| {
                // `msg_send!` passes a `&String` as `&str`, so a method that wants one gets a copy.
                let owner = Rc::new(is_owner(param, slot).then(|| value.to_owner())??);
                let pointee = AnyValue::borrow(&owner).view(wanted).map(AnyRef::raw);
                self.temporaries.push(owner);
                pointee
            }),
            _ => None,
        }
    }

    /// The next slot, for a `Value` that fits `param` only once it is converted.
    fn convert(&mut self, value: AnyRef<'_>, param: Param) -> Option<Slot> {
        let pointee = match (param.passing(), value.present()) {
            (Passing::Optional, None) => None,
            // A converted copy is lent only if it is a number, which owns nothing.
            (passing, _) if passing == Passing::Owned || param.ty().is_number() => {
                self.converted.push((self.slots.len(), value.convert(param.ty())?));
                Some(Raw::DANGLING)
            }
            (Passing::Shared | Passing::Optional, Some(payload)) => {
                Some(payload.view(param.ty())?.raw())
            }
            _ => return None,
        };
        Some(Slot::new(param, pointee))
    }
}

fn fit_nil(slot: Slot, param: Param) -> Option<Slot> {
    let fits = slot.ty.starts_with(param.ty()) || is_owner(param, slot);
    (param.passing() == Passing::Optional && fits).then(|| Slot::new(param, None))
}

/// Whether `slot` came as a `Value`, and the method takes it as one.
fn goes_as_value(slot: Slot, param: Param) -> bool {
    slot.converts
        && param.ty().is::<Value>()
        && param.passing() == Passing::Owned
        && slot.ty.is_thread_safe()
}

/// Whether `param` refers to the type that owns what `slot` borrows.
fn is_owner(param: Param, slot: Slot) -> bool {
    slot.ty.owner().is_some_and(|owner| owner.ty == param.ty())
        || (slot.ty.is_class() && param.ty().as_object().is_some_and(|ty| ty.form == Form::Strong))
}
