//! The static description of a compiled class, which `#[objc_class]` emits.

#![allow(missing_docs, reason = "public only for the macros")]

use std::alloc::Layout;
use std::panic::Location;
use std::{fmt, iter, mem, ptr};

use super::{Block, ClassData, MethodDescriptor, Probe, allocation};
use crate::sync::AtomicRef;
use crate::{ClassType, Field, Id, Object, Property};

/// Whether a class starts a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    No,
    WithFields,
    /// With no fields, its instance methods can also run on class objects.
    Fieldless,
}

/// What the struct's attribute knows of the class `T`. None of it is trusted.
#[derive(Debug)]
pub struct ClassSpec<T: 'static> {
    pub name: &'static str,
    pub module: &'static str,
    pub doc: &'static str,
    pub location: &'static Location<'static>,
    pub fields: &'static [Field],
    pub properties: &'static [Property],
    /// The accessors of the properties, and the plain `impl` block.
    pub blocks: [Option<&'static Block>; 2],
    pub dealloc: Option<fn(&T)>,
    pub constructor: Option<&'static MethodDescriptor>,
    pub default: fn() -> Option<Id<Object>>,
}

pub struct ClassDescriptor {
    /// The realized class, once every `#[load]` has run.
    pub(crate) published: AtomicRef<ClassData>,
    pub(crate) built: AtomicRef<ClassData>,
    pub(crate) name: &'static str,
    pub(crate) module: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) location: &'static Location<'static>,
    pub(crate) fields: &'static [Field],
    pub(crate) properties: &'static [Property],
    pub(crate) blocks: [Option<&'static Block>; 2],
    pub(crate) constructor: Option<&'static MethodDescriptor>,
    pub(crate) default: fn() -> Option<Id<Object>>,
    pub(crate) learn: fn(),
    base: fn() -> &'static Self,
    pub(crate) depth: usize,
    pub(crate) root: Root,
    pub(crate) unsendable: bool,
    /// Of the whole allocation, header included.
    pub(crate) layout: Layout,
    pub(crate) dealloc: Option<unsafe fn(*const ())>,
    pub(crate) drop: Option<unsafe fn(*mut ())>,
}

impl ClassDescriptor {
    pub const fn new<T: ClassType>(spec: ClassSpec<T>) -> Self {
        unsafe fn drop<T>(value: *mut ()) {
            // SAFETY: the caller owns the `T`.
            unsafe { value.cast::<T>().drop_in_place() }
        }
        Self {
            published: AtomicRef::new(None),
            built: AtomicRef::new(None),
            name: spec.name,
            module: spec.module,
            doc: spec.doc,
            location: spec.location,
            fields: spec.fields,
            properties: spec.properties,
            blocks: spec.blocks,
            constructor: spec.constructor,
            default: spec.default,
            learn: Probe::<T>::learn_object,
            base: T::Base::descriptor,
            depth: T::DEPTH,
            root: match T::ROOT {
                // Padding counts as a field: a class object is not aligned for it.
                Root::Fieldless if size_of::<T>() > size_of::<Object>() => Root::WithFields,
                root => root,
            },
            unsendable: T::UNSENDABLE,
            layout: allocation::layout_of::<T>(),
            // SAFETY: `&T` is ABI-compatible with a thin pointer.
            dealloc: unsafe {
                mem::transmute::<Option<fn(&T)>, Option<unsafe fn(*const ())>>(spec.dealloc)
            },
            drop: match mem::needs_drop::<T>() {
                true => Some(drop::<T>),
                false => None,
            },
        }
    }

    /// The class of the `base` field, which only `Object` lacks.
    pub(crate) fn base(&self) -> Option<&'static Self> {
        (self.depth > 0).then(self.base)
    }

    pub(crate) fn superclass(&self) -> Option<&'static Self> {
        self.base().filter(|_| self.root == Root::No)
    }

    /// This class, its base, and so on down to `Object`.
    pub(crate) fn bases(&'static self) -> impl Iterator<Item = &'static Self> {
        iter::successors(Some(self), |class| class.base())
    }

    pub(crate) fn starts_with(&'static self, other: &Self) -> bool {
        self.bases().any(|base| base.is(other))
    }

    #[inline]
    pub(crate) fn is(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }

    pub(crate) fn address(&self) -> usize {
        ptr::from_ref(self).addr()
    }
}

impl fmt::Debug for ClassDescriptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{}", self.module, self.name)
    }
}

/// Places what a `#[constructor]` returned.
pub fn construct<T: ClassType>(value: T) -> Id<Object> {
    Id::new(value).into_object()
}

impl<T: ClassType + Default> Probe<T> {
    pub fn default_instance() -> Option<Id<Object>> {
        Some(construct(T::default()))
    }
}
