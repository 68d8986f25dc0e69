//! What the lookup last found for one class and selector, whatever the caller's types.
//!
//! # Protocol
//!
//! A route is permanent, and written only under the class state's lock. A **writer** stores the
//! function or chain and then `kind`, with release; to reset a route it stores `STALE` and then
//! takes the function and the chain. A **reader** loads `kind` with acquire and then what that
//! names, or the function alone. If a reset and a refill come between its two loads, it finds a
//! newer answer or none, and with none it goes to the lookup. A hazard pointer keeps a chain alive
//! for the readers that are inside it.

use std::any::Any;
use std::sync::Arc;

use crate::class::hooks::chain::Chain;
use crate::raw::{Function, HazardCell, Retired};
use crate::sync::AtomicRef;
use crate::sync::atomic::{AtomicU8, Ordering};

/// What a lookup found.
pub(crate) enum Answer {
    Forward,
    Function(&'static Function),
    /// Hooks, or an implementation that may be freed.
    Chain(Arc<Chain>),
}

/// An [`Answer`] as a route gives it. The caller loads any chain, so that this fits in registers.
#[derive(Clone, Copy)]
pub(crate) enum Cached<'a> {
    Forward,
    Function(&'static Function),
    Chain(&'a HazardCell<Chain>),
}

const STALE: u8 = 0;
const FORWARD: u8 = 1;
const FUNCTION: u8 = 2;
const CHAIN: u8 = 3;

/// A presence that is neither `false` nor `true`.
const UNKNOWN: u8 = 2;

pub(crate) struct Route {
    /// Whether there is a method. `false` also says that the resolver has had its turn.
    presence: AtomicU8,
    kind: AtomicU8,
    function: AtomicRef<Function>,
    pub chain: HazardCell<Chain>,
    /// What a higher layer has made of the answer. A reset clears it.
    pub attachment: AtomicRef<Box<dyn Any + Send + Sync>>,
}

impl Route {
    pub fn new() -> Self {
        Self {
            presence: AtomicU8::new(UNKNOWN),
            kind: AtomicU8::new(STALE),
            function: AtomicRef::new(None),
            chain: HazardCell::new(),
            attachment: AtomicRef::new(None),
        }
    }

    #[inline]
    pub fn is_present(&self) -> Option<bool> {
        let presence = self.presence.load(Ordering::Acquire);
        (presence < UNKNOWN).then_some(presence != 0)
    }

    pub fn set_present(&self, is_present: bool) {
        self.presence.store(is_present.into(), Ordering::Release);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn cached(&self) -> Option<Cached<'_>> {
        match self.kind.load(Ordering::Acquire) {
            CHAIN => Some(Cached::Chain(&self.chain)),
            FORWARD => Some(Cached::Forward),
            _ => self.function().map(Cached::Function),
        }
    }

    #[inline(always)]
    pub fn function(&self) -> Option<&'static Function> {
        self.function.get()
    }

    /// Does nothing if another thread has filled the route since it was reset.
    pub fn fill(&self, answer: &Answer) {
        if self.kind.load(Ordering::Relaxed) != STALE {
            return;
        }
        let kind = match answer {
            Answer::Forward => FORWARD,
            Answer::Function(function) => {
                self.function.set(Some(function));
                FUNCTION
            }
            Answer::Chain(chain) => {
                // The cell is empty, so nothing is retired.
                self.chain.replace(Some(chain.clone()), &mut Retired::default());
                CHAIN
            }
        };
        self.kind.store(kind, Ordering::Release);
    }

    /// Forgets the answer. Any chain goes to `retired`, which must not be dropped under the lock.
    pub fn reset(&self, methods_changed: bool, retired: &mut Retired) {
        if methods_changed {
            self.presence.store(UNKNOWN, Ordering::Release);
        }
        self.attachment.set(None);
        let kind = self.kind.load(Ordering::Relaxed);
        self.kind.store(STALE, Ordering::Release);
        self.function.set(None);
        if kind == CHAIN {
            self.chain.replace(None, retired);
        }
    }
}
