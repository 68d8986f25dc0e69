//! An object's identity and class, and the standard traits of [`Object`], [`Id`] and [`Weak`].

use std::hash::{Hash, Hasher};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::{fmt, ptr};

use crate::send::describe::Format;
use crate::types::stand_in::count_default_object;
use crate::{Class, ClassType, Id, Object, Weak};

/// Gives every object `obj.class()`.
///
/// It is a trait so that `Object::class()` can mean what `Person::class()` does.
///
/// ```
/// # use objrt::prelude::*;
/// assert_eq!(Id::new(Object::new()).class(), Object::class());
/// ```
pub trait HasClass {
    /// The object's class; for a class object, its metaclass. Hooks do not change it.
    ///
    /// # Panics
    ///
    /// If the value [is not placed](Object::is_placed).
    fn class(&self) -> Class;
}

impl HasClass for Object {
    #[inline]
    #[track_caller]
    fn class(&self) -> Class {
        self.expect_placed("ask for the class of");
        self.isa().visible()
    }
}

impl Object {
    /// The root class.
    #[inline]
    pub fn class() -> Class {
        <Self as ClassType>::class()
    }

    /// Whether the two are the same object.
    #[inline]
    pub fn is_same_object(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Default for Object {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

/// A clone is a new root, yet to be placed, so that a class can derive `Clone`. To share an
/// object, [`retain`](crate::ClassType::retain) it.
impl Clone for Object {
    #[inline]
    fn clone(&self) -> Self {
        Self::new()
    }
}

impl<T: ?Sized> UnwindSafe for Id<T> {}
impl<T: ?Sized> RefUnwindSafe for Id<T> {}

impl<T: ?Sized> AsRef<Object> for Id<T> {
    #[inline]
    fn as_ref(&self) -> &Object {
        self.object()
    }
}

impl<T: ClassType + Default> Default for Id<T> {
    fn default() -> Self {
        count_default_object();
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
        Format::Debug.write(self.object(), f)
    }
}

impl<T: ?Sized> fmt::Display for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Format::Display.write(self.object(), f)
    }
}

impl<T: ?Sized> fmt::Pointer for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Pointer::fmt(&ptr::from_ref(self.object()), f)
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
