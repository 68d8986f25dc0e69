//! Implementations that C supplies, and calling them from Rust.

use std::mem::{self, MaybeUninit};
use std::{array, iter, ptr};

use libffi::low::ffi_cif;

use super::c_type::CType;
use super::crossing::{Crossing, Refusal, Spill};
use super::failure::{self, Place};
use super::ownership;
use super::prototype::Prototype;
use crate::class::data::ClassData;
use crate::class::imp::ImpKind;
use crate::class::state::State;
use crate::sync::{Interner, Word};
use crate::types::abi::Code;
use crate::types::any_value;
use crate::types::slot::{MAX_ARGS, SlotState};
use crate::{ClassError, Imp, Invocation, Param, Passing, Sel, SendError, Signature};

type FfiCall = unsafe extern "C-unwind" fn(*mut ffi_cif, *const (), *mut (), *mut *const ());

/// libffi's `ffi_call`, as a function that can unwind: C may send to a method that panics.
///
/// The crate declares that it cannot. A second declaration would be merged with that one under
/// LTO, so the address is hidden from the optimizer instead.
fn ffi_call() -> FfiCall {
    let address = libffi::raw::ffi_call as *const ();
    // SAFETY: it takes four pointers, and its frames have unwind tables.
    unsafe { mem::transmute::<*const (), FfiCall>(ptr::read_volatile(&address)) }
}

/// A C function, with the prototype that C gave for it.
pub(crate) struct Foreign {
    pub(super) code: Code,
    pub(super) prototype: &'static Prototype,
}

impl Imp {
    /// # Safety
    ///
    /// `code` is a C function of this prototype, which stays loaded and takes any receiver.
    pub(super) unsafe fn from_c(code: Code, prototype: &'static Prototype) -> Self {
        static KNOWN: Interner<Foreign> = Interner::new();
        let is_match = |own: &Foreign| own.code == code && ptr::eq(own.prototype, prototype);
        Self(ImpKind::Foreign(KNOWN.intern(code, is_match, || Foreign { code, prototype })))
    }

    pub(crate) fn foreign(&self) -> Option<&'static Foreign> {
        match self.0 {
            ImpKind::Foreign(foreign) => Some(foreign),
            _ => None,
        }
    }
}

impl Foreign {
    pub fn signature(&self) -> &Signature {
        &self.prototype.signature
    }

    /// Checks the invocation's types against the encoding, and lends its arguments to C.
    pub fn call(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        let Prototype { params, result: c_result, cif, .. } = self.prototype;
        let (expected, found) = (params.len(), invocation.arg_count());
        if expected != found {
            let error =
                |class, selector| SendError::ArgumentCount { class, selector, expected, found };
            return Err(invocation.error(error));
        }
        let result = self.result_for(invocation)?;

        let (receiver, selector) = (invocation.target().as_ptr(), invocation.selector());
        let mut spills: [Spill; MAX_ARGS] = array::from_fn(|_| Spill::default());
        let mut args = [ptr::null(); 2 + MAX_ARGS];
        (args[0], args[1]) = ((&raw const receiver).cast(), (&raw const selector).cast());
        let pairs = iter::zip(invocation.slots().iter(), params).enumerate();
        for ((index, (slot, param)), spill) in pairs.zip(&mut spills) {
            if slot.state == SlotState::Moved {
                let error = |class, selector| SendError::ArgumentUnset { class, selector, index };
                return Err(invocation.error(error));
            }
            // SAFETY: just checked; the invocation keeps the value through the call.
            let lent = unsafe { param.lend(slot, spill) };
            args[2 + index] = lent.map_err(|refusal| match refusal {
                Refusal::WrongType(found, _) if names_one_type(param) => {
                    let expected = param.param;
                    invocation.error(|class, selector| SendError::ArgumentType {
                        class,
                        selector,
                        index,
                        expected,
                        found,
                    })
                }
                other => failure::refused(invocation, Place::Argument(index), &other),
            })?;
        }

        let (mut small, mut large) = ([MaybeUninit::<u64>::uninit(); 8], None);
        let room: *mut () = match c_result.size().div_ceil(size_of::<u64>()) {
            words if words <= small.len() => small.as_mut_ptr().cast(),
            words => large.insert(Box::<[u64]>::new_uninit_slice(words)).as_mut_ptr().cast(),
        };
        let mut spill = Spill::default();
        // SAFETY: the arguments and the room fit the function's prototype. C's count of an object
        // result is released once the slot has its own, and the slot's value moves into the reply,
        // which takes that type.
        unsafe {
            let code = self.code.into_raw().as_ptr();
            ffi_call()(cif.as_raw_ptr(), code, room, args.as_mut_ptr());
            let padding = if cfg!(target_endian = "big") { c_result.c_type.widening() } else { 0 };
            let value = room.byte_add(padding);
            let received = result.receive(value, &mut spill);
            ownership::release(c_result.counted(value));
            let slot = received.map_err(|why| failure::refused(invocation, Place::Result, &why))?;
            let write = |out| any_value::move_value(slot.ty, slot.pointee.get(), out);
            invocation.0.reply.fill(slot.ty, write);
        }
        Ok(())
    }

    /// How the function's result becomes what the sender wants.
    fn result_for(&self, invocation: &Invocation) -> Result<&'static Crossing, SendError> {
        let own = self.prototype.result;
        let ty = own.param.ty();
        let Some(wanted) = invocation.result_type().filter(|&wanted| wanted != ty) else {
            let is_accepted = invocation.0.reply.accepts(ty);
            return is_accepted.then_some(own).ok_or_else(|| invocation.refused_result(ty));
        };
        let wanted = Param::new(Passing::Owned, wanted);
        Crossing::of(wanted).filter(|wanted| wanted.fits(&own.c_type)).ok_or_else(|| {
            if names_one_type(own) {
                return invocation.refused_result(ty);
            }
            failure::refused(invocation, Place::Result, &Refusal::WrongType(wanted, &own.encoding))
        })
    }
}

/// Whether an error can fairly name a Rust type for this C type.
fn names_one_type(crossing: &Crossing) -> bool {
    !matches!(crossing.c_type, CType::Pointer { .. } | CType::Struct(_))
}

impl State {
    /// Checks `imp` against what senders expect, where either is known only by its encoding.
    pub fn check_encoding(
        &self,
        class: &'static ClassData,
        selector: Sel,
        imp: &Imp,
    ) -> Result<(), ClassError> {
        let Some(found) = imp.signature() else {
            return Ok(());
        };
        if found.arg_count() != selector.arg_count() {
            return Err(ClassError::ColonCount { selector, signature: found });
        }
        let declared = self.expected_shape(class, selector).map(Signature::of);
        let current = self.find(class, selector).and_then(|found| found.imp.foreign());
        let (expected, is_fit) = match (imp.foreign(), declared, current) {
            (Some(new), Some(declared), _) => (declared.clone(), fits(&declared, new)),
            (_, None, Some(current)) => (current.signature().clone(), fits(&found, current)),
            _ => return Ok(()),
        };
        is_fit.then_some(()).ok_or_else(|| ClassError::WrongSignature {
            class: class.visible(),
            selector,
            expected: Box::new(expected),
            found: Box::new(found),
        })
    }
}

fn fits(signature: &Signature, function: &Foreign) -> bool {
    Prototype::of(signature).is_ok_and(|prototype| prototype.fits(function.prototype))
}
