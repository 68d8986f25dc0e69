//! Noticing that a plugin has been rebuilt.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fmt, io, thread};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::file::Fingerprint;
use super::{Plugin, PluginError};

/// A build has finished when its file has not changed for this long.
const QUIET: Duration = Duration::from_millis(100);

/// How often [`PluginWatcher::wait`] looks for itself. No events come once `cargo clean` has removed
/// the folder, or on some shared volumes.
const RECHECK: Duration = Duration::from_secs(1);

/// Watches a plugin's file, so that the host can reload it at a moment of its choice.
/// [`Plugin::watch`] makes one. Needs the feature `plugins`.
///
/// ```no_run
/// # use objrt::prelude::*;
/// # fn draw_frame() {}
/// let mut plugin = unsafe { Plugin::load("target/debug/libcreatures.so")? };
/// let mut watcher = plugin.watch()?;
/// loop {
///     if let Err(refusal) = unsafe { watcher.reload_if_rebuilt(&mut plugin) } {
///         eprintln!("{refusal}");
///     }
///     draw_frame();
/// }
/// # Ok::<(), objrt::PluginError>(())
/// ```
pub struct PluginWatcher {
    path: PathBuf,
    /// The build that was last loaded or refused.
    tried: Fingerprint,
    /// A newer one, and when it was first seen.
    seen: Option<(Fingerprint, Instant)>,
    events: Receiver<()>,
    _source: RecommendedWatcher,
}

impl PluginWatcher {
    pub(super) fn new(path: &Path, loaded: Fingerprint) -> Result<Self, PluginError> {
        let (wake, events) = mpsc::sync_channel(1);
        let name = path.file_name().map(ToOwned::to_owned);
        let source = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_ours = |path: &PathBuf| path.file_name() == name.as_deref();
            if event.ok().is_none_or(|event| event.paths.iter().any(is_ours)) {
                _ = wake.try_send(());
            }
        });
        // A build replaces the file, so it is the folder that is watched.
        let source = source.and_then(|mut source| {
            source.watch(path.parent().unwrap_or(path), RecursiveMode::NonRecursive)?;
            Ok(source)
        });
        let path = path.to_owned();
        match source {
            Ok(_source) => Ok(Self { path, tried: loaded, seen: None, events, _source }),
            Err(error) => Err(PluginError::Io { path, source: io::Error::other(error) }),
        }
    }

    /// Whether there is a finished build that has not been tried. It does not block.
    pub fn is_rebuilt(&mut self) -> bool {
        let now = self.path.metadata().ok().map(Fingerprint::from).filter(|now| *now != self.tried);
        if self.seen.map(|(seen, _)| seen) != now {
            self.seen = now.map(|now| (now, Instant::now()));
        }
        self.seen.is_some_and(|(seen, since)| {
            let age = seen.modified.and_then(|time| time.elapsed().ok()).unwrap_or_default();
            age.max(since.elapsed()) >= QUIET
        })
    }

    /// Blocks until [`is_rebuilt`](Self::is_rebuilt), or for `timeout`. Returns whether it is.
    pub fn wait(&mut self, timeout: Duration) -> bool {
        let start = Instant::now();
        while !self.is_rebuilt() {
            let Some(left) = timeout.checked_sub(start.elapsed()) else { return false };
            let pause = left.min(if self.seen.is_some() { QUIET / 4 } else { RECHECK });
            if self.events.recv_timeout(pause) == Err(mpsc::RecvTimeoutError::Disconnected) {
                thread::sleep(pause);
            }
        }
        true
    }

    /// Reloads `plugin` if it [has been rebuilt](Self::is_rebuilt), and returns whether it did.
    ///
    /// # Errors
    ///
    /// As for [`Plugin::reload`], once for each build. An incomplete file is a build that has not
    /// finished, and no error.
    ///
    /// # Panics
    ///
    /// If this watches another plugin's file.
    ///
    /// # Safety
    ///
    /// As for [`Plugin::load`], for whatever is built.
    #[allow(unsafe_code)]
    #[track_caller]
    pub unsafe fn reload_if_rebuilt(&mut self, plugin: &mut Plugin) -> Result<bool, PluginError> {
        assert!(plugin.path == self.path, "{self:?} is not a watcher of {plugin:?}");
        let Some((rebuilt, _)) = self.is_rebuilt().then_some(self.seen).flatten() else {
            return Ok(false);
        };
        self.tried = rebuilt;
        if rebuilt == plugin.fingerprint {
            return Ok(false);
        }
        // SAFETY: the caller's promise.
        match unsafe { plugin.reload() } {
            Err(PluginError::Incomplete { .. }) => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }
}

impl fmt::Debug for PluginWatcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PluginWatcher({:?})", self.path)
    }
}
