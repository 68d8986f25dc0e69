//! Finding out what a plugin's `#[load]`s install, so that it can go when their build does.

use std::cell::RefCell;
use std::ops::Range;
use std::panic::Location;
use std::ptr;
use std::sync::Arc;

use super::{Mutex, Token, lock};

thread_local! {
    static RECORDING: RefCell<Option<(Range<usize>, Vec<Token>)>> = const { RefCell::new(None) };
}

/// Calls `run`, which must not unwind. Also returns a second token for each installation that the
/// code in `image` made meanwhile, on this thread.
pub(crate) fn record<R>(image: Range<usize>, run: impl FnOnce() -> R) -> (R, Vec<Token>) {
    RECORDING.set(Some((image, Vec::new())));
    let result = run();
    (result, RECORDING.take().map(|(_, tokens)| tokens).unwrap_or_default())
}

/// Shares `token` with the recording, if there is one of the image that `caller` is in.
pub(super) fn share(token: Token, caller: &'static Location<'static>) -> Token {
    let is_recorded = RECORDING.try_with(|recording| {
        let address = ptr::from_ref(caller).addr();
        recording.borrow().as_ref().is_some_and(|(image, _)| image.contains(&address))
    });
    if is_recorded != Ok(true) {
        return token;
    }
    let shared = Arc::new(Mutex::new(Some(token)));
    let [ours, theirs] = [shared.clone(), shared].map(|shared| {
        Token::new(move || {
            let token = lock(&shared).take();
            drop(token);
        })
    });
    RECORDING.with_borrow_mut(|recording| recording.as_mut().map(|own| own.1.push(ours)));
    theirs
}
