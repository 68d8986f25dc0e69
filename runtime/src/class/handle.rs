//! The public handle to a class, and its place in the graph.

use std::fmt;
use std::ops::Deref;
use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::raw::ClassData;
use crate::sync::Permanent;
use crate::types::name::printable;
use crate::{Object, Protocol, Sel};

/// A class or metaclass. Classes are permanent, so this is a plain, copyable pointer.
///
/// A class is itself an object, the instance of its metaclass, and derefs to [`Object`].
///
/// ```
/// use objrt::prelude::*;
///
/// #[objc_class]
/// struct Person;
///
/// let class = Person::class();
/// assert_eq!(class.superclass(), Some(Object::class()));
/// assert_eq!(class.metaclass().superclass(), Some(Object::class().metaclass()));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Class(Permanent<ClassData>);

impl Class {
    #[inline]
    pub(crate) fn new(data: &'static ClassData) -> Self {
        Self(Permanent::new(data))
    }

    #[inline]
    pub(crate) fn data(self) -> &'static ClassData {
        self.0.get()
    }

    /// The class's name, which its metaclass shares.
    #[inline]
    pub fn name(self) -> &'static str {
        self.data().name
    }

    /// The superclass. A root class has none; a root metaclass's is the root class.
    #[inline]
    pub fn superclass(self) -> Option<Self> {
        self.data().superclass().map(Self::new)
    }

    /// The class of this class object, whose instance methods are this class's class methods.
    #[inline]
    pub fn metaclass(self) -> Self {
        Self::new(self.data().metaclass())
    }

    /// Whether this is a metaclass.
    #[inline]
    pub fn is_metaclass(self) -> bool {
        self.data().is_meta()
    }

    /// Whether this is `other` or descends from it.
    #[inline]
    pub fn is_subclass_of(self, other: Self) -> bool {
        self.data().is_kind_of(other.data())
    }

    /// Whether this class or an ancestor has adopted `protocol`, or one that inherits it.
    #[inline]
    pub fn conforms_to(self, protocol: Protocol) -> bool {
        self.data().conforms_to(protocol)
    }

    /// The class at the top of this one's tree.
    pub(super) fn root(self) -> Self {
        Self::new(self.data().metaclass().metaclass().plain())
    }

    /// `+` for a metaclass and `-` otherwise, as Objective-C writes before a method.
    pub(crate) fn sign(self) -> char {
        if self.is_metaclass() { '+' } else { '-' }
    }
}

impl Deref for Class {
    type Target = Object;

    #[inline]
    fn deref(&self) -> &Object {
        &self.data().object
    }
}

/// By name, then by module path, as in [`Class::all`]. This says nothing of ancestry.
impl Ord for Class {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        let key = |class: &Self| (class.name(), class.module_path(), class.data().index);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Class {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&printable(self.name()))
    }
}

impl fmt::Debug for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.is_metaclass() { "Metaclass" } else { "Class" };
        write!(f, "{kind}({self})")
    }
}

/// Displays as `-[Person greet:]`.
pub(crate) struct MessageName(pub Class, pub Sel);

impl fmt::Display for MessageName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{} {}]", self.0.sign(), self.0, self.1)
    }
}

// No panic leaves a class half changed.
impl UnwindSafe for ClassData {}
impl RefUnwindSafe for ClassData {}
