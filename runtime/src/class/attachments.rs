//! Where the layers above the core keep their data about a method.

use std::any::Any;
use std::fmt;
use std::panic::RefUnwindSafe;

/// Data that the core holds and never reads. Its owner finds it again by its type.
pub(crate) type Attachment = &'static (dyn Any + Send + Sync + RefUnwindSafe);

/// One method's attachments. The array has a place for each feature that attaches something.
#[derive(Clone, Copy)]
pub(crate) struct Attachments([Option<Attachment>; 3]);

#[allow(dead_code, reason = "only some features attach anything")]
impl Attachments {
    pub const NONE: Self = Self([None; 3]);

    pub const fn with(self, new: Attachment) -> Self {
        let [latest, earlier, None] = self.0 else { panic!("a method has too many attachments") };
        Self([Some(new), latest, earlier])
    }

    pub fn get<T: Any>(&self) -> Option<&'static T> {
        self.0.into_iter().flatten().find_map(|own| (own as &dyn Any).downcast_ref())
    }
}

impl fmt::Debug for Attachments {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Attachments").finish_non_exhaustive()
    }
}
