//! Whether a class descends from another. Asking takes no lock and no memory.
//!
//! Each class has one of [`ANCESTOR_SLOTS`] slots for good: the one after its first superclass's. A
//! class's *display* has, for each slot, the nearest ancestor with that slot. This is Cohen's
//! display, wrapped around so that its size is fixed. Siblings share the display that their
//! superclass keeps for them, so a class without subclasses pays for none.
//!
//! # Protocol
//!
//! A **reader** goes from display to display in the slot of the class that it asks about, with
//! acquire. That takes one step for every [`ANCESTOR_SLOTS`] levels between the two classes.
//!
//! A **writer** holds the class state's lock, and updates each class after its superclass, with
//! release. So a reader that races with a move finds every ancestor that the class has both before
//! and after. A reader that follows a new pointer also sees all earlier moves, so it cannot circle.
//! While several classes move it may see a mixture, as a walk of `Class::superclass` would. Safety
//! rests on no answer from here.

use std::ptr;

use crate::raw::ClassData;
use crate::sync::{ANCESTOR_SLOTS, AtomicRef, FilledRef, leak};

type AncestorDisplay = [AtomicRef<ClassData>; ANCESTOR_SLOTS];

const fn empty_display() -> AncestorDisplay {
    [const { AtomicRef::new(None) }; ANCESTOR_SLOTS]
}

pub(crate) struct Ancestors {
    slot: u8,
    display: FilledRef<AncestorDisplay>,
    /// The display of the direct subclasses, once there has been one.
    of_subclasses: AtomicRef<AncestorDisplay>,
}

impl Ancestors {
    /// For a new subclass of `superclass`. It is empty until [`ClassData::update_ancestors`].
    pub const fn below(superclass: Option<&ClassData>) -> Self {
        static OF_ROOTS: AncestorDisplay = empty_display();
        Self {
            slot: match superclass {
                Some(superclass) => superclass.ancestors.slot.wrapping_add(1),
                None => 0,
            },
            display: FilledRef::new(&OF_ROOTS),
            of_subclasses: AtomicRef::new(None),
        }
    }

    #[inline]
    fn slot(&self) -> usize {
        usize::from(self.slot) % ANCESTOR_SLOTS
    }
}

impl ClassData {
    /// Whether this is `other` or descends from it.
    #[inline]
    pub(crate) fn is_kind_of(&self, other: &Self) -> bool {
        let (mut class, slot) = (self, other.ancestors.slot());
        while let Some(ancestor) = class.ancestors.display.get()[slot].get() {
            if ptr::eq(ancestor, other) {
                return true;
            }
            class = ancestor;
        }
        ptr::eq(self, other)
    }

    /// Takes this class's ancestors from `superclass`, whose own are up to date.
    pub(crate) fn update_ancestors(&'static self, superclass: &'static Self) {
        let display = superclass.ancestors.of_subclasses.get();
        let display = display.unwrap_or_else(|| superclass.hand_down(leak(empty_display())));
        self.ancestors.display.set(display);
        if let Some(of_subclasses) = self.ancestors.of_subclasses.get() {
            self.hand_down(of_subclasses);
        }
    }

    /// Makes `display` that of this class's subclasses: this class's own, with this class added.
    fn hand_down(&'static self, display: &'static AncestorDisplay) -> &'static AncestorDisplay {
        let own = &self.ancestors;
        for (slot, nearest) in own.display.get().iter().enumerate() {
            display[slot].set(if slot == own.slot() { Some(self) } else { nearest.get() });
        }
        own.of_subclasses.set(Some(display));
        display
    }
}
