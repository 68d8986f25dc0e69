//! A reference that stands for the identity of something that is never freed.

use std::hash::{Hash, Hasher};
use std::ptr::NonNull;

/// A `&'static T` that is compared and hashed by address. It holds a pointer, because clippy warns
/// of a map whose keys refer to anything atomic, and would warn users.
#[repr(transparent)]
pub(crate) struct Permanent<T: 'static>(NonNull<T>);

// SAFETY: it is a shared reference.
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
        // SAFETY: it was made from one.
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
