//! Moving one value between C and an invocation's slot, and what is checked on the way.

#![allow(unsafe_code)]

use std::mem::{self, MaybeUninit};
use std::ptr;

use super::c_type::CType;
use super::crossing::{CStruct, Crossing, Refusal, Repr};
use super::ownership::{self, RawId};
use crate::raw::{AnyRef, Form, Raw, Slot, SlotState, Storage};
use crate::{ClassType, Id, Object, Passing, Type};

/// Storage for a value that must change its form to cross. It has nothing to drop.
pub(super) struct Temporary {
    /// The pointer that C gets for a reference or an object.
    pointer: MaybeUninit<*const ()>,
    /// A struct from C. The slot that points here owns it.
    opaque: MaybeUninit<CStruct>,
    /// A number in the type that C wants. It is stored inline, so there is nothing to free.
    number: MaybeUninit<Storage>,
}

impl Temporary {
    #[allow(clippy::declare_interior_mutable_const, reason = "each use is meant to be a new one")]
    pub const EMPTY: Self = Self {
        pointer: MaybeUninit::uninit(),
        opaque: MaybeUninit::uninit(),
        number: MaybeUninit::uninit(),
    };
}

impl Crossing {
    /// Checks a value that C lends, and makes a slot for it. An owned object is retained.
    ///
    /// # Safety
    ///
    /// `value` points to a writable C value that [fits](Self::fits). It, what it points to, and
    /// `temporary` outlive the slot, which the caller must treat as the owner of its value.
    pub unsafe fn receive(
        &'static self,
        value: *mut (),
        temporary: &mut Temporary,
    ) -> Result<Slot, Refusal> {
        let param = self.param;
        let in_place = |param| Ok(Slot::new(param, Some(Raw::new(value))));
        // SAFETY: the caller's promise. Apart from `Plain` and `Opaque`, C passes a pointer.
        unsafe {
            let pointer = match self.repr {
                Repr::Plain => return in_place(param),
                Repr::Opaque => {
                    let opaque = temporary.opaque.write(self.copy_struct(value));
                    return Ok(Slot::new(param, Some(Raw::new(&raw mut *opaque))));
                }
                _ => value.cast::<*mut ()>().read(),
            };
            if pointer.is_null() {
                return match param.passing() {
                    _ if self.lacks_null() => Err(Refusal::Null(param)),
                    Passing::Optional => Ok(Slot::new(param, None)),
                    _ => in_place(param),
                };
            }
            let borrowed = Ok(Slot::new(param, Some(Raw::new(pointer))));
            let object = || &*pointer.cast::<Object>();
            let wrong_class = || Err(Refusal::WrongClass(object().isa().visible(), param));
            match self.repr {
                Repr::Reference if pointer.addr() % param.ty().layout().align() != 0 => {
                    Err(Refusal::Misaligned(param))
                }
                Repr::Reference => borrowed,
                Repr::Sel | Repr::Plain | Repr::Opaque => in_place(param),
                _ if !object().is_placed() => Err(Refusal::Unplaced),
                Repr::Class if object().as_class().is_none() => wrong_class(),
                Repr::Class => in_place(param),
                Repr::Object(ty) if !ty.kind.includes(object()) => wrong_class(),
                Repr::Object(ty) if ty.form == Form::Bare => borrowed,
                Repr::Object(_) => {
                    mem::forget(object().retain());
                    in_place(param)
                }
                Repr::AnyObject => {
                    mem::forget(object().retain());
                    Ok(Slot::lendable(Type::sized::<Id<Object>>(), Raw::new(value)))
                }
            }
        }
    }

    /// A slot for a `value` that [`receive`](Self::receive) has refused as null. The slot has the
    /// [null type](Self::null_type), so only a method that takes a null can be given it.
    pub fn null_slot(&self, value: *mut ()) -> Slot {
        Slot::lendable(self.null_type(), Raw::new(value))
    }

    /// # Safety
    ///
    /// `value` points to the C type.
    unsafe fn copy_struct(&'static self, value: *const ()) -> CStruct {
        let mut words = Box::new_uninit_slice(self.size.div_ceil(size_of::<u64>()));
        // SAFETY: both have that many bytes.
        unsafe { ptr::copy(value.cast::<u8>(), words.as_mut_ptr().cast(), self.size) };
        CStruct { c_type: &self.c_type, words }
    }

    /// Checks that what `slot` holds can go to C as this C type, and points to it in that form.
    ///
    /// # Safety
    ///
    /// `slot` has not been moved from. The pointer lasts while its value and `temporary` do.
    pub unsafe fn lend(
        &'static self,
        slot: &Slot,
        temporary: &mut Temporary,
    ) -> Result<*const (), Refusal> {
        let wrong_type = Refusal::WrongType(slot.param(), &self.encoding);
        // SAFETY: a slot that is set points to its type.
        unsafe {
            let value = || AnyRef::new(slot.ty(), slot.pointee());
            if slot.ty().is::<CStruct>() {
                let opaque = slot.pointee().as_ref::<CStruct>();
                let words = opaque.words.as_ptr().cast();
                return (*opaque.c_type == self.c_type).then_some(words).ok_or(wrong_type);
            }
            if slot.converter().is_some() && self.param.ty().is_number() {
                let number = value().convert(self.param.ty()).ok_or(wrong_type)?;
                return Ok(temporary.number.write(number).as_ptr());
            }
            let own = match slot.param() == self.param && !matches!(self.repr, Repr::AnyObject) {
                true => self,
                false => {
                    Self::of(slot.param()).filter(|own| own.fits(&self.c_type)).ok_or(wrong_type)?
                }
            };
            let pointer = match own.repr {
                _ if slot.state() == SlotState::Nil => ptr::null(),
                Repr::Reference => slot.pointee().get(),
                Repr::Object(_) => match value().object() {
                    None => ptr::null(),
                    Some(object) if !object.is_placed() => return Err(Refusal::Unplaced),
                    Some(object) if self.c_type == CType::Class && object.as_class().is_none() => {
                        return Err(Refusal::WrongClass(object.isa().visible(), self.param));
                    }
                    Some(object) => object.as_this(),
                },
                _ => return Ok(slot.pointee().get()),
            };
            Ok(ptr::from_ref(temporary.pointer.write(pointer)).cast())
        }
    }

    /// The object at `value`, if this C type is one whose references are counted.
    ///
    /// # Safety
    ///
    /// `value` points to the C type.
    pub unsafe fn counted(&self, value: *const ()) -> RawId {
        // SAFETY: the caller's promise.
        matches!(self.c_type, CType::Object).then(|| unsafe { value.cast::<RawId>().read() })?
    }

    /// Like [`lend`](Self::lend), but stores the value as a result, which C then owns.
    ///
    /// # Safety
    ///
    /// As for `lend`, and `out` is room for the C type.
    pub unsafe fn give(&'static self, slot: &Slot, out: *mut ()) -> Result<(), Refusal> {
        let mut temporary = Temporary::EMPTY;
        // SAFETY: the caller's promise; the slot keeps an object alive.
        unsafe {
            let value = self.lend(slot, &mut temporary)?;
            ownership::borrow(self.counted(value)).and_then(ownership::retain);
            ptr::copy_nonoverlapping(value.cast::<u8>(), out.cast(), self.size);
        }
        Ok(())
    }
}
