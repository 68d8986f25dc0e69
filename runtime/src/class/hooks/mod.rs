//! Where installed hooks are kept, and how a send finds those that apply to it.
//!
//! A hook on a class or a pointcut is kept in the class state, and is part of each [`chain`] that it
//! applies to. A **local** hook, which is for one object or one scope, is kept by that [`object`] or
//! [`scope`]. The class state then has only a **placeholder**, which takes the method off the direct
//! call and tells the chain where else to look. So a send costs nothing for the hooks of other
//! objects and scopes.
//!
//! The class state also keeps the scoped hooks of a plugin's `#[load]`s, to change them with the rest.

pub(crate) mod chain;
pub(crate) mod interceptor;
mod local;
pub(crate) mod object;
pub(crate) mod pattern;
pub(crate) mod place;
pub(crate) mod pointcut;
pub(crate) mod scope;
