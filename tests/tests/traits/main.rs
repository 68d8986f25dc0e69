//! Tags, and proxies for ordinary traits.

#![forbid(unsafe_code)]

mod asynchronous;
mod errors;
mod exclusive;
mod interception;
mod mocks;
mod remote;
mod signatures;
mod supertraits;
mod tags;

use objrt::prelude::*;
use objrt_tests::support::note;

/// Notes the selector of each message to `object`.
fn watch(object: &Object) -> Token {
    let hook = Hook::matching(Pointcut::all(), |invocation| {
        note(invocation.selector().to_string());
        invocation.proceed()
    });
    hook.on(object).install().unwrap()
}

fn names(methods: &[Method]) -> Vec<String> {
    methods.iter().map(Method::to_string).collect()
}
