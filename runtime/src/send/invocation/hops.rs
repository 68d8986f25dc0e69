//! The limits that turn a forwarding cycle into an error.
//!
//! They belong to one invocation. A method that sends a new message starts afresh, so recursion
//! through a proxy is limited only by the stack.

use std::{hint, ptr};

use super::Invocation;
use crate::raw::Undo;
use crate::send::error::Hop;
use crate::{Object, SendError};

/// How many forwarding targets a message may pass. They are followed in a loop.
const MAX_TARGETS: u32 = 65_536;
/// How many times a message may be sent on from inside another such send.
const MAX_DEPTH: u32 = 256;
/// How much stack those sends may take: well within a new thread's 2 MiB.
const MAX_STACK: usize = 1536 << 10;
/// The most hops that an error lists.
const LISTED: u32 = 32;

/// How far a message has come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hops {
    targets: u32,
    depth: u32,
    /// Where the stack stood at the depth of 1. It is only ever subtracted from.
    stack_start: usize,
}

impl Hops {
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
        self.0.hops.targets += 1;
        match self.0.hops.targets > MAX_TARGETS - LISTED || self.0.cycle.is_some() {
            true => self.note_hop(self.0.hops.targets > MAX_TARGETS),
            false => Ok(()),
        }
    }

    /// Counts a send of this message from inside another.
    #[inline]
    pub(crate) fn count_depth(&mut self) -> Result<(), SendError> {
        self.0.hops.depth += 1;
        let (hops, position) = (self.0.hops, stack_position());
        let stack = match hops.depth {
            1 => {
                self.0.hops.stack_start = position;
                0
            }
            _ => hops.expected_stack(position),
        };
        // Two hops are no cycle yet, whatever they take.
        let is_too_deep = hops.depth > MAX_DEPTH || (hops.depth > 2 && stack > MAX_STACK);
        match hops.depth > MAX_DEPTH - LISTED || stack > MAX_STACK / 4 || self.0.cycle.is_some() {
            true => self.note_hop(is_too_deep),
            false => Ok(()),
        }
    }

    /// Has `run` carry on the count of `origin`, the same send further up the stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn continuing<R>(
        &mut self,
        origin: Option<&Self>,
        run: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let Some(origin) = origin.filter(|origin| origin.0.hops.depth > 0) else {
            return run(self);
        };
        let mut scope = self.scope();
        scope.0.hops = origin.0.hops;
        scope.0.journal.extend(origin.0.journal.iter().filter_map(|undo| match *undo {
            Undo::Hop(hop, target) => Some(Undo::Hop(hop, target)),
            _ => None,
        }));
        run(&mut scope)
    }

    /// Hops are noted only near a limit, so ordinary forwarding does not allocate.
    ///
    /// A message that has once gone too far fails at every later hop. Otherwise a forwarder that
    /// tries a second target after the first one fails would explore a cycle in exponential time.
    #[cold]
    fn note_hop(&mut self, is_too_far: bool) -> Result<(), SendError> {
        let (target, selector) = (self.target(), self.selector());
        if !target.is_placed() {
            return Err(SendError::Unplaced { selector });
        }
        let last = (Hop { class: target.isa().visible(), selector }, ptr::from_ref(target));
        if is_too_far && self.0.cycle.is_none() {
            self.0.cycle = Some(self.last_turn(last));
        }
        match &self.0.cycle {
            Some(cycle) => Err(SendError::ForwardingCycle { hops: cycle.to_vec() }),
            None => {
                self.0.journal.push(Undo::Hop(last.0, last.1));
                Ok(())
            }
        }
    }

    /// The hops since the message was last in the same place: one turn of the cycle.
    fn last_turn(&self, last: (Hop, *const Object)) -> Box<[Hop]> {
        let mut hops = vec![last.0];
        for undo in self.0.journal.iter().rev() {
            if let Undo::Hop(hop, target) = *undo {
                hops.push(hop);
                if (hop, target) == last || hops.len() == LISTED as usize {
                    break;
                }
            }
        }
        hops.into_iter().rev().collect()
    }
}
