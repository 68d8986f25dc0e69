//! The descriptions of a class's fields and properties.

use super::block::doc_text;
use crate::encoding::Encoding;
use crate::raw::{AnyRef, AnyValue, Exchange};
use crate::{Id, Sel, Type, Weak};

/// A field of a compiled class. Objective-C's `Ivar`.
///
/// ```
/// # use objrt::prelude::*;
/// #[objc_class]
/// struct Dial {
///     level: u8,
/// }
///
/// assert!(Dial::class().field("level").unwrap().ty().is::<u8>());
/// ```
#[derive(Debug)]
pub struct Field {
    name: &'static str,
    ty: fn() -> Type,
    offset: usize,
    doc: &'static str,
}

impl Field {
    #[doc(hidden)]
    pub const fn new<T: 'static>(name: &'static str, offset: usize, doc: &'static str) -> Self {
        let ty = Type::of::<T>;
        Self { name, ty, offset, doc }
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its type.
    pub fn ty(&self) -> Type {
        (self.ty)()
    }

    /// Its distance in bytes from the start of the object.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Its doc comment, which may be empty.
    pub fn doc(&self) -> String {
        doc_text(self.doc)
    }
}

/// A `#[property]` of a compiled class.
///
/// ```
/// # use objrt::prelude::*;
/// #[objc_class]
/// struct Dial {
///     #[property]
///     level: Prop<u8>,
/// }
///
/// assert_eq!(Dial::class().property("level").unwrap().setter(), Some(sel!(set_level:)));
/// ```
#[derive(Debug)]
pub struct Property {
    name: &'static str,
    setter: Option<&'static str>,
    ty: fn() -> Type,
    /// Present if the property is weak.
    upgrade: Option<fn(&Exchange) -> Option<Exchange>>,
    /// These two make and read a change of the property, for code that cannot name its type.
    pub(crate) pair: fn([AnyValue; 2]) -> Option<Exchange>,
    pub(crate) lend: fn(&Exchange) -> Option<[AnyRef<'_>; 2]>,
    doc: &'static str,
}

impl Property {
    #[doc(hidden)]
    pub const fn new<T: 'static>(
        name: &'static str,
        setter: Option<&'static str>,
        doc: &'static str,
    ) -> Self {
        let ty = Type::of::<T>;
        Self {
            name,
            setter,
            ty,
            upgrade: None,
            pair: |[old, new]| {
                Some(Exchange::new::<T>([old.downcast().ok()?, new.downcast().ok()?]))
            },
            lend: |change| change.get::<T>().map(|[old, new]| [AnyRef::of(old), AnyRef::of(new)]),
            doc,
        }
    }

    #[doc(hidden)]
    pub const fn weak<T: ?Sized + 'static>(
        name: &'static str,
        setter: Option<&'static str>,
        doc: &'static str,
    ) -> Self {
        let upgrade = |weak: &Exchange| Some(Exchange::new(weak.get()?.map(Weak::<T>::upgrade)));
        Self { upgrade: Some(upgrade), ..Self::new::<Option<Id<T>>>(name, setter, doc) }
    }

    /// For a weak property, turns what its `Prop` holds into what its getter gives.
    pub(crate) fn upgrade(&self) -> Option<fn(&Exchange) -> Option<Exchange>> {
        self.upgrade
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The type that its getter gives and its setter takes.
    pub fn ty(&self) -> Type {
        (self.ty)()
    }

    /// The selector that reads it.
    pub fn getter(&self) -> Sel {
        Sel::from_static(self.name)
    }

    /// The selector that sets it, unless it is read-only.
    pub fn setter(&self) -> Option<Sel> {
        self.setter.map(Sel::from_static)
    }

    /// Its Objective-C attribute string, such as `T@,R,W`: its type's encoding, `R` if it is
    /// read-only, `W` if it is weak or `&` if it retains an object, and `S` with its setter.
    pub fn attributes(&self) -> String {
        let encoding = self.ty().encoding();
        let ownership = match self.is_weak() {
            true => Some("W"),
            false => (encoding == Encoding::Object).then_some("&"),
        };
        let attributes = [
            Some(format!("T{encoding}")),
            self.setter.is_none().then(|| "R".into()),
            ownership.map(String::from),
            self.setter.map(|setter| format!("S{setter}")),
        ];
        attributes.into_iter().flatten().collect::<Vec<_>>().join(",")
    }

    /// Whether it refers to its object without keeping that alive.
    pub fn is_weak(&self) -> bool {
        self.upgrade.is_some()
    }

    /// Its doc comment, which may be empty.
    pub fn doc(&self) -> String {
        doc_text(self.doc)
    }
}
