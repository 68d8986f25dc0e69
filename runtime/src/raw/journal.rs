//! Undoing what a forwarder or hook did to an invocation, once it returns.

use std::mem;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::rc::Rc;

use super::{AnyValue, MAX_ARGS, Raw, Room, Slot, SlotState, Slots};
use crate::send::error::Hop;
use crate::send::invocation::hops::Hops;
use crate::send::invocation::{Cursor, Invocation};
use crate::send::rescue;
use crate::sync::outlive;
use crate::{Id, Object, Passing, Sel, SendError};

/// What a scope has to undo or keep alive. `Rc`, unlike `Box`, can move without disturbing
/// pointers into it.
pub(crate) enum Undo {
    Replaced { index: usize, old: Slot, _new: Option<Rc<AnyValue>> },
    Pushed { _room: Rc<Room> },
    Surplus,
    Target { _target: Id<Object> },
    Hop(Hop, *const Object),
}

/// The state that an invocation can go back to.
#[derive(Clone, Copy)]
struct Mark {
    target: NonNull<Object>,
    selector: Sel,
    cursor: Option<Cursor>,
    journal_len: usize,
    hops: Hops,
    is_super_send: bool,
}

/// Rewinds its invocation when it drops.
pub(crate) struct Scope<'a> {
    invocation: &'a mut Invocation,
    mark: Mark,
}

/// A scope that owns its target.
pub(crate) struct Detour<'a> {
    pub scope: Scope<'a>,
    target: Id<Object>,
}

impl Detour<'_> {
    /// Retargets the message, and lets go of the last target.
    #[inline]
    pub fn move_to(&mut self, target: Id<Object>) {
        self.scope.0.target = target.object().into();
        self.target = target;
    }
}

impl Scope<'_> {
    /// Rewinds while any error from `body` still has an owner, in case a drop panics.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn run<T>(
        self,
        body: impl FnOnce(&mut Invocation) -> Result<T, SendError>,
    ) -> Result<T, SendError> {
        match body(self.invocation) {
            Ok(value) => Ok(value),
            Err(error) => Err(outlive(error, self)),
        }
    }
}

impl Deref for Scope<'_> {
    type Target = Invocation;

    #[inline]
    fn deref(&self) -> &Invocation {
        self.invocation
    }
}

impl DerefMut for Scope<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Invocation {
        self.invocation
    }
}

impl Drop for Scope<'_> {
    #[inline]
    fn drop(&mut self) {
        self.invocation.rewind(self.mark);
    }
}

impl Invocation {
    #[inline]
    pub(crate) fn scope(&mut self) -> Scope<'_> {
        Scope { mark: self.mark(), invocation: self }
    }

    /// A scope for code that cannot [`proceed`](Self::proceed).
    #[inline]
    pub(crate) fn scope_outside_hooks(&mut self) -> Scope<'_> {
        let mut scope = self.scope();
        scope.0.cursor = None;
        scope
    }

    #[inline]
    pub(crate) fn detour(&mut self, target: Id<Object>) -> Detour<'_> {
        let mut scope = self.scope();
        scope.0.target = target.object().into();
        Detour { scope, target }
    }

    /// Has `send` take a new invocation to its end, and gives it a last chance if that fails.
    ///
    /// This is the outermost scope. If the send simply succeeds, nobody looks at the message again,
    /// so nothing is restored; if it unwinds, the frame rolls back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn conclude(
        &mut self,
        send: impl FnOnce(&mut Self) -> Result<(), SendError>,
    ) -> Result<(), SendError> {
        debug_assert!(self.0.journal.is_empty(), "the invocation is new");
        let (target, selector) = (self.0.target, self.0.selector);
        let outcome = send(self);
        if outcome.is_ok() && self.0.journal.is_empty() && !self.0.reply.is_missing() {
            // An `Ok` has nothing to drop, and a new one saves a copy.
            mem::forget(outcome);
            return Ok(());
        }
        self.conclude_slowly(outcome, target, selector)
    }

    #[inline(never)]
    fn conclude_slowly(
        &mut self,
        mut outcome: Result<(), SendError>,
        target: NonNull<Object>,
        selector: Sel,
    ) -> Result<(), SendError> {
        let (cursor, journal_len, hops) = (None, 0, Hops::default());
        self.rewind(Mark { target, selector, cursor, journal_len, hops, ..self.mark() });
        if outcome.is_ok() {
            outcome = self.expect_result();
        }
        let Err(error) = &outcome else { return outcome };
        match rescue::attempt(self, error) {
            Ok(true) => Ok(()),
            Ok(false) => outcome,
            Err(refusal) => Err(outlive(refusal, outcome)),
        }
    }

    /// Drops all that a failed send has left, while its error still has an owner.
    #[cold]
    #[inline(never)]
    pub(crate) fn abandon(&mut self, error: SendError) -> SendError {
        self.0.reply.clear();
        self.slots_mut().truncate(0);
        error
    }

    /// Runs `body` in a scope in which the target is `target`.
    #[inline]
    pub(crate) fn with_target<R>(
        &mut self,
        target: &Object,
        body: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let mut scope = self.scope();
        scope.0.target = target.into();
        body(&mut scope)
    }

    /// Runs `body` with other arguments in place of the invocation's own.
    #[inline]
    pub(crate) fn with_slots<R>(
        &mut self,
        slots: &mut Slots,
        body: impl FnOnce(&mut Self) -> R,
    ) -> R {
        struct Restore<'a>(&'a mut Invocation, NonNull<Slots>);

        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                self.0.0.slots = self.1;
            }
        }

        self.0.exact = None;
        let own = mem::replace(&mut self.0.slots, slots.into());
        body(&mut Restore(self, own).0.scope())
    }

    /// Changes where [`invoke`](Self::invoke) sends the message. For a class, pass
    /// `class.retain()`.
    pub fn set_target<T: ?Sized>(&mut self, target: Id<T>) {
        let target = target.into_object();
        self.0.target = target.object().into();
        self.0.journal.push(Undo::Target { _target: target });
    }

    /// Makes a borrowed argument borrow from `owner`, or be nil. Fails if that does not fit its type.
    pub(crate) fn replace_borrow(&mut self, index: usize, owner: Option<AnyValue>) -> Option<()> {
        let old = self.slots().get(index)?;
        let owner = owner.map(Rc::new);
        let (pointee, state) = match (&owner, old.passing) {
            (None, Passing::Optional) => (Raw::DANGLING, SlotState::Nil),
            (Some(owner), Passing::Mutable) if owner.ty() == old.ty => {
                (owner.raw(), SlotState::Set)
            }
            (Some(owner), Passing::Shared | Passing::Optional) => {
                (owner.borrow().view(old.ty)?.raw(), SlotState::Set)
            }
            _ => return None,
        };
        self.0.journal.push(Undo::Replaced { index, old, _new: owner });
        // SAFETY: the journal keeps the pointee until it restores the old one.
        unsafe { self.exact_slots_mut().repoint(index, pointee, state) };
        Some(())
    }

    pub(crate) fn push_erased_arg(&mut self, value: AnyValue, converts: bool) {
        if self.slots_mut().len() == MAX_ARGS {
            self.0.surplus += 1;
            return self.0.journal.push(Undo::Surplus);
        }
        let room = Rc::new(value.into_room());
        let slot = Slot { converts, ..Slot::lendable(room.ty(), room.raw()) };
        self.0.journal.push(Undo::Pushed { _room: room });
        // SAFETY: the slot owns the value, and the journal keeps the room until it pops the slot.
        unsafe { self.slots_mut().push(slot) };
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mark(&self) -> Mark {
        Mark {
            target: self.0.target,
            selector: self.0.selector,
            cursor: self.0.cursor,
            journal_len: self.0.journal.len(),
            hops: self.0.hops,
            is_super_send: self.0.is_super_send,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn rewind(&mut self, mark: Mark) {
        let parts = &mut self.0;
        parts.target = mark.target;
        parts.selector = mark.selector;
        parts.cursor = mark.cursor;
        parts.is_super_send = mark.is_super_send;
        parts.hops = mark.hops;
        self.roll_back(mark.journal_len);
    }

    #[inline]
    pub(crate) fn roll_back(&mut self, len: usize) {
        if self.0.journal.len() > len {
            self.undo(len);
        }
    }

    #[cold]
    fn undo(&mut self, len: usize) {
        // Restore every slot before any drop, which may panic.
        let undone = match len {
            0 => mem::take(&mut *self.0.journal),
            _ => self.0.journal.split_off(len),
        };
        let mut arg_count = self.slots().len();
        for undo in undone.iter().rev() {
            match *undo {
                // SAFETY: the old slot's borrow outlives the scope that replaced it.
                Undo::Replaced { index, old, .. } => unsafe {
                    self.exact_slots_mut().repoint(index, old.pointee, old.state);
                },
                Undo::Pushed { .. } => arg_count -= 1,
                Undo::Surplus => self.0.surplus -= 1,
                Undo::Target { .. } | Undo::Hop(..) => {}
            }
        }
        self.exact_slots_mut().truncate(arg_count);
    }
}
