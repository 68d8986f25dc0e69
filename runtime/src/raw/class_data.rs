//! The part of a class that sends read without a lock.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{fmt, iter, ptr};

use super::{ClassDescriptor, Code, Function, allocation};
use crate::class::cache::forwarders::ForwarderCache;
use crate::class::cache::guard_bits::GuardBits;
use crate::class::cache::route::{Cached, Route};
use crate::class::state;
use crate::root::OBJECT;
use crate::sync::{AtomicRef, Table, TableKey, TableKeys};
use crate::{Class, Object, Protocol, Sel};

/// A class object. Every one is permanent, and all but `BLANK` are placed.
#[repr(C)]
pub struct ClassData {
    pub(crate) object: Object,
    /// The second tier: by message key, code that the caller can jump straight to.
    pub(crate) code: Table<Code>,
    pub(crate) guard: GuardBits,
    /// By selector, what the last lookup found.
    pub(crate) routes: Table<&'static Route>,
    /// By the key of a class or protocol, whether this class is a kind of it.
    pub(crate) kinds: Table<bool>,
    pub(crate) forwarders: ForwarderCache,
    pub(crate) superclass: AtomicRef<ClassData>,
    /// For a metaclass, its one instance.
    pub(crate) instance: AtomicRef<ClassData>,
    /// The compiled classes whose fields an instance has, from `Object` on.
    pub(crate) lineage: &'static [&'static ClassDescriptor],
    /// The last of the lineage.
    pub(crate) descriptor: &'static ClassDescriptor,
    pub(crate) name: &'static str,
    pub(crate) key: TableKey,
    /// Where the rest of the class is, in the locked state.
    pub(crate) index: usize,
    /// Set once `+initialize` has finished. Unused in metaclasses and hidden classes.
    pub(crate) initialized: AtomicBool,
    pub(crate) is_meta: bool,
    /// Whether this is the private subclass of one hooked object.
    pub(crate) is_hidden: bool,
    /// Whether the tree's root is not `Object`, whose typed calls must then never run directly.
    pub(crate) in_second_tree: bool,
    /// Whether the lineage has a `#[dealloc]` hook.
    pub(crate) has_dealloc: bool,
    // These two change under the state's lock. They publish nothing, so they are relaxed.
    pub(crate) sends_dealloc: AtomicBool,
    pub(crate) drops_silently: AtomicBool,
}

/// The class of every value that is not placed. Its caches stay empty and its bits set, so a
/// message to such a value reaches the lookup, which refuses it.
pub(crate) static BLANK: ClassData = ClassData::blank();

pub(crate) static KIND_KEYS: TableKeys = TableKeys::new();

impl ClassData {
    pub(crate) const fn blank() -> Self {
        Self {
            object: Object::new(),
            code: Table::new(),
            guard: GuardBits::all_set(),
            routes: Table::new(),
            kinds: Table::new(),
            forwarders: ForwarderCache::new(),
            superclass: AtomicRef::new(None),
            instance: AtomicRef::new(None),
            lineage: &[],
            descriptor: &OBJECT,
            name: "",
            key: TableKey::from_hash(0),
            index: usize::MAX,
            initialized: AtomicBool::new(false),
            is_meta: false,
            is_hidden: false,
            in_second_tree: false,
            has_dealloc: false,
            sends_dealloc: AtomicBool::new(false),
            drops_silently: AtomicBool::new(false),
        }
    }

    /// Completes the class from its lineage and makes it an object. Its `isa` is yet to be set.
    pub(crate) fn place(mut self) -> &'static Self {
        self.descriptor = self.lineage[self.lineage.len() - 1];
        self.key = KIND_KEYS.next();
        self.has_dealloc = self.lineage.iter().any(|class| class.dealloc.is_some());
        allocation::place_class(self)
    }

    /// Whether a dying instance gets the `dealloc` message.
    #[inline]
    pub(crate) fn sends_dealloc(&self) -> bool {
        self.sends_dealloc.load(Ordering::Relaxed)
    }

    /// Whether an instance can be freed without running any code.
    #[inline]
    pub(crate) fn drops_silently(&self) -> bool {
        self.drops_silently.load(Ordering::Relaxed)
    }

    pub(crate) fn set_sends_dealloc(&self, sends: bool) {
        let runs_code = self.descriptor.drop.is_some() || self.has_dealloc || self.is_hidden;
        self.sends_dealloc.store(sends, Ordering::Relaxed);
        self.drops_silently.store(!sends && !runs_code, Ordering::Relaxed);
    }

    pub(crate) fn set_metaclass(&'static self, metaclass: &'static Self) {
        assert!(metaclass.is_meta);
        // SAFETY: `self` is placed, and a metaclass's lineage has no fields.
        unsafe { self.object.set_isa(metaclass) }
    }

    /// The handle for this class.
    #[inline]
    pub fn handle(&self) -> Class {
        // SAFETY: class objects are never freed.
        Class::new(unsafe { &*ptr::from_ref(self) })
    }

    #[inline]
    pub(crate) fn is(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }

    #[inline]
    pub(crate) fn superclass(&self) -> Option<&'static Self> {
        self.superclass.get()
    }

    /// This class, its superclass, and so on. Stable only under the state's lock.
    pub(crate) fn ancestry(&'static self) -> impl Iterator<Item = &'static Self> {
        iter::successors(Some(self), |class| class.superclass())
    }

    /// The class as users see it: itself, unless it is hidden.
    #[inline]
    pub(crate) fn visible(&'static self) -> Class {
        Class::new(if self.is_hidden { self.superclass().unwrap_or(self) } else { self })
    }

    pub(crate) fn metaclass(&self) -> &'static Self {
        self.object.isa().visible().data()
    }

    /// The plain class that this is, or is the metaclass or a hidden subclass of.
    #[inline]
    pub(crate) fn plain(&'static self) -> &'static Self {
        let visible = self.visible().data();
        visible.instance.get().unwrap_or(visible)
    }

    #[inline]
    pub(crate) fn is_initialized(&'static self) -> bool {
        self.plain().initialized.load(Ordering::Acquire)
    }

    /// What the last lookup of `selector` found, if that still holds.
    #[inline(always)]
    pub(crate) fn cached(&self, selector: Sel) -> Option<Cached<'static>> {
        self.routes.get(selector.key())?.cached()
    }

    /// The method for `selector`, if it is cached and a send need do nothing but call it.
    #[inline(always)]
    pub(crate) fn cached_function(&self, selector: Sel) -> Option<&'static Function> {
        self.routes.get(selector.key())?.function()
    }

    /// Whether instances have the fields of `class`, which is `depth` below `Object`.
    #[inline]
    pub(crate) fn lays_out(&self, class: &ClassDescriptor, depth: usize) -> bool {
        self.lineage.get(depth).is_some_and(|own| own.is(class))
    }

    /// Whether this is `other` or descends from it, in constant time once asked before.
    #[inline]
    pub(crate) fn is_kind_of(&'static self, other: &Self) -> bool {
        #[cold]
        fn find(class: &'static ClassData, other: &ClassData) -> bool {
            class.find_kind(other.key, |_| class.ancestry().any(|class| class.is(other)))
        }
        self.kinds.peek(other.key).unwrap_or_else(|| find(self, other))
    }

    pub(crate) fn conforms_to(&'static self, protocol: Protocol) -> bool {
        self.find_kind(protocol.key(), |state| state.conforms(self, protocol))
    }

    fn find_kind(&self, key: TableKey, find: impl FnOnce(&state::State) -> bool) -> bool {
        if let Some(is_kind) = self.kinds.get(key) {
            return is_kind;
        }
        if self.is(&BLANK) {
            return false;
        }
        let state = state::lock();
        let is_kind = find(&state);
        self.kinds.set(key, is_kind);
        is_kind
    }
}

impl fmt::Debug for ClassData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Object {
    /// This object as a class, if it is one.
    #[inline]
    pub fn as_class(&self) -> Option<Class> {
        // SAFETY: only class objects have a metaclass for their class, and they are permanent.
        (self.isa().is_meta).then(|| Class::new(unsafe { self.as_ptr().cast().as_ref() }))
    }

    /// Moves the object to `class`. The caller holds the state's lock.
    ///
    /// # Panics
    ///
    /// Unless the two classes expect the same fields.
    pub(crate) fn switch_isa(&self, class: &'static ClassData) {
        let old = self.isa();
        assert!(self.is_placed() && old.descriptor.is(class.descriptor));
        assert_eq!(old.is_meta, class.is_meta);
        // SAFETY: just checked.
        unsafe { self.set_isa(class) }
    }
}
