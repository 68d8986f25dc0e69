//! Objects that stand in for others.

pub(crate) mod lazy;
pub(crate) mod multicast;
pub(crate) mod weak;

use std::ptr;

use crate::class::linked::built_in;
use crate::{Class, Invocation, Object, Sel, SendError, StandIn, Undescribed, objc_class, sel};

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

    // The target outlives the proxy, so `dealloc` must not be forwarded to it.
    #[selector("dealloc")]
    fn proxy_dealloc(&self) {}

    // A class has no target, and code that walks all classes sends `respondsToSelector:` to each.
    #[selector("respondsToSelector:")]
    fn proxy_class_responds_to(#[receiver] class: Class, selector: Sel) -> bool {
        class.metaclass().instances_respond_to(selector)
    }
}

/// With no target, `Object`'s questions still have true answers: the proxy is of no class, and can
/// do nothing. Any other message gets a stand-in, or fails.
fn answer_without_target(invocation: &mut Invocation, allowed: StandIn) -> Result<(), SendError> {
    let (selector, expected) = (invocation.selector(), invocation.result_type());
    let questions = [
        sel!(respondsToSelector:),
        sel!(conformsToProtocol:),
        sel!(isKindOfClass:),
        sel!(isMemberOfClass:),
    ];
    if questions.contains(&selector) {
        return invocation.set_result(false);
    }
    if selector == sel!(description) {
        return invocation.set_result(format!("{:?}", Undescribed(invocation.target())));
    }
    let cause = || SendError::no_receiver(selector, expected);
    invocation.set_stand_in_result(allowed, cause).then_some(()).ok_or_else(cause)
}
