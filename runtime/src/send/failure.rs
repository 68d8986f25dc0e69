//! What a sender does about a send that fails.
//!
//! The choice is a type parameter of the send. Were it a `Result` that each site took apart, a send
//! that succeeds would still move a value as large as a `SendError`.

use std::panic::{self, AssertUnwindSafe};

use crate::SendError;

pub(crate) trait Failure<R> {
    type Outcome;

    /// Whether the sender handles a failure itself, so that no rescuer is asked.
    const TAKES_ERRORS: bool;

    /// Whether a failure must not be a panic.
    const IS_STRICT: bool = true;

    fn succeed(result: R) -> Self::Outcome;

    #[track_caller]
    fn fail(error: SendError) -> Self::Outcome;

    #[inline]
    #[track_caller]
    fn conclude(outcome: Result<R, SendError>) -> Self::Outcome {
        match outcome {
            Ok(result) => Self::succeed(result),
            Err(error) => Self::fail(error),
        }
    }
}

/// Panics, unless the send is rescued.
pub(crate) struct Raise;

impl<R> Failure<R> for Raise {
    type Outcome = R;

    const TAKES_ERRORS: bool = false;
    const IS_STRICT: bool = false;

    #[inline]
    fn succeed(result: R) -> R {
        result
    }

    #[inline]
    fn fail(error: SendError) -> R {
        error.raise()
    }
}

/// Returns the error. A send from C sets `TAKES_ERRORS` to false: it cannot panic, but rescuers
/// still see its failures.
pub(crate) struct Return<const TAKES_ERRORS: bool = true>;

impl<R, const TAKES_ERRORS: bool> Failure<R> for Return<TAKES_ERRORS> {
    type Outcome = Result<R, SendError>;

    const TAKES_ERRORS: bool = TAKES_ERRORS;

    #[inline]
    fn succeed(result: R) -> Self::Outcome {
        Ok(result)
    }

    #[inline]
    fn fail(error: SendError) -> Self::Outcome {
        Err(error)
    }
}

/// For a method that returns `Result<T, SendError>`: returns the error as if the method had.
pub(crate) struct Merge;

impl<T> Failure<Result<T, SendError>> for Merge {
    type Outcome = Result<T, SendError>;

    const TAKES_ERRORS: bool = true;

    #[inline]
    fn succeed(result: Self::Outcome) -> Self::Outcome {
        result
    }

    #[inline]
    fn fail(error: SendError) -> Self::Outcome {
        Err(error)
    }
}

/// Carries an error out of a typed hook, to a sender that takes errors.
struct Failed(SendError);

/// Unwinds to the nearest [`catch_failure`], and prints nothing.
pub(crate) fn throw_failure(error: SendError) -> ! {
    panic::resume_unwind(Box::new(Failed(error)))
}

pub(crate) fn catch_failure<R>(run: impl FnOnce() -> Result<R, SendError>) -> Result<R, SendError> {
    panic::catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|payload| {
        Err(payload.downcast::<Failed>().unwrap_or_else(|other| panic::resume_unwind(other)).0)
    })
}
