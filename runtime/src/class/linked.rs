//! The declarations that the linker collects.
//!
//! Their order is unspecified, and a static library may lose some. So a class refers directly to
//! its own `impl` block, and everything here can also be registered by hand.

use super::register::Extension;
use crate::Protocol;
use crate::raw::{
    ClassDescriptor, LinkedClass, LinkedExtension, LinkedLoad, LinkedProtocol, OBJECT,
};

/// What a built-in class gives as its `crate = ..`. The expansion then hands the linker nothing,
/// because [`classes`] lists the built-in classes itself.
pub(crate) mod built_in {
    pub mod __private {
        pub use crate::__private::*;

        macro_rules! nothing {
            ($($entry:tt)*) => {};
        }
        pub(crate) use nothing as link;

        // `unsafe_code` excuses the impls of a `macro_rules!` macro only in other crates. Marked as
        // a procedural macro's output, they are excused here too.
        macro_rules! class {
            ($($class:tt)*) => {
                $crate::__class! { [built_in] $($class)* }
            };
        }
        pub(crate) use class;
    }
}

pub(crate) fn classes() -> impl Iterator<Item = &'static ClassDescriptor> {
    LinkedClass::all().map(|class| class.0()).chain(crate::built_in::classes())
}

pub(crate) fn extensions() -> impl Iterator<Item = &'static Extension> {
    LinkedExtension::all().map(|extension| extension.0)
}

pub(crate) fn classes_with_loads() -> impl Iterator<Item = &'static ClassDescriptor> {
    LinkedLoad::all().map(|class| class.0())
}

pub(crate) fn protocols() -> impl Iterator<Item = Protocol> {
    LinkedProtocol::all().map(|protocol| protocol.0())
}

/// Probes every type that a linked declaration names, without realizing any class. The other
/// built-in classes name only standard types, and would be linked into every program for this.
pub(crate) fn learn_types() {
    for class in LinkedClass::all().map(|class| class.0()).chain([&OBJECT]) {
        (class.learn)();
        for block in class.blocks.iter().flatten() {
            (block.learn)();
        }
    }
    extensions().for_each(|extension| (extension.block.learn)());
    protocols().for_each(Protocol::learn_types);
}
