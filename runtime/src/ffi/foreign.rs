//! Implementations that C supplies, and calling them from Rust.

#![allow(unsafe_code)]

use std::iter;
use std::mem::MaybeUninit;

use super::c_type::CType;
use super::crossing::{Crossing, Refusal};
use super::failure::{self, Place};
use super::ownership;
use super::prototype::Prototype;
use super::transfer::Spill;
use crate::class::dealloc;
use crate::raw::{Code, ImpKind, MAX_ARGS, SlotState, move_value};
use crate::sync::Interner;
use crate::{Imp, Invocation, Param, Passing, SendError, Signature};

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
        let is_match = |own: &Foreign| own.code == code && own.prototype == prototype;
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
        let Prototype { params, result: c_result, interface, .. } = self.prototype;
        let (expected, found) = (params.len(), invocation.arg_count());
        if expected != found {
            let error =
                |class, selector| SendError::ArgumentCount { class, selector, expected, found };
            return Err(invocation.error(error));
        }
        // The last release would call the function again, and it would free its memory twice.
        if invocation.selector() == dealloc::selector() && !invocation.target().is_dying() {
            return Err(SendError::other(format!(
                "{invocation}: only the last release may send this"
            )));
        }
        let result = self.result_for(invocation)?;

        let (receiver, selector) = (invocation.target().as_ptr(), invocation.selector());
        let mut spills = [Spill::EMPTY; MAX_ARGS];
        let mut args = [MaybeUninit::<*const ()>::uninit(); 2 + MAX_ARGS];
        args[0].write((&raw const receiver).cast());
        args[1].write((&raw const selector).cast());
        let pairs = iter::zip(invocation.slots().iter(), params).enumerate();
        for ((index, (slot, param)), spill) in pairs.zip(&mut spills) {
            if slot.state() == SlotState::Moved {
                let error = |class, selector| SendError::ArgumentUnset { class, selector, index };
                return Err(invocation.error(error));
            }
            // SAFETY: just checked; the invocation keeps the value through the call.
            let lent = unsafe { param.lend(&slot, spill) };
            args[2 + index]
                .write(lent.map_err(|why| refused_argument(invocation, index, param, why))?);
        }

        let (mut small, mut large) = ([MaybeUninit::<u64>::uninit(); 8], None);
        let room = match interface.result_words() {
            words if words <= small.len() => small.as_mut_ptr().cast(),
            words => large.insert(Box::<[u64]>::new_uninit_slice(words)).as_mut_ptr().cast(),
        };
        let mut spill = Spill::EMPTY;
        // SAFETY: the arguments and the room fit the function's prototype. C's count of an object
        // result is released once the slot has its own, and the slot's value moves into the reply,
        // which takes that type.
        unsafe {
            let value = interface.call(self.code, args.as_mut_ptr().cast(), room);
            let received = result.receive(value, &mut spill).or_else(|why| match why {
                Refusal::Null(_) if invocation.reply().accepts(result.null_type()) => {
                    Ok(result.null_slot(value))
                }
                why => Err(why),
            });
            ownership::release(c_result.counted(value));
            let slot = received.map_err(|why| failure::refused(invocation, Place::Result, &why))?;
            let write = |out| move_value(slot.ty(), slot.pointee().get(), out);
            invocation.reply_mut().fill(slot.ty(), write);
        }
        Ok(())
    }

    /// How the function's result becomes what the sender wants.
    fn result_for(&self, invocation: &Invocation) -> Result<&'static Crossing, SendError> {
        let own = self.prototype.result;
        let ty = own.param.ty();
        let Some(wanted) = invocation.result_type().filter(|&wanted| wanted != ty) else {
            let is_accepted = invocation.reply().accepts(ty);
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

#[cold]
fn refused_argument(
    invocation: &Invocation,
    index: usize,
    to: &Crossing,
    why: Refusal,
) -> SendError {
    match why {
        Refusal::WrongType(found, _) if names_one_type(to) => {
            invocation.error(|class, selector| SendError::ArgumentType {
                class,
                selector,
                index,
                expected: to.param,
                found,
            })
        }
        _ => failure::refused(invocation, Place::Argument(index), &why),
    }
}

/// Whether an error can fairly name a Rust type for this C type.
fn names_one_type(crossing: &Crossing) -> bool {
    !matches!(crossing.c_type, CType::Pointer { .. } | CType::Struct(_))
}
