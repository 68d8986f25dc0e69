//! The four ways in which a parameter is passed, as types.

use std::marker::PhantomData;

use super::{Raw, Slot, SlotState, Type};
use crate::types::shape::{Param, Passing};

pub(crate) mod sealed {
    pub trait Sealed {}
}

/// How one parameter is passed. A mode is `'static` even where its values are borrowed.
pub trait Mode: sealed::Sealed + Copy + 'static {
    /// The parameter's Rust type.
    type Value<'a>;

    #[doc(hidden)]
    const PASSING: Passing;

    #[doc(hidden)]
    fn param() -> Param;

    /// # Safety
    ///
    /// `value` is valid for reads and writes.
    #[doc(hidden)]
    unsafe fn pointee(value: *mut Self::Value<'_>) -> Option<Raw>;

    /// # Safety
    ///
    /// `slot` fits this parameter, and what it holds may be moved out or borrowed for `'a`.
    #[doc(hidden)]
    unsafe fn read<'a>(slot: &Slot) -> Self::Value<'a>;
}

macro_rules! mode {
    (
        $(#[$doc:meta])*
        $name:ident<T $(: ?$sized:ident)?>: $value:ty = $passing:ident, $ty:ident,
        |$place:ident| $pointee:expr,
        |$slot:ident| $read:expr
    ) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name<T $(: ?$sized)?>(pub(crate) PhantomData<fn(&T) -> &T>);

        impl<T $(: ?$sized)?> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T $(: ?$sized)?> Copy for $name<T> {}

        impl<T $(: ?$sized)?> sealed::Sealed for $name<T> {}

        impl<T: 'static $(+ ?$sized)?> Mode for $name<T> {
            type Value<'a> = $value;

            const PASSING: Passing = Passing::$passing;

            fn param() -> Param {
                Param::new(Self::PASSING, Type::$ty::<T>())
            }

            #[inline]
            #[allow(unused_unsafe)]
            unsafe fn pointee($place: *mut Self::Value<'_>) -> Option<Raw> {
                // SAFETY: the caller says that the place holds a value.
                unsafe { $pointee }
            }

            #[inline]
            unsafe fn read<'a>($slot: &Slot) -> Self::Value<'a> {
                // SAFETY: the caller says that the slot points to a `T`, held in this mode.
                unsafe { $read }
            }
        }
    };
}

mode! {
    /// A parameter of type `T`.
    Own<T>: T = Owned, sized,
    |place| Some(Raw::new(place)),
    |slot| slot.pointee.get::<T>().read()
}

mode! {
    /// A parameter of type `&T`.
    Ref<T: ?Sized>: &'a T = Shared, of,
    |place| Some(Raw::new::<T>(*place)),
    |slot| slot.pointee.as_ref()
}

mode! {
    /// A parameter of type `&mut T`.
    Mut<T: ?Sized>: &'a mut T = Mutable, of,
    |place| Some(Raw::new::<T>(&raw mut **place)),
    |slot| &mut *slot.pointee.get()
}

mode! {
    /// A parameter of type `Option<&T>`.
    Opt<T: ?Sized>: Option<&'a T> = Optional, of,
    |place| (*place).map(|value| Raw::new::<T>(value)),
    |slot| (slot.state == SlotState::Set).then(|| slot.pointee.as_ref())
}
