//! Protocols: named sets of messages that a class can promise to answer.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{any, fmt};

use foldhash::HashSet;

use super::block::doc_text;
use super::cache::invalidate::Change;
use super::hooks::pattern::sorted_tags;
use super::state::{self, State};
use super::supertraits::Supertrait;
use crate::raw::{
    AnyConformer, ClassData, MethodDescriptor, PerType, Probe, ProtocolType, Versions, as_object,
};
use crate::send::describe::Format;
use crate::sync::{Interner, Permanent};
use crate::types::name::instantiation;
use crate::{Class, ClassType, Id, Object, Sel, Signature};

#[doc(hidden)]
#[derive(Debug)]
pub struct ProtocolDescriptor {
    pub name: &'static str,
    pub module: &'static str,
    pub doc: &'static str,
    pub supertraits: &'static [Supertrait],
    pub methods: &'static [ProtocolMethod],
    /// Probe `Id<dyn P>`, and the types that the methods name.
    pub learn: [fn(); 2],
    pub cache: ProtocolCache,
}

#[doc(hidden)]
impl ProtocolDescriptor {
    /// The one descriptor of an instantiation of a generic protocol.
    #[inline]
    pub fn of<P: ?Sized + 'static>(make: fn() -> Self) -> &'static Self {
        static ALL: PerType<ProtocolDescriptor> = PerType::new();
        ALL.get::<P>(|| {
            let mut own = make();
            (own.name, own.cache.arguments) = instantiation(own.name, any::type_name::<P>());
            own
        })
    }
}

#[doc(hidden)]
#[derive(Debug)]
pub struct ProtocolCache {
    arguments: &'static str,
    index: OnceLock<usize>,
    lineage: OnceLock<Box<[Protocol]>>,
    versions: Versions<ProtocolDescriptor>,
}

#[doc(hidden)]
impl ProtocolCache {
    pub const fn empty() -> Self {
        Self {
            arguments: "",
            index: OnceLock::new(),
            lineage: OnceLock::new(),
            versions: Versions::new(),
        }
    }
}

/// Records that `Id<P>` holds an object.
pub fn learn_protocol<P: ?Sized + ProtocolType>() {
    Probe::<Id<P>>::learn_structure();
}

/// A protocol at run time. `#[objc_protocol]` declares one, and [`Protocol::of`] gives it.
///
/// ```
/// # use objrt::prelude::*;
/// #[objc_protocol]
/// trait Store {}
///
/// assert!(!Object::class().conforms_to(Protocol::of::<dyn Store>()));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Protocol(Permanent<ProtocolDescriptor>);

impl Protocol {
    /// The protocol of a trait: `Protocol::of::<dyn Store>()`.
    #[inline]
    pub fn of<P: ?Sized + ProtocolType>() -> Self {
        Self(Permanent::new(P::descriptor())).original()
    }

    #[inline(always)]
    pub(crate) fn original(self) -> Self {
        self.0.get().cache.versions.original().map_or(self, |own| Self(Permanent::new(own)))
    }

    fn latest(self) -> &'static ProtocolDescriptor {
        self.0.get().cache.versions.latest().unwrap_or(self.0.get())
    }

    /// Makes this, which has been used for nothing yet, another build's `original`.
    #[cfg(feature = "plugins")]
    pub(crate) fn succeed(self, original: Self) {
        self.0.get().cache.versions.set_original(original.0.get());
    }

    #[cfg(feature = "plugins")]
    pub(super) fn make_latest(self) {
        self.original().0.get().cache.versions.set_latest(self.0.get());
        self.learn_types();
    }

    /// The trait's name, with any generic arguments.
    pub fn name(self) -> &'static str {
        self.0.get().name
    }

    /// A generic protocol's arguments, with their module paths and brackets.
    pub(super) fn arguments(self) -> &'static str {
        self.0.get().cache.arguments
    }

    /// The module that declares it.
    pub fn module_path(self) -> &'static str {
        self.0.get().module
    }

    /// Its doc comment, which may be empty.
    pub fn doc(self) -> String {
        doc_text(self.latest().doc)
    }

    /// The protocols that it directly inherits.
    pub fn parents(self) -> impl Iterator<Item = Self> {
        self.0.get().supertraits.iter().filter_map(|supertrait| match supertrait {
            Supertrait::Protocol(parent) => Some(parent()),
            Supertrait::Std(_) => None,
        })
    }

    /// This protocol and then all that it inherits, depth first, each once.
    pub fn lineage(self) -> &'static [Self] {
        self.0.get().cache.lineage.get_or_init(|| {
            let inherited = self.parents().flat_map(Self::lineage).copied();
            let mut seen = HashSet::default();
            [self].into_iter().chain(inherited).filter(|own| seen.insert(*own)).collect()
        })
    }

    /// Whether this is `other` or inherits it.
    pub fn conforms_to(self, other: Self) -> bool {
        self.lineage().contains(&other)
    }

    /// Its own methods, without inherited ones.
    pub fn methods(self) -> &'static [ProtocolMethod] {
        self.latest().methods
    }

    /// Its instance method for `selector`, inherited or not.
    pub fn instance_method(self, selector: Sel) -> Option<&'static ProtocolMethod> {
        self.method(selector, false)
    }

    /// Its class method for `selector`, inherited or not.
    pub fn class_method(self, selector: Sel) -> Option<&'static ProtocolMethod> {
        self.method(selector, true)
    }

    pub(crate) fn method(self, selector: Sel, of_class: bool) -> Option<&'static ProtocolMethod> {
        self.lineage().iter().find_map(|own| own.own_method(selector, of_class))
    }

    pub(super) fn own_method(
        self,
        selector: Sel,
        of_class: bool,
    ) -> Option<&'static ProtocolMethod> {
        let is_match = |own: &&ProtocolMethod| {
            own.method.selector == selector.name() && own.is_class_method() == of_class
        };
        self.methods().iter().find(is_match)
    }

    /// A small number that no other protocol has, nor any [`Format`].
    #[inline]
    pub(super) fn index(self) -> usize {
        static NEXT: AtomicUsize = AtomicUsize::new(Format::COUNT);
        *self.0.get().cache.index.get_or_init(|| NEXT.fetch_add(1, Ordering::Relaxed))
    }

    /// Its index, and the number of each format that it requires.
    pub(super) fn indices(self) -> impl Iterator<Item = usize> {
        let formats = self.0.get().supertraits.iter().flat_map(|supertrait| match supertrait {
            Supertrait::Protocol(_) => &[][..],
            Supertrait::Std(formats) => formats,
        });
        formats.map(|&format| format as usize).chain([self.index()])
    }

    pub(crate) fn learn_types(self) {
        self.0.get().learn.iter().for_each(|learn| learn());
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Protocol({self})")
    }
}

/// One method of a [`Protocol`].
///
/// ```
/// # use objrt::prelude::*;
/// #[objc_protocol]
/// trait Store {
///     fn put(&self, key: &str, value: u32);
/// }
///
/// assert_eq!(Protocol::of::<dyn Store>().methods()[0].selector(), sel!(put:value:));
/// ```
#[derive(Debug)]
pub struct ProtocolMethod {
    /// With code if it is an instance method that has a default.
    pub(super) method: MethodDescriptor,
    is_optional: bool,
    has_default: bool,
}

impl ProtocolMethod {
    #[doc(hidden)]
    pub const fn new(method: MethodDescriptor, is_optional: bool, has_default: bool) -> Self {
        Self { method, is_optional, has_default }
    }

    /// The name of its Rust fn.
    pub fn name(&self) -> &'static str {
        self.method.name()
    }

    /// Its selector.
    pub fn selector(&self) -> Sel {
        Sel::from_static(self.method.selector)
    }

    /// Its types.
    pub fn signature(&self) -> Signature {
        Signature::of(self.method.shape())
    }

    /// The names of its parameters.
    pub fn param_names(&self) -> Vec<&'static str> {
        self.method.param_names().collect()
    }

    /// Its doc comment, which may be empty.
    pub fn doc(&self) -> String {
        doc_text(self.method.doc)
    }

    /// Its tags and its protocol's, sorted.
    pub fn tags(&self) -> Vec<&'static str> {
        sorted_tags(&[&self.method])
    }

    /// Whether it is `#[optional]`, so that a conforming object may lack it.
    pub fn is_optional(&self) -> bool {
        self.is_optional
    }

    /// Whether it has a default body, which becomes the method of a class that leaves it out.
    pub fn has_default(&self) -> bool {
        self.has_default
    }

    /// Whether it is sent to the class rather than to an instance.
    pub fn is_class_method(&self) -> bool {
        self.method.is_class_method()
    }
}

/// One bit for each of [`Protocol::indices`]. Classes that conform to the same protocols share a set.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct ProtocolSet(Vec<u8>);

pub(crate) static NO_PROTOCOLS: ProtocolSet = ProtocolSet(Vec::new());

impl State {
    pub(super) fn register_protocol(&mut self, protocol: Protocol) {
        if self.protocols.insert(protocol) {
            protocol.learn_types();
            protocol.parents().for_each(|parent| self.register_protocol(parent));
        }
    }

    /// Records that `class` adopts `protocol`. The caller flushes the class.
    pub(super) fn adopt(&mut self, class: &ClassData, protocol: Protocol) {
        self.register_protocol(protocol);
        if !self[class].protocols.contains(&protocol) {
            self[class].protocols.push(protocol);
        }
    }

    /// Works out what `class` conforms to, once that is known of its superclass.
    pub(super) fn update_protocols(&self, class: &ClassData) {
        static SETS: Interner<ProtocolSet> = Interner::new();
        let inherited = class.superclass().map_or(&NO_PROTOCOLS, |above| above.protocols.get());
        let adopted = &self[class].protocols;
        if adopted.is_empty() {
            return class.protocols.set(inherited);
        }
        let mut set = inherited.clone();
        for index in adopted.iter().flat_map(|own| own.lineage()).flat_map(|own| own.indices()) {
            set.0.resize(set.0.len().max(index / 8 + 1), 0);
            set.0[index / 8] |= 1 << (index % 8);
        }
        class.protocols.set(SETS.intern(&set, |own| *own == set, || set.clone()));
    }
}

impl ClassData {
    #[inline]
    pub(crate) fn conforms_to(&'static self, protocol: Protocol) -> bool {
        self.has_protocol_bit(protocol.index())
    }

    /// Whether the class conforms to a protocol that has the trait of `format` as a supertrait.
    pub(crate) fn promises(&'static self, format: Format) -> bool {
        self.has_protocol_bit(format as usize)
    }

    #[inline]
    fn has_protocol_bit(&'static self, index: usize) -> bool {
        let set = self.plain().protocols.get();
        set.0.get(index / 8).is_some_and(|byte| byte & 1 << (index % 8) != 0)
    }
}

impl Class {
    /// Makes the class adopt `protocol`, whatever methods it has, and gives it the default of each
    /// instance method that it lacks. Returns false, and changes nothing, if the class has itself
    /// adopted that protocol or one that inherits it.
    pub fn add_protocol(self, protocol: Protocol) -> bool {
        let class = self.data().plain();
        let mut state = state::lock();
        let is_new = !state[class].protocols.iter().any(|own| own.conforms_to(protocol));
        if is_new {
            state.adopt(class, protocol);
            // Even with no new method, a pointcut may select by protocol.
            let change = if state.add_defaults(class) { Change::Methods } else { Change::Hooks };
            state.flush_pair(class, change);
        }
        is_new
    }
}

/// What every protocol requires of its implementors: that they are objects.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a class, so it cannot implement a protocol",
    note = "a class is a struct with `#[objc_class]` above it"
)]
pub trait Conformer: 'static {
    #[doc(hidden)]
    fn __object(&self) -> &Object;

    #[doc(hidden)]
    fn __class() -> Class
    where
        Self: Sized;
}

#[diagnostic::do_not_recommend]
impl<T: ClassType> Conformer for T {
    #[inline]
    fn __object(&self) -> &Object {
        as_object(self)
    }

    fn __class() -> Class {
        T::class()
    }
}

#[diagnostic::do_not_recommend]
impl<P: ?Sized + 'static> Conformer for AnyConformer<P> {
    #[inline]
    fn __object(&self) -> &Object {
        &self.0
    }

    fn __class() -> Class {
        Object::class()
    }
}
