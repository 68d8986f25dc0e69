//! "Did you mean" for names that were not found.

use foldhash::HashSet;

use crate::class::state;
use crate::{Class, Object, Sel};

const MAX_SUGGESTIONS: usize = 3;
const SIMILAR: f64 = 0.8;
/// A longer name is no typo, and comparing it with every candidate would be slow.
const MAX_NAME_LEN: usize = 256;

fn ranked<'a>(name: &str, candidates: impl Iterator<Item = &'a str>, least: f64) -> Vec<&'a str> {
    if name.len() > MAX_NAME_LEN {
        return Vec::new();
    }
    let name = name.to_lowercase();
    let score = |candidate: &str| strsim::jaro_winkler(&name, &candidate.to_lowercase());
    let mut scored: Vec<_> = candidates.map(|own| (score(own), own)).collect();
    scored.retain(|&(score, _)| score >= least);
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup();
    let best = scored.into_iter().take(MAX_SUGGESTIONS);
    best.map(|(_, candidate)| candidate).collect()
}

/// The few candidates that could be what `name` meant, best first.
pub(crate) fn similar<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    ranked(name, candidates, SIMILAR)
}

/// The selectors of `class` that are like `selector`, or failing that the least unlike of those
/// that do not come from `Object`.
pub(crate) fn nearest_selectors(class: Class, selector: Sel) -> Vec<&'static str> {
    let root = Object::class();
    let state = state::lock();
    let mut methods = Vec::new();
    for owner in class.data().ancestry() {
        let is_common = root.data().is(owner.plain());
        let own = state[owner].methods.iter().filter(|entry| {
            entry.selector != selector
                && entry.imp.as_ref().is_some_and(|imp| imp.runs_on(class.data()))
        });
        methods.extend(own.map(|entry| (entry.selector.name(), is_common)));
    }
    drop(state);
    let like = similar(selector.name(), methods.iter().map(|&(name, _)| name));
    if !like.is_empty() {
        return like;
    }
    // An override of one of the root's methods is no more telling than the root's own.
    let common: HashSet<_> = methods.iter().filter(|own| own.1).map(|own| own.0).collect();
    let names = methods.iter().map(|own| own.0);
    ranked(selector.name(), names.filter(|name| !common.contains(name)), 0.0)
}

/// The parameters' names in the nearest declaration of a method, or in the class's constructor.
pub(crate) fn param_names(class: Class, selector: Sel) -> Vec<&'static str> {
    let state = state::lock();
    let mut entries = state.entries(class.data(), selector);
    let declared = entries.find_map(|(_, entry)| Some(entry.declarations.last()?.method));
    let constructor = class.data().plain().descriptor.constructor;
    let method = declared.or(constructor.filter(|own| own.name() == selector.name()));
    method.iter().flat_map(|method| method.param_names()).collect()
}
