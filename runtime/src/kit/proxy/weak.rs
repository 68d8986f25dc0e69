//! A proxy that does not keep its target alive.

use super::{Proxy, answer_without_target, built_in};
use crate::{ClassType, Id, Invocation, Object, SendError, StandIn, Weak, objc_class};

/// Forwards to a target that it does not keep alive, which breaks a cycle through anything that
/// retains its delegate.
///
/// A call that is under way keeps the target alive. Once the target has gone, nothing runs, and
/// the sender gets a result that [says so](StandIn::Absence): `()`, `None` or an `Err`. If it
/// expects any other type, the send fails.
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
    stand_in: StandIn,
}

impl WeakProxy {
    /// A proxy for `target`.
    ///
    /// # Panics
    ///
    /// If `target` [is not placed](Object::is_placed).
    #[track_caller]
    pub fn new(target: &Object) -> Self {
        let target = Id::downgrade(&target.retain());
        Self { base: Proxy::default(), target, stand_in: StandIn::Absence }
    }

    /// Once the target has gone, also answers with [a type's `Default`](StandIn::Default).
    #[must_use]
    pub fn with_defaults(mut self) -> Self {
        self.stand_in = StandIn::Default;
        self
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
            None => answer_without_target(invocation, self.stand_in),
        }
    }
}
