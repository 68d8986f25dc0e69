//! Printing an object, which sends it `description` unless a protocol asks for its class's own impl.

use std::{fmt, ptr};

use crate::sync::{Entering, ThreadStack};
use crate::{Object, try_msg_send};

thread_local! {
    /// The objects that are being asked for their descriptions.
    static DESCRIBING: ThreadStack<*const Object> = const { ThreadStack::new() };
    /// The objects that their classes' own impls are formatting.
    static FORMATTING: ThreadStack<(*const Object, Format)> = const { ThreadStack::new() };
    static UNDESCRIBED: ThreadStack<()> = const { ThreadStack::new() };
}

/// Formats a value as its `Debug` does, but shows each object in it by its class and address, and
/// sends none of them `description`.
///
/// ```
/// use objrt::Undescribed;
/// use objrt::prelude::*;
///
/// let objects = vec![Id::new(Object::new())];
/// let (text, sends) = MessageLog::record(|| format!("{:?}", Undescribed(&objects)));
/// assert!(text.starts_with("[<Object: 0x") && sends.is_empty());
/// ```
#[derive(Clone, Copy)]
pub struct Undescribed<T>(pub T);

impl<T: fmt::Debug> fmt::Debug for Undescribed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        UNDESCRIBED.enter((), || self.0.fmt(f))
    }
}

/// An object's default description.
pub(crate) struct Anonymous<'a>(pub &'a Object);

impl fmt::Display for Anonymous<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.as_class() {
            Some(class) => class.fmt(f),
            None if !self.0.is_placed() => f.write_str("<unplaced>"),
            None => write!(f, "<{}: {:p}>", self.0.isa().visible(), self.0),
        }
    }
}

/// Whether this thread is formatting an object.
#[cfg(feature = "tracing")]
pub(super) fn is_describing() -> bool {
    DESCRIBING.with(|stack| stack.with_entries(|objects| !objects.is_empty()))
        || FORMATTING.with(|stack| stack.with_entries(|objects| !objects.is_empty()))
}

/// A formatting trait that a protocol can have as a supertrait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "public only for the macros")]
pub enum Format {
    Debug,
    Display,
}

impl Format {
    pub(crate) const COUNT: usize = 2;

    /// Formats `object` by its class's own impl of the trait, if it has one and a protocol of its
    /// requires the trait, and otherwise by its description.
    pub(crate) fn write(self, object: &Object, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (class, entry) = (object.isa(), (ptr::from_ref(object), self));
        if !class.promises(self) || class.is_meta() || UNDESCRIBED.contains(&()) {
            return fmt::Display::fmt(object, f);
        }
        // A derived impl follows every `Id` in the fields, and those may lead back here.
        if FORMATTING.contains(&entry) {
            return f.pad(&Anonymous(object).to_string());
        }
        let written = FORMATTING.enter(entry, || match self {
            Self::Debug => object.own_debug().map(|own| own.fmt(f)),
            Self::Display => object.own_display().map(|own| own.fmt(f)),
        });
        written.unwrap_or_else(|| fmt::Display::fmt(object, f))
    }
}

/// Falls back to the default text if the object has no `description`, or is in the middle of
/// describing itself, as one that derives `Debug` or is part of a cycle can be.
impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let this = ptr::from_ref(self);
        let may_send =
            self.is_placed() && !UNDESCRIBED.contains(&()) && !DESCRIBING.contains(&this);
        let describe = || try_msg_send![self, description => String].ok();
        let text = may_send.then(|| DESCRIBING.enter(this, describe)).flatten();
        f.pad(&text.unwrap_or_else(|| Anonymous(self).to_string()))
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
