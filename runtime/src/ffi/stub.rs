//! C functions made at run time, for calls that no compiled code can take.
//!
//! C may keep a function's address for ever, so stubs are permanent. Each is made once, for a
//! prototype and an errand, so changing methods and hooks back and forth makes no more of them.

use std::hash::{Hash, Hasher};
use std::ptr;

use super::failure::{self, Unread};
use super::forward::{self, Step};
use super::inbound::Call;
use super::prototype::Prototype;
use crate::raw::{Code, ImpKind};
use crate::send::receiver::Start;
use crate::sync::Interner;
use crate::{Class, Imp, Sel, SendError, Signature};

/// What a stub does with its call. A class is where the lookup of a send to `super` starts.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Errand {
    Send(Option<Class>),
    /// Takes it on from where the search for its types stopped.
    Resume(Option<Class>),
    Run(Imp),
    /// Fails with this text, and reads no argument. C can still install the `Imp` elsewhere.
    Refuse(Imp, String),
    /// Gives zero, for a message that has already failed.
    Zero,
}

struct Stub {
    prototype: &'static Prototype,
    errand: Errand,
    code: Code,
}

static EXPORTED: Interner<(Code, Imp)> = Interner::new();

/// A C function of this prototype that runs `errand`.
pub(super) fn code(prototype: &'static Prototype, errand: &Errand) -> Result<Code, SendError> {
    static STUBS: Interner<Stub> = Interner::new();
    let is_match = |own: &Stub| own.prototype == prototype && own.errand == *errand;
    if let Some(stub) = STUBS.get((prototype, errand), is_match) {
        return Ok(stub.code);
    }
    let code = compile(prototype, errand.clone())?;
    let make = || Stub { prototype, errand: errand.clone(), code };
    Ok(STUBS.intern((prototype, errand), is_match, make).code)
}

fn compile(prototype: &'static Prototype, errand: Errand) -> Result<Code, SendError> {
    match errand {
        Errand::Send(superclass) => Call::stub(prototype, move |call| call.send(start(superclass))),
        Errand::Resume(superclass) => Call::stub(prototype, move |call| resume(call, superclass)),
        Errand::Run(imp) => Call::stub(prototype, move |call| call.send(Start::Imp(&imp))),
        Errand::Refuse(_, text) => prototype.interface.closure(move |_, _| failure::report(&text)),
        Errand::Zero => prototype.interface.closure(|_, _| {}),
    }
}

fn start(superclass: Option<Class>) -> Start<'static> {
    superclass.map_or(Start::OwnClass, |class| Start::Super(class.data()))
}

fn resume(call: Call<'_>, superclass: Option<Class>) {
    let stop = forward::resume(call.receiver, call.selector, superclass);
    let mut call = call;
    call.receiver = stop.target(call.receiver);
    call.leads_to_c = stop.leads_to_c;
    match stop.step {
        Step::LookUp(superclass) => call.send(start(superclass)),
        Step::ForwardInvocation => call.hand_to_forwarder(),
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
        Ok(prototype) => code(prototype, &Errand::Run(imp.clone()))?,
        Err(Unread { error, result }) => {
            let word = || Prototype::of_result(&Signature::parse("@@:").ok()?);
            let errand = Errand::Refuse(imp.clone(), error.to_string());
            code(result.or_else(word).ok_or(error)?, &errand)?
        }
    };
    Ok(EXPORTED.intern(code, |own| own.0 == code, || (code, imp.clone())).0)
}

/// The implementation that `code` stands for, if [`export`] made it.
pub(super) fn exported(code: Code) -> Option<Imp> {
    EXPORTED.get(code, |own| own.0 == code).map(|own| own.1.clone())
}

impl Hash for Errand {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Send(superclass) | Self::Resume(superclass) => superclass.hash(state),
            Self::Zero => {}
            Self::Run(imp) | Self::Refuse(imp, _) => match &imp.0 {
                ImpKind::Untyped(body) => ptr::hash(&**body, state),
                _ => imp.function().map(ptr::from_ref).hash(state),
            },
        }
    }
}
