//! Finding every type that an image's declarations lead to.

use std::any::type_name;
use std::{fmt, ptr};

use foldhash::HashSet;

use super::open::Contents;
use crate::class::block::Block;
use crate::support::outline::{Declared, Member, Members, Outline};
use crate::{Id, Mock, Object, Weak};

/// A type, and the first place that names it.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub outline: Outline,
    pub members: Option<&'static Members>,
    pub place: Place,
    /// Whether it is a class or protocol that the image itself declares, and is not generic.
    pub is_declared: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Field(Outline, &'static str),
    Method(Outline, &'static str),
    Code,
}

type PlaceFn = fn(Outline, &'static str) -> Place;

#[derive(Default)]
pub(super) struct Survey {
    pub sightings: Vec<Sighting>,
    /// Generic code can name a class without knowing it for one, so that sighting is not the last.
    seen: HashSet<(std::any::TypeId, bool)>,
    /// The number of sightings whose members have been visited.
    visited: usize,
    /// For each `dyn` with a vtable in a field or signature, the type's name from there on.
    dyns: HashSet<&'static str>,
}

impl Survey {
    pub fn of(contents: &Contents) -> Self {
        let mut survey = Self::default();
        contents.outlines.iter().for_each(|&outline| survey.add(outline, Place::Code));
        survey.sightings.iter_mut().for_each(|own| own.is_declared = true);
        survey.add_blocks(contents.extensions.iter().copied());
        // These come last, so that an error names a declaration if it can.
        let mut mentions: Vec<_> = contents.sections.iter().flat_map(|own| own.mentions).collect();
        mentions.dedup_by(|a, b| ptr::fn_addr_eq(**a, **b));
        mentions.into_iter().for_each(|mention| survey.add(mention(), Place::Code));
        survey.visit_members();
        survey
    }

    pub fn add_blocks(&mut self, blocks: impl Iterator<Item = &'static Block>) {
        for outline in blocks.map(|block| block.outline) {
            self.add(outline.owner, Place::Code);
            self.add_members(outline.owner, outline.methods, Place::Method);
        }
        self.visit_members();
    }

    /// The protocols and targets whose vtables a field or a message can take to another build.
    pub fn vtables(&self) -> impl Iterator<Item = &Sighting> {
        let mut dyns = Vec::from_iter(self.dyns.iter().copied());
        let has_vtable = |own: &&Sighting| {
            let declared = own.members.map(|members| &members.declared);
            matches!(declared, Some(Declared::Protocol(_) | Declared::Target(_)))
        };
        let mut rest: Vec<_> = self.sightings.iter().filter(has_vtable).collect();
        std::iter::from_fn(move || {
            let is_named = |own: &&Sighting| {
                let mut ends = dyns.iter().filter_map(|text| text.strip_prefix(own.outline.name()));
                ends.any(|end| !end.starts_with(unicode_ident::is_xid_continue))
            };
            let found = rest.remove(rest.iter().position(is_named)?);
            // A vtable has the methods of the supertraits too.
            dyns.extend(found.members?.fields.iter().map(Member::type_name));
            Some(found)
        })
    }

    fn visit_members(&mut self) {
        while let Some(&Sighting { outline, members, .. }) = self.sightings.get(self.visited) {
            self.visited += 1;
            if let Some(Members { declared, fields, methods, .. }) = members {
                let outline = declared.known_as().unwrap_or(outline);
                match declared {
                    Declared::Protocol(_) => self.add_types(outline, fields, Place::Field),
                    _ => self.add_members(outline, fields, Place::Field),
                }
                methods.iter().for_each(|own| self.add_members(outline, own, Place::Method));
            }
        }
    }

    fn add_members(&mut self, owner: Outline, members: &[Member], place: PlaceFn) {
        self.add_types(owner, members, place);
        for name in members.iter().map(Member::type_name) {
            let dyns = name.match_indices("dyn ").map(|(at, _)| name.split_at(at));
            self.dyns.extend(dyns.filter(|(before, _)| !is_thin(before)).map(|(_, rest)| rest));
        }
    }

    fn add_types(&mut self, owner: Outline, members: &[Member], place: PlaceFn) {
        for member in members {
            member.types.iter().for_each(|&ty| self.add(ty, place(owner, member.name)));
        }
    }

    fn add(&mut self, outline: Outline, place: Place) {
        if self.seen.insert((outline.id(), outline.members.is_some())) {
            let members = outline.members.map(|members| members());
            self.sightings.push(Sighting { outline, members, place, is_declared: false });
        }
    }
}

/// Whether a type's name, up to a `dyn`, ends in one of the pointers that keep no vtable.
fn is_thin(before: &str) -> bool {
    let pointers = [type_name::<Id<Object>>, type_name::<Weak<Object>>, type_name::<Mock<Object>>];
    let mut openings = pointers.into_iter().filter_map(|name| name().split_inclusive('<').next());
    openings.any(|opening| before.ends_with(opening))
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(class, name) => write!(f, "the field `{name}` of `{}`", class.name()),
            Self::Method(class, name) => write!(f, "the signature of `{}::{name}`", class.name()),
            Self::Code => f.write_str("the plugin's code"),
        }
    }
}
