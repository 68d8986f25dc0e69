//! An owned value of any type, stored in place when it is small.

#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::cell::UnsafeCell;
use std::fmt;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr;

use super::slot::Raw;
use super::ty::Type;
use crate::sync::unlikely;

/// Memory for one value of a given type. It never drops the value.
#[repr(C, align(16))]
pub(crate) struct Room {
    /// The value, or a pointer to it.
    words: UnsafeCell<Words>,
    ty: Type,
}

type Words = [MaybeUninit<*mut ()>; 3];

const NO_WORDS: Words = [MaybeUninit::uninit(); 3];

const fn is_inline(layout: Layout) -> bool {
    layout.size() <= size_of::<Words>() && layout.align() <= align_of::<Room>()
}

impl Room {
    #[inline]
    pub fn new(ty: Type) -> Self {
        let mut words = NO_WORDS;
        if let Some(layout) = Self::on_heap(ty) {
            // SAFETY: `on_heap` gives no layout of size zero.
            let memory = unsafe { alloc::alloc(layout) };
            if memory.is_null() {
                alloc::handle_alloc_error(layout);
            }
            words[0].write(memory.cast());
        }
        let words = UnsafeCell::new(words);
        Self { words, ty }
    }

    #[inline]
    fn on_heap(ty: Type) -> Option<Layout> {
        let layout = ty.facts().layout();
        if is_inline(layout) {
            return None;
        }
        unlikely();
        Layout::from_size_align(layout.size().max(1), layout.align()).ok()
    }

    /// Valid until the room moves.
    #[inline]
    pub fn as_ptr(&self) -> *mut () {
        let words = self.words.get();
        match Self::on_heap(self.ty) {
            None => words.cast(),
            // SAFETY: `new` stored the allocation's address.
            Some(_) => unsafe { words.cast::<*mut ()>().read() },
        }
    }

    #[inline]
    pub fn raw(&self) -> Raw {
        Raw::new(self.as_ptr())
    }

    #[inline]
    pub fn ty(&self) -> Type {
        self.ty
    }
}

impl Drop for Room {
    #[inline]
    fn drop(&mut self) {
        if let Some(layout) = Self::on_heap(self.ty) {
            // SAFETY: `new` allocated this with the same layout.
            unsafe { alloc::dealloc(self.as_ptr().cast(), layout) }
        }
    }
}

/// A [`Room`] with a value in it.
pub(crate) struct AnyValue(Room);

impl AnyValue {
    #[inline]
    pub fn new<T: 'static>(value: T) -> Self {
        let ty = Type::sized::<T>();
        if !const { is_inline(Layout::new::<T>()) } {
            // SAFETY: the closure writes a `T`.
            return unsafe { Self::with(ty, |out| out.cast::<T>().write(value)) };
        }
        let mut words = NO_WORDS;
        // SAFETY: a `T` fits in the words.
        unsafe { words.as_mut_ptr().cast::<T>().write_unaligned(value) };
        Self(Room { words: UnsafeCell::new(words), ty })
    }

    /// # Safety
    ///
    /// If `write` returns, it has written a `ty` to the address that it was given.
    #[inline(always)]
    pub unsafe fn with(ty: Type, write: impl FnOnce(*mut ())) -> Self {
        let room = Room::new(ty);
        write(room.as_ptr());
        // The words move one by one. A wider load of what was just stored would stall the CPU.
        let room = ManuallyDrop::new(room);
        let first = room.words.get().cast::<MaybeUninit<*mut ()>>();
        // SAFETY: there are three words, and the old room is forgotten.
        let words = unsafe {
            [first.read_volatile(), first.add(1).read_volatile(), first.add(2).read_volatile()]
        };
        Self(Room { words: UnsafeCell::new(words), ty })
    }

    /// # Safety
    ///
    /// `source` points to a `ty`, which the caller gives up.
    #[inline]
    pub unsafe fn read(ty: Type, source: *const ()) -> Self {
        // SAFETY: the closure moves a `ty` in.
        unsafe { Self::with(ty, |out| move_value(ty, source, out)) }
    }

    /// A clone of the `ty` at `source`, if that type is known to be `Clone`.
    ///
    /// # Safety
    ///
    /// `source` points to a `ty`.
    #[inline]
    pub unsafe fn cloned(ty: Type, source: Raw) -> Option<Self> {
        let clone = ty.known(|facts| &facts.clone)?;
        // SAFETY: `clone` was made for `ty`.
        Some(unsafe { Self::with(ty, |out| clone(source, out)) })
    }

    #[inline]
    pub fn try_clone(&self) -> Option<Self> {
        // SAFETY: the room holds its type.
        unsafe { Self::cloned(self.ty(), self.raw()) }
    }

    #[inline]
    pub fn ty(&self) -> Type {
        self.0.ty
    }

    /// Valid until the value moves.
    #[inline]
    pub fn raw(&self) -> Raw {
        self.0.raw()
    }

    /// The value as a `T`, if it is one or is an object that can be held as one.
    #[inline]
    pub fn downcast<T: 'static>(self) -> Result<T, Self> {
        // SAFETY: the room holds its type, which is read only as one that it moves into, once.
        unsafe {
            match self.ty().is::<T>() || self.ty().moves_into(self.raw(), Type::sized::<T>()) {
                true => Ok(self.into_room().as_ptr().cast::<T>().read()),
                false => Err(self),
            }
        }
    }

    /// Gives up the duty to drop the value, but keeps it where it can be read.
    #[inline]
    pub fn into_room(self) -> Room {
        // SAFETY: `self` is forgotten, so the room has one owner.
        unsafe { ptr::read(&ManuallyDrop::new(self).0) }
    }
}

impl Drop for AnyValue {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the room holds its type, and is about to go.
        unsafe { self.ty().drop_value(self.raw()) }
    }
}

impl fmt::Debug for AnyValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: the room holds its type.
        unsafe { debug_value(self.ty(), self.raw(), f) }
    }
}

/// Prints a value if its type is known to be `Debug`, and the type's name if not.
///
/// # Safety
///
/// `value` points to a `ty`.
pub(crate) unsafe fn debug_value(ty: Type, value: Raw, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match ty.known(|facts| &facts.debug) {
        // SAFETY: `debug` was made for `ty`.
        Some(debug) => unsafe { debug(value, f) },
        None => write!(f, "<{ty}>"),
    }
}

/// # Safety
///
/// `source` points to a `ty`, which the caller gives up, and `out` to other room for one.
#[inline]
pub(crate) unsafe fn move_value(ty: Type, source: *const (), out: *mut ()) {
    let size = ty.facts().layout().size();
    // SAFETY: the caller's promise.
    unsafe { ptr::copy_nonoverlapping(source.cast::<u8>(), out.cast(), size) }
}
