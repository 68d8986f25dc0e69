//! Putting one build of a plugin's declarations in the place of another's, under one hold of the lock.
//!
//! Old code has old bodies inlined behind their guard bits. So the bit of a withdrawn method is
//! *retired*: it stays set in its class for good, and those calls ask the cache.

pub(crate) mod edits;
pub(crate) mod handover;
pub(crate) mod turn;

use std::ptr;
use std::sync::atomic::Ordering;

use foldhash::{HashMap, HashSet};

use self::edits::Setting;
use super::block::{Block, BlockKind};
use super::cache::guard_bits::Bits;
use super::cache::invalidate::Change;
use super::method_list::Declaration;
use super::state::State;
use crate::raw::{ClassData, ClassDescriptor, Function, Imp};
use crate::{Property, Protocol, Sel};

/// What plugins have done to one class.
#[derive(Default)]
pub(crate) struct Replaced {
    pub(super) retired_bits: Bits,
    /// Whether its plugin no longer has the class, so that nothing lists it.
    pub is_withdrawn: bool,
    /// Whether other threads' sends to it wait for a plugin's `#[load]`s.
    is_paused: bool,
}

/// The declarations of one build. Its descriptors and protocols are its own, and not their originals.
#[derive(Clone, Default)]
pub(crate) struct Declarations {
    pub classes: Vec<&'static ClassDescriptor>,
    pub protocols: Vec<Protocol>,
    pub extensions: Vec<&'static Block>,
}

/// What one plugin has in the runtime.
#[derive(Default)]
pub(crate) struct Contribution {
    pub current: Declarations,
    /// Those of the current build, and those that its former classes keep for their objects.
    pub blocks: Vec<&'static Block>,
    /// The addresses of the originals of all the classes that it has ever had.
    owned: HashSet<usize>,
}

/// A compiled method that has been taken from its class.
pub(crate) struct Withdrawn {
    pub class: &'static ClassData,
    pub selector: Sel,
    pub function: &'static Function,
    kind: BlockKind,
}

pub(crate) struct Outcome {
    /// The blocks whose `#[load]`s are due, in order.
    pub loads: Vec<&'static Block>,
    /// The methods that the new build has nothing in the place of.
    pub removed: Vec<Withdrawn>,
    /// Classes whose subtrees hold all that have changed.
    pub tops: Vec<&'static ClassData>,
}

fn addresses<T>(all: &[&'static T]) -> HashSet<usize> {
    all.iter().map(|own| ptr::from_ref(*own).addr()).collect()
}

impl Declarations {
    pub fn blocks(&self) -> impl Iterator<Item = &'static Block> {
        let own = self.classes.iter().flat_map(|class| class.own_blocks());
        own.chain(self.extensions.iter().copied())
    }
}

impl State {
    /// Gives the runtime `new` in the place of what `plugin` has in it. A class that `new` lacks loses
    /// its name and keeps its methods.
    pub fn replace(&mut self, plugin: &mut Contribution, new: Declarations) -> Outcome {
        let others = std::mem::take(&mut self.pending_loads);
        let mut blocks: Vec<_> = new.blocks().collect();
        let brought = addresses(&blocks);
        self.replace_classes(plugin, &new);

        let present = new.classes.iter().map(|class| class.original().address());
        let present: HashSet<_> = present.collect();
        let is_brought = |block: &Block| brought.contains(&ptr::from_ref(block).addr());
        let is_left_behind = |block: &&Block| {
            let class = (block.class)().address();
            plugin.owned.contains(&class) && !present.contains(&class)
        };
        let old = plugin.blocks.iter().copied().filter(|block| !is_brought(block));
        let (kept, outdated): (Vec<_>, Vec<_>) = old.partition(is_left_behind);

        let (mut withdrawn, mut changed, mut touched) = (Vec::new(), Vec::new(), Vec::new());
        for block in outdated {
            let class = self.build((block.class)());
            self.detach(class, block, &mut withdrawn, &mut changed);
            touched.push(class);
        }
        for &block in &blocks {
            let class = self.build((block.class)());
            self.attach(class, block);
            touched.push(class);
        }
        changed.into_iter().for_each(|(class, selector, own)| self.set(class, selector, own));
        let removed = self.redirect(withdrawn, is_brought, &mut touched);

        touched.extend(new.classes.iter().filter_map(|class| class.original().built()));
        touched.extend(self.replace_protocols(&plugin.current.protocols, &new.protocols));
        let tops = self.renew(touched);

        let (loads, mut strangers): (Vec<_>, Vec<&Block>) =
            self.pending_loads.iter().copied().rev().partition(|block| is_brought(block));
        // An outdated block is queued if its class has only just been built.
        strangers.retain(|block| !plugin.owned.contains(&(block.class)().address()));
        self.pending_loads = others;
        strangers.into_iter().for_each(|block| self.queue_load(block));

        blocks.extend(kept);
        (plugin.current, plugin.blocks) = (new, blocks);
        Outcome { loads, removed, tops }
    }

    /// Gives the runtime declarations that nothing will replace, and queues their `#[load]`s.
    pub fn add_for_good(&mut self, new: Declarations) {
        let loads = self.replace(&mut Contribution::default(), new).loads;
        loads.into_iter().for_each(|block| self.queue_load(block));
    }

    fn replace_classes(&mut self, plugin: &mut Contribution, new: &Declarations) {
        for class in &plugin.current.classes {
            self.names.withdraw(class.original());
            let class = self.build(class.original());
            self.set_withdrawn(class, true);
        }
        // Building a class builds its ancestors, which must know by then that they can be replaced.
        new.classes.iter().for_each(|class| class.make_latest());
        for original in new.classes.iter().map(|class| class.original()) {
            let class = self.build(original);
            if plugin.owned.insert(original.address()) {
                plugin.blocks.extend(original.own_blocks());
            }
            self.names.declare(original);
            self.set_withdrawn(class, false);
        }
    }

    fn set_withdrawn(&mut self, class: &'static ClassData, is_withdrawn: bool) {
        for side in [class, class.metaclass()] {
            self[side].replaced.is_withdrawn = is_withdrawn;
        }
    }

    /// Takes `block` from `class`. What had been put in the place of its methods goes to `changed`.
    fn detach(
        &mut self,
        class: &'static ClassData,
        block: &'static Block,
        withdrawn: &mut Vec<Withdrawn>,
        changed: &mut Vec<(&'static ClassData, Sel, Setting)>,
    ) {
        self[class].blocks.retain(|own| !ptr::eq(*own, block));
        for protocol in block.protocols.iter().map(|adoption| (adoption.protocol)()) {
            let mut others = self[class].blocks.iter().flat_map(|own| own.protocols);
            if !others.any(|adoption| (adoption.protocol)() == protocol) {
                self[class].protocols.retain(|&own| own != protocol);
            }
        }
        for method in (block.methods)() {
            let class = if method.is_class_method() { class.metaclass() } else { class };
            let selector = Sel::from_static(method.selector);
            let setting = self.setting(class, selector);
            changed.extend(setting.is_some().then_some((class, selector, setting)));
            let gone = self.undeclare(class, selector, |own| ptr::eq(own.block, block));
            if let Some(function) = gone.and_then(|gone| gone.function) {
                let retired = &mut self[class].replaced.retired_bits;
                *retired = retired.with([method.bit]);
                withdrawn.push(Withdrawn { class, selector, function, kind: block.kind });
            }
        }
    }

    /// Takes one declaration from an entry, which is then as the others declare it.
    fn undeclare(
        &mut self,
        class: &ClassData,
        selector: Sel,
        is_match: impl Fn(&Declaration) -> bool,
    ) -> Option<Declaration> {
        let entry = self[class].methods.entry(selector);
        let gone = entry.declarations.remove(is_match)?;
        let best = entry.winner().or(entry.declarations.last());
        entry.shape = best.map(|own| own.method.shape());
        entry.changed_at = None;
        let declared = entry.declared_imp();
        let old = std::mem::replace(&mut entry.imp, declared);
        self.discard_imp(old);
        Some(gone)
    }

    /// Wherever an exchange or a replacement has put a withdrawn body, puts its successor. Returns
    /// the methods that have none.
    fn redirect(
        &mut self,
        withdrawn: Vec<Withdrawn>,
        is_brought: impl Fn(&Block) -> bool,
        touched: &mut Vec<&'static ClassData>,
    ) -> Vec<Withdrawn> {
        let successor = |old: &Withdrawn| {
            let bodies = self[old.class].methods.get(old.selector)?.bodies();
            let new = bodies.filter(|own| is_brought(own.block));
            new.min_by_key(|own| own.block.kind != old.kind)?.function
        };
        let successors: HashMap<_, _> =
            withdrawn.iter().map(|old| (ptr::from_ref(old.function), successor(old))).collect();
        for (class, selector, (imp, location)) in self.all_changed() {
            let old = imp.as_ref().and_then(Imp::function).map(ptr::from_ref);
            if let Some(new) = old.and_then(|old| successors.get(&old)) {
                self.set(class, selector, new.map(|new| (Some(Imp::permanent(new)), location)));
                touched.push(class.plain());
            }
        }
        let has_none = |old: &Withdrawn| successors[&ptr::from_ref(old.function)].is_none();
        withdrawn.into_iter().filter(has_none).collect()
    }

    /// Returns the classes that adopt any of the `new` protocols, whose defaults may have changed.
    fn replace_protocols(&mut self, old: &[Protocol], new: &[Protocol]) -> Vec<&'static ClassData> {
        old.iter().for_each(|protocol| _ = self.protocols.remove(&protocol.original()));
        new.iter().for_each(|protocol| protocol.make_latest());
        let new: HashSet<_> = new.iter().map(|protocol| protocol.original()).collect();
        self.protocols.extend(&new);
        let is_new = |adopted: &Protocol| adopted.lineage().iter().any(|own| new.contains(own));
        let adopters = self.classes.iter().filter(|own| own.protocols.iter().any(is_new));
        adopters.map(|own| own.class).collect()
    }

    /// Gives the `touched` classes their defaults anew, and brings them and their descendants up to
    /// date. Returns those that descend from no other.
    fn renew(&mut self, mut touched: Vec<&'static ClassData>) -> Vec<&'static ClassData> {
        let mut seen = HashSet::default();
        touched.retain(|class| seen.insert(class.index));
        let mut changed = Vec::new();
        for side in touched.iter().flat_map(|&class| [class, class.metaclass()]) {
            let is_default = |own: &Declaration| own.block.kind == BlockKind::Defaults;
            let entries = self[side].methods.iter();
            let defaults = entries.filter(|entry| entry.declarations.iter().any(is_default));
            for selector in defaults.map(|entry| entry.selector).collect::<Vec<_>>() {
                changed.extend(self.setting(side, selector).map(|own| (side, selector, own)));
                self.undeclare(side, selector, is_default);
            }
        }
        touched.retain(|class| !class.ancestry().skip(1).any(|above| seen.contains(&above.index)));
        for &top in &touched {
            // A search for a default's selector must not take a shortcut that was left before.
            self.flush_pair(top, Change::Methods);
            self.for_subtree(top, |state, class| {
                if !class.is_hidden && !class.is_meta() {
                    state.add_defaults(class);
                    for side in [class, class.metaclass()] {
                        side.revision.fetch_add(1, Ordering::Release);
                    }
                }
            });
        }
        changed.into_iter().for_each(|(class, selector, own)| self.set(class, selector, Some(own)));
        touched.iter().for_each(|top| self.flush_pair(top, Change::Methods));
        touched
    }

    /// A property of any plugin's class that has this name, and if possible a setter.
    pub fn replaceable_property(&self, name: &str) -> Option<&'static Property> {
        let classes = self.classes.iter().map(|own| own.class.descriptor());
        let all =
            classes.filter(|own| own.is_replaceable()).flat_map(|own| own.latest().properties);
        all.filter(|own| own.name() == name).max_by_key(|own| own.setter().is_some())
    }
}
