//! Telling C that something went wrong.

#![allow(unsafe_code)]

use std::cell::RefCell;
use std::error::Error;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::io::{self, Write};
use std::{mem, process, ptr};

use super::prototype::Prototype;
use crate::sync::{Mutex, lock};
use crate::{SendError, Signature};

pub(super) const NULL_SELECTOR: &str = "C sent a message with a null selector";

/// What the body of an exported function gives.
pub(super) type Fallible<T> = Result<T, Box<dyn Error>>;

/// C's error handler. The message is valid only during the call.
type Handler = extern "C-unwind" fn(message: *const c_char);

static HANDLER: Mutex<Option<Handler>> = Mutex::new(None);

thread_local! {
    static LAST_ERROR: RefCell<Option<CString>> = const { RefCell::new(None) };
}

/// The failure of a message before its arguments could be read.
pub(super) struct EarlyFailure {
    pub error: SendError,
    /// The prototype of a stub that can give the sender zero, if the result's type is known.
    pub zero: Option<&'static Prototype>,
}

impl EarlyFailure {
    #[cold]
    pub fn new(error: SendError, signature: &Signature) -> Self {
        Self { error, zero: Prototype::of_result(signature) }
    }
}

impl From<SendError> for EarlyFailure {
    fn from(error: SendError) -> Self {
        Self { error, zero: None }
    }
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
pub(super) fn recording_error<T>(body: impl FnOnce() -> Fallible<T>) -> Option<T> {
    body().map_err(note).ok()
}

#[cold]
fn note(error: Box<dyn Error>) {
    _ = LAST_ERROR.try_with(|last| last.replace(Some(c_text(error))));
}

fn c_text(text: impl Display) -> CString {
    CString::new(text.to_string().replace('\0', "\\0")).unwrap_or_default()
}

#[unsafe(no_mangle)]
extern "C" fn objrt_setErrorHandler(handler: Option<Handler>) -> Option<Handler> {
    mem::replace(&mut lock(&HANDLER), handler)
}

#[unsafe(no_mangle)]
extern "C" fn objrt_lastError() -> *const c_char {
    let last = LAST_ERROR.try_with(|last| last.borrow().as_ref().map(|text| text.as_ptr()));
    last.ok().flatten().unwrap_or(ptr::null())
}
