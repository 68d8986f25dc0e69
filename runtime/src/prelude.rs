//! What most programs need: `use objrt::prelude::*;`.

#[doc(no_inline)]
pub use crate::{
    AssociatedKey, Class, ClassBuilder, ClassError, ClassType, CrashGuard, Encode, HasClass, Hook,
    Id, Imp, Invocation, LazyProxy, MessageLog, Method, Mock, MulticastProxy, Object, Pointcut,
    Prop, Protocol, Proxy, Scope, Sel, SendError, Signature, Token, Value, Weak, WeakProxy, imp,
    method, msg_send, objc_category, objc_class, objc_protocol, property, sel, try_msg_send,
};

// The class macros consume these. Anywhere else, each is an error that says where it belongs.
#[doc(hidden)]
pub use objrt_macros::{
    constructor, dealloc, does_not_recognize_selector, export, forward_invocation,
    forwarding_target_for_selector, initialize, load, method_signature_for_selector, optional,
    overrides, resolve_class_method, resolve_instance_method, selector,
};
