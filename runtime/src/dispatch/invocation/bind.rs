//! Matching an invocation to a method's types, and calling it.

use std::rc::Rc;

use arrayvec::ArrayVec;

use super::Invocation;
use crate::class::imp::Function;
use crate::object::cast::Form;
use crate::types::any_value::{AnyValue, Room};
use crate::types::shape::Shape;
use crate::types::slot::{MAX_ARGS, Raw, Slot, SlotState};
use crate::{ClassType, Object, Param, Passing, SendError, Value};

/// Arguments as a method wants them, where that is not as they were passed.
#[derive(Default)]
pub(crate) struct Adapted {
    slots: ArrayVec<Slot, MAX_ARGS>,
    /// Owners that were made only to be borrowed.
    temporaries: Vec<Rc<AnyValue>>,
    /// `Value`s as other types, by the index of the slot that [`Self::finish`] points at each. None
    /// owns anything until the invocation's slot is marked as moved.
    converted: ArrayVec<(usize, Room), MAX_ARGS>,
}

impl Adapted {
    /// Wraps the arguments that [go as `Value`s](goes_as_value), which cannot be undone.
    ///
    /// # Safety
    ///
    /// The invocation has given up its owned values.
    unsafe fn finish(&mut self) -> *const Slot {
        for (index, slot) in self.slots.iter_mut().enumerate().filter(|(_, slot)| slot.converts) {
            // SAFETY: the caller's promise.
            let value = unsafe { AnyValue::read(slot.ty, slot.pointee.get()) };
            let room = AnyValue::new(Value::from_reply(Some(value))).into_room();
            *slot = Slot::lendable(room.ty(), Raw::DANGLING);
            self.converted.push((index, room));
        }
        // Last, because each mutable borrow of the rooms ends the pointers into them.
        for (index, room) in &self.converted {
            self.slots[*index].pointee = room.raw();
        }
        self.slots.as_ptr()
    }
}

/// Whether `slot` came as a `Value`, and the method takes it as one.
fn goes_as_value(slot: &Slot, param: Param) -> bool {
    slot.converts
        && param.ty().is::<Value>()
        && param.passing() == Passing::Owned
        && slot.ty.known(|facts| &facts.thread_safe).is_some()
}

impl Invocation {
    #[inline(always)]
    pub(crate) fn call(&mut self, function: &Function) -> Result<(), SendError> {
        let is_done = self.with_receiver(|target, this| {
            // SAFETY: checked first.
            function.suits(target) && unsafe { this.call_exactly(function, target) }
        });
        if is_done { Ok(()) } else { self.bind_and_call(function) }
    }

    /// Calls the method that `target` has cached, if that is all there is to do.
    #[inline(always)]
    pub(crate) fn call_cached(&mut self, target: &Object) -> bool {
        target.isa().cached_function(self.selector()).is_some_and(|function| {
            // SAFETY: a class caches only what runs on its instances.
            !function.is_unsendable() && unsafe { self.call_exactly(function, target) }
        })
    }

    /// Calls `function` on `target`, unless anything needs converting, replacing or refusing.
    ///
    /// # Safety
    ///
    /// The function suits the target.
    #[inline(always)]
    unsafe fn call_exactly(&mut self, function: &Function, target: &Object) -> bool {
        let is_exact = self.0.exact.is_some_and(|exact| exact.is(function.shape));
        if !is_exact || self.has_result() {
            return false;
        }
        self.0.exact = None;
        let (this, selector) = (target.as_ptr().as_ptr().cast(), self.selector());
        // SAFETY: the receiver suits the function, which takes these very arguments, and gives the
        // result that the reply wants.
        unsafe {
            let args = self.0.slots.as_mut().give_up_values();
            self.0
                .reply
                .fill_exactly(|out| (function.call)(function.context, this, args, selector, out));
        }
        true
    }

    #[inline(never)]
    fn bind_and_call(&mut self, function: &Function) -> Result<(), SendError> {
        if !function.suits(self.target()) {
            return Err(self.unsuited(function));
        }
        let (this, selector) = (self.target().as_ptr().as_ptr().cast(), self.selector());
        let mut adapted = None;
        let args = self.bind(function.shape, &mut adapted)?;
        // SAFETY: the receiver, the arguments and the result have all been checked.
        unsafe {
            let call = |out| (function.call)(function.context, this, args, selector, out);
            self.0.reply.fill(function.shape.result, call);
        }
        Ok(())
    }

    #[cold]
    fn unsuited(&self, function: &Function) -> SendError {
        let expected = function.receiver.map_or("Class", |class| class.name);
        self.error(|class, selector| match function.runs_on(class.data()) {
            true => SendError::WrongThread { class, selector },
            false => SendError::WrongReceiver { class, selector, expected },
        })
    }

    /// Checks the arguments and result against `shape`, and only then returns slots that fit its
    /// parameters, which may be in `adapted`. The owned values are then the caller's to take, and
    /// any earlier result is gone.
    #[inline(always)]
    pub(crate) fn bind(
        &mut self,
        shape: &Shape,
        adapted: &mut Option<Adapted>,
    ) -> Result<*const Slot, SendError> {
        let is_exact = self.arg_count() == shape.params.len()
            && std::iter::zip(self.slots().iter(), &shape.params)
                .all(|(slot, param)| slot.param() == *param && slot.state != SlotState::Moved);
        if !is_exact {
            self.adapt_all(shape, adapted)?;
        }
        if !self.0.reply.accepts(shape.result) {
            return Err(self.refused_result(shape.result));
        }
        // Its drop may panic, so it goes while the slots still own their values.
        self.0.reply.clear();
        self.0.exact = None;
        // SAFETY: the caller takes the values whose slots are marked.
        for (slot, param) in std::iter::zip(unsafe { self.slots_mut() }, &shape.params) {
            if param.passing() == Passing::Owned {
                slot.state = SlotState::Moved;
            }
        }
        // SAFETY: the owned values have just been given up.
        Ok(adapted.as_mut().map_or(self.slots().as_ptr(), |adapted| unsafe { adapted.finish() }))
    }

    #[inline(never)]
    fn adapt_all(&self, shape: &Shape, adapted: &mut Option<Adapted>) -> Result<(), SendError> {
        let adapted = adapted.insert(Adapted::default());
        let (expected, found) = (shape.params.len(), self.arg_count());
        if expected != found {
            return Err(self.error(|class, selector| SendError::ArgumentCount {
                class,
                selector,
                expected,
                found,
            }));
        }
        for (index, (slot, &param)) in
            std::iter::zip(self.slots().iter(), &shape.params).enumerate()
        {
            if slot.state == SlotState::Moved {
                return Err(self.unset(index));
            }
            if goes_as_value(slot, param) {
                adapted.slots.push(*slot);
                continue;
            }
            // SAFETY: the slot is the invocation's own, and has not been moved from.
            let pointee = unsafe {
                adapt(slot, param, &mut adapted.temporaries)
                    .or_else(|| convert(slot, param, |room| adapted.converted.push((index, room))))
            };
            let pointee = pointee.ok_or_else(|| self.refused_arg(index, param))?;
            adapted.slots.push(Slot::new(param, pointee));
        }
        Ok(())
    }

    /// Makes the checks of [`bind`](Self::bind), and changes nothing.
    pub(crate) fn check(&self, shape: &Shape) -> Result<(), SendError> {
        self.adapt_all(shape, &mut None)?;
        match self.0.reply.accepts(shape.result) {
            true => Ok(()),
            false => Err(self.refused_result(shape.result)),
        }
    }

    #[cold]
    fn refused_arg(&self, index: usize, param: Param) -> SendError {
        let slot = &self.slots()[index];
        // SAFETY: a slot that converts is owned, and `adapt_all` found that it is still set.
        let number = slot.converts.then(|| unsafe { slot.ty.read_number(slot.pointee) }).flatten();
        (self.out_of_range(index, param, number))
            .unwrap_or_else(|| self.mismatch(index, param, slot.param()))
    }
}

/// Like [`adapt`], for a `Value` that fits only once it is converted. A converted copy goes to
/// `keep`, and the pointee then dangles.
///
/// # Safety
///
/// As for `adapt`.
unsafe fn convert(slot: &Slot, param: Param, keep: impl FnOnce(Room)) -> Option<Option<Raw>> {
    let (ty, wanted, value) = (slot.converts.then_some(slot.ty)?, param.ty(), slot.pointee);
    // SAFETY: a slot that converts is never nil, so `value` points to a `ty`. A converted copy is
    // lent only if it is a number, which owns nothing.
    unsafe {
        match (param.passing(), ty.present(value)) {
            (Passing::Optional, None) => Some(None),
            (passing, _) if passing == Passing::Owned || wanted.is_number() => {
                keep(ty.convert(value, wanted)?);
                Some(Some(Raw::DANGLING))
            }
            (Passing::Shared | Passing::Optional, Some((ty, payload))) => {
                ty.view(payload, wanted).map(Some)
            }
            _ => None,
        }
    }
}

/// The pointee that `param` gets from `slot`: `Some(None)` for a `None`, and `None` if they do not
/// fit.
///
/// # Safety
///
/// `slot` is nil or points to its type.
unsafe fn adapt(
    slot: &Slot,
    param: Param,
    temporaries: &mut Vec<Rc<AnyValue>>,
) -> Option<Option<Raw>> {
    use Passing::{Mutable, Optional, Owned, Shared};

    let (ty, wanted, value) = (slot.ty, param.ty(), slot.pointee);
    if slot.state == SlotState::Nil {
        let fits = ty.starts_with(wanted) || is_owner(param, slot);
        return (param.passing() == Optional && fits).then_some(None);
    }
    // SAFETY: the slot is set, so `value` points to a `ty`.
    let pointee = unsafe {
        match (slot.passing, param.passing()) {
            (Owned, Owned) => ty.moves_into(value, wanted).then_some(value),
            (Mutable, Mutable) => (ty == wanted).then_some(value),
            (Owned, Mutable) if slot.lendable => (ty == wanted).then_some(value),
            (Owned, Shared | Optional) if slot.lendable => ty.view(value, wanted),
            // Generic code passes a `&'static T` as the owned value that it also is.
            (Owned, Shared) if ty.is_static_reference_to(wanted) => ty.view(value, wanted),
            (Shared, Shared) | (Optional, Optional) => ty.view(value, wanted).or_else(|| {
                // `msg_send!` passes a `&String` as `&str`, so a method that wants one gets a copy.
                let owner = Rc::new(is_owner(param, slot).then(|| to_owner(slot))??);
                let pointee = owner.ty().view(owner.raw(), wanted);
                temporaries.push(owner);
                pointee
            }),
            _ => None,
        }
    };
    pointee.map(Some)
}

/// Whether `param` refers to the type that owns what `slot` borrows.
fn is_owner(param: Param, slot: &Slot) -> bool {
    let has_form = |ty: crate::Type, form| ty.as_object().is_some_and(|ty| ty.form == form);
    (slot.ty.known(|facts| &facts.owner)).is_some_and(|owner| owner.ty == param.ty())
        || (has_form(slot.ty, Form::Bare) && has_form(param.ty(), Form::Strong))
}

/// An owner of what `slot` borrows: an `Id` for an object, a `String` for a `str`.
///
/// # Safety
///
/// `slot` points to its type.
pub(super) unsafe fn to_owner(slot: &Slot) -> Option<AnyValue> {
    if let Some(ty) = slot.ty.as_object().filter(|ty| ty.form == Form::Bare) {
        // SAFETY: the caller's promise.
        let object = unsafe { ty.object(slot.pointee) }.filter(|object| object.is_placed())?;
        return Some(AnyValue::new(object.retain()));
    }
    let owner = slot.ty.known(|facts| &facts.owner)?;
    let to_owned = slot.ty.known(|facts| &facts.to_owned)?;
    // SAFETY: `to_owned` was made for the slot's type, and writes its owner.
    Some(unsafe { AnyValue::with(owner.ty, |out| to_owned(slot.pointee, out)) })
}
