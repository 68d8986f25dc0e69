//! C functions made at run time, for calls that no compiled code can take.
//!
//! C may keep a function's address for ever, so stubs are permanent. Each is made once, for a
//! prototype and an action, so changing methods and hooks back and forth makes no more of them.

use std::hash::{Hash, Hasher};
use std::ptr;

use super::failure::{self, EarlyFailure};
use super::forward;
use super::inbound::{Call, Delivery};
use super::prototype::Prototype;
use crate::raw::{Code, ImpKind};
use crate::send::receiver::Start;
use crate::sync::Interner;
use crate::{Class, Imp, Sel, SendError, Signature};

/// What a stub does with its call. In a send to `super`, the `Class` is where the lookup starts.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Action {
    /// Looks the method up, and delivers the message.
    Send(Option<Class>),
    /// Delivers the message where [`forward::search`] ended.
    Continue(Option<Class>),
    /// Runs this implementation, which C has asked for.
    Run(Imp),
    /// Stands for an implementation whose types cannot cross. Calling the stub fails with this
    /// text, but C can install it as another method.
    Refuse(Imp, String),
    /// Gives zero, for a message that has already failed.
    Zero,
}

struct Stub {
    prototype: &'static Prototype,
    action: Action,
    code: Code,
}

/// The stubs that C has been given as `IMP`s, and what each stands for.
static EXPORTED: Interner<(Code, Imp)> = Interner::new();

/// A C function of this prototype that runs `action`.
pub(super) fn code(prototype: &'static Prototype, action: &Action) -> Result<Code, SendError> {
    static STUBS: Interner<Stub> = Interner::new();
    let is_match = |own: &Stub| own.prototype == prototype && own.action == *action;
    if let Some(stub) = STUBS.get((prototype, action), is_match) {
        return Ok(stub.code);
    }
    let code = compile(prototype, action.clone())?;
    let make = || Stub { prototype, action: action.clone(), code };
    Ok(STUBS.intern((prototype, action), is_match, make).code)
}

fn compile(prototype: &'static Prototype, action: Action) -> Result<Code, SendError> {
    match action {
        Action::Send(superclass) => {
            Call::stub(prototype, move |call| call.deliver(Delivery::look_up(superclass)))
        }
        Action::Continue(superclass) => {
            Call::stub(prototype, move |call| forward::continue_call(call, superclass))
        }
        Action::Run(imp) => {
            Call::stub(prototype, move |call| call.deliver(Delivery::Send(Start::Imp(&imp))))
        }
        Action::Refuse(_, text) => prototype.interface.closure(move |_, _| failure::report(&text)),
        Action::Zero => prototype.interface.closure(|_, _| {}),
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
        Ok(prototype) => code(prototype, &Action::Run(imp.clone()))?,
        Err(EarlyFailure { error, zero }) => {
            let word = || Prototype::of_result(&Signature::parse("@@:").ok()?);
            let action = Action::Refuse(imp.clone(), error.to_string());
            code(zero.or_else(word).ok_or(error)?, &action)?
        }
    };
    Ok(EXPORTED.intern(code, |own| own.0 == code, || (code, imp.clone())).0)
}

/// The implementation that `code` stands for, if [`export`] made it.
pub(super) fn exported(code: Code) -> Option<Imp> {
    EXPORTED.get(code, |own| own.0 == code).map(|own| own.1.clone())
}

impl Hash for Action {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Send(superclass) | Self::Continue(superclass) => superclass.hash(state),
            Self::Zero => {}
            Self::Run(imp) | Self::Refuse(imp, _) => match &imp.0 {
                ImpKind::Untyped(body) => ptr::hash(&**body, state),
                _ => imp.function().map(ptr::from_ref).hash(state),
            },
        }
    }
}
