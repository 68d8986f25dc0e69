//! How often, and when, an expectation may take a call.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use std::panic::Location;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, Weak};

use crate::Sel;
use crate::kit::lock;

/// A number of calls, or a range of them: `1`, `2..`, `..=3`, `1..=3`, `1..4` or `..`.
///
/// ```
/// # use objrt::prelude::*;
/// let mock = Mock::partial(&Id::new(Object::new()));
/// mock.expect(method!(Object::hash)).times(2..);
/// mock.hash();
/// assert!(mock.verify().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Times {
    least: usize,
    most: usize,
}

macro_rules! times_from {
    ($($name:ident: $ty:ty => $least:expr, $most:expr;)*) => {$(
        impl From<$ty> for Times {
            #[track_caller]
            fn from($name: $ty) -> Self {
                let (least, most) = ($least, $most.filter(|&most| $least <= most));
                Self { least, most: most.expect("the range of calls should not be empty") }
            }
        }
    )*};
}

times_from! {
    count: usize => count, Some(count);
    range: Range<usize> => range.start, range.end.checked_sub(1);
    range: RangeInclusive<usize> => *range.start(), Some(*range.end());
    range: RangeFrom<usize> => range.start, Some(usize::MAX);
    range: RangeTo<usize> => usize::MIN, range.end.checked_sub(1);
    range: RangeToInclusive<usize> => usize::MIN, Some(range.end);
    _all: RangeFull => usize::MIN, Some(usize::MAX);
}

impl fmt::Display for Times {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.least, self.most) {
            (0, usize::MAX) => f.write_str("any number"),
            (least, usize::MAX) => write!(f, "at least {least}"),
            (least, most) if least == most => write!(f, "exactly {least}"),
            (least, most) => write!(f, "{least} to {most}"),
        }
    }
}

/// An order for expectations, of one mock or of several: see
/// [`Expectation::in_sequence`](super::Expectation::in_sequence).
///
/// ```
/// # use objrt::prelude::*;
/// let (mock, order) = (Mock::partial(&Id::new(Object::new())), objrt::mock::Sequence::new());
/// mock.expect(method!(Object::hash)).times(1).in_sequence(&order).returns(1);
/// mock.expect(method!(Object::hash)).times(1).in_sequence(&order).returns(2);
/// assert_eq!([mock.hash(), mock.hash()], [1, 2]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sequence(Arc<Mutex<Steps>>);

/// The steps that can hold up another, by their position in the sequence.
#[derive(Debug, Default)]
struct Steps {
    len: usize,
    /// The steps that still need calls, and so hold up later steps.
    unmet: BTreeMap<usize, Weak<Quota>>,
    /// The steps that have had a call, and so have shut out earlier steps.
    begun: BTreeMap<usize, Weak<Quota>>,
}

impl Sequence {
    /// A sequence with no steps yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Why it is not the turn of the step at `position`, if it is not.
    fn objection(&self, position: usize) -> Option<String> {
        let steps = lock(&self.0);
        let unmet = steps.unmet.range(..position).map(|(_, step)| ("after", step));
        let begun = steps.begun.range(position + 1..).map(|(_, step)| ("before", step));
        let (order, step) =
            unmet.chain(begun).find_map(|(order, step)| Some((order, step.upgrade()?)))?;
        drop(steps);
        Some(format!("it must come {order} {}", step.call()))
    }
}

/// The part of an expectation that does not depend on the method's types. It holds no user code.
///
/// Its numbers change only under its ledger's lock. They are atomics because a sequence shares it.
pub(super) struct Quota {
    pub selector: Sel,
    location: &'static Location<'static>,
    least: AtomicUsize,
    most: AtomicUsize,
    calls: AtomicUsize,
    /// What the matchers accept.
    args: Mutex<Vec<String>>,
    /// Whether there are `sequences`, which spares most calls their lock.
    is_ordered: AtomicBool,
    /// Each sequence that the quota is a step of, with its position there. Locked before they are.
    sequences: Mutex<Vec<(Sequence, usize)>>,
}

/// How a quota stands with its calls. A call is offered to expectations in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Demand {
    Forbids,
    Needs,
    HasRoom,
    Full,
}

impl Quota {
    pub fn new(selector: Sel, location: &'static Location<'static>) -> Self {
        let (calls, args, is_ordered, sequences) = Default::default();
        let (least, most) = (1.into(), usize::MAX.into());
        Self { selector, location, least, most, calls, args, is_ordered, sequences }
    }

    pub fn describe_args(&self, args: String) {
        lock(&self.args).push(args);
    }

    fn tally(&self) -> (Times, usize) {
        let times = Times { least: self.least.load(Relaxed), most: self.most.load(Relaxed) };
        (times, self.calls.load(Relaxed))
    }

    pub fn set_times(self: &Arc<Self>, times: Times) {
        self.least.store(times.least, Relaxed);
        self.most.store(times.most, Relaxed);
        self.update_sequences();
    }

    pub fn take_call(self: &Arc<Self>) {
        self.calls.store(self.calls.load(Relaxed) + 1, Relaxed);
        self.update_sequences();
    }

    /// Makes the quota the last step of `sequence`, unless it is a step of it already.
    pub fn join(self: &Arc<Self>, sequence: &Sequence) {
        let mut sequences = lock(&self.sequences);
        if !sequences.iter().any(|(joined, _)| Arc::ptr_eq(&joined.0, &sequence.0)) {
            let mut steps = lock(&sequence.0);
            sequences.push((sequence.clone(), steps.len));
            steps.len += 1;
        }
        drop(sequences);
        self.is_ordered.store(true, Relaxed);
        self.update_sequences();
    }

    fn update_sequences(self: &Arc<Self>) {
        if !self.is_ordered.load(Relaxed) {
            return;
        }
        let (times, calls) = self.tally();
        for (sequence, position) in &*lock(&self.sequences) {
            let mut steps = lock(&sequence.0);
            match calls < times.least {
                true => steps.unmet.insert(*position, Arc::downgrade(self)),
                false => steps.unmet.remove(position),
            };
            if calls > 0 {
                steps.begun.insert(*position, Arc::downgrade(self));
            }
        }
    }

    pub fn demand(&self) -> Demand {
        match self.tally() {
            (times, _) if times.most == 0 => Demand::Forbids,
            (times, calls) if calls < times.least => Demand::Needs,
            (times, calls) if calls < times.most => Demand::HasRoom,
            _ => Demand::Full,
        }
    }

    /// Why the quota cannot take a call now, if it cannot.
    pub fn objection(&self) -> Option<String> {
        let (times, calls) = self.tally();
        if calls >= times.most {
            return Some(format!("it is one too many for {times}"));
        }
        let sequences = self.is_ordered.load(Relaxed).then(|| lock(&self.sequences).clone())?;
        sequences.iter().find_map(|(sequence, position)| sequence.objection(*position))
    }

    /// The call that it expects, as in `put:value:("age", _)`.
    pub fn call(&self) -> String {
        match &lock(&self.args)[..] {
            [] if self.selector.arg_count() > 0 => format!("{}(..)", self.selector),
            args => format!("{}({})", self.selector, args.join("; ")),
        }
    }
}

/// A sequence can outlive the mock that one of its steps belongs to.
impl Drop for Quota {
    fn drop(&mut self) {
        for (sequence, position) in &*lock(&self.sequences) {
            let mut steps = lock(&sequence.0);
            steps.unmet.remove(position);
            steps.begun.remove(position);
        }
    }
}

impl fmt::Display for Quota {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (call, (times, calls)) = (self.call(), self.tally());
        write!(f, "{call}: wanted {times}, got {calls}, at {}", self.location)
    }
}
