//! A private copy of a plugin's file, and all that can be checked before any of its code runs.
//!
//! The system's loader gives back the old library for a path that it knows, and a mapped file faults
//! if it is cut short or overwritten. So it only ever sees a whole copy, under a new name.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use object::{Object, ObjectSection, ObjectSegment, ReadCache};
use tempfile::{NamedTempFile, TempPath};

use super::PluginError;
use super::entry::{COMPILER, RUNTIME, RUNTIME_SECTION, STAMP_SECTION, Stamp};

/// Tells one build's file from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fingerprint {
    len: u64,
    pub modified: Option<SystemTime>,
}

impl From<Metadata> for Fingerprint {
    fn from(metadata: Metadata) -> Self {
        Self { len: metadata.len(), modified: metadata.modified().ok() }
    }
}

pub(super) struct PrivateCopy {
    /// Dropping this deletes the file, which on Unix leaves a loaded library as it is.
    pub path: TempPath,
    pub fingerprint: Fingerprint,
    /// The name of the plugin's crate.
    pub name: String,
    /// The addresses that the file gives its stamp, and the whole of what is mapped.
    stamp: u64,
    extent: Range<u64>,
}

impl PrivateCopy {
    pub fn of(path: &Path) -> Result<Self, PluginError> {
        let io = |source| PluginError::Io { path: path.to_owned(), source };
        let incomplete = || PluginError::Incomplete { path: path.to_owned() };
        let refuse = |reason| PluginError::NotAPlugin { path: path.to_owned(), reason };

        // Opening a pipe would block, and copying a device might never end.
        if !path.metadata().map_err(io)?.is_file() {
            return Err(refuse("it is not a file"));
        }
        let mut original = File::open(path).map_err(io)?;
        let fingerprint = Fingerprint::from(original.metadata().map_err(io)?);
        if !starts_as_a_library(&mut original).map_err(io)? {
            return Err(refuse("it is not a library for this system"));
        }
        let mut copy = new_file_near(path).map_err(io)?;
        let len = io::copy(&mut original, copy.as_file_mut()).map_err(io)?;
        if len != fingerprint.len || fingerprint != original.metadata().map_err(io)?.into() {
            return Err(incomplete());
        }

        let (file, copy) = copy.into_parts();
        let bytes = ReadCache::new(file);
        let library = object::File::parse(&bytes).map_err(|_| incomplete())?;
        let is_whole = |(start, size): (u64, u64)| start.saturating_add(size) <= len;
        if !library.segments().all(|segment| is_whole(segment.file_range()))
            || !library.sections().any(|section| section.size() > 0)
        {
            return Err(incomplete());
        }

        let section = library.section_by_name(STAMP_SECTION);
        let section =
            section.ok_or_else(|| refuse("its crate does not say `objrt::plugin!();`"))?;
        let stamp = String::from_utf8_lossy(section.data().map_err(|_| incomplete())?);
        let mut lines = stamp.lines();
        let (Some(compiler), Some(runtime), Some(name)) =
            (lines.next(), lines.next(), lines.next())
        else {
            return Err(incomplete());
        };
        if compiler != COMPILER {
            return Err(PluginError::OtherCompiler {
                host: COMPILER.into(),
                plugin: compiler.into(),
            });
        }
        if runtime != RUNTIME {
            return Err(PluginError::OtherRuntime { host: RUNTIME.into(), plugin: runtime.into() });
        }
        if library.section_by_name(RUNTIME_SECTION).is_some() {
            return Err(PluginError::OwnRuntime { path: path.to_owned() });
        }
        if section.size() != size_of::<Stamp>() as u64 {
            return Err(refuse("its crates say `objrt::plugin!();` more than once"));
        }

        let spans = || library.segments().map(|own| (own.address(), own.size()));
        let start = spans().map(|(start, _)| start).min().unwrap_or_default();
        let end = spans().map(|(start, size)| start.saturating_add(size)).max().unwrap_or_default();
        let (name, stamp) = (name.to_owned(), section.address());
        Ok(Self { path: copy, fingerprint, name, stamp, extent: start..end })
    }

    /// The addresses of the library, given where its stamp has been mapped.
    pub fn addresses(&self, stamp: &'static Stamp) -> Range<usize> {
        let bias = stamp.as_ptr().addr().wrapping_sub(self.stamp as usize);
        bias.wrapping_add(self.extent.start as usize)..bias.wrapping_add(self.extent.end as usize)
    }
}

/// Whether the file has the system's magic number, or so much of it, or of zeros, as a linker that has
/// just begun would leave.
fn starts_as_a_library(file: &mut File) -> io::Result<bool> {
    let magic: &[u8] = match () {
        _ if cfg!(windows) => b"MZ",
        _ if cfg!(target_vendor = "apple") => &object::macho::MH_MAGIC_64.to_ne_bytes(),
        _ => &object::elf::ELFMAG,
    };
    let mut start = Vec::new();
    file.take(magic.len() as u64).read_to_end(&mut start)?;
    file.rewind()?;
    Ok(magic.starts_with(&start) || start.iter().all(|&byte| byte == 0))
}

/// Beside the original, a copy finds the libraries that it names by `$ORIGIN`, and is on a volume that
/// lets code run. If that folder is read-only, the copy goes among the temporary files.
fn new_file_near(path: &Path) -> io::Result<NamedTempFile> {
    const PREFIX: &str = ".objrt-plugin-";
    static COPIES: AtomicU64 = AtomicU64::new(0);
    let prefix = format!("{PREFIX}{}-", COPIES.fetch_add(1, Ordering::Relaxed));
    let new_file_in = |folder: &Path| {
        // Windows deletes no library that is in use, so it falls to later runs to clear them away.
        #[cfg(windows)]
        for old in folder.read_dir()?.flatten() {
            if old.file_name().to_string_lossy().starts_with(PREFIX) {
                _ = std::fs::remove_file(old.path());
            }
        }
        let mut builder = tempfile::Builder::new();
        builder.prefix(&prefix).suffix(std::env::consts::DLL_SUFFIX).tempfile_in(folder)
    };
    new_file_in(path.parent().unwrap_or(path)).or_else(|_| new_file_in(&std::env::temp_dir()))
}
