//! Judging, in a constant, what the searches for a block's methods found.

#![allow(missing_docs, reason = "public only for the macros")]

use std::marker::PhantomData;

use super::declared::Declares;
use super::overrides::{Found, NotFound};
use crate::raw::MethodDescriptor;

/// What a search gave, as a type. A pair is the outcomes of the searches at even and odd indices:
/// the compiler takes much less time over one such tree than over each search alone.
pub trait Outcome {
    /// A constant cannot run a search, so it takes this, with the type that the search would give.
    const VALUE: Self;
    const VERDICT: Verdict;
}

impl<T, const NAME: u64, S, Via, const SAME: bool> Outcome for Found<T, NAME, S, Via, SAME>
where
    T: ?Sized + Declares<NAME, S, Via>,
    Via: ?Sized,
{
    const VALUE: Self = Self(PhantomData);
    const VERDICT: Verdict = Verdict::Found { method: &T::METHOD, is_same: SAME };
}

impl Outcome for NotFound {
    const VALUE: Self = Self;
    const VERDICT: Verdict = Verdict::NotFound;
}

impl<Even: Outcome, Odd: Outcome> Outcome for (Even, Odd) {
    const VALUE: Self = (Even::VALUE, Odd::VALUE);
    const VERDICT: Verdict = match (Even::VERDICT, Odd::VERDICT) {
        (Verdict::NotFound, Verdict::NotFound) => Verdict::NotFound,
        _ => Verdict::Pair(&[Even::VERDICT, Odd::VERDICT]),
    };
}

/// An [`Outcome`], as a value.
#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    NotFound,
    Found { method: &'static MethodDescriptor, is_same: bool },
    Pair(&'static [Self; 2]),
}

pub const fn verdict<O: Outcome>(outcome: O) -> Verdict {
    std::mem::forget(outcome);
    O::VERDICT
}

/// Never returns, so the compiler discards the search that follows it.
///
/// A `break` would do that too, but would raise `unreachable_code`, which the user's crate may
/// forbid. That lint is over by the time that [`unreached`] makes `T` the type `!`.
pub const fn stop<T>() -> T {
    unreachable!()
}

pub const fn unreached<O>(_: <fn() -> ! as Function>::Output, outcome: O) -> O {
    outcome
}

/// Stable Rust can write `!` only as the result of a fn.
pub trait Function {
    type Output;
}

impl<T> Function for fn() -> T {
    type Output = T;
}

/// Fails to compile unless a method with this `selector` may stand below what its search found.
#[track_caller]
pub const fn may_override(verdict: Verdict, index: usize, selector: &str) {
    let Verdict::Found { method: inherited, is_same } = verdict.at(index) else { return };
    if !is_same {
        refuse(&[
            "this method overrides one with another signature; rename it, or write `",
            inherited.source,
            "`",
        ]);
    } else if !same_text(inherited.selector, selector) {
        refuse(&[
            "this method has the selector `",
            selector,
            "`, but overrides one whose selector is `",
            inherited.selector,
            "`; give them one selector, or different names",
        ]);
    }
}

/// The check for a method that is marked `#[overrides]`.
#[track_caller]
pub const fn must_override(verdict: Verdict, index: usize, selector: &str) {
    assert!(
        matches!(verdict.at(index), Verdict::Found { .. }),
        "no superclass has a method of this name; correct the name, or remove `#[overrides]`"
    );
    may_override(verdict, index, selector);
}

/// The check for a method whose body has `super.name(..)`.
#[track_caller]
pub const fn calls_super(verdict: Verdict, index: usize, selector: &str) {
    assert!(
        matches!(verdict.at(index), Verdict::Found { .. }),
        "this method calls `super`, but no superclass has a method of its name; for one that is \
         resolved or forwarded, write `msg_send![super, ..]`"
    );
    may_override(verdict, index, selector);
}

impl Verdict {
    pub const fn at(self, index: usize) -> Self {
        match self {
            Self::Pair(halves) => halves[index % 2].at(index / 2),
            single => single,
        }
    }

    /// Whether the future of the method that was found is local, or else `fallback`.
    pub const fn is_local_or(self, fallback: bool) -> bool {
        match self {
            Self::Found { method, .. } => matches!(method.asyncness, Some(true)),
            _ => fallback,
        }
    }

    /// The selector of the method that was found, or else `fallback`.
    pub const fn selector_or(self, fallback: &'static str) -> &'static str {
        match self {
            Self::Found { method, .. } => method.selector,
            _ => fallback,
        }
    }
}

const fn same_text(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, rest_a @ ..], [y, rest_b @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (rest_a, rest_b);
    }
    a.is_empty() && b.is_empty()
}

/// Panics with the concatenation of `parts`, which `format!` cannot do in a constant.
#[track_caller]
const fn refuse(mut parts: &[&str]) {
    let mut buffer = [0; 2048];
    let mut len = 0;
    while let [part, rest @ ..] = parts
        && len + part.len() <= buffer.len()
    {
        let (_, free) = buffer.split_at_mut(len);
        free.split_at_mut(part.len()).0.copy_from_slice(part.as_bytes());
        len += part.len();
        parts = rest;
    }
    if let Ok(message) = str::from_utf8(buffer.split_at(len).0) {
        panic!("{}", message);
    }
}
