//! Where an invocation's result goes.

use std::fmt;
use std::mem::MaybeUninit;

use super::Invocation;
use crate::types::any_value::{self, AnyValue, Room};
use crate::types::slot::Raw;
use crate::{Sel, SendError, Type};

/// Stack room for a result whose type the sender leaves open. A larger one goes to the heap.
#[repr(align(16))]
pub(crate) struct Scratch(MaybeUninit<[u8; 256]>);

impl Scratch {
    #[inline(always)]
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
    #[inline(always)]
    pub unsafe fn exact(wanted: Type, place: *mut ()) -> Self {
        Self { place, wanted: Some(wanted), held: None, spill: None, is_for_value: false }
    }

    /// # Safety
    ///
    /// `scratch` outlives the reply, and is not otherwise used.
    #[inline(always)]
    pub unsafe fn open(scratch: &mut Scratch, is_for_value: bool) -> Self {
        let place = scratch.0.as_mut_ptr().cast();
        Self { place, wanted: None, held: None, spill: None, is_for_value }
    }

    /// Whether every value of `ty` would do.
    #[inline]
    pub(crate) fn accepts(&self, ty: Type) -> bool {
        match self.wanted {
            Some(wanted) => ty.widens_to(wanted),
            None => !self.is_for_value || ty.known(|facts| &facts.thread_safe).is_some(),
        }
    }

    #[inline]
    fn location(&self) -> *mut () {
        self.spill.as_ref().map_or(self.place, |room| room.as_ptr())
    }

    #[inline]
    fn get(&self) -> Option<(Type, Raw)> {
        Some((self.held?, Raw::new(self.location())))
    }

    #[inline(always)]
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
    #[inline(always)]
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
    /// The reply is exact and empty. If `write` returns, it has written a `wanted`.
    #[inline(always)]
    pub(super) unsafe fn fill_exactly(&mut self, write: impl FnOnce(*mut ())) {
        write(self.place);
        self.held = self.wanted;
    }

    #[inline]
    fn make_room(&mut self, ty: Type) {
        let layout = ty.facts().layout();
        let fits = layout.size() <= size_of::<Scratch>() && layout.align() <= align_of::<Scratch>();
        self.spill = (!fits).then(|| Box::new(Room::new(ty)));
    }

    #[inline]
    fn is_missing(&self) -> bool {
        self.held.is_none() && self.wanted.is_some_and(|wanted| !wanted.is::<()>())
    }

    /// Leaves an exact result in the sender's room, as the sender's to drop.
    #[inline]
    pub(super) fn hand_over(&mut self) {
        debug_assert!(!self.is_missing());
        if self.wanted.is_some() {
            self.held = None;
        }
    }

    #[inline]
    pub fn take(&mut self) -> Option<AnyValue> {
        let ty = self.held.take()?;
        // SAFETY: the reply owned a `ty` there, and no longer does.
        Some(unsafe { AnyValue::read(ty, self.location()) })
    }

    #[inline]
    fn set_default(&mut self, selector: Sel, purpose: &'static str) -> Result<(), SendError> {
        let Some(ty) = self.wanted.filter(|wanted| !wanted.is::<()>()) else {
            self.clear();
            return Ok(());
        };
        let Some(default) = ty.known(|facts| &facts.default) else {
            return Err(SendError::MissingTrait { selector, ty, name: "Default", purpose });
        };
        // SAFETY: `default` was made for the wanted type.
        unsafe { self.fill(ty, |out| default(out)) };
        Ok(())
    }

    /// Completes a send to `None`.
    pub fn answer_nil(mut self, selector: Sel) -> Result<(), SendError> {
        self.set_default(selector, "a send to `None`")?;
        self.hand_over();
        Ok(())
    }
}

impl Drop for Reply {
    #[inline(always)]
    fn drop(&mut self) {
        self.clear();
    }
}

impl Invocation {
    /// The type that the sender expects, or `None` if it takes any result.
    #[inline]
    pub fn result_type(&self) -> Option<Type> {
        self.0.reply.wanted
    }

    /// Whether a method or [`set_result`](Self::set_result) has set the result.
    #[inline]
    pub fn has_result(&self) -> bool {
        self.0.reply.held.is_some()
    }

    /// Borrows the result. As in [`arg`](Self::arg), an object can be read as any class that it is
    /// of.
    ///
    /// # Errors
    ///
    /// If there is none yet, or it is of another type.
    pub fn result<T: ?Sized + 'static>(&self) -> Result<&T, SendError> {
        let (ty, value) = self.held_result()?;
        // SAFETY: the reply holds a `ty`, which stays while `self` is borrowed.
        unsafe {
            let view = ty.view(value, Type::of::<T>());
            Ok(view.ok_or_else(|| self.wrong_result(Type::of::<T>(), ty))?.as_ref())
        }
    }

    /// Moves the result out, leaving none.
    ///
    /// # Errors
    ///
    /// If there is none yet, or it is of another type.
    #[inline]
    pub fn take_result<T: 'static>(&mut self) -> Result<T, SendError> {
        let (ty, value) = self.held_result()?;
        // SAFETY: the reply holds a `ty`; it is read only as a type that it moves into, once.
        unsafe {
            if !ty.is::<T>() && !ty.moves_into(value, Type::sized::<T>()) {
                return Err(self.wrong_result(Type::of::<T>(), ty));
            }
            self.0.reply.held = None;
            Ok(value.get::<T>().read())
        }
    }

    /// Sets what the sender will get, dropping any earlier result.
    ///
    /// # Errors
    ///
    /// If the sender expects another type.
    #[inline]
    pub fn set_result<T: 'static>(&mut self, value: T) -> Result<(), SendError> {
        let ty = match self.result_type() {
            Some(wanted) if wanted.is::<T>() => wanted,
            wanted => {
                let ty = Type::sized::<T>();
                // SAFETY: `value` is a `ty`.
                let moves_into =
                    |wanted| unsafe { ty.moves_into(Raw::new(&raw const value), wanted) };
                if !self.0.reply.accepts(ty) && !wanted.is_some_and(moves_into) {
                    return Err(self.refused_result(ty));
                }
                ty
            }
        };
        // SAFETY: a `T` is what the reply wants, or this one moves into that.
        unsafe { self.0.reply.fill(ty, |out| out.cast::<T>().write(value)) };
        Ok(())
    }

    pub(crate) fn set_erased_result(&mut self, value: AnyValue) -> Result<(), SendError> {
        let ty = value.ty();
        if !self.0.reply.accepts(ty) {
            return Err(self.refused_result(ty));
        }
        // SAFETY: the reply accepts a `ty`, which moves out of the room.
        unsafe {
            self.0.reply.fill(ty, |out| any_value::move_value(ty, value.into_room().as_ptr(), out));
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn held_result(&self) -> Result<(Type, Raw), SendError> {
        self.0.reply.get().ok_or_else(|| self.no_result())
    }

    pub(crate) fn clone_result(&self) -> Result<AnyValue, SendError> {
        let (ty, value) = self.held_result()?;
        // SAFETY: the reply holds a `ty`.
        let clone = unsafe { AnyValue::cloned(ty, value) };
        clone.ok_or_else(|| self.missing_trait(ty, "Clone", "copying a result"))
    }

    /// Sets the result to the `Default` of the type that the sender expects.
    ///
    /// # Errors
    ///
    /// If that type is not known to have one.
    pub fn set_default_result(&mut self) -> Result<(), SendError> {
        let selector = self.selector();
        self.0.reply.set_default(selector, "a default result")
    }

    /// Sets the result to `Err(error.into())`.
    ///
    /// # Errors
    ///
    /// Gives `error` back unless the sender expects a `Result` whose error type is known to be
    /// `From<SendError>`.
    pub fn set_error_result(&mut self, error: SendError) -> Result<(), SendError> {
        let wanted = self.result_type();
        let Some((ty, wrap)) =
            wanted.zip(wanted.and_then(|ty| ty.known(|facts| &facts.from_error)))
        else {
            return Err(error);
        };
        // SAFETY: `wrap` was made for the wanted type.
        unsafe { self.0.reply.fill(ty, |out| wrap(error, out)) };
        Ok(())
    }

    /// Shows the result, or only its type if that is not known to be `Debug`.
    pub fn debug_result(&self) -> impl fmt::Debug + '_ {
        DebugResult(&self.0.reply)
    }

    #[inline]
    pub(crate) fn expect_result(&self) -> Result<(), SendError> {
        match self.0.reply.is_missing() {
            true => Err(self.no_result()),
            false => Ok(()),
        }
    }

    #[cold]
    fn no_result(&self) -> SendError {
        let expected = self.result_type();
        self.error(|class, selector| SendError::NoResult { class, selector, expected })
    }

    #[cold]
    pub(crate) fn refused_result(&self, found: Type) -> SendError {
        match self.result_type() {
            Some(expected) => self.wrong_result(expected, found),
            None => self.missing_trait(found, "Send + Sync", "returning the result as a `Value`"),
        }
    }

    #[cold]
    fn wrong_result(&self, expected: Type, found: Type) -> SendError {
        self.error(|class, selector| SendError::ResultType { class, selector, expected, found })
    }
}

struct DebugResult<'a>(&'a Reply);

impl fmt::Debug for DebugResult<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.get() {
            // SAFETY: the reply holds a `ty`, and is borrowed.
            Some((ty, value)) => unsafe { any_value::debug_value(ty, value, f) },
            None => f.write_str("<unset>"),
        }
    }
}
