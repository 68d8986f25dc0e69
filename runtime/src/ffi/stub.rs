//! C functions made at run time, for calls that no compiled code can take.
//!
//! C may keep a function's address for ever, so stubs are permanent. Each is made once, for a
//! prototype and an action, so changing methods and hooks back and forth makes no more of them.

#![allow(unsafe_code)]

use std::ptr::{self, NonNull};
use std::sync::OnceLock;
use std::{mem, slice};

use libffi::low::{self, Callback, ffi_cif, ffi_sarg};

use super::c_type::CType;
use super::failure::{self, EarlyFailure};
use super::forward;
use super::inbound::{Call, Delivery};
use super::prototype::Prototype;
use crate::raw::{Code, ImpKind};
use crate::send::receiver::Start;
use crate::sync::{Interner, Permanent, Word};
use crate::{Class, Imp, Object, Sel, SendError, Signature};

/// What a stub does with its call. In a send to `super`, the `Class` is where the lookup starts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Action {
    /// Looks the method up, and delivers the message.
    Send(Option<Class>),
    /// Delivers the message where [`forward::search`] ended.
    Continue(Option<Class>),
    /// Runs an implementation that C has asked for.
    Run(Permanent<Imp>),
    /// Fails with this text, in place of an implementation whose types cannot cross.
    Refuse(Permanent<String>),
    /// Gives zero, for a message that has already failed.
    Zero,
}

struct Stub {
    prototype: &'static Prototype,
    action: Action,
    /// The C function, which is made afterwards because it points to the stub.
    code: OnceLock<Code>,
}

/// The stubs that C has been given as `IMP`s, and what each stands for.
static EXPORTED: Interner<(Code, Imp)> = Interner::new();

/// A C function of this prototype that runs `action`.
#[inline]
pub(super) fn code(prototype: &'static Prototype, action: Action) -> Result<Code, SendError> {
    static STUBS: Interner<Stub> = Interner::new();
    let is_match = |own: &Stub| own.prototype == prototype && own.action == action;
    let make = || Stub { prototype, action, code: OnceLock::new() };
    let stub = STUBS.intern((prototype, action), is_match, make);
    stub.code.get().map_or_else(|| stub.compile(), |&code| Ok(code))
}

impl Stub {
    #[cold]
    fn compile(&'static self) -> Result<Code, SendError> {
        let failed = || SendError::other("libffi could not make a closure");
        let (closure, code) = low::try_closure_alloc().ok_or_else(failed)?;
        // SAFETY: only libffi calls the callback, with the prototype's arguments, and its frames
        // can be unwound. All that the closure refers to is permanent, and `code` is its address.
        let code = unsafe {
            let callback = mem::transmute::<*const (), Callback<Self, ()>>(Self::called as _);
            low::prep_closure(closure, self.prototype.cif.as_raw_ptr(), callback, self, code)
                .map_err(|_| failed())?;
            Code::from_raw(NonNull::new_unchecked(code.as_mut_ptr().cast()))
        };
        Ok(*self.code.get_or_init(|| code))
    }

    /// # Safety
    ///
    /// `args` point to the prototype's arguments, and `buffer` is room for its widened result.
    unsafe extern "C-unwind" fn called(
        _: &ffi_cif,
        buffer: *mut (),
        args: *const *mut (),
        Self { prototype, action, .. }: &Self,
    ) {
        let (result, widening) = (prototype.result, prototype.widening());
        // SAFETY: the caller's promise. C lends the arguments for the call.
        unsafe {
            buffer.cast::<u8>().write_bytes(0, result.size + widening);
            let args = slice::from_raw_parts(args, 2 + prototype.params.len());
            let receiver = args[0].cast::<Option<&Object>>().read();
            let selector = args[1].cast::<Option<Sel>>().read();
            let call = receiver.zip(selector).map(|(receiver, selector)| {
                Call::new(prototype, receiver, selector, &args[2..], prototype.result_in(buffer))
            });
            match (*action, call) {
                (Action::Send(from), Some(call)) => call.deliver(Delivery::look_up(from)),
                (Action::Continue(from), Some(call)) => forward::continue_call(call, from),
                (Action::Run(imp), Some(call)) => {
                    call.deliver(Delivery::Send(Start::Imp(imp.get())))
                }
                (Action::Refuse(text), _) => failure::report(text.get()),
                (Action::Zero, _) => {}
                (_, None) if receiver.is_none() => {}
                (_, None) => failure::report(failure::NULL_SELECTOR),
            }
            if widening > 0 && matches!(result.c_type, CType::Integer { is_signed: true, .. }) {
                // The two shifts copy the sign into the bytes that libffi added.
                let (word, bits) = (buffer.cast::<ffi_sarg>(), 8 * widening);
                *word = (*word << bits) >> bits;
            }
        }
    }
}

/// A C function that stands for `imp` as the method `selector` of `class`.
pub(super) fn export(
    imp: Imp,
    class: Class,
    selector: Sel,
    signature: &Signature,
) -> Result<Code, SendError> {
    if let Some(foreign) = imp.foreign() {
        return Ok(foreign.code);
    }
    let code = match Prototype::of_message(signature, class, selector) {
        Ok(prototype) => {
            code(prototype, Action::Run(Permanent::new(&keep(&imp, String::new()).0)))?
        }
        Err(EarlyFailure { error, zero }) => {
            let word = || Prototype::of_result(&Signature::parse("@@:").ok()?);
            let action = Action::Refuse(Permanent::new(&keep(&imp, error.to_string()).1));
            code(zero.or_else(word).ok_or(error)?, action)?
        }
    };
    Ok(EXPORTED.intern(code, |own| own.0 == code, || (code, imp.clone())).0)
}

/// One permanent copy of `imp` with its `refusal`, if any. Each implementation thus has stubs of its
/// own, and C can install even one that refuses calls as another method.
fn keep(imp: &Imp, refusal: String) -> &'static (Imp, String) {
    static KEPT: Interner<(Imp, String)> = Interner::new();
    let address = match &imp.0 {
        ImpKind::Untyped(body) => ptr::from_ref(&**body).addr(),
        _ => imp.function().map_or(0, |function| ptr::from_ref(function).addr()),
    };
    let new = (imp.clone(), refusal);
    KEPT.intern(address, |own| *own == new, || new.clone())
}

/// The implementation that `code` stands for, if [`export`] made it.
pub(super) fn exported(code: Code) -> Option<Imp> {
    EXPORTED.get(code, |own| own.0 == code).map(|own| own.1.clone())
}
