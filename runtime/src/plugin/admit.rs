//! From a file to declarations that are known to fit the running program.

#![allow(unsafe_code)]

use std::mem;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;

use super::PluginError;
use super::entry::Entry;
use super::file::PrivateCopy;
use super::ledger::{Ledger, Owner};
use super::open::{Contents, Opened, Opener, address};
use super::survey::{Sighting, Survey};
use crate::class::block::Block;
use crate::class::replace::Declarations;
use crate::class::state;
use crate::raw::ClassDescriptor;
use crate::support::outline::Declared;
use crate::sync::{Mutex, leak, lock};

/// One build of a plugin, which has passed every check.
pub(super) struct Build {
    pub entry: &'static Entry,
    pub addresses: Range<usize>,
    pub declarations: Declarations,
}

struct Loader {
    opener: Opener,
    ledger: Ledger,
    /// The plugins that have joined as another's libraries, each with that other.
    dependents: HashMap<String, Arc<str>>,
}

static LOADER: LazyLock<Mutex<Loader>> = LazyLock::new(|| {
    let ((opener, host), mut ledger) = (Opener::new(), Ledger::default());
    ledger.record(&None, &host, &Survey::of(&host));
    Mutex::new(Loader { opener, ledger, dependents: HashMap::default() })
});

/// Opens and checks the copy of `path`, which is to replace the `old` blocks of the plugin `name`.
///
/// The `dylib`s that come with a plugin are never opened again, so they join the runtime as the
/// host's own do. They stay in `libraries` for as long as they are refused.
///
/// # Safety
///
/// As for [`Plugin::load`](super::Plugin::load).
pub(super) unsafe fn admit(
    (path, copy): (&Path, &PrivateCopy),
    name: &Arc<str>,
    old: &[&'static Block],
    libraries: &mut Contents,
) -> Result<Build, PluginError> {
    let Loader { opener, ledger, dependents } = &mut *lock(&LOADER);
    if let Some(dependent) = dependents.get(&**name) {
        let (name, dependent) = (name.to_string(), dependent.to_string());
        return Err(PluginError::LoadedAsLibrary { name, dependent });
    }
    // SAFETY: the caller's promise.
    let Opened { entry, addresses, contents } = unsafe { opener.open(path, copy, libraries) }?;

    // SAFETY: the caller's promise.
    let shared = unsafe { ledger.admit(&None, libraries, &[], &(0..0)) }?;
    dependents.extend(mem::take(libraries).plugins.into_iter().map(|own| (own, name.clone())));
    state::lock().add_for_good(shared);

    // SAFETY: the caller's promise.
    let declarations = unsafe { ledger.admit(&Some(name.clone()), &contents, old, &addresses) }?;
    Ok(Build { entry, addresses, declarations })
}

impl Ledger {
    /// Checks `contents`. Only if they pass are their types recorded and probed, and their classes and
    /// protocols made to stand for those of earlier builds.
    ///
    /// # Safety
    ///
    /// The types that the checks cannot see into are unchanged.
    unsafe fn admit(
        &mut self,
        owner: &Owner,
        contents: &Contents,
        old: &[&'static Block],
        image: &Range<usize>,
    ) -> Result<Declarations, PluginError> {
        let mut survey = Survey::of(contents);
        let (mut classes, mut protocols, mut next) = (Vec::new(), Vec::new(), 0);
        while let Some(&Sighting { outline, members, is_declared, .. }) = survey.sightings.get(next)
        {
            next += 1;
            match members.map(|members| &members.declared) {
                Some(Declared::Class(class)) if is_declared => {
                    classes.push((outline, class(), *class))
                }
                Some(Declared::Protocol(own)) if is_declared => protocols.push((outline, own())),
                Some(Declared::Instantiation(registered, describe))
                    if owner.as_ref().is_some_and(|name| names_crate(outline.name(), name)) =>
                {
                    let class: &ClassDescriptor = leak(describe());
                    survey.add_blocks(class.own_blocks());
                    classes.push((outline, class, *registered));
                }
                _ => {}
            }
        }
        let extensions = contents.extensions.clone();
        let own_blocks = classes.iter().flat_map(|(_, class, _)| class.own_blocks());
        let blocks: Vec<_> = own_blocks.chain(extensions.iter().copied()).collect();
        let described: Vec<_> = classes.iter().map(|own| (own.0, own.1)).collect();
        self.check_moves(owner, &described)?;
        self.check(owner, contents, &survey, [old, &blocks])?;

        let earlier = |outline| Some(&self.earlier(owner, outline)?.0.members?.declared);
        let classes = classes.iter().map(|(outline, described, registered)| {
            let registered = registered();
            let original = match earlier(outline) {
                Some(Declared::Class(class) | Declared::Instantiation(class, _)) => class(),
                _ => registered,
            };
            // An instantiation is registered with the code of the first image that asks for it.
            let is_from_here = image.contains(&address(registered.location));
            let own = if is_from_here { registered } else { *described };
            for successor in [registered, own].into_iter().filter(|own| !own.is(original)) {
                // SAFETY: the check has compared the fields, the superclass and the options, and the
                // caller answers for what is inside the fields' types. None of the image's code has
                // run that could have used its descriptors.
                unsafe { successor.succeed(original) };
            }
            own
        });
        let classes = classes.collect::<Vec<_>>();
        for (outline, protocol) in &protocols {
            if let Some(Declared::Protocol(original)) = earlier(outline) {
                protocol.succeed(original());
            }
        }

        self.record(owner, contents, &survey);
        described.into_iter().for_each(|class| self.record_class(owner, class));
        classes.iter().for_each(|class| (class.learn)());
        contents.sections.iter().flat_map(|own| own.probes).for_each(|probe| probe());
        let protocols = protocols.into_iter().map(|(_, protocol)| protocol).collect();
        Ok(Declarations { classes, protocols, extensions })
    }
}

/// Whether a path in the name of a type starts with the crate `name`.
fn names_crate(ty: &str, name: &str) -> bool {
    let mut paths = ty.split(|letter| letter != ':' && !unicode_ident::is_xid_continue(letter));
    paths.any(|path| path.split_once("::").is_some_and(|(root, _)| root == name))
}
