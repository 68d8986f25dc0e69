//! Finding every type that an image's declarations lead to.

use std::{fmt, ptr};

use foldhash::HashSet;

use super::open::Contents;
use crate::class::block::Block;
use crate::support::outline::{Member, Members, Outline};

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

#[derive(Default)]
pub(super) struct Survey {
    pub sightings: Vec<Sighting>,
    /// Generic code can name a class without knowing it for one, so that sighting is not the last.
    seen: HashSet<(std::any::TypeId, bool)>,
    /// The number of sightings whose members have been visited.
    visited: usize,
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

    fn visit_members(&mut self) {
        while let Some(&Sighting { outline, members, .. }) = self.sightings.get(self.visited) {
            self.visited += 1;
            if let Some(Members { fields, methods, .. }) = members {
                self.add_members(outline, fields, Place::Field);
                methods.iter().for_each(|own| self.add_members(outline, own, Place::Method));
            }
        }
    }

    fn add_members(
        &mut self,
        owner: Outline,
        members: &[Member],
        place: fn(Outline, &'static str) -> Place,
    ) {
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

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(class, name) => write!(f, "the field `{name}` of `{}`", class.name()),
            Self::Method(class, name) => write!(f, "the signature of `{}::{name}`", class.name()),
            Self::Code => f.write_str("the plugin's code"),
        }
    }
}
