//! Loading classes into a running program, and replacing them under live objects.
//!
//! A build goes from `file`, which copies it and reads its stamp, through `open` and `admit`, which
//! compares a `survey` of its types with the `ledger`, to `record`, which puts it in its
//! predecessor's place.

mod admit;
#[forbid(unsafe_code)]
mod compare;
pub(crate) mod entry;
#[forbid(unsafe_code)]
mod error;
#[forbid(unsafe_code)]
mod file;
#[forbid(unsafe_code)]
mod ledger;
mod open;
#[forbid(unsafe_code)]
mod record;
#[forbid(unsafe_code)]
pub(crate) mod removed;
#[forbid(unsafe_code)]
mod survey;
mod watch;

use std::path::{self, Path, PathBuf};
use std::{fmt, mem};

pub use self::error::PluginError;
use self::file::{Fingerprint, PrivateCopy};
use self::record::Record;
pub use self::watch::PluginWatcher;
use crate::class::replace::turn::Turn;
use crate::class::state;
use crate::{Category, Class, Method, Object, Pointcut, Protocol};

/// A library of classes, categories and protocols that has joined the running program. Needs the
/// feature `plugins`.
///
/// The library's crate says [`plugin!()`](crate::plugin!). Host and plugin must share one runtime: both
/// use a `dylib` crate that depends on objrt, and both are built with `-C prefer-dynamic`. The manual's
/// page on plugins has the whole set-up.
///
/// ```no_run
/// use objrt::prelude::*;
///
/// #[objc_protocol]
/// trait Greeter {
///     fn greet(&self) -> String;
/// }
///
/// let mut plugin = unsafe { Plugin::load("target/debug/libgreeters.so")? };
/// let class = plugin.classes_adopting(Protocol::of::<dyn Greeter>())[0];
/// let greeter = class.instantiate([])?.assume_protocol::<dyn Greeter>();
/// unsafe { plugin.reload()? };
/// println!("{}", greeter.greet()); // the same object, and the new method
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Dropping a `Plugin` leaves it loaded. No library is ever closed.
pub struct Plugin {
    record: Record,
    path: PathBuf,
    fingerprint: Fingerprint,
}

#[allow(unsafe_code)]
impl Plugin {
    /// Loads the plugin at `path` and runs its `#[load]`s. If any of that fails, none of the plugin
    /// is left in place.
    ///
    /// A plugin is known by its crate's name. If that was loaded before, and has been unloaded or its
    /// `Plugin` dropped, the new build takes up the old one's classes, as in a [reload](Self::reload).
    ///
    /// # Errors
    ///
    /// If the file is missing, incomplete or no plugin; a `#[load]` panics; another `Plugin` has the
    /// crate; a plugin that depends on it was loaded first; or one of these checks fails:
    ///
    /// - The plugin has the host's compiler, target and build of objrt, and no runtime of its own.
    /// - The host's classes and protocols have the fields and methods that the plugin saw.
    /// - The plugin's classes have the path, fields, superclass and options of every earlier build,
    ///   and its methods the signatures of the last.
    /// - The traits of its proxies have the methods that they had, and so have its protocols that are
    ///   in a field or signature without an [`Id`](crate::Id), as in `&dyn Greeter`.
    /// - Each type that is written in one of those fields or signatures, as `Item` is in
    ///   `&[Option<Item>]`, has the size, the alignment and the need of a drop that it had, and
    ///   the same `TypeId`, which the compiler changes with its fields' names and its variants.
    ///
    /// # Safety
    ///
    /// This runs the library's code, which must be sound. The checks do not look inside a plain struct,
    /// enum or trait, and the caller answers for these:
    ///
    /// - No type that is in a field or a message, or that otherwise passes between the host and the
    ///   plugin or between its builds, has changed in a way that the checks miss: in the types of its
    ///   own fields, in a type behind an alias or a `dyn Any`, in the methods of a trait behind `dyn`, or
    ///   in being `Send` or `Sync`.
    /// - The host's plain fns and statics, and the classes that the plugin reaches only through
    ///   those, are as they were when the plugin was built.
    /// - The file was not damaged after it was linked.
    pub unsafe fn load(path: impl AsRef<Path>) -> Result<Self, PluginError> {
        let path = path.as_ref();
        let path = path::absolute(path)
            .map_err(|source| PluginError::Io { path: path.to_owned(), source })?;
        let copy = PrivateCopy::of(&path)?;
        let mut plugin =
            Self { record: Record::take(&copy.name)?, path, fingerprint: copy.fingerprint };
        // SAFETY: the caller's promise.
        unsafe { plugin.start(copy) }.map(|()| plugin)
    }

    /// Replaces the plugin with what its file now holds, and runs the new build's `#[load]`s.
    ///
    /// Objects keep their identity, fields, hooks and observers, and run the new methods. A send on
    /// another thread runs the old method, or waits for the `#[load]`s and runs the new one. The
    /// plugin's statics start afresh. The class-wide hooks, guards and method changes that the old
    /// build's `#[load]`s made go with it. Each send meets the hooks of one build, and the new build's
    /// take the places of the old one's among those of equal priority.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load). The old build is then still running.
    ///
    /// # Safety
    ///
    /// As for [`load`](Self::load).
    pub unsafe fn reload(&mut self) -> Result<(), PluginError> {
        let copy = PrivateCopy::of(&self.path)?;
        if copy.name != self.name() {
            return Err(PluginError::OtherPlugin {
                expected: self.name().into(),
                found: copy.name,
            });
        }
        // SAFETY: the caller's promise.
        unsafe { self.start(copy) }
    }

    /// # Safety
    ///
    /// As for [`Self::load`].
    unsafe fn start(&mut self, copy: PrivateCopy) -> Result<(), PluginError> {
        // The host's own `#[load]`s come first.
        Object::class();
        let turn = Turn::take().ok_or(PluginError::InsideLoad)?;
        let (Record { name, contribution, libraries, .. }, fingerprint) =
            (&mut self.record, copy.fingerprint);
        // SAFETY: the caller's promise.
        let build =
            unsafe { admit::admit((&self.path, &copy), name, &contribution.blocks, libraries) };
        drop(copy);
        self.record.start(build?, turn)?;
        self.fingerprint = fingerprint;
        Ok(())
    }
}

impl Plugin {
    /// Withdraws the names of the plugin's classes and protocols, what it added to other classes, and
    /// the class-wide hooks, guards and method changes that its `#[load]`s made.
    ///
    /// Its objects keep working, because the library stays in memory and their classes keep their
    /// methods.
    pub fn unload(mut self) {
        self.record.stop();
    }

    /// Starts to watch the plugin's file for new builds.
    ///
    /// # Errors
    ///
    /// If the system cannot watch the file's folder.
    pub fn watch(&self) -> Result<PluginWatcher, PluginError> {
        PluginWatcher::new(&self.path, self.fingerprint)
    }

    /// The name of its crate.
    pub fn name(&self) -> &str {
        &self.record.name
    }

    /// Its file, as an absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The classes that the running build declares, by name.
    pub fn classes(&self) -> Vec<Class> {
        let own = self.record.contribution.current.classes.iter();
        let mut classes: Vec<_> = own.map(|class| class.original().class()).collect();
        classes.sort();
        classes
    }

    /// Those of its [`classes`](Self::classes) that conform to `protocol`.
    pub fn classes_adopting(&self, protocol: Protocol) -> Vec<Class> {
        self.classes().into_iter().filter(|class| class.conforms_to(protocol)).collect()
    }

    /// The protocols that the running build declares, by name. Generic ones are left out.
    pub fn protocols(&self) -> Vec<Protocol> {
        let own = self.record.contribution.current.protocols.iter();
        let mut protocols: Vec<_> = own.map(|protocol| protocol.original()).collect();
        protocols.sort_by_key(|protocol| (protocol.name(), protocol.module_path()));
        protocols
    }

    /// The categories that the running build declares, by class and name.
    pub fn categories(&self) -> Vec<Category> {
        let own = self.record.contribution.current.extensions.iter().copied();
        let mut categories: Vec<_> = own.filter_map(Category::of).collect();
        categories.sort_by_key(|own| (own.class(), own.name(), own.module_path()));
        categories
    }

    /// A pointcut for the messages that the plugin's code answers, in any class, and for
    /// unrecognized messages to its classes. It follows the plugin through reloads, and leaves out
    /// the methods that its classes inherit from the host. The plugin's hooks, observers, `#[init]`s and
    /// `#[dealloc]`s answer no message, so it covers them only while they run inside one that it has.
    ///
    /// ```no_run
    /// # use objrt::prelude::*;
    /// # let plugin = unsafe { Plugin::load("")? };
    /// let _guard =
    ///     CrashGuard::new().matching(plugin.pointcut()).catching_panics(plugin.pointcut()).install();
    /// # Ok::<(), objrt::PluginError>(())
    /// ```
    pub fn pointcut(&self) -> Pointcut {
        let images = self.record.images.clone();
        Pointcut::all().filter(move |class, selector| {
            let (state, class) = (state::lock(), class.data());
            let Some(found) = state.find(class, selector) else {
                return class.plain().lineage().iter().any(|own| images.contain(own.location));
            };
            // After an exchange, the body is another method's.
            let body = || Method::with_body(&state, class, found.imp)?.declared_at();
            let origin = match found.entry.changed_at {
                Some(location) => Some(body().unwrap_or(location)),
                None => found.entry.winner().map(|own| own.method.location),
            };
            origin.is_some_and(|location| images.contain(location))
        })
    }
}

impl Drop for Plugin {
    fn drop(&mut self) {
        mem::take(&mut self.record).give_back();
    }
}

impl fmt::Debug for Plugin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Plugin({}, {:?})", self.name(), self.path)
    }
}
