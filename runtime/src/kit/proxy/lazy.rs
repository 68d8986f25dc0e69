//! A proxy that makes its target when it is first needed.

use std::sync::OnceLock;
use std::{fmt, ptr};

use super::{Proxy, built_in};
use crate::sync::{Entering, ThreadStack};
use crate::{ClassType, Id, Invocation, Object, SendError, objc_class};

/// Makes its target on the first message, and forwards everything to it.
///
/// Threads that race wait for the one target. If making it panics, the next message tries again.
///
/// ```
/// use objrt::prelude::*;
///
/// let proxy = Id::new(LazyProxy::new(|| Id::new(Object::new())));
/// assert!(proxy.target().is_none());
/// assert!(proxy.is_kind_of(Object::class()));
/// assert!(proxy.target().is_some());
/// ```
#[objc_class(extends = Proxy, crate = built_in)]
pub struct LazyProxy {
    target: OnceLock<Id<Object>>,
    make: Box<dyn Fn() -> Id<Object> + Send + Sync>,
}

thread_local! {
    /// The proxies whose targets this thread is making. It would wait for itself if it came back.
    static MAKING: ThreadStack<*const LazyProxy> = const { ThreadStack::new() };
}

impl LazyProxy {
    /// A proxy for what `make` will return.
    pub fn new<T: ?Sized>(make: impl Fn() -> Id<T> + Send + Sync + 'static) -> Self {
        let make = Box::new(move || make().as_ref().retain());
        Self { base: Proxy::default(), target: OnceLock::new(), make }
    }

    /// The target, if it has been made.
    pub fn target(&self) -> Option<&Id<Object>> {
        self.target.get()
    }

    /// The target, made if need be, or `None` if the current thread is in the middle of making it.
    fn make_target(&self) -> Option<&Id<Object>> {
        let this = ptr::from_ref(self);
        (!MAKING.contains(&this))
            .then(|| self.target.get_or_init(|| MAKING.enter(this, &self.make)))
    }
}

#[objc_class]
impl LazyProxy {
    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        match self.target().or_else(|| self.make_target()) {
            Some(target) => invocation.invoke_with_target(target),
            None => Err(SendError::other(format!(
                "{invocation}: the message was sent by the code that makes this proxy's target"
            ))),
        }
    }
}

impl fmt::Debug for LazyProxy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("LazyProxy").field(&self.target).finish()
    }
}
