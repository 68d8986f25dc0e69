//! Where an invocation's result goes.

use std::mem::MaybeUninit;

use super::{Absence, AnyRef, AnyValue, Raw, Room, move_value};
use crate::{SendError, StandIn, Type};

/// Stack room for a result whose type the sender leaves open. A larger one goes to the heap.
#[repr(align(16))]
pub(crate) struct Scratch(MaybeUninit<[u8; 256]>);

impl Scratch {
    #[inline]
    pub fn new() -> Self {
        Self(MaybeUninit::uninit())
    }
}

pub(crate) struct Reply {
    /// The sender's room for `wanted`, or a `Scratch`.
    place: *mut (),
    wanted: Option<Type>,
    /// The type of the result, once there is one.
    held: Option<Type>,
    /// Where an open result is, if it does not fit the scratch.
    spill: Option<Box<Room>>,
    /// Whether an open result will become a `Value`, and so must be `Send + Sync`.
    is_for_value: bool,
}

impl Reply {
    /// # Safety
    ///
    /// `place` is room for a `wanted`, and outlives the reply.
    #[inline]
    pub unsafe fn exact(wanted: Type, place: *mut ()) -> Self {
        Self { place, wanted: Some(wanted), held: None, spill: None, is_for_value: false }
    }

    /// # Safety
    ///
    /// `scratch` outlives the reply, and is not otherwise used.
    #[inline]
    pub unsafe fn open(scratch: &mut Scratch, is_for_value: bool) -> Self {
        let place = scratch.0.as_mut_ptr().cast();
        Self { place, wanted: None, held: None, spill: None, is_for_value }
    }

    /// Whether every value of `ty` would do.
    #[inline]
    pub(crate) fn accepts(&self, ty: Type) -> bool {
        match self.wanted {
            Some(wanted) => ty.widens_to(wanted),
            None => !self.is_for_value || ty.is_thread_safe(),
        }
    }

    #[inline]
    fn location(&self) -> *mut () {
        self.spill.as_ref().map_or(self.place, |room| room.as_ptr())
    }

    #[inline]
    pub fn wanted(&self) -> Option<Type> {
        self.wanted
    }

    #[inline]
    pub fn is_held(&self) -> bool {
        self.held.is_some()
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
    /// If `write` returns, it has written a `ty` that is also a valid `wanted`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn fill(&mut self, ty: Type, write: impl FnOnce(*mut ())) {
        self.clear();
        if self.wanted.is_none() {
            self.make_room(ty);
        }
        write(self.location());
        self.held = Some(self.wanted.unwrap_or(ty));
    }

    /// # Safety
    ///
    /// The reply is empty, and either wants exactly a `ty` or is open with `ty` as `()`. If `write`
    /// returns, it has written one.
    #[inline]
    pub(crate) unsafe fn fill_exactly(&mut self, ty: Type, write: impl FnOnce(*mut ())) {
        write(self.place);
        self.held = Some(ty);
    }

    #[inline]
    fn make_room(&mut self, ty: Type) {
        let layout = ty.layout();
        let fits = layout.size() <= size_of::<Scratch>() && layout.align() <= align_of::<Scratch>();
        self.spill = (!fits).then(|| Box::new(Room::new(ty)));
    }

    /// Whether the result is for a `Value`, and nothing has said what type it must be.
    #[inline]
    pub(crate) fn is_untyped_value(&self) -> bool {
        self.is_for_value && self.wanted.is_none()
    }

    /// Makes an open reply take only a `ty`, until [`Self::reopen`].
    pub(crate) fn narrow(&mut self, ty: Type) {
        assert!(self.wanted.is_none(), "only an open reply has room for any type");
        self.clear();
        self.make_room(ty);
        self.wanted = Some(ty);
    }

    pub(crate) fn reopen(&mut self) {
        assert!(self.is_for_value, "the place of any other reply may have room for one type only");
        self.wanted = None;
    }

    #[inline]
    pub(crate) fn is_missing(&self) -> bool {
        self.held.is_none() && self.wanted.is_some_and(|wanted| !wanted.is::<()>())
    }

    /// Leaves the result where it is, for the owner of that room to drop.
    #[inline]
    pub(crate) fn disown(&mut self) {
        self.held = None;
    }

    #[inline]
    pub fn take(&mut self) -> Option<AnyValue> {
        let ty = self.held.take()?;
        // SAFETY: the reply owned a `ty` there, and no longer does.
        Some(unsafe { AnyValue::read(ty, self.location()) })
    }

    /// Takes the result, if it moves into a `T`.
    #[inline]
    pub fn take_as<T: 'static>(&mut self) -> Option<T> {
        let result = self.get()?;
        (result.ty().is::<T>() || result.moves_into(Type::sized::<T>())).then_some(())?;
        self.disown();
        // SAFETY: the reply owned it there, and no longer does.
        Some(unsafe { self.location().cast::<T>().read() })
    }

    /// Fails with the type of a value that does not fit.
    #[inline]
    pub fn set<T: 'static>(&mut self, value: T) -> Result<(), Type> {
        let ty = match self.wanted {
            Some(wanted) if wanted.is::<T>() => wanted,
            wanted => {
                let value = AnyRef::of(&value);
                let fits =
                    self.accepts(value.ty()) || wanted.is_some_and(|ty| value.moves_into(ty));
                fits.then_some(value.ty()).ok_or(value.ty())?
            }
        };
        // SAFETY: a `T` is what the reply wants, or this one moves into that.
        unsafe { self.fill(ty, |out| out.cast::<T>().write(value)) };
        Ok(())
    }

    pub fn set_erased(&mut self, value: AnyValue) -> Result<(), Type> {
        let ty = self.accepts(value.ty()).then_some(value.ty()).ok_or(value.ty())?;
        // SAFETY: the reply accepts a `ty`, which moves out of the room.
        unsafe { self.fill(ty, |out| move_value(ty, value.into_room().as_ptr(), out)) };
        Ok(())
    }

    /// Fails with the wanted type, if that is not known to have a `Default`.
    #[inline]
    pub fn set_default(&mut self) -> Result<(), Type> {
        let Some(ty) = self.wanted.filter(|wanted| !wanted.is::<()>()) else {
            self.clear();
            return Ok(());
        };
        let default = ty.default_fn().ok_or(ty)?;
        // SAFETY: `default` was made for the wanted type.
        unsafe { self.fill(ty, |out| default(out)) };
        Ok(())
    }

    /// Returns whether there is a stand-in. Any earlier result goes either way.
    #[inline]
    pub fn set_stand_in(&mut self, allowed: StandIn, cause: impl FnOnce() -> SendError) -> bool {
        self.clear();
        let Some(ty) = self.wanted.filter(|wanted| !wanted.is::<()>()) else { return true };
        // SAFETY: the place is room for the wanted type.
        self.held = unsafe { ty.write_stand_in(allowed, cause, self.location()) }.then_some(ty);
        self.is_held()
    }

    /// Gives `error` back unless the wanted type can be made from one.
    pub fn set_error(&mut self, error: SendError) -> Result<(), SendError> {
        let absence = self.wanted.and_then(Type::absence);
        let Some((ty, Absence::Error(wrap))) = self.wanted.zip(absence) else { return Err(error) };
        // SAFETY: `wrap` was made for the wanted type.
        unsafe { self.fill(ty, |out| wrap(error, out)) };
        Ok(())
    }
}

impl Drop for Reply {
    #[inline]
    fn drop(&mut self) {
        self.clear();
    }
}
