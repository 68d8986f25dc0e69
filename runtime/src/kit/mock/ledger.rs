//! A mock's account of the calls that it expects, and of those that it has had.

use std::any::Any;
use std::collections::BTreeSet;
use std::error::Error;
use std::ops::Bound;
use std::sync::{Arc, Mutex};
use std::{fmt, mem};

use foldhash::{HashMap, HashSet};

use super::calls::{Call, Calls};
use super::expectation::Expected;
use super::quota::{Demand, Quota};
use crate::kit::lock;
use crate::modes::{Arguments, MethodTypes};
use crate::{Invocation, Sel, SendError};

pub(super) struct Ledger {
    pub name: &'static str,
    account: Mutex<Account>,
}

#[derive(Default)]
struct Account {
    is_lenient: bool,
    has_ended: bool,
    /// Each quota, with its expectation's `Expected`.
    expectations: Vec<(Arc<Quota>, Arc<dyn Any + Send + Sync>)>,
    /// By selector, the expectations in the order in which a call is offered to them.
    queues: HashMap<Sel, BTreeSet<Turn>>,
    /// The expected selectors that the object's class has no method for.
    lacking: HashSet<Sel>,
    calls: Calls,
    /// Reported again when the mock ends: the sender may swallow it, or be on another thread.
    first_refusal: Option<String>,
}

/// An expectation's place in its queue: by demand, and then oldest first among those that need
/// calls and newest first among the rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    demand: Demand,
    /// `index`, or its complement to put the newest first.
    order: usize,
    /// Where the expectation is in [`Account::expectations`].
    index: usize,
}

impl Ledger {
    pub fn new(name: &'static str) -> Self {
        Self { name, account: Mutex::default() }
    }

    pub fn set_strict(&self, is_strict: bool) {
        lock(&self.account).is_lenient = !is_strict;
    }

    /// Returns the index of the new expectation.
    pub fn add(&self, quota: Arc<Quota>, expected: Arc<dyn Any + Send + Sync>) -> usize {
        let mut account = lock(&self.account);
        let (index, selector) = (account.expectations.len(), quota.selector);
        account.expectations.push((quota, expected));
        let turn = account.turn(index);
        account.queues.entry(selector).or_default().insert(turn);
        index
    }

    pub fn change_quota(&self, index: usize, change: impl FnOnce(&Arc<Quota>)) {
        lock(&self.account).requeue(index, change);
    }

    /// Replaces an expectation's `Expected`, which a call that is under way may still be using.
    pub fn replace(&self, index: usize, expected: Arc<dyn Any + Send + Sync>) {
        let _earlier = mem::replace(&mut lock(&self.account).expectations[index].1, expected);
    }

    /// Whether there is an expectation for `selector` with these types.
    pub fn expects<A: MethodTypes<R>, R: 'static>(&self, selector: Sel) -> bool {
        lock(&self.account).next::<A, R>(selector, Bound::Unbounded).is_some()
    }

    /// Notes an expected selector that the class lacks, and returns whether it is the first.
    pub fn add_lacking(&self, selector: Sel) -> bool {
        let lacking = &mut lock(&self.account).lacking;
        lacking.insert(selector) && lacking.len() == 1
    }

    pub fn is_lacking(&self, selector: Sel) -> bool {
        lock(&self.account).lacking.contains(&selector)
    }

    /// Notes a call. A strict mock refuses it if it has ended, or expects nothing of that method.
    pub fn record(&self, invocation: &Invocation) -> Result<(), SendError> {
        let (selector, call) = (invocation.selector(), Call::of(invocation));
        let mut account = lock(&self.account);
        if account.has_ended && !account.is_lenient {
            return Err(self.refuse_after_end(selector));
        }
        account.calls.push(call);
        match account.queues.contains_key(&selector) || account.is_lenient {
            true => Ok(()),
            false => Err(account.refuse(self.name, selector, "nothing is expected of that method")),
        }
    }

    /// Gives a call to the first expectation in the queue that matches it and can take it.
    pub fn assign<'m, 's: 'm, 'a: 'm, 'b: 'm, 'c: 'm, 'd: 'm, A: MethodTypes<R>, R: 'static>(
        &self,
        selector: Sel,
        args: &Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
    ) -> Result<Option<Arc<Expected<A, R>>>, SendError> {
        // These own users' closures, so they are declared first and drop after the lock.
        let (mut objectors, mut from) = (Vec::new(), Bound::Unbounded);
        let mut account = lock(&self.account);
        while let Some((turn, expected)) = account.next::<A, R>(selector, from) {
            from = Bound::Excluded(turn);
            if !expected.predicates.is_empty() {
                // Matchers are users' code too.
                drop(account);
                if !expected.predicates.iter().all(|predicate| predicate(args)) {
                    drop(expected);
                    account = lock(&self.account);
                    continue;
                }
                account = lock(&self.account);
            }
            if account.take_call(turn.index, &expected.quota, turn.demand) {
                return Ok(Some(expected));
            }
            objectors.push((turn.index, expected));
            if turn.demand == Demand::Forbids {
                let why = objectors.last().and_then(|(_, own)| own.quota.objection());
                return Err(account.refuse(self.name, selector, &why.unwrap_or_default()));
            }
        }

        // Another thread may have moved a sequence on meanwhile.
        let taker = objectors
            .iter()
            .find(|(index, own)| account.take_call(*index, &own.quota, Demand::HasRoom));
        if let Some((_, expected)) = taker {
            return Ok(Some(expected.clone()));
        }
        let why = match objectors.iter().max_by_key(|(index, _)| index) {
            Some((_, newest)) => {
                newest.quota.objection().unwrap_or_else(|| "it is out of order".to_owned())
            }
            None if account.is_lenient => return Ok(None),
            None => "no expectation matches its arguments".to_owned(),
        };
        Err(account.refuse(self.name, selector, &why))
    }

    pub fn refuse(&self, selector: Sel, why: &str) -> SendError {
        lock(&self.account).refuse(self.name, selector, why)
    }

    fn refuse_after_end(&self, selector: Sel) -> SendError {
        SendError::other(format!(
            "the mock of {} refused a call of `{selector}`: the mock has ended; keep the `Mock` \
             for as long as its object is in use",
            self.name
        ))
    }

    /// Lets go of the expectations, and fails if a call was missing or refused. Unless this is the
    /// mock's end, its account starts afresh.
    pub fn settle(&self, is_end: bool) -> Result<(), MockError> {
        let mut account = lock(&self.account);
        if account.has_ended {
            return Ok(());
        }
        let missing = || {
            let mut quotas = account.expectations.iter().map(|(quota, _)| quota);
            let quota = quotas.find(|quota| quota.demand() == Demand::Needs)?;
            Some(format!("had too few calls of {}", quota.call()))
        };
        let problem = account.first_refusal.clone().or_else(missing);
        let outcome = problem.map_or(Ok(()), |problem| Err(account.error(self.name, problem)));
        let fresh =
            Account { is_lenient: account.is_lenient, has_ended: is_end, ..Account::default() };
        // Expectations own users' closures, so they drop outside the lock.
        let settled = mem::replace(&mut *account, fresh);
        drop(account);
        drop(settled);
        outcome
    }
}

impl Account {
    fn turn(&self, index: usize) -> Turn {
        let demand = self.expectations[index].0.demand();
        Turn { demand, order: if demand == Demand::Needs { index } else { !index }, index }
    }

    /// The first expectation with these types in the queue for `selector`, starting at `from`.
    fn next<A: MethodTypes<R>, R: 'static>(
        &self,
        selector: Sel,
        from: Bound<Turn>,
    ) -> Option<(Turn, Arc<Expected<A, R>>)> {
        let mut rest = self.queues.get(&selector)?.range((from, Bound::Unbounded));
        rest.find_map(|&turn| {
            Some((turn, self.expectations[turn.index].1.clone().downcast().ok()?))
        })
    }

    /// Gives an expectation a call, unless it objects, has been settled, or now has less demand than
    /// `least`, as it may if another thread has given it one.
    fn take_call(&mut self, index: usize, quota: &Arc<Quota>, least: Demand) -> bool {
        let is_able = self.expectations.get(index).is_some_and(|own| Arc::ptr_eq(&own.0, quota))
            && quota.demand() <= least
            && quota.objection().is_none();
        if is_able {
            self.requeue(index, Quota::take_call);
        }
        is_able
    }

    /// Changes an expectation's quota, and moves it to its new place in its queue.
    fn requeue(&mut self, index: usize, change: impl FnOnce(&Arc<Quota>)) {
        let (quota, old) = (&self.expectations[index].0, self.turn(index));
        change(quota);
        let new = self.turn(index);
        if new != old {
            let queue = self.queues.entry(quota.selector).or_default();
            queue.remove(&old);
            queue.insert(new);
        }
    }

    fn refuse(&mut self, name: &'static str, selector: Sel, why: &str) -> SendError {
        let problem = format!("refused a call of `{selector}`: {why}");
        self.first_refusal.get_or_insert_with(|| problem.clone());
        SendError::other(self.error(name, problem))
    }

    fn error(&self, name: &'static str, problem: String) -> MockError {
        MockError {
            name,
            problem,
            expected: self.expectations.iter().map(|(quota, _)| quota.to_string()).collect(),
            actual: self.calls.lines(),
        }
    }
}

/// Why a [`Mock`](super::Mock) failed. Its text lists the expected calls and the actual ones.
///
/// ```
/// # use objrt::prelude::*;
/// let mock = Mock::partial(&Id::new(Object::new()));
/// mock.expect(method!(Object::hash));
/// assert!(mock.verify().unwrap_err().to_string().contains("hash"));
/// ```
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
