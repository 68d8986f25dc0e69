//! Turning a failed send into a panic, and recognizing that panic as it unwinds.

use std::any::Any;
use std::cell::Cell;
use std::error::Error;
use std::hash::BuildHasher;
use std::iter;

use foldhash::fast::FixedState;

use crate::SendError;

/// How many of an error's sources a panic's text has. An error can be its own source.
const MAX_CAUSES: usize = 32;

thread_local! {
    /// The hash of the latest refusal's text. The payload cannot be marked, because `should_panic`
    /// and the panic hook read only a `String`.
    static LATEST_REFUSAL: Cell<Option<u64>> = const { Cell::new(None) };
}

fn hash(text: &str) -> u64 {
    FixedState::default().hash_one(text)
}

impl SendError {
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(crate) fn raise(self) -> ! {
        // A panic has only its text, so that takes in the causes which the error would offer.
        let causes = iter::successors(self.source(), |&cause| cause.source()).take(MAX_CAUSES);
        let text = causes.map(ToString::to_string).fold(self.to_string(), |text, cause| {
            if text.contains(&cause) { text } else { format!("{text}: {cause}") }
        });
        if matches!(self, Self::Other(_)) {
            LATEST_REFUSAL.set(Some(hash(&text)));
        }
        panic!("{text}");
    }

    /// Whether `payload`, which this thread has just caught, is the panic of a send that a hook or
    /// forwarder refused with [`SendError::other`]. A refusal is deliberate, so code that contains
    /// crashes should let it pass.
    pub fn is_refusal(payload: &(dyn Any + Send)) -> bool {
        let text = payload.downcast_ref::<String>();
        text.is_some_and(|text| LATEST_REFUSAL.get() == Some(hash(text)))
    }
}
