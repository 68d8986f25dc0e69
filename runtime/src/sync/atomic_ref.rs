//! An atomic `Option<&'static T>`.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ptr;

use super::atomic::{AtomicPtr, Ordering};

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
