//! Everything about classes that changes, behind the runtime's one lock.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Deref, DerefMut, Index, IndexMut};
use std::sync::{Arc, Condvar, LazyLock, PoisonError};

use foldhash::{HashMap, HashSet};

use super::block::Block;
use super::cache::guard_bits::{Bits, GuardBit};
use super::hooks::object::Marks;
use super::hooks::place::{Hooks, PatternHooks};
use super::initialize::Initialization;
use super::method_list::MethodList;
use super::names::Names;
use super::register::Extension;
use super::search::Shortcuts;
use super::waiting::Task;
use crate::raw::{ClassData, Imp, Retired};
use crate::sync::{self, Mutex, MutexGuard, TableKey, ThreadId};
use crate::{Protocol, Sel};

#[derive(Default)]
pub(crate) struct State {
    /// Indexed by [`ClassData::index`].
    pub classes: Vec<ClassState>,
    /// Indexed by the number of the selector's key.
    usages: Vec<Usage>,
    /// The pointcuts that are not limited to one class.
    pub patterns: PatternHooks,
    /// The number of message logs that are on.
    pub logs: usize,
    /// Counts changes, so that work done outside the lock can tell whether it still holds.
    pub version: u64,
    /// By descriptor address, the linked blocks of classes that are yet to be realized.
    pub(super) unattached: HashMap<usize, Vec<&'static Extension>>,
    pub(super) names: Names,
    /// The protocols that have been adopted or registered, and all that they inherit.
    pub(super) protocols: HashSet<Protocol>,
    /// The blocks whose `#[load]`s are yet to run, the next one last.
    pub(super) pending_loads: Vec<&'static Block>,
    pub(super) loading_thread: Option<ThreadId>,
    #[cfg(feature = "plugins")]
    pub(super) handover: Option<super::replace::handover::Handover>,
    /// The threads that are blocked, and what each is waiting for.
    pub(super) waiting: Vec<(ThreadId, Task)>,
    /// Values that may own users' closures, to be dropped once the lock is released.
    garbage: Vec<Arc<dyn Send + Sync>>,
    /// Values that sends may still be reading, to be retired once the lock is released.
    pub retired: Retired,
}

/// The part of a class that is read and written only under the lock.
pub(crate) struct ClassState {
    pub class: &'static ClassData,
    pub methods: MethodList,
    pub hooks: BTreeMap<Sel, Hooks>,
    /// The pointcuts that are limited to this class and its descendants.
    pub patterns: PatternHooks,
    /// The subclasses that its hooked objects take.
    pub(super) hidden: HashMap<Marks, &'static ClassData>,
    pub subclasses: BTreeSet<usize>,
    pub protocols: Vec<Protocol>,
    pub blocks: Vec<&'static Block>,
    /// The number of routes made for selectors that the class lacks.
    pub misses: usize,
    pub(super) initialization: Initialization,
    pub(super) shortcuts: Shortcuts,
    /// The declared methods that this class overrides, replaces or hooks.
    pub(super) shadows: Vec<(Sel, GuardBit)>,
    /// The bits in the `shadows` of this class and its ancestors.
    pub(super) shadow_bits: Bits,
    /// The bits of the declared methods that pointcuts match. While this is `None`, every guard bit
    /// of the class is set.
    pub(super) pattern_bits: Option<Bits>,
    #[cfg(feature = "plugins")]
    pub replaced: super::replace::Replaced,
}

/// What is known of one selector across all classes.
#[derive(Default)]
pub(super) struct Usage {
    /// The keys under which the selector's code may be cached.
    pub keys: Vec<TableKey>,
    /// Whether any class has had a method or hook for the selector.
    pub is_defined: bool,
    /// Whether the selector has a compiled body anywhere, and so a guard bit.
    pub is_guarded: bool,
}

static STATE: LazyLock<Mutex<State>> = LazyLock::new(Mutex::default);

/// Signalled whenever a `+initialize` or the `#[load]`s finish.
pub(super) static PROGRESS: Condvar = Condvar::new();

/// The held lock. Dropping it unlocks, and then drops what was [discarded](State::discard).
pub(crate) struct Locked(Option<MutexGuard<'static, State>>);

pub(crate) fn lock() -> Locked {
    Locked(Some(sync::lock(&STATE)))
}

impl Locked {
    /// Releases the lock until there is [`PROGRESS`].
    pub(super) fn wait(&mut self) {
        let wait = |guard| PROGRESS.wait(guard).unwrap_or_else(PoisonError::into_inner);
        self.0 = self.0.take().map(wait);
    }
}

impl Deref for Locked {
    type Target = State;

    fn deref(&self) -> &State {
        self.0.as_ref().expect("held except in `wait` and `drop`")
    }
}

impl DerefMut for Locked {
    fn deref_mut(&mut self) -> &mut State {
        self.0.as_mut().expect("held except in `wait` and `drop`")
    }
}

impl Drop for Locked {
    fn drop(&mut self) {
        if !self.garbage.is_empty() || !self.retired.is_empty() {
            let _garbage = (std::mem::take(&mut self.retired), std::mem::take(&mut self.garbage));
            self.0 = None;
        }
    }
}

impl State {
    /// Adds the class that `make` gives for the next index, and its metaclass if it has one. The
    /// caller gives them their methods, and then [refreshes](Self::refresh) them.
    pub(super) fn add_class(
        &mut self,
        make: impl FnOnce(usize) -> &'static ClassData,
    ) -> &'static ClassData {
        let class = make(self.classes.len());
        self.push_class(class);
        if !class.is_hidden {
            self.push_class(class.metaclass());
        }
        class
    }

    fn push_class(&mut self, class: &'static ClassData) {
        self.classes.push(ClassState {
            class,
            methods: MethodList::default(),
            hooks: BTreeMap::new(),
            patterns: PatternHooks::default(),
            hidden: HashMap::default(),
            subclasses: BTreeSet::new(),
            protocols: Vec::new(),
            blocks: Vec::new(),
            misses: 0,
            initialization: Initialization::Pending,
            shortcuts: Shortcuts::default(),
            shadows: Vec::new(),
            shadow_bits: Bits::default(),
            pattern_bits: None,
            #[cfg(feature = "plugins")]
            replaced: Default::default(),
        });
        if let Some(superclass) = class.superclass() {
            self[superclass].subclasses.insert(class.index);
        }
    }

    pub fn subclasses(&self, class: &ClassData) -> impl Iterator<Item = &'static ClassData> {
        let indices = self[class].subclasses.iter();
        indices.map(|&index| self.classes[index].class)
    }

    /// Visits `class` and its descendants, each after its superclass.
    pub fn for_subtree(
        &mut self,
        class: &'static ClassData,
        mut visit: impl FnMut(&mut Self, &'static ClassData),
    ) {
        let mut pending = Vec::new();
        let mut next = Some(class);
        while let Some(class) = next {
            visit(self, class);
            if !self[class].subclasses.is_empty() {
                pending.extend(self.subclasses(class));
            }
            next = pending.pop();
        }
    }

    /// The classes with no superclass, whose subtrees hold all the others.
    pub fn roots(&self) -> Vec<&'static ClassData> {
        let classes = self.classes.iter().map(|state| state.class);
        classes.filter(|class| class.superclass().is_none()).collect()
    }

    #[inline]
    pub(super) fn usage(&self, selector: Sel) -> &Usage {
        static UNUSED: Usage = Usage { keys: Vec::new(), is_defined: false, is_guarded: false };
        self.usages.get(selector.key().number()).unwrap_or(&UNUSED)
    }

    #[inline]
    pub(super) fn usage_mut(&mut self, selector: Sel) -> &mut Usage {
        let number = selector.key().number();
        if number >= self.usages.len() {
            self.usages.resize_with(number + 1, Usage::default);
        }
        &mut self.usages[number]
    }

    /// Drops `value` after the lock is released.
    pub fn discard(&mut self, value: Arc<dyn Send + Sync>) {
        self.garbage.push(value);
    }

    /// Drops `imp` after the lock is released.
    #[inline]
    pub fn discard_imp(&mut self, imp: Option<Imp>) {
        if let Some(garbage) = imp.and_then(Imp::into_garbage) {
            self.discard(garbage);
        }
    }
}

impl Index<&ClassData> for State {
    type Output = ClassState;

    fn index(&self, class: &ClassData) -> &ClassState {
        &self.classes[class.index]
    }
}

impl IndexMut<&ClassData> for State {
    fn index_mut(&mut self, class: &ClassData) -> &mut ClassState {
        &mut self.classes[class.index]
    }
}
