//! A message in flight, on its sender's stack.
//!
//! One invocation serves every forwarder and hook that the message passes. Each runs inside a
//! [`scope`], which undoes its changes of target, selector and borrowed arguments when it returns,
//! so each sees the message as its own caller left it.

pub(crate) mod adapt;
mod args;
pub(crate) mod hops;
mod result;

use std::fmt;
use std::panic::Location;

use crate::class::handle::MessageName;
use crate::raw::AnyRef;
pub use crate::raw::Invocation;
pub(crate) use crate::raw::{Cursor, Frame};
use crate::{Class, Sel, SendError, Signature, Type};

#[derive(Clone, Copy)]
pub(crate) struct Sender {
    pub location: &'static Location<'static>,
    /// Whether a failure is returned as an error, rather than rescued or raised.
    pub takes_errors: bool,
}

impl Sender {
    #[inline]
    #[track_caller]
    pub(crate) fn here(takes_errors: bool) -> Self {
        Self { location: Location::caller(), takes_errors }
    }
}

impl Invocation {
    /// The selector.
    #[inline]
    pub fn selector(&self) -> Sel {
        self.0.selector
    }

    /// Changes what [`invoke`](Self::invoke) sends. The arguments stay as they are.
    #[inline]
    pub fn set_selector(&mut self, selector: Sel) {
        self.0.selector = selector;
    }

    /// The types of the arguments, and of the result that the sender expects, which is `()` if it
    /// takes any.
    pub fn signature(&self) -> Signature {
        let params: Vec<_> = self.arg_types().collect();
        Signature::new(params, self.result_type().unwrap_or_else(Type::sized::<()>))
    }

    /// Where the message was first sent.
    pub fn location(&self) -> &'static Location<'static> {
        self.0.sender.location
    }

    /// Whether the sender takes a failure as an error, as `try_msg_send!` does, and not as a panic.
    pub fn sender_takes_errors(&self) -> bool {
        self.0.sender.takes_errors
    }

    #[cold]
    pub(crate) fn missing_trait(
        &self,
        ty: Type,
        name: &'static str,
        purpose: &'static str,
    ) -> SendError {
        SendError::MissingTrait { selector: self.selector(), ty, name, purpose }
    }

    /// Makes an error about this message.
    #[cold]
    pub(crate) fn error(&self, make: impl FnOnce(Class, Sel) -> SendError) -> SendError {
        let selector = self.selector();
        match self.target().is_placed() {
            true => make(self.target().isa().visible(), selector),
            false => SendError::Unplaced { selector },
        }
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
        for index in 0..self.slots().len() {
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
