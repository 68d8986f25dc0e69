//! Telling C that something went wrong.

use std::cell::RefCell;
use std::error::Error;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::io::{self, Write};
use std::{mem, process};

use super::crossing::Refusal;
use super::prototype::Prototype;
use crate::sync::{Mutex, lock};
use crate::{Invocation, SendError, Signature};

pub(super) const NULL_SELECTOR: &str = "C sent a message with a null selector";

/// What the body of an exported function gives.
pub(super) type Outcome<T> = Result<T, Box<dyn Error>>;

/// It borrows the message.
pub(super) type Handler = extern "C-unwind" fn(message: *const c_char);

static HANDLER: Mutex<Option<Handler>> = Mutex::new(None);

thread_local! {
    static LAST_ERROR: RefCell<Option<CString>> = const { RefCell::new(None) };
}

/// Why a message failed before its arguments could be read.
pub(super) struct Unread {
    pub error: SendError,
    /// How the sender takes its result, if that is known.
    pub result: Option<&'static Prototype>,
}

impl Unread {
    #[cold]
    pub fn new(error: SendError, signature: &Signature) -> Self {
        Self { error, result: Prototype::of_result(signature) }
    }
}

impl From<SendError> for Unread {
    fn from(error: SendError) -> Self {
        Self { error, result: None }
    }
}

/// Which of a message's values is meant.
pub(super) enum Place {
    Argument(usize),
    Result,
}

/// The error for a value that cannot cross.
#[cold]
pub(super) fn refused(invocation: &Invocation, place: Place, refusal: &Refusal) -> SendError {
    SendError::other(match place {
        Place::Argument(index) => format!("{invocation}: argument {index} {refusal}"),
        Place::Result => format!("{invocation}: the result {refusal}"),
    })
}

/// Ends a send from C that has failed. If this returns, the sender gets zero.
#[cold]
pub(super) fn report(error: impl Display) {
    let handler = *lock(&HANDLER);
    let Some(handler) = handler else {
        _ = writeln!(io::stderr(), "objrt: {error}");
        process::abort();
    };
    handler(c_text(error).as_ptr());
}

/// Runs the body of an exported function, and keeps any error for `objrt_lastError`.
#[inline]
pub(super) fn noting<T>(body: impl FnOnce() -> Outcome<T>) -> Option<T> {
    body().map_err(note).ok()
}

#[cold]
fn note(error: Box<dyn Error>) {
    _ = LAST_ERROR.try_with(|last| last.replace(Some(c_text(error))));
}

fn c_text(text: impl Display) -> CString {
    CString::new(text.to_string().replace('\0', "\\0")).unwrap_or_default()
}

pub(super) fn replace_handler(handler: Option<Handler>) -> Option<Handler> {
    mem::replace(&mut lock(&HANDLER), handler)
}

pub(super) fn last_error() -> Option<*const c_char> {
    LAST_ERROR.try_with(|last| last.borrow().as_ref().map(|text| text.as_ptr())).ok()?
}
