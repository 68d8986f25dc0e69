//! The storage behind a property.

use std::hash::{Hash, Hasher};
use std::{fmt, ptr};

use super::watch;
use crate::raw::ValueCell;
use crate::{Id, Weak};

/// A field that can be replaced through `&self`, from any thread.
///
/// With `#[property]` above it, the class gets getter and setter messages, which hooks and
/// observers see. The methods here go straight to the storage, like an Objective-C instance
/// variable. A `get` and then a `set` are two steps, between which another thread can write: to
/// change a counter or a list in one step, use [`update`](Self::update).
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

    /// A clone of the value. This may wait for an [`update`](Self::update).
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
            true => watch::record::<T>(self.address(), self.0.exchange(value)),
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

    /// Reads and writes the value in one atomic step, and returns what `change` does. Updates of one
    /// property take turns, so none is lost.
    ///
    /// Usually `change` works in place, and readers on other threads wait for it. In three cases it
    /// works on a clone, and readers get the old value meanwhile:
    ///
    /// - somebody is reading already;
    /// - observers need the old value;
    /// - the value is an `Id`, an `Option<Id>`, or of a type with nothing to drop.
    ///
    /// A [`set`](Self::set) that comes while `change` runs, from any thread, counts as the later
    /// write. It waits only if observers need the old value, which makes it a read too. If `change`
    /// panics, the property keeps the value as `change` left it.
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// let names = Prop::new(vec!["Ann"]);
    /// let count = names.update(|names| {
    ///     names.push("Bo");
    ///     names.len()
    /// });
    /// assert_eq!((count, names.get()), (2, vec!["Ann", "Bo"]));
    /// ```
    ///
    /// # Panics
    ///
    /// A read or an update panics in place of waiting for an update that is waiting for it. So
    /// `change` must not update this property, nor read it if it may be working in place. If two
    /// threads nest the updates of two properties in opposite orders, one may panic, and the other
    /// then goes on. Other waits are not seen: as under a lock, `change` must not block on a thread
    /// that needs this property.
    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> R
    where
        T: Clone,
    {
        let record: &dyn Fn(_) = &|write| watch::record::<T>(self.address(), write);
        self.0.update(change, watch::is_active(self.address()).then_some(record)).expect(FULL)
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

impl<T: PartialEq + 'static> PartialEq for Prop<T> {
    fn eq(&self, other: &Self) -> bool {
        self.with(|value| other.with(|other| value == other))
    }
}

impl<T: Eq + 'static> Eq for Prop<T> {}

impl<T: Hash + 'static> Hash for Prop<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.with(|value| value.hash(state));
    }
}

impl<T: fmt::Debug + 'static> fmt::Debug for Prop<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with(|value| value.fmt(f))
    }
}
