//! Giving a class the default bodies of its protocols, as methods of its own.
//!
//! An instance method's default is compiled once, for any object. A class method's has no receiver
//! to tell it what `Self` is, so it is compiled for each block that adopts the protocol.

#![allow(missing_docs, reason = "public only for the macros")]

use super::block::{Block, BlockKind};
use super::method_list::Declaration;
use super::search::FoundMethod;
use super::state::State;
use crate::raw::{ClassData, Function, MethodDescriptor, OBJECT};
use crate::{Protocol, ProtocolType, Sel};

/// The defaults of a protocol's class methods, for the class `C`.
pub trait ClassDefaults<C> {
    const METHODS: &'static [MethodDescriptor];
}

/// A block's adoption of a protocol.
#[derive(Debug)]
pub struct Adoption {
    pub(crate) protocol: fn() -> Protocol,
    class_defaults: fn() -> &'static [MethodDescriptor],
}

impl Adoption {
    pub const fn new<P: ?Sized + ProtocolType + ClassDefaults<C>, C>() -> Self {
        Self { protocol: Protocol::of::<P>, class_defaults: || P::METHODS }
    }
}

/// The block that every default counts as declared in, so that any later block outranks it.
static DEFAULTS: Block = Block {
    class: || &OBJECT,
    kind: BlockKind::Defaults,
    module: "",
    line: 0,
    methods: || &[],
    protocols: &[],
    loads: &[],
    learn: || {},
    #[cfg(feature = "plugins")]
    outline: crate::support::outline::BlockOutline::NONE,
};

impl State {
    /// Gives `class` each default that it lacks a method for, and returns whether there was any.
    /// The caller brings caches up to date.
    pub(super) fn add_defaults(&mut self, class: &'static ClassData) -> bool {
        let protocols = self[class].protocols.iter().flat_map(|own| own.lineage());
        let of_instances = (protocols.flat_map(|protocol| protocol.methods()))
            .filter(|own| own.has_default() && !own.is_class_method())
            .map(|own| (class, &own.method));
        let adoptions = self[class].blocks.iter().flat_map(|block| block.protocols);
        let of_class = (adoptions.flat_map(|adoption| (adoption.class_defaults)()))
            .map(|method| (class.metaclass(), method));

        let mut has_added = false;
        for (owner, method) in of_instances.chain(of_class).collect::<Vec<_>>() {
            if self.lacks(owner, Sel::from_static(method.selector)) {
                let function = Function::compiled(method);
                self.declare(owner, Declaration { method, block: &DEFAULTS, function });
                has_added = true;
            }
        }
        has_added
    }

    /// Whether `class` never had a body for `selector`, and inherits none that outranks a default.
    fn lacks(&self, class: &'static ClassData, selector: Sel) -> bool {
        let own = self[class].methods.get(selector);
        own.is_none_or(|own| own.imp.is_none() && own.winner().is_none())
            && self.find(class, selector).is_none_or(gives_way)
    }
}

/// Whether an inherited method gives way to a default. One of `Object`'s does, or the default would
/// never run. So does the default of a class method, whose `Self` is the ancestor.
fn gives_way(FoundMethod { class, entry, .. }: FoundMethod<'_>) -> bool {
    let is_default = entry.winner().is_some_and(|own| own.block.kind == BlockKind::Defaults);
    OBJECT.built().is_some_and(|root| class.plain().is(root))
        || (class.is_meta() && is_default && entry.is_as_declared())
}
