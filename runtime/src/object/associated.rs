//! Values attached to an object from outside its class.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU8;
use std::{fmt, iter, ptr};

use crate::Object;
use crate::raw::ValueCell;
use crate::sync::outlive;

/// The typed key of an associated value, which is how a category keeps state. A key is a `static`,
/// and only that static is equal to it.
///
/// An object drops its values after its fields. For a reference that does not keep its referent
/// alive, associate a [`Weak`](crate::Weak).
///
/// ```
/// use objrt::prelude::*;
///
/// static NICKNAME: AssociatedKey<String> = AssociatedKey::new();
///
/// let object = Id::new(Object::new());
/// object.set_associated(&NICKNAME, "Obj".into());
/// assert_eq!(object.associated(&NICKNAME).as_deref(), Some("Obj"));
/// ```
pub struct AssociatedKey<T> {
    /// Gives the key an address of its own, and keeps a `const` from being borrowed as `'static`.
    _identity: AtomicU8,
    value: PhantomData<fn(T) -> T>,
}

impl<T> AssociatedKey<T> {
    /// A key for a `static`.
    #[allow(clippy::new_without_default, reason = "a key is only ever a static")]
    pub const fn new() -> Self {
        Self { _identity: AtomicU8::new(0), value: PhantomData }
    }

    #[inline]
    fn address(&'static self) -> usize {
        ptr::from_ref(self).addr()
    }
}

impl<T> fmt::Debug for AssociatedKey<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AssociatedKey({self:p})")
    }
}

/// A list that only grows, by one node for each key that the object has ever had.
#[derive(Default)]
pub(crate) struct Associations(OnceLock<Box<Node>>);

struct Node {
    key: usize,
    cell: Box<dyn AnyCell>,
    next: Associations,
}

trait AnyCell: Send + Sync {
    fn clear(&self);
}

impl<T: Send + Sync + 'static> AnyCell for ValueCell<T> {
    fn clear(&self) {
        self.set(None);
    }
}

impl Node {
    #[inline]
    fn cell<T>(&self, key: &'static AssociatedKey<T>) -> Option<&ValueCell<T>> {
        // SAFETY: a key's address is its own for ever, and its node was made with a cell of `T`.
        (self.key == key.address()).then(|| unsafe { &*ptr::from_ref(&*self.cell).cast() })
    }
}

impl Associations {
    #[inline]
    fn nodes(&self) -> impl Iterator<Item = &Node> {
        iter::successors(self.0.get(), |node| node.next.0.get()).map(|node| &**node)
    }

    fn cell<T: Send + Sync>(&self, key: &'static AssociatedKey<T>) -> &ValueCell<T> {
        let new = || {
            let cell = Box::new(ValueCell::<T>::new(None));
            Box::new(Node { key: key.address(), cell, next: Self::default() })
        };
        let mut list = self;
        loop {
            let node = list.0.get_or_init(new);
            match node.cell(key) {
                Some(cell) => return cell,
                None => list = &node.next,
            }
        }
    }
}

/// A loop, so that many keys cannot overflow the stack.
impl Drop for Associations {
    fn drop(&mut self) {
        while let Some(mut node) = self.0.take() {
            self.0 = std::mem::take(&mut node.next.0);
        }
    }
}

impl Object {
    #[inline]
    fn associated_cell<T>(&self, key: &'static AssociatedKey<T>) -> Option<&ValueCell<T>> {
        self.side()?.associations.nodes().find_map(|node| node.cell(key))
    }

    #[track_caller]
    fn make_associated_cell<T: Send + Sync>(
        &self,
        key: &'static AssociatedKey<T>,
    ) -> &ValueCell<T> {
        self.expect_placed("associate a value with");
        let side = self.make_side().expect("the object is placed");
        side.associations.cell(key)
    }

    /// A clone of the value that is associated with this object under `key`.
    #[inline]
    pub fn associated<T: Clone>(&self, key: &'static AssociatedKey<T>) -> Option<T> {
        self.associated_cell(key)?.get()
    }

    /// Like [`associated`](Self::associated), but first stores what `make` gives if there is no
    /// value. Threads that race all get the value of the first.
    ///
    /// # Panics
    ///
    /// If the object [is not placed](Self::is_placed).
    #[track_caller]
    pub fn associated_or_insert_with<T: Clone + Send + Sync>(
        &self,
        key: &'static AssociatedKey<T>,
        make: impl FnOnce() -> T,
    ) -> T {
        let cell = self.make_associated_cell(key);
        cell.get().unwrap_or_else(|| {
            let value = make();
            cell.fill(value.clone());
            match cell.get() {
                Some(first) => outlive(first, value),
                None => value,
            }
        })
    }

    /// Associates `value` with this object, dropping any value that `key` had.
    ///
    /// # Panics
    ///
    /// If the object [is not placed](Self::is_placed).
    #[track_caller]
    pub fn set_associated<T: Send + Sync>(&self, key: &'static AssociatedKey<T>, value: T) {
        self.make_associated_cell(key).set(Some(value));
    }

    /// Drops the value under `key`, if there is one.
    pub fn remove_associated<T>(&self, key: &'static AssociatedKey<T>) {
        if let Some(cell) = self.associated_cell(key) {
            cell.set(None);
        }
    }

    /// Drops every associated value, other crates' too.
    pub fn clear_associated(&self) {
        let nodes = self.side().into_iter().flat_map(|side| side.associations.nodes());
        nodes.for_each(|node| node.cell.clear());
    }
}
