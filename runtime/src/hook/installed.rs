//! The hooks that are in place: adding, removing and listing them.

use std::fmt;
use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use crate::class::cache::invalidate::Change;
use crate::class::handle::MessageName;
use crate::class::hooks::chain::Interceptor;
use crate::class::state::{self, State};
use crate::raw::ClassData;
use crate::{Class, Hook, Pointcut, Sel};

/// Where a hook is kept.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Method(&'static ClassData, Sel),
    /// A pointcut, over any class.
    Woven,
    /// A pointcut, over one class and its descendants.
    WovenIn(&'static ClassData),
}

impl State {
    pub(super) fn add_hook(&mut self, place: Place, hook: Arc<Interceptor>) {
        self.hooks_at(place).push(hook.clone());
        self.hooks_changed(place, &hook);
    }

    /// Does nothing if the hook has gone already, by running once or with its object.
    pub(super) fn remove_hook(&mut self, place: Place, id: u64) {
        let hooks = self.hooks_at(place);
        let hook = hooks.binary_search_by_key(&id, |hook| hook.id).map(|index| hooks.remove(index));
        if let (Place::Method(class, selector), true) = (place, hooks.is_empty()) {
            self[class].hooks.remove(&selector);
        }
        if let Ok(hook) = hook {
            hook.is_removed.store(true, Ordering::Release);
            self.hooks_changed(place, &hook);
            self.discard(hook);
        }
    }

    fn hooks_at(&mut self, place: Place) -> &mut Vec<Arc<Interceptor>> {
        match place {
            Place::Method(class, selector) => self[class].hooks.entry(selector).or_default(),
            Place::Woven => &mut self.woven,
            Place::WovenIn(class) => &mut self[class].woven,
        }
    }

    fn hooks_changed(&mut self, place: Place, hook: &Interceptor) {
        match place {
            Place::Method(class, selector) => self.invalidate(class, selector, Change::Hooks),
            Place::WovenIn(class) => self.flush(class, Change::Hooks),
            Place::Woven => {
                let pointcut = hook.pointcut.as_ref();
                for class in pointcut.map_or(Vec::new(), |pointcut| pointcut.subtrees(self)) {
                    self.flush(class, Change::Hooks);
                }
            }
        }
    }

    /// Every installed hook, in order of installation.
    pub(crate) fn installed_hooks(&self) -> Vec<InstalledHook> {
        let describe =
            |class: Option<&'static ClassData>, selector, hook: &Arc<Interceptor>| InstalledHook {
                id: hook.id,
                class: class.map(ClassData::visible),
                selector,
                pointcut: hook.pointcut.clone(),
                is_on_one_object: class.is_some_and(|class| class.is_hidden),
                priority: hook.priority,
                label: hook.label.clone(),
                location: hook.location,
            };
        let mut all: Vec<_> = self.woven.iter().map(|hook| describe(None, None, hook)).collect();
        for own in &self.classes {
            all.extend(own.woven.iter().map(|hook| describe(Some(own.class), None, hook)));
            for (&selector, hooks) in &own.hooks {
                all.extend(
                    hooks.iter().map(|hook| describe(Some(own.class), Some(selector), hook)),
                );
            }
        }
        all.sort_by_key(|hook| hook.id);
        all
    }
}

/// The description of a hook that is in place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InstalledHook {
    pub(crate) id: u64,
    /// The class that it is in, or of the object that it is on. A pointcut's may have none.
    pub class: Option<Class>,
    /// The selector, unless a pointcut chooses the messages.
    pub selector: Option<Sel>,
    /// The pointcut, if one chooses the messages.
    pub pointcut: Option<Pointcut>,
    /// Whether it is limited to one object.
    pub is_on_one_object: bool,
    /// Its priority.
    pub priority: i32,
    /// Its label.
    pub label: Option<String>,
    /// Where it was installed.
    pub location: &'static Location<'static>,
}

impl Hook {
    /// Every hook in the process, observers and mocks included, in order of installation.
    pub fn installed() -> Vec<InstalledHook> {
        state::lock().installed_hooks()
    }
}

impl fmt::Display for InstalledHook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("hook")?;
        if let Some(label) = &self.label {
            write!(f, " {label:?}")?;
        }
        match (self.class.zip(self.selector), &self.pointcut) {
            (Some((class, selector)), _) => write!(f, " on {}", MessageName(class, selector))?,
            (None, Some(pointcut)) => write!(f, " on {pointcut}")?,
            (None, None) => {}
        }
        if self.is_on_one_object {
            f.write_str(", for one object")?;
        }
        if self.priority != 0 {
            write!(f, ", priority {}", self.priority)?;
        }
        write!(f, ", installed at {}", self.location)
    }
}
