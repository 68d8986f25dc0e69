//! What an error can say of the methods that a class does have.

use foldhash::HashSet;

use crate::class::state;
use crate::types::name::{ranked, similar};
use crate::{Class, Object, Sel};

/// The selectors of `class` that are like `selector`, or failing that the least unlike of those
/// that do not come from `Object`.
pub(crate) fn nearest_selectors(class: Class, selector: Sel) -> Vec<&'static str> {
    let (class, root) = (class.data(), Object::class().data());
    let (mut of_root, mut others) = (HashSet::default(), HashSet::default());
    let state = state::lock();
    for owner in class.ancestry() {
        let methods = state[owner].methods.iter().filter(|entry| {
            entry.selector != selector && entry.imp.as_ref().is_some_and(|imp| imp.runs_on(class))
        });
        let selectors = if root.is(owner.plain()) { &mut of_root } else { &mut others };
        selectors.extend(methods.map(|entry| entry.selector));
    }
    drop(state);
    let like = similar(selector.name(), others.union(&of_root).map(|other| other.name()));
    if !like.is_empty() {
        return like;
    }
    // An override of one of `Object`'s methods is no more telling than the method itself.
    ranked(selector.name(), &mut others.difference(&of_root).map(|other| other.name()), 0.0)
}

/// The parameters' names in the nearest declaration of a method, or in the class's constructor.
pub(crate) fn param_names(class: Class, selector: Sel) -> Vec<&'static str> {
    let state = state::lock();
    let mut entries = state.entries(class.data(), selector);
    let declared = entries.find_map(|(_, entry)| Some(entry.declarations.last()?.method));
    let constructor = class.data().plain().descriptor().latest().constructor;
    let method = declared.or(constructor.filter(|own| own.name() == selector.name()));
    method.iter().flat_map(|method| method.param_names()).collect()
}
