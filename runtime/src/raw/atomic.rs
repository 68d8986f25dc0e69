//! References to values that are never freed: atomic ones, and one that is compared by address.
//!
//! # Protocol
//!
//! A **writer** stores a `&'static T` with release, and a **reader** loads it with acquire. So the
//! reader sees the referent whole, and may keep the reference after another has replaced it.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ptr::{self, NonNull};

use crate::sync::atomic::{AtomicPtr, Ordering};

/// An atomic `Option<&'static T>`.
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

    /// A debug build makes no call here but the load, since every send reads an `isa`.
    #[inline(always)]
    pub fn get(&self) -> &'static T {
        // SAFETY: only `Some` is ever stored.
        unsafe { &*self.0.0.load(Ordering::Acquire) }
    }

    #[inline]
    pub fn set(&self, value: &'static T) {
        self.0.set(Some(value));
    }
}

/// A `&'static T` that is compared and hashed by address. It holds a pointer, because clippy warns
/// of a map whose keys refer to anything atomic, and would warn users.
#[repr(transparent)]
pub(crate) struct Permanent<T: 'static>(NonNull<T>);

// SAFETY: a `Permanent` is a shared reference.
unsafe impl<T: Sync> Send for Permanent<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Permanent<T> {}

impl<T> Permanent<T> {
    #[inline(always)]
    pub const fn new(value: &'static T) -> Self {
        Self(NonNull::from_ref(value))
    }

    #[inline(always)]
    pub const fn get(self) -> &'static T {
        // SAFETY: `new` made the pointer from a `&'static T`.
        unsafe { self.0.as_ref() }
    }
}

impl<T> Clone for Permanent<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Permanent<T> {}

impl<T> PartialEq for Permanent<T> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Permanent<T> {}

impl<T> Hash for Permanent<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}
