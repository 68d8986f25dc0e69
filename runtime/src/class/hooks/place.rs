//! The hooks and placeholders that the class state keeps, and where it keeps each.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::interceptor::Interceptor;
use super::pattern::Pattern;
use crate::class::cache::invalidate::Change;
use crate::class::dealloc;
use crate::class::search::Sought;
use crate::class::state::State;
use crate::raw::ClassData;
use crate::sync::ListenerId;
use crate::{Class, Sel};

/// The sends that a hook is for, short of any predicate, object or scope.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    /// The sends of one selector, to a class and to the descendants that inherit its method.
    Method(Class, Sel),
    /// The sends that fit a pattern, to one class and its descendants if there is one.
    Pattern(Option<Class>, Pattern),
}

/// What is installed at one place.
#[derive(Default)]
pub(crate) struct Hooks {
    pub(super) own: BTreeMap<ListenerId, Arc<Interceptor>>,
    /// The number of hooks that scopes keep for this place. While there are any, this entry stays,
    /// as their placeholder.
    pub(super) in_scopes: isize,
}

pub(crate) type PatternHooks = HashMap<Pattern, Hooks>;

impl State {
    /// Adds a hook that applies on every thread, to every object.
    pub fn add_hook(&mut self, place: &Place, hook: Arc<Interceptor>) {
        self.change_hooks(place, |hooks| hooks.own.insert(hook.about.id, hook).is_none());
    }

    /// Does nothing if the hook has gone already, by running once.
    pub fn remove_hook(&mut self, place: &Place, id: ListenerId) {
        #[cfg(feature = "plugins")]
        if self.defers_removal(id) {
            return;
        }
        self.take_hook(place, id, Interceptor::mark_removed);
    }

    /// Takes a hook from all later sends, and calls `mark` on it before any of those can start.
    pub fn take_hook(&mut self, place: &Place, id: ListenerId, mark: impl FnOnce(&Interceptor)) {
        let mut removed = None;
        self.change_hooks(place, |hooks| {
            removed = hooks.own.remove(&id).inspect(|hook| mark(hook));
            removed.is_some()
        });
        removed.into_iter().for_each(|hook| self.discard(hook));
    }

    /// Counts a scope's hook in or out. Only the first in and the last out change any chain.
    pub(super) fn count_scoped_hook(&mut self, place: &Place, change: isize) {
        self.change_hooks(place, |hooks| {
            let had_placeholder = hooks.in_scopes > 0;
            hooks.in_scopes += change;
            had_placeholder != (hooks.in_scopes > 0)
        });
    }

    /// `change` returns whether it has made the chains for `place` stale.
    fn change_hooks(&mut self, place: &Place, change: impl FnOnce(&mut Hooks) -> bool) {
        let hooks = self.hooks_at(place);
        let is_stale = change(hooks);
        if hooks.own.is_empty() && hooks.in_scopes == 0 {
            match place {
                Place::Method(class, selector) => self[class.data()].hooks.remove(selector),
                Place::Pattern(class, pattern) => self.patterns_mut(*class).remove(pattern),
            };
        }
        if is_stale {
            self.hooks_changed(place);
        }
    }

    pub(super) fn hooks_at(&mut self, place: &Place) -> &mut Hooks {
        match place {
            Place::Method(class, selector) => {
                self[class.data()].hooks.entry(*selector).or_default()
            }
            Place::Pattern(class, pattern) => {
                self.patterns_mut(*class).entry(pattern.clone()).or_default()
            }
        }
    }

    fn patterns_mut(&mut self, class: Option<Class>) -> &mut PatternHooks {
        match class {
            Some(class) => &mut self[class.data()].patterns,
            None => &mut self.patterns,
        }
    }

    pub fn hooks_changed(&mut self, place: &Place) {
        match place {
            Place::Method(class, selector) => {
                self.invalidate(class.data(), *selector, Change::Hooks)
            }
            Place::Pattern(class, pattern) => {
                let tops = class.map_or_else(|| pattern.subtrees(self), |class| vec![class.data()]);
                for class in tops {
                    match pattern.takes_selector(&self.join_point(class, dealloc::selector())) {
                        true => self.flush(class, Change::Hooks),
                        false => self.flush_patterns(class),
                    }
                }
            }
        }
    }

    /// The patterns that take in `class`, with what is installed at each and the class, if any,
    /// that it is limited to.
    pub fn patterns_over(
        &self,
        class: &'static ClassData,
    ) -> impl Iterator<Item = (&Pattern, &Hooks, Option<&'static ClassData>)> {
        let limited = self.classes_with(class, Sought::Pointcuts).flat_map(|owner| {
            self[owner].patterns.iter().map(move |(pattern, hooks)| (pattern, hooks, Some(owner)))
        });
        let general = self.patterns.iter().map(|(pattern, hooks)| (pattern, hooks, None));
        general.chain(limited).filter(move |(pattern, ..)| pattern.takes_class(class))
    }

    /// Whether any pointcut may apply to this message to an instance of `class`.
    pub fn has_pattern_for(&self, class: &'static ClassData, selector: Sel) -> bool {
        let point = LazyCell::new(|| self.join_point(class, selector));
        self.patterns_over(class).any(|(pattern, ..)| pattern.takes_selector(&point))
    }
}
