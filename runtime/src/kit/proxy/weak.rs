//! A proxy that does not keep its target alive.

use super::{Proxy, built_in};
use crate::kit::stand_in;
use crate::{ClassType, Id, Invocation, Object, SendError, Weak, objc_class};

/// Forwards to a target that it does not keep alive, which breaks a cycle through anything that
/// retains its delegate.
///
/// A call that is under way keeps the target alive. Once the target has gone, nothing runs, and
/// the sender gets the result type's `Default`, or an `Err` if the type can hold a [`SendError`].
/// With neither, the send fails.
///
/// ```
/// use objrt::prelude::*;
///
/// let target = Id::new(Object::new());
/// let proxy = Id::new(WeakProxy::new(&target));
/// assert!(proxy.responds_to(sel!(description)));
/// drop(target);
/// assert!(!proxy.responds_to(sel!(description)));
/// ```
#[objc_class(extends = Proxy, crate = built_in)]
#[derive(Debug)]
pub struct WeakProxy {
    target: Weak<Object>,
}

impl WeakProxy {
    /// A proxy for `target`.
    ///
    /// # Panics
    ///
    /// If `target` [is not placed](Object::is_placed).
    #[track_caller]
    pub fn new(target: &Object) -> Self {
        Self { base: Proxy::default(), target: Id::downgrade(&target.retain()) }
    }

    /// The target, unless it has gone.
    pub fn target(&self) -> Option<Id<Object>> {
        self.target.upgrade()
    }
}

#[objc_class]
impl WeakProxy {
    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        match self.target() {
            Some(target) => invocation.invoke_with_target(&target),
            None => answer_without_target(invocation),
        }
    }
}

pub(super) fn answer_without_target(invocation: &mut Invocation) -> Result<(), SendError> {
    let selector = invocation.selector();
    let cause =
        || SendError::other(format!("`{selector}` was sent to a proxy with no target left"));
    stand_in(invocation, cause)
}
