//! The lists that the linker collects. Only this module knows which crate does that.
//!
//! `linkme` puts entries in linker sections, which counts as unsafe code: each list is read as a
//! slice of its type, whatever is in the section. `__link!` adds only entries of the right type.

#![allow(missing_docs, reason = "public only for the macros")]

use super::ClassRef;
use crate::{Extension, Protocol};

#[derive(Debug)]
pub struct LinkedClass(pub ClassRef);

#[derive(Debug)]
pub struct LinkedExtension(pub &'static Extension);

/// A class that has a `#[load]`, in any of its blocks.
#[derive(Debug)]
pub struct LinkedLoad(pub ClassRef);

#[derive(Debug)]
pub struct LinkedProtocol(pub fn() -> Protocol);

/// A class or a protocol.
#[cfg(feature = "plugins")]
#[derive(Debug)]
pub struct LinkedOutline(pub crate::support::outline::Outline);

#[cfg(not(any(feature = "inventory", miri, target_family = "wasm")))]
pub mod collector {
    #![allow(non_upper_case_globals)]

    pub use linkme;

    macro_rules! collect {
        ($($name:ident as $slice:ident),*) => {$(
            #[linkme::distributed_slice]
            pub static $slice: [super::$name];
            pub use $slice as $name;

            impl super::$name {
                pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
                    $slice.iter()
                }
            }
        )*};
    }

    // The names become those of linker sections, which all crates share.
    collect! {
        LinkedClass as OBJRT_0_2_CLASSES,
        LinkedExtension as OBJRT_0_2_EXTENSIONS,
        LinkedLoad as OBJRT_0_2_LOADS,
        LinkedProtocol as OBJRT_0_2_PROTOCOLS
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
                #[cfg(not(feature = "plugins"))]
                pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
                    inventory::iter::<Self>()
                }

                /// The host's entries. The loader asks for them before it opens any plugin, whose
                /// constructors add to the same list whether or not it is then refused.
                #[cfg(feature = "plugins")]
                pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
                    static HOST: std::sync::OnceLock<Vec<&super::$name>> = std::sync::OnceLock::new();
                    HOST.get_or_init(|| inventory::iter::<Self>().collect()).iter().copied()
                }
            }
        )*};
    }

    collect!(LinkedClass, LinkedExtension, LinkedLoad, LinkedProtocol);
    #[cfg(feature = "plugins")]
    collect!(LinkedOutline);
}

#[cfg(any(feature = "inventory", miri, target_family = "wasm"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __link {
    ($kind:ident($value:expr)) => {
        $crate::__private::collector::inventory::submit!($crate::__private::$kind($value));
    };
}
