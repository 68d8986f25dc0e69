//! Strong and weak references. Each owns one count of an object that has the fields of its `T`.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::NonNull;

use super::heap::{self, Header};
use super::{ClassType, Object, ProtocolType, Referent, Shares, Upcast, as_object};

/// A strong reference to an object: one pointer, counted atomically. Objective-C's `id`.
///
/// `T` is a class, or `dyn P` for a protocol. An `Id` derefs to `T` and never gives out `&mut T`,
/// so fields that change are atomics, locks or [`Prop`](crate::Prop)s. `==`, `Hash`, `Debug` and
/// `Display` send `isEqual:`, `hash` and `description`. If the object conforms to a protocol with the
/// supertrait `Debug` or `Display`, it is formatted by its class's own impl of that trait instead.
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
// too, or else every cast, every send and the last release check the thread.
unsafe impl<T: ?Sized + Shares<Fields: Send + Sync>> Send for Id<T> {}
// SAFETY: as above.
unsafe impl<T: ?Sized + Shares<Fields: Send + Sync>> Sync for Id<T> {}

impl<T: ClassType> Id<T> {
    /// Places `value` on the heap, where it becomes an object that can receive messages, and runs
    /// its classes' `#[init]` fns, ancestors first.
    ///
    /// # Panics
    ///
    /// If an `#[init]` fn does. The new reference is then released as any other is.
    #[inline]
    pub fn new(value: T) -> Self {
        let this = Self::place(value);
        if const { !T::__HAS_INIT } {
            return this;
        }
        // SAFETY: `set_up` gives back the same object.
        unsafe { this.into_object().set_up().cast() }
    }

    /// Like [`Self::new`], but leaves the `#[init]` fns to the caller.
    #[inline]
    pub(crate) fn place(value: T) -> Self {
        // SAFETY: the new object is a `T`, with one count.
        unsafe { Self::from_raw(heap::place(value)) }
    }

    #[inline]
    #[track_caller]
    pub(super) fn from_ref(value: &T) -> Self {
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
        Self::downgrade_quietly(this)
    }

    /// Like [`Self::downgrade`], but initializes nothing.
    #[inline]
    pub(crate) fn downgrade_quietly(this: &Self) -> Weak<T> {
        this.header().counts.retain_weak();
        Weak { object: Some(this.object), referent: PhantomData }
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
        unsafe { heap::release(self.object) }
    }
}

/// A reference that does not keep its object alive. [`Id::downgrade`] makes one.
///
/// ```
/// # use objrt::prelude::*;
/// let object = Id::new(Object::new());
/// let weak = Id::downgrade(&object);
/// assert!(weak.upgrade().is_some());
/// drop(object);
/// assert!(weak.upgrade().is_none());
/// ```
pub struct Weak<T: ?Sized> {
    object: Option<NonNull<Object>>,
    referent: PhantomData<Id<T>>,
}

// SAFETY: a `Weak` gives access to nothing but an `Id<T>`.
unsafe impl<T: ?Sized + Shares<Fields: Send + Sync>> Send for Weak<T> {}
// SAFETY: as above.
unsafe impl<T: ?Sized + Shares<Fields: Send + Sync>> Sync for Weak<T> {}

impl<T: ?Sized> Weak<T> {
    /// A reference to nothing.
    pub const fn new() -> Self {
        Self { object: None, referent: PhantomData }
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
            unsafe { heap::release_weak(object) }
        }
    }
}
