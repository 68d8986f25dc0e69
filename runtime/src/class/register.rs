//! Registering by hand what the linker may have dropped. All of it is safe to repeat.

use super::block::Block;
use super::cache::invalidate::Change;
use super::{load, state};
use crate::{Class, ClassType, Protocol, ProtocolType};

impl Class {
    /// Makes the class `T` and its ancestors known by name, and runs their `#[load]`s, unless that
    /// has been done.
    ///
    /// The linker does this for a Rust program. A static library that C links can lose what the
    /// linker collects, and so registers its classes, [protocols](Protocol::register) and
    /// [categories](Extension::register) first. Any other use of the type also registers it.
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// #[objc_class]
    /// struct Plugin;
    ///
    /// let class = Class::register::<Plugin>();
    /// assert_eq!(Class::named("Plugin")?, class);
    /// # Ok::<(), ClassError>(())
    /// ```
    pub fn register<T: ClassType>() -> Self {
        T::class()
    }
}

impl Protocol {
    /// Makes the protocol `P` and those that it inherits known by name, where the linker may have
    /// dropped them. Adopting a protocol also registers it.
    pub fn register<P: ?Sized + ProtocolType>() -> Self {
        let protocol = Self::of::<P>();
        state::lock().register_protocol(protocol);
        protocol
    }
}

/// A category, extension or protocol `impl`, which the linker collects.
///
/// A category defines a static of this type under its own name; the other blocks do when given
/// `handle = NAME`.
///
/// ```
/// # use objrt::prelude::*;
/// #[objc_category(Flying)]
/// impl objrt::NumberObject {
///     fn fly(&self) {}
/// }
///
/// Flying.register();
/// assert!(objrt::NumberObject::class().instances_respond_to(sel!(fly)));
/// ```
#[derive(Debug)]
pub struct Extension {
    pub(crate) block: Block,
}

impl Extension {
    #[doc(hidden)]
    pub const fn new(block: Block) -> Self {
        Self { block }
    }

    /// Adds the block to its class, unless that has been done, and runs its `#[load]`.
    ///
    /// Only code that the linker may drop needs this, such as a static library that C links.
    pub fn register(&'static self) {
        let mut state = state::lock();
        let class = state.build((self.block.class)());
        if state.attach(class, &self.block) {
            state.add_defaults(class);
            state.flush_pair(class, Change::Methods);
        }
        drop(state);
        load::run_pending();
    }
}
