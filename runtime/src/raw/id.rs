//! The strong reference.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::ptr::NonNull;

use super::{Header, Referent, Shares, Upcast, allocation, as_object};
use crate::class::protocol::ProtocolType;
use crate::{ClassType, Object, Weak};

/// A strong reference to an object: one pointer, counted atomically. Objective-C's `id`.
///
/// `T` is a class, or `dyn P` for a protocol. An `Id` derefs to `T` and never gives out `&mut T`,
/// so fields that change are atomics, locks or [`Prop`](crate::Prop)s. `==`, `Hash`, `Debug` and
/// `Display` send `isEqual:`, `hash` and `description`.
///
/// ```
/// use objrt::prelude::*;
///
/// #[objc_class]
/// #[derive(Default)]
/// struct Person;
///
/// let object: Id<Object> = Id::new(Person::default()).upcast();
/// assert!(object.downcast::<Person>().is_ok());
/// ```
#[repr(transparent)]
pub struct Id<T: ?Sized> {
    object: NonNull<Object>,
    referent: PhantomData<*const T>,
}

// SAFETY: an `Id` shares the fields of `T`, like an `Arc`. A subclass's fields are `Send + Sync`
// too, or else the way to them, and the last release, check the thread.
unsafe impl<T: ?Sized + Shares<Fields: Send + Sync>> Send for Id<T> {}
// SAFETY: as above.
unsafe impl<T: ?Sized + Shares<Fields: Send + Sync>> Sync for Id<T> {}

impl<T: ?Sized> UnwindSafe for Id<T> {}
impl<T: ?Sized> RefUnwindSafe for Id<T> {}

impl<T: ClassType> Id<T> {
    /// Places `value` on the heap, where it becomes an object that can receive messages.
    #[inline]
    pub fn new(value: T) -> Self {
        // SAFETY: the new object is a `T`, with one count.
        unsafe { Self::from_raw(allocation::place(value)) }
    }

    #[inline]
    #[track_caller]
    pub(crate) fn from_ref(value: &T) -> Self {
        let object = as_object(value);
        object.expect_placed("retain");
        // SAFETY: the object is placed and alive, and is a `T`.
        unsafe {
            Header::of(object.as_ptr()).counts.retain();
            Self::from_raw(object.as_ptr())
        }
    }
}

impl<T: ?Sized> Id<T> {
    /// # Safety
    ///
    /// The caller gives up a strong count of `object`, which this thread may use as a `T`.
    #[inline]
    pub(crate) unsafe fn from_raw(object: NonNull<Object>) -> Self {
        Self { object, referent: PhantomData }
    }

    /// # Safety
    ///
    /// This thread may use the object as a `U`.
    #[inline]
    unsafe fn cast<U: ?Sized>(self) -> Id<U> {
        // SAFETY: the count moves to the new reference.
        unsafe { Id::from_raw(ManuallyDrop::new(self).object) }
    }

    #[inline]
    pub(crate) fn object(&self) -> &Object {
        // SAFETY: the count keeps the object alive.
        unsafe { self.object.as_ref() }
    }

    #[inline]
    fn header(&self) -> &Header {
        // SAFETY: the count keeps the object alive.
        unsafe { Header::of(self.object) }
    }

    /// The same object, as a superclass or as a protocol that `T` implements.
    #[inline]
    #[must_use]
    pub fn upcast<U: ?Sized + Upcast<T>>(self) -> Id<U> {
        // SAFETY: by `Upcast`.
        unsafe { self.cast() }
    }

    #[inline]
    pub(crate) fn into_object(self) -> Id<Object> {
        // SAFETY: every object is an `Object`.
        unsafe { self.cast() }
    }

    /// The same object as a `U`, if it is of that class or conforms to that protocol.
    ///
    /// # Errors
    ///
    /// Gives `self` back if it is not, or if `U` is `unsendable` and this is another thread.
    #[inline]
    pub fn downcast<U: ?Sized + Referent>(self) -> Result<Id<U>, Self> {
        match U::includes(self.object()) {
            // SAFETY: just checked.
            true => Ok(unsafe { self.cast() }),
            false => Err(self),
        }
    }

    /// The same object behind a protocol, whether or not it conforms: the way to use a proxy.
    ///
    /// This is safe because every call through a protocol is a message, checked when it is sent.
    #[inline]
    #[must_use]
    pub fn assume_protocol<P: ?Sized + ProtocolType>(self) -> Id<P> {
        // SAFETY: a protocol can view any object.
        unsafe { self.cast() }
    }

    /// A weak reference to the object. As in Objective-C, this initializes its class.
    #[inline]
    #[must_use]
    pub fn downgrade(this: &Self) -> Weak<T> {
        this.object().isa().ensure_initialized();
        this.header().counts.retain_weak();
        // SAFETY: the count was just taken.
        unsafe { Weak::from_raw(this.object) }
    }

    /// Whether the two are the same object.
    #[inline]
    pub fn ptr_eq<U: ?Sized>(this: &Self, other: &Id<U>) -> bool {
        this.object == other.object
    }

    /// The number of strong references to the object, at this moment.
    pub fn strong_count(this: &Self) -> usize {
        this.header().counts.strong()
    }
}

impl<T: ?Sized + Referent> Deref for Id<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the object is alive, and this thread may use it as a `T`.
        unsafe { &*T::view(self.object.as_ptr()) }
    }
}

impl<T: ?Sized> AsRef<Object> for Id<T> {
    #[inline]
    fn as_ref(&self) -> &Object {
        self.object()
    }
}

impl<T: ?Sized> Clone for Id<T> {
    #[inline]
    fn clone(&self) -> Self {
        self.header().counts.retain();
        // SAFETY: the count was just taken.
        unsafe { Self::from_raw(self.object) }
    }
}

impl<T: ?Sized> Drop for Id<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this reference's count goes with it.
        unsafe { allocation::release(self.object) }
    }
}

impl<T: ClassType + Default> Default for Id<T> {
    fn default() -> Self {
        crate::types::stand_in::count_default_object();
        Self::new(T::default())
    }
}

impl<T: ?Sized, U: ?Sized> PartialEq<Id<U>> for Id<T> {
    #[track_caller]
    fn eq(&self, other: &Id<U>) -> bool {
        self.object().is_equal(other.object())
    }
}

impl<T: ?Sized> Eq for Id<T> {}

impl<T: ?Sized> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.object().hash());
    }
}

impl<T: ?Sized> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.object(), f)
    }
}

impl<T: ?Sized> fmt::Display for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.object(), f)
    }
}

impl<T: ?Sized> fmt::Pointer for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Pointer::fmt(&self.object, f)
    }
}
