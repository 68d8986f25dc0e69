//! A message's arguments with their types erased: who drops them, and how they fit parameters.

use std::cell::{Cell, UnsafeCell};
use std::iter;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use arrayvec::ArrayVec;

use super::{AnyRef, AnyValue, Form, Function, Raw, Storage, Type, move_value};
use crate::raw::shape::{Param, Passing, Shape};
use crate::sync::Defer;
use crate::{Object, Sel};

/// The most arguments that a message can have.
pub const MAX_ARGS: usize = 12;

/// One argument of an erased call.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// Points to a `ty`, whether the argument is that value or a reference to it.
    pointee: Raw,
    ty: Type,
    passing: Passing,
    state: SlotState,
    /// An owned value with no declared mode, which may therefore fill a borrowed parameter.
    is_lendable: bool,
    converter: Option<&'static Converter>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SlotState {
    Set,
    /// The `None` of an `Option<&T>`.
    Nil,
    /// The value was owned, and has been moved out.
    Moved,
}

/// Gives a parameter's type to an argument whose sender could not name that type. Asking is
/// separate from doing, so that a call which is refused leaves every argument as it was.
#[derive(Debug)]
pub(crate) struct Converter {
    pub can_convert: fn(AnyRef<'_>, Param) -> bool,
    /// Gives a value that moves into the parameter, or lends it.
    pub convert: fn(AnyValue, Param) -> AnyValue,
}

impl Slot {
    #[inline]
    pub(crate) fn new(param: Param, pointee: Option<Raw>) -> Self {
        Self {
            pointee: pointee.unwrap_or(Raw::DANGLING),
            ty: param.ty(),
            passing: param.passing(),
            state: pointee.map_or(SlotState::Nil, |_| SlotState::Set),
            is_lendable: false,
            converter: None,
        }
    }

    /// A slot that owns the `ty` at `value`, and can lend it.
    #[inline]
    pub(crate) fn lendable(ty: Type, value: Raw) -> Self {
        Self { is_lendable: true, ..Self::new(Param::new(Passing::Owned, ty), Some(value)) }
    }

    #[inline]
    pub(crate) fn with_converter(self, converter: Option<&'static Converter>) -> Self {
        Self { converter, ..self }
    }

    #[inline]
    pub(crate) fn param(&self) -> Param {
        Param::new(self.passing, self.ty)
    }

    #[inline]
    pub(crate) fn ty(&self) -> Type {
        self.ty
    }

    #[inline]
    pub(crate) fn pointee(&self) -> Raw {
        self.pointee
    }

    #[inline]
    pub(crate) fn state(&self) -> SlotState {
        self.state
    }

    #[inline]
    pub(crate) fn converter(&self) -> Option<&'static Converter> {
        self.converter
    }

    #[inline]
    pub(crate) fn is_lendable(&self) -> bool {
        self.is_lendable
    }
}

/// Stack memory for the owned arguments of one message, which stays put while [`Slots`] borrow it.
pub(crate) struct Arena {
    cells: [UnsafeCell<MaybeUninit<Storage>>; MAX_ARGS],
    len: Cell<usize>,
}

impl Arena {
    #[inline]
    pub fn new() -> Self {
        let cells = [const { UnsafeCell::new(MaybeUninit::uninit()) }; MAX_ARGS];
        Self { cells, len: Cell::new(0) }
    }

    #[inline]
    fn keep(&self, storage: Storage) -> Raw {
        let cell = &self.cells[self.len.get()];
        self.len.set(self.len.get() + 1);
        // SAFETY: each cell is handed out once.
        unsafe { &mut *cell.get() }.write(storage).raw()
    }
}

impl Drop for Arena {
    #[inline]
    fn drop(&mut self) {
        for cell in self.cells.iter_mut().take(self.len.get()) {
            // SAFETY: `keep` has written the first `len` cells.
            unsafe { cell.get_mut().assume_init_drop() }
        }
    }
}

/// The arguments of one message. Dropping it drops the owned values that nobody took.
#[derive(Debug)]
pub struct Slots<'a> {
    slots: ArrayVec<Slot, MAX_ARGS>,
    /// A bit for each slot that still owns a value, so that a method can take them all at once.
    owners: u16,
    /// Arguments past [`MAX_ARGS`]. No method takes so many, so they are only counted.
    surplus: usize,
    /// A shape whose parameters the slots match exactly, until an argument is moved or added.
    exact: Option<&'static Shape>,
    borrows: PhantomData<&'a ()>,
}

impl<'a> Slots<'a> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self { slots: ArrayVec::new(), owners: 0, surplus: 0, exact: None, borrows: PhantomData }
    }

    /// # Safety
    ///
    /// What `slot` points to outlives it, and is out of others' reach unless it is only shared. An
    /// owned slot points to space for its type even when it is not set.
    #[inline]
    pub(crate) unsafe fn push(&mut self, slot: Slot) {
        let is_owner = slot.passing == Passing::Owned && slot.state == SlotState::Set;
        let index = self.slots.len();
        self.slots.push(slot);
        self.owners |= u16::from(is_owner) << index;
        self.exact = None;
    }

    /// Whether there is a slot for one more argument. If not, counts that argument as surplus.
    #[inline]
    pub(super) fn admit(&mut self) -> bool {
        if self.slots.is_full() {
            (self.surplus, self.exact) = (self.surplus + 1, None);
        }
        !self.slots.is_full()
    }

    /// Adds an owned value, which can also fill a borrowed parameter if it `is_lendable`.
    #[inline]
    pub(crate) fn push_value(
        &mut self,
        arena: &'a Arena,
        value: AnyValue,
        is_lendable: bool,
        converter: Option<&'static Converter>,
    ) {
        if self.admit() {
            let slot = Slot::lendable(value.ty(), arena.keep(value.into_storage()));
            // SAFETY: the slot is the value's one owner, and the arena outlives it.
            unsafe { self.push(Slot { is_lendable, converter, ..slot }) };
        }
    }

    /// Adds a `&T` or `Option<&T>` that borrows from `owner`. Returns false if `owner` cannot lend
    /// one.
    #[inline]
    pub(crate) fn push_borrow(&mut self, param: Param, owner: Option<&'a AnyValue>) -> bool {
        let Some(slot) = borrow_from(owner, param) else { return false };
        if self.admit() {
            // SAFETY: the slot only shares the owner, which outlives it.
            unsafe { self.push(slot) };
        }
        true
    }

    /// Adds an argument that has been moved out. An owned one can be set again.
    pub(super) fn push_moved(&mut self, arena: &'a Arena, param: Param) {
        let is_owned = param.passing() == Passing::Owned;
        let space = is_owned.then(|| arena.keep(Storage::new(param.ty())));
        // SAFETY: the slot is not set, and the arena outlives it.
        unsafe { self.push(Slot { state: SlotState::Moved, ..Slot::new(param, space) }) };
    }

    /// Fills `copy`, which is empty, with the same borrows and with clones of the owned values.
    /// Fails with the index of an argument that is moved or cannot be cloned.
    ///
    /// # Safety
    ///
    /// These slots outlive `copy`, and are not used until it has gone. It serves the same invocation.
    pub(super) unsafe fn clone_into<'b>(
        &self,
        copy: &mut Slots<'b>,
        arena: &'b Arena,
    ) -> Result<(), usize> {
        for (index, slot) in self.iter().enumerate() {
            match self.value(index) {
                _ if slot.state == SlotState::Moved => return Err(index),
                Some(value) if slot.passing == Passing::Owned => {
                    let clone = value.clone_for_send().ok_or(index)?;
                    copy.push_value(arena, clone, slot.is_lendable, slot.converter);
                }
                // SAFETY: the caller's promise.
                _ => unsafe { copy.push(slot) },
            }
        }
        (copy.surplus, copy.exact) = (self.surplus, self.exact);
        Ok(())
    }

    /// # Safety
    ///
    /// The slots are exactly the parameters of `shape`, and none is moved. They are only ever those
    /// of an invocation whose reply was made for that shape's result.
    #[inline]
    pub(super) unsafe fn assume_exact(&mut self, shape: &'static Shape) {
        self.exact = Some(shape);
    }

    /// The sender's shape, if the slots are known to match its parameters without a look at each.
    #[inline]
    pub(super) fn exact(&self) -> Option<&'static Shape> {
        self.exact
    }

    /// Whether each slot is there for the taking, and is exactly its parameter.
    #[inline]
    pub(super) fn matches(&self, params: &[Param]) -> bool {
        iter::zip(self.iter(), params)
            .all(|(slot, param)| slot.param() == *param && slot.state != SlotState::Moved)
    }

    /// The number of arguments, surplus ones included.
    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.slots.len() + self.surplus
    }

    #[inline]
    fn owns(&self, index: usize) -> bool {
        self.owners & 1 << index != 0
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<Slot> {
        Some(self.current(index, *self.slots.get(index)?))
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = Slot> {
        self.slots.iter().enumerate().map(|(index, &slot)| self.current(index, slot))
    }

    /// `slot` with its true state, which for an owned value is kept in `owners`.
    #[inline]
    fn current(&self, index: usize, slot: Slot) -> Slot {
        match slot.passing {
            Passing::Owned if self.owns(index) => Slot { state: SlotState::Set, ..slot },
            Passing::Owned => Slot { state: SlotState::Moved, ..slot },
            _ => slot,
        }
    }

    /// What an argument is or refers to, if it is set.
    #[inline]
    pub(crate) fn value(&self, index: usize) -> Option<AnyRef<'_>> {
        let slot = self.get(index).filter(|slot| slot.state == SlotState::Set)?;
        // SAFETY: a set slot points to its type, which can change only through `&mut self`.
        Some(unsafe { AnyRef::new(slot.ty, slot.pointee) })
    }

    /// An argument that is set, and is exactly a `T` or `&mut T`.
    #[inline]
    pub(super) fn value_mut<T: ?Sized + 'static>(&mut self, index: usize) -> Option<&mut T> {
        let slot = self.get(index).filter(|slot| slot.state == SlotState::Set)?;
        let is_exclusive = matches!(slot.passing, Passing::Owned | Passing::Mutable);
        // SAFETY: the slots have the only access to that `T`.
        (is_exclusive && slot.ty.is::<T>()).then(|| unsafe { &mut *slot.pointee.get() })
    }

    /// What an argument refers to, if it is a `&mut T` with a lifetime that the signature names.
    pub(super) fn referent_mut<T: ?Sized + 'static>(&mut self, index: usize) -> Option<&mut T> {
        let slot = self.get(index).filter(|_| self.owns(index))?;
        let param = slot.ty.referent()?.param;
        // SAFETY: the slots own that `&mut T`, and `T` has no lifetimes.
        (param.passing() == Passing::Mutable && param.ty().is::<T>())
            .then(|| unsafe { &mut **slot.pointee.get::<&mut T>() })
    }

    /// Moves out an owned argument that is exactly a `T`.
    #[inline]
    pub(super) fn take<T: 'static>(&mut self, index: usize) -> Option<T> {
        let slot = self.get(index).filter(|slot| self.owns(index) && slot.ty.is::<T>())?;
        self.give_up(index);
        // SAFETY: the slot owned a `T`, and no longer does.
        Some(unsafe { slot.pointee.get::<T>().read() })
    }

    pub(super) fn take_erased(&mut self, index: usize) -> Option<AnyValue> {
        let slot = self.get(index).filter(|_| self.owns(index))?;
        self.give_up(index);
        // SAFETY: the slot owned a value of its type, and no longer does.
        Some(unsafe { AnyValue::read(slot.ty, slot.pointee.get()) })
    }

    /// Sets an owned argument that is exactly a `T`, and drops any old value. Otherwise gives
    /// `value` back.
    #[inline]
    pub(super) fn put<T: 'static>(&mut self, index: usize, value: T) -> Result<(), T> {
        let Some(slot) = self.owned(index).filter(|slot| slot.ty.is::<T>()) else {
            return Err(value);
        };
        let _old = self.take::<T>(index);
        // SAFETY: the slot has space for a `T`, and has none in it.
        unsafe { slot.pointee.get::<T>().write(value) };
        self.owners |= 1 << index;
        Ok(())
    }

    /// Like [`Slots::put`], for a value that moves into the argument's type.
    pub(super) fn put_erased(&mut self, index: usize, value: AnyValue) -> Result<(), AnyValue> {
        let Some(slot) = self.owned(index).filter(|slot| value.borrow().moves_into(slot.ty)) else {
            return Err(value);
        };
        let _old = self.take_erased(index);
        // SAFETY: the slot has space for the value, and has none in it.
        unsafe { move_value(slot.ty, value.into_storage().as_ptr(), slot.pointee.get()) };
        self.owners |= 1 << index;
        Ok(())
    }

    /// Points a borrowed argument into `owner`, or makes it nil. Returns the slot as it was, or
    /// `None` if `owner` cannot lend the argument's type.
    ///
    /// # Safety
    ///
    /// `owner` stays where it is, and is otherwise unused, until the slot is restored.
    pub(super) unsafe fn redirect(
        &mut self,
        index: usize,
        owner: Option<&AnyValue>,
    ) -> Option<Slot> {
        let old = self.get(index)?;
        self.slots[index] = match owner {
            Some(owner) if old.passing == Passing::Mutable && owner.ty() == old.ty => {
                Slot::new(old.param(), Some(owner.raw()))
            }
            _ => borrow_from(owner, old.param())?,
        };
        Some(old)
    }

    /// # Safety
    ///
    /// `old` is what [`Slots::redirect`] returned for `index`, and what it borrows is still there.
    pub(super) unsafe fn restore(&mut self, index: usize, old: Slot) {
        self.slots[index] = old;
    }

    #[inline]
    fn owned(&self, index: usize) -> Option<Slot> {
        self.get(index).filter(|slot| slot.passing == Passing::Owned)
    }

    /// Leaves an owned value where it is, for someone else to take.
    #[inline]
    fn give_up(&mut self, index: usize) {
        self.owners &= !(1 << index);
        self.exact = None;
    }

    /// Gives up every owned value, for a callee to take from the slots that this points to.
    #[inline]
    pub(super) fn give_up_all(&mut self) -> *const Slot {
        (self.owners, self.exact) = (0, None);
        self.slots.as_ptr()
    }

    /// Removes the arguments after the first `count`.
    pub(super) fn truncate(&mut self, count: usize) {
        if count < self.count() {
            // It drops their values last, when these slots are in order again.
            let mut removed = Self::new();
            let len = count.min(MAX_ARGS);
            removed.slots.extend(self.slots.drain(len..));
            removed.owners = self.owners >> len;
            self.owners &= !(u16::MAX << len);
            (self.surplus, self.exact) = (count - len, None);
        }
    }

    /// Drops the owned values, which leaves their arguments moved.
    #[inline]
    pub(super) fn drop_values(&mut self) {
        if self.owners != 0 {
            self.drop_each();
        }
    }

    /// Drops the owned values, last first, and goes on if a drop panics.
    fn drop_each(&mut self) {
        if let Some(last) = self.owners.checked_ilog2() {
            let slot = self.slots[last as usize];
            self.give_up(last as usize);
            let _rest = Defer(|| self.drop_values());
            // SAFETY: the slot was the value's one owner.
            unsafe { slot.ty.drop_value(slot.pointee) }
        }
    }
}

impl Drop for Slots<'_> {
    #[inline]
    fn drop(&mut self) {
        self.drop_values();
    }
}

/// A slot for `param`, if that is a `&T` or `Option<&T>` that `owner` can lend.
#[inline]
fn borrow_from(owner: Option<&AnyValue>, param: Param) -> Option<Slot> {
    let pointee = match (param.passing(), owner) {
        (Passing::Optional, None) => None,
        (Passing::Shared | Passing::Optional, Some(owner)) => {
            Some(owner.borrow().view(param.ty())?.raw())
        }
        _ => return None,
    };
    Some(Slot::new(param, pointee))
}

/// The arguments of a call by name.
pub(crate) type Values = ArrayVec<AnyValue, MAX_ARGS>;

// Calls with no invocation, for values that need no conversion and a result that is `Send + Sync`.
// This shortcut beside `Invocation::call` halves the cost of a call by name.
impl Function {
    /// Calls the function if it only copies or shares its `count` arguments. `arg` gives the value
    /// for each parameter.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn call_reading<'a>(
        &self,
        target: &Object,
        selector: Sel,
        count: usize,
        arg: impl Fn(usize, Param) -> Option<&'a AnyValue>,
    ) -> Option<AnyValue> {
        let arg = |index, param: Param| {
            let is_read = param.passing() != Passing::Owned || param.ty().facts().is_copy();
            arg(index, param).filter(|_| is_read)
        };
        // SAFETY: the function takes only copies.
        unsafe { self.call_on_values(target, selector, count, arg, || {}) }
    }

    /// Calls the function and empties `values`, or leaves them as they are if they do not fit.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn call_taking(
        &self,
        target: &Object,
        selector: Sel,
        values: &mut Values,
    ) -> Option<AnyValue> {
        let (count, values) = (values.len(), &raw mut *values);
        let params = &self.shape.params;
        let is_spent = |(value, param): (&AnyValue, &Param)| {
            param.passing() == Passing::Owned && value.ty().fits_inline()
        };
        // SAFETY: the values are only shared until the call is over, and those that the function
        // took are then forgotten.
        unsafe {
            let arg = |index: usize, _| (&*values).get(index);
            let after = || match iter::zip(&*values, params).all(is_spent) {
                true => (*values).set_len(0),
                false => release(&mut *values, params),
            };
            self.call_on_values(target, selector, count, arg, after)
        }
    }

    /// If the function is called, `after` runs when it has returned or panicked.
    ///
    /// # Safety
    ///
    /// The function may take each value that `arg` gives for an owned parameter.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn call_on_values<'a>(
        &self,
        target: &Object,
        selector: Sel,
        count: usize,
        arg: impl Fn(usize, Param) -> Option<&'a AnyValue>,
        after: impl FnMut(),
    ) -> Option<AnyValue> {
        let Shape { params, result, .. } = self.shape;
        (count == params.len() && result.is_thread_safe() && self.suits(target)).then_some(())?;
        let mut slots = ArrayVec::<Slot, MAX_ARGS>::new();
        for (index, &param) in params.iter().enumerate() {
            let (value, ty) = (arg(index, param)?, param.ty());
            let pointee = match param.passing() {
                Passing::Owned if value.ty() == ty => value.raw(),
                Passing::Shared => value.borrow().view(ty)?.raw(),
                _ => return None,
            };
            slots.push(Slot::new(param, Some(pointee)));
        }
        let after = Defer(after);
        // SAFETY: the target and slots fit the function, and the caller lets it take the values.
        let result = unsafe {
            AnyValue::with(*result, |out| self.call(target, slots.as_ptr(), selector, out))
        };
        // The result must still have an owner here, in case `after` panics.
        drop(after);
        Some(result)
    }
}

/// Empties `values` after a call: forgets those that filled owned `params`, and drops the rest,
/// even if a drop panics.
fn release(values: &mut Values, params: &[Param]) {
    while let Some(value) = values.pop() {
        if params[values.len()].passing() == Passing::Owned {
            drop(value.into_storage());
        } else {
            let _rest = Defer(|| release(values, params));
            return drop(value);
        }
    }
}

/// Arguments as a method takes them, where that is not as they were passed.
#[derive(Default)]
pub(super) struct Adapted {
    params: ArrayVec<Param, MAX_ARGS>,
    fits: ArrayVec<Fit, MAX_ARGS>,
    slots: ArrayVec<Slot, MAX_ARGS>,
}

/// How one argument fills its parameter.
enum Fit {
    /// With a pointer to or into the argument, or as nil.
    InPlace(Option<Raw>),
    /// By lending a value that was made from the argument.
    Temporary(AnyValue),
    /// By a conversion that consumes the argument, and so waits until the call is certain.
    Convert(&'static Converter),
    /// With the outcome of that conversion, which the callee will take.
    Converted(Storage),
}

impl Adapted {
    /// Works out how `slots` fill `params`, and changes nothing. Fails with the index of an
    /// argument that does not fit.
    pub fn plan(
        &mut self,
        slots: &Slots<'_>,
        params: impl Iterator<Item = Param>,
    ) -> Result<(), usize> {
        for (index, (slot, param)) in iter::zip(slots.iter(), params).enumerate() {
            self.params.push(param);
            let fit = match slots.value(index) {
                Some(value) => lend(slot, value, param).or_else(|| convert(slot, value, param)),
                None => fit_nil(slot, param),
            };
            self.fits.push(fit.ok_or(index)?);
        }
        Ok(())
    }

    /// Carries out the plan, which was made for these `slots`. Returns slots for the
    /// callee, which must take their owned values before `self` moves.
    pub fn commit(&mut self, slots: &mut Slots<'_>) -> *const Slot {
        let params = &self.params;
        for (index, (fit, param)) in iter::zip(&mut self.fits, params).enumerate() {
            if let Fit::Convert(converter) = fit {
                let value = slots.take_erased(index).map(|it| (converter.convert)(it, *param));
                let converted = value.and_then(|value| match param.passing() {
                    Passing::Owned if value.ty() != param.ty() => None,
                    Passing::Owned => Some(Fit::Converted(value.into_storage())),
                    _ => Some(Fit::Temporary(value)),
                });
                *fit = converted.expect("the converter agreed to it");
            }
        }
        // A second pass, because each mutable borrow of `fits` ends the pointers into it.
        for (index, (fit, &param)) in iter::zip(&self.fits, params).enumerate() {
            let pointee = match fit {
                Fit::InPlace(pointee) => *pointee,
                Fit::Temporary(value) => {
                    Some(value.borrow().view(param.ty()).expect("it was made to be lent").raw())
                }
                Fit::Converted(storage) => Some(storage.raw()),
                Fit::Convert(_) => unreachable!("the first pass replaced it"),
            };
            if param.passing() == Passing::Owned {
                slots.give_up(index);
            }
            self.slots.push(Slot::new(param, pointee));
        }
        self.slots.as_ptr()
    }
}

/// How any argument may fill `param`: as itself, as another class, or as what it owns.
fn lend(slot: Slot, value: AnyRef<'_>, param: Param) -> Option<Fit> {
    use Passing::{Mutable, Optional, Owned, Shared};

    let (ty, wanted) = (value.ty(), param.ty());
    let lent = match (slot.passing, param.passing()) {
        (Owned, Owned) => value.moves_into(wanted).then_some(value),
        (Mutable, Mutable) => (ty == wanted).then_some(value),
        (Owned, Mutable) if slot.is_lendable => (ty == wanted).then_some(value),
        (Owned, Shared | Optional) if slot.is_lendable => value.view(wanted),
        // Generic code passes a `&'static T` as the owned value that it also is.
        (Owned, Shared) if ty.is_static_reference_to(wanted) => value.view(wanted),
        (Shared, Shared) | (Optional, Optional) => match value.view(wanted) {
            // `msg_send!` passes a `&String` as `&str`, so a method that wants one gets a copy.
            None if is_owner(wanted, ty) => {
                let owner = value.to_owner()?;
                return owner.borrow().moves_into(wanted).then_some(Fit::Temporary(owner));
            }
            view => view,
        },
        _ => None,
    };
    Some(Fit::InPlace(Some(lent?.raw())))
}

/// How an argument that has a [`Converter`] may fill `param` besides.
fn convert(slot: Slot, value: AnyRef<'_>, param: Param) -> Option<Fit> {
    let (converter, wanted) = (slot.converter?, param.ty());
    let converted = || {
        let agrees = slot.passing == Passing::Owned && (converter.can_convert)(value, param);
        agrees.then_some(Fit::Convert(converter))
    };
    match (param.passing(), value.present()) {
        (Passing::Owned, _) => converted(),
        (Passing::Optional, None) => Some(Fit::InPlace(None)),
        _ if wanted.is_number() && !wanted.needs_drop() => {
            // SAFETY: a number owns nothing, so the original need not be forgotten.
            Some(Fit::Temporary(unsafe { value.convert(wanted)?.assume_init() }))
        }
        (Passing::Shared | Passing::Optional, Some(payload)) => {
            payload.view(wanted).map(|view| Fit::InPlace(Some(view.raw()))).or_else(converted)
        }
        _ => None,
    }
}

/// How an argument that is not set may fill `param`.
fn fit_nil(slot: Slot, param: Param) -> Option<Fit> {
    let fits = slot.state == SlotState::Nil
        && param.passing() == Passing::Optional
        && (slot.ty.starts_with(param.ty()) || is_owner(param.ty(), slot.ty));
    fits.then_some(Fit::InPlace(None))
}

/// Whether `owner` is the type that owns a `borrowed`: a `String` for a `str`, an `Id` for a class.
fn is_owner(owner: Type, borrowed: Type) -> bool {
    borrowed.owner().is_some_and(|known| known.ty == owner)
        || (borrowed.is_class() && owner.as_object().is_some_and(|ty| ty.form == Form::Strong))
}
