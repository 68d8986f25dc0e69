//! The lookup, for a send that nothing is cached for: `+initialize`, the method lists, the resolver, and filling the caches.

use std::sync::Arc;

use super::resolve;
use crate::class::cache::route::{Answer, Route};
use crate::class::cache::runtime_methods::RuntimeMethod;
use crate::class::dealloc;
use crate::class::hooks::chain::Chain;
use crate::class::state::{self, Locked, State};
use crate::raw::Key;
use crate::raw::{BLANK, ClassData, ImpKind};
use crate::sync::leak;
use crate::{Imp, Sel, SendError};

/// How many missing selectors a class remembers. Past this, each send of a further one is looked
/// up, and resolved, anew.
const MAX_MISSES: usize = 4096;

/// What answers `selector` in `class`. With a `key`, direct code goes into the code cache.
pub(crate) fn answer(
    class: &'static ClassData,
    selector: Sel,
    key: Option<&Key>,
) -> Result<Answer, SendError> {
    let (mut state, found) = settle(class, selector)?;
    let is_present = found.is_some();
    let (implementer, imp) = found.unzip();
    let imp = imp.unwrap_or(Imp::forward());
    state.settle_guard_bits(class);
    let mut hooks = state.class_hooks(class, selector, implementer);
    let mut may_cache = class.is_initialized();
    #[cfg(feature = "plugins")]
    {
        may_cache &= !hooks.is_provisional();
    }

    if hooks.iter().any(|hook| hook.has_predicates()) {
        // Predicates are users' code. If anything changes meanwhile, this answer is used once.
        let version = state.version;
        drop(state);
        may_cache &= !hooks.iter().any(|hook| hook.is_being_asked());
        hooks.ask_predicates(class.visible(), selector);
        state = state::lock();
        may_cache &= state.version == version;
    }

    if let Some(implementer) = implementer.filter(|_| selector == dealloc::selector()) {
        hooks.push_innermost(dealloc::hooks_below(implementer));
    }

    let answer = match &imp.0 {
        ImpKind::Permanent(function) if hooks.is_empty() => Answer::Function(function),
        ImpKind::Forward if hooks.is_empty() => Answer::Forward,
        _ => Answer::Chain(Arc::new(Chain::new(&state, class, selector, hooks, imp))),
    };
    if may_cache {
        state.remember(class, selector, key, is_present, &answer);
    }
    Ok(answer)
}

#[allow(dead_code, reason = "only some features ask")]
impl Answer {
    /// The implementation that runs after any hooks.
    pub fn imp(&self) -> Imp {
        match self {
            Self::Forward => Imp::forward(),
            Self::Function(function) => Imp::permanent(function),
            Self::Chain(chain) => chain.imp.clone(),
        }
    }

    pub fn is_hooked(&self) -> bool {
        matches!(self, Self::Chain(chain) if chain.has_hooks())
    }
}

/// A method, and the class that has it.
type Found = (&'static ClassData, Imp);

/// Initializes the class and finds the method, giving the resolver its turn. The last look is under
/// the lock that this returns, so the caller cannot cache a miss for a method added meanwhile.
#[cfg_attr(not(debug_assertions), inline(always))]
fn settle(class: &'static ClassData, selector: Sel) -> Result<(Locked, Option<Found>), SendError> {
    if class.is(&BLANK) {
        return Err(SendError::Unplaced { selector });
    }
    class.ensure_initialized();
    let find = |state: &State| state.find(class, selector).map(|it| (it.class, it.imp.clone()));
    let mut state = state::lock();
    #[cfg(feature = "plugins")]
    state.wait_while_paused(class);
    let mut found = find(&state);
    if found.is_none() && !is_known_missing(class, selector) {
        state = ask_resolver(state, class, selector)?;
        found = find(&state);
    }
    Ok((state, found))
}

fn ask_resolver(
    state: Locked,
    class: &'static ClassData,
    selector: Sel,
) -> Result<Locked, SendError> {
    let asked = state.resolvers(class);
    drop(state);
    resolve::resolve(class, selector)?;
    let mut state = state::lock();
    // A resolver that was installed meanwhile has not been asked, and a cached miss would hide it.
    let is_outdated = state.resolvers(class) != asked && state.find(class, selector).is_none();
    asked.into_iter().for_each(|imp| state.discard_imp(imp));
    if is_outdated {
        drop(state);
        resolve::resolve(class, selector)?;
        return Ok(state::lock());
    }
    Ok(state)
}

impl State {
    fn resolvers(&self, class: &'static ClassData) -> [Option<Imp>; 2] {
        [RuntimeMethod::ResolveInstanceMethod, RuntimeMethod::ResolveClassMethod].map(|resolver| {
            Some(self.find(class.plain().metaclass(), resolver.selector())?.imp.clone())
        })
    }

    fn remember(
        &mut self,
        class: &'static ClassData,
        selector: Sel,
        key: Option<&Key>,
        is_present: bool,
        answer: &Answer,
    ) {
        let is_quiet = self.is_quiet(class);
        if let (Some(key), Answer::Function(function), true) = (key, answer, is_quiet)
            && class.cache_code(self, key, function)
        {
            return;
        }
        if let Some(route) = self.route(class, selector, is_present)
            && is_quiet
        {
            route.fill(answer);
            if let (Some(key), Answer::Chain(chain)) = (key, answer) {
                class.cache_trampoline(self, key, chain);
            }
        }
    }

    fn route(
        &mut self,
        class: &'static ClassData,
        selector: Sel,
        is_present: bool,
    ) -> Option<&'static Route> {
        // A hooked object shares its class's misses, so that no resolver is asked twice.
        if class.is_hidden && !is_present {
            self.route(class.visible().data(), selector, false);
        }
        let route = class.routes.get(selector.key()).or_else(|| {
            if !is_present {
                let misses = &mut self[class].misses;
                *misses = Some(*misses + 1).filter(|&misses| misses <= MAX_MISSES)?;
            }
            let route = leak(Route::new());
            class.routes.set(selector.key(), route);
            Some(route)
        })?;
        route.set_present(is_present);
        Some(route)
    }
}

#[inline]
fn known_presence(class: &ClassData, selector: Sel) -> Option<bool> {
    class.routes.get(selector.key())?.is_present()
}

#[inline]
pub(crate) fn is_known_missing(class: &'static ClassData, selector: Sel) -> bool {
    let misses = |class| known_presence(class, selector) == Some(false);
    misses(class) || (class.is_hidden && misses(class.visible().data()))
}

/// Whether `class` has a method for `selector`, once the resolver has had its turn.
#[inline]
pub(crate) fn responds(class: &'static ClassData, selector: Sel) -> bool {
    let route = class.routes.peek(selector.key());
    route.and_then(Route::is_present).unwrap_or_else(|| look_up_presence(class, selector))
}

#[cold]
fn look_up_presence(class: &'static ClassData, selector: Sel) -> bool {
    if let Some(is_present) = known_presence(class, selector) {
        return is_present;
    }
    // Only the resolver needs the class to be initialized.
    if !class.is_initialized() && !class.is(&BLANK) && state::lock().find(class, selector).is_some()
    {
        return true;
    }
    // A resolver that asks about the selector that it is resolving is told no.
    settle(class, selector).is_ok_and(|(mut state, found)| {
        let is_present = found.is_some();
        if class.is_initialized() {
            state.route(class, selector, is_present);
        }
        is_present
    })
}

/// Asks the resolver even if a miss is cached. Returns whether it could be asked.
pub(crate) fn resolve_again(class: &'static ClassData, selector: Sel) -> bool {
    class.ensure_initialized();
    resolve::resolve(class, selector).is_ok()
}
