//! C functions made at run time, for calls that no compiled code can take.
//!
//! C may keep a function's address for ever, so stubs are permanent. Each is made once, for a
//! prototype and an errand, so changing methods and hooks back and forth makes no more of them.

use std::hash::{Hash, Hasher};
use std::ptr::{self, NonNull};
use std::sync::{Arc, LazyLock};
use std::{mem, slice};

use foldhash::HashMap;
use libffi::low::{Callback, ffi_cif};
use libffi::middle::Closure;

use super::inbound::Call;
use super::ownership::{self, RawId};
use super::prototype::Prototype;
use super::{failure, forward, lookup};
use crate::class::imp::ImpKind;
use crate::dispatch::receiver::Start;
use crate::sync::{Mutex, Word, leak, lock};
use crate::types::abi::Code;
use crate::{Class, Imp, Object, Sel, SendError, Signature};

/// What a stub does with its call.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Errand {
    /// Sends it, with the lookup starting in this class, which may be hidden.
    Send(Class),
    /// Takes it on from where the search for its types, which began in this class, stopped.
    Resume(Class),
    Run(Imp),
    /// Fails with this text, and reads no argument. C can still install the `Imp` elsewhere.
    Refuse(Imp, String),
}

struct Stub {
    prototype: &'static Prototype,
    errand: Errand,
}

#[derive(Default)]
struct Stubs {
    /// By the prototype's address.
    made: HashMap<(usize, Errand), Code>,
    imps: HashMap<Code, Imp>,
}

static STUBS: LazyLock<Mutex<Stubs>> = LazyLock::new(Mutex::default);

/// A C function of this prototype that runs `errand`.
pub(super) fn code(prototype: &'static Prototype, errand: &Errand) -> Result<Code, SendError> {
    // The caller still has the errand, so dropping a clone under the lock runs no user code.
    let key = (ptr::from_ref(prototype).addr(), errand.clone());
    let mut stubs = lock(&STUBS);
    if let Some(&code) = stubs.made.get(&key) {
        return Ok(code);
    }
    let code = leak(Stub { prototype, errand: errand.clone() }).compile()?;
    if let Errand::Run(imp) | Errand::Refuse(imp, _) = errand {
        stubs.imps.insert(code, imp.clone());
    }
    stubs.made.insert(key, code);
    Ok(code)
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
    match Prototype::of(signature) {
        Ok(prototype) => code(prototype, &Errand::Run(imp)),
        Err(unfit) => {
            let any = Prototype::of(&Signature::parse("@@:")?);
            let any = any.map_err(|unfit| unfit.refuse(class, selector))?;
            code(any, &Errand::Refuse(imp, unfit.refuse(class, selector).to_string()))
        }
    }
}

/// The implementation that `code` stands for, if [`export`] made it.
pub(super) fn exported(code: Code) -> Option<Imp> {
    lock(&STUBS).imps.get(&code).cloned()
}

impl Stub {
    fn compile(&'static self) -> Result<Code, SendError> {
        type Unwinding = unsafe extern "C-unwind" fn(&ffi_cif, *mut (), *const *mut (), &Stub);
        // SAFETY: only libffi calls it, with these arguments, and its frames can be unwound.
        let callback = unsafe { mem::transmute::<Unwinding, Callback<Self, ()>>(Self::called) };
        let closure = Closure::try_new(self.prototype.new_cif(), callback, self)
            .map_err(|error| SendError::other(format!("libffi made no closure: {error:?}")))?;
        let address = *closure.code_ptr() as *mut ();
        mem::forget(closure);
        // SAFETY: it is a function's address.
        Ok(unsafe { Code::from_raw(NonNull::new_unchecked(address)) })
    }

    unsafe extern "C-unwind" fn called(
        _: &ffi_cif,
        out: *mut (),
        args: *const *mut (),
        &Self { prototype, ref errand }: &Self,
    ) {
        // SAFETY: libffi gives the prototype's arguments, and room for its result.
        unsafe {
            let result = prototype.result;
            out.cast::<u8>().write_bytes(0, result.size() + result.c_type.widening());
            if let Errand::Refuse(_, text) = errand {
                return failure::report(text);
            }
            let args = slice::from_raw_parts(args, 2 + prototype.params.len());
            let Some(receiver) = ownership::borrow(args[0].cast::<RawId>().read()) else { return };
            let Some(selector) = args[1].cast::<Option<Sel>>().read() else {
                return failure::report(lookup::NULL_SELECTOR);
            };
            let call = Call { prototype, receiver, selector, args: &args[2..], out };
            match errand {
                Errand::Send(class) => call.run(|own| own.send(start(receiver, *class), None)),
                Errand::Run(imp) => call.run(|own| own.send(Start::Imp(imp), None)),
                Errand::Resume(class) => call.run(forward::resume(receiver, selector, *class)),
                Errand::Refuse(..) => unreachable!("it has been reported"),
            }
        }
    }
}

/// Sends to `super` share a class's cache with the others, so only the receiver tells them apart.
pub(super) fn start(receiver: &Object, class: Class) -> Start<'static> {
    match receiver.isa().is(class.data()) {
        true => Start::OwnClass,
        false => Start::Super(class.data()),
    }
}

impl Hash for Errand {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Send(class) | Self::Resume(class) => class.hash(state),
            Self::Run(imp) | Self::Refuse(imp, _) => match &imp.0 {
                ImpKind::Permanent(function) => ptr::hash(*function, state),
                ImpKind::Closure(closure) => Arc::as_ptr(closure).hash(state),
                ImpKind::Untyped(body) => Arc::as_ptr(body).hash(state),
                ImpKind::Foreign(_) | ImpKind::Forward => {}
            },
        }
    }
}
