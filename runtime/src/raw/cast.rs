//! Casts between object types. A cast to a class goes by compiled ancestry, never by a message.

use std::ptr::NonNull;

use super::{AnyRef, AnyValue, ClassDescriptor, Raw, Referent};
use crate::{ClassType, Object, Protocol, Type};

/// The objects that a type stands for.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// The objects that have this class's fields.
    Class(&'static ClassDescriptor),
    /// The objects that conform to this protocol.
    Protocol(Protocol),
}

impl Kind {
    /// Whether this thread may treat `object` as one of the kind.
    #[inline]
    pub(crate) fn includes(self, object: &Object) -> bool {
        match self {
            Self::Class(class) => object.has_fields_of(class, class.depth, class.unsendable),
            Self::Protocol(protocol) => object.is_placed() && object.isa().conforms_to(protocol),
        }
    }

    /// Whether every object of this kind is also of the kind `wider`.
    fn is_within(self, wider: Self) -> bool {
        match (self, wider) {
            (Self::Class(class), Self::Class(ancestor)) => class.starts_with(ancestor),
            (Self::Protocol(protocol), Self::Protocol(parent)) => protocol.conforms_to(parent),
            (Self::Protocol(_), Self::Class(class)) => class.depth == 0,
            (Self::Class(_), Self::Protocol(_)) => false,
        }
    }
}

/// How a type holds its object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// `T` itself.
    Bare,
    /// `Id<T>`.
    Strong,
    /// `Option<Id<T>>`.
    Nullable,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ObjectType {
    pub kind: Kind,
    pub form: Form,
}

impl Type {
    /// Whether every value of this type is, bit for bit, a value of `wider`. A class's value is
    /// not one of its superclass's, which has fewer fields.
    #[inline]
    pub(crate) fn widens_to(self, wider: Self) -> bool {
        self == wider || (self.is_object_pointer() && self.starts_with(wider))
    }

    /// Whether this is a class or protocol itself, as `Person` is and `Id<Person>` is not.
    pub(crate) fn is_class(self) -> bool {
        self.as_object().is_some_and(|ty| ty.form == Form::Bare)
    }

    pub(crate) fn is_object_pointer(self) -> bool {
        self.as_object().is_some_and(|ty| ty.form != Form::Bare)
    }

    /// Whether every shared reference to this type is one to `wider`.
    #[inline]
    pub(crate) fn starts_with(self, wider: Self) -> bool {
        self == wider
            || (self.as_object().zip(wider.as_object()))
                .is_some_and(|(from, to)| from.form == to.form && from.kind.is_within(to.kind))
    }
}

impl<'a> AnyRef<'a> {
    /// The object that the value is or holds, if any.
    pub(crate) fn object(self) -> Option<&'a Object> {
        // SAFETY: a class starts with its root, and both other forms are a nullable pointer.
        unsafe {
            match self.ty().as_object()?.form {
                Form::Bare => Some(self.raw().as_ref()),
                _ => Some(self.raw().as_ref::<Option<NonNull<Object>>>().as_ref()?.as_ref()),
            }
        }
    }

    /// A new `Id<Object>` for the object that the value is or holds, if that is placed.
    pub(crate) fn retain(self) -> Option<AnyValue> {
        Some(AnyValue::new(self.object().filter(|object| object.is_placed())?.retain()))
    }

    /// The part of [`view`](Self::view) in which both types are objects.
    pub(crate) fn view_object(self, wanted: Type) -> Option<Self> {
        let (from, to) = self.ty().as_object().zip(wanted.as_object())?;
        let object = self.object();
        let is_wider = from.kind.is_within(to.kind);
        if !is_wider && !object.is_none_or(|object| to.kind.includes(object)) {
            return None;
        }
        let raw = match (from.form, to.form) {
            (Form::Bare, Form::Bare) if is_wider => self.raw(),
            (_, Form::Bare) => Raw::new(object?.as_this()),
            (Form::Bare, _) | (Form::Nullable, Form::Strong) => return None,
            _ => self.raw(),
        };
        // SAFETY: the object is of the wanted kind, and `raw` points to it in the wanted form.
        Some(unsafe { Self::new(wanted, raw) })
    }

    /// Whether the value can be moved, bit for bit, into a `wanted`.
    #[inline]
    pub(crate) fn moves_into(self, wanted: Type) -> bool {
        self.ty() == wanted
            || (self.ty().is_object_pointer()
                && wanted.is_object_pointer()
                && self.view_object(wanted).is_some())
    }
}

impl Object {
    /// Whether this thread may use the fields of `class`. Its depth and sendability are passed
    /// beside it so that they can be constants.
    #[inline]
    pub(super) fn has_fields_of(
        &self,
        class: &ClassDescriptor,
        depth: usize,
        unsendable: bool,
    ) -> bool {
        self.isa().lays_out(class, depth) && (!unsendable || self.is_on_own_thread())
    }

    /// This object as a `T`, if it is of that class or conforms to that protocol.
    ///
    /// An object of an `unsendable` class is of that class only on its own thread.
    #[inline]
    pub fn downcast_ref<T: ?Sized + Referent>(&self) -> Option<&T> {
        // SAFETY: `includes` has found that this thread may use the object as a `T`.
        T::includes(self).then(|| unsafe { &*T::view(self.as_ptr().as_ptr()) })
    }

    /// Like [`Self::downcast_ref`], but any object passes for a protocol, as a proxy must.
    #[inline]
    pub(crate) fn view<T: ?Sized + Referent>(&self) -> Option<&T> {
        match T::kind() {
            Kind::Class(_) => self.downcast_ref(),
            // SAFETY: a protocol can view any object.
            Kind::Protocol(_) => Some(unsafe { &*T::view(self) }),
        }
    }
}
