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
    /// Those of one selector, to a class and to the descendants that inherit its method.
    Method(Class, Sel),
    /// Those that fit a pattern, to one class and its descendants if there is one.
    Pattern(Option<Class>, Pattern),
}

/// What is installed at one place.
#[derive(Default)]
pub(crate) struct Hooks {
    pub(super) own: BTreeMap<ListenerId, Arc<Interceptor>>,
    /// The number of hooks that scopes keep for this place. The entry is their placeholder.
    pub(super) in_scopes: usize,
}

pub(crate) type PatternHooks = HashMap<Pattern, Hooks>;

impl State {
    /// Adds a hook that applies on every thread, to every object.
    pub fn add_hook(&mut self, place: &Place, hook: Arc<Interceptor>) {
        self.hooks_at(place).own.insert(hook.about.id, hook);
        self.hooks_changed(place);
    }

    /// Does nothing if the hook has gone already, by running once.
    pub fn remove_hook(&mut self, place: &Place, id: ListenerId) {
        let hook = self.hooks_at(place).own.remove(&id);
        self.forget_if_empty(place);
        if let Some(hook) = hook {
            hook.mark_removed();
            self.hooks_changed(place);
            self.discard(hook);
        }
    }

    /// Only the first hook that a scope keeps for a place changes any chain.
    pub(super) fn add_placeholder(&mut self, place: &Place) {
        let hooks = self.hooks_at(place);
        hooks.in_scopes += 1;
        if hooks.in_scopes == 1 {
            self.hooks_changed(place);
        }
    }

    pub(super) fn remove_placeholder(&mut self, place: &Place) {
        let hooks = self.hooks_at(place);
        hooks.in_scopes -= 1;
        if hooks.in_scopes == 0 {
            self.forget_if_empty(place);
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

    fn forget_if_empty(&mut self, place: &Place) {
        let hooks = self.hooks_at(place);
        if hooks.own.is_empty() && hooks.in_scopes == 0 {
            match place {
                Place::Method(class, selector) => self[class.data()].hooks.remove(selector),
                Place::Pattern(class, pattern) => self.patterns_mut(*class).remove(pattern),
            };
        }
    }

    fn hooks_changed(&mut self, place: &Place) {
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
