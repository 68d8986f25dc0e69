//! The methods that the runtime itself sends, and which of them a class has made its own.
//!
//! They are ordinary methods, but are never resolved or forwarded on the runtime's behalf, and
//! `Object`'s do so little that they are mostly skipped.

use std::sync::atomic::{AtomicU16, Ordering};

use crate::class::block::BlockKind;
use crate::class::state::{self, State};
use crate::raw::{ClassData, ImpKind, OBJECT};
use crate::{Sel, sel};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RuntimeMethod {
    Initialize,
    ResolveInstanceMethod,
    ResolveClassMethod,
    ForwardingTarget,
    MethodSignature,
    ForwardInvocation,
    DoesNotRecognize,
}

impl RuntimeMethod {
    pub const ALL: [Self; 7] = [
        Self::Initialize,
        Self::ResolveInstanceMethod,
        Self::ResolveClassMethod,
        Self::ForwardingTarget,
        Self::MethodSignature,
        Self::ForwardInvocation,
        Self::DoesNotRecognize,
    ];

    #[inline]
    pub fn selector(self) -> Sel {
        match self {
            Self::Initialize => sel!(initialize),
            Self::ResolveInstanceMethod => sel!(resolveInstanceMethod:),
            Self::ResolveClassMethod => sel!(resolveClassMethod:),
            Self::ForwardingTarget => sel!(forwardingTargetForSelector:),
            Self::MethodSignature => sel!(methodSignatureForSelector:),
            Self::ForwardInvocation => sel!(forwardInvocation:),
            Self::DoesNotRecognize => sel!(doesNotRecognizeSelector:),
        }
    }

    const fn exists_bit(self) -> u16 {
        1 << (self as u16 * 2)
    }

    const fn own_bit(self) -> u16 {
        self.exists_bit() << 1
    }
}

/// Two bits for each [`RuntimeMethod`].
#[derive(Clone, Copy)]
pub(crate) struct RuntimeMethods(u16);

const KNOWN: u16 = 1 << 15;

impl RuntimeMethods {
    #[inline]
    pub fn has(self, method: RuntimeMethod) -> bool {
        self.0 & method.exists_bit() != 0
    }

    /// Whether the method is anything but `Object`'s default.
    #[inline]
    pub fn is_own(self, method: RuntimeMethod) -> bool {
        self.0 & method.own_bit() != 0
    }
}

/// Filled and reset under the class state's lock.
pub(crate) struct RuntimeMethodCache(AtomicU16);

impl RuntimeMethodCache {
    pub const fn new() -> Self {
        Self(AtomicU16::new(0))
    }

    pub fn reset(&self) {
        self.0.store(0, Ordering::Release);
    }
}

impl ClassData {
    /// Which of the [`RuntimeMethod`]s this class has. The blank class must not be asked.
    #[inline]
    pub(crate) fn runtime_methods(&'static self) -> RuntimeMethods {
        #[cold]
        fn find(class: &'static ClassData) -> RuntimeMethods {
            state::lock().runtime_methods(class)
        }
        match self.runtime_methods.0.load(Ordering::Acquire) {
            0 => find(self),
            bits => RuntimeMethods(bits),
        }
    }
}

impl State {
    pub fn runtime_methods(&self, class: &'static ClassData) -> RuntimeMethods {
        let methods = RuntimeMethod::ALL.into_iter();
        let bits = methods.fold(KNOWN, |bits, method| bits | self.bits_of(class, method));
        class.runtime_methods.0.store(bits, Ordering::Release);
        RuntimeMethods(bits)
    }

    fn bits_of(&self, class: &'static ClassData, method: RuntimeMethod) -> u16 {
        let selector = method.selector();
        let found = self.find(class, selector);
        let Some(found) = found.filter(|found| !matches!(found.imp.0, ImpKind::Forward)) else {
            return 0;
        };
        let is_default = found.entry.is_as_declared()
            && found.entry.winner().is_some_and(|winner| {
                winner.block.kind == BlockKind::Plain && (winner.block.class)().is(&OBJECT)
            })
            && self.class_hooks(class, selector, Some(found.class)).is_empty();
        method.exists_bit() | if is_default { 0 } else { method.own_bit() }
    }
}
