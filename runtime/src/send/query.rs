//! Asking what a class would run for a selector, which gives its resolver a turn.

use super::lookup;
use crate::class::state;
use crate::{Class, Method, Object, Sel};

impl Class {
    /// The method that instances run for `selector`, inherited or not. If there is none, the
    /// resolver is asked, every time. Objective-C's `class_getInstanceMethod`.
    pub fn instance_method(self, selector: Sel) -> Option<Method> {
        let class = self.data();
        let find = || {
            if lookup::is_known_missing(class, selector) {
                return None;
            }
            let state = state::lock();
            let found = state.find(class, selector)?;
            Method::current(found.class, found.entry)
        };
        find().or_else(|| lookup::resolve_again(class, selector).then(find)?)
    }

    /// The class method for `selector`. Objective-C's `class_getClassMethod`.
    pub fn class_method(self, selector: Sel) -> Option<Method> {
        self.metaclass().instance_method(selector)
    }

    /// Whether instances have a method for `selector`, once the resolver has had its turn.
    /// Forwarding plays no part, and only a missing method makes this run `#[initialize]`.
    #[inline]
    pub fn instances_respond_to(self, selector: Sel) -> bool {
        lookup::responds(self.data(), selector)
    }
}

/// Whether to send an optional method, rather than run the protocol's fallback body.
#[inline]
pub fn implements(object: &Object, selector: Sel) -> bool {
    // A proxy may answer for its target, or have no answer at all.
    lookup::responds(object.isa(), selector)
        || crate::try_msg_send![object, respondsToSelector: selector => bool].unwrap_or(false)
}
