//! Reading a protocol's supertraits.
//!
//! The compiler judges each by its type, whatever its name. That takes `dyn` of the trait, though,
//! and one that has no `dyn` would be an error at every mention of the protocol. So the common
//! ones of those are refused here, by name.

use std::mem;

use syn::{ItemTrait, Path, TypeParamBound};

use crate::syntax::errors::Errors;

/// Takes the traits that cannot be `dyn` out of `header`, and returns the paths of the rest.
pub fn read(header: &mut ItemTrait, errors: &mut Errors) -> Vec<Path> {
    let mut paths = Vec::new();
    for bound in mem::take(&mut header.supertraits) {
        if let TypeParamBound::Trait(own) = &bound {
            if let Some(message) = refusal(&own.path) {
                errors.add(own, message);
                continue;
            }
            paths.push(own.path.clone());
        }
        header.supertraits.push(bound);
    }
    paths
}

fn refusal(path: &Path) -> Option<String> {
    let (first, name) = (&path.segments.first()?.ident, path.segments.last()?.ident.to_string());
    let modules = ["std", "core", "clone", "cmp", "hash", "marker", "serde"];
    if path.segments.len() > 1 && !modules.iter().any(|module| first == module) {
        return None;
    }
    let advice = match &*name {
        "Clone" | "Copy" => "an `Id` can be cloned whatever it points to",
        "PartialEq" | "Eq" => "`==` on an `Id` sends `isEqual:`",
        "Hash" => "hashing an `Id` sends `hash`",
        "Sized" | "Default" | "PartialOrd" | "Ord" | "From" | "Into" | "TryFrom" | "TryInto"
        | "Serialize" | "Deserialize" | "DeserializeOwned" => "ask for it where it is needed",
        _ => return None,
    };
    Some(format!(
        "`{name}` cannot be a supertrait of a protocol, which is used as `dyn`; remove it: \
         {advice}. For a protocol of this name, write `self::{name}`"
    ))
}
