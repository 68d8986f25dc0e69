//! The handle that undoes an installation.

use std::fmt;

/// Keeps a hook, guard, observer or log switched on. Dropping it switches that off.
///
/// ```
/// # use objrt::prelude::*;
/// let object = Id::new(Object::new());
/// let token = Hook::instead(method!(Object::hash), |_, ()| 7).on(&object).install().unwrap();
/// assert_eq!(object.hash(), 7);
/// drop(token);
/// assert_ne!(object.hash(), 7);
/// ```
#[must_use = "dropping the token undoes the installation; call `keep` to leave it in place"]
pub struct Token {
    undo: Option<Box<dyn FnOnce() + Send + Sync>>,
}

impl Token {
    /// A token that calls `undo` when it drops.
    pub fn new(undo: impl FnOnce() + Send + Sync + 'static) -> Self {
        Self { undo: Some(Box::new(undo)) }
    }

    /// One token for several.
    pub fn all(tokens: impl IntoIterator<Item = Self>) -> Self {
        let undos: Vec<_> =
            (tokens.into_iter().filter_map(|mut token| token.undo.take())).collect();
        // The undos become tokens again, so that a panic in one does not leave the rest installed.
        Self::new(|| drop(Vec::from_iter(undos.into_iter().map(|undo| Self { undo: Some(undo) }))))
    }

    /// Leaves the installation in place for good.
    pub fn keep(mut self) {
        self.undo = None;
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        if let Some(undo) = self.undo.take() {
            undo();
        }
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Token").finish_non_exhaustive()
    }
}

// A token has no state that a panic could leave half changed.
impl std::panic::UnwindSafe for Token {}
impl std::panic::RefUnwindSafe for Token {}
