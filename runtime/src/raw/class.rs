//! Classes: the descriptor of a compiled class, and the class object that sends read.
//!
//! Casts, calls and drops believe a class about the fields that its instances have. So only this
//! file makes classes, and it keeps three rules:
//!
//! - A class's *lineage* lists the compiled classes whose fields its instances have.
//! - A superclass's lineage is a prefix of its subclass's, unless the subclass is a root metaclass.
//! - A metaclass's lineage has no fields, and its instances are class objects.

#![allow(missing_docs, reason = "public only for the macros")]

use std::alloc::Layout;
use std::panic::Location;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{any, fmt, iter, mem, ptr};

use super::own::ErasedCode;
use super::{AtomicRef, CodeCache, FilledRef, MethodDescriptor, OBJECT, Table, Unlisted, heap};
use super::{GenericClass, PerType, Versions};
use crate::class::ancestry::Ancestors;
use crate::class::block::Block;
use crate::class::cache::guard_bits::GuardBits;
use crate::class::cache::route::Route;
use crate::class::cache::runtime_methods::RuntimeMethodCache;
use crate::class::protocol::{NO_PROTOCOLS, ProtocolSet};
use crate::class::realize;
use crate::class::saving::Saving;
use crate::types::name::instantiation;
use crate::{Class, ClassType, Field, Id, Object, Property};

/// Whether a class starts a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    No,
    WithFields,
    /// With no fields, its instance methods can also run on class objects.
    Fieldless,
}

/// What `#[objc_class]` says about the class `T`. Safety rests on none of it.
#[derive(Debug)]
pub struct ClassSpec<T: 'static> {
    pub name: &'static str,
    pub module: &'static str,
    pub doc: &'static str,
    pub location: &'static Location<'static>,
    pub fields: &'static [Field],
    pub properties: &'static [Property],
    /// The accessors of the properties, and the plain `impl` block.
    pub blocks: [Option<&'static Block>; 2],
    pub dealloc: Option<fn(&T)>,
    pub constructor: Option<&'static MethodDescriptor>,
    pub default: fn() -> Option<Id<Object>>,
    pub saving: Saving,
}

/// Returns a class's descriptor. Statics refer to each other through such fns.
pub type ClassRef = fn() -> &'static ClassDescriptor;

/// The static description of a compiled class. `new` takes from `T` all that safety rests on.
pub struct ClassDescriptor {
    /// The same class as `built`, once every `#[load]` has run.
    pub(super) published: AtomicRef<ClassData>,
    built: AtomicRef<ClassData>,
    pub(super) versions: Versions<Self>,
    pub(crate) name: &'static str,
    /// A generic class's arguments, with their module paths and brackets.
    pub(crate) arguments: &'static str,
    pub(crate) module: &'static str,
    pub(crate) doc: &'static str,
    pub(crate) location: &'static Location<'static>,
    pub(crate) fields: &'static [Field],
    pub(crate) properties: &'static [Property],
    pub(crate) blocks: [Option<&'static Block>; 2],
    /// A generic class's other generic blocks.
    pub(crate) extensions: &'static [&'static Block],
    pub(crate) constructor: Option<&'static MethodDescriptor>,
    pub(crate) default: fn() -> Option<Id<Object>>,
    #[allow(dead_code, reason = "only the feature `serde` reads it")]
    pub(crate) saving: Saving,
    pub(crate) learn: fn(),
    base: ClassRef,
    /// The number of `base` fields between the class and `Object`.
    pub(super) depth: usize,
    root: Root,
    pub(super) unsendable: bool,
    /// Of the whole allocation, header included.
    pub(super) layout: Layout,
    pub(super) own: ErasedCode,
    pub(super) dealloc: Option<unsafe fn(*const ())>,
    pub(super) drop: Option<unsafe fn(*mut ())>,
}

impl ClassDescriptor {
    pub const fn new<T: ClassType>(spec: ClassSpec<T>) -> Self {
        unsafe fn drop<T>(value: *mut ()) {
            // SAFETY: the caller owns the `T`.
            unsafe { value.cast::<T>().drop_in_place() }
        }
        Self {
            published: AtomicRef::new(None),
            built: AtomicRef::new(None),
            versions: Versions::new(),
            name: spec.name,
            arguments: "",
            module: spec.module,
            doc: spec.doc,
            location: spec.location,
            fields: spec.fields,
            properties: spec.properties,
            blocks: spec.blocks,
            extensions: &[],
            constructor: spec.constructor,
            default: spec.default,
            saving: spec.saving,
            learn: Unlisted::<T>::learn_object,
            base: T::Base::descriptor,
            depth: T::DEPTH,
            root: match T::ROOT {
                // Padding counts as a field: a class object is not aligned for it.
                Root::Fieldless if size_of::<T>() > size_of::<Object>() => Root::WithFields,
                root => root,
            },
            unsendable: T::UNSENDABLE,
            layout: heap::layout_of::<T>(),
            own: T::__OWN.erase(),
            // SAFETY: `&T` is ABI-compatible with a thin pointer.
            dealloc: unsafe {
                mem::transmute::<Option<fn(&T)>, Option<unsafe fn(*const ())>>(spec.dealloc)
            },
            drop: match mem::needs_drop::<T>() {
                true => Some(drop::<T>),
                false => None,
            },
        }
    }

    /// The one descriptor of an instantiation.
    #[inline]
    pub fn of<T: GenericClass>() -> &'static Self {
        static ALL: PerType<ClassDescriptor> = PerType::new();
        #[cfg(feature = "plugins")]
        super::mention_class::<T>();
        ALL.get::<T>(Self::describe::<T>).original()
    }

    /// A descriptor of an instantiation, which nothing knows of.
    pub fn describe<T: GenericClass>() -> Self {
        let (name, arguments) = instantiation(T::SPEC.name, any::type_name::<T>());
        Self { name, arguments, extensions: T::extensions().leak(), ..Self::new(T::SPEC) }
    }

    /// The blocks that the linker does not list.
    pub(crate) fn own_blocks(&self) -> impl Iterator<Item = &'static Block> {
        self.blocks.iter().flatten().chain(self.extensions).copied()
    }

    /// The class, which this realizes on first use.
    #[inline]
    pub(crate) fn class(&'static self) -> Class {
        Class::new(self.published.get().unwrap_or_else(|| self.realize()))
    }

    #[cold]
    fn realize(&'static self) -> &'static ClassData {
        if realize::build_and_load(self) {
            self.published.set(self.built());
        }
        self.built().expect("just built")
    }

    /// The class, if it exists, even though `#[load]`s may be yet to run.
    pub(crate) fn built(&self) -> Option<&'static ClassData> {
        self.built.get()
    }

    /// This class, its base, and so on down to `Object`.
    pub(crate) fn bases(&'static self) -> impl Iterator<Item = &'static Self> {
        iter::successors(Some(self), |class| (class.depth > 0).then(class.base))
    }

    pub(crate) fn starts_with(&'static self, other: &Self) -> bool {
        self.bases().any(|base| base.is(other))
    }

    #[inline]
    pub(crate) fn is(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }

    pub(crate) fn address(&self) -> usize {
        ptr::from_ref(self).addr()
    }
}

impl fmt::Debug for ClassDescriptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{}", self.module, self.name)
    }
}

type Lineage = &'static [&'static ClassDescriptor];

/// The lineage of an object that has no fields.
static BARE: Lineage = &[&OBJECT];

/// A class object. Every one is permanent, and all but `BLANK` are placed.
#[repr(C)]
pub struct ClassData {
    pub(crate) object: Object,
    /// The second tier: by message key, code that the caller can jump straight to.
    pub(crate) code: CodeCache,
    pub(crate) guard: GuardBits,
    /// By selector, what the last lookup found.
    pub(crate) routes: Table<&'static Route>,
    pub(crate) runtime_methods: RuntimeMethodCache,
    superclass: AtomicRef<ClassData>,
    /// For a metaclass, its one instance.
    instance: Option<&'static ClassData>,
    pub(super) lineage: Lineage,
    /// The last of the lineage.
    pub(super) descriptor: &'static ClassDescriptor,
    pub(crate) name: &'static str,
    /// The position of the class's `ClassState`, which holds all that is read under the lock.
    pub(crate) index: usize,
    /// Set once `+initialize` has finished. Unused in metaclasses and hidden classes.
    pub(crate) initialized: AtomicBool,
    pub(super) is_meta: bool,
    /// Whether this is a subclass that objects take when they are hooked, and users never see.
    pub(crate) is_hidden: bool,
    /// Whether a class of the lineage has a `#[dealloc]` fn, or may be given one.
    pub(super) has_dealloc: bool,
    // The next two flags change under the state's lock. They publish nothing, so they are relaxed.
    sends_dealloc: AtomicBool,
    drops_silently: AtomicBool,
    pub(crate) ancestors: Ancestors,
    /// The protocols that the class conforms to. Unused in metaclasses and hidden classes.
    pub(crate) protocols: FilledRef<ProtocolSet>,
    #[cfg(feature = "plugins")]
    pub(crate) revision: std::sync::atomic::AtomicUsize,
}

/// The class of every value that is not placed. Its caches stay empty and its bits set, so a
/// message to such a value reaches the lookup, which refuses it.
pub(crate) static BLANK: ClassData = ClassData::blank();

impl ClassData {
    const fn blank() -> Self {
        Self {
            object: Object::new(),
            code: CodeCache::new(),
            guard: GuardBits::all_set(),
            routes: Table::new(),
            runtime_methods: RuntimeMethodCache::new(),
            superclass: AtomicRef::new(None),
            instance: None,
            lineage: &[],
            descriptor: &OBJECT,
            name: "",
            index: usize::MAX,
            initialized: AtomicBool::new(false),
            is_meta: false,
            is_hidden: false,
            has_dealloc: false,
            sends_dealloc: AtomicBool::new(false),
            drops_silently: AtomicBool::new(false),
            ancestors: Ancestors::below(None),
            protocols: FilledRef::new(&NO_PROTOCOLS),
            #[cfg(feature = "plugins")]
            revision: std::sync::atomic::AtomicUsize::new(0),
        }
    }

    /// Makes the class of `descriptor` at `index`, and its metaclass at the next index.
    ///
    /// # Panics
    ///
    /// If the superclass is not built yet.
    pub(crate) fn compiled(descriptor: &'static ClassDescriptor, index: usize) -> &'static Self {
        let mut lineage: Vec<_> = descriptor.bases().collect();
        lineage.reverse();
        let superclass = (descriptor.root == Root::No)
            .then(|| (descriptor.base)().built().expect("a superclass is built first"));
        let class = Self { name: descriptor.name, index, ..Self::blank() };
        let class = class.place_pair(lineage.leak(), superclass);
        descriptor.built.set(Some(class));
        class
    }

    /// Makes a class that adds no fields at `index`, and its metaclass at the next index.
    pub(crate) fn dynamic(
        name: &'static str,
        superclass: Option<&'static Self>,
        index: usize,
    ) -> &'static Self {
        assert!(superclass.is_none_or(|class| !class.is_meta && !class.is_hidden));
        let class = Self { name, index, ..Self::blank() };
        class.place_pair(superclass.map_or(BARE, |class| class.lineage), superclass)
    }

    /// Makes a hidden subclass of `base` at `index`. It has no metaclass.
    pub(crate) fn hidden(base: &'static Self, index: usize) -> &'static Self {
        let class = Self { index, is_meta: base.is_meta, is_hidden: true, ..Self::blank() };
        class.place(base.lineage, Some(base))
    }

    /// Places this class and a metaclass for it.
    fn place_pair(self, lineage: Lineage, superclass: Option<&'static Self>) -> &'static Self {
        let class = self.place(lineage, superclass);
        // The root metaclass descends from the root class, and is every metaclass's class.
        let meta_superclass = superclass.map_or(class, Self::metaclass);
        let has_fields = superclass.is_none() && class.descriptor.root != Root::Fieldless;
        let Self { name, index, .. } = *class;
        let metaclass =
            Self { name, index: index + 1, instance: Some(class), is_meta: true, ..Self::blank() };
        let lineage = if has_fields { BARE } else { meta_superclass.lineage };
        let metaclass = metaclass.place(lineage, Some(meta_superclass));
        // SAFETY: both classes are placed, and a metaclass's lineage has no fields.
        unsafe {
            metaclass.object.set_isa(superclass.map_or(metaclass, |_| meta_superclass.metaclass()));
            class.object.set_isa(metaclass);
        }
        class
    }

    /// Completes the class and makes it an object.
    fn place(self, lineage: Lineage, superclass: Option<&'static Self>) -> &'static Self {
        heap::place_class(Self {
            lineage,
            descriptor: lineage.last().expect("the blank class has no subclasses"),
            has_dealloc: lineage
                .iter()
                .any(|class| class.dealloc.is_some() || class.is_replaceable()),
            superclass: AtomicRef::new(superclass),
            ancestors: Ancestors::below(superclass),
            ..self
        })
    }

    /// The compiled classes whose fields an instance has, from `Object` on.
    pub(crate) fn lineage(&self) -> Lineage {
        self.lineage
    }

    /// The nearest compiled class.
    #[inline]
    pub(crate) fn descriptor(&self) -> &'static ClassDescriptor {
        self.descriptor
    }

    #[inline]
    pub(crate) fn is_meta(&self) -> bool {
        self.is_meta
    }

    /// Whether each instance belongs to one thread.
    pub(crate) fn is_unsendable(&self) -> bool {
        self.descriptor.unsendable
    }

    /// Whether instances have the fields of `class`, which is `depth` below `Object`.
    #[inline]
    pub(super) fn lays_out(&self, class: &ClassDescriptor, depth: usize) -> bool {
        self.lineage.get(depth).is_some_and(|own| own.is(class))
    }

    /// Whether all code that runs on instances of `other` also runs on instances of this class.
    #[inline]
    pub(super) fn runs_code_of(&self, other: &Self) -> bool {
        self.lays_out(other.descriptor, other.descriptor.depth) && (self.is_meta || !other.is_meta)
    }

    /// Whether the instances of the two classes have the same fields.
    pub(super) fn has_layout_of(&self, other: &Self) -> bool {
        other.lays_out(self.descriptor, self.descriptor.depth)
            && self.lineage.len() == other.lineage.len()
            && self.is_meta == other.is_meta
    }

    #[inline]
    pub(crate) fn superclass(&self) -> Option<&'static Self> {
        self.superclass.get()
    }

    /// This class, its superclass, and so on. Stable only under the state's lock.
    pub(crate) fn ancestry(&'static self) -> impl Iterator<Item = &'static Self> {
        iter::successors(Some(self), |class| class.superclass())
    }

    /// Replaces the superclass.
    ///
    /// # Panics
    ///
    /// Unless instances of the old and new superclasses have the same fields.
    pub(crate) fn switch_superclass(&self, new: &'static Self) {
        assert!(self.superclass().is_some_and(|old| old.has_layout_of(new)));
        self.superclass.set(Some(new));
    }

    /// The class as users see it: itself, unless it is hidden.
    #[inline]
    pub(crate) fn visible(&'static self) -> Class {
        Class::new(if self.is_hidden { self.superclass().unwrap_or(self) } else { self })
    }

    /// The plain class that this is, or is the metaclass or a hidden subclass of.
    #[inline]
    pub(crate) fn plain(&'static self) -> &'static Self {
        let visible = self.visible().data();
        visible.instance.unwrap_or(visible)
    }

    pub(crate) fn metaclass(&self) -> &'static Self {
        self.object.isa().visible().data()
    }

    /// Whether a dying instance gets the `dealloc` message.
    #[inline]
    pub(crate) fn sends_dealloc(&self) -> bool {
        self.sends_dealloc.load(Ordering::Relaxed)
    }

    /// Whether an instance can be freed without running any code.
    #[inline]
    pub(super) fn drops_silently(&self) -> bool {
        self.drops_silently.load(Ordering::Relaxed)
    }

    pub(crate) fn set_sends_dealloc(&self, sends: bool) {
        let runs_code = self.descriptor.latest().drop.is_some() || self.has_dealloc;
        self.sends_dealloc.store(sends, Ordering::Relaxed);
        self.drops_silently.store(!sends && !runs_code, Ordering::Relaxed);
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
}
