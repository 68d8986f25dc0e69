//! Changing an object's class, or a class's superclass.
//!
//! Neither may change which fields an object has, so casts and receiver checks stay true for good.

use super::cache::invalidate::Change;
use super::state;
use crate::{Class, ClassError, Object};

/// Checks that `new` can take the place of `old`, as an object's class or as a superclass.
fn check_swap(old: Class, new: Class) -> Result<(), ClassError> {
    if let Some(class) = [old, new].into_iter().find(|class| class.is_metaclass()) {
        return Err(ClassError::Metaclass { class });
    }
    match old.data().descriptor().is(new.data().descriptor()) && old.root() == new.root() {
        true => Ok(()),
        false => Err(ClassError::LayoutMismatch { old, new }),
    }
}

impl Object {
    /// Makes this an instance of `class`, and returns its old class. Objective-C's
    /// `object_setClass`. Its fields, associated values and hooks stay.
    ///
    /// # Errors
    ///
    /// Unless both classes have the same nearest compiled class, as those made from it by a
    /// [`ClassBuilder`](crate::ClassBuilder) do.
    pub fn set_class(&self, class: Class) -> Result<Class, ClassError> {
        if !self.is_placed() {
            return Err(ClassError::Unplaced);
        }
        check_swap(self.isa().visible(), class)?;
        class.data().ensure_initialized();
        self.adopt_class(class)
    }

    /// Moves a placed object to `class`, which may be in another tree if the object is new.
    pub(crate) fn adopt_class(&self, class: Class) -> Result<Class, ClassError> {
        let mut state = state::lock();
        let old = self.isa().visible();
        if !old.data().descriptor().is(class.data().descriptor()) || old.is_metaclass() {
            return Err(ClassError::LayoutMismatch { old, new: class });
        }
        state.set_class(self, class);
        Ok(old)
    }
}

impl Class {
    /// Moves this class, and its metaclass, under `superclass`, and returns the old superclass.
    /// Objective-C's `class_setSuperclass`.
    ///
    /// # Errors
    ///
    /// If that would form a cycle, or unless the old and new superclasses have the same nearest
    /// compiled class.
    pub fn set_superclass(self, superclass: Self) -> Result<Self, ClassError> {
        if self.is_metaclass() {
            return Err(ClassError::Metaclass { class: self });
        }
        let (class, new) = (self.data(), superclass.data());
        loop {
            let mut state = state::lock();
            let is_leaf = state[class].subclasses.is_empty();
            if new.is(class) || (!is_leaf && new.ancestry().any(|ancestor| ancestor.is(class))) {
                return Err(ClassError::SuperclassCycle { class: self, superclass });
            }
            let old = self.superclass().ok_or(ClassError::RootClass { class: self })?;
            check_swap(old, superclass)?;
            // A class's ancestors are initialized before it, so its new ones must catch up.
            if state.has_begun_initializing(class) && !state.has_begun_initializing(new) {
                drop(state);
                new.ensure_initialized();
                continue;
            }
            for (class, new) in [(class, new), (class.metaclass(), new.metaclass())] {
                let old = class.superclass().expect("the class is no root");
                state[old].subclasses.remove(&class.index);
                state[new].subclasses.insert(class.index);
                class.switch_superclass(new);
            }
            state.flush_pair(class, Change::Methods);
            state.release_initialized(class);
            return Ok(old);
        }
    }
}
