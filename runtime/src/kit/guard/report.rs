//! What a crash guard says about one send.

use std::backtrace::Backtrace;
use std::fmt;
use std::panic::Location;
use std::sync::Arc;

use arrayvec::ArrayVec;

use super::panics::Origin;
use crate::modes::MAX_ARGS;
use crate::{Class, Param, Sel, SendError, Type};

/// A send that a [`CrashGuard`](crate::CrashGuard) caught. It keeps no object alive.
///
/// It displays as `guarded -[Plugin zoom:](f64) -> bool at src/main.rs:9:5`, and then the cause.
///
/// ```
/// # use objrt::prelude::*;
/// let (sender, reports) = std::sync::mpsc::channel();
/// let _guard = CrashGuard::new().on_report(move |it| _ = sender.send(it.clone())).install();
/// msg_send![Id::new(Object::new()), fly];
/// assert_eq!(reports.try_recv().unwrap().selector(), sel!(fly));
/// ```
#[derive(Clone, Debug)]
pub struct CrashReport {
    pub(super) class: Class,
    pub(super) selector: Sel,
    pub(super) result_type: Option<Type>,
    pub(super) location: &'static Location<'static>,
    pub(super) cause: SendError,
    pub(super) is_rescued: bool,
    pub(super) arg_types: ArrayVec<Param, MAX_ARGS>,
    pub(super) count: u64,
    pub(super) arg_values: Option<Vec<String>>,
    /// Present if the guard was asked for backtraces, and then part of the report's text.
    pub(super) backtrace: Option<Arc<Backtrace>>,
    pub(super) panic_origin: Option<Arc<Origin>>,
}

impl CrashReport {
    /// The class of the object that the message was sent to: a metaclass if that was a class. If
    /// the message was forwarded, the [cause](Self::cause) names where it ended up.
    pub fn class(&self) -> Class {
        self.class
    }

    /// The selector that was sent.
    pub fn selector(&self) -> Sel {
        self.selector
    }

    /// The types that the sender passed.
    pub fn arg_types(&self) -> &[Param] {
        &self.arg_types
    }

    /// The arguments as `Debug` shows them, if the guard was
    /// [asked for them](crate::CrashGuard::with_arg_values).
    pub fn arg_values(&self) -> Option<&[String]> {
        self.arg_values.as_deref()
    }

    /// The type that the sender expected, or `None` if it took any result.
    pub fn result_type(&self) -> Option<Type> {
        self.result_type
    }

    /// Where the message was sent.
    pub fn location(&self) -> &'static Location<'static> {
        self.location
    }

    /// Where a contained panic began, as `src/shop.rs:12:9`.
    pub fn panic_location(&self) -> Option<&str> {
        Some(&self.panic_origin.as_ref()?.location)
    }

    /// Why the send failed. A panic is a [`SendError::Other`] with the panic's text.
    pub fn cause(&self) -> &SendError {
        &self.cause
    }

    /// Whether the sender got a stand-in result or an error. If not, it is about to panic.
    pub fn is_rescued(&self) -> bool {
        self.is_rescued
    }

    /// How many times this guard has caught this class and selector at this location, from 1.
    ///
    /// Past a thousand or so such sends, a guard forgets the rarer half.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The stack where a contained panic began. For a failed send it is the sender's, if the guard
    /// was [asked for it](crate::CrashGuard::with_backtrace).
    pub fn backtrace(&self) -> Option<&Backtrace> {
        self.backtrace.as_deref().or_else(|| Some(&self.panic_origin.as_ref()?.backtrace))
    }
}

impl fmt::Display for CrashReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.is_rescued { "guarded" } else { "could not guard" };
        let sign = if self.class.is_metaclass() { '+' } else { '-' };
        write!(f, "{verb} {sign}[{} {}](", self.class, self.selector)?;
        for (index, ty) in self.arg_types.iter().enumerate() {
            write!(f, "{}{ty}", if index == 0 { "" } else { ", " })?;
            if let Some(value) = self.arg_values().and_then(|values| values.get(index)) {
                write!(f, " = {value}")?;
            }
        }
        f.write_str(")")?;
        if let Some(ty) = self.result_type.filter(|ty| !ty.is::<()>()) {
            write!(f, " -> {ty}")?;
        }
        write!(f, " at {}", self.location)?;
        if self.count > 1 {
            write!(f, " ({} times)", self.count)?;
        }
        write!(f, ": {}", self.cause)?;
        if let Some(location) = self.panic_location() {
            write!(f, " (at {location})")?;
        }
        self.backtrace.as_ref().map_or(Ok(()), |backtrace| write!(f, "\n{backtrace}"))
    }
}
