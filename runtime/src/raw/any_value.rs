//! An owned value of any type, stored in place when it is small.

use std::alloc::{self, Layout};
use std::cell::UnsafeCell;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr;

use super::{AnyRef, Probe, Raw, Type};

/// Memory for one value of a given type. It never drops the value.
#[repr(C, align(16))]
pub(crate) struct Room {
    /// The value, or a pointer to it.
    words: UnsafeCell<Words>,
    ty: Type,
}

type Words = [MaybeUninit<*mut ()>; 3];

const NO_WORDS: Words = [MaybeUninit::uninit(); 3];

pub(super) const fn is_inline(layout: Layout) -> bool {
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

    #[inline(always)]
    fn on_heap(ty: Type) -> Option<Layout> {
        if ty.fits_inline() { None } else { Self::measure(ty) }
    }

    #[cold]
    fn measure(ty: Type) -> Option<Layout> {
        let layout = ty.layout();
        if is_inline(layout) {
            return None;
        }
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
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(layout) = Self::on_heap(self.ty) {
            // SAFETY: `new` allocated this with the same layout, and stored its address.
            unsafe { alloc::dealloc(self.words.get_mut()[0].assume_init().cast(), layout) }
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

    #[inline]
    pub fn borrow(&self) -> AnyRef<'_> {
        // SAFETY: the room holds its type.
        unsafe { AnyRef::new(self.ty(), self.raw()) }
    }

    #[inline]
    pub fn ty(&self) -> Type {
        self.0.ty
    }

    #[inline(always)]
    pub fn is_in_place(&self) -> bool {
        Room::on_heap(self.ty()).is_none()
    }

    /// Valid until the value moves.
    #[inline]
    pub fn raw(&self) -> Raw {
        self.0.raw()
    }

    /// The value as a `T`, if it is one or is an object that can be held as one.
    #[inline(always)]
    pub fn downcast<T: 'static>(self) -> Result<T, Self> {
        if !self.ty().is::<T>() && !self.borrow().moves_into(Type::sized::<T>()) {
            return Err(self);
        }
        // SAFETY: it moves into a `T`, and so is laid out as one; and it is not dropped here.
        Ok(unsafe {
            match const { is_inline(Layout::new::<T>()) } {
                true => ManuallyDrop::new(self).0.words.get().cast::<T>().read(),
                false => self.into_room().as_ptr().cast::<T>().read(),
            }
        })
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

/// An [`AnyValue`] whose type is `Send + Sync`.
pub(crate) struct SyncValue(AnyValue);

// SAFETY: each constructor requires, or checks, that the type is.
unsafe impl Send for SyncValue {}
// SAFETY: as above.
unsafe impl Sync for SyncValue {}

impl SyncValue {
    #[inline]
    pub fn new<T: Send + Sync + 'static>(value: T) -> Self {
        let value = AnyValue::new(value);
        if !value.ty().facts().is_thread_safe() {
            Probe::<T>::learn_thread_safe();
        }
        Self(value)
    }

    /// Gives `value` back unless its type is known to be `Send + Sync`.
    #[inline(always)]
    pub fn checked(value: AnyValue) -> Result<Self, AnyValue> {
        match value.ty().is_thread_safe() {
            true => Ok(Self(value)),
            false => Err(value),
        }
    }

    #[inline]
    pub fn as_any(&self) -> &AnyValue {
        &self.0
    }

    #[inline]
    pub fn into_any(self) -> AnyValue {
        self.0
    }
}

/// # Safety
///
/// `source` points to a `ty`, which the caller gives up, and `out` to other room for one.
#[inline]
pub(crate) unsafe fn move_value(ty: Type, source: *const (), out: *mut ()) {
    let size = ty.layout().size();
    // SAFETY: the caller's promise.
    unsafe { ptr::copy_nonoverlapping(source.cast::<u8>(), out.cast(), size) }
}
