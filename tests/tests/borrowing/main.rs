//! Methods whose arguments and results have lifetimes, or are `impl Trait`.

#![forbid(unsafe_code)]

mod hooks;
mod mocks;
mod opaque;
mod overrides;
mod sends;
mod signatures;
mod untyped;

use objrt::BorrowError;
use objrt::prelude::*;
use objrt_tests::pages::Page;

fn page(text: &str) -> Id<Page> {
    Id::new(Page::new(text))
}

#[track_caller]
fn cause<T: std::fmt::Debug>(outcome: Result<T, SendError>) -> BorrowError {
    match outcome {
        Err(SendError::Borrowed { cause, .. }) => cause,
        other => panic!("expected an error about a borrow, and got {other:?}"),
    }
}
