//! How the running program has seen each type, and what in a new image must match that.
//!
//! Nothing is ever struck out: objects, interned types and old code may outlast any unload.

use std::any::TypeId;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::PluginError;
use super::compare::{self, Whose};
use super::open::Contents;
use super::survey::{Sighting, Survey};
use crate::class::block::Block;
use crate::raw::ClassDescriptor;
use crate::support::outline::Outline;

/// A plugin's name, or `None` for the host and its libraries.
pub(super) type Owner = Option<Arc<str>>;

/// A class of an image's own.
pub(super) type Described = (Outline, &'static ClassDescriptor);

#[derive(Default)]
pub(super) struct Ledger {
    /// Each type, and whose image was the first to name it.
    by_id: HashMap<TypeId, (Sighting, Owner)>,
    /// The classes and protocols. A type's id changes with the names of its fields, and with its
    /// crate's features and dependencies.
    by_name: HashMap<(Owner, &'static str), TypeId>,
    /// The classes and protocols that are not generic.
    declared: HashSet<TypeId>,
    /// The traits whose vtables may pass between builds, each as the first such build had it.
    vtables: HashMap<(Owner, &'static str), Sighting>,
    /// By name and generic arguments, the types of the classes that each plugin has had.
    classes: HashMap<(Owner, &'static str, &'static str), Vec<&'static str>>,
}

impl Ledger {
    pub fn record(&mut self, owner: &Owner, contents: &Contents, survey: &Survey) {
        self.declared.extend(contents.outlines.iter().map(Outline::id));
        for &new in &survey.sightings {
            let id = new.outline.id();
            let known = self.by_id.entry(id).or_insert_with(|| (new, owner.clone()));
            if known.0.members.is_none() && new.members.is_some() {
                *known = (new, owner.clone());
            }
            if new.members.is_some() && known.1 == *owner {
                self.by_name.entry((owner.clone(), new.outline.name())).or_insert(id);
            }
        }
        for &new in survey.vtables().filter(|_| owner.is_some()) {
            if self.earlier(owner, &new.outline).is_some_and(|(_, first)| first == owner) {
                self.vtables.entry((owner.clone(), new.outline.name())).or_insert(new);
            }
        }
    }

    pub fn record_class(&mut self, owner: &Owner, (outline, class): Described) {
        let types = self.classes.entry((owner.clone(), class.name, class.arguments)).or_default();
        types.extend(Some(outline.name()).filter(|name| !types.contains(name)));
    }

    /// Refuses a new class of a plugin's that has the name of one that is gone. It looks like the same
    /// class, but the living objects would keep their old methods, and could not be saved.
    pub fn check_moves(&self, owner: &Owner, classes: &[Described]) -> Result<(), PluginError> {
        let is_gone = |ty: &&&str| classes.iter().all(|(outline, _)| outline.name() != **ty);
        for (outline, class) in classes.iter().filter(|_| owner.is_some()) {
            let namesakes = self.classes.get(&(owner.clone(), class.name, class.arguments));
            let others = namesakes.filter(|types| !types.contains(&outline.name()));
            if let Some(name) = others.into_iter().flatten().find(is_gone) {
                let change =
                    format!("has become `{}`, and its objects cannot follow", outline.name());
                return Err(PluginError::DeclarationChanged { name, change });
            }
        }
        Ok(())
    }

    /// What the running program has for `outline`: the same type, or an earlier build's namesake.
    pub fn earlier(&self, owner: &Owner, outline: &Outline) -> Option<&(Sighting, Owner)> {
        self.by_id
            .get(&outline.id())
            .or_else(|| self.namesake(owner, outline).filter(|_| owner.is_some()))
    }

    fn namesake(&self, owner: &Owner, outline: &Outline) -> Option<&(Sighting, Owner)> {
        self.by_id.get(self.by_name.get(&(owner.clone(), outline.name()))?)
    }

    /// Checks an image of `owner` against all that is running. `blocks` are those that it would
    /// replace, and its own. The first error is the nearest to the cause: a changed field, say, and not
    /// the size of its class.
    pub fn check(
        &self,
        owner: &Owner,
        contents: &Contents,
        survey: &Survey,
        blocks: [&[&'static Block]; 2],
    ) -> Result<(), PluginError> {
        for outline in contents.outlines.iter().filter(|own| self.declared.contains(&own.id())) {
            let first = &self.by_id[&outline.id()].1;
            if first != owner || owner.is_none() {
                let owner = first.as_ref().map_or("the host".into(), |own| format!("`{own}`"));
                return Err(PluginError::Duplicate { name: outline.name(), owner });
            }
        }
        for new in survey.vtables() {
            if let Some(old) = self.vtables.get(&(owner.clone(), new.outline.name())) {
                compare::vtable(old, new)?;
            }
        }
        let pairs = survey.sightings.iter().filter_map(|new| {
            let of_host = || self.namesake(&None, &new.outline).filter(|_| !new.is_declared);
            let (old, first) = self.earlier(owner, &new.outline).or_else(of_host)?;
            Some((
                old,
                new,
                if first == owner && owner.is_some() { Whose::Own } else { Whose::Hosts },
            ))
        });
        let (classes, plain): (Vec<_>, Vec<_>) = pairs.partition(|pair| pair.1.members.is_some());
        classes.iter().try_for_each(|&(old, new, whose)| compare::members(old, new, whose))?;
        compare::signatures(blocks)?;
        plain.into_iter().chain(classes).try_for_each(|(old, new, whose)| {
            let may_be_new = whose == Whose::Own;
            compare::types([old.outline, new.outline], new.place, whose, may_be_new)
        })
    }
}
