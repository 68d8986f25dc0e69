//! The short way for `perform` and `replay`: a cached method that takes the values as they are
//! needs no invocation.

#![allow(unsafe_code)]

use std::{iter, mem, ptr};

use arrayvec::ArrayVec;

use crate::raw::{AnyValue, Function, MAX_ARGS, Slot};
use crate::sync::Defer;
use crate::{Object, Param, Passing, Sel, Value};

pub(super) type Values = ArrayVec<Value, MAX_ARGS>;

/// The cached method, if it takes `arg_count` arguments and nothing needs logging or refusing.
#[inline(always)]
fn plain_method(receiver: &Object, selector: Sel, arg_count: usize) -> Option<&'static Function> {
    let function = receiver.isa().cached_function(selector)?;
    function.shape.result.facts().is_thread_safe().then_some(())?;
    let is_plain = function.shape.params.len() == arg_count && function.suits(receiver);
    is_plain.then_some(function)
}

/// A slot for `param` that points into `value`, unless that needs converting.
#[inline(always)]
fn slot(value: &Value, param: Param) -> Option<Slot> {
    let value = value.as_erased().borrow();
    let pointee = match param.passing() {
        _ if value.ty() == param.ty() => value.raw(),
        Passing::Shared => value.view(param.ty())?.raw(),
        _ => return None,
    };
    Some(Slot::new(param, Some(pointee)))
}

/// # Safety
///
/// `function` is the receiver's [`plain_method`], and may take or borrow what each slot points to.
#[inline(always)]
unsafe fn call(function: &Function, receiver: &Object, selector: Sel, slots: &[Slot]) -> AnyValue {
    // SAFETY: the function writes its result.
    unsafe {
        let call = |out| function.call(receiver, slots.as_ptr(), selector, out);
        AnyValue::with(function.shape.result, call)
    }
}

/// Calls the method with `args`, if it only copies or shares each one.
#[inline(always)]
pub(super) fn try_replay<'a>(
    receiver: &Object,
    selector: Sel,
    args: impl ExactSizeIterator<Item = (Param, Option<&'a Value>)>,
) -> Option<Value> {
    let function = plain_method(receiver, selector, args.len())?;
    let mut slots = ArrayVec::<Slot, MAX_ARGS>::new();
    for ((sent_as, value), &param) in iter::zip(args, &function.shape.params) {
        let is_only_read = match param.passing() {
            Passing::Owned => param.ty().facts().is_copy(),
            passing => passing == Passing::Shared,
        };
        slots.push(slot(value.filter(|_| sent_as == param && is_only_read)?, param)?);
    }
    // SAFETY: the values outlive the call, which leaves them as they are.
    (slots.len() == function.shape.params.len())
        .then(|| Value::from_checked(unsafe { call(function, receiver, selector, &slots) }))
}

/// Calls the method and empties `values`, unless anything needs converting.
#[inline(always)]
pub(super) fn try_call(receiver: &Object, selector: Sel, values: &mut Values) -> Option<Value> {
    let function = plain_method(receiver, selector, values.len())?;
    let params = &function.shape.params;

    // Borrowing the values mutably again, for the guard, would end the slots' borrows.
    let values = ptr::from_mut(values);
    let mut slots = ArrayVec::<Slot, MAX_ARGS>::new();
    // SAFETY: it was just a reference.
    for (value, &param) in iter::zip(unsafe { &*values }, params) {
        slots.push(slot(value, param)?);
    }

    // SAFETY: the guard runs once the call is over, when nothing else uses the values.
    let guard = Defer(|| release(unsafe { &mut *values }, params));
    // SAFETY: the values stay where they are until the call is over, and the guard then forgets
    // those that it took.
    let result = unsafe { call(function, receiver, selector, &slots) };
    // While the result still has an owner, in case a drop panics.
    drop(guard);
    Some(Value::from_checked(result))
}

/// Drops the values that were lent, and forgets those that the method took, which it does even if
/// it panics. None is left behind if a drop panics.
#[inline(always)]
fn release(values: &mut Values, params: &[Param]) {
    let is_spent = |(value, param): (&Value, &Param)| {
        param.passing() == Passing::Owned
            && value.boxed.get().is_none()
            && value.as_erased().is_in_place()
    };
    match iter::zip(&*values, params).all(is_spent) {
        // SAFETY: it only forgets them.
        true => unsafe { values.set_len(0) },
        false => release_each(values, params),
    }
}

fn release_each(values: &mut Values, params: &[Param]) {
    while let Some(mut value) = values.pop() {
        let is_taken = params[values.len()].passing() == Passing::Owned;
        let rest = Defer(|| release_each(values, params));
        if is_taken {
            let _boxed = value.boxed.take();
            drop(value.into_erased().into_room());
        } else {
            drop(value);
        }
        mem::forget(rest);
    }
}
