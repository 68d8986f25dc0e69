//! What most programs need: `use objrt::prelude::*;`.

pub use crate::{
    AssociatedKey, Class, ClassBuilder, ClassError, ClassType, CrashGuard, Encode, HasClass, Hook,
    Id, Imp, Invocation, LazyProxy, MessageLog, Method, Mock, MulticastProxy, Object, Pointcut,
    Prop, Protocol, Proxy, Scope, Sel, SendError, Signature, Token, Value, Weak, WeakProxy, imp,
    method, msg_send, objc_category, objc_class, objc_protocol, property, sel, try_msg_send,
};
