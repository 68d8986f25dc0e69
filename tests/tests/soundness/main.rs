//! Safe programs that try to reach undefined behaviour. Some can fail only under a sanitizer.
//!
//! Those that must not compile are in `ui-tests/fail/soundness`.

#![forbid(unsafe_code)]

mod borrows;
mod forgery;
mod generics;
mod layouts;
mod lifetimes;
mod panics;
mod threads;
mod user_impls;

use objrt::prelude::*;

/// An object that hands every message to `forward`.
fn forwarder(
    forward: impl Fn(&mut Invocation) -> Result<(), SendError> + Send + Sync + 'static,
) -> Id<Forwarder> {
    Id::new(Forwarder { base: Object::new(), forward: Box::new(forward) })
}

type Forward = dyn Fn(&mut Invocation) -> Result<(), SendError> + Send + Sync;

#[objc_class]
struct Forwarder {
    forward: Box<Forward>,
}

#[objc_class]
impl Forwarder {
    #[forward_invocation]
    fn forward(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        (self.forward)(invocation)
    }
}

/// Asserts that a send failed with this variant of `SendError`.
macro_rules! assert_refused {
    ($result:expr, $variant:ident) => {
        match $result {
            Err(SendError::$variant { .. }) => {}
            Err(other) => panic!("refused for another reason: {other}"),
            Ok(_) => panic!("not refused"),
        }
    };
}
use assert_refused;
