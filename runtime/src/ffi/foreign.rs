//! Implementations that C supplies, and calling them from Rust.

#![allow(unsafe_code)]

use std::any::Any;
use std::iter;
use std::mem::MaybeUninit;

use super::c_type::CType;
use super::crossing::{Crossing, Refusal};
use super::ownership;
use super::prototype::Prototype;
use super::transfer::Temporary;
use crate::class::dealloc;
use crate::class::encoded::EncodedImp;
use crate::raw::{Code, ImpKind, MAX_ARGS, SlotState, move_value};
use crate::sync::Interner;
use crate::{Imp, Invocation, Param, Passing, SendError, Signature};

/// A C function, with the prototype that C gave for it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Foreign {
    pub code: Code,
    prototype: &'static Prototype,
}

impl Imp {
    /// # Safety
    ///
    /// `code` is a C function of this prototype, which stays loaded and takes any receiver.
    pub(super) unsafe fn from_c(code: Code, prototype: &'static Prototype) -> Self {
        static KNOWN: Interner<(Foreign, Box<dyn EncodedImp>)> = Interner::new();
        let new = Foreign { code, prototype };
        Self(ImpKind::Encoded(&KNOWN.intern(code, |own| own.0 == new, || (new, Box::new(new))).1))
    }

    pub(super) fn foreign(&self) -> Option<&'static Foreign> {
        (self.encoded()? as &dyn Any).downcast_ref()
    }
}

impl EncodedImp for Foreign {
    fn language(&self) -> &'static str {
        "C"
    }

    fn signature(&self) -> &Signature {
        &self.prototype.signature
    }

    fn accepts(&self, signature: &Signature) -> bool {
        Prototype::of(signature).is_ok_and(|prototype| prototype.fits(self.prototype))
    }

    /// Checks the invocation's types against the encoding, and lends its arguments to C.
    fn call(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        let Prototype { params, result: c_result, .. } = self.prototype;
        let (expected, found) = (params.len(), invocation.arg_count());
        if expected != found {
            let error =
                |class, selector| SendError::ArgumentCount { class, selector, expected, found };
            return Err(invocation.error(error));
        }
        // The last release would call C's `dealloc` again, which would free its resources twice.
        if invocation.selector() == dealloc::selector() && !invocation.target().is_dying() {
            return Err(SendError::other(format!(
                "{invocation}: only the last release may send this"
            )));
        }
        let result = self.result_for(invocation)?;

        let (receiver, selector) = (invocation.target().as_ptr(), invocation.selector());
        let mut temporaries = [Temporary::EMPTY; MAX_ARGS];
        let mut args = [MaybeUninit::<*const ()>::uninit(); 2 + MAX_ARGS];
        args[0].write((&raw const receiver).cast());
        args[1].write((&raw const selector).cast());
        let pairs = iter::zip(invocation.slots().iter(), params).enumerate();
        for ((index, (slot, param)), temporary) in pairs.zip(&mut temporaries) {
            if slot.state() == SlotState::Moved {
                let error = |class, selector| SendError::ArgumentUnset { class, selector, index };
                return Err(invocation.error(error));
            }
            // SAFETY: just checked; the invocation keeps the value through the call.
            let lent = unsafe { param.lend(&slot, temporary) };
            args[2 + index]
                .write(lent.map_err(|why| refused_argument(invocation, index, param, why))?);
        }

        let (mut small, mut large) = ([MaybeUninit::<u64>::uninit(); 8], None);
        let buffer = match c_result.size.div_ceil(size_of::<u64>()) {
            words if words <= small.len() => small.as_mut_ptr().cast(),
            words => large.insert(Box::<[u64]>::new_uninit_slice(words)).as_mut_ptr().cast(),
        };
        let mut temporary = Temporary::EMPTY;
        // SAFETY: the arguments and the buffer fit the function's prototype. C's count of an object
        // result is released once the slot has its own, and the slot's value moves into the reply,
        // which takes that type.
        unsafe {
            let value = self.prototype.call(self.code, args.as_mut_ptr().cast(), buffer);
            let received = result.receive(value, &mut temporary).or_else(|why| match why {
                Refusal::Null(_) if invocation.reply().accepts(result.null_type()) => {
                    Ok(result.null_slot(value))
                }
                why => Err(why),
            });
            ownership::release(c_result.counted(value));
            let slot = received.map_err(|why| why.of_result(invocation))?;
            let write = |out| move_value(slot.ty(), slot.pointee().get(), out);
            invocation.reply_mut().fill(slot.ty(), write);
        }
        Ok(())
    }
}

impl Foreign {
    /// The crossing from the function's result to the type that the sender wants.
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
            Refusal::WrongType(wanted, &own.encoding).of_result(invocation)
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
        _ => why.of_argument(invocation, index),
    }
}

/// Whether only one Rust type stands for this C type, so that an error can name it.
fn names_one_type(crossing: &Crossing) -> bool {
    !matches!(crossing.c_type, CType::Pointer { .. } | CType::Struct(_))
}
