//! The buffer for an invocation's result.

use std::mem::{ManuallyDrop, MaybeUninit};

use super::{Absence, AnyRef, AnyValue, Raw, Storage, move_value};
use crate::{SendError, StandIn, Type};

/// The results that a sender takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Exactly(Type),
    /// Any that is `Send + Sync`, as for a call by name.
    ThreadSafe,
    /// Any that has no lifetimes, as for a call by name on an unsendable object's own thread.
    Static,
    /// Any but a future, whose work would be lost.
    Any,
}

/// Stack space for a result whose type the sender's code does not name.
#[repr(align(16))]
pub(super) struct Scratch(MaybeUninit<[u8; 256]>);

impl Scratch {
    #[inline]
    pub fn new() -> Self {
        Self(MaybeUninit::uninit())
    }
}

/// An invocation's result, once it has one.
///
/// Outside `raw` a reply is unsized, so that two cannot be swapped: each points into its own
/// sender's stack.
pub(crate) struct Reply<Tail: ?Sized = [()]> {
    /// The sender's space for the type that it wants, or a [`Scratch`].
    place: *mut (),
    /// Holds a result that is too large for a `Scratch`.
    heap: Option<Box<Storage>>,
    wanted: Wanted,
    /// The type of the result, if there is one.
    held: Option<Type>,
    _tail: Tail,
}

pub(super) type SizedReply = Reply<[(); 0]>;

impl SizedReply {
    /// # Safety
    ///
    /// `place` is space for a `ty`, outlives the reply, and is not otherwise used.
    #[inline]
    pub(super) unsafe fn typed(ty: Type, place: *mut ()) -> Self {
        Self { place, heap: None, wanted: Wanted::Exactly(ty), held: None, _tail: [] }
    }

    /// # Safety
    ///
    /// `scratch` outlives the reply, and is not otherwise used.
    #[inline]
    pub(super) unsafe fn erased(wanted: Wanted, scratch: &mut Scratch) -> Self {
        let place = scratch.0.as_mut_ptr().cast();
        let mut reply = Self { place, heap: None, wanted, held: None, _tail: [] };
        if let Wanted::Exactly(ty) = wanted {
            reply.reserve(ty);
        }
        reply
    }

    /// Changes what the sender takes. Asking for one type drops any result.
    ///
    /// # Safety
    ///
    /// The reply was made by [`Self::erased`].
    pub(super) unsafe fn want(&mut self, wanted: Wanted) {
        if let Wanted::Exactly(ty) = wanted {
            self.clear();
            self.reserve(ty);
        }
        self.wanted = wanted;
    }
}

impl<Tail: ?Sized> Reply<Tail> {
    #[inline]
    pub(super) fn wanted(&self) -> Wanted {
        self.wanted
    }

    /// The type that the sender wants, unless it takes several.
    #[inline]
    pub fn wanted_type(&self) -> Option<Type> {
        match self.wanted {
            Wanted::Exactly(ty) => Some(ty),
            Wanted::ThreadSafe | Wanted::Static | Wanted::Any => None,
        }
    }

    pub fn discards(&self) -> bool {
        self.wanted == Wanted::Any
    }

    /// The type of the result that the sender cannot do without, if there is one.
    #[inline]
    fn required_type(&self) -> Option<Type> {
        self.wanted_type().filter(|ty| !ty.is::<()>())
    }

    /// Whether the sender takes every value of `ty`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn accepts(&self, ty: Type) -> bool {
        match self.wanted {
            Wanted::Exactly(wanted) => ty.widens_to(wanted),
            Wanted::ThreadSafe => ty.is_thread_safe(),
            Wanted::Static => !ty.is_borrowing(),
            Wanted::Any => !ty.is_future(),
        }
    }

    #[inline]
    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }

    /// Whether the sender requires a result, and there is none.
    #[inline]
    pub fn is_missing(&self) -> bool {
        self.held.is_none() && self.required_type().is_some()
    }

    #[inline]
    fn location(&self) -> *mut () {
        self.heap.as_ref().map_or(self.place, |storage| storage.as_ptr())
    }

    /// Makes space for a `ty` in an empty reply whose place is a [`Scratch`].
    #[inline]
    fn reserve(&mut self, ty: Type) {
        let layout = ty.layout();
        let fits = layout.size() <= size_of::<Scratch>() && layout.align() <= align_of::<Scratch>();
        if !fits || self.heap.is_some() {
            self.replace_heap((!fits).then_some(ty));
        }
    }

    #[cold]
    fn replace_heap(&mut self, ty: Option<Type>) {
        self.heap = ty.map(|ty| Box::new(Storage::new(ty)));
    }

    #[inline]
    pub fn get(&self) -> Option<AnyRef<'_>> {
        // SAFETY: the reply holds that type there, and can change only through `&mut self`.
        Some(unsafe { AnyRef::new(self.held?, Raw::new(self.location())) })
    }

    #[inline]
    pub fn clear(&mut self) {
        if self.held.is_some() {
            self.drop_result();
        }
    }

    #[inline(never)]
    fn drop_result(&mut self) {
        if let Some(ty) = self.held.take() {
            // SAFETY: the reply owned a `ty` there.
            unsafe { ty.drop_value(Raw::new(self.location())) }
        }
    }

    /// Replaces the result with what `write` makes.
    ///
    /// # Safety
    ///
    /// If `write` returns, it has written a `ty` that is also a valid value of any wanted type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn fill(&mut self, ty: Type, write: impl FnOnce(*mut ())) {
        self.clear();
        let held = self.wanted_type().unwrap_or_else(|| {
            self.reserve(ty);
            ty
        });
        write(self.location());
        self.held = Some(held);
    }

    /// Like [`Self::fill`], with nothing to drop or to make room for.
    ///
    /// # Safety
    ///
    /// The reply is empty. It was made for a `ty`, or takes any result and `ty` is `()`. If `write`
    /// returns, it has written a `ty`.
    #[inline(always)]
    pub unsafe fn fill_in_place(&mut self, ty: Type, write: impl FnOnce(*mut ())) {
        write(self.place);
        self.held = Some(ty);
    }

    /// Takes the result, unless it has lifetimes.
    #[inline]
    pub fn take(&mut self) -> Option<AnyValue> {
        self.held.filter(|ty| !ty.is_borrowing())?;
        self.take_for_send()
    }

    /// Takes a result that may have lifetimes, and so must not outlive them.
    #[inline]
    pub(super) fn take_for_send(&mut self) -> Option<AnyValue> {
        let ty = self.held.take()?;
        // SAFETY: the reply owned a `ty` there, and no longer does.
        Some(unsafe { AnyValue::read(ty, self.location()) })
    }

    /// Takes the result, if it moves into a `T`.
    #[inline]
    pub fn take_as<T: 'static>(&mut self) -> Option<T> {
        let result = self.get()?;
        (result.ty().is::<T>() || result.moves_into(Type::sized::<T>())).then_some(())?;
        self.held = None;
        // SAFETY: the reply owned the result there, and no longer does.
        Some(unsafe { self.location().cast::<T>().read() })
    }

    /// Fails with the type of a value that the sender does not take.
    #[inline]
    pub fn set<T: 'static>(&mut self, value: T) -> Result<(), Type> {
        let ty = match self.wanted_type() {
            Some(wanted) if wanted.is::<T>() => wanted,
            wanted => {
                let value = AnyRef::of(&value);
                let fits =
                    self.accepts(value.ty()) || wanted.is_some_and(|ty| value.moves_into(ty));
                fits.then_some(value.ty()).ok_or(value.ty())?
            }
        };
        // SAFETY: a `T` is what the reply wants, or this value moves into that.
        unsafe { self.fill(ty, |out| out.cast::<T>().write(value)) };
        Ok(())
    }

    /// Fails with the type of a value that the sender does not take.
    pub fn set_erased(&mut self, value: AnyValue) -> Result<(), Type> {
        let ty = self.accepts(value.ty()).then_some(value.ty()).ok_or(value.ty())?;
        // SAFETY: the reply accepts a `ty`, which moves out of its storage.
        unsafe { self.fill(ty, |out| move_value(ty, value.into_storage().as_ptr(), out)) };
        Ok(())
    }

    /// Fails with the wanted type, if that is not known to have a `Default`.
    #[inline]
    pub fn set_default(&mut self) -> Result<(), Type> {
        let Some(ty) = self.required_type() else {
            self.clear();
            return Ok(());
        };
        self.clear();
        // SAFETY: the location is space for the wanted type.
        self.held = unsafe { ty.write_default(self.location()) }.then_some(ty);
        self.held.map(drop).ok_or(ty)
    }

    /// Returns whether there is a stand-in. Any earlier result is dropped either way.
    #[inline]
    pub fn set_stand_in(&mut self, allowed: StandIn, cause: impl FnOnce() -> SendError) -> bool {
        self.clear();
        let Some(ty) = self.required_type() else { return true };
        // SAFETY: the location is space for the wanted type.
        self.held = unsafe { ty.write_stand_in(allowed, cause, self.location()) }.then_some(ty);
        self.is_held()
    }

    /// Gives `error` back unless the wanted type can be made from one.
    pub fn set_error(&mut self, error: SendError) -> Result<(), SendError> {
        let Some(ty) = self.wanted_type() else { return Err(error) };
        let output = ty.future().map_or(ty, |future| future.output);
        if !matches!(output.absence(), Some(Absence::Error(_))) {
            return Err(error);
        }
        self.set_stand_in(StandIn::Absence, || error);
        Ok(())
    }

    /// Sets `Err(error)`, or a future of that. Returns false unless that is the wanted type.
    pub fn set_err<E: Send + 'static>(&mut self, error: E) -> bool {
        let Some(ty) = self.wanted_type() else { return false };
        let output = ty.future().map_or(ty, |future| future.output);
        let Some(result) = output.as_result().filter(|own| own.error.is::<E>()) else {
            return false;
        };
        let write = move |out| {
            let mut error = ManuallyDrop::new(error);
            // SAFETY: the result's error is an `E`, which moves into it; `out` is room for a result.
            unsafe { (result.write_error)((&raw mut *error).cast(), out) }
        };
        // SAFETY: the reply wants a `ty`, which is the result or a future of it.
        unsafe {
            self.fill(ty, |out| match ty.future() {
                Some(future) => future.write_ready(write, out),
                None => write(out),
            });
        }
        true
    }
}

impl<Tail: ?Sized> Drop for Reply<Tail> {
    #[inline]
    fn drop(&mut self) {
        self.clear();
    }
}
