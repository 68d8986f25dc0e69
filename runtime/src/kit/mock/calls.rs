//! The latest calls that a mock has had, for the text of a failure.

use std::collections::VecDeque;
use std::fmt::{self, Write};
use std::panic::Location;

use smallvec::SmallVec;

use super::showing::write_args;
use crate::{Invocation, Sel};

/// How many calls a failure shows.
const SHOWN: usize = 32;

/// Nearly every call is forgotten unread, so only its arguments are made text at once.
pub(super) struct Call {
    selector: Sel,
    args: Text,
    location: &'static Location<'static>,
}

/// Most arguments' text is short enough to need no allocation.
#[derive(Default)]
struct Text(SmallVec<[u8; 32]>);

#[derive(Default)]
pub(super) struct Calls {
    latest: VecDeque<Call>,
    forgotten: usize,
}

impl Call {
    /// This runs users' `Debug` impls, so the caller must hold no lock.
    pub fn of(invocation: &Invocation) -> Self {
        let mut args = Text::default();
        write_args(invocation, &mut args);
        Self { selector: invocation.selector(), args, location: invocation.location() }
    }
}

impl Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.extend_from_slice(text.as_bytes());
        Ok(())
    }
}

impl Calls {
    pub fn push(&mut self, call: Call) {
        if self.latest.len() == SHOWN {
            self.latest.pop_front();
            self.forgotten += 1;
        }
        self.latest.push_back(call);
    }

    pub fn lines(&self) -> Vec<String> {
        let forgotten = (self.forgotten > 0).then(|| format!("({} earlier)", self.forgotten));
        let line = |Call { selector, args, location }: &Call| {
            format!("{selector}({}) at {location}", String::from_utf8_lossy(&args.0))
        };
        forgotten.into_iter().chain(self.latest.iter().map(line)).collect()
    }
}
