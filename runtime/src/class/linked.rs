//! The declarations that the linker collects. Only this module knows which crate does that.
//!
//! Their order is unspecified, and a static library may lose some. So a class refers directly to
//! its own `impl` block, and everything here can also be registered by hand.

#![allow(missing_docs, reason = "public only for the macros")]

use super::register::Extension;
use crate::Protocol;
use crate::raw::{ClassDescriptor, ClassRef};

#[derive(Debug)]
pub struct LinkedClass(pub ClassRef);

#[derive(Debug)]
pub struct LinkedExtension(pub &'static Extension);

/// A class that has a `#[load]`, in any of its blocks.
#[derive(Debug)]
pub struct LinkedLoad(pub ClassRef);

#[derive(Debug)]
pub struct LinkedProtocol(pub fn() -> Protocol);

#[cfg(not(any(feature = "inventory", miri, target_family = "wasm")))]
pub mod collector {
    #![allow(unsafe_code, non_upper_case_globals)]

    pub use linkme;

    macro_rules! collect {
        ($($name:ident as $slice:ident),*) => {$(
            #[linkme::distributed_slice]
            pub static $slice: [super::$name];
            pub use $slice as $name;

            impl super::$name {
                pub(super) fn all() -> impl Iterator<Item = &'static Self> {
                    $slice.iter()
                }
            }
        )*};
    }

    // The names become those of linker sections, which all crates share.
    collect! {
        LinkedClass as OBJRT_0_1_CLASSES,
        LinkedExtension as OBJRT_0_1_EXTENSIONS,
        LinkedLoad as OBJRT_0_1_LOADS,
        LinkedProtocol as OBJRT_0_1_PROTOCOLS
    }
}

#[cfg(not(any(feature = "inventory", miri, target_family = "wasm")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __link {
    ($kind:ident($value:expr)) => {
        const _: () = {
            #[$crate::__private::collector::linkme::distributed_slice(
                $crate::__private::collector::$kind
            )]
            #[linkme(crate = $crate::__private::collector::linkme)]
            // `linkme` allows two of Clippy's pedantic lints, which the user's crate may forbid.
            #[cfg_attr(clippy, $crate::__private::without_allows)]
            static LINKED: $crate::__private::$kind = $crate::__private::$kind($value);
        };
    };
}

#[cfg(any(feature = "inventory", miri, target_family = "wasm"))]
pub mod collector {
    pub use inventory;

    macro_rules! collect {
        ($($name:ident),*) => {$(
            inventory::collect!(super::$name);

            impl super::$name {
                pub(super) fn all() -> impl Iterator<Item = &'static Self> {
                    inventory::iter::<Self>()
                }
            }
        )*};
    }

    collect!(LinkedClass, LinkedExtension, LinkedLoad, LinkedProtocol);
}

#[cfg(any(feature = "inventory", miri, target_family = "wasm"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __link {
    ($kind:ident($value:expr)) => {
        $crate::__private::collector::inventory::submit!($crate::__private::$kind($value));
    };
}

/// The `crate = ..` of a built-in class, which [`classes`] lists in the linker's place.
pub(crate) mod built_in {
    pub mod __private {
        pub use crate::__private::*;

        macro_rules! nothing {
            ($($entry:tt)*) => {};
        }
        pub(crate) use nothing as link;

        // The lint excuses a macro's `unsafe` only in other crates.
        macro_rules! class {
            ($($class:tt)*) => {
                #[allow(unsafe_code)]
                const _: () = { $crate::__class! { $($class)* } };
            };
        }
        pub(crate) use class;
    }
}

pub(crate) fn classes() -> impl Iterator<Item = &'static ClassDescriptor> {
    use crate::{ClassType, LazyProxy, MulticastProxy, Object, Proxy, WeakProxy};

    let built_in = [
        Object::descriptor(),
        Proxy::descriptor(),
        WeakProxy::descriptor(),
        LazyProxy::descriptor(),
        MulticastProxy::descriptor(),
    ];
    LinkedClass::all().map(|class| class.0()).chain(built_in)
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

/// Probes every type that a linked declaration names, without realizing any class.
pub(crate) fn learn_types() {
    for class in classes() {
        (class.learn)();
        for block in class.blocks.iter().flatten() {
            (block.learn)();
        }
    }
    extensions().for_each(|extension| (extension.block.learn)());
    protocols().for_each(Protocol::learn_types);
}
