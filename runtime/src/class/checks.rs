//! Bounds that the macros assert, each with the message that a user should see.

#![allow(missing_docs, reason = "public only for the macros")]

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `Send + Sync`, so it cannot be part of a class",
    label = "not `Send + Sync`",
    note = "use `Arc`, `Mutex`, an atomic or `Prop`; or keep the class on one thread with `#[objc_class(unsendable)]`"
)]
pub trait ThreadSafe {}

#[diagnostic::do_not_recommend]
impl<T: Send + Sync> ThreadSafe for T {}

pub const fn thread_safe<T: ThreadSafe>(_: &T) {}

/// For each kind of hook, a fn that compiles only with that hook's arguments and result.
pub mod hook_signatures {
    use crate::types::abi::{Mut, Own};
    use crate::{Id, Invocation, Object, Sel, SendError, Signature};

    macro_rules! hook_signatures {
        ($($check:ident, $bound:ident: $types:ty, $message:tt;)*) => {$(
            #[diagnostic::on_unimplemented(message = $message, label = "wrong signature")]
            pub trait $bound {}

            #[diagnostic::do_not_recommend]
            impl $bound for $types {}

            pub const fn $check<T: $bound>() {}
        )*};
    }

    hook_signatures! {
        initialize, Initialize: ((), ()),
            "`#[initialize]` needs the signature `fn(cls: Class)`";
        resolver, Resolver: ((Own<Sel>,), bool),
            "a resolver needs the signature `fn(cls: Class, sel: Sel) -> bool`";
        forwarding_target, ForwardingTarget: ((Own<Sel>,), Option<Id<Object>>),
            "`#[forwarding_target_for_selector]` needs the signature `fn(&self, sel: Sel) -> Option<Id<Object>>`";
        method_signature, MethodSignature: ((Own<Sel>,), Option<Signature>),
            "`#[method_signature_for_selector]` needs the signature `fn(&self, sel: Sel) -> Option<Signature>`";
        forward_invocation, ForwardInvocation: ((Mut<Invocation>,), Result<(), SendError>),
            "`#[forward_invocation]` needs the signature `fn(&self, inv: &mut Invocation) -> Result<(), SendError>`";
        does_not_recognize, DoesNotRecognize: ((Own<Sel>,), ()),
            "`#[does_not_recognize_selector]` needs the signature `fn(&self, sel: Sel)`";
    }
}
