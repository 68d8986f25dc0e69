//! Forwarders whose behaviour each test supplies.

use objrt::prelude::*;

type Script = dyn Fn(&mut Invocation) -> Result<(), SendError> + Send + Sync;

/// Hands every unknown message to a closure.
#[objc_class]
pub struct Relay {
    script: Box<Script>,
}

#[objc_class]
impl Relay {
    #[forward_invocation]
    fn forward(&self, inv: &mut Invocation) -> Result<(), SendError> {
        (self.script)(inv)
    }
}

pub fn relay(
    script: impl Fn(&mut Invocation) -> Result<(), SendError> + Send + Sync + 'static,
) -> Id<Relay> {
    Id::new(Relay { base: Object::new(), script: Box::new(script) })
}

/// Names one forwarding target for every unknown message.
#[objc_class]
pub struct Redirect {
    target: Id<Object>,
}

#[objc_class]
impl Redirect {
    #[forwarding_target_for_selector]
    fn target(&self, _: Sel) -> Option<Id<Object>> {
        Some(self.target.clone())
    }
}

pub fn redirect(target: &Object) -> Id<Redirect> {
    Id::new(Redirect { base: Object::new(), target: target.retain() })
}
