//! Values whose types are known only at run time: a pointer to one, a borrowed one, an owned one.

use std::alloc::{self, Layout};
use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::{fmt, ptr};

use super::{PerType, Probe, Type};

/// A pointer, thin or wide, with its type erased.
#[derive(Clone, Copy, Debug)]
pub struct Raw(MaybeUninit<[*const (); 2]>);

impl Raw {
    pub(super) const DANGLING: Self = Self(MaybeUninit::uninit());

    #[inline]
    pub(crate) fn new<T: ?Sized>(pointer: *const T) -> Self {
        const { assert!(size_of::<*const T>() <= size_of::<Self>()) };
        let mut raw = Self::DANGLING;
        // SAFETY: the pointer fits, and all pointers have the same alignment.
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
    unsafe fn read_pointer(place: Self, pointee: Type) -> Self {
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
        // SAFETY: the pointer comes from a `&'a T`.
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

    /// A clone, if the type is known to be `Clone` and has no lifetimes.
    #[inline]
    pub fn try_clone(self) -> Option<AnyValue> {
        if self.ty.is_borrowing() { None } else { self.clone_for_send() }
    }

    /// A clone that may have lifetimes, and so must not outlive the send that the value is in.
    #[inline]
    pub(super) fn clone_for_send(self) -> Option<AnyValue> {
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

/// Memory for one value of a given type, inline if the type is small. It never drops the value.
#[repr(C, align(16))]
pub(crate) struct Storage {
    /// The value, or a pointer to it.
    words: UnsafeCell<Words>,
    ty: Type,
}

type Words = [MaybeUninit<*mut ()>; 3];

const NO_WORDS: Words = [MaybeUninit::uninit(); 3];

pub(super) const fn is_inline(layout: Layout) -> bool {
    layout.size() <= size_of::<Words>() && layout.align() <= align_of::<Storage>()
}

impl Storage {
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

    /// The layout to allocate for a `ty`, or `None` if the type is stored inline.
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

    /// Valid until the storage moves.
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

    /// # Safety
    ///
    /// The storage holds a value of its type, which nothing else will drop.
    #[inline]
    pub(super) unsafe fn assume_init(self) -> AnyValue {
        AnyValue(self)
    }
}

impl Drop for Storage {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(layout) = Self::on_heap(self.ty) {
            // SAFETY: `new` allocated this with the same layout, and stored its address.
            unsafe { alloc::dealloc(self.words.get_mut()[0].assume_init().cast(), layout) }
        }
    }
}

/// An owned value of any type.
pub(crate) struct AnyValue(Storage);

impl AnyValue {
    #[inline]
    pub fn new<T: 'static>(value: T) -> Self {
        // SAFETY: that is the type.
        unsafe { Self::of_type(Type::sized::<T>(), value) }
    }

    /// [`new`](Self::new), without looking up the type, which `ty` must be.
    #[inline]
    pub fn typed<T: 'static>(ty: Type, value: T) -> Self {
        assert!(ty.is::<T>());
        // SAFETY: just checked.
        unsafe { Self::of_type(ty.with_layout(Layout::new::<T>()), value) }
    }

    /// # Safety
    ///
    /// `ty` is `T`, and has its layout.
    #[inline(always)]
    unsafe fn of_type<T: 'static>(ty: Type, value: T) -> Self {
        if !const { is_inline(Layout::new::<T>()) } {
            // SAFETY: the closure writes a `T`.
            return unsafe { Self::with(ty, |out| out.cast::<T>().write(value)) };
        }
        let mut words = NO_WORDS;
        // SAFETY: a `T` fits in the words.
        unsafe { words.as_mut_ptr().cast::<T>().write_unaligned(value) };
        Self(Storage { words: UnsafeCell::new(words), ty })
    }

    /// # Safety
    ///
    /// If `write` returns, it has written a `ty` to the address that it was given.
    #[inline(always)]
    pub unsafe fn with(ty: Type, write: impl FnOnce(*mut ())) -> Self {
        let storage = Storage::new(ty);
        write(storage.as_ptr());
        // The words move one by one. A wider load of what was just stored would stall the CPU.
        let storage = ManuallyDrop::new(storage);
        let first = storage.words.get().cast::<MaybeUninit<*mut ()>>();
        // SAFETY: there are three words, and the old storage is forgotten.
        let words = unsafe {
            [first.read_volatile(), first.add(1).read_volatile(), first.add(2).read_volatile()]
        };
        Self(Storage { words: UnsafeCell::new(words), ty })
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
        // SAFETY: the storage holds its type.
        unsafe { AnyRef::new(self.ty(), self.raw()) }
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
    #[inline(always)]
    pub fn downcast<T: 'static>(self) -> Result<T, Self> {
        if !self.ty().is::<T>() && !self.borrow().moves_into(Type::sized::<T>()) {
            return Err(self);
        }
        // SAFETY: the value moves into a `T`, and so is laid out as one; it is not dropped here.
        Ok(unsafe {
            match const { is_inline(Layout::new::<T>()) } {
                true => ManuallyDrop::new(self).0.words.get().cast::<T>().read(),
                false => self.into_storage().as_ptr().cast::<T>().read(),
            }
        })
    }

    /// Whether dropping the value would do nothing.
    #[inline]
    pub fn is_trivial(&self) -> bool {
        !self.ty().needs_drop() && self.ty().fits_inline()
    }

    /// Gives up the duty to drop the value, but keeps it where it can be read.
    #[inline]
    pub fn into_storage(self) -> Storage {
        // SAFETY: `self` is forgotten, so the storage has one owner.
        unsafe { ptr::read(&ManuallyDrop::new(self).0) }
    }
}

impl Drop for AnyValue {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the storage holds its type, and is about to go.
        unsafe { self.ty().drop_value(self.raw()) }
    }
}

/// An [`AnyValue`] whose type is `Send + Sync`.
pub(crate) struct SyncValue(AnyValue);

// SAFETY: each constructor requires, or checks, that the type is `Send + Sync`.
unsafe impl Send for SyncValue {}
// SAFETY: as above.
unsafe impl Sync for SyncValue {}

impl SyncValue {
    #[inline]
    pub fn new<T: Send + Sync + 'static>(value: T) -> Self {
        /// The types that have been probed. Finding one here is quicker than interning it.
        static PROBED: PerType<Type> = PerType::new();
        let probe: fn() -> Type = || {
            Probe::<T>::learn_thread_safe();
            Type::sized::<T>()
        };
        let ty = *PROBED.get::<T>(probe);
        // A plugin's next build may have given the type another layout, which this checks.
        #[cfg(feature = "plugins")]
        ty.with_layout(Layout::new::<T>());
        // SAFETY: that is the type.
        Self(unsafe { AnyValue::of_type(ty, value) })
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
/// `source` points to a `ty`, which the caller gives up, and `out` to separate space for one.
#[inline]
pub(crate) unsafe fn move_value(ty: Type, source: *const (), out: *mut ()) {
    let size = ty.layout().size();
    // SAFETY: the caller's promise.
    unsafe { ptr::copy_nonoverlapping(source.cast::<u8>(), out.cast(), size) }
}
