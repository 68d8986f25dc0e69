//! The budget that turns a forwarding cycle into an error.
//!
//! It belongs to one invocation. A method that sends a new message starts a new budget, so
//! recursion through a proxy is limited only by the stack.

use std::ptr;

use super::Invocation;
use super::frame::Parts;
use super::scope::Undo;
use crate::dispatch::error::Hop;
use crate::sync::Interner;
use crate::{Object, SendError};

/// How many forwarding targets a message may pass. They are followed in a loop.
const BUDGET: u32 = 65_536;
/// Each `invoke` inside another uses stack, so it costs more: 256 of them spend the budget.
const NESTED_HOP: u32 = BUDGET / 256;
/// The stack that spends the budget in a debug build: well within a new thread's 2 MiB.
const STACK: usize = 1280 << 10;
/// The most hops that an error lists.
const LISTED: u32 = 32;
/// Hops are noted only this close to the limit, so ordinary forwarding does not allocate.
const NOTED_FROM: u32 = BUDGET - LISTED * NESTED_HOP;

impl Parts {
    /// A spent budget stays spent. Otherwise a forwarder that tries a second target after the
    /// first one fails would explore a cycle in exponential time.
    #[inline]
    pub(super) fn refund(&mut self, spent: u32) {
        if self.spent <= BUDGET {
            self.spent = spent;
        }
    }
}

impl Invocation {
    #[inline]
    pub(crate) fn count_hop(&mut self) -> Result<(), SendError> {
        self.spend(1)
    }

    #[inline]
    pub(crate) fn count_nested_hop(&mut self) -> Result<(), SendError> {
        // Miri's addresses say nothing about a stack.
        if cfg!(all(debug_assertions, not(miri))) {
            self.count_stack();
        }
        self.spend(NESTED_HOP)
    }

    /// Unoptimized, a hop can take 20 KB, and a thread would run out of stack before it ran out of
    /// hops. The invocation is in its sender's frame, so its distance from this one is what the
    /// message has used.
    fn count_stack(&mut self) {
        let used = ptr::from_ref(self).addr().abs_diff((&raw const self).addr());
        // Any further, and the two are on different stacks, as AddressSanitizer can arrange.
        if used < 2 * STACK && (LISTED * NESTED_HOP..BUDGET).contains(&self.0.spent) {
            let share = used.min(STACK) / (STACK / BUDGET as usize);
            self.0.spent = self.0.spent.max(share as u32);
        }
    }

    /// Each hook on a cycle uses stack too. Only the next hop can fail, so a message that goes no
    /// further may pass any number.
    #[inline]
    pub(crate) fn count_hooks(&mut self, hooks: usize) {
        if (1..BUDGET).contains(&self.0.spent) {
            let cost = hooks.min(LISTED as usize) as u32 * NESTED_HOP;
            self.0.spent = BUDGET.min(self.0.spent + cost);
        }
    }

    /// Has `run` carry on the count of `origin`, the same send further up the stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn continuing<R>(
        &mut self,
        origin: Option<&Self>,
        run: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let Some(origin) = origin.filter(|origin| origin.0.spent > 0) else { return run(self) };
        let mut scope = self.scope();
        scope.0.spent = origin.0.spent;
        scope.0.journal.extend(origin.0.journal.iter().filter_map(|undo| match *undo {
            Undo::Hop(hop, target) => Some(Undo::Hop(hop, target)),
            _ => None,
        }));
        run(&mut scope)
    }

    #[inline]
    fn spend(&mut self, cost: u32) -> Result<(), SendError> {
        self.0.spent = self.0.spent.saturating_add(cost);
        match self.0.spent > NOTED_FROM {
            true => self.note_hop(),
            false => Ok(()),
        }
    }

    #[cold]
    fn note_hop(&mut self) -> Result<(), SendError> {
        let (target, selector) = (self.target(), self.selector());
        if !target.is_placed() {
            return Err(SendError::Unplaced { selector });
        }
        let class = target.isa().visible();
        let last = (Hop { class, selector }, ptr::from_ref(target));
        if self.0.spent <= BUDGET {
            self.0.journal.push(Undo::Hop(last.0, last.1));
            return Ok(());
        }
        // A retry fails after the journal has been rolled back, so the first list is kept for it.
        static CYCLES: Interner<Vec<Hop>> = Interner::new();
        let cycle = self.0.cycle.unwrap_or_else(|| {
            let hops = self.last_turn(last);
            CYCLES.intern(&hops, |own| *own == hops, || hops.clone())
        });
        self.0.cycle = Some(cycle);
        Err(SendError::ForwardingCycle { hops: cycle.clone() })
    }

    /// The hops since the message was last in the same place: one turn of the cycle.
    fn last_turn(&self, last: (Hop, *const Object)) -> Vec<Hop> {
        let mut hops = vec![last.0];
        for undo in self.0.journal.iter().rev() {
            if let Undo::Hop(hop, target) = *undo {
                hops.push(hop);
                if (hop, target) == last || hops.len() == LISTED as usize {
                    break;
                }
            }
        }
        hops.reverse();
        hops
    }
}
