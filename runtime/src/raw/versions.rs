//! How the descriptors that several builds of a plugin have for one class or protocol stand for one.
//!
//! The first build's descriptor is the **original**. It alone is compared and put in lineages, and
//! every later one leads to it. The original leads to the **latest**, whose code runs.
//!
//! Without the feature `plugins`, this takes no room, and each descriptor is both.

#[cfg(feature = "plugins")]
use super::AtomicRef;

#[derive(Debug)]
pub(crate) struct Versions<T: 'static> {
    #[cfg(feature = "plugins")]
    original: AtomicRef<T>,
    #[cfg(feature = "plugins")]
    latest: AtomicRef<T>,
    #[cfg(not(feature = "plugins"))]
    only: std::marker::PhantomData<fn() -> T>,
}

#[cfg(feature = "plugins")]
impl<T> Versions<T> {
    pub const fn new() -> Self {
        Self { original: AtomicRef::new(None), latest: AtomicRef::new(None) }
    }

    #[inline(always)]
    pub fn original(&self) -> Option<&'static T> {
        self.original.get()
    }

    /// Present from the moment that a plugin has brought the original.
    #[inline(always)]
    pub fn latest(&self) -> Option<&'static T> {
        self.latest.get()
    }

    pub fn set_original(&self, original: &'static T) {
        self.original.set(Some(original));
    }

    pub fn set_latest(&self, latest: &'static T) {
        self.latest.set(Some(latest));
    }
}

#[cfg(not(feature = "plugins"))]
impl<T> Versions<T> {
    pub const fn new() -> Self {
        Self { only: std::marker::PhantomData }
    }

    #[inline(always)]
    pub fn original(&self) -> Option<&'static T> {
        None
    }

    #[inline(always)]
    pub fn latest(&self) -> Option<&'static T> {
        None
    }
}

impl super::ClassDescriptor {
    /// The descriptor that stands for this one's class.
    #[inline(always)]
    pub fn original(&'static self) -> &'static Self {
        self.versions.original().unwrap_or(self)
    }

    /// Of an original, the descriptor that has the class's present code and documentation.
    #[inline(always)]
    pub(crate) fn latest(&self) -> &Self {
        self.versions.latest().unwrap_or(self)
    }

    /// Whether a later build may give the class code that it lacks now.
    pub(crate) fn is_replaceable(&self) -> bool {
        self.versions.latest().is_some()
    }

    /// Makes this a descriptor of the class of `original`.
    ///
    /// # Safety
    ///
    /// The two types have the same fields, ancestors and sendability, and this descriptor has been
    /// used for nothing yet.
    #[cfg(feature = "plugins")]
    pub(crate) unsafe fn succeed(&self, original: &'static Self) {
        self.versions.set_original(original);
    }

    #[cfg(feature = "plugins")]
    pub(crate) fn make_latest(&'static self) {
        self.original().versions.set_latest(self);
    }
}

/// Changes whenever a plugin changes what a class declares or inherits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Revision(#[cfg(feature = "plugins")] usize);

impl super::ClassData {
    #[inline(always)]
    pub(crate) fn revision(&self) -> Revision {
        Revision(
            #[cfg(feature = "plugins")]
            self.revision.load(std::sync::atomic::Ordering::Acquire),
        )
    }
}
