//! How often, and when, an expectation may take a call.

use std::fmt;
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use std::panic::Location;
use std::sync::{Arc, Mutex, Weak};

use crate::Sel;
use crate::kit::lock;

/// A number of calls, or a range of them: `1`, `2..`, `..=3`, `1..=3`, `1..4` or `..`.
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
#[derive(Clone, Debug, Default)]
pub struct Sequence(Arc<Mutex<Vec<Weak<Quota>>>>);

impl Sequence {
    /// A sequence with no steps yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Why it is not the turn of `quota`, if it is not.
    fn objection(&self, quota: &Quota) -> Option<String> {
        let steps: Vec<_> = lock(&self.0).iter().filter_map(Weak::upgrade).collect();
        let place = steps.iter().position(|step| std::ptr::eq(&**step, quota))?;
        let unmet = steps[..place].iter().find(|step| step.needs_calls());
        let begun = || steps[place + 1..].iter().find(|step| lock(&step.state).calls > 0);
        (unmet.map(|step| format!("it must come after {}", step.call())))
            .or_else(|| begun().map(|step| format!("it must come before {}", step.call())))
    }
}

/// The part of an expectation that does not depend on the method's types.
pub(super) struct Quota {
    pub selector: Sel,
    location: &'static Location<'static>,
    state: Mutex<State>,
}

struct State {
    times: Times,
    calls: usize,
    /// What the matchers accept.
    args: Vec<String>,
    sequences: Vec<Sequence>,
}

impl Quota {
    pub fn new(selector: Sel, location: &'static Location<'static>) -> Self {
        let state = State { times: (1..).into(), calls: 0, args: vec![], sequences: vec![] };
        Self { selector, location, state: Mutex::new(state) }
    }

    pub fn set_times(&self, times: Times) {
        lock(&self.state).times = times;
    }

    pub fn describe_args(&self, args: String) {
        lock(&self.state).args.push(args);
    }

    pub fn join(self: &Arc<Self>, sequence: &Sequence) {
        lock(&sequence.0).push(Arc::downgrade(self));
        lock(&self.state).sequences.push(sequence.clone());
    }

    pub fn needs_calls(&self) -> bool {
        let state = lock(&self.state);
        state.calls < state.times.least
    }

    pub fn forbids_calls(&self) -> bool {
        lock(&self.state).times.most == 0
    }

    /// Why it cannot take a call now, if it cannot.
    pub fn objection(&self) -> Option<String> {
        let state = lock(&self.state);
        if state.calls >= state.times.most {
            return Some(format!("it is one too many for {}", state.times));
        }
        let sequences = state.sequences.clone();
        drop(state);
        sequences.iter().find_map(|sequence| sequence.objection(self))
    }

    pub fn take_call(&self) {
        lock(&self.state).calls += 1;
    }

    /// The call that it expects, as in `put:value:("age", _)`.
    pub fn call(&self) -> String {
        match &lock(&self.state).args[..] {
            [] if self.selector.arg_count() > 0 => format!("{}(..)", self.selector),
            args => format!("{}({})", self.selector, args.join("; ")),
        }
    }
}

impl fmt::Display for Quota {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let call = self.call();
        let State { times, calls, .. } = *lock(&self.state);
        write!(f, "{call}: wanted {times}, got {calls}, at {}", self.location)
    }
}
