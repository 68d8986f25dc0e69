//! The short way for `perform`: a cached method that takes the values as they are needs no
//! invocation.

#![allow(unsafe_code)]

use std::{iter, mem, ptr};

use arrayvec::ArrayVec;

use crate::class::imp::Function;
use crate::dispatch::log;
use crate::sync::Defer;
use crate::types::any_value::AnyValue;
use crate::types::slot::{MAX_ARGS, Slot};
use crate::{Object, Param, Passing, Sel, Value};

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

    // Borrowing the values mutably again, for the guard, would end the slots' borrows.
    let values = ptr::from_mut(values);
    let mut slots = ArrayVec::<Slot, MAX_ARGS>::new();
    // SAFETY: it was just a reference.
    for (value, &param) in iter::zip(unsafe { &*values }, params) {
        let (ty, raw) = (value.ty(), value.as_erased().raw());
        let pointee = match param.passing() {
            _ if ty == param.ty() => raw,
            // SAFETY: a value holds its type.
            Passing::Shared => unsafe { ty.view(raw, param.ty()) }?,
            _ => return None,
        };
        slots.push(Slot::new(param, Some(pointee)));
    }

    // SAFETY: the guard runs once the call is over, when nothing else uses the values.
    let guard = Defer(|| release(unsafe { &mut *values }, params));
    let this = receiver.as_ptr().as_ptr().cast();
    // SAFETY: the receiver suits the function, and each slot points to its parameter's type, in a
    // value that stays where it is until the call is over. The function writes its result, whose
    // type is `Send + Sync`.
    let result = unsafe {
        let call = |out| (function.call)(function.context, this, slots.as_ptr(), selector, out);
        Value::wrap(AnyValue::with(result, call))
    };
    // While the result still has an owner, in case a drop panics.
    drop(guard);
    Some(result)
}

/// Drops the values that were lent, and forgets those that the method took, which it does even if
/// it panics. None is left behind if a drop panics.
#[inline]
fn release(values: &mut Values, params: &[Param]) {
    while let Some(mut value) = values.pop() {
        let is_taken = params[values.len()].passing() == Passing::Owned;
        let rest = Defer(|| release(values, params));
        if is_taken {
            let _boxed = value.boxed.take();
            drop(value.into_erased().into_room());
        } else {
            drop(value);
        }
        mem::forget(rest);
    }
}
