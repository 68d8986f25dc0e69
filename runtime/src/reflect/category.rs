//! The categories of a class, and where they collide.

use std::{fmt, ptr};

use crate::class::block::{Block, BlockKind};
use crate::class::handle::MessageName;
use crate::class::state;
use crate::types::sort;
use crate::{Class, Method, Protocol, Sel};

/// One `#[objc_category]` block. It displays as `Person(Manners)`.
///
/// ```
/// # use objrt::prelude::*;
/// #[objc_class]
/// struct Person;
///
/// #[objc_category(Manners)]
/// impl Person {}
///
/// assert_eq!(Person::class().categories()[0].to_string(), "Person(Manners)");
/// ```
#[derive(Clone, Copy)]
pub struct Category {
    block: &'static Block,
    name: &'static str,
    priority: i32,
}

impl Category {
    pub(crate) fn of(block: &'static Block) -> Option<Self> {
        match block.kind {
            BlockKind::Category { name, priority } => Some(Self { block, name, priority }),
            BlockKind::Defaults | BlockKind::Plain | BlockKind::Extension => None,
        }
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The class that it extends.
    pub fn class(self) -> Class {
        (self.block.class)().class()
    }

    /// The module that declares it.
    pub fn module_path(self) -> &'static str {
        self.block.module
    }

    /// Its `priority`, which is 0 unless it gives one.
    pub fn priority(self) -> i32 {
        self.priority
    }

    /// The protocols that it makes its class adopt.
    pub fn protocols(self) -> Vec<Protocol> {
        self.block.protocols.iter().map(|adoption| (adoption.protocol)()).collect()
    }

    /// Its class methods and then its instance methods, shadowed and declared-only ones included.
    pub fn methods(self) -> Vec<Method> {
        let mut methods = self.class().members();
        methods.retain(|method| method.block().and_then(Self::of) == Some(self));
        methods
    }
}

impl PartialEq for Category {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.block, other.block)
    }
}

impl Eq for Category {}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.class(), self.name)
    }
}

impl fmt::Debug for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Category({self})")
    }
}

/// A selector that several categories of one class implement, so that only one of them is heard.
///
/// ```
/// assert_eq!(objrt::CategoryConflict::all(), []);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CategoryConflict {
    /// The class, which is a metaclass if the method is a class method.
    pub class: Class,
    /// The selector.
    pub selector: Sel,
    /// The categories, in falling precedence: the first wins.
    pub categories: Vec<Category>,
}

impl CategoryConflict {
    /// The conflicts in every class. A test can assert that there are none.
    pub fn all() -> Vec<Self> {
        Class::all().into_iter().flat_map(Class::category_conflicts).collect()
    }
}

impl fmt::Display for CategoryConflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = |own: &Category| format!("{}::{}", own.module_path(), own.name());
        let paths: Vec<_> = self.categories.iter().map(path).collect();
        let method = MessageName(self.class, self.selector);
        write!(f, "{method} is in several categories: {}", paths.join(" over "))
    }
}

impl Class {
    /// The class's own categories, in falling precedence.
    pub fn categories(self) -> Vec<Category> {
        let mut blocks = state::lock()[self.data().plain()].blocks.clone();
        sort::by_key(&mut blocks, |block| block.precedence());
        blocks.into_iter().rev().filter_map(Category::of).collect()
    }

    /// The instance and class methods that more than one of the class's categories implement.
    pub fn category_conflicts(self) -> Vec<CategoryConflict> {
        let (plain, state) = (self.data().plain(), state::lock());
        let mut conflicts = Vec::new();
        for side in [plain.metaclass(), plain] {
            conflicts.extend(state[side].methods.iter().filter_map(|entry| {
                let categories: Vec<_> =
                    entry.bodies().filter_map(|own| Category::of(own.block)).collect();
                let (class, selector) = (Self::new(side), entry.selector);
                (categories.len() > 1).then_some(CategoryConflict { class, selector, categories })
            }));
        }
        sort::by_key(&mut conflicts, |conflict| conflict.selector);
        conflicts
    }
}
