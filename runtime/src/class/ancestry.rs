//! Whether a class descends from another, or conforms to a protocol. Asking takes no lock and no
//! memory: each class keeps a summary of its ancestors, which is of one size however many they are.
//!
//! # Protocol
//!
//! Each class has one of [`SLOTS`] slots for good: the one after its first superclass's. For each
//! slot, a class points to its nearest ancestor that has the slot. This is Cohen's display, wrapped
//! around. A **reader** follows the pointers in the slot of the class that it asks about, which
//! takes one step for every [`SLOTS`] levels between the two classes.
//!
//! A **writer** holds the state's lock, and updates each class after its superclass. A reader that
//! races with a change therefore finds the old ancestors or the new ones. One that takes several
//! steps while several classes move may see a mixture, as a walk of `Class::superclass` would.
//! Safety rests on no answer from here.

use std::iter;

use super::state::State;
use crate::Protocol;
use crate::raw::ClassData;
use crate::send::describe::Format;
use crate::sync::{AtomicRef, FilledRef, Interner};

const SLOTS: usize = 32;

/// A class's summary of its ancestors.
pub(crate) struct Ancestry {
    slot: u8,
    /// The protocols that the class conforms to. Unused in metaclasses and hidden classes.
    protocols: FilledRef<ProtocolSet>,
    nearest: [AtomicRef<ClassData>; SLOTS],
}

impl Ancestry {
    /// The summary for a new subclass of `superclass`, empty until [`State::update_ancestry`].
    pub const fn below(superclass: Option<&ClassData>) -> Self {
        Self {
            slot: match superclass {
                Some(superclass) => superclass.ancestors.slot.wrapping_add(1),
                None => 0,
            },
            protocols: FilledRef::new(&NO_PROTOCOLS),
            nearest: [const { AtomicRef::new(None) }; SLOTS],
        }
    }

    #[inline]
    fn slot(&self) -> usize {
        usize::from(self.slot) % SLOTS
    }
}

/// One bit for each of [`Protocol::indices`]. Classes with the same protocols share a set.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ProtocolSet(Vec<u8>);

static NO_PROTOCOLS: ProtocolSet = ProtocolSet(Vec::new());

impl ProtocolSet {
    #[inline]
    fn contains(&self, index: usize) -> bool {
        self.0.get(index / 8).is_some_and(|byte| byte & 1 << (index % 8) != 0)
    }

    /// This set with the `adopted` protocols, and all that they inherit.
    fn with(&'static self, adopted: &[Protocol]) -> &'static Self {
        static SETS: Interner<ProtocolSet> = Interner::new();
        if adopted.is_empty() {
            return self;
        }
        let mut set = self.clone();
        for index in adopted.iter().flat_map(|own| own.lineage()).flat_map(|own| own.indices()) {
            set.0.resize(set.0.len().max(index / 8 + 1), 0);
            set.0[index / 8] |= 1 << (index % 8);
        }
        SETS.intern(&set, |own| *own == set, || set.clone())
    }
}

impl ClassData {
    /// This class, its superclass, and so on. Stable only under the state's lock.
    pub(crate) fn ancestry(&'static self) -> impl Iterator<Item = &'static Self> {
        iter::successors(Some(self), |class| class.superclass())
    }

    /// The plain class that this is, or is the metaclass or a hidden subclass of.
    #[inline]
    pub(crate) fn plain(&'static self) -> &'static Self {
        let visible = self.visible().data();
        visible.instance.unwrap_or(visible)
    }

    /// Whether this is `other` or descends from it.
    #[inline]
    pub(crate) fn is_kind_of(&self, other: &Self) -> bool {
        let (mut class, slot) = (self, other.ancestors.slot());
        while let Some(ancestor) = class.ancestors.nearest[slot].get() {
            if ancestor.is(other) {
                return true;
            }
            class = ancestor;
        }
        self.is(other)
    }

    #[inline]
    pub(crate) fn conforms_to(&'static self, protocol: Protocol) -> bool {
        self.plain().ancestors.protocols.get().contains(protocol.index())
    }

    /// Whether the class conforms to a protocol that has the trait of `format` as a supertrait.
    pub(crate) fn promises(&'static self, format: Format) -> bool {
        self.plain().ancestors.protocols.get().contains(format as usize)
    }
}

impl State {
    /// Brings `changed` and its descendants up to date with a new superclass or protocol.
    pub(super) fn update_ancestry(&mut self, changed: &'static ClassData) {
        self.for_subtree(changed, |state, class| {
            let (own, mut protocols) = (&class.ancestors, &NO_PROTOCOLS);
            if let Some(superclass) = class.superclass() {
                let above = &superclass.ancestors;
                for (slot, nearest) in own.nearest.iter().enumerate() {
                    let is_taken = slot == above.slot();
                    nearest.set(if is_taken {
                        Some(superclass)
                    } else {
                        above.nearest[slot].get()
                    });
                }
                protocols = above.protocols.get();
            }
            own.protocols.set(protocols.with(&state[class].protocols));
        });
    }
}
