//! The part of a pointcut that is plain data: which classes, and which selectors.
//!
//! The runtime can match a pattern under its lock, and tell when two are the same. Neither is true
//! of a pointcut's predicates.

use std::fmt;
use std::sync::LazyLock;

use crate::class::state::State;
use crate::raw::{ClassData, MethodDescriptor, OBJECT};
use crate::types::sort;
use crate::{Class, Protocol, Sel};

/// The default takes in every class and selector.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Pattern {
    pub(super) classes: Classes,
    /// Whether only metaclasses match, or only plain classes.
    pub(super) is_meta: Option<bool>,
    /// The one selector of a hook on a protocol's method.
    pub(super) only: Option<Sel>,
    pub(super) named: Vec<String>,
    pub(super) excepted: Vec<String>,
    pub(super) tagged: Vec<String>,
    pub(super) excepted_tags: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Classes {
    #[default]
    All,
    Tree(Class),
    Conforming(Protocol),
}

/// A selector that is sent to instances of a class, with all that a pattern can ask about it.
pub(crate) struct JoinPoint {
    pub class: Class,
    pub selector: Sel,
    /// The method's declarations in the class, its ancestors and its protocols.
    pub(super) declarations: Vec<&'static MethodDescriptor>,
    /// The name of `Object`'s own fn for the selector, if it has one.
    root_fn: Option<&'static str>,
}

impl State {
    pub fn join_point(&self, class: &'static ClassData, selector: Sel) -> JoinPoint {
        let compiled = self.entries(class, selector).flat_map(|(_, own)| own.declarations.iter());
        let required = (self.adopted(class).flat_map(Protocol::lineage))
            .filter_map(|protocol| protocol.own_method(selector, class.is_meta()));
        let declarations =
            compiled.map(|own| own.method).chain(required.map(|own| &own.method)).collect();
        let root_fn = root_methods().find_map(|(own, name)| (own == selector).then_some(name));
        JoinPoint { class: class.visible(), selector, declarations, root_fn }
    }
}

impl JoinPoint {
    /// The tags of all the declarations.
    pub fn tags(&self) -> Vec<&'static str> {
        sorted_tags(&self.declarations)
    }
}

pub(crate) fn sorted_tags(declarations: &[&MethodDescriptor]) -> Vec<&'static str> {
    let mut tags: Vec<_> = declarations.iter().flat_map(|own| own.tags).copied().collect();
    sort::by(&mut tags, Ord::cmp);
    tags.dedup();
    tags
}

/// The selectors that `Object` itself declares, with the names of their fns.
pub(super) fn root_methods() -> impl Iterator<Item = (Sel, &'static str)> {
    static METHODS: LazyLock<Vec<(Sel, &str)>> = LazyLock::new(|| {
        let methods = OBJECT.blocks.iter().flatten().flat_map(|block| (block.methods)());
        methods.map(|method| (Sel::from_static(method.selector), method.name())).collect()
    });
    METHODS.iter().copied()
}

fn first_word(selector: Sel) -> &'static str {
    selector.name().split(':').next().unwrap_or_default()
}

impl Pattern {
    pub fn takes_class(&self, class: &'static ClassData) -> bool {
        self.is_meta.is_none_or(|is_meta| is_meta == class.is_meta())
            && match self.classes {
                Classes::All => true,
                Classes::Tree(root) => class.plain().is_kind_of(root.data()),
                Classes::Conforming(protocol) => class.conforms_to(protocol),
            }
    }

    /// Whether a hook on this pattern is for the selector. A hook leaves `Object`'s selectors alone
    /// unless the pattern spells them out.
    pub fn takes_selector(&self, point: &JoinPoint) -> bool {
        point.root_fn.is_none_or(|name| self.spells_out(point.selector, name))
            && self.has_selector(point.selector, || &point.declarations)
    }

    /// Those of `Object`'s selectors that a hook on this pattern may be for.
    pub(super) fn root_selectors(&self) -> impl Iterator<Item = Sel> {
        let names_any = !self.named.is_empty() || matches!(self.classes, Classes::Conforming(_));
        (names_any.then(root_methods).into_iter().flatten())
            .filter_map(|(selector, name)| self.spells_out(selector, name).then_some(selector))
    }

    fn spells_out(&self, selector: Sel, fn_name: &str) -> bool {
        let names = || [selector.name(), first_word(selector), fn_name];
        match self.classes {
            Classes::Conforming(protocol) => is_in_protocol(protocol, selector),
            _ => self.named.iter().any(|glob| names().contains(&glob.as_str())),
        }
    }

    pub(super) fn has_selector<'a>(
        &self,
        selector: Sel,
        declarations: impl Fn() -> &'a [&'static MethodDescriptor],
    ) -> bool {
        let is_match = |glob: &String| {
            let fits = |name| glob_matches(glob, name);
            fits(selector.name())
                || (!glob.contains(':')
                    && (fits(first_word(selector))
                        || declarations().iter().any(|own| fits(own.name()))))
        };
        let has_tag = |tag: &String| declarations().iter().any(|own| own.tags.contains(&&**tag));
        self.only.is_none_or(|only| only == selector)
            && (self.named.is_empty() || self.named.iter().any(is_match))
            && !self.excepted.iter().any(is_match)
            && (self.tagged.is_empty() || self.tagged.iter().any(has_tag))
            && !self.excepted_tags.iter().any(has_tag)
            && !matches!(self.classes, Classes::Conforming(own) if !is_in_protocol(own, selector))
    }

    /// Classes whose subtrees hold every class that may match.
    pub(super) fn subtrees(&self, state: &State) -> Vec<&'static ClassData> {
        let both_sides = |class: &'static ClassData| [class, class.metaclass()];
        match self.classes {
            Classes::All => state.roots(),
            Classes::Tree(root) => both_sides(root.data()).into(),
            Classes::Conforming(protocol) => (state.classes.iter())
                .filter(|own| own.protocols.iter().any(|own| own.conforms_to(protocol)))
                .flat_map(|own| both_sides(own.class))
                .collect(),
        }
    }
}

/// In a glob, `*` stands for any run of characters. Taking the earliest place for each piece between
/// stars is always right, so this never backtracks.
fn glob_matches(glob: &str, name: &str) -> bool {
    let Some((first, glob)) = glob.split_once('*') else {
        return glob == name;
    };
    let (middle, last) = glob.rsplit_once('*').unwrap_or(("", glob));
    let rest = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let skip_past = |rest: &'_ str, piece: &str| rest.find(piece).map(|at| at + piece.len());
    rest.and_then(|rest| {
        middle.split('*').try_fold(rest, |rest, piece| Some(&rest[skip_past(rest, piece)?..]))
    })
    .is_some()
}

fn is_in_protocol(protocol: Protocol, selector: Sel) -> bool {
    protocol.instance_method(selector).or(protocol.class_method(selector)).is_some()
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.is_meta {
            None => "methods",
            Some(false) => "instance methods",
            Some(true) => "class methods",
        })?;
        match self.classes {
            Classes::All => f.write_str(" of every class")?,
            Classes::Tree(root) => write!(f, " of {root} and its descendants")?,
            Classes::Conforming(protocol) => write!(f, " of the protocol {protocol}")?,
        }
        if let Some(selector) = self.only {
            write!(f, ", named [{:?}]", selector.name())?;
        }
        let lists = [
            ("named", &self.named),
            ("except", &self.excepted),
            ("tagged", &self.tagged),
            ("except tagged", &self.excepted_tags),
        ];
        let mut lists = lists.into_iter().filter(|(_, globs)| !globs.is_empty());
        lists.try_for_each(|(word, globs)| write!(f, ", {word} {globs:?}"))
    }
}
