//! Finding classes by name.

use foldhash::HashMap;

use super::linked;
use super::state::{self, State};
use crate::raw::{ClassData, ClassDescriptor};
use crate::sync::{AtomicRef, Interner};
use crate::types::name::similar;
use crate::{Class, ClassError, Object};

#[derive(Clone, Copy)]
enum Named {
    Compiled(&'static ClassDescriptor),
    Built(&'static ClassData),
}

impl Named {
    fn class(self) -> Class {
        match self {
            Self::Compiled(descriptor) => descriptor.class(),
            Self::Built(class) => Class::new(class),
        }
    }

    fn module(self) -> Option<&'static str> {
        match self {
            Self::Compiled(descriptor) => Some(descriptor.module),
            Self::Built(_) => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Names {
    classes: HashMap<&'static str, Vec<Named>>,
    /// Linked classes are indexed when a name is first asked for, so start-up does not pay.
    has_linked: bool,
}

/// The names that have been found and are not ambiguous, for readers with no lock.
static FOUND: Interner<(&str, AtomicRef<ClassData>)> = Interner::new();

impl Names {
    pub fn declare(&mut self, descriptor: &'static ClassDescriptor) {
        let namesakes = self.classes.entry(descriptor.name).or_default();
        let is_this = |named: &Named| matches!(named, Named::Compiled(own) if own.is(descriptor));
        if !namesakes.iter().any(is_this) {
            namesakes.push(Named::Compiled(descriptor));
            if let Some((_, found)) = FOUND.get(descriptor.name, |own| own.0 == descriptor.name) {
                found.set(None);
            }
        }
    }

    pub fn add_built(&mut self, class: &'static ClassData) {
        self.classes.insert(class.name, vec![Named::Built(class)]);
    }

    pub fn is_taken(&mut self, name: &str) -> bool {
        self.all().contains_key(name)
    }

    fn all(&mut self) -> &HashMap<&'static str, Vec<Named>> {
        if !std::mem::replace(&mut self.has_linked, true) {
            linked::classes().for_each(|class| self.declare(class));
        }
        &self.classes
    }

    fn find(&mut self, path: &str) -> Result<Named, ClassError> {
        let (module, name) = match path.rsplit_once("::") {
            Some((module, name)) => (Some(module), name),
            None => (None, path),
        };
        let namesakes = self.all().get(name).into_iter().flatten().copied();
        let matches: Vec<_> =
            namesakes.filter(|named| module.is_none() || named.module() == module).collect();
        match matches[..] {
            [only] => Ok(only),
            [] => Err(ClassError::UnknownClass {
                name: path.to_owned(),
                nearest: similar(name, self.classes.keys().copied()),
            }),
            _ => {
                let path = |named: &Named| match named.module() {
                    Some(module) => format!("{module}::{name}"),
                    None => format!("{name} (built at run time)"),
                };
                let mut paths: Vec<_> = matches.iter().map(path).collect();
                paths.sort();
                let name = name.to_owned();
                Err(ClassError::AmbiguousName { name, paths })
            }
        }
    }
}

impl Class {
    /// The class with this name, or with this module path and name. Objective-C's `objc_getClass`.
    ///
    /// # Errors
    ///
    /// If no class has the name, or several do.
    #[inline]
    pub fn named(name: &str) -> Result<Self, ClassError> {
        match FOUND.get(name, |own| own.0 == name).and_then(|own| own.1.get()) {
            Some(class) => Ok(Self::new(class)),
            None => Self::find_named(name),
        }
    }

    #[cold]
    fn find_named(name: &str) -> Result<Self, ClassError> {
        // A `#[load]` may build the class.
        Object::class();
        let named = state::lock().names.find(name)?;
        let class = named.class();
        let mut state = state::lock();
        if name == class.name() && state.names.find(name).is_ok() && !state.is_loading() {
            let make = || (class.name(), AtomicRef::new(None));
            let (_, found) = FOUND.intern(name, |own| own.0 == name, make);
            found.set(Some(class.data()));
        }
        Ok(class)
    }

    /// Every class that is linked or registered, by name. It realizes them all.
    pub fn all() -> Vec<Self> {
        Object::class();
        let named: Vec<Named> = state::lock().names.all().values().flatten().copied().collect();
        let mut classes: Vec<_> = named.into_iter().map(Named::class).collect();
        classes.sort();
        classes
    }
}

impl State {
    fn is_loading(&self) -> bool {
        self.loads.runner.is_some()
    }
}
