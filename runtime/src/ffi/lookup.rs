//! What a send from C jumps to, when the cache does not say.

use std::{mem, ptr};

use super::ownership::{self, RawId};
use super::prototype::Prototype;
use super::stub::{self, Errand};
use super::{failure, forward, inbound};
use crate::class::cache::route::Answer;
use crate::class::data::ClassData;
use crate::class::state;
use crate::dispatch::{log, lookup};
use crate::sync::{TableKey, Word};
use crate::types::abi::Code;
use crate::{Class, Object, Sel, SendError, Signature};

pub(super) const NULL_SELECTOR: &str = "C sent a message with a null selector";

/// A selector's C key is its address plus one. That takes no load, is never a vacant bucket's key
/// even for a null selector, and being odd is never the key of a Rust send.
pub(super) fn key(selector: Sel) -> TableKey {
    // SAFETY: a `Sel` is a reference.
    let address = unsafe { mem::transmute::<Sel, *const ()>(selector) }.addr();
    TableKey::from_hash(address as u64)
}

/// What a class has for a selector.
pub(super) struct Found {
    pub answer: Answer,
    /// Absent if no method or declaration says what the types are.
    pub prototype: Option<&'static Prototype>,
}

impl Found {
    pub fn look_up(class: &'static ClassData, selector: Sel) -> Result<Self, SendError> {
        let cached = class.routes.get(selector.key()).and_then(|route| route.answer());
        let answer = cached.map_or_else(|| lookup::answer(class, selector, None), Ok)?;
        let declared = state::lock().expected_shape(class, selector).map(Signature::of);
        let signature = declared.or_else(|| match &answer {
            Answer::Function(function) => Some(Signature::of(function.shape)),
            Answer::Chain(chain) => chain.imp.signature(),
            Answer::Forward => None,
        });
        let prototype = signature.as_ref().map(Prototype::of).transpose();
        let prototype = prototype.map_err(|unfit| unfit.refuse(class.visible(), selector))?;
        Ok(Self { answer, prototype })
    }

    /// Code that needs no invocation.
    fn direct_code(&self) -> Option<Code> {
        match &self.answer {
            _ if log::is_on() => None,
            Answer::Function(function) => function.c_thunk(),
            Answer::Chain(chain) if chain.hooks.is_empty() => Some(chain.imp.foreign()?.code),
            _ => None,
        }
    }
}

/// The entry points' way out. Null means that the message is over, and its result is zero.
///
/// # Safety
///
/// `receiver` is nil or alive, and is an instance of `class` or of a descendant.
pub(super) unsafe extern "C-unwind" fn miss(
    receiver: RawId,
    selector: Option<Sel>,
    class: *const ClassData,
) -> *const () {
    // SAFETY: the caller's promise; classes are permanent.
    let (receiver, class) = unsafe { (ownership::borrow(receiver), class.as_ref()) };
    let code = match (receiver, selector, class) {
        (None, ..) => None,
        (Some(receiver), Some(selector), Some(class)) => (find(receiver, selector, class))
            .map_err(|error| inbound::fail_unread(receiver, selector, error))
            .ok(),
        (_, selector, _) => {
            failure::report(
                selector.map_or(NULL_SELECTOR, |_| "C sent a message to a null `super`"),
            );
            None
        }
    };
    code.map_or(ptr::null(), |code| code.into_raw().as_ptr())
}

fn find(receiver: &Object, selector: Sel, class: &'static ClassData) -> Result<Code, SendError> {
    if !receiver.is_placed() {
        return Err(SendError::Unplaced { selector });
    }
    class.ensure_initialized();
    let version = state::lock().version;
    let found = Found::look_up(class, selector)?;
    let Some(prototype) = found.prototype else {
        return forward::search(receiver, selector, class, found);
    };
    let was_logging = log::is_on();
    let by_invocation = || stub::code(prototype, &Errand::Send(Class::new(class)));
    let code = found.direct_code().map_or_else(by_invocation, Ok)?;

    // The choice was made outside the lock, so it is kept only if nothing has changed since.
    let mut state = state::lock();
    if state.version == version && state.logs == 0 && !was_logging && class.is_initialized() {
        let (key, keys) = (key(selector), state.keys.entry(selector).or_default());
        if !keys.contains(&key) {
            keys.push(key);
        }
        class.code.set(key, code);
    }
    Ok(code)
}
