//! How the class of an `#[objc_proxy]` holds its implementor.
//!
//! `label` is the method that wants the implementor, for the panic if it cannot have it.

#![allow(missing_docs, reason = "the item that users name has its documentation")]

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError};

use atomic_refcell::{AtomicRef, AtomicRefCell, AtomicRefMut};

use crate::{ClassType, Id};

/// A proxy that [`objc_proxy`](crate::objc_proxy) has made for a trait. It derefs to its object.
///
/// ```
/// # use objrt::prelude::*;
/// #[objc_proxy(RepoProxy)]
/// trait Repo {}
///
/// assert_eq!(<RepoProxy as objrt::bounds::ProxyType>::Class::class(), RepoProxy::class());
/// ```
pub trait ProxyType: Deref<Target = Id<Self::Class>> + Sized + 'static {
    /// The type of the proxy's object, which a hook gets as its receiver. It has each of the
    /// trait's methods, with `&self`.
    type Class: ClassType;

    #[doc(hidden)]
    fn __around(object: Id<Self::Class>) -> Self;
}

/// The implementor of a trait whose methods all take `&self`. A mock has none.
pub struct Shared<P>(Option<P>);

impl<P> Shared<P> {
    pub fn new(implementor: Option<P>) -> Self {
        Self(implementor)
    }

    #[inline(always)]
    pub fn peek(&self) -> Option<&P> {
        self.0.as_ref()
    }

    #[inline(always)]
    pub fn read(&self, label: &'static str) -> &P {
        self.peek().unwrap_or_else(|| vacant(label))
    }
}

/// The implementor of a trait that has `&mut self` or `self` methods. The handle's `&mut` proves
/// nothing here, because a hook can retain the object. A conflict never waits: the other call may
/// be further up this stack, or in a future that this thread has to poll.
pub struct Guarded<P>(AtomicRefCell<Option<P>>);

impl<P> Guarded<P> {
    pub fn new(implementor: Option<P>) -> Self {
        Self(AtomicRefCell::new(implementor))
    }

    pub fn is_vacant(&self) -> bool {
        self.0.try_borrow().is_ok_and(|own| own.is_none())
    }

    pub fn peek(&self) -> Option<AtomicRef<'_, P>> {
        AtomicRef::filter_map(self.0.try_borrow().ok()?, Option::as_ref)
    }

    #[inline]
    pub fn read(&self, label: &'static str) -> AtomicRef<'_, P> {
        let own = self.0.try_borrow().unwrap_or_else(|_| in_use(label));
        AtomicRef::filter_map(own, Option::as_ref).unwrap_or_else(|| vacant(label))
    }

    #[inline]
    pub fn write(&self, label: &'static str) -> AtomicRefMut<'_, P> {
        let own = self.0.try_borrow_mut().unwrap_or_else(|_| in_use(label));
        AtomicRefMut::filter_map(own, Option::as_mut).unwrap_or_else(|| vacant(label))
    }

    pub fn take(&self, label: &'static str) -> P {
        let taken = self.0.try_borrow_mut().unwrap_or_else(|_| in_use(label)).take();
        taken.unwrap_or_else(|| vacant(label))
    }
}

#[cold]
fn in_use(label: &str) -> ! {
    panic!(
        "`{label}` cannot re-enter the proxy's implementor: another call has it, and one of the two \
         takes `&mut self`"
    )
}

#[cold]
fn vacant(label: &str) -> ! {
    panic!("`{label}` has no implementor: a method that takes `self` has consumed it")
}

/// An implementor, as a pointer to itself.
#[derive(Debug)]
pub struct Inline<T>(pub T);

impl<T> Deref for Inline<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Inline<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// Makes an implementor `Sync` where no message takes `&self`. Only formatting and cloning lock it.
#[derive(Debug)]
pub struct Unshared<P>(Mutex<P>);

impl<P> Unshared<P> {
    pub fn new(implementor: P) -> Self {
        Self(Mutex::new(implementor))
    }

    pub fn lock(&self) -> MutexGuard<'_, P> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut P {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn into_inner(self) -> P {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<P> fmt::Debug for Shared<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shared").finish_non_exhaustive()
    }
}

impl<P> fmt::Debug for Guarded<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Guarded").finish_non_exhaustive()
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `Send + Sync`, so this proxy cannot hold it",
    label = "not `Send + Sync`",
    note = "to keep the proxy on one thread, write `#[objc_proxy(Name, unsendable)]`"
)]
pub trait CanBeShared: Send + Sync {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized + Send + Sync> CanBeShared for T {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `Send`, so this proxy cannot hold it",
    label = "not `Send`",
    note = "to keep the proxy on one thread, write `#[objc_proxy(Name, unsendable)]`"
)]
pub trait CanBeSent: Send {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized + Send> CanBeSent for T {}
