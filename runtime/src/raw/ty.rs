//! Rust types, as the runtime sees them.

use std::alloc::Layout;
use std::any::{self, TypeId};
use std::{fmt, mem};

use super::{Facts, Raw};
use crate::sync::{Interner, Permanent};
use crate::types::encoding::Encoding;

/// A Rust type that appears in a message. It displays without module paths.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(Permanent<TypeData>);

struct TypeData {
    id: TypeId,
    /// The id of `&'static T`.
    reference_id: TypeId,
    name: &'static str,
    drop: Option<unsafe fn(Raw)>,
    is_thin: bool,
    facts: Facts,
}

/// What tells a type from others of the same representation.
pub(crate) struct Identity {
    id: TypeId,
    reference_id: TypeId,
    name: &'static str,
}

impl Identity {
    #[inline]
    pub fn of<T: 'static>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            reference_id: TypeId::of::<&T>(),
            name: any::type_name::<T>(),
        }
    }
}

static TYPES: Interner<TypeData> = Interner::new();

impl Type {
    /// The type `T`.
    #[inline]
    pub fn of<T: ?Sized + 'static>() -> Self {
        unsafe fn drop_value<T: ?Sized>(value: Raw) {
            // SAFETY: `Type::drop_value` passes on its caller's promise.
            unsafe { value.get::<T>().drop_in_place() }
        }
        Self::intern(TypeId::of::<T>(), || TypeData {
            id: TypeId::of::<T>(),
            reference_id: TypeId::of::<&T>(),
            name: any::type_name::<T>(),
            drop: mem::needs_drop::<T>().then_some(drop_value::<T>),
            is_thin: size_of::<&T>() == size_of::<&()>(),
            facts: Facts::default(),
        })
    }

    // Not generic, so that each type adds little code to the user's crate.
    fn intern(id: TypeId, make: fn() -> TypeData) -> Self {
        Self(Permanent::new(TYPES.intern(id, |data| data.id == id, make)))
    }

    /// The type `T`, of which the runtime will hold values.
    #[inline]
    pub(crate) fn sized<T: 'static>() -> Self {
        let ty = Self::of::<T>();
        ty.facts().set_layout(Layout::new::<T>());
        ty
    }

    /// Another type, which shares this one's code and so adds none to the user's crate.
    ///
    /// # Safety
    ///
    /// Both types are laid out, dropped, cloned and printed alike, whatever their values.
    pub(crate) unsafe fn twin(self, Identity { id, reference_id, name }: Identity) -> Self {
        let make = || TypeData { id, reference_id, name, facts: Facts::default(), ..*self.0.get() };
        let twin = Self(Permanent::new(TYPES.intern(id, |data| data.id == id, make)));
        let (from, to) = (self.facts(), twin.facts());
        to.set_layout(from.layout());
        _ = from.clone.get().map(|&clone| to.clone.set(clone));
        _ = from.debug.get().map(|&debug| to.debug.set(debug));
        twin
    }

    /// Whether this is `T`.
    #[inline]
    pub fn is<T: ?Sized + 'static>(self) -> bool {
        self.0.get().id == TypeId::of::<T>()
    }

    /// The compiler's name for the type, with module paths.
    pub fn full_name(self) -> &'static str {
        self.0.get().name
    }

    /// The type's Objective-C encoding: `@` for objects, and `?` if C has no such type.
    pub fn encoding(self) -> Encoding {
        match self.known(|facts| &facts.encoding) {
            Some(shape) => shape().into_encoding(),
            None => Encoding::Unknown,
        }
    }

    /// The encoding of a pointer to the type, which is `void *` if C has no such type.
    pub(crate) fn pointer_encoding(self, constant: bool) -> Encoding {
        match self.known(|facts| &facts.encoding) {
            Some(shape) => shape().behind_pointer(constant, |pointee| pointee.into_encoding()),
            None => Encoding::pointer_to(Encoding::Void, constant),
        }
    }

    /// Whether this is `&'static T` for the given `T`.
    pub(crate) fn is_static_reference_to(self, pointee: Self) -> bool {
        self.0.get().id == pointee.0.get().reference_id
    }

    /// Whether this is known to be `Send + Sync`.
    #[inline]
    pub(crate) fn is_thread_safe(self) -> bool {
        self.facts().thread_safe.get().is_some() || self.finds_thread_safe()
    }

    #[cold]
    fn finds_thread_safe(self) -> bool {
        self.known(|facts| &facts.thread_safe).is_some()
    }

    /// Whether a pointer to this type is one word.
    pub(crate) fn is_thin(self) -> bool {
        self.0.get().is_thin
    }

    #[inline]
    pub(crate) fn facts(self) -> &'static Facts {
        &self.0.get().facts
    }

    /// # Safety
    ///
    /// `value` points to a value of this type, which the caller owns and does not use again.
    #[inline]
    pub(crate) unsafe fn drop_value(self, value: Raw) {
        if let Some(drop) = self.0.get().drop {
            // SAFETY: `drop` was made for this type.
            unsafe { drop(value) }
        }
    }
}

/// The alternate form, `{:#}`, keeps the module paths.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // An owned reference is a `'static` one, which the compiler's name leaves out.
        let name = match self.0.get().name.strip_prefix('&') {
            Some(pointee) => &format!("&'static {pointee}"),
            None => self.0.get().name,
        };
        match f.alternate() {
            true => f.write_str(name),
            false => f.write_str(&without_paths(name)),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Turns `alloc::vec::Vec<app::Item>` into `Vec<Item>`.
pub(crate) fn without_paths(name: &str) -> String {
    let in_segment = |c| unicode_ident::is_xid_continue(c) || matches!(c, '{' | '}');
    let mut pieces: Vec<&str> = name.split("::").collect();
    if let [paths @ .., _last] = &mut pieces[..] {
        for piece in paths {
            *piece = piece.trim_end_matches(in_segment);
        }
    }
    pieces.concat()
}
