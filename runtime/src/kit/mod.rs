//! The crash guard, proxies, observers and mocks.
//!
//! Except to watch a `Prop` and to confine a closure to its thread, they reach the runtime only
//! through its public API, so a library outside this crate can do all that they do.

pub(crate) mod guard;
pub mod mock;
mod observe;
pub(crate) mod proxy;

use crate::sync::lock;

/// Where the kit's hooks sit in a chain. Users' hooks run inside the panic guard and outside the
/// rest, so an observer sees the value that they let through, and a mock replaces only the method.
mod priority {
    pub const PANIC_GUARD: i32 = i32::MAX;
    pub const OBSERVERS: i32 = i32::MIN + 3;
    pub const MOCK_RECORDER: i32 = i32::MIN + 2;
    pub const MOCK_EXPECTATIONS: i32 = i32::MIN + 1;
    pub const MOCK_DEFAULTS: i32 = i32::MIN;
}
