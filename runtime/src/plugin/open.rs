//! Opening a library, and finding what its constructors have added to `inventory`'s lists.

#![allow(unsafe_code)]

use std::error::Error;
use std::ops::Range;
use std::path::Path;
use std::ptr;

use foldhash::HashSet;
use libloading::Library;

use super::PluginError;
use super::entry::{Entry, LinkedPlugin};
use super::file::PrivateCopy;
use crate::class::block::Block;
use crate::raw::{
    LinkedClass, LinkedExtension, LinkedLoad, LinkedOutline, LinkedProtocol, Sections,
};
use crate::support::outline::Outline;

/// What some images declare, none of which the runtime has been told of.
#[derive(Clone, Default)]
pub(super) struct Contents {
    /// The classes and protocols that are not generic.
    pub outlines: Vec<Outline>,
    pub extensions: Vec<&'static Block>,
    pub sections: Vec<Sections>,
    /// The names of the libraries that are plugins themselves.
    pub plugins: Vec<String>,
}

pub(super) struct Opened {
    pub entry: &'static Entry,
    pub addresses: Range<usize>,
    pub contents: Contents,
}

/// The addresses of the entries that have been accounted for. `inventory` promises no order.
pub(super) struct Opener(HashSet<usize>);

pub(super) fn address<T: ?Sized>(value: &T) -> usize {
    ptr::from_ref(value).addr()
}

impl Opener {
    /// Settles which entries are the host's, and returns them.
    pub fn new() -> (Self, Contents) {
        let _settled = (LinkedClass::all(), LinkedLoad::all(), LinkedProtocol::all());
        let outlines = LinkedOutline::all().map(address);
        let seen = outlines.chain(LinkedExtension::all().map(address)).collect();
        let host = Contents {
            outlines: LinkedOutline::all().map(|own| own.0).collect(),
            extensions: LinkedExtension::all().map(|own| &own.0.block).collect(),
            sections: Sections::of_host().to_vec(),
            plugins: Vec::new(),
        };
        (Self(seen), host)
    }

    /// Opens the copy of `path`, for good. What comes with it from other images goes to `libraries`.
    ///
    /// # Safety
    ///
    /// The library's constructors are sound to run.
    pub unsafe fn open(
        &mut self,
        path: &Path,
        copy: &PrivateCopy,
        libraries: &mut Contents,
    ) -> Result<Opened, PluginError> {
        self.arrivals::<LinkedPlugin>();
        // SAFETY: the caller's promise.
        let library =
            unsafe { open_now(&copy.path) }.map_err(|error| refusal(&error, path, copy))?;
        // Descriptors, vtables and thread-local destructors will point into the library.
        std::mem::forget(library);

        // A library that the plugin depends on may be a plugin too.
        let entries = self.arrivals::<LinkedPlugin>().into_iter().map(|own| &own.0);
        let (mut own, others): (Vec<_>, _) = entries.partition(|own| own.name() == copy.name);
        libraries.plugins.extend(others.into_iter().map(Entry::name));
        // Otherwise its constructors have reached the runtime in another library.
        let entry = own.pop().ok_or_else(|| PluginError::OwnRuntime { path: path.to_owned() })?;

        let addresses = copy.addresses(entry.stamp);
        let side = |address| usize::from(addresses.contains(&address));
        let mut contents = Contents::default();
        let sides = [libraries, &mut contents];
        for outline in self.arrivals::<LinkedOutline>() {
            sides[side(address(outline))].outlines.push(outline.0);
        }
        for extension in self.arrivals::<LinkedExtension>() {
            sides[side(address(extension))].extensions.push(&extension.0.block);
        }
        for sections in Sections::take_arrivals() {
            sides[side(address(sections.probes))].sections.push(sections);
        }
        Ok(Opened { entry, addresses, contents })
    }

    fn arrivals<T: inventory::Collect>(&mut self) -> Vec<&'static T> {
        inventory::iter::<T>().filter(|entry| self.0.insert(address(*entry))).collect()
    }
}

/// Binds every symbol at once, so that a missing one is an error and not a later abort, and keeps the
/// library's own to itself, so that the next build does not bind to them.
///
/// # Safety
///
/// As for [`Opener::open`].
unsafe fn open_now(path: &Path) -> Result<Library, libloading::Error> {
    #[cfg(unix)]
    {
        use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
        // SAFETY: the caller's promise.
        unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Into::into)
    }
    #[cfg(not(unix))]
    // SAFETY: the caller's promise.
    unsafe {
        Library::new(path)
    }
}

fn refusal(error: &libloading::Error, path: &Path, copy: &PrivateCopy) -> PluginError {
    let message = error.source().map_or_else(|| error.to_string(), ToString::to_string);
    let message = message.replace(&*copy.path.to_string_lossy(), &path.to_string_lossy());
    let missing =
        ["undefined symbol: ", "Symbol not found: ", "symbol not found in flat namespace "];
    let Some((_, symbol)) = missing.iter().find_map(|words| message.split_once(words)) else {
        return PluginError::Loader { message };
    };
    let mut words = symbol.split(|letter: char| letter.is_whitespace() || letter == '\'');
    let symbol = words.find(|word| !word.is_empty()).unwrap_or_default();
    let symbol = format!("{:#}", rustc_demangle::demangle(symbol));
    // The macros name a block's sites `__METHODS_OF_<class>_<hash>`.
    let sites = symbol.split_once("__METHODS_OF_").and_then(|(_, rest)| rest.rsplit_once('_'));
    let difference = match sites {
        Some((class, _)) => {
            format!("it calls a block of `{class}` that has other methods in the host")
        }
        None => format!("it needs `{symbol}`, which the host lacks or has with other types"),
    };
    PluginError::OtherHost { difference }
}
