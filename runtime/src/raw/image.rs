//! What the code of each image, which is an executable or a library, lists in linker sections.
//!
//! Generic code can have no statics, so `inventory` cannot collect its probes or the types that it
//! mentions. Assembly lists them, and adds a constructor that tells the runtime where its image's
//! sections are. On other targets than x86-64 and AArch64 Linux the lists are empty.

#![allow(missing_docs, reason = "public only for the macros")]

use std::sync::LazyLock;

use crate::ClassType;
use crate::support::outline::{Outline, OutlineProbe};
use crate::sync::{Mutex, lock};

#[derive(Clone, Copy)]
pub(crate) struct Sections {
    pub probes: &'static [fn()],
    pub mentions: &'static [fn() -> Outline],
}

static ARRIVED: Mutex<Vec<Sections>> = Mutex::new(Vec::new());

impl Sections {
    /// Those of the images that were there when this was first asked, which is before any plugin.
    pub fn of_host() -> &'static [Self] {
        static HOST: LazyLock<Vec<Sections>> = LazyLock::new(Sections::take_arrivals);
        &HOST
    }

    /// Those of the images that have been opened since the last call.
    pub fn take_arrivals() -> Vec<Self> {
        std::mem::take(&mut lock(&ARRIVED))
    }
}

/// Lists `T` as a type of which the caller's image may give the runtime a value.
#[inline(always)]
pub(super) fn mention<T: 'static>() {
    // A fn that is always inlined is never linked to another image's copy.
    #[inline(always)]
    fn outline<T: 'static>() -> Outline {
        const { Outline::new::<T>(OutlineProbe::<T>::EXTENT, None) }
    }
    section::list!(outline::<T>);
}

/// Lists `T` as a class whose layout the caller's image relies on.
#[inline(always)]
pub fn mention_class<T: ClassType>() {
    #[inline(always)]
    fn outline<T: ClassType>() -> Outline {
        const { Outline::new::<T>(OutlineProbe::<T>::EXTENT, T::__MEMBERS) }
    }
    section::list!(outline::<T>);
}

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
pub(super) mod section {
    use std::{ptr, slice};

    use super::{ARRIVED, Outline, Sections, lock};

    /// # Safety
    ///
    /// `$function` has the type that the section's reader expects.
    macro_rules! add {
        ($section:literal, $function:path) => {
            std::arch::asm!(
                concat!(".pushsection ", $section),
                ".balign {size}",
                ".dc.a {function}",
                ".popsection",
                size = const size_of::<fn()>(),
                function = sym $function,
                options(nomem, nostack, preserves_flags),
            )
        };
    }
    pub(super) use add;

    macro_rules! list {
        ($outline:path) => {
            let _: fn() -> Outline = $outline;
            // SAFETY: the line above checks the type.
            unsafe { section::add!("objrt_0_2_mentions, \"awR\", %progbits", $outline) };
            section::announce();
        };
    }
    pub(super) use list;

    /// Makes the caller's image report its sections when it is loaded.
    #[inline(always)]
    pub fn announce() {
        // SAFETY: the system calls each entry as a C function, whose arguments it may ignore.
        unsafe { add!(".init_array, \"aw\", %init_array", report) }
    }

    /// Each image has its own copy of this fn, in which the linker binds the symbols to that image.
    #[inline(always)]
    extern "C" fn report() {
        unsafe extern "Rust" {
            static __start_objrt_0_2_probes: [fn(); 0];
            static __stop_objrt_0_2_probes: [fn(); 0];
            static __start_objrt_0_2_mentions: [fn() -> Outline; 0];
            static __stop_objrt_0_2_mentions: [fn() -> Outline; 0];
        }
        // SAFETY: the linker puts those symbols around the sections, in which each entry has the
        // declared type. The two that are added here make sure that both sections exist.
        unsafe {
            add!("objrt_0_2_probes, \"awR\", %progbits", no_probe);
            add!("objrt_0_2_mentions, \"awR\", %progbits", no_mention);
            note(Sections {
                probes: between(
                    &raw const __start_objrt_0_2_probes,
                    &raw const __stop_objrt_0_2_probes,
                ),
                mentions: between(
                    &raw const __start_objrt_0_2_mentions,
                    &raw const __stop_objrt_0_2_mentions,
                ),
            });
        }
    }

    #[inline(always)]
    fn no_probe() {}

    #[inline(always)]
    fn no_mention() -> Outline {
        const { Outline::new::<()>(None, None) }
    }

    /// # Safety
    ///
    /// The memory between the two addresses is permanent, and holds values of `T`.
    unsafe fn between<T>(start: *const [T; 0], stop: *const [T; 0]) -> &'static [T] {
        let start = start.expose_provenance();
        let count = (stop.addr() - start) / size_of::<T>();
        // SAFETY: the caller's promise.
        unsafe { slice::from_raw_parts(ptr::with_exposed_provenance(start), count) }
    }

    /// An image reports once for each entry, and all its constructors run in a row.
    fn note(sections: Sections) {
        let mut arrived = lock(&ARRIVED);
        if !arrived.last().is_some_and(|last| ptr::eq(last.probes, sections.probes)) {
            arrived.push(sections);
        }
    }
}

#[cfg(not(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64"),
    not(miri)
)))]
mod section {
    macro_rules! list {
        ($outline:path) => {
            let _ = $outline;
        };
    }
    pub(super) use list;
}
