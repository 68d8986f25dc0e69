//! What every object starts with, and what lies just before it.
//!
//! ```text
//! | padding | counts | side | isa | superclass's fields | subclass's fields |
//!           └─── Header ────┴ Object
//! ```
//!
//! A reference to a class's fields has no right to the header or to a subclass's fields. Placing
//! an object therefore exposes its allocation's provenance, and [`Object::as_ptr`] takes it up.

use crate::class::hooks::object::ObjectHooks;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::{BLANK, ClassData};
use crate::object::associated::Associations;
use crate::object::counts::Counts;
use crate::sync::{FilledRef, ThreadId};

/// The root class, and the first field of every object. Objective-C's `NSObject`.
///
/// A value of any class is inert until [`Id::new`](crate::Id::new) places it: before that it cannot
/// be retained or downcast, and a message to it is an error.
///
/// `Debug` and `Display` print the object's [`description`](Self::description).
#[repr(C)]
pub struct Object {
    isa: FilledRef<ClassData>,
}

#[repr(C)]
pub(crate) struct Header {
    pub(crate) counts: Counts,
    /// Null or a boxed [`SideData`]. Once the value is dropped, the class's descriptor, from which
    /// the last weak reference learns the allocation's layout.
    pub(crate) side: AtomicPtr<()>,
}

/// What few objects need.
#[derive(Default)]
pub(crate) struct SideData {
    /// The thread that an object of an unsendable class belongs to.
    pub owner: Option<ThreadId>,
    pub hooks: OnceLock<Arc<ObjectHooks>>,
    pub associations: Associations,
    /// During the `dealloc` message, how many classes of the lineage are yet to run their hooks.
    pub due_hooks: AtomicUsize,
}

impl Header {
    #[inline]
    pub(crate) fn new(owner: Option<ThreadId>) -> Self {
        let side = match owner {
            None => ptr::null_mut(),
            Some(_) => Box::into_raw(Box::new(SideData { owner, ..SideData::default() })),
        };
        Self { counts: Counts::new(), side: AtomicPtr::new(side.cast()) }
    }

    /// # Safety
    ///
    /// `object` points into a live allocation that placed it, with that allocation's provenance.
    #[inline]
    pub(crate) unsafe fn of<'a>(object: NonNull<Object>) -> &'a Self {
        // SAFETY: every placed object has its header just before it.
        unsafe { object.cast::<Self>().sub(1).as_ref() }
    }
}

impl Object {
    /// A root that is yet to be placed: the `base` of a class with no other superclass.
    #[inline]
    pub const fn new() -> Self {
        Self { isa: FilledRef::new(&BLANK) }
    }

    /// The class that answers this object's messages, which may be a hidden one.
    #[inline]
    pub(crate) fn isa(&self) -> &'static ClassData {
        self.isa.get()
    }

    /// # Safety
    ///
    /// `class` is blank and nothing else refers to the object; or the object is placed, and has
    /// the fields that `class` expects.
    #[inline]
    pub(crate) unsafe fn set_isa(&self, class: &'static ClassData) {
        self.isa.set(class);
    }

    /// Whether [`Id::new`](crate::Id::new) has placed this value, and it is not yet being dropped.
    #[inline]
    pub fn is_placed(&self) -> bool {
        !ptr::eq(self.isa(), &BLANK)
    }

    /// A pointer that, if the object is placed, may reach its whole allocation.
    #[inline]
    pub(crate) fn as_ptr(&self) -> NonNull<Self> {
        NonNull::with_exposed_provenance(NonNull::from(self).addr())
    }

    /// The object as a method's code takes it, which may be as a subclass.
    #[inline]
    pub(crate) fn as_this(&self) -> *const () {
        self.as_ptr().as_ptr().cast()
    }

    #[inline]
    pub(crate) fn header(&self) -> Option<&Header> {
        // SAFETY: only placed objects have a class, and this one lives as long as `self`.
        self.is_placed().then(|| unsafe { Header::of(self.as_ptr()) })
    }

    #[inline]
    pub(crate) fn side(&self) -> Option<&SideData> {
        let side = self.header()?.side.load(Ordering::Acquire);
        // SAFETY: while the object has a class, this is null or a `SideData` that it owns.
        unsafe { side.cast::<SideData>().as_ref() }
    }

    /// Like [`Self::side`], but makes one for a placed object that has none.
    pub(crate) fn make_side(&self) -> Option<&SideData> {
        if self.side().is_none() {
            let slot = &self.header()?.side;
            let new = Box::into_raw(Box::<SideData>::default());
            let (success, failure) = (Ordering::Release, Ordering::Acquire);
            if (slot.compare_exchange(ptr::null_mut(), new.cast(), success, failure)).is_err() {
                // SAFETY: another thread was first, so this box was never shared.
                drop(unsafe { Box::from_raw(new) });
            }
        }
        self.side()
    }

    /// Whether this thread may use the fields of the object's unsendable classes.
    #[inline]
    pub(crate) fn is_on_own_thread(&self) -> bool {
        let owner = self.side().and_then(|side| side.owner);
        owner.is_none_or(|owner| owner == ThreadId::current())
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
