//! Results for messages that no code answered.
//!
//! One rule serves sends to `None`, proxies with no target and crash guards: a result may say that
//! nothing happened, may be a zero only if somebody asked for zeros, and is never a new object.

use std::cell::Cell;

/// Which results may stand in for one that no code computed. See
/// [`Invocation::set_stand_in_result`](crate::Invocation::set_stand_in_result).
///
/// ```
/// # use objrt::prelude::*;
/// let _token = objrt::on_failed_send(|call, error| {
///     Ok(call.set_stand_in_result(objrt::StandIn::Absence, || error.clone()))
/// });
/// assert_eq!(msg_send![Id::new(Object::new()), altitude => Option<u32>], None);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StandIn {
    /// Only those that say that nothing happened: `()`, `None`, an `Err` that is made from a
    /// [`SendError`](crate::SendError), or a future of one of these.
    #[default]
    Absence,
    /// Also the `Default` of any other type, or a future of it, unless that makes an object.
    Default,
}

thread_local! {
    static DEFAULT_OBJECTS: Cell<u64> = const { Cell::new(0) };
}

/// `Id::default` calls this, which shows up an `Id` inside a tuple or a struct.
#[inline]
pub(crate) fn count_default_object() {
    DEFAULT_OBJECTS.set(DEFAULT_OBJECTS.get().wrapping_add(1));
}

/// How often this thread has called `Id::default`.
#[inline]
pub(crate) fn default_object_count() -> u64 {
    DEFAULT_OBJECTS.get()
}
