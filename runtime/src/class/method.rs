//! The public view of one method.

use std::fmt;
use std::panic::Location;

use super::block::{Block, doc_text};
use super::handle::MessageName;
use super::method_list::{Declaration, Entry};
use super::state::{self, State};
use crate::raw::ClassData;
use crate::raw::shape::Shape;
use crate::{Class, Imp, Sel, Signature};

/// A method, as it was when it was looked up. It displays as `-[Person greet:]`.
///
/// ```
/// # use objrt::prelude::*;
/// let method = Object::class().instance_method(sel!(isEqual:)).unwrap();
/// assert_eq!(method.name(), Some("is_equal"));
/// ```
#[derive(Clone)]
pub struct Method {
    class: Class,
    selector: Sel,
    imp: Imp,
    shape: Option<&'static Shape>,
    declaration: Option<Declaration>,
    changed_at: Option<&'static Location<'static>>,
    is_shadowed: bool,
    is_declared_only: bool,
}

impl Method {
    /// The method that `entry` runs now.
    pub(crate) fn current(class: &'static ClassData, entry: &Entry) -> Option<Self> {
        Some(Self::new(class, entry, entry.imp.clone()?))
    }

    /// The method of `entry`, if that was declared with no body and has not been given one.
    pub(crate) fn declared_only(class: &'static ClassData, entry: &Entry) -> Option<Self> {
        (entry.imp.is_none() && entry.winner().is_none() && !entry.declarations.is_empty())
            .then(|| Self { is_declared_only: true, ..Self::new(class, entry, Imp::forward()) })
    }

    fn new(class: &'static ClassData, entry: &Entry, imp: Imp) -> Self {
        Self {
            class: class.visible(),
            selector: entry.selector,
            shape: imp.function().map(|function| function.shape).or(entry.shape),
            imp,
            declaration: entry.winner().or(entry.declarations.last()).copied(),
            changed_at: entry.changed_at,
            is_shadowed: false,
            is_declared_only: false,
        }
    }

    /// The compiled methods that lost to another block's, in falling precedence.
    pub(crate) fn shadowed(class: Class, entry: &Entry) -> impl Iterator<Item = Self> {
        entry.bodies().skip(1).filter_map(move |&body| {
            let method = Self::new(class.data(), entry, Imp::permanent(body.function?));
            Some(Self { declaration: Some(body), changed_at: None, is_shadowed: true, ..method })
        })
    }

    /// The compiled method whose body is `imp`, if `class` or an ancestor declares one.
    pub(crate) fn with_body(state: &State, class: &'static ClassData, imp: &Imp) -> Option<Self> {
        class.ancestry().find_map(|class| {
            let mut entries = state[class].methods.iter();
            let entry = entries.find(|entry| entry.declared_imp().as_ref() == Some(imp))?;
            Some(Self { changed_at: None, ..Self::new(class, entry, imp.clone()) })
        })
    }

    /// The class that has the method, which is a metaclass if it is a class method.
    pub fn class(&self) -> Class {
        self.class
    }

    /// The selector that it answers.
    pub fn selector(&self) -> Sel {
        self.selector
    }

    /// Its implementation, without any hooks.
    pub fn imp(&self) -> Imp {
        self.imp.clone()
    }

    /// Its types. If nothing ever named them, they are all unknown (`?`).
    pub fn signature(&self) -> Signature {
        let known = self.shape.map(Signature::of).or_else(|| self.imp.signature());
        known.unwrap_or_else(|| Signature::unknown(self.selector))
    }

    /// Its Objective-C type encoding, such as `v24@0:8@16`.
    pub fn type_encoding(&self) -> String {
        self.signature().encoding().to_string()
    }

    /// The name of its Rust fn, if it was declared in one.
    pub fn name(&self) -> Option<&'static str> {
        Some(self.declaration?.method.name())
    }

    /// The names of its parameters, if it was declared with any.
    pub fn param_names(&self) -> Vec<&'static str> {
        self.declaration.iter().flat_map(|own| own.method.param_names()).collect()
    }

    /// Its doc comment, which may be empty.
    pub fn doc(&self) -> String {
        doc_text(self.declaration.map_or("", |own| own.method.doc))
    }

    /// Its tags, sorted. They include the tags of its block, of each method that it overrides or
    /// shadows, and of the same method in its class's protocols.
    pub fn tags(&self) -> Vec<&'static str> {
        state::lock().join_point(self.class.data(), self.selector).tags()
    }

    /// Where it was declared, unless it was only added at run time.
    pub fn declared_at(&self) -> Option<&'static Location<'static>> {
        Some(self.declaration?.method.location)
    }

    /// Where its implementation was added, replaced or exchanged, unless it is as declared.
    pub fn changed_at(&self) -> Option<&'static Location<'static>> {
        self.changed_at
    }

    /// The category that declares it, if one does.
    pub fn category(&self) -> Option<&'static str> {
        self.declaration?.block.category()
    }

    /// Whether another block's method with the same selector takes precedence.
    pub fn is_shadowed(&self) -> bool {
        self.is_shadowed
    }

    /// Whether it was declared with no body and has none yet. Its [`imp`](Self::imp) forwards.
    pub fn is_declared_only(&self) -> bool {
        self.is_declared_only
    }

    /// Whether it is sent to the class rather than to an instance.
    pub fn is_class_method(&self) -> bool {
        self.class.is_metaclass()
    }

    /// The `impl` block that declares it.
    pub(crate) fn block(&self) -> Option<&'static Block> {
        Some(self.declaration?.block)
    }
}

/// Methods are equal if they are the same selector in the same class, with one implementation.
impl PartialEq for Method {
    fn eq(&self, other: &Self) -> bool {
        (self.class, self.selector, &self.imp) == (other.class, other.selector, &other.imp)
    }
}

impl Eq for Method {}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        MessageName(self.class, self.selector).fmt(f)
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Method({self}, {})", self.signature())
    }
}
