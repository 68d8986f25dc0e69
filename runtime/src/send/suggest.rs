//! What an error can say of the methods that a class does have.

use foldhash::HashSet;

use crate::class::state;
use crate::types::name::{ranked, similar};
use crate::{Class, Object, Sel};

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
    let constructor = class.data().plain().descriptor().constructor;
    let method = declared.or(constructor.filter(|own| own.name() == selector.name()));
    method.iter().flat_map(|method| method.param_names()).collect()
}
