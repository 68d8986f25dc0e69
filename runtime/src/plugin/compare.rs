//! Comparing two images' outlines of one thing, and putting a difference into words.

use std::iter::zip;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::PluginError;
use super::survey::{Place, Sighting};
use crate::class::block::Block;
use crate::support::outline::{Extent, Member, Members, Outline};
use crate::types::name::without_paths;

/// Whether the older outline is from an earlier build of the same plugin.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Whose {
    Own,
    Hosts,
}

type Verdict = Result<(), PluginError>;

fn other_host(difference: String) -> Verdict {
    Err(PluginError::OtherHost { difference })
}

/// Compares two builds of a class or protocol. Only a plugin's own may have other methods.
pub(super) fn members(old: &Sighting, new: &Sighting, whose: Whose) -> Verdict {
    let owner = new.members.and_then(|own| own.declared.known_as()).unwrap_or(new.outline);
    let class = owner.name();
    let Some((old, new)) = old.members.zip(new.members) else { return Ok(()) };
    let base = |members: &Members| members.fields.first().map_or("", Member::type_name);
    let headers =
        [("was declared with", old.header, new.header), ("extended", base(old), base(new))];
    if let Some((what, old, new)) = headers.into_iter().find(|(_, old, new)| old != new) {
        let change = format!("{what} `{old}`, and now `{new}`");
        return match whose {
            Whose::Own => Err(PluginError::DeclarationChanged { name: class, change }),
            Whose::Hosts => {
                other_host(format!("its `{class}` {what} `{new}`, and the host's `{old}`"))
            }
        };
    }
    if let Some((field, difference)) = first_difference(old.fields, new.fields) {
        let change = difference.describe(whose);
        return match whose {
            Whose::Own => Err(PluginError::FieldChanged { class, field, change }),
            Whose::Hosts => other_host(format!("the field `{field}` of `{class}` {change}")),
        };
    }
    zip(old.fields, new.fields)
        .try_for_each(|(old, new)| parts([old, new], Place::Field(owner, new.name), whose))?;
    // A plugin's typed calls have the guard bits and the places in vtables that it saw.
    for (old, new) in zip(old.methods, new.methods).filter(|_| whose == Whose::Hosts) {
        if let Some((method, difference)) = first_difference(old, new) {
            let change = match difference {
                Difference::Retyped(_) => "has another signature in the host".into(),
                other => other.describe(whose),
            };
            return other_host(format!("the method `{method}` of `{class}` {change}"));
        }
        zip(old, new)
            .try_for_each(|(old, new)| parts([old, new], Place::Method(owner, new.name), whose))?;
    }
    Ok(())
}

/// Compares two builds of a plugin's trait, where one may call through the other's vtables.
pub(super) fn vtable(old: &Sighting, new: &Sighting) -> Verdict {
    let name = new.outline.name();
    let Some((old, new)) = old.members.zip(new.members) else { return Ok(()) };
    let difference = zip(old.methods, new.methods).find_map(|(a, b)| first_difference(a, b));
    let Some((method, difference)) = difference else { return Ok(()) };
    let (name, holder) = match new.declared.known_as() {
        Some(proxy) => (proxy.name(), "keeps its implementor as a `dyn`"),
        None => (name, "is in a field or signature without an `Id`"),
    };
    let change = match difference {
        Difference::Retyped(_) => "has another signature".into(),
        other => other.describe(Whose::Own),
    };
    let change = format!("{holder}, and the trait's method `{method}` {change}");
    Err(PluginError::DeclarationChanged { name, change })
}

enum Difference {
    Added,
    Removed,
    Moved,
    Retyped([&'static str; 2]),
}

fn first_difference(old: &[Member], new: &[Member]) -> Option<(&'static str, Difference)> {
    let same = zip(old, new)
        .take_while(|(a, b)| a.name == b.name && a.type_name() == b.type_name())
        .count();
    let lacks = |all: &[Member], member: &Member| all.iter().all(|own| own.name != member.name);
    Some(match (old.get(same), new.get(same)) {
        (Some(a), Some(b)) if a.name == b.name => {
            (a.name, Difference::Retyped([a, b].map(Member::type_name)))
        }
        (Some(a), _) if lacks(new, a) => (a.name, Difference::Removed),
        (_, Some(b)) if lacks(old, b) => (b.name, Difference::Added),
        (a, b) => (b.or(a)?.name, Difference::Moved),
    })
}

impl Difference {
    fn describe(self, whose: Whose) -> String {
        let [own, hosts] = match self {
            Self::Added => ["has been added", "is not in the host"],
            Self::Removed => ["has been removed or renamed", "is only in the host"],
            Self::Moved => ["has moved", "is in another place in the host"],
            Self::Retyped(names) => {
                let short = names.map(without_paths);
                let names = if short[0] == short[1] { names.map(String::from) } else { short };
                return contrast(names.map(|name| format!("the type `{name}`")), whose);
            }
        };
        if whose == Whose::Own { own } else { hosts }.into()
    }
}

fn contrast([old, new]: [String; 2], whose: Whose) -> String {
    match whose {
        Whose::Own => format!("had {old}, and now has {new}"),
        Whose::Hosts => format!("has {old} in the host, and {new} in the plugin"),
    }
}

/// Compares the types that are written in a field or signature, innermost first.
fn parts([old, new]: [&Member; 2], place: Place, whose: Whose) -> Verdict {
    let mut renewed_classes = Vec::new();
    for (at, &part) in new.types.iter().enumerate() {
        let (name, id) = (part.name(), part.id());
        if old.types.get(at).is_some_and(|own| own.id() == id) {
            // The ledger compares the extents of types with one id.
            continue;
        }
        let Some(&earlier) = old.types.iter().find(|own| own.name() == name) else { continue };
        // A class's fields are compared by themselves, so a field may hold it under a new id. A typed
        // call from old code could not pass it.
        if part.members.is_some() && matches!(place, Place::Field(..)) {
            renewed_classes.push(name);
        } else {
            let may_be_new = renewed_classes.iter().any(|class| name.contains(class));
            types([earlier, part], place, whose, may_be_new)?;
        }
    }
    Ok(())
}

/// Compares two types of one name. Unless the second `may_be_new`, it must have the first one's id.
pub(super) fn types(
    [old, new]: [Outline; 2],
    place: Place,
    whose: Whose,
    may_be_new: bool,
) -> Verdict {
    // A class is dropped by its latest code, and any other type by the code that named it first.
    let is_class = old.members.or(new.members).is_some();
    let layout = |own: Extent| format!("size {} and alignment {}", own.size, own.align);
    let drop =
        |own: Extent| format!("{} to drop", if own.needs_drop { "something" } else { "nothing" });
    let change = match old.extent.zip(new.extent) {
        Some((a, b)) if (a.size, a.align) != (b.size, b.align) => {
            contrast([a, b].map(layout), whose)
        }
        Some((a, b)) if a.needs_drop != b.needs_drop && !is_class => {
            contrast([a, b].map(drop), whose)
        }
        _ if may_be_new || old.id() == new.id() => return Ok(()),
        _ => "has other fields, variants or attributes, or its crate has other features or \
              dependencies"
            .into(),
    };
    match whose {
        Whose::Own => {
            Err(PluginError::TypeChanged { ty: new.name(), place: place.to_string(), change })
        }
        Whose::Hosts => other_host(format!("`{}`, in {place}, {change}", new.name())),
    }
}

/// Checks that each method that both builds have takes the same types in both.
pub(super) fn signatures([old, new]: [&[&'static Block]; 2]) -> Verdict {
    let methods = |block: &&'static Block| {
        let (class, members) = (block.outline.owner, block.outline.methods);
        let name = class.name();
        zip((block.methods)(), members).map(move |(method, member)| {
            ((name, method.is_class_method(), method.selector), (method, member, class))
        })
    };
    let mut known = HashMap::<_, SmallVec<[_; 1]>>::default();
    old.iter().flat_map(methods).for_each(|(key, own)| known.entry(key).or_default().push(own));
    for (key, (method, member, class)) in new.iter().flat_map(methods) {
        let Some(earlier) = known.get(&key) else { continue };
        let Some(same) = earlier.iter().find(|own| own.1.type_name() == member.type_name()) else {
            let sign = if method.is_class_method() { '+' } else { '-' };
            return Err(PluginError::SignatureChanged {
                method: format!("{sign}[{} {}]", without_paths(class.name()), method.selector),
                old: earlier[0].0.source,
                new: method.source,
            });
        };
        parts([same.1, member], Place::Method(class, member.name), Whose::Own)?;
    }
    Ok(())
}
