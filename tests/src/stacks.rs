//! A generic class and a generic protocol, to instantiate, extend and adopt from another crate.

use std::fmt::Debug;

use objrt::prelude::*;

/// Gives out values.
#[objc_protocol]
pub trait Source<T> {
    /// The next value.
    #[selector("nextValue")]
    fn next(&self) -> Option<T>;

    /// All the values that are left.
    fn drain(&self) -> Vec<T> {
        std::iter::from_fn(|| self.next()).collect()
    }

    /// The size of a value.
    fn item_size() -> usize {
        size_of::<T>()
    }

    /// The next value, left where it is.
    #[optional]
    fn peek(&self) -> Option<T> {
        None
    }
}

/// Has a size.
#[objc_protocol]
pub trait Counted {
    /// The number of values.
    fn count(&self) -> usize;
}

/// Last in, first out.
#[objc_class]
#[derive(Debug)]
pub struct Stack<T: Clone + Debug + Send + Sync + 'static> {
    /// From the bottom up.
    #[property]
    items: Prop<Vec<T>>,
}

impl<T: Clone + Debug + Send + Sync> Default for Stack<T> {
    fn default() -> Self {
        Self { base: Object::new(), items: Prop::default() }
    }
}

#[objc_class]
impl<T: Clone + Debug + Send + Sync> Stack<T> {
    /// Adds a value.
    #[selector("pushValue:")]
    pub fn push(&self, item: T) {
        self.items.update(|items| items.push(item));
    }

    /// The last value.
    pub fn top(&self) -> Option<T> {
        self.items.with(|items| items.last().cloned())
    }

    /// The name of the class that is asked.
    pub fn kind(#[receiver] class: Class) -> String {
        class.name().to_owned()
    }
}

#[objc_class]
impl<T: Clone + Debug + Send + Sync> Source<T> for Stack<T> {
    fn next(&self) -> Option<T> {
        self.items.update(Vec::pop)
    }
}

#[objc_class]
impl<Item> Counted for Stack<Item>
where
    Item: Clone + Debug + Send + Sync,
{
    fn count(&self) -> usize {
        self.items.with(Vec::len)
    }
}

#[objc_class(extension)]
impl<T: Clone + Debug + Send + Sync> Stack<T> {
    /// Removes every value.
    pub fn clear(&self) {
        self.set_items(Vec::new());
    }
}
