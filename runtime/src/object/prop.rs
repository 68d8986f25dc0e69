//! The storage behind a property.

use std::{fmt, ptr};

use super::watch;
use crate::raw::ValueCell;
use crate::{Id, Weak};

/// A field that can be replaced through `&self`, from any thread.
///
/// With `#[property]` above it, the class gets getter and setter messages, which hooks and
/// observers see. The methods here go straight to the storage, like an Objective-C instance
/// variable. They hold no lock while your code runs, so they cannot deadlock. A read and then a
/// write are two steps: for a counter or a list that several threads change, use an atomic or a lock.
///
/// ```
/// use objrt::prelude::*;
///
/// #[objc_class]
/// #[derive(Default)]
/// struct Doc {
///     #[property]
///     title: Prop<String>,
///     #[property(readonly)]
///     revision: Prop<u32>,
///     #[property(weak)]
///     parent: Prop<Weak<Doc>>,
/// }
///
/// let doc = Id::new(Doc::default());
/// doc.set_title("Notes".into());
/// assert_eq!(msg_send![doc, title => String], "Notes");
/// assert!(doc.parent().is_none());
/// ```
pub struct Prop<T>(ValueCell<T>);

const FULL: &str = "a property always has a value";

impl<T: 'static> Prop<T> {
    /// A property that starts as `value`.
    #[inline]
    pub fn new(value: T) -> Self {
        Self(ValueCell::new(Some(value)))
    }

    /// A clone of the value.
    #[inline]
    pub fn get(&self) -> T
    where
        T: Clone,
    {
        self.0.get().expect(FULL)
    }

    /// Replaces the value.
    #[inline]
    pub fn set(&self, value: T) {
        match watch::is_any_active() {
            true => self.set_and_record(value),
            false => self.0.set(Some(value)),
        }
    }

    #[cold]
    fn set_and_record(&self, value: T) {
        match watch::is_active(self.address()) {
            true => watch::record::<T>(self.address(), self.0.exchange(value).expect(FULL)),
            false => self.0.set(Some(value)),
        }
    }

    fn address(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    /// Lends the value to `read` without cloning it. `read` may set the property.
    #[inline]
    pub fn with<R>(&self, read: impl FnOnce(&T) -> R) -> R {
        self.0.with(read).expect(FULL)
    }
}

impl<T: ?Sized + 'static> Prop<Weak<T>> {
    /// The object, unless there is none or it has gone.
    #[inline]
    pub fn upgrade(&self) -> Option<Id<T>> {
        self.with(Weak::upgrade)
    }
}

/// What a weak property's setter stores.
pub fn downgrade<T: ?Sized>(object: Option<Id<T>>) -> Weak<T> {
    object.as_ref().map_or(Weak::new(), Id::downgrade)
}

impl<T: Default + 'static> Default for Prop<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: 'static> From<T> for Prop<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: Clone + 'static> Clone for Prop<T> {
    fn clone(&self) -> Self {
        Self::new(self.get())
    }
}

impl<T: fmt::Debug + 'static> fmt::Debug for Prop<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with(|value| value.fmt(f))
    }
}
