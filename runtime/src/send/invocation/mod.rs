//! A message in flight, on its sender's stack.
//!
//! One invocation serves every forwarder and hook that the message passes. Each runs inside a
//! [scope](Invocation::scoped), which undoes its changes of target, selector and borrowed arguments
//! when it returns, so each sees the message as its own caller left it.
//!
//! The type's core is in `raw::frame`. These modules build its API on that.

mod args;
mod asynchronous;
mod errors;
pub(crate) mod hops;
mod result;

use std::fmt;
use std::panic::Location;

use crate::class::handle::MessageName;
use crate::raw::AnyRef;
pub use crate::raw::Invocation;
use crate::{Signature, Type};

impl Invocation {
    /// The types of the arguments, and of the result that the sender expects, which is `()` if it
    /// takes any.
    pub fn signature(&self) -> Signature {
        Signature::new(
            self.arg_types().collect(),
            self.result_type().unwrap_or_else(Type::sized::<()>),
        )
    }

    /// Where the message was first sent.
    pub fn location(&self) -> &'static Location<'static> {
        self.message().sender.location
    }

    /// Whether the sender takes a failure as an error, as `try_msg_send!` does, and not as a panic.
    pub fn sender_takes_errors(&self) -> bool {
        self.message().sender.takes_errors
    }
}

/// Displays as `-[Person greet:]`.
impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.target().is_placed() {
            true => MessageName(self.target().isa().visible(), self.selector()).fmt(f),
            false => write!(f, "-[(unplaced) {}]", self.selector()),
        }
    }
}

/// Shows the arguments' values too.
impl fmt::Debug for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tuple = f.debug_tuple(&self.to_string());
        for index in 0..self.arg_types().count() {
            tuple.field(&self.debug_arg(index));
        }
        tuple.finish()
    }
}

/// Shows a value, or some text in its absence.
struct DebugOr<'a>(Option<AnyRef<'a>>, &'static str);

impl fmt::Debug for DebugOr<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(value) => value.fmt(f),
            None => f.write_str(self.1),
        }
    }
}
