//! Working out a class's [guard bits](super::guard_bits).
//!
//! A class *shadows* each declared method that it overrides, replaces or hooks. A method's bit is
//! set if the class or an ancestor shadows the method, or a pointcut matches it. Matching is put
//! off until a lookup *settles* the class, and until then all of the class's bits are set.

use std::{mem, ptr};

use super::guard_bits::{Bits, GuardBit};
use crate::Sel;
use crate::class::search::Sought;
use crate::class::state::State;
use crate::raw::{ClassData, OBJECT};

impl State {
    /// Lets typed calls to instances of `class` run directly where they can. They never can before
    /// `+initialize` has finished, while a log is on, or in a tree whose root is not `Object`.
    #[inline]
    pub fn settle_guard_bits(&mut self, class: &'static ClassData) {
        if self[class].pattern_bits.is_none()
            && class.is_initialized()
            && self.is_quiet(class)
            && OBJECT.built().is_some_and(|root| class.is_kind_of(root))
        {
            self[class].pattern_bits = Some(self.pattern_bits(class));
            self.publish_bits(class);
        }
    }

    /// Sets every bit. The class's caches must be empty, so that its next send reaches the lookup.
    pub(super) fn unsettle_guard_bits(&mut self, class: &'static ClassData) {
        self[class].pattern_bits = None;
        self.publish_bits(class);
    }

    /// Stores the bits of `class`, once its superclass's `shadow_bits` are up to date.
    pub(super) fn publish_bits(&mut self, class: &'static ClassData) {
        let shadow_bits = self.shadow_bits(class);
        self[class].shadow_bits = shadow_bits;
        class.guard.publish(shadow_bits | self[class].pattern_bits.unwrap_or(Bits::ALL));
    }

    fn shadow_bits(&self, class: &ClassData) -> Bits {
        let inherited = class.superclass().map_or(Bits::default(), |above| self[above].shadow_bits);
        #[cfg(feature = "plugins")]
        let inherited = inherited | self[class].replaced.retired_bits;
        inherited.with(self[class].shadows.iter().map(|&(_, bit)| bit))
    }

    fn pattern_bits(&self, class: &'static ClassData) -> Bits {
        let patterns: Vec<_> = self.patterns_over(class).map(|(pattern, ..)| pattern).collect();
        if patterns.is_empty() {
            return Bits::default();
        }
        let is_matched = |selector| {
            let point = self.join_point(class, selector);
            patterns.iter().any(|pattern| pattern.takes_selector(&point))
        };
        let declarations = (self.classes_with(class, Sought::Declarations))
            .flat_map(|owner| self[owner].methods.iter())
            .filter(|entry| !entry.declarations.is_empty() && is_matched(entry.selector))
            .flat_map(|entry| &*entry.declarations);
        Bits::default().with(declarations.map(|declaration| declaration.method.bit))
    }

    pub(super) fn update_all_shadows(&mut self, class: &'static ClassData) {
        let (own, mut shadows) = (&self[class], Vec::new());
        let methods = own.methods.iter().map(|entry| entry.selector);
        for selector in methods.chain(own.hooks.keys().copied()) {
            if self.usage(selector).is_guarded {
                self.find_shadows(class, selector, &mut shadows);
            }
        }
        self[class].shadows = shadows;
    }

    /// Returns whether the bits of `class`, and so those of its descendants, need publishing.
    pub(super) fn update_shadows(&mut self, class: &'static ClassData, selector: Sel) -> bool {
        let mut shadows = mem::take(&mut self[class].shadows);
        shadows.retain(|&(shadowed, _)| shadowed != selector);
        self.find_shadows(class, selector, &mut shadows);
        self[class].shadows = shadows;
        self.shadow_bits(class) != self[class].shadow_bits
    }

    /// Adds to `shadows` the declared bodies of `selector` that `class` itself shadows.
    fn find_shadows(
        &self,
        class: &'static ClassData,
        selector: Sel,
        shadows: &mut Vec<(Sel, GuardBit)>,
    ) {
        let own = self[class].methods.get(selector);
        let is_hooked = self[class].hooks.contains_key(&selector);
        let intact = own.filter(|own| !is_hooked && own.is_as_declared());
        let intact = intact.and_then(|own| own.winner());
        let hides_ancestors = is_hooked || own.is_some_and(|own| own.imp.is_some());
        let owners = self.classes_with(class, Sought::Declarations);
        for owner in owners.take_while(|owner| hides_ancestors || owner.is(class)) {
            let Some(entry) = self[owner].methods.get(selector) else { continue };
            let shadowed =
                entry.bodies().filter(|&body| !intact.is_some_and(|own| ptr::eq(own, body)));
            shadows.extend(shadowed.map(|body| (selector, body.method.bit)));
        }
    }
}
