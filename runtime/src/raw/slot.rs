//! One argument of a message, with its type erased.

use std::mem::MaybeUninit;
use std::ptr;

use super::Type;
use crate::types::shape::{Param, Passing};

/// The most arguments that a message can have.
pub const MAX_ARGS: usize = 12;

/// A pointer, thin or wide, with its type erased.
#[derive(Clone, Copy, Debug)]
pub struct Raw(MaybeUninit<[*const (); 2]>);

impl Raw {
    pub(crate) const DANGLING: Self = Self(MaybeUninit::uninit());

    #[inline]
    pub(crate) fn new<T: ?Sized>(pointer: *const T) -> Self {
        const { assert!(size_of::<*const T>() <= size_of::<Self>()) };
        let mut raw = Self::DANGLING;
        // SAFETY: there is room, and all pointers have the same alignment.
        unsafe { raw.0.as_mut_ptr().cast::<*const T>().write(pointer) };
        raw
    }

    /// # Safety
    ///
    /// This was made from a pointer to `T`, or both that type and `T` are sized.
    #[inline]
    pub(crate) unsafe fn get<T: ?Sized>(self) -> *mut T {
        // SAFETY: `new` wrote a pointer of the same representation.
        unsafe { self.0.as_ptr().cast::<*mut T>().read() }
    }

    /// # Safety
    ///
    /// `place` points to a reference to a `pointee`.
    pub(crate) unsafe fn read_pointer(place: Self, pointee: Type) -> Self {
        let words = if pointee.is_thin() { 1 } else { 2 };
        let mut raw = Self::DANGLING;
        // SAFETY: the reference is that many words.
        unsafe { ptr::copy(place.get::<*const ()>(), raw.0.as_mut_ptr().cast(), words) };
        raw
    }

    /// # Safety
    ///
    /// This points to a `T` that may be borrowed for `'a`.
    #[inline]
    pub(crate) unsafe fn as_ref<'a, T: ?Sized>(self) -> &'a T {
        // SAFETY: the caller's promise.
        unsafe { &*self.get::<T>() }
    }
}

/// One argument of an erased call.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// Points to a `ty`, whether the argument is that value or a reference to it.
    pub(crate) pointee: Raw,
    pub(crate) ty: Type,
    pub(crate) passing: Passing,
    pub(crate) state: SlotState,
    /// An owned value with no declared mode, which may therefore fill a borrowed parameter.
    pub(crate) lendable: bool,
    /// It came as a `Value`, and so may be converted to fit its parameter.
    pub(crate) converts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SlotState {
    Set,
    /// The `None` of an `Option<&T>`.
    Nil,
    /// The value was owned, and has been moved out.
    Moved,
}

impl Slot {
    #[inline]
    pub(crate) fn new(param: Param, pointee: Option<Raw>) -> Self {
        Self {
            pointee: pointee.unwrap_or(Raw::DANGLING),
            ty: param.ty(),
            passing: param.passing(),
            state: pointee.map_or(SlotState::Nil, |_| SlotState::Set),
            lendable: false,
            converts: false,
        }
    }

    /// A slot that owns the `ty` at `value`, and can lend it.
    #[inline]
    pub(crate) fn lendable(ty: Type, value: Raw) -> Self {
        Self { lendable: true, ..Self::new(Param::new(Passing::Owned, ty), Some(value)) }
    }

    #[inline]
    pub(crate) fn param(&self) -> Param {
        Param::new(self.passing, self.ty)
    }
}
