//! The conversions that a `Value` undergoes to fit a type. None of them loses anything.
//!
//! A number becomes another type of number, nil becomes `None`, and a value goes into or comes out
//! of `Some`.

#![allow(unsafe_code)]

use super::any_value::{AnyValue, Room, move_value};
use super::facts::Probe;
use super::slot::Raw;
use super::ty::Type;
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

    /// The value at `value`, less any `Some` around it, or `None` if it is nil.
    ///
    /// # Safety
    ///
    /// `value` points to a value of this type.
    pub(crate) unsafe fn present(self, value: Raw) -> Option<(Self, Raw)> {
        match self.as_option() {
            // SAFETY: the caller's promise.
            Some(option) => Some((option.payload, unsafe { (option.peek)(value) }?)),
            None => (!self.is::<()>()).then_some((self, value)),
        }
    }

    /// The value at `value` as a `wanted`. Whatever it owns is then in both places, and the caller
    /// forgets one of them.
    ///
    /// # Safety
    ///
    /// `value` points to a value of this type.
    pub(crate) unsafe fn convert(self, value: Raw, wanted: Self) -> Option<Room> {
        // SAFETY: each branch fills the room with a `wanted`, from a value of the type it names.
        unsafe {
            let filled = |write: &dyn Fn(*mut ())| Some(AnyValue::with(wanted, write).into_room());
            if self.moves_into(value, wanted) {
                return filled(&|out| move_value(wanted, value.get(), out));
            }
            if wanted.is_number()
                && let Some(number) = self.read_number(value)
            {
                return wanted.make_number(number).map(AnyValue::into_room);
            }
            match (self.present(value), wanted.as_option()) {
                (None, Some(option)) => filled(&|out| (option.write)(None, out)),
                (Some(_), Some(option)) => {
                    let payload = self.convert(value, option.payload)?;
                    filled(&|out| (option.write)(Some(payload.raw()), out))
                }
                (Some((ty, payload)), None) if ty != self => ty.convert(payload, wanted),
                _ => None,
            }
        }
    }
}

impl AnyValue {
    pub fn can_be_seen_as(&self, wanted: Type) -> bool {
        // SAFETY: `self` holds its type.
        unsafe { self.ty().view(self.raw(), wanted) }.is_some()
    }

    /// The value as a `wanted`, or back as it was.
    #[inline]
    pub fn convert(self, wanted: Type) -> Result<Self, Self> {
        if self.ty() == wanted {
            return Ok(self);
        }
        // SAFETY: `self` holds its type, and is forgotten if the room takes over from it.
        unsafe {
            let Some(room) = self.ty().convert(self.raw(), wanted) else { return Err(self) };
            drop(self.into_room());
            Ok(Self::read(wanted, room.as_ptr()))
        }
    }
}
