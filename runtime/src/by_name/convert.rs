//! Giving a value the type of the parameter or result that it is to fill.

use crate::raw::shape::Shape;
use crate::raw::{AnyValue, Arena, Converter, Slots};
use crate::{Param, Passing, Type, Value};

/// Converts an argument whose parameter is not known until a method is found.
pub(crate) static CONVERTER: Converter = Converter {
    can_convert: |value, wanted| match wanted.is::<Value>() {
        true => !value.ty().is_borrowing(),
        false => value.convert(wanted).is_some(),
    },
    convert: |value, wanted| match wanted.is::<Value>() {
        true => Value::from_any(value).convert_to(wanted),
        false => value.convert(wanted).unwrap_or_else(|value| value),
    },
};

impl Value {
    /// The value as a `wanted`, or as it is if that would lose anything.
    pub(super) fn convert_to(self, wanted: Type) -> AnyValue {
        match wanted.is::<Self>() {
            true => AnyValue::new(self),
            false => self.into_erased().convert(wanted).unwrap_or_else(|value| value),
        }
    }

    /// The value as `param` wants it, or failing that as it is, for the send to lend or refuse. A
    /// number, bool or text is boxed for a parameter that is an object.
    pub(super) fn fit(self, param: Param) -> AnyValue {
        let wanted = param.ty();
        if wanted.as_object().is_some()
            && let Some(boxed) = self.box_plain().map(Self::new)
            && boxed.as_erased().borrow().view(wanted).is_some()
        {
            return boxed.convert_to(wanted);
        }
        match param.passing() == Passing::Owned || wanted.is_number() || wanted.is::<Self>() {
            true => self.convert_to(wanted),
            false => self.into_erased(),
        }
    }

    /// Whether the value is the `None` of `param`, an `Option<&T>`.
    pub(super) fn is_none_for(&self, param: Param) -> bool {
        param.passing() == Passing::Optional && self.is_nil()
    }
}

/// Adds `values`, which have come out of [`Value`]s, to `slots`. Each is converted to its parameter
/// in `shape`, if that is known.
pub(super) fn push_values<'a>(
    slots: &mut Slots<'a>,
    arena: &'a Arena,
    values: impl Iterator<Item = AnyValue>,
    shape: Option<&Shape>,
) {
    let mut params = shape.map_or(&[][..], |shape| &shape.params).iter();
    for mut value in values {
        if let Some(&param) = params.next().filter(|param| param.ty() != value.ty()) {
            let unfitted = Value::from_any(value);
            if unfitted.is_none_for(param) {
                slots.push_borrow(param, None);
                continue;
            }
            value = unfitted.fit(param);
        }
        slots.push_value(arena, value, true, Some(&CONVERTER));
    }
}
