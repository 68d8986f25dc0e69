//! The ordered list of hooks that a send passes on its way to a method.

use std::iter;
use std::mem::ManuallyDrop;
use std::sync::Arc;

use smallvec::SmallVec;

use super::interceptor::{Interceptor, Level, Rank};
use super::pattern::JoinPoint;
use super::{local, scope};
use crate::class::state::State;
use crate::raw::shape::Shape;
use crate::raw::{ClassData, Closure, ImpKind, MethodDescriptor, Sender};
use crate::sync::{Snapshot, unlikely};
use crate::types::sort;
use crate::{Class, Imp, Object, Sel, Type};

/// A pointcut's hook ranks as if it were in the receiver's class.
const POINTCUT_LEVEL: Level = 1;

/// What a class caches for a selector that has hooks, or an implementation that may be freed.
pub(crate) struct Chain {
    hooks: ClassHooks,
    /// [`Imp::forward`] if there is no method.
    pub imp: Imp,
    /// The result type that the class has on record for the selector.
    pub result: Option<Type>,
    /// The method's shape, if it is an `async fn` and has hooks, which wait for its first poll.
    pub asynchronous: Option<&'static Shape>,
    is_seamless: bool,
}

/// The hooks and placeholders that the class state has for one class and selector.
#[derive(Default)]
pub(crate) struct ClassHooks {
    /// Outermost first.
    hooks: Vec<Arc<Interceptor>>,
    /// The level of each hook.
    levels: SmallVec<[Level; 2]>,
    placeholders: Option<Box<Placeholders>>,
}

/// Where else a send must look for hooks.
struct Placeholders {
    point: JoinPoint,
    in_object: bool,
    in_scopes: bool,
    /// The classes that a scope's hook on this selector can be in, with their levels.
    scoped_classes: Vec<(Class, Level)>,
    #[cfg(feature = "plugins")]
    of_plugins: OfPlugins,
}

#[cfg(feature = "plugins")]
struct OfPlugins {
    /// The scoped hooks that the class state keeps.
    scoped: Vec<(Level, Arc<Interceptor>)>,
    /// Whether another thread would find other hooks, because a plugin is loading.
    is_provisional: bool,
}

/// The hooks that a send has yet to pass, and the implementation behind them.
#[derive(Clone, Copy)]
pub(crate) struct Rest<'a> {
    pub hooks: &'a [Arc<Interceptor>],
    pub imp: &'a Imp,
}

/// Keeps the local hooks of one send alive. Most sends have none, and pay one test to drop this.
#[derive(Default)]
pub(crate) struct LocalHooks<'a>(ManuallyDrop<Option<Gathered<'a>>>);

#[derive(Default)]
struct Gathered<'a> {
    of_object: Option<Snapshot<'a, Interceptor>>,
    merged: Option<Merged>,
}

type Merged = SmallVec<[Arc<Interceptor>; 16]>;

impl LocalHooks<'_> {
    #[inline(never)]
    fn release(&mut self) {
        *self.0 = None;
    }
}

impl Drop for LocalHooks<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.0.is_some() {
            self.release();
        }
    }
}

impl State {
    /// The hooks around `selector` for instances of `class`, before any predicate has been asked.
    ///
    /// A hook is like an override in its class. So the walk stops at the `implementer`, and at
    /// equal priority a subclass's hooks surround its superclass's.
    pub fn class_hooks(
        &self,
        class: &'static ClassData,
        selector: Sel,
        implementer: Option<&'static ClassData>,
    ) -> ClassHooks {
        let mut ranked = SmallVec::<[(Rank, &Arc<Interceptor>); 4]>::new();
        let (mut in_object, mut scoped_classes) = (false, Vec::new());
        for (level, owner) in
            (usize::from(!class.is_hidden)..).zip(self.search_path(class, selector))
        {
            if let Some(hooks) = self[owner].hooks.get(&selector) {
                ranked.extend(hooks.own.values().map(|hook| (hook.rank(level), hook)));
                scoped_classes.extend((hooks.in_scopes > 0).then(|| (owner.visible(), level)));
                in_object |= owner.is_hidden;
            }
            if implementer.is_some_and(|implementer| implementer.is(owner)) {
                break;
            }
        }
        let (mut in_scopes, mut point) = (!scoped_classes.is_empty(), None);
        for (pattern, hooks, owner) in self.patterns_over(class) {
            if pattern.takes_selector(point.get_or_insert_with(|| self.join_point(class, selector)))
            {
                ranked.extend(hooks.own.values().map(|hook| (hook.rank(POINTCUT_LEVEL), hook)));
                in_scopes |= hooks.in_scopes > 0;
                in_object |= owner.is_some_and(|owner| owner.is_hidden);
            }
        }
        #[cfg(feature = "plugins")]
        let of_plugins = {
            let is_provisional = ranked.iter().any(|(_, own)| self.is_changing_hands(own.about.id));
            ranked.retain(|(_, hook)| !self.is_hidden(hook.about.id));
            let scoped = ranked.iter().filter(|(_, hook)| hook.scope.is_some());
            let scoped: Vec<_> = scoped.map(|&(rank, hook)| (rank.1, hook.clone())).collect();
            ranked.retain(|(_, hook)| hook.scope.is_none());
            // A hidden hook leaves a placeholder, so that nothing takes the method for unhooked.
            in_scopes |= is_provisional || !scoped.is_empty();
            OfPlugins { scoped, is_provisional }
        };
        sort::by_key(&mut ranked, |&(rank, _)| rank);
        let (hooks, levels) = ranked.into_iter().map(|(rank, hook)| (hook.clone(), rank.1)).unzip();
        let placeholders = (in_object || in_scopes).then(|| {
            let point = point.unwrap_or_else(|| self.join_point(class, selector));
            Box::new(Placeholders {
                point,
                in_object,
                in_scopes,
                scoped_classes,
                #[cfg(feature = "plugins")]
                of_plugins,
            })
        });
        ClassHooks { hooks, levels, placeholders }
    }
}

impl ClassHooks {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.hooks.is_empty() && self.placeholders.is_none()
    }

    #[cfg(feature = "plugins")]
    pub fn is_provisional(&self) -> bool {
        self.placeholders.as_ref().is_some_and(|own| own.of_plugins.is_provisional)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Interceptor> {
        self.hooks.iter().map(|hook| &**hook)
    }

    /// Keeps the hooks whose predicates accept the message. Predicates are users' code, so the
    /// caller must hold no lock.
    pub fn ask_predicates(&mut self, class: Class, selector: Sel) {
        let all = self.hooks.drain(..).zip(self.levels.drain(..));
        (self.hooks, self.levels) =
            all.filter(|(hook, _)| hook.passes_predicates(class, selector)).unzip();
    }

    pub fn push_innermost(&mut self, hook: Arc<Interceptor>) {
        self.hooks.push(hook);
        self.levels.push(Level::MAX);
    }

    /// The hooks that apply to a send to `target`, on this thread, outermost first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn select<'a, 'b: 'a>(
        &'a self,
        target: &'b Object,
        local: &'a mut LocalHooks<'b>,
    ) -> &'a [Arc<Interceptor>] {
        match &self.placeholders {
            Some(placeholders) => self.with_local(placeholders, target, local),
            None => &self.hooks,
        }
    }

    #[inline(never)]
    fn with_local<'a, 'b: 'a>(
        &'a self,
        placeholders: &Placeholders,
        target: &'b Object,
        local: &'a mut LocalHooks<'b>,
    ) -> &'a [Arc<Interceptor>] {
        let local = local.0.get_or_insert_default();
        if let Some(own) = target.own_hooks().filter(|_| placeholders.in_object) {
            local.of_object = Some(local::sorted(&own.hooks));
        }
        let of_object = local.of_object.as_ref().map_or(&[][..], |hooks| hooks);
        let asks_scopes = placeholders.in_scopes && scope::is_any_active();
        match local::only_for(of_object, placeholders.point.selector) {
            Some([]) if !asks_scopes => &self.hooks,
            Some(hooks) if !asks_scopes && self.hooks.is_empty() => hooks,
            _ => self.merge(placeholders, of_object, &mut local.merged),
        }
    }

    /// Sorts the hooks of the object and the active scopes in among those of the class.
    #[inline(never)]
    fn merge<'a>(
        &self,
        placeholders: &Placeholders,
        of_object: &[Arc<Interceptor>],
        merged: &'a mut Option<Merged>,
    ) -> &'a [Arc<Interceptor>] {
        let Placeholders { point, scoped_classes, .. } = placeholders;
        let level = |hook: &Interceptor| match hook.about.selector {
            None => Some(POINTCUT_LEVEL),
            Some(_) if hook.about.is_on_one_object => Some(0),
            Some(_) => {
                let mut classes = scoped_classes.iter();
                Some(classes.find(|(class, _)| Some(*class) == hook.about.class)?.1)
            }
        };
        let scopes = scope::is_any_active().then(scope::active);
        let scopes = scopes.as_deref().unwrap_or_default();
        let of_scopes: SmallVec<[_; 2]> = scopes.iter().map(|own| local::sorted(&own.0)).collect();

        let mut ranked = SmallVec::<[(Level, &Arc<Interceptor>); 16]>::new();
        iter::zip(&self.levels, &self.hooks).for_each(|(&level, hook)| ranked.push((level, hook)));
        #[cfg(feature = "plugins")]
        for (level, hook) in &placeholders.of_plugins.scoped {
            let is_active = hook.scope.as_ref().is_some_and(|own| scopes.contains(own));
            if is_active && (hook.about.selector.is_some() || hook.intercepts(point)) {
                ranked.push((*level, hook));
            }
        }
        let mut add = |hooks, scope| {
            for hook in local::matching(hooks, scope, point) {
                level(hook).into_iter().for_each(|level| ranked.push((level, hook)));
            }
        };
        add(of_object, None);
        for (scope, own) in iter::zip(scopes, &of_scopes) {
            add(of_object, Some(scope));
            add(own, None);
        }
        sort::by_key(&mut ranked, |(level, hook)| hook.rank(*level));
        let merged = merged.get_or_insert_default();
        ranked.iter().for_each(|&(_, hook)| merged.push(hook.clone()));
        merged
    }
}

impl Chain {
    pub fn new(
        state: &State,
        class: &'static ClassData,
        selector: Sel,
        hooks: ClassHooks,
        imp: Imp,
    ) -> Self {
        let result = state.expected_shape(class, selector).map(|shape| shape.result);
        let declaration = (!hooks.is_empty()).then(|| state.declaration(class, selector)).flatten();
        let asynchronous = declaration.filter(|method| method.asyncness.is_some());
        let asynchronous = asynchronous.map(MethodDescriptor::shape);
        let fits = |hook: &Interceptor| {
            let typed = hook.typed.as_ref().zip(imp.function());
            !class.is_unsendable()
                && typed.is_some_and(|(hook, own)| hook.trampoline(own.shape).is_some())
        };
        let is_seamless =
            asynchronous.is_none() && hooks.placeholders.is_none() && hooks.iter().all(fits);
        Self { hooks, imp, result, asynchronous, is_seamless }
    }

    /// The hooks, if every send has the same ones and none of them can fail it or see an invocation.
    /// Nothing then needs to know the sender, which a trampoline does not.
    #[inline(always)]
    pub fn seamless_hooks(&self) -> Option<&[Arc<Interceptor>]> {
        self.is_seamless.then_some(&self.hooks.hooks)
    }

    /// The closure that the chain ends in, if there is nothing before it.
    #[inline(always)]
    pub fn lone_closure(&self) -> Option<&Closure> {
        match &self.imp.0 {
            ImpKind::Closure(closure) if self.hooks.is_empty() => Some(closure),
            _ => None,
        }
    }

    /// Whether the hooks must wait for the first poll of a future that `sender` has yet to get.
    #[inline(always)]
    pub fn waits_for(&self, sender: Sender) -> bool {
        self.asynchronous.is_some() && !sender.is_polled
    }

    pub fn has_hooks(&self) -> bool {
        !self.hooks.is_empty()
    }

    /// All the hooks of a send to `target`, and the implementation.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn start<'a, 'b: 'a>(
        &'a self,
        target: &'b Object,
        local: &'a mut LocalHooks<'b>,
    ) -> Rest<'a> {
        Rest { hooks: self.hooks.select(target, local), imp: &self.imp }
    }
}

impl<'a> Rest<'a> {
    /// The first hook that still applies, and what comes after it.
    #[inline(always)]
    pub fn next_hook(self, is_super_send: bool) -> Option<(&'a Interceptor, Self)> {
        let mut hooks = self.hooks;
        loop {
            let (hook, rest) = hooks.split_first()?;
            if hook.applies(is_super_send) {
                return Some((hook, Self { hooks: rest, ..self }));
            }
            unlikely();
            hooks = rest;
        }
    }
}
