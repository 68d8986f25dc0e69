//! What a send from C jumps to, when the code cache does not say.

#![allow(unsafe_code)]

use std::any::Any;

use super::failure::EarlyFailure;
use super::forward;
use super::prototype::Prototype;
use super::stub::{self, Action};
use crate::class::cache::route::Answer;
use crate::class::state;
use crate::raw::{ClassData, Code};
use crate::send::{log, lookup};
use crate::sync::{Interner, TableKey};
use crate::{Class, Imp, Object, Sel, SendError, Signature};

/// Whether a lookup starts in the receiver's class or in a superclass. A stub looks the method up
/// again, and must know where to start, so the two have separate entries in the code cache.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub(super) enum Via {
    Receiver = 1,
    /// This key is one bucket past `Receiver`'s, so that a selector's two keys do not collide.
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

/// What C needs to know of a class's route for a selector. It is kept as that route's attachment.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct CRoute {
    /// Absent if no method or declaration says what the types are.
    pub prototype: Option<&'static Prototype>,
    /// The method's foreign function or thunk, if C may jump straight to it.
    direct: Option<Code>,
    /// What `direct` is for a send to `super`.
    direct_from_subclass: Option<Code>,
    /// Whether the method is written in C, hooked or not.
    pub is_foreign: bool,
    /// Whether there is a declaration, a method or a hook.
    pub is_claimed: bool,
    /// Whether the message is forwarded, after any hooks.
    pub forwards: bool,
}

impl CRoute {
    fn cached(class: &ClassData, selector: Sel) -> Option<&'static Self> {
        class.routes.get(selector.key())?.attachment.get()?.downcast_ref()
    }

    #[inline]
    pub fn of(class: &'static ClassData, selector: Sel) -> Result<&'static Self, EarlyFailure> {
        Self::cached(class, selector).map_or_else(|| Self::look_up(class, selector), Ok)
    }

    #[cold]
    fn look_up(class: &'static ClassData, selector: Sel) -> Result<&'static Self, EarlyFailure> {
        static KNOWN: Interner<(CRoute, Box<dyn Any + Send + Sync>)> = Interner::new();
        let version = state::lock().version;
        let route = || class.routes.get(selector.key());
        let new = Self::new(class, selector, &lookup::answer(class, selector, None)?)?;
        // An answer that the lookup has not cached is good for this send alone.
        let lasting = class.cached(selector);
        let (new, attachment) = KNOWN.intern(new, |own| own.0 == new, || (new, Box::new(new)));
        let state = state::lock();
        if let Some(route) = route().filter(|_| lasting.is_some() && state.version == version) {
            route.attachment.set(Some(attachment));
        }
        Ok(new)
    }

    fn new(
        class: &'static ClassData,
        selector: Sel,
        answer: &Answer,
    ) -> Result<Self, EarlyFailure> {
        let (imp, is_hooked) = (answer.imp(), answer.is_hooked());
        let declared = state::lock().expected_shape(class, selector);
        let signature = declared.map(Signature::of).or_else(|| imp.signature());
        let prototype = signature.map(|own| Prototype::of_message(&own, class.visible(), selector));
        let prototype = prototype.transpose()?;
        let direct = |via| match imp.foreign() {
            Some(foreign) => (!is_hooked).then_some(foreign.code),
            None => imp.function()?.thunk(via, is_hooked),
        };
        let forwards = imp == Imp::forward();
        Ok(Self {
            prototype,
            direct: direct(Via::Receiver),
            direct_from_subclass: direct(Via::Super),
            is_foreign: imp.foreign().is_some(),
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
) -> Result<Code, EarlyFailure> {
    if !receiver.is_placed() {
        return Err(SendError::Unplaced { selector }.into());
    }
    let route = CRoute::of(class, selector)?;
    let (superclass, direct) = match via {
        Via::Receiver => (None, route.direct),
        Via::Super => (Some(Class::new(class)), route.direct_from_subclass),
    };
    let Some(prototype) = route.prototype else {
        return forward::search(receiver, selector, superclass, route);
    };
    let stub = || stub::code(prototype, Action::Send(superclass));
    if log::is_on() {
        return Ok(stub()?);
    }
    let code = direct.map_or_else(stub, Ok)?;

    // The choice was made outside the lock, so it is cached only if the route has not changed
    // since.
    let mut state = state::lock();
    if state.logs == 0 && CRoute::cached(class, selector) == Some(route) {
        state.add_key(selector, via.key(selector));
        // SAFETY: a key of C's is odd, and the code takes the prototype that C sends with.
        unsafe { class.code.set(via.key(selector), code) };
    }
    Ok(code)
}
