//! A borrowed value of any type.

use std::fmt;
use std::marker::PhantomData;

use super::{AnyValue, Raw, Type};

/// `&'a T`, for a `T` that is known only at run time.
#[derive(Clone, Copy)]
pub(crate) struct AnyRef<'a> {
    ty: Type,
    raw: Raw,
    borrow: PhantomData<&'a ()>,
}

impl<'a> AnyRef<'a> {
    /// # Safety
    ///
    /// `raw` points to a `ty` that may be borrowed for `'a`.
    #[inline]
    pub unsafe fn new(ty: Type, raw: Raw) -> Self {
        Self { ty, raw, borrow: PhantomData }
    }

    #[inline]
    pub fn of<T: 'static>(value: &'a T) -> Self {
        // SAFETY: it is a reference.
        unsafe { Self::new(Type::sized::<T>(), Raw::new(value)) }
    }

    #[inline]
    pub fn ty(self) -> Type {
        self.ty
    }

    #[inline]
    pub fn raw(self) -> Raw {
        self.raw
    }

    /// The value, if it is exactly a `T`.
    #[inline]
    pub fn get<T: ?Sized + 'static>(self) -> Option<&'a T> {
        // SAFETY: just checked.
        self.ty.is::<T>().then(|| unsafe { self.raw.as_ref() })
    }

    /// The value, if it can be [viewed](Self::view) as a `T`.
    #[inline]
    pub fn downcast<T: ?Sized + 'static>(self) -> Option<&'a T> {
        self.get().or_else(|| self.view(Type::of::<T>())?.get())
    }

    /// The value as a `wanted`: an object as another class, or an owner as what it lends.
    pub fn view(self, wanted: Type) -> Option<Self> {
        if self.ty == wanted {
            return Some(self);
        }
        // SAFETY: each branch reads the value as the type that it has just found it to be.
        unsafe {
            let raw = if self.ty.is_static_reference_to(wanted) {
                Raw::read_pointer(self.raw, wanted)
            } else if let Some(owner) = wanted.owner()
                && owner.ty == self.ty
            {
                (owner.borrow)(self.raw)
            } else {
                return self.view_object(wanted);
            };
            Some(Self::new(wanted, raw))
        }
    }

    /// A clone, if the type is known to be `Clone`.
    #[inline]
    pub fn try_clone(self) -> Option<AnyValue> {
        let clone = self.ty.clone_fn()?;
        // SAFETY: `clone` was made for this type.
        Some(unsafe { AnyValue::with(self.ty, |out| clone(self.raw, out)) })
    }

    /// What would own the value: an `Id` for an object, a `String` for a `str`.
    pub fn to_owner(self) -> Option<AnyValue> {
        if self.ty.is_class() {
            return self.retain();
        }
        let owner = self.ty.owner()?;
        let to_owned = self.ty.to_owned_fn()?;
        // SAFETY: `to_owned` was made for this type, and writes its owner.
        Some(unsafe { AnyValue::with(owner.ty, |out| to_owned(self.raw, out)) })
    }
}

/// Prints the value if its type is known to be `Debug`, and the type's name if not.
impl fmt::Debug for AnyRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ty.debug_fn() {
            // SAFETY: `debug` was made for this type.
            Some(debug) => unsafe { debug(self.raw, f) },
            None => write!(f, "<{}>", self.ty),
        }
    }
}
