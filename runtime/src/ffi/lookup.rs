//! What a send from C jumps to, when the code cache does not say.

use std::ptr;

use super::failure::Unread;
use super::forward;
use super::prototype::Prototype;
use super::stub::{self, Errand};
use super::thunk::Relay;
use crate::class::cache::route::Answer;
use crate::class::state;
use crate::raw::{ClassData, Code};
use crate::send::{log, lookup};
use crate::sync::{Interner, TableKey};
use crate::{Class, Imp, Object, Sel, SendError, Signature};

/// How a send came to the class in which its lookup starts. A relay looks in the receiver's own
/// class again, so each way has its own entries in the cache.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub(super) enum Via {
    Receiver = 1,
    /// One bucket further on, so that the two do not collide.
    Super = 17,
}

impl Via {
    /// A C key is the selector's address plus this. That takes no load, is never a vacant bucket's
    /// key even for a null selector, and being odd is never the key of a Rust send.
    #[inline]
    pub fn key(self, selector: Sel) -> TableKey {
        TableKey::from_hash(selector.address() as u64 + self as u64)
    }
}

/// What a class has for a selector, as C needs to know it. The selector's route keeps it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Found {
    /// Absent if no method or declaration says what the types are.
    pub(super) prototype: Option<&'static Prototype>,
    pub(super) relay: Option<Relay>,
    /// The method, if C may jump straight to it.
    method: Option<Code>,
    /// Whether the method is written in C, hooked or not.
    pub(super) is_foreign: bool,
    /// Whether there is a declaration, a method or a hook.
    pub(super) is_claimed: bool,
    /// Whether the message is forwarded, after any hooks.
    pub(super) forwards: bool,
}

impl Found {
    fn kept(class: &ClassData, selector: Sel) -> Option<&'static Self> {
        class.routes.get(selector.key())?.for_c.get()
    }

    #[inline]
    pub(super) fn of(class: &'static ClassData, selector: Sel) -> Result<&'static Self, Unread> {
        Self::kept(class, selector).map_or_else(|| Self::look_up(class, selector), Ok)
    }

    #[cold]
    fn look_up(class: &'static ClassData, selector: Sel) -> Result<&'static Self, Unread> {
        static KNOWN: Interner<Found> = Interner::new();
        let version = state::lock().version;
        let route = || class.routes.get(selector.key());
        let found = Self::new(class, selector, &lookup::answer(class, selector, None)?)?;
        // An answer that the lookup has not cached is good for this send alone.
        let lasting = class.cached(selector);
        let found = KNOWN.intern(found, |own| *own == found, || found);
        let state = state::lock();
        if let Some(route) = route().filter(|_| lasting.is_some() && state.version == version) {
            route.for_c.set(Some(found));
        }
        Ok(found)
    }

    fn new(class: &'static ClassData, selector: Sel, answer: &Answer) -> Result<Self, Unread> {
        let (imp, is_hooked) = match answer {
            Answer::Function(function) => (Imp::permanent(function), false),
            Answer::Chain(chain) => (chain.imp.clone(), chain.has_hooks()),
            Answer::Forward => (Imp::forward(), false),
        };
        let state = state::lock();
        let shape = state.expected_shape(class, selector).or(imp.function().map(|own| own.shape));
        let declarations = state.entries(class, selector).flat_map(|own| &own.1.declarations);
        let mut thunks: Vec<_> = declarations.filter_map(|own| own.method.c_thunk).collect();
        drop(state);
        thunks.extend(imp.function().and_then(|function| function.c_thunk.get()));

        let signature = shape.map(Signature::of).or_else(|| imp.signature());
        let prototype = signature.map(|own| Prototype::of_message(&own, class.visible(), selector));
        let prototype = prototype.transpose()?;
        let is_foreign = imp.foreign().is_some();
        // A relay takes the result as its Rust type, which would refuse a null that C gives to C.
        if is_foreign && prototype.is_some_and(|own| own.result.lacks_null()) {
            thunks.clear();
        }
        let method = imp.foreign().map(|own| own.code).or_else(|| imp.function()?.c_code());
        let forwards = imp == Imp::forward();
        Ok(Self {
            prototype,
            relay: thunks.iter().find_map(|find| find()?.relay_for(shape?)),
            method: method.filter(|_| !is_hooked),
            is_foreign,
            is_claimed: prototype.is_some() || is_hooked || !forwards,
            forwards,
        })
    }
}

/// What to jump to. `receiver` is an instance of `class`, or of a descendant.
pub(super) fn find(
    receiver: &Object,
    selector: Sel,
    class: &'static ClassData,
    via: Via,
) -> Result<Code, Unread> {
    if !receiver.is_placed() {
        return Err(SendError::Unplaced { selector }.into());
    }
    let found = Found::of(class, selector)?;
    let superclass = (via == Via::Super).then(|| Class::new(class));
    let Some(prototype) = found.prototype else {
        return forward::search(receiver, selector, superclass, found);
    };
    let is_logging = log::is_on();
    let relay = found.relay.filter(|_| superclass.is_none()).map(|relay| relay.send);
    let compiled = found.method.filter(|_| !is_logging).or(relay);
    let code = compiled.map_or_else(|| stub::code(prototype, &Errand::Send(superclass)), Ok)?;
    if !is_logging {
        remember(class, selector, via.key(selector), found, code);
    }
    Ok(code)
}

/// The choice was made outside the lock, so it is kept only if nothing has changed since.
fn remember(class: &ClassData, selector: Sel, key: TableKey, found: &Found, code: Code) {
    let mut state = state::lock();
    if state.logs == 0 && Found::kept(class, selector).is_some_and(|kept| ptr::eq(kept, found)) {
        state.add_key(selector, key);
        class.code.set(key, code);
    }
}
