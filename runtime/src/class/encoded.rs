//! Implementations whose types are known only by their encoding, such as functions written in C.

use std::any::Any;

use crate::raw::ImpKind;
use crate::raw::shape::Shape;
use crate::{Class, ClassError, Imp, Invocation, Sel, SendError, Signature};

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
    #[inline]
    pub(crate) fn encoded(&self) -> Option<&'static dyn EncodedImp> {
        match self.0 {
            ImpKind::Encoded(encoded) => Some(&**encoded),
            _ => None,
        }
    }
}

/// Checks `imp` against the `declared` shape, or else against the `current` method, where one of
/// the two is known only by its encoding.
pub(super) fn check(
    class: Class,
    selector: Sel,
    imp: &Imp,
    declared: Option<&'static Shape>,
    current: Option<&dyn EncodedImp>,
) -> Result<(), ClassError> {
    let Some(found) = imp.signature() else { return Ok(()) };
    if found.arg_count() != selector.arg_count() {
        return Err(ClassError::ColonCount { selector, signature: found });
    }
    let expected = match (declared.map(Signature::of), imp.encoded(), current) {
        (Some(declared), Some(new), _) if !new.accepts(&declared) => declared,
        (None, _, Some(current)) if !current.accepts(&found) => current.signature().clone(),
        _ => return Ok(()),
    };
    let (expected, found) = (Box::new(expected), Box::new(found));
    Err(ClassError::WrongSignature { class, selector, expected, found })
}
