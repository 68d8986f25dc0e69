//! Keeping a method's types when C changes it, or when Rust changes one that C wrote.

use super::foreign::Foreign;
use super::prototype::Prototype;
use crate::class::state::State;
use crate::raw::ClassData;
use crate::{ClassError, Imp, Sel, Signature};

impl State {
    /// Checks `imp` against what senders expect, where either is known only by its encoding.
    pub fn check_encoding(
        &self,
        class: &'static ClassData,
        selector: Sel,
        imp: &Imp,
    ) -> Result<(), ClassError> {
        let Some(found) = imp.signature() else {
            return Ok(());
        };
        if found.arg_count() != selector.arg_count() {
            return Err(ClassError::ColonCount { selector, signature: found });
        }
        let declared = self.expected_shape(class, selector).map(Signature::of);
        let current = self.find(class, selector).and_then(|found| found.imp.foreign());
        let (expected, is_fit) = match (imp.foreign(), declared, current) {
            (Some(new), Some(declared), _) => (declared.clone(), fits(&declared, new)),
            (_, None, Some(current)) => (current.signature().clone(), fits(&found, current)),
            _ => return Ok(()),
        };
        is_fit.then_some(()).ok_or_else(|| ClassError::WrongSignature {
            class: class.visible(),
            selector,
            expected: Box::new(expected),
            found: Box::new(found),
        })
    }
}

fn fits(signature: &Signature, function: &Foreign) -> bool {
    Prototype::of(signature).is_ok_and(|prototype| prototype.fits(function.prototype))
}
