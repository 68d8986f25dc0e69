//! Implementations whose types are known only by their encoding, and keeping a method's types when
//! one of them comes or goes.

use std::any::Any;

use super::state::State;
use crate::raw::{ClassData, ImpKind};
use crate::{ClassError, Imp, Invocation, Sel, SendError, Signature};

/// A permanent implementation that was not compiled with its Rust types.
pub(crate) trait EncodedImp: Any + Send + Sync {
    /// The language that it is written in.
    fn language(&self) -> &'static str;

    fn signature(&self) -> &Signature;

    /// Whether messages with `signature` can go to it.
    fn accepts(&self, signature: &Signature) -> bool;

    fn call(&self, invocation: &mut Invocation) -> Result<(), SendError>;
}

impl Imp {
    pub(crate) fn encoded(&self) -> Option<&'static dyn EncodedImp> {
        match self.0 {
            ImpKind::Encoded(encoded) => Some(&**encoded),
            _ => None,
        }
    }
}

impl State {
    /// Checks `imp` against what senders expect, where either is known only by its encoding.
    pub(super) fn check_encoded(
        &self,
        class: &'static ClassData,
        selector: Sel,
        imp: &Imp,
    ) -> Result<(), ClassError> {
        let declared = self.expected_shape(class, selector);
        let encoded = match declared {
            Some(_) => imp.encoded(),
            None => self.find(class, selector).and_then(|current| current.imp.encoded()),
        };
        let Some(found) = encoded.or(imp.encoded()).and_then(|_| imp.signature()) else {
            return Ok(());
        };
        if found.arg_count() != selector.arg_count() {
            return Err(ClassError::ColonCount { selector, signature: found });
        }
        let expected = match (encoded, declared.map(Signature::of)) {
            (Some(new), Some(declared)) if !new.accepts(&declared) => declared,
            (Some(current), None) if !current.accepts(&found) => current.signature().clone(),
            _ => return Ok(()),
        };
        let (class, expected, found) = (class.visible(), Box::new(expected), Box::new(found));
        Err(ClassError::WrongSignature { class, selector, expected, found })
    }
}
