//! The references that C owns. Class objects are not counted, so C need not release one.

#![allow(unsafe_code)]

use std::mem;
use std::ptr::NonNull;

use crate::{ClassType, Id, Object};

/// C's `id`.
pub(super) type RawId = Option<NonNull<Object>>;

/// # Safety
///
/// `object` is nil, or stays alive for `'a`.
#[inline]
pub(super) unsafe fn borrow<'a>(object: RawId) -> Option<&'a Object> {
    // SAFETY: the caller's promise.
    object.map(|object| unsafe { object.as_ref() })
}

/// Hands C a reference that it must release.
#[inline]
pub(super) fn give<T: ?Sized>(id: Id<T>) -> NonNull<Object> {
    let object = id.object().as_ptr();
    if id.object().as_class().is_none() {
        mem::forget(id);
    }
    object
}

/// Gives C one more reference to `object`, unless that is being dropped.
#[inline]
pub(super) fn retain(object: &Object) -> RawId {
    object.is_placed().then(|| give(object.retain()))
}

/// # Safety
///
/// C gives up a reference to `object`, unless that is nil or a class.
pub(super) unsafe fn release(object: RawId) {
    // SAFETY: the reference keeps the object alive, and is then dropped.
    unsafe {
        let counted = borrow(object).filter(|own| own.is_placed() && own.as_class().is_none());
        drop(counted.map(|object| Id::<Object>::from_raw(object.as_ptr())));
    }
}
