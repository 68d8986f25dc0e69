//! Objects that stand in for others.

pub(crate) mod lazy;
pub(crate) mod multicast;
pub(crate) mod weak;

use std::ptr;

use crate::class::linked::built_in;
use crate::{Class, Object, Sel, objc_class};

/// A root class with next to no methods, so that a subclass's forwarder gets every message, even
/// `description`, `respondsToSelector:` and `isKindOfClass:`. Objective-C's `NSProxy`.
///
/// Only `isEqual:`, `hash` and `dealloc` are its own. The first two go by identity, so a proxy can
/// be a map's key.
///
/// ```
/// use objrt::prelude::*;
///
/// #[objc_class(extends = Proxy)]
/// struct Traced {
///     target: Id<Object>,
/// }
///
/// #[objc_class]
/// impl Traced {
///     #[forward_invocation]
///     fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
///         println!("{invocation:?}");
///         invocation.invoke_with_target(&self.target)
///     }
/// }
///
/// let target = Id::new(Object::new());
/// let proxy = Id::new(Traced { base: Proxy::default(), target: target.clone() });
/// assert_eq!(proxy.description(), target.description());
/// ```
#[objc_class(root, crate = built_in)]
#[derive(Debug, Default)]
pub struct Proxy;

#[objc_class]
impl Proxy {
    #[selector("isEqual:")]
    fn proxy_is_equal(&self, other: &Object) -> bool {
        self.is_same_object(other)
    }

    #[selector("hash")]
    fn proxy_hash(&self) -> u64 {
        ptr::from_ref(self).addr() as u64
    }

    // The target outlives the proxy, so it must not get this.
    #[selector("dealloc")]
    fn proxy_dealloc(&self) {}

    // A class has no target, and code that walks all classes asks each of them this.
    #[selector("respondsToSelector:")]
    fn proxy_class_responds_to(#[receiver] class: Class, selector: Sel) -> bool {
        class.metaclass().instances_respond_to(selector)
    }
}
