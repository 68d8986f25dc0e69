//! Hooks, and what is built on them: guards, proxies, observers and mocks.

#![forbid(unsafe_code)]

mod forwarded;
mod guard;
mod hierarchy;
mod hooks;
mod mocks;
mod observers;
mod panics;
mod pointcuts;
mod proxies;
mod removal;
mod results;
mod scopes;
mod stand_ins;
mod stored;
mod threads;

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use objrt::modes::{Args, Subject};
use objrt::prelude::*;
use objrt::{MethodRef, Referent};
use objrt_tests::support::note;

/// Every test shares the classes in this file, so they take only hooks on one object or in a scope.
#[objc_class]
#[derive(Default)]
struct Greeter;

#[objc_class]
impl Greeter {
    fn greet(&self, other: &str) -> String {
        note("greet");
        format!("hello {other}")
    }

    fn double(&self, number: i64) -> i64 {
        note("double");
        number * 2
    }

    fn shout(&self, text: String) -> String {
        text.to_uppercase()
    }

    fn species() -> String {
        "human".into()
    }
}

/// Forwards everything to its target, if it has one.
#[objc_class]
#[derive(Default)]
struct Agent {
    #[property(weak)]
    client: Prop<Weak<Object>>,
}

#[objc_class]
impl Agent {
    #[forwarding_target_for_selector]
    fn target(&self, _: Sel) -> Option<Id<Object>> {
        self.client.upgrade()
    }
}

fn greeter() -> Id<Greeter> {
    Id::default()
}

fn agent_for(client: &Object) -> Id<Agent> {
    let agent = Id::new(Agent::default());
    agent.set_client(Some(client.retain()));
    agent
}

/// A hook that notes `name` before the method runs.
fn noting<T: ?Sized + Referent, S: Subject<T>, A: Args, R: 'static>(
    method: MethodRef<T, S, A, R>,
    name: &'static str,
) -> Hook {
    Hook::before(method, move |_, _| note(name))
}

fn note_and_proceed(invocation: &mut Invocation) -> Result<(), SendError> {
    note(invocation.to_string());
    invocation.proceed()
}

/// A hook that makes an object forward to `client`.
fn forwarding_to(client: &Object) -> Hook {
    let client = client.retain();
    Hook::selector(Object::class(), sel!(forwardingTargetForSelector:), move |invocation| {
        invocation.set_result(Some(client.clone()))
    })
}

fn hooks_on(class: Class) -> usize {
    Hook::installed().iter().filter(|hook| hook.class == Some(class)).count()
}

/// Every order of the numbers below `count`.
fn orders(count: usize) -> Vec<Vec<usize>> {
    let insert_everywhere = |order: Vec<usize>| {
        (0..count).map(move |at| [&order[..at], &[count - 1], &order[at..]].concat())
    };
    match count {
        0 => vec![vec![]],
        _ => orders(count - 1).into_iter().flat_map(insert_everywhere).collect(),
    }
}

/// The output of a future that never waits.
fn ready<F: Future>(future: F) -> F::Output {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => output,
        Poll::Pending => panic!("the future should be ready"),
    }
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
