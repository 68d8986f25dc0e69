//! Bringing classes up to date after a change, at a cost in proportion to the classes affected.
//!
//! A cache is only ever emptied here, and filling one takes the lock that this code holds. So a
//! racing send finds the old answer or waits for the new one, and never sees half of a change.

use std::mem;

use super::runtime_methods::RuntimeMethod;
use crate::Sel;
use crate::class::dealloc;
use crate::class::state::State;
use crate::raw::ClassData;
use crate::sync::TableKey;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    Methods,
    /// Leaves cached misses alone, so that no resolver is asked again because of a hook.
    Hooks,
}

impl State {
    /// Notes that code for `selector` may be cached under `key`.
    pub fn add_key(&mut self, selector: Sel, key: TableKey) {
        let keys = &mut self.usage_mut(selector).keys;
        if !keys.contains(&key) {
            keys.push(key);
        }
    }

    /// Applies a change in what `changed` has for `selector`.
    pub fn invalidate(&mut self, changed: &'static ClassData, selector: Sel, change: Change) {
        self.usage_mut(selector).is_defined = true;
        if selector == RuntimeMethod::ResolveInstanceMethod.selector()
            || selector == RuntimeMethod::ResolveClassMethod.selector()
        {
            // Every cached miss was the old resolver's answer.
            return self.flush_pair(changed.plain(), Change::Methods);
        }
        if selector == dealloc::selector() {
            return self.flush(changed, change);
        }
        self.version += 1;
        let bits_moved = self.usage(selector).is_guarded && self.update_shadows(changed, selector);
        let keys = mem::take(&mut self.usage_mut(selector).keys);
        self.for_subtree(changed, |state, class| {
            let shortcuts = state[class].shortcuts.selectors.get_mut();
            // Most classes have no shortcuts, and `remove` would hash the selector to learn that.
            if !shortcuts.is_empty() {
                shortcuts.remove(&selector);
            }
            keys.iter().for_each(|&key| class.code.clear(state, key));
            if let Some(route) = class.routes.get(selector.key()) {
                route.reset(change == Change::Methods, &mut state.retired);
            }
            class.runtime_methods.reset();
            if bits_moved {
                state.publish_bits(class);
            }
        });
        self.usage_mut(selector).keys = keys;
    }

    /// Applies a change that may concern any selector, the protocols or the ancestors of `changed`.
    pub fn flush(&mut self, changed: &'static ClassData, change: Change) {
        self.version += 1;
        self.for_subtree(changed, |state, class| {
            state[class].shortcuts.selectors.get_mut().clear();
            state.clear_caches(class, change);
            state.refresh(class);
        });
    }

    /// [Flushes](Self::flush) a class and its metaclass.
    pub fn flush_pair(&mut self, changed: &'static ClassData, change: Change) {
        self.flush(changed, change);
        self.flush(changed.metaclass(), change);
    }

    /// Applies a change in the pointcuts over `changed`. What they match is worked out later, and
    /// only for the classes that are sent a message, so this costs the same however many there are.
    pub fn flush_patterns(&mut self, changed: &'static ClassData) {
        self.version += 1;
        self.for_subtree(changed, |state, class| {
            state.update_shortcuts(class);
            state.clear_caches(class, Change::Hooks);
            state.unsettle_guard_bits(class);
        });
    }

    /// While any log is on, the caches stay empty, so that every send reaches the lookup. So a log
    /// that starts or stops is like a pointcut over every class.
    pub fn set_logs(&mut self, logs: usize) {
        let was_on = mem::replace(&mut self.logs, logs) > 0;
        if was_on != (logs > 0) {
            self.roots().into_iter().for_each(|root| self.flush_patterns(root));
        }
    }

    /// Whether sends to instances of `class` may bypass the lookup, which no log or plugin's load allows.
    #[inline]
    #[cfg_attr(not(feature = "plugins"), expect(unused_variables))]
    pub fn is_quiet(&self, class: &'static ClassData) -> bool {
        #[cfg(feature = "plugins")]
        if self.is_paused(class) {
            return false;
        }
        self.logs == 0
    }

    fn clear_caches(&mut self, class: &ClassData, change: Change) {
        class.code.clear_all(self);
        class.routes.for_each(|route| route.reset(change == Change::Methods, &mut self.retired));
        class.runtime_methods.reset();
    }

    /// Works out all that `class` derives from its own state and from its superclass, which must be
    /// up to date. The class's caches must be empty.
    pub fn refresh(&mut self, class: &'static ClassData) {
        if let Some(superclass) = class.superclass() {
            class.update_ancestors(superclass);
        }
        self.update_shortcuts(class);
        self.update_protocols(class);
        self.update_dealloc(class);
        self.update_all_shadows(class);
        self.unsettle_guard_bits(class);
    }
}
