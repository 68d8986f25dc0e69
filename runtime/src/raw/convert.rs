//! The conversions that a `Value` undergoes to fit a type. None of them loses anything.
//!
//! A number becomes another type of number, nil becomes `None`, and a value goes into or comes out
//! of `Some`.

use super::{AnyRef, AnyValue, Probe, Raw, Storage, Type, move_value};
use crate::MethodFuture;

/// What the runtime knows of an `Option<T>`.
#[derive(Clone, Copy)]
pub(crate) struct OptionType {
    pub payload: Type,
    peek: unsafe fn(Raw) -> Option<Raw>,
    /// Moves a payload, if there is one, into an option.
    write: unsafe fn(Option<Raw>, *mut ()),
}

#[doc(hidden)]
impl<T: 'static> Probe<Option<T>> {
    pub fn learn_structure() {
        super::learn_none::<T>();
        _ = Type::sized::<Option<T>>().facts().option.set(OptionType {
            payload: Type::sized::<T>(),
            // SAFETY: the caller passes a pointer to an option.
            peek: |option| unsafe { option.as_ref::<Option<T>>() }.as_ref().map(|it| Raw::new(it)),
            // SAFETY: the caller gives up the payload, and passes room for an option.
            write: |payload, out| unsafe {
                out.cast::<Option<T>>().write(payload.map(|payload| payload.get::<T>().read()));
            },
        });
    }
}

#[doc(hidden)]
impl<T: 'static> Probe<MethodFuture<T>> {
    /// The future is `Send`, and nothing can be done through a shared reference to it, so a
    /// `Value` may hold one.
    pub fn learn_structure() {
        _ = Type::of::<MethodFuture<T>>().facts().thread_safe.set(());
    }
}

impl Type {
    fn as_option(self) -> Option<OptionType> {
        self.known(|facts| &facts.option)
    }

    /// This type, less any `Option` around it.
    pub(crate) fn payload(self) -> Self {
        self.as_option().map_or(self, |option| option.payload)
    }
}

impl AnyRef<'_> {
    /// The value, less any `Some` around it, or `None` if it is nil.
    pub fn present(self) -> Option<Self> {
        match self.ty().as_option() {
            // SAFETY: `peek` was made for this type, and points into the value.
            Some(option) => unsafe { Some(Self::new(option.payload, (option.peek)(self.raw())?)) },
            None => (!self.ty().is::<()>()).then_some(self),
        }
    }

    /// The value as a `wanted`. Whatever it owns is then in both places, so the storage is to be read
    /// only if the original is forgotten.
    pub fn convert(self, wanted: Type) -> Option<Storage> {
        if let Some(number) = wanted.is_number().then(|| self.number()).flatten() {
            return wanted.make_number(number).map(AnyValue::into_storage);
        }
        // SAFETY: each branch fills the storage with a `wanted`, from a value of the type it names.
        unsafe {
            let filled =
                |write: &dyn Fn(*mut ())| Some(AnyValue::with(wanted, write).into_storage());
            if self.moves_into(wanted) {
                return filled(&|out| move_value(wanted, self.raw().get(), out));
            }
            match (self.present(), wanted.as_option()) {
                (None, Some(option)) => filled(&|out| (option.write)(None, out)),
                (Some(_), Some(option)) => {
                    let payload = self.convert(option.payload)?;
                    filled(&|out| (option.write)(Some(payload.raw()), out))
                }
                (Some(payload), None) if payload.ty() != self.ty() => payload.convert(wanted),
                _ => None,
            }
        }
    }
}

impl AnyValue {
    /// The value as a `wanted`, or back as it was.
    #[inline]
    pub fn convert(self, wanted: Type) -> Result<Self, Self> {
        if self.ty() == wanted {
            return Ok(self);
        }
        let Some(storage) = self.borrow().convert(wanted) else { return Err(self) };
        drop(self.into_storage());
        // SAFETY: the storage takes over from the original, which has just been forgotten.
        Ok(unsafe { Self::read(wanted, storage.as_ptr()) })
    }
}
