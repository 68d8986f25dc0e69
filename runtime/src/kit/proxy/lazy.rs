//! A proxy that makes its target when it is first needed.

use std::fmt;
use std::sync::{Mutex, OnceLock};
use std::thread::{self, ThreadId};

use super::{Proxy, built_in};
use crate::kit::lock;
use crate::sync::Defer;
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
    /// The thread that is inside `make`, which would wait for itself if it came back.
    maker: Mutex<Option<ThreadId>>,
}

impl LazyProxy {
    /// A proxy for what `make` will return.
    pub fn new<T: ?Sized>(make: impl Fn() -> Id<T> + Send + Sync + 'static) -> Self {
        Self {
            base: Proxy::default(),
            target: OnceLock::new(),
            make: Box::new(move || make().as_ref().retain()),
            maker: Mutex::default(),
        }
    }

    /// The target, if it has been made.
    pub fn target(&self) -> Option<&Id<Object>> {
        self.target.get()
    }

    /// The target, made if need be, or `None` if the current thread is in the middle of making it.
    fn make_target(&self) -> Option<&Id<Object>> {
        let this_thread = Some(thread::current().id());
        if *lock(&self.maker) == this_thread {
            return None;
        }
        Some(self.target.get_or_init(|| {
            *lock(&self.maker) = this_thread;
            let _making = Defer(|| *lock(&self.maker) = None);
            (self.make)()
        }))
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
