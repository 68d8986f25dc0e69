//! What most programs need: `use objrt::prelude::*;`.

pub use crate::{
    AssociatedKey, Class, ClassBuilder, ClassError, ClassType, Encode, HasClass, Hook, Id, Imp,
    Invocation, MessageLog, Method, Object, Pointcut, Prop, Protocol, Scope, Sel, SendError,
    Signature, Token, Value, Weak, imp, method, msg_send, objc_category, objc_class, objc_protocol,
    property, sel, try_msg_send,
};
