//! A mock's account of the calls that it expects, and of those that it has had.

use std::any::Any;
use std::collections::VecDeque;
use std::error::Error;
use std::sync::{Arc, Mutex};
use std::{fmt, mem};

use super::expectation::Expected;
use super::quota::Quota;
use super::showing::show_arg;
use crate::kit::lock;
use crate::modes::Args;
use crate::{Invocation, Sel, SendError};

/// How many of the latest calls a failure shows.
const SHOWN_CALLS: usize = 32;

pub(super) struct Ledger {
    pub name: &'static str,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    is_lenient: bool,
    has_ended: bool,
    /// Each quota, with the `Expected` that it is part of.
    expectations: Vec<(Arc<Quota>, Arc<dyn Any + Send + Sync>)>,
    calls: VecDeque<String>,
    forgotten_calls: usize,
    /// Kept for the end, because the sender may swallow the failure or be on another thread.
    first_refusal: Option<String>,
}

impl Ledger {
    pub fn new(name: &'static str) -> Self {
        Self { name, state: Mutex::default() }
    }

    pub fn set_strict(&self, is_strict: bool) {
        lock(&self.state).is_lenient = !is_strict;
    }

    pub fn add(&self, quota: Arc<Quota>, expected: Arc<dyn Any + Send + Sync>) {
        lock(&self.state).expectations.push((quota, expected));
    }

    pub fn expectations<A: Args, R: 'static>(&self, selector: Sel) -> Vec<Arc<Expected<A, R>>> {
        let state = lock(&self.state);
        let own = state.expectations.iter().filter(|(quota, _)| quota.selector == selector);
        own.filter_map(|(_, expected)| expected.clone().downcast().ok()).collect()
    }

    /// Notes a call. A strict mock refuses it if it has ended, or expects nothing of that method.
    pub fn record(&self, invocation: &Invocation) -> Result<(), SendError> {
        let selector = invocation.selector();
        let show = |index| show_arg(invocation, index);
        let args: Vec<_> = (0..invocation.arg_count()).map(show).collect();
        let call = format!("{selector}({}) at {}", args.join(", "), invocation.location());

        let mut state = lock(&self.state);
        if state.has_ended && !state.is_lenient {
            return Err(self.refuse_after_end(selector));
        }
        if state.calls.len() == SHOWN_CALLS {
            state.calls.pop_front();
            state.forgotten_calls += 1;
        }
        state.calls.push_back(call);
        let is_expected = state.expectations.iter().any(|(quota, _)| quota.selector == selector);
        match is_expected || state.is_lenient {
            true => Ok(()),
            false => Err(state.refuse(self.name, selector, "nothing is expected of that method")),
        }
    }

    /// Gives a call to one of the quotas that match it, and returns its index.
    pub fn assign(&self, selector: Sel, matching: &[&Quota]) -> Result<Option<usize>, SendError> {
        // Held throughout, so that two threads cannot both take a quota's last call.
        let mut state = lock(&self.state);
        let forbidding = matching.iter().find(|quota| quota.forbids_calls());
        let mut able = (0..matching.len())
            .filter(|&index| forbidding.is_none() && matching[index].objection().is_none());
        let needy = able.clone().find(|&index| matching[index].needs_calls());
        if let Some(index) = needy.or_else(|| able.next_back()) {
            matching[index].take_call();
            return Ok(Some(index));
        }
        let why = match forbidding.or(matching.last()) {
            Some(quota) => quota.objection().unwrap_or_else(|| "it is out of order".to_owned()),
            None if state.is_lenient => return Ok(None),
            None => "no expectation matches its arguments".to_owned(),
        };
        Err(state.refuse(self.name, selector, &why))
    }

    pub fn refuse(&self, selector: Sel, why: &str) -> SendError {
        lock(&self.state).refuse(self.name, selector, why)
    }

    fn refuse_after_end(&self, selector: Sel) -> SendError {
        SendError::other(format!(
            "the mock of {} refused a call of `{selector}`: the mock has ended; keep the `Mock` \
             for as long as its object is in use",
            self.name
        ))
    }

    /// Gives the verdict, the first time, and lets go of the expectations.
    pub fn end(&self) -> Result<(), MockError> {
        let mut state = lock(&self.state);
        if mem::replace(&mut state.has_ended, true) {
            return Ok(());
        }
        let missing = || {
            let (quota, _) = state.expectations.iter().find(|(quota, _)| quota.needs_calls())?;
            Some(format!("had too few calls of {}", quota.call()))
        };
        let problem = state.first_refusal.clone().or_else(missing);
        let verdict = problem.map_or(Ok(()), |problem| Err(state.error(self.name, problem)));
        // They own users' closures, so they drop outside the lock.
        let expectations = mem::take(&mut state.expectations);
        drop(state);
        drop(expectations);
        verdict
    }
}

impl State {
    fn refuse(&mut self, name: &'static str, selector: Sel, why: &str) -> SendError {
        let problem = format!("refused a call of `{selector}`: {why}");
        self.first_refusal.get_or_insert_with(|| problem.clone());
        SendError::other(self.error(name, problem))
    }

    fn error(&self, name: &'static str, problem: String) -> MockError {
        let forgotten = Some(self.forgotten_calls).filter(|&count| count > 0);
        let forgotten = forgotten.map(|count| format!("({count} earlier)"));
        MockError {
            name,
            problem,
            expected: self.expectations.iter().map(|(quota, _)| quota.to_string()).collect(),
            actual: forgotten.into_iter().chain(self.calls.iter().cloned()).collect(),
        }
    }
}

/// Why a [`Mock`](super::Mock) failed. Its text lists the expected calls and the actual ones.
#[derive(Clone)]
pub struct MockError {
    name: &'static str,
    problem: String,
    expected: Vec<String>,
    actual: Vec<String>,
}

impl fmt::Display for MockError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the mock of {} {}", self.name, self.problem)?;
        for (title, calls) in [("expected", &self.expected), ("actual", &self.actual)] {
            write!(f, "\n{title} calls:{}", if calls.is_empty() { " none" } else { "" })?;
            calls.iter().try_for_each(|call| write!(f, "\n    {call}"))?;
        }
        Ok(())
    }
}

/// The same as `Display`, so that `unwrap` prints something readable.
impl fmt::Debug for MockError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for MockError {}
