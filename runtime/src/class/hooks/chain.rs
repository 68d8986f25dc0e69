//! The ordered, immutable list of hooks that a send passes on its way to a method.

use std::cmp::Reverse;
use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::pointcut::Pointcut;
use crate::class::ancestry::Sought;
use crate::class::state::State;
use crate::raw::{ClassData, InvocationFn, TypedHook};
use crate::{Imp, Sel, Type};

/// One installed hook.
pub(crate) struct Interceptor {
    /// Rises with each installation.
    pub id: u64,
    pub priority: i32,
    /// Present if a pointcut applies the hook, rather than one class.
    pub pointcut: Option<Pointcut>,
    /// A chain that a send has already entered still holds the hook, so it checks this.
    pub is_removed: AtomicBool,
    pub label: Option<String>,
    pub location: &'static Location<'static>,
    pub body: Box<InvocationFn>,
    /// A way to the same code that needs no invocation.
    pub typed: Option<TypedHook>,
}

impl Interceptor {
    #[inline(always)]
    fn applies(&self, is_super_send: bool) -> bool {
        // A pointcut has already seen the send that is calling `super`.
        let is_repeat = is_super_send && self.pointcut.is_some();
        !is_repeat && !self.is_removed.load(Ordering::Acquire)
    }
}

pub(crate) struct Chain {
    /// Outermost first.
    pub hooks: Vec<Arc<Interceptor>>,
    /// [`Imp::forward`] if there is no method.
    pub imp: Imp,
    /// The result type that the class has on record for the selector.
    pub result: Option<Type>,
}

impl Chain {
    /// The first hook that applies, from the index `from` on, and the index after it.
    #[inline(always)]
    pub fn next_hook(&self, from: usize, is_super_send: bool) -> Option<(&Interceptor, usize)> {
        let rest = self.hooks.get(from..)?;
        let skipped = rest.iter().position(|hook| hook.applies(is_super_send))?;
        Some((&rest[skipped], from + skipped + 1))
    }
}

impl State {
    /// The hooks whose pointcuts take in `class`, predicates aside.
    pub fn woven_into(
        &self,
        class: &'static ClassData,
    ) -> impl Iterator<Item = (&Arc<Interceptor>, &Pointcut)> {
        let narrowed =
            self.search_path(class, Sought::Pointcuts).flat_map(|class| &self[class].woven);
        (self.woven.iter().chain(narrowed))
            .filter_map(|hook| Some((hook, hook.pointcut.as_ref()?)))
            .filter(move |(_, pointcut)| pointcut.may_match_class(self, class))
    }

    /// The hooks around `selector` for instances of `class`, outermost first, before any
    /// pointcut's predicate has been asked.
    ///
    /// A hook is like an override in its class. So the walk stops at the `implementer`, and at
    /// equal priority a subclass's hooks surround its superclass's.
    pub fn interceptors(
        &self,
        class: &'static ClassData,
        selector: Sel,
        implementer: Option<&'static ClassData>,
    ) -> Vec<Arc<Interceptor>> {
        let mut hooks = Vec::new();
        for (level, owner) in self.search_path(class, Sought::Selector(selector)).enumerate() {
            let own = self[owner].hooks.get(&selector).into_iter().flatten();
            hooks.extend(own.map(|hook| (level, hook)));
            if implementer.is_some_and(|implementer| implementer.is(owner)) {
                break;
            }
        }
        let woven = self
            .woven_into(class)
            .filter(|(_, pointcut)| pointcut.may_intercept(self, class, selector));
        hooks.extend(woven.map(|(hook, _)| (usize::from(class.is_hidden), hook)));
        hooks.sort_by_key(|&(level, hook)| (Reverse(hook.priority), level, hook.id));
        hooks.into_iter().map(|(_, hook)| hook.clone()).collect()
    }
}
