//! What `plugin!` puts in a library: a stamp that can be read from the file, and an entry that reaches
//! the runtime when the library is opened.

#![allow(missing_docs, reason = "public only for the macros")]
#![allow(unsafe_code, reason = "a static in a named section, which no code reads")]

/// Makes this crate a plugin, which [`Plugin::load`](crate::Plugin::load) can bring into a running
/// program. Needs the feature `plugins`.
///
/// Every build runs its own `#[load]`s, because its statics start afresh. The macro also takes two
/// `fn()`s, in either order:
///
/// | Option | Is called |
/// |---|---|
/// | `on_reload` | after the `#[load]`s of a build that replaces another, and like one of them |
/// | `on_unload` | once this build has been replaced or unloaded, to stop its threads for instance |
///
/// ```
/// objrt::plugin!(on_reload = || println!("reloaded"));
/// # fn main() {}
/// ```
#[macro_export]
macro_rules! plugin {
    ($(on_reload = $on_reload:expr)? $(,)?) => {
        $crate::plugin!(@entry [$($on_reload)?] []);
    };
    ($(on_reload = $on_reload:expr,)? on_unload = $on_unload:expr $(,)?) => {
        $crate::plugin!(@entry [$($on_reload)?] [$on_unload]);
    };
    (on_unload = $on_unload:expr, on_reload = $on_reload:expr $(,)?) => {
        $crate::plugin!(@entry [$on_reload] [$on_unload]);
    };
    (@entry [$($on_reload:expr)?] [$($on_unload:expr)?]) => {
        const _: () = {
            #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__objrt_p"))]
            #[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".objrt_p"))]
            static __STAMP: $crate::__private::Stamp =
                $crate::__private::stamp(::core::module_path!());

            $crate::__link!(LinkedPlugin($crate::__private::Entry::new(
                &__STAMP,
                &[$($on_reload)?],
                &[$($on_unload)?],
            )));
        };
    };
}

/// The section that has a plugin's [`Stamp`].
pub(super) const STAMP_SECTION: &str = ".objrt_p";

/// The section that only an image with a copy of the runtime has.
pub(super) const RUNTIME_SECTION: &str = ".objrt_r";

pub(super) const COMPILER: &str = env!("OBJRT_COMPILER");
pub(super) const RUNTIME: &str = env!("OBJRT_BUILD");

/// A line each for the compiler, the runtime and the plugin's crate, and then zeros. Every version of
/// the runtime must be able to read this much of any other's.
pub type Stamp = [u8; 512];

pub const fn stamp(module: &str) -> Stamp {
    let (mut stamp, mut at) = ([0; _], 0);
    let mut lines: &[&str] = &[COMPILER, RUNTIME, module];
    while let [line, later @ ..] = lines {
        let mut bytes = line.as_bytes();
        while let [byte, rest @ ..] = bytes {
            if *byte == b':' && later.is_empty() {
                break;
            }
            stamp[at] = *byte;
            (bytes, at) = (rest, at + 1);
        }
        stamp[at] = b'\n';
        (lines, at) = (later, at + 1);
    }
    stamp
}

#[derive(Debug)]
pub struct LinkedPlugin(pub Entry);

inventory::collect!(LinkedPlugin);

#[derive(Debug)]
pub struct Entry {
    pub(super) stamp: &'static Stamp,
    pub(super) on_reload: &'static [fn()],
    pub(super) on_unload: &'static [fn()],
    /// Keeps the linker from dropping the runtime's section, if it links the runtime into the plugin.
    _mark: fn() -> &'static u8,
}

impl Entry {
    pub const fn new(
        stamp: &'static Stamp,
        on_reload: &'static [fn()],
        on_unload: &'static [fn()],
    ) -> Self {
        Self { stamp, on_reload, on_unload, _mark: mark }
    }

    /// The name of the plugin's crate.
    pub(super) fn name(&self) -> String {
        String::from_utf8_lossy(self.stamp).lines().nth(2).unwrap_or_default().to_owned()
    }
}

#[inline(never)]
fn mark() -> &'static u8 {
    #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__objrt_r"))]
    #[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".objrt_r"))]
    static MARK: u8 = 1;
    &MARK
}
