//! An atomic `Option<&'static T>`.

use std::marker::PhantomData;
use std::ptr;

use crate::sync::atomic::{AtomicPtr, Ordering};

/// Stores release and loads acquire, so a reader sees the referent whole.
#[derive(Debug)]
#[repr(transparent)]
pub(crate) struct AtomicRef<T: 'static>(AtomicPtr<T>, PhantomData<&'static T>);

impl<T> AtomicRef<T> {
    pub const fn new(value: Option<&'static T>) -> Self {
        Self(AtomicPtr::new(to_ptr(value)), PhantomData)
    }

    #[inline]
    pub fn get(&self) -> Option<&'static T> {
        // SAFETY: only null and `&'static T` are ever stored.
        unsafe { self.0.load(Ordering::Acquire).as_ref() }
    }

    #[inline]
    pub fn set(&self, value: Option<&'static T>) {
        self.0.store(to_ptr(value), Ordering::Release);
    }
}

#[inline]
const fn to_ptr<T>(value: Option<&'static T>) -> *mut T {
    match value {
        Some(value) => ptr::from_ref(value).cast_mut(),
        None => ptr::null_mut(),
    }
}

/// An atomic `&'static T`.
#[derive(Debug)]
#[repr(transparent)]
pub(crate) struct FilledRef<T: 'static>(AtomicRef<T>);

impl<T> FilledRef<T> {
    pub const fn new(value: &'static T) -> Self {
        Self(AtomicRef::new(Some(value)))
    }

    #[inline]
    pub fn get(&self) -> &'static T {
        // SAFETY: only `Some` is ever stored.
        unsafe { self.0.get().unwrap_unchecked() }
    }

    #[inline]
    pub fn set(&self, value: &'static T) {
        self.0.set(Some(value));
    }
}
