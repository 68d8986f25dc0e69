//! Adding, replacing, exchanging and removing methods.
//!
//! Each change is checked whole before any of it is made. Once it returns, every later send on any
//! thread sees it, typed calls included.

use std::panic::Location;

use super::cache::invalidate::Change;
use super::encoded;
use super::state::{self, State};
use crate::raw::ClassData;
use crate::raw::shape::Shape;
use crate::{Class, ClassError, Imp, Method, Sel, Signature};

type Caller = &'static Location<'static>;

/// A checked change to one method.
pub(super) struct Edit {
    pub class: &'static ClassData,
    pub selector: Sel,
    /// The shape that the method's senders will expect afterwards.
    pub shape: Option<&'static Shape>,
}

impl Class {
    /// Adds an instance method, which may override an inherited one. Objective-C's
    /// `class_addMethod`. For a class method, call this on the [metaclass](Self::metaclass).
    ///
    /// A method for `dealloc` is sent once to each instance, at its last release.
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Calculator;
    ///
    /// let double = imp!(|_: &Calculator, x: i64| -> i64 { x * 2 });
    /// Calculator::class().add_method(sel!(double:), double)?;
    /// assert_eq!(msg_send![Id::new(Calculator::default()), double: 21_i64 => i64], 42);
    /// # Ok::<(), ClassError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If this very class has the method, the selector is malformed, or `imp` does not fit the
    /// class, the selector's colons, or the signature that the class declares or inherits.
    #[track_caller]
    pub fn add_method(self, selector: Sel, imp: Imp) -> Result<(), ClassError> {
        let mut state = state::lock();
        if state[self.data()].methods.implements(selector) {
            return Err(ClassError::MethodExists { class: self, selector });
        }
        let edit = state.check(self.data(), selector, &imp)?;
        state.install(edit, Some(imp), Location::caller());
        Ok(())
    }

    /// Sets this class's own implementation of `selector`, and returns the one that it had.
    /// Objective-C's `class_replaceMethod`.
    ///
    /// If the class only inherits the method, this adds an override and returns `None`.
    ///
    /// # Errors
    ///
    /// As for [`add_method`](Self::add_method), except that the method may exist.
    #[track_caller]
    pub fn replace_method(self, selector: Sel, imp: Imp) -> Result<Option<Imp>, ClassError> {
        let mut state = state::lock();
        let edit = state.check(self.data(), selector, &imp)?;
        Ok(state.install(edit, Some(imp), Location::caller()))
    }

    /// Removes this class's own implementation of `selector`, uncovering any inherited one.
    ///
    /// # Errors
    ///
    /// If the class has none of its own.
    #[track_caller]
    pub fn remove_method(self, selector: Sel) -> Result<Imp, ClassError> {
        let mut state = state::lock();
        let (class, caller) = (self.data(), Location::caller());
        let edit = Edit { class, selector, shape: state.expected_shape(class, selector) };
        let exists = state[class].methods.implements(selector);
        let old = exists.then(|| state.install(edit, None, caller));
        old.flatten().ok_or(ClassError::NoSuchMethod { class: self, selector })
    }

    /// Swaps the implementations of two methods, for this class and its descendants. An ancestor
    /// that one is inherited from does not change. Doing it twice undoes it.
    ///
    /// # Errors
    ///
    /// If either method is missing, or their signatures differ.
    #[track_caller]
    pub fn exchange_methods(self, a: Sel, b: Sel) -> Result<(), ClassError> {
        state::lock().exchange((self.data(), a), (self.data(), b), Location::caller())
    }
}

impl Method {
    /// Swaps the current implementations of two methods, each in the class that has it.
    /// Objective-C's `method_exchangeImplementations`.
    ///
    /// # Errors
    ///
    /// If either has been removed, or does not fit the other's class and signature.
    #[track_caller]
    pub fn exchange_with(&self, other: &Self) -> Result<(), ClassError> {
        let name = |method: &Self| (method.class().data(), method.selector());
        state::lock().exchange(name(self), name(other), Location::caller())
    }
}

/// Checks that `selector` is well formed, and that `imp` fits its colons and can run on `class`.
pub(super) fn check_imp(class: Class, selector: Sel, imp: &Imp) -> Result<(), ClassError> {
    if !selector.is_well_formed() {
        return Err(ClassError::MalformedSelector { selector });
    }
    let Some(function) = imp.function() else {
        return Ok(());
    };
    if function.shape.params.len() != selector.arg_count() {
        let signature = Signature::of(function.shape);
        return Err(ClassError::ColonCount { selector, signature });
    }
    if !function.runs_on(class.data()) {
        let receiver = function.receiver.map_or("Class", |class| class.name);
        return Err(ClassError::WrongReceiver { class, selector, receiver });
    }
    Ok(())
}

/// Checks that `found` fits the shape that senders expect, if there is one.
#[inline(always)]
fn check_fit(
    class: &'static ClassData,
    selector: Sel,
    expected: Option<&'static Shape>,
    found: &'static Shape,
) -> Result<(), ClassError> {
    match expected {
        Some(expected) if !expected.fits(found) => Err(ClassError::WrongSignature {
            class: class.visible(),
            selector,
            expected: Box::new(Signature::of(expected)),
            found: Box::new(Signature::of(found)),
        }),
        _ => Ok(()),
    }
}

impl State {
    /// Checks that `imp` can be the method of `class` for `selector`.
    #[inline(always)]
    pub(super) fn check(
        &self,
        class: &'static ClassData,
        selector: Sel,
        imp: &Imp,
    ) -> Result<Edit, ClassError> {
        check_imp(class.visible(), selector, imp)?;
        let mut current = None;
        let expected = self.entries(class, selector).find_map(|(_, entry)| {
            current = current.or(entry.imp.as_ref());
            entry.shape
        });
        // With no shape on record, senders expect any encoding that the current method has.
        let current = current.filter(|_| expected.is_none()).and_then(Imp::encoded);
        if current.is_some() || imp.encoded().is_some() {
            encoded::check(class.visible(), selector, imp, expected, current)?;
        }
        let found = imp.function().map(|function| function.shape);
        if let Some(found) = found {
            check_fit(class, selector, expected, found)?;
        }
        Ok(Edit { class, selector, shape: expected.or(found) })
    }

    /// Checks that `shape` fits what the senders of `selector` to `class` expect.
    pub fn check_shape(
        &self,
        class: &'static ClassData,
        selector: Sel,
        shape: &'static Shape,
    ) -> Result<(), ClassError> {
        check_fit(class, selector, self.expected_shape(class, selector), shape)
    }

    /// Makes the change. Returns the old implementation, which must not be dropped under the lock.
    #[inline(always)]
    fn install(&mut self, edit: Edit, imp: Option<Imp>, caller: Caller) -> Option<Imp> {
        let old = self.put(&edit, imp, caller);
        self.invalidate(edit.class, edit.selector, Change::Methods);
        old
    }

    /// Like [`Self::install`], but leaves caches and guard bits to the caller.
    #[inline(always)]
    pub(super) fn put(&mut self, edit: &Edit, imp: Option<Imp>, caller: Caller) -> Option<Imp> {
        self.usage_mut(edit.selector).is_defined = true;
        let entry = self[edit.class].methods.entry(edit.selector);
        let old = std::mem::replace(&mut entry.imp, imp);
        entry.shape = edit.shape.filter(|_| entry.imp.is_some() || !entry.declarations.is_empty());
        entry.changed_at = Some(caller).filter(|_| !entry.is_as_declared());
        old
    }

    fn exchange(
        &mut self,
        a: (&'static ClassData, Sel),
        b: (&'static ClassData, Sel),
        caller: Caller,
    ) -> Result<(), ClassError> {
        let find = |(class, selector): (&'static ClassData, Sel)| {
            let missing = || ClassError::NoSuchMethod { class: class.visible(), selector };
            self.find(class, selector).ok_or_else(missing)
        };
        let (from_b, from_a) = (find(b)?.imp, find(a)?.imp);
        let (to_a, to_b) = (self.check(a.0, a.1, from_b)?, self.check(b.0, b.1, from_a)?);
        // The classes still own these implementations, so dropping a clone runs no user code.
        let override_with =
            |to: &Edit, imp: &Imp| (!(a.0.is(b.0) && self.inherits(to, imp))).then(|| imp.clone());
        let (for_a, for_b) = (override_with(&to_a, from_b), override_with(&to_b, from_a));
        let old = self.install(to_a, for_a, caller);
        self.discard_imp(old);
        let old = self.install(to_b, for_b, caller);
        self.discard_imp(old);
        Ok(())
    }

    /// Whether the class would get `imp` by inheritance alone. An exchange then leaves it with no
    /// override, so that it follows later changes to its ancestors.
    #[inline(always)]
    fn inherits(&self, &Edit { class, selector, .. }: &Edit, imp: &Imp) -> bool {
        let inherited = class.superclass().and_then(|parent| self.find(parent, selector));
        inherited.is_some_and(|inherited| inherited.imp == imp)
            && self[class].methods.get(selector).is_none_or(|own| own.winner().is_none())
    }
}
