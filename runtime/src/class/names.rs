//! Finding classes and protocols by name.

use foldhash::{HashMap, HashSet};

use super::linked;
use super::state;
use crate::raw::{ClassData, ClassDescriptor};
use crate::sync::{AtomicRef, Interner};
use crate::types::name::{similar, split_arguments, without_paths};
use crate::types::sort;
use crate::{Class, ClassError, Object, Protocol};

/// A class, which if it is compiled may not have been realized yet.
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

    fn origin(self) -> Option<Origin> {
        match self {
            Self::Compiled(descriptor) => Some((descriptor.module, descriptor.arguments)),
            Self::Built(_) => None,
        }
    }
}

/// What tells namesakes apart: the module, and any generic arguments with their paths.
type Origin = (&'static str, &'static str);

#[derive(Default)]
pub(super) struct Names {
    classes: HashMap<&'static str, Vec<Named>>,
    /// Linked classes are indexed when a name is first asked for, so start-up does not pay.
    has_linked: bool,
}

/// The answers that [`Class::named`] gives with no lock. A name that becomes ambiguous is emptied.
static CACHE: Interner<(&str, AtomicRef<ClassData>)> = Interner::new();

fn forget(name: &str) {
    if let Some((_, found)) = CACHE.get(name, |own| own.0 == name) {
        found.set(None);
    }
}

impl Names {
    pub fn declare(&mut self, descriptor: &'static ClassDescriptor) {
        let namesakes = self.classes.entry(descriptor.name).or_default();
        let is_this = |named: &Named| matches!(named, Named::Compiled(own) if own.is(descriptor));
        if !namesakes.iter().any(is_this) {
            namesakes.push(Named::Compiled(descriptor));
            forget(descriptor.name);
        }
    }

    #[cfg(feature = "plugins")]
    pub fn withdraw(&mut self, descriptor: &'static ClassDescriptor) {
        let namesakes = self.classes.entry(descriptor.name).or_default();
        namesakes.retain(|named| !matches!(named, Named::Compiled(own) if own.is(descriptor)));
        if namesakes.is_empty() {
            self.classes.remove(descriptor.name);
        }
        forget(descriptor.name);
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

    fn namesakes(&mut self, name: &str) -> &[Named] {
        self.all().get(name).map_or(&[], Vec::as_slice)
    }
}

/// The module if any, the bare name, and the generic arguments that `path` has.
fn parts(path: &str) -> (Option<&str>, &str, &str) {
    let (path, arguments) = split_arguments(path);
    let (module, bare) = path.rsplit_once("::").unzip();
    (module, bare.unwrap_or(path), arguments)
}

/// The name that `path` ends in.
fn name_in(path: &str) -> String {
    let (_, bare, arguments) = parts(path);
    format!("{bare}{}", without_paths(arguments))
}

/// Of the classes or protocols with the name that `path` ends in, the one that it means, if any.
fn choose<T: Copy>(
    path: &str,
    mut namesakes: Vec<T>,
    origin_of: fn(T) -> Option<Origin>,
) -> Result<Option<T>, ClassError> {
    let (module, bare, arguments) = parts(path);
    if let Some(module) = module {
        namesakes.retain(|&namesake| origin_of(namesake).is_some_and(|own| own.0 == module));
    }
    let has_arguments = |&namesake: &T| origin_of(namesake).is_some_and(|own| own.1 == arguments);
    if arguments.contains("::") || (module.is_some() && namesakes.iter().any(has_arguments)) {
        namesakes.retain(has_arguments);
    }
    if namesakes.len() < 2 {
        return Ok(namesakes.pop());
    }
    let name = name_in(path);
    let path_of = |namesake| match origin_of(namesake) {
        Some((module, arguments)) => format!("{module}::{bare}{arguments}"),
        None => format!("{name} (built at run time)"),
    };
    let mut paths: Vec<_> = namesakes.into_iter().map(path_of).collect();
    sort::by(&mut paths, Ord::cmp);
    Err(ClassError::AmbiguousName { name, paths })
}

impl Class {
    /// The class with this name, or with this module path and name. Objective-C's `objc_getClass`.
    ///
    /// An instantiation of a generic class is found once it has been used, as `Stack<Item>` or with
    /// paths, as `Stack<app::Item>`.
    ///
    /// # Errors
    ///
    /// If no class has the name, or several do.
    #[inline]
    pub fn named(name: &str) -> Result<Self, ClassError> {
        match CACHE.get(name, |own| own.0 == name).and_then(|own| own.1.get()) {
            Some(class) => Ok(Self::new(class)),
            None => Self::find_named(name),
        }
    }

    #[cold]
    fn find_named(path: &str) -> Result<Self, ClassError> {
        // A `#[load]` may build the class.
        Object::class();
        let name = &*name_in(path);
        let namesakes = state::lock().names.namesakes(name).to_vec();
        let Some(named) = choose(path, namesakes, Named::origin)? else {
            let names: Vec<_> = state::lock().names.all().keys().copied().collect();
            let nearest = similar(name, names.into_iter());
            return Err(ClassError::UnknownClass { name: path.to_owned(), nearest });
        };
        let class = named.class();
        let mut state = state::lock();
        if path == name && state.names.namesakes(name).len() == 1 && state.loading_thread.is_none()
        {
            let make = || (class.name(), AtomicRef::new(None));
            let (_, found) = CACHE.intern(name, |own| own.0 == name, make);
            found.set(Some(class.data()));
        }
        Ok(class)
    }

    /// Every class that is linked or registered, by name. It realizes them all.
    pub fn all() -> Vec<Self> {
        Object::class();
        let named: Vec<Named> = state::lock().names.all().values().flatten().copied().collect();
        let mut classes: Vec<_> = named.into_iter().map(Named::class).collect();
        sort::by(&mut classes, Ord::cmp);
        classes
    }
}

impl Protocol {
    /// The protocol with this name, or with this module path and name.
    ///
    /// # Errors
    ///
    /// If no protocol has the name, or several do.
    pub fn named(name: &str) -> Result<Self, ClassError> {
        let (path, name, known) = (name, &*name_in(name), Self::known());
        let namesakes = known.iter().copied().filter(|protocol| protocol.name() == name).collect();
        choose(path, namesakes, |protocol| Some((protocol.module_path(), protocol.arguments())))?
            .ok_or_else(|| {
                let nearest = similar(name, known.iter().map(|protocol| protocol.name()));
                ClassError::UnknownProtocol { name: path.to_owned(), nearest }
            })
    }

    /// Every protocol that is linked, registered or adopted, by name.
    pub fn all() -> Vec<Self> {
        let mut all = Vec::from_iter(Self::known());
        sort::by_key(&mut all, |protocol| {
            (protocol.name(), protocol.module_path(), protocol.index())
        });
        all
    }

    fn known() -> HashSet<Self> {
        // A `#[load]` may register a protocol.
        Object::class();
        let mut known = state::lock().protocols.clone();
        known.extend(linked::protocols());
        known
    }
}
