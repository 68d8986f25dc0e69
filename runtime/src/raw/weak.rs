//! The weak reference.

use std::fmt;
use std::marker::PhantomData;
use std::ptr::NonNull;

use super::{Header, Shares, allocation};
use crate::{Id, Object};

/// A reference that does not keep its object alive. [`Id::downgrade`] makes one.
pub struct Weak<T: ?Sized> {
    object: Option<NonNull<Object>>,
    referent: PhantomData<Id<T>>,
}

// SAFETY: it gives access to nothing but an `Id<T>`.
unsafe impl<T: ?Sized + Shares<Fields: Send + Sync>> Send for Weak<T> {}
// SAFETY: as above.
unsafe impl<T: ?Sized + Shares<Fields: Send + Sync>> Sync for Weak<T> {}

impl<T: ?Sized> Weak<T> {
    /// A reference to nothing.
    pub const fn new() -> Self {
        Self { object: None, referent: PhantomData }
    }

    /// # Safety
    ///
    /// The caller gives up a weak count of `object`, which this thread may use as a `T`.
    #[inline]
    pub(crate) unsafe fn from_raw(object: NonNull<Object>) -> Self {
        Self { object: Some(object), referent: PhantomData }
    }

    #[inline]
    fn header(&self) -> Option<&Header> {
        // SAFETY: the count keeps the header alive.
        self.object.map(|object| unsafe { Header::of(object) })
    }

    /// A strong reference, unless the object's last one has gone.
    #[inline]
    #[must_use]
    pub fn upgrade(&self) -> Option<Id<T>> {
        let object = self.object?;
        // SAFETY: the closure runs only with a count just taken.
        (self.header()?.counts.try_retain()).then(|| unsafe { Id::from_raw(object) })
    }

    /// Whether the two refer to the same object, or both to none.
    pub fn ptr_eq(&self, other: &Self) -> bool {
        self.object == other.object
    }
}

impl<T: ?Sized> Clone for Weak<T> {
    #[inline]
    fn clone(&self) -> Self {
        if let Some(header) = self.header() {
            header.counts.retain_weak();
        }
        Self { ..*self }
    }
}

impl<T: ?Sized> Drop for Weak<T> {
    #[inline]
    fn drop(&mut self) {
        if let Some(object) = self.object {
            // SAFETY: this reference's count goes with it.
            unsafe { allocation::release_weak(object) }
        }
    }
}

impl<T: ?Sized> Default for Weak<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: ?Sized> fmt::Debug for Weak<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(Weak)")
    }
}
