//! The crash guard, proxies, observers and mocks.
//!
//! They use only the public API, so a library outside this crate can do all that they do.

pub(crate) mod guard;
pub mod mock;
mod observe;
pub(crate) mod proxy;

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Invocation, SendError};

/// Where the kit's hooks sit in a chain. Users' hooks come between the first and the rest, so an
/// observer sees the value that they let through, and a mock stands in for the method alone.
mod priority {
    pub const PANIC_GUARD: i32 = i32::MAX;
    pub const OBSERVERS: i32 = i32::MIN + 3;
    pub const MOCK_RECORDER: i32 = i32::MIN + 2;
    pub const MOCK_EXPECTATIONS: i32 = i32::MIN + 1;
    pub const MOCK_DEFAULTS: i32 = i32::MIN;
}

/// No user code runs under these locks, so a panic never leaves their data half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives a result to a message that no method answered: the default, or else `Err(cause.into())`.
///
/// # Errors
///
/// If the result's type allows neither.
#[inline]
fn stand_in(
    invocation: &mut Invocation,
    cause: impl FnOnce() -> SendError,
) -> Result<(), SendError> {
    match invocation.set_default_result() {
        Ok(()) => Ok(()),
        Err(_) => stand_in_with_error(invocation, cause()),
    }
}

fn stand_in_with_error(invocation: &mut Invocation, cause: SendError) -> Result<(), SendError> {
    invocation.set_error_result(cause).map_err(|cause| {
        let ty = invocation.result_type().expect("a sender that takes any result takes none");
        SendError::other(format!(
            "{cause}; nothing can stand in for the result, because `{ty}` has no `Default` and is \
             not a `Result` whose error is `From<SendError>`"
        ))
    })
}
