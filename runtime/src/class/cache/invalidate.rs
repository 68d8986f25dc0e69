//! Bringing caches and guard bits up to date, at a cost in proportion to the classes affected.
//!
//! A cache is only ever emptied here, and filling one takes the lock that this code holds. So a
//! racing send finds the old answer or waits for the new one, and never sees half of a change.

use std::iter;

use super::forwarders::Forwarder;
use super::guard_bits::{Bits, GuardBit};
use super::route::Route;
use crate::Sel;
use crate::class::dealloc;
use crate::class::search::Sought;
use crate::class::state::State;
use crate::raw::ClassData;
use crate::sync::{TableKey, leak};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    Methods,
    /// Leaves cached misses alone, so that no resolver is asked again because of a hook.
    Hooks,
}

/// What a change to one selector can make stale, in any class.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    /// The keys under which its code may be cached.
    keys: Option<&'static KeyLink>,
    /// Whether it has a compiled body anywhere, and so a guard bit.
    pub is_guarded: bool,
}

/// A permanent list, so that it can be walked while the state changes.
struct KeyLink {
    key: TableKey,
    older: Option<&'static Self>,
}

impl Usage {
    fn keys(self) -> impl Iterator<Item = TableKey> {
        iter::successors(self.keys, |link| link.older).map(|link| link.key)
    }
}

impl State {
    /// Notes that code for `selector` may be cached under `key`.
    pub fn add_key(&mut self, selector: Sel, key: TableKey) {
        let usage = self.usages.entry(selector).or_default();
        if usage.keys().all(|own| own != key) {
            usage.keys = Some(leak(KeyLink { key, older: usage.keys }));
        }
    }

    fn usage(&self, selector: Sel) -> Usage {
        self.usages.get(&selector).copied().unwrap_or_default()
    }

    /// Applies a change in what `changed` has for `selector`.
    pub fn invalidate(&mut self, changed: &'static ClassData, selector: Sel, change: Change) {
        let resolvers = [Forwarder::ResolveInstanceMethod, Forwarder::ResolveClassMethod];
        if resolvers.map(Forwarder::selector).contains(&selector) {
            // Every cached miss was the old resolver's answer.
            self.flush(changed.plain(), Change::Methods);
            return self.flush(changed.plain().metaclass(), Change::Methods);
        }
        if selector == dealloc::selector() {
            return self.flush(changed, change);
        }
        self.version += 1;
        let usage = *self.usages.entry(selector).or_default();
        // Only a declaration can have been shadowed, and descendants' own shadows do not move.
        let bits_moved = usage.is_guarded && self.update_shadows(changed, selector);
        if bits_moved {
            self.sum_shadows(changed);
        }
        self.for_subtree(changed, |state, class| {
            state[class].shortcuts.forget(Sought::Selector(selector));
            for key in usage.keys() {
                class.code.clear(state, key);
            }
            if let Some(route) = class.routes.get(selector.key()) {
                state.reset(route, change);
            }
            class.forwarders.reset();
            if bits_moved {
                state.publish_bits(class);
            }
        });
    }

    /// Applies a change that may concern any selector of `changed`.
    pub fn flush(&mut self, changed: &'static ClassData, change: Change) {
        self.version += 1;
        self.for_subtree(changed, |state, class| {
            state[class].shortcuts.clear();
            state.clear_caches(class, change);
            state.compute_bits(class);
        });
    }

    /// Applies a change in the pointcuts over `changed`. What they match is worked out later, and
    /// only for the classes that are sent a message, so this costs the same however many there are.
    pub fn flush_patterns(&mut self, changed: &'static ClassData) {
        self.version += 1;
        self.for_subtree(changed, |state, class| {
            state[class].shortcuts.forget(Sought::Pointcuts);
            state.clear_caches(class, Change::Hooks);
            state[class].pattern_bits = None;
            state.publish_bits(class);
        });
    }

    fn clear_caches(&mut self, class: &ClassData, change: Change) {
        class.code.clear_all(self);
        class.routes.for_each(|route| self.reset(route, change));
        class.forwarders.reset();
    }

    /// While any log is on, the caches stay empty, so that every send reaches the lookup.
    pub fn set_logs(&mut self, logs: usize) {
        let was_on = std::mem::replace(&mut self.logs, logs) > 0;
        if was_on != (logs > 0) {
            for root in self.roots() {
                self.for_subtree(root, |state, class| {
                    state.clear_caches(class, Change::Hooks);
                    state.publish_bits(class);
                });
            }
        }
    }

    fn reset(&mut self, route: &Route, change: Change) {
        route.reset(change == Change::Methods, &mut self.retired);
    }

    /// Works out the bits of `class` from nothing but its superclass's.
    pub fn compute_bits(&mut self, class: &'static ClassData) {
        let own = &self[class];
        let methods = own.methods.iter().map(|entry| entry.selector);
        let selectors = methods.chain(own.hooks.keys().copied());
        let selectors: Vec<Sel> = selectors.filter(|&own| self.usage(own).is_guarded).collect();
        self[class].shadows.clear();
        for selector in selectors {
            self.update_shadows(class, selector);
        }
        self.sum_shadows(class);
        self[class].pattern_bits = None;
        self.update_dealloc(class);
        self.publish_bits(class);
    }

    /// Returns whether anything changed.
    fn update_shadows(&mut self, class: &'static ClassData, selector: Sel) -> bool {
        let shadowed = || self.shadowed(class, selector);
        let old = self[class].shadows.get(&selector);
        if shadowed().eq(old.into_iter().flatten().copied()) {
            return false;
        }
        let new: Vec<GuardBit> = shadowed().collect();
        match new.is_empty() {
            true => self[class].shadows.remove(&selector),
            false => self[class].shadows.insert(selector, new),
        };
        true
    }

    /// The declared bodies of `selector` that, because of `class`, are not what a send runs.
    fn shadowed(&self, class: &'static ClassData, selector: Sel) -> impl Iterator<Item = GuardBit> {
        let own = self[class].methods.get(selector);
        let is_hooked = self[class].hooks.contains_key(&selector);
        let hides_ancestors = is_hooked || own.is_some_and(|own| own.imp.is_some());
        let intact = own.filter(|own| !is_hooked && own.is_as_declared());
        let intact = intact.and_then(|own| own.winner());
        self.search_path(class, Sought::Declarations)
            .take_while(move |owner| hides_ancestors || owner.is(class))
            .filter_map(move |owner| self[owner].methods.get(selector))
            .flat_map(|entry| &entry.declarations)
            .filter(move |other| !intact.is_some_and(|intact| std::ptr::eq(intact, *other)))
            .filter(|declaration| declaration.function.is_some())
            .map(|declaration| declaration.method.bit)
    }

    fn sum_shadows(&mut self, class: &ClassData) {
        self[class].own_bits = self[class].shadows.values().flatten().copied().collect();
    }

    /// Works out which of the declared methods of `class` pointcuts match, unless that is known.
    /// Until it is, every typed call asks the caches, which are empty, and so comes here.
    #[inline]
    pub fn settle_pattern_bits(&mut self, class: &'static ClassData) {
        if self[class].pattern_bits.is_some() {
            return;
        }
        let patterns: Vec<_> = self.patterns_over(class).map(|(pattern, ..)| pattern).collect();
        let is_matched = |selector| {
            let point = self.join_point(class, selector);
            patterns.iter().any(|pattern| pattern.takes_selector(&point))
        };
        let owners =
            self.search_path(class, Sought::Declarations).take_while(|_| !patterns.is_empty());
        let entries = owners.flat_map(|owner| self[owner].methods.iter());
        let matched =
            entries.filter(|entry| !entry.declarations.is_empty() && is_matched(entry.selector));
        let bits =
            matched.flat_map(|entry| &entry.declarations).map(|own| own.method.bit).collect();
        self[class].pattern_bits = Some(bits);
        self.publish_bits(class);
    }

    pub fn publish_bits(&mut self, class: &'static ClassData) {
        let mut bits = self[class].own_bits;
        if let Some(superclass) = class.superclass() {
            bits |= self[superclass].bits;
        }
        self[class].bits = bits;
        bits |= self[class].pattern_bits.unwrap_or(Bits::ALL);
        let is_armed = class.is_initialized() && !class.in_second_tree && self.logs == 0;
        class.guard.publish(if is_armed { bits } else { Bits::ALL });
    }
}
