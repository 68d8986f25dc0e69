//! Telling C that something went wrong.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::io::{self, Write};
use std::{mem, process, ptr};

use super::crossing::Refusal;
use crate::sync::{Mutex, lock};
use crate::{Invocation, SendError};

type Handler = unsafe extern "C-unwind" fn(message: *const c_char);

static HANDLER: Mutex<Option<Handler>> = Mutex::new(None);

thread_local! {
    static LAST_ERROR: RefCell<Option<CString>> = const { RefCell::new(None) };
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
    // SAFETY: C vouched for the handler, which borrows the text.
    unsafe { handler(c_text(error).as_ptr()) }
}

/// Runs the body of an exported function, and keeps any error for `objrt_lastError`.
pub(super) fn noting<T>(body: impl FnOnce() -> Result<T, Box<dyn std::error::Error>>) -> Option<T> {
    let note = |error| _ = LAST_ERROR.try_with(|last| last.replace(Some(c_text(error))));
    body().map_err(note).ok()
}

fn c_text(text: impl Display) -> CString {
    CString::new(text.to_string().replace('\0', "\\0")).unwrap_or_default()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn objrt_setErrorHandler(handler: Option<Handler>) -> Option<Handler> {
    mem::replace(&mut lock(&HANDLER), handler)
}

#[unsafe(no_mangle)]
extern "C" fn objrt_lastError() -> *const c_char {
    let text = LAST_ERROR.try_with(|last| last.borrow().as_ref().map(|text| text.as_ptr()));
    text.ok().flatten().unwrap_or(ptr::null())
}
