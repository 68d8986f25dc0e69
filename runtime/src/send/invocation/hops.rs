//! The limits that turn a forwarding cycle into an error.
//!
//! The limits apply to one invocation. A method that sends a new message starts afresh, so recursion
//! through a proxy is limited only by the stack.

use std::{hint, ptr};

use super::Invocation;
use crate::SendError;
use crate::send::error::Hop;
use crate::sync::ThreadId;

/// How many forwarding targets a message may pass. They are followed in a loop.
const MAX_TARGETS: u32 = 65_536;
/// How many times a message may be sent on from inside another such send.
const MAX_DEPTH: u16 = 256;
/// How much stack those sends may take: well within a new thread's 2 MiB.
const MAX_STACK: usize = 1536 << 10;
/// The most hops that an error lists.
const LISTED: u16 = 32;

/// How far a message has come.
#[derive(Default)]
pub(crate) struct Hops {
    /// Each scope restores this.
    pub count: HopCount,
    /// Made only near a limit, so that ordinary forwarding does not allocate.
    trail: Option<Box<Trail>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct HopCount {
    targets: u32,
    depth: u16,
    /// How many of the trail's hops lead here. Any later ones were in scopes that have ended.
    noted: u16,
    /// The address that the stack had reached at a depth of 1.
    stack_start: usize,
}

/// The count of a send that goes on inside its future.
#[derive(Clone, Copy)]
pub(crate) struct SavedHops {
    count: HopCount,
    thread: ThreadId,
}

impl SavedHops {
    /// Another thread has another stack, which is measured afresh.
    pub fn restore(self) -> HopCount {
        match self.thread == ThreadId::current() {
            true => self.count,
            false => HopCount { stack_start: stack_position(), ..self.count },
        }
    }
}

#[derive(Default)]
struct Trail {
    /// Each hop, with the address of its target.
    hops: Vec<(Hop, usize)>,
    /// The last turn of the cycle, once the message has gone too far.
    cycle: Option<Vec<Hop>>,
}

impl Hops {
    /// The hops of a new invocation of the same send, further down the stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn continued(&self) -> Self {
        let copy = |trail: &Trail| Box::new(Trail { hops: trail.hops.clone(), cycle: None });
        Self { count: self.count, trail: self.trail.as_deref().map(copy) }
    }

    #[inline]
    pub fn forget_trail(&mut self) {
        self.trail = None;
    }

    #[inline]
    fn has_cycle(&self) -> bool {
        self.trail.as_ref().is_some_and(|trail| trail.cycle.is_some())
    }
}

impl Trail {
    /// The hops since the message was last where it is now: one turn of the cycle.
    fn last_turn(&self) -> Vec<Hop> {
        let listed = &self.hops[self.hops.len().saturating_sub(LISTED.into())..];
        let start = listed
            .split_last()
            .and_then(|(last, before)| before.iter().rposition(|hop| hop == last));
        listed[start.unwrap_or(0)..].iter().map(|&(hop, _)| hop).collect()
    }
}

impl HopCount {
    #[inline]
    pub fn save(self) -> SavedHops {
        SavedHops { count: Self { noted: 0, ..self }, thread: ThreadId::current() }
    }

    /// The stack that the message will have used by its next hop, going by those so far. Hooks and
    /// forwarders are users' code, so only measuring tells what a hop takes.
    fn expected_stack(self, position: usize) -> usize {
        let (used, depth) = (self.stack_start.abs_diff(position), self.depth as usize);
        // Miri's addresses say nothing about a stack, and nor do those of two different stacks.
        match cfg!(miri) || used > 2 * MAX_STACK {
            true => 0,
            false => used / (depth - 1) * (depth + 1),
        }
    }
}

#[inline(never)]
fn stack_position() -> usize {
    let marker = 0_u8;
    hint::black_box(&raw const marker).addr()
}

impl Invocation {
    /// Counts a step to a forwarding target.
    #[inline]
    pub(crate) fn count_target(&mut self) -> Result<(), SendError> {
        let hops = self.hops_mut();
        hops.count.targets += 1;
        let targets = hops.count.targets;
        match targets > MAX_TARGETS - u32::from(LISTED) || hops.has_cycle() {
            true => self.note_hop(targets > MAX_TARGETS),
            false => Ok(()),
        }
    }

    /// Counts a send of this message from inside another.
    #[inline]
    pub(crate) fn count_depth(&mut self) -> Result<(), SendError> {
        let (hops, position) = (self.hops_mut(), stack_position());
        hops.count.depth += 1;
        let depth = hops.count.depth;
        let stack = match depth {
            1 => {
                hops.count.stack_start = position;
                0
            }
            _ => hops.count.expected_stack(position),
        };
        // Two hops are no cycle yet, however much stack they take.
        let is_too_deep = depth > MAX_DEPTH || (depth > 2 && stack > MAX_STACK);
        match depth > MAX_DEPTH - LISTED || stack > MAX_STACK / 4 || hops.has_cycle() {
            true => self.note_hop(is_too_deep),
            false => Ok(()),
        }
    }

    /// Adds the current target and selector to the trail, and fails if the message `is_too_far`.
    ///
    /// A message that has once gone too far fails at every later hop. Otherwise a forwarder that
    /// tries a second target after the first one fails would explore a cycle in exponential time.
    #[cold]
    fn note_hop(&mut self, is_too_far: bool) -> Result<(), SendError> {
        let (target, selector) = (self.target(), self.selector());
        if !target.is_placed() {
            return Err(SendError::Unplaced { selector });
        }
        let hop = (Hop { class: target.isa().visible(), selector }, ptr::from_ref(target).addr());
        let Hops { count, trail } = self.hops_mut();
        let trail = trail.get_or_insert_default();
        if trail.cycle.is_none() {
            trail.hops.truncate(count.noted.into());
            trail.hops.push(hop);
            count.noted += 1;
            trail.cycle = is_too_far.then(|| trail.last_turn());
        }
        trail.cycle.clone().map_or(Ok(()), |hops| Err(SendError::ForwardingCycle { hops }))
    }
}
