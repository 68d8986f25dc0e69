//! The short way for `perform`: a cached method that takes the values as they are needs no
//! invocation.

#![allow(unsafe_code)]

use std::iter;

use arrayvec::ArrayVec;

use crate::class::imp::Function;
use crate::dispatch::log;
use crate::sync::Defer;
use crate::types::any_value::AnyValue;
use crate::types::slot::{MAX_ARGS, Slot};
use crate::{Object, Passing, Sel, Value};

pub(super) type Values = ArrayVec<Value, MAX_ARGS>;

/// Calls `function` and empties `values`, unless anything needs converting, logging or refusing.
#[inline(always)]
pub(super) fn try_call(
    function: &Function,
    receiver: &Object,
    selector: Sel,
    values: &mut Values,
) -> Option<Value> {
    let (params, result) = (&function.shape.params, function.shape.result);
    if values.len() != params.len() || !function.suits(receiver) || log::is_on() {
        return None;
    }
    result.facts().thread_safe.get()?;

    let mut slots = ArrayVec::<Slot, MAX_ARGS>::new();
    for (value, &param) in iter::zip(&*values, params) {
        let (ty, raw) = (value.ty(), value.as_erased().raw());
        let pointee = match param.passing() {
            _ if ty == param.ty() => raw,
            // SAFETY: a value holds its type.
            Passing::Shared => unsafe { ty.view(raw, param.ty()) }?,
            _ => return None,
        };
        slots.push(Slot::new(param, Some(pointee)));
    }

    // The method takes what it is passed by value, even if it panics.
    let _release = Defer(|| {
        while let Some(value) = values.pop() {
            if params[values.len()].passing() == Passing::Owned {
                drop(value.into_erased().into_room());
            }
        }
    });
    let this = receiver.as_ptr().as_ptr().cast();
    // SAFETY: the receiver suits the function, and each slot points to its parameter's type, in a
    // value that stays where it is until the call is over. The function writes its result, whose
    // type is `Send + Sync`.
    Some(unsafe {
        let call = |out| (function.call)(function.context, this, slots.as_ptr(), selector, out);
        Value::wrap(AnyValue::with(result, call))
    })
}
