//! What most programs need: `use objrt::prelude::*;`.

#[doc(no_inline)]
pub use crate::AssociatedKey;
#[doc(no_inline)]
pub use crate::Class;
#[doc(no_inline)]
pub use crate::ClassBuilder;
#[doc(no_inline)]
pub use crate::ClassError;
#[doc(no_inline)]
pub use crate::ClassType;
#[doc(no_inline)]
pub use crate::CrashGuard;
#[doc(no_inline)]
pub use crate::Encode;
#[doc(no_inline)]
pub use crate::HasClass;
#[doc(no_inline)]
pub use crate::Hook;
#[doc(no_inline)]
pub use crate::Id;
#[doc(no_inline)]
pub use crate::Imp;
#[doc(no_inline)]
pub use crate::Invocation;
#[doc(no_inline)]
pub use crate::LazyProxy;
#[doc(no_inline)]
pub use crate::MessageLog;
#[doc(no_inline)]
pub use crate::Method;
#[doc(no_inline)]
pub use crate::Mock;
#[doc(no_inline)]
pub use crate::MulticastProxy;
#[doc(no_inline)]
pub use crate::Object;
#[cfg(feature = "plugins")]
#[doc(no_inline)]
pub use crate::Plugin;
#[doc(no_inline)]
pub use crate::Pointcut;
#[doc(no_inline)]
pub use crate::Prop;
#[doc(no_inline)]
pub use crate::Protocol;
#[doc(no_inline)]
pub use crate::Proxy;
#[doc(no_inline)]
pub use crate::Scope;
#[doc(no_inline)]
pub use crate::Sel;
#[doc(no_inline)]
pub use crate::SendError;
#[doc(no_inline)]
pub use crate::Signature;
#[doc(no_inline)]
pub use crate::Token;
#[doc(no_inline)]
pub use crate::Value;
#[doc(no_inline)]
pub use crate::Weak;
#[doc(no_inline)]
pub use crate::WeakProxy;
#[doc(no_inline)]
pub use crate::class_call;
#[doc(no_inline)]
pub use crate::imp;
#[doc(no_inline)]
pub use crate::method;
#[doc(no_inline)]
pub use crate::msg_send;
#[doc(no_inline)]
pub use crate::objc_category;
#[doc(no_inline)]
pub use crate::objc_class;
#[doc(no_inline)]
pub use crate::objc_protocol;
#[doc(no_inline)]
pub use crate::objc_proxy;
#[doc(no_inline)]
pub use crate::property;
#[doc(no_inline)]
pub use crate::sel;
#[doc(no_inline)]
pub use crate::try_msg_send;

// The class macros consume these. Anywhere else, each is an error that says where it belongs.
#[doc(hidden)]
pub use objrt_macros::constructor;
#[doc(hidden)]
pub use objrt_macros::dealloc;
#[doc(hidden)]
pub use objrt_macros::does_not_recognize_selector;
#[doc(hidden)]
pub use objrt_macros::export;
#[doc(hidden)]
pub use objrt_macros::forward_invocation;
#[doc(hidden)]
pub use objrt_macros::forwarding_target_for_selector;
#[doc(hidden)]
pub use objrt_macros::initialize;
#[doc(hidden)]
pub use objrt_macros::load;
#[doc(hidden)]
pub use objrt_macros::method_signature_for_selector;
#[doc(hidden)]
pub use objrt_macros::optional;
#[doc(hidden)]
pub use objrt_macros::overrides;
#[doc(hidden)]
pub use objrt_macros::resolve_class_method;
#[doc(hidden)]
pub use objrt_macros::resolve_instance_method;
#[doc(hidden)]
pub use objrt_macros::selector;
#[doc(hidden)]
pub use objrt_macros::tag;
