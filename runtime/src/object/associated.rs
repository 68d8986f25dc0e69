//! Values attached to an object from outside its class.

use std::marker::PhantomData;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU8;
use std::{fmt, ptr};

use crate::Object;
use crate::raw::{AnyCell, Confined, ValueCell};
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

/// A digital search tree that only grows, by one node for each key that the object has ever had.
///
/// A search that meets another key's node lets the next two bits of its own key's hash choose a
/// child. Each link is set once, so readers take no lock. No two keys have the same hash, so the
/// tree is at most 33 deep, and recursion over it cannot overflow the stack.
#[derive(Default)]
pub(crate) struct Associations(OnceLock<Box<Node>>);

struct Node {
    key: usize,
    cell: AnyCell,
    children: [Associations; 4],
}

impl Associations {
    /// The cell for the key at this address. `follow` gives the node that a link leads to, and may make one.
    #[inline]
    fn search<'a>(
        &'a self,
        key: usize,
        follow: impl Fn(&'a OnceLock<Box<Node>>) -> Option<&'a Box<Node>>,
    ) -> Option<&'a AnyCell> {
        // Fibonacci hashing. The factor is odd, so no two addresses give the same product.
        let mut hash = (key as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut node = follow(&self.0)?;
        while node.key != key {
            hash = hash.rotate_left(2);
            node = follow(&node.children[hash as usize % 4].0)?;
        }
        Some(&node.cell)
    }

    fn clear(&self) {
        if let Some(node) = self.0.get() {
            node.cell.clear();
            node.children.iter().for_each(Self::clear);
        }
    }
}

impl Object {
    #[inline]
    fn associated_cell<T>(&self, key: &'static AssociatedKey<T>) -> Option<&AnyCell> {
        self.side()?.associations.search(key.address(), OnceLock::get)
    }

    /// The cell for `key`, which the key's first use makes for a `T` or for a `Confined<T>`.
    #[track_caller]
    fn make_associated_cell<T, Stored: Send + Sync + 'static>(
        &self,
        key: &'static AssociatedKey<T>,
    ) -> &AnyCell {
        self.expect_placed("associate a value with");
        let side = self.make_side().expect("the object is placed");
        let new = || {
            let (key, cell) = (key.address(), AnyCell::new::<Stored>());
            Box::new(Node { key, cell, children: Default::default() })
        };
        let cell = side.associations.search(key.address(), |link| Some(link.get_or_init(new)));
        cell.expect("the search makes what it lacks")
    }

    #[track_caller]
    fn make_local_cell<T>(&self, key: &'static AssociatedKey<T>) -> &AnyCell {
        self.expect_confined_here("associate a local value with");
        self.make_associated_cell::<T, Confined<T>>(key)
    }

    /// A value that is in `cell` already stays, unless `may_replace`.
    #[inline]
    #[track_caller]
    fn store_associated<T: 'static>(&self, cell: &AnyCell, value: T, may_replace: bool) {
        fn store<T: 'static>(cell: &ValueCell<T>, value: T, may_replace: bool) {
            if may_replace { cell.set(Some(value)) } else { cell.fill(value) }
        }
        if let Some(cell) = cell.downcast() {
            return store(cell, value, may_replace);
        }
        self.expect_confined_here("associate a local value with");
        store(cell.downcast().expect("a key has one type"), Confined::new(value), may_replace);
    }

    #[inline]
    #[track_caller]
    fn load_associated<T: Clone + 'static>(&self, cell: &AnyCell) -> Option<T> {
        match cell.downcast() {
            Some(cell) => cell.get(),
            None => self.load_local(cell),
        }
    }

    #[inline(never)]
    #[track_caller]
    fn load_local<T: Clone + 'static>(&self, cell: &AnyCell) -> Option<T> {
        let value = cell.downcast::<Confined<T>>()?.with(|value| value.get().cloned())?;
        self.expect_confined_here("read a local value of");
        value
    }

    #[track_caller]
    fn load_or_fill<T: Clone + 'static>(&self, cell: &AnyCell, make: impl FnOnce() -> T) -> T {
        if let Some(value) = self.load_associated(cell) {
            return value;
        }
        let value = make();
        self.store_associated(cell, value.clone(), false);
        match self.load_associated(cell) {
            Some(first) => outlive(first, value),
            None => value,
        }
    }

    /// A clone of the value that is associated with this object under `key`.
    ///
    /// # Panics
    ///
    /// If the value is [local](Self::set_associated_local) to another thread.
    #[inline]
    #[track_caller]
    pub fn associated<T: Clone>(&self, key: &'static AssociatedKey<T>) -> Option<T> {
        self.load_associated(self.associated_cell(key)?)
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
        self.load_or_fill(self.make_associated_cell::<T, T>(key), make)
    }

    /// Like [`associated_or_insert_with`](Self::associated_or_insert_with), for a
    /// [local](Self::set_associated_local) value.
    ///
    /// # Panics
    ///
    /// As for `set_associated_local`.
    #[track_caller]
    pub fn associated_or_insert_local<T: Clone>(
        &self,
        key: &'static AssociatedKey<T>,
        make: impl FnOnce() -> T,
    ) -> T {
        self.load_or_fill(self.make_local_cell(key), make)
    }

    /// Associates `value` with this object, dropping any value that `key` had.
    ///
    /// # Panics
    ///
    /// If the object [is not placed](Self::is_placed).
    #[track_caller]
    pub fn set_associated<T: Send + Sync>(&self, key: &'static AssociatedKey<T>, value: T) {
        self.store_associated(self.make_associated_cell::<T, T>(key), value, true);
    }

    /// Like [`set_associated`](Self::set_associated), for a value that need not be `Send` or `Sync`.
    /// Only this thread can then read or set `key` on this object, and any thread can remove it.
    ///
    /// # Panics
    ///
    /// Unless the object is placed, is `unsendable`, and belongs to this thread.
    #[track_caller]
    pub fn set_associated_local<T>(&self, key: &'static AssociatedKey<T>, value: T) {
        self.store_associated(self.make_local_cell(key), value, true);
    }

    /// Drops the value under `key`, if there is one.
    pub fn remove_associated<T>(&self, key: &'static AssociatedKey<T>) {
        if let Some(cell) = self.associated_cell(key) {
            cell.clear();
        }
    }

    /// Drops every associated value, other crates' too.
    pub fn clear_associated(&self) {
        if let Some(side) = self.side() {
            side.associations.clear();
        }
    }
}
