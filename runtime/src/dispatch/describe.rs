//! Printing an object, which sends it `description`.

use std::{fmt, ptr};

use crate::sync::Frames;
use crate::{Object, try_msg_send};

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

/// Falls back to the default text if the object has no `description`, or is in the middle of
/// describing itself, as one that derives `Debug` or is part of a cycle can be.
impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        thread_local! {
            static DESCRIBING: Frames<*const Object> = const { Frames::new() };
        }
        let this = ptr::from_ref(self);
        let describe = || try_msg_send![self, description => String].ok();
        let text = DESCRIBING
            .with(|frames| (!frames.contains(&this)).then(|| frames.push(this, describe))?);
        f.pad(&text.unwrap_or_else(|| Anonymous(self).to_string()))
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
