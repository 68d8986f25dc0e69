//! Giving a value the type of the parameter or result that it is to fill.

use super::plan::{Plan, Refusal, peel};
use crate::raw::shape::Shape;
use crate::raw::{AnyRef, AnyValue, Arena, Converter, Slots};
use crate::types::mismatch::Mismatch;
use crate::{Object, Param, Passing, Sel, SendError, Type, Value};

/// Converts an argument whose parameter is not known until a method is found.
pub(crate) static CONVERTER: Converter = Converter {
    can_convert: |value, param| Plan::new(value, holder(param)).is_ok(),
    convert: |value, param| convert(value, holder(param)).unwrap_or_else(|(value, _)| value),
};

/// The type of a value that can fill `param`, by moving or by lending.
pub(super) fn holder(param: Param) -> Type {
    let owner = (param.passing() != Passing::Owned).then(|| param.ty().owner()).flatten();
    owner.map_or(param.ty(), |owner| owner.ty)
}

/// The value as a `wanted`, or back as it was.
#[inline]
pub(super) fn convert(value: AnyValue, wanted: Type) -> Result<AnyValue, (AnyValue, Refusal)> {
    value.convert(wanted).or_else(|value| match Plan::new(value.borrow(), wanted) {
        Ok(plan) => Ok(plan.carry_out(value, wanted)),
        Err(refusal) => Err((value, refusal)),
    })
}

/// Whether the send can lend `value` to `param` as it is.
fn lends(value: AnyRef<'_>, param: Param) -> bool {
    matches!(param.passing(), Passing::Shared | Passing::Optional)
        && peel(value).view(param.ty()).is_some()
}

impl Value {
    /// The value as `param` wants it. A number, bool or text is boxed for a parameter that is an
    /// object. A value that is simply of another type stays as it is, for the send to refuse.
    ///
    /// Fails if something inside the value does not fit, and gives the value back.
    pub(super) fn fit(self, param: Param) -> Result<AnyValue, (AnyValue, Mismatch)> {
        let wanted = param.ty();
        let value = match wanted.as_object().and_then(|_| self.box_plain()).map(Self::new) {
            Some(boxed) if boxed.as_erased().borrow().view(wanted).is_some() => boxed.into_erased(),
            _ if wanted.is::<Self>() => return Ok(AnyValue::new(self)),
            _ => self.into_erased(),
        };
        if lends(value.borrow(), param) {
            return Ok(value);
        }
        convert(value, holder(param)).or_else(|(value, refusal)| match refusal {
            Some(mismatch) => Err((value, mismatch)),
            None => Ok(value),
        })
    }

    /// Whether the value is the `None` of `param`, an `Option<&T>`.
    pub(super) fn is_none_for(&self, param: Param) -> bool {
        param.passing() == Passing::Optional && self.is_nil()
    }
}

/// The error for a part of the argument at `index`, or without one of the result.
#[cold]
pub(super) fn misfit(
    to: &Object,
    selector: Sel,
    index: Option<usize>,
    part: Mismatch,
) -> SendError {
    match to.is_placed() {
        true => {
            let (class, problem) = (to.isa().visible(), part.to_string().into());
            SendError::Conversion { class, selector, index, problem }
        }
        false => SendError::Unplaced { selector },
    }
}

/// Adds `value`, which has come out of a [`Value`], to `slots`. It is converted to `param`, if that
/// is known.
#[inline]
pub(super) fn push_value<'a>(
    slots: &mut Slots<'a>,
    arena: &'a Arena,
    mut value: AnyValue,
    param: Option<Param>,
) -> Result<(), Mismatch> {
    if let Some(param) = param.filter(|param| param.ty() != value.ty()) {
        let unfitted = Value::from_any(value);
        if unfitted.is_none_for(param) {
            slots.push_borrow(param, None);
            return Ok(());
        }
        value = unfitted.fit(param).map_err(|(_, mismatch)| mismatch)?;
    }
    slots.push_value(arena, value, true, Some(&CONVERTER));
    Ok(())
}

/// [`push_value`] for each argument of a message to `receiver`.
pub(super) fn push_values<'a>(
    (receiver, selector): (&Object, Sel),
    slots: &mut Slots<'a>,
    arena: &'a Arena,
    values: impl Iterator<Item = AnyValue>,
    shape: Option<&Shape>,
) -> Result<(), SendError> {
    values.enumerate().try_for_each(|(index, value)| {
        let param = shape.and_then(|shape| shape.params.get(index).copied());
        push_value(slots, arena, value, param)
            .map_err(|mismatch| misfit(receiver, selector, Some(index), mismatch))
    })
}
