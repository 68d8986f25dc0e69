//! Why a plugin was refused.

use std::error::Error;
use std::path::PathBuf;
use std::{fmt, io};

use crate::types::name::printable;

/// Why a plugin could not be loaded, reloaded or watched. After any of these, the code that was
/// running is still running. Needs the feature `plugins`.
///
/// ```
/// # use objrt::{Plugin, PluginError};
/// assert!(matches!(unsafe { Plugin::load("missing.so") }, Err(PluginError::Io { .. })));
/// ```
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text names its fields")]
pub enum PluginError {
    /// The file at `path` could not be read, copied or watched, as `source` says.
    #[non_exhaustive]
    Io { path: PathBuf, source: io::Error },
    /// The file at `path` is only the start of a library, or changed while it was read.
    #[non_exhaustive]
    Incomplete { path: PathBuf },
    /// The file at `path` is no library, or one that does not say `plugin!()` exactly once.
    #[non_exhaustive]
    NotAPlugin { path: PathBuf, reason: &'static str },
    /// The `host` and the `plugin` were built by different compilers, or for different targets.
    #[non_exhaustive]
    OtherCompiler { host: String, plugin: String },
    /// The `host` and the `plugin` were built against different versions, features or profiles of
    /// objrt.
    #[non_exhaustive]
    OtherRuntime { host: String, plugin: String },
    /// The plugin at `path` does not share the host's copy of objrt.
    #[non_exhaustive]
    OwnRuntime { path: PathBuf },
    /// The plugin was built against another version of a class, protocol or type of the host's,
    /// with this `difference`.
    #[non_exhaustive]
    OtherHost { difference: String },
    /// The system's loader refused the library, with this `message`.
    #[non_exhaustive]
    Loader { message: String },
    /// The plugin has its own copy of the class or protocol `name`, which `owner` has too.
    #[non_exhaustive]
    Duplicate { name: &'static str, owner: String },
    /// Another [`Plugin`](crate::Plugin) has the crate `name` loaded.
    #[non_exhaustive]
    AlreadyLoaded { name: String },
    /// The crate `name` has come with the plugin `dependent`, as a library that cannot be replaced.
    #[non_exhaustive]
    LoadedAsLibrary { name: String, dependent: String },
    /// The file of the plugin `expected` now holds the crate `found`.
    #[non_exhaustive]
    OtherPlugin { expected: String, found: String },
    /// The `field` of the `class` has had this `change` since an earlier build.
    #[non_exhaustive]
    FieldChanged { class: &'static str, field: &'static str, change: String },
    /// The class, protocol or proxy `name` has had this `change` to its path, superclass, options or
    /// supertraits, or to a vtable that the builds share.
    #[non_exhaustive]
    DeclarationChanged { name: &'static str, change: String },
    /// The `method` had the signature `old`, and now has `new`.
    #[non_exhaustive]
    SignatureChanged { method: String, old: &'static str, new: &'static str },
    /// The type `ty`, which is named in `place`, has had this `change`.
    #[non_exhaustive]
    TypeChanged { ty: &'static str, place: String, change: String },
    /// A `#[load]` or `on_reload` fn panicked with this `message`, so the build was taken out again.
    #[non_exhaustive]
    Panicked { message: String },
    /// The call came from inside a `#[load]`.
    InsideLoad,
}

const RESTART: &str = "undo that, or restart the program";
const REBUILD: &str = "build both with one `cargo build`, and restart the program";

impl fmt::Display for PluginError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::Io { path, source } => format!("cannot use {}: {source}", path.display()),
            Self::Incomplete { path } => {
                format!("{} is incomplete; a build may still be writing it", path.display())
            }
            Self::NotAPlugin { path, reason } => {
                format!("{} is not a plugin: {reason}", path.display())
            }
            Self::OtherCompiler { host, plugin } => {
                format!(
                    "the plugin was built by another compiler: {plugin}, and the host by {host}"
                )
            }
            Self::OtherRuntime { host, plugin } => {
                format!(
                    "the plugin was built against another objrt: {plugin}, and the host against {host}"
                )
            }
            Self::OwnRuntime { path } => format!(
                "{} has its own copy of the runtime; host and plugin must both use a `dylib` crate \
                 that depends on objrt, and be built with `-C prefer-dynamic`",
                path.display()
            ),
            Self::OtherHost { difference } => {
                format!("the plugin was built against other host classes: {difference}; {REBUILD}")
            }
            Self::Loader { message } => format!("the system cannot load the plugin: {message}"),
            Self::Duplicate { name, owner } => format!(
                "the plugin has its own copy of `{name}`, and so has {owner}; declare it in a \
                 `dylib` crate that both use"
            ),
            Self::AlreadyLoaded { name } => {
                format!("the plugin `{name}` is already loaded; reload it, or unload it first")
            }
            Self::LoadedAsLibrary { name, dependent } => format!(
                "`{name}` is already in the program as a library of the plugin `{dependent}`, which \
                 depends on it; restart the program, and load `{name}` before `{dependent}`"
            ),
            Self::OtherPlugin { expected, found } => {
                format!("the file now holds the plugin `{found}`, and not `{expected}`")
            }
            Self::FieldChanged { class, field, change } => {
                format!("the field `{field}` of `{class}` {change}; {RESTART}")
            }
            Self::DeclarationChanged { name, change } => format!("`{name}` {change}; {RESTART}"),
            Self::SignatureChanged { method, old, new } => {
                format!("the signature of {method} was `{old}`, and is now `{new}`; {RESTART}")
            }
            Self::TypeChanged { ty, place, change } => {
                format!("the type `{ty}`, in {place}, {change}; {RESTART}")
            }
            Self::Panicked { message } => format!("the plugin panicked as it loaded: {message}"),
            Self::InsideLoad => "a plugin cannot be loaded from inside a `#[load]`".into(),
        };
        // Paths, stamps and panic messages come from outside.
        f.write_str(&printable(&text))
    }
}

impl Error for PluginError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        match self {
            Self::Io { source, .. } => Some(source),
            _ => None,
        }
    }
}
