//! The checks that the local forms of hooks, observers and values share.

use crate::{ClassError, Object, Sel, SendError};

impl Object {
    /// Panics unless the object may keep a value that cannot leave this thread.
    #[track_caller]
    pub(crate) fn expect_confined_here(&self, action: &str) {
        self.expect_placed(action);
        if !self.is_confined_here() {
            let error = ClassError::NotConfined { class: Some(self.isa().visible()) };
            panic!("cannot {action} the object: {error}");
        }
    }

    /// The error for a send that needs something which only the object's thread may use.
    #[cold]
    pub(crate) fn wrong_thread(&self, selector: Sel) -> SendError {
        SendError::WrongThread { class: self.isa().visible(), selector }
    }
}
