//! The core of an [`Invocation`]: making one, undoing changes to it, and calling code with it.
//!
//! An invocation points into its sender's stack, and into the stack of each forwarder that has lent
//! it something. Every such loan is made by a function that takes a closure, and ends when the
//! closure does. A value that a forwarder gives to the invocation goes in its *journal*, which keeps
//! the value until the enclosing [scope](Invocation::scoped) ends.

mod call;
pub(super) mod suspend;

use std::any::TypeId;
use std::mem::{self, ManuallyDrop, MaybeUninit};
use std::panic::Location;
use std::ptr::{self, NonNull};
use std::rc::Rc;

use super::reply::{Scratch, SizedReply};
use super::{
    AnyValue, Arena, Args, Converter, InvocationFn, Reply, ShapeOf, Slot, Slots, Storage, Wanted,
};
use crate::class::hooks::chain::Rest;
use crate::raw::shape::Shape;
use crate::send::invocation::hops::{HopCount, Hops};
use crate::sync::outlive;
use crate::{Id, Object, Sel, SendError, Type};

/// A message as an object: its target, selector, arguments and result. Objective-C's
/// `NSInvocation`.
///
/// Forwarders, hooks and [`Imp::from_invocation`](crate::Imp::from_invocation) borrow one from the
/// sender's stack; [`to_stored`](Self::to_stored) makes a copy that outlives the send. Arguments
/// count from 0, and keep the types that the sender gave them.
///
/// It is unsized so that two cannot be swapped, which would move borrows between senders.
///
/// ```
/// # use objrt::prelude::*;
/// let double = Imp::from_invocation(|call| call.set_result(2 * call.arg::<u8>(0)?));
/// assert_eq!(msg_send![double.on(&Object::class()), double: 4_u8 => u8], 8);
/// ```
#[repr(C)]
pub struct Invocation(Frame, [()]);

struct Frame {
    state: State,
    /// Lent by the sender or by [`Invocation::with_slots`]. They are not truly `'static`.
    slots: NonNull<Slots<'static>>,
    reply: SizedReply,
    sender: Sender,
    /// The object that the sender named, which is the only one that it can borrow from.
    receiver: NonNull<Object>,
    /// The sender's types, if they may have lifetimes.
    borrower: Option<&'static Shape>,
    hops: Hops,
    /// Rolling it back to the start frees it, so a send that never wrote to it has nothing to drop.
    journal: ManuallyDrop<Vec<Undo>>,
}

/// What a scope saves and restores.
#[derive(Clone, Copy)]
struct State {
    /// Lent by the sender or by [`Invocation::with_target`], or owned by the journal.
    target: NonNull<Object>,
    selector: Sel,
    cursor: Option<Cursor>,
    is_super_send: bool,
}

impl State {
    #[inline(always)]
    fn new(target: &Object, selector: Sel) -> Self {
        Self { target: target.into(), selector, cursor: None, is_super_send: false }
    }

    /// A copy, field by field. A wider load of what was just stored would stall the CPU.
    #[inline(always)]
    fn saved(&self) -> Self {
        // SAFETY: each pointer comes from a reference.
        unsafe {
            Self {
                target: ptr::read_volatile(&self.target),
                selector: ptr::read_volatile(&self.selector),
                cursor: ptr::read_volatile(&self.cursor),
                is_super_send: ptr::read_volatile(&self.is_super_send),
            }
        }
    }
}

/// Where a hook's `proceed` resumes. It is only ever set for a scope that its `Rest` outlives.
#[derive(Clone, Copy)]
struct Cursor(NonNull<Rest<'static>>);

impl Cursor {
    #[inline(always)]
    fn new(rest: &Rest<'_>) -> Self {
        Self(NonNull::from(rest).cast())
    }
}

/// A change that a scope undoes, with the memory that it needs until then. `Rc`, unlike `Box`, can
/// move without disturbing pointers into it.
enum Undo {
    Redirected { index: usize, old: Slot, _owner: Option<Rc<AnyValue>> },
    Pushed { index: usize, _storage: Option<Rc<Storage>> },
    Retargeted { _target: Id<Object> },
}

/// The code that sent a message.
#[derive(Clone, Copy)]
pub(crate) struct Sender {
    pub location: &'static Location<'static>,
    /// Whether a failure is returned as an error, rather than rescued or raised.
    pub takes_errors: bool,
    /// Whether it is the future of a call to an `async fn`, which sends the message as it is polled.
    pub is_polled: bool,
}

impl Sender {
    #[inline]
    #[track_caller]
    pub fn here(takes_errors: bool) -> Self {
        Self { location: Location::caller(), takes_errors, is_polled: false }
    }
}

/// A message, less its arguments. Each of its methods makes an invocation and lends it to `run`.
#[derive(Clone, Copy)]
pub(crate) struct Message<'a> {
    pub target: &'a Object,
    pub selector: Sel,
    pub sender: Sender,
}

/// Gives a failed send a result, or fails.
pub(crate) type Recover = fn(&mut Invocation, SendError) -> Result<(), SendError>;

impl Message<'_> {
    /// A copy, field by field, as in [`State::saved`].
    #[inline(always)]
    fn copied(&self) -> Self {
        // SAFETY: each pointer comes from a reference.
        unsafe {
            Self {
                target: ptr::read_volatile(&self.target),
                selector: ptr::read_volatile(&self.selector),
                sender: Sender {
                    location: ptr::read_volatile(&self.sender.location),
                    takes_errors: ptr::read_volatile(&self.sender.takes_errors),
                    is_polled: ptr::read_volatile(&self.sender.is_polled),
                },
            }
        }
    }

    /// Invokes with typed arguments and a typed result. If the sender `discards` the result, `R` is
    /// `()` and the invocation takes any. If `run` fails or leaves no result, its changes are undone
    /// and `recover` has its turn.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn invoke<A: Args, R: 'static>(
        &self,
        shape: ShapeOf<A, R>,
        discards: bool,
        values: A::Values<'_>,
        run: impl FnOnce(&mut Invocation) -> Result<(), SendError>,
        recover: Option<Recover>,
    ) -> Result<R, SendError> {
        let mut values = ManuallyDrop::new(values);
        let mut slots = Slots::new();
        // SAFETY: the slots take over the values, which outlive them and are of this shape. They go
        // to an invocation whose reply is for this shape's result.
        unsafe {
            A::lend(&raw mut *values, &shape.get().params, &mut slots);
            slots.assume_exact(shape.get());
        }
        let result = self.invoke_typed(shape, discards, &mut slots, run, recover)?;
        // They own nothing by now. Saying so spares the check when they drop.
        slots.give_up_all();
        Ok(result)
    }

    /// Like [`Self::invoke`], for a message whose arguments have all been moved into other code.
    pub fn invoke_spent<A: Args, R: 'static>(
        self,
        shape: ShapeOf<A, R>,
        run: impl FnOnce(&mut Invocation) -> Result<(), SendError>,
    ) -> Result<R, SendError> {
        let arena = Arena::new();
        let mut slots = Slots::new();
        shape.get().params.iter().for_each(|&param| slots.push_moved(&arena, param));
        self.invoke_typed(shape, false, &mut slots, run, None)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn invoke_typed<A: Args, R: 'static>(
        &self,
        shape: ShapeOf<A, R>,
        discards: bool,
        slots: &mut Slots<'_>,
        run: impl FnOnce(&mut Invocation) -> Result<(), SendError>,
        recover: Option<Recover>,
    ) -> Result<R, SendError> {
        let discards = TypeId::of::<R>() == TypeId::of::<()>() && discards;
        let (mut result, mut scratch) = (MaybeUninit::<R>::uninit(), Scratch::new());
        // SAFETY: all that the frame borrows outlives it, and the shape's result is `R`.
        let mut frame = unsafe {
            let reply = match discards {
                true => Reply::erased(Wanted::Any, &mut scratch),
                false => Reply::typed(shape.get().result, result.as_mut_ptr().cast()),
            };
            Frame::new(self.copied(), slots, reply)
        };
        frame.borrower = A::MAY_BORROW.then_some(shape.get());
        let invocation = frame.invocation();
        let outcome = run(invocation);
        if outcome.is_err() || invocation.0.reply.is_missing() {
            // SAFETY: `run` has returned, and with it every scope and loan.
            unsafe { invocation.fail(self, outcome, recover) }?;
        } else {
            mem::forget(outcome);
        }
        // All else is dropped while the reply still owns the result, in case a drop panics.
        invocation.roll_back(0);
        if mem::needs_drop::<A::Values<'_>>() {
            invocation.drop_args();
        }
        if !discards {
            invocation.0.hops.forget_trail();
            mem::forget(frame);
        }
        // SAFETY: `R` is `()`, or the reply held an `R` there and has been forgotten.
        Ok(unsafe { result.assume_init() })
    }

    /// Invokes with erased arguments. A result that `run` leaves in the invocation is dropped.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn invoke_erased<T>(
        self,
        slots: &mut Slots<'_>,
        wanted: Wanted,
        run: impl FnOnce(&mut Invocation) -> T,
    ) -> T {
        let mut scratch = Scratch::new();
        // SAFETY: all that the frame borrows outlives it.
        let mut frame = unsafe { Frame::new(self, slots, Reply::erased(wanted, &mut scratch)) };
        let outcome = run(frame.invocation());
        frame.invocation().clear();
        outcome
    }
}

impl Frame {
    /// # Safety
    ///
    /// The message's target and `slots` outlive the frame, which has sole use of the slots.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn new(message: Message<'_>, slots: &mut Slots<'_>, reply: SizedReply) -> Self {
        let Message { target, selector, sender } = message;
        Self {
            state: State::new(target, selector),
            slots: NonNull::from(slots).cast(),
            reply,
            sender,
            receiver: target.into(),
            borrower: None,
            hops: Hops::default(),
            journal: ManuallyDrop::new(Vec::new()),
        }
    }

    #[inline]
    fn invocation(&mut self) -> &mut Invocation {
        let frame = ptr::slice_from_raw_parts_mut(ptr::from_mut(self).cast::<()>(), 0);
        // SAFETY: an invocation is a frame and an empty tail.
        unsafe { &mut *(frame as *mut Invocation) }
    }
}

impl Drop for Frame {
    #[inline]
    fn drop(&mut self) {
        self.invocation().roll_back(0);
    }
}

// The parts of an invocation.
impl Invocation {
    /// The object that the message is for.
    #[inline]
    pub fn target(&self) -> &Object {
        // SAFETY: the target's loan or journal entry can end only through `&mut self`.
        unsafe { self.0.state.target.as_ref() }
    }

    /// Lends the current target beside the invocation, so that a forwarder or hook can use both.
    #[inline]
    pub fn with_receiver<R>(&mut self, body: impl FnOnce(&Object, &mut Self) -> R) -> R {
        // SAFETY: only the scope or loan that set the target lets it go, and that is further up
        // the stack.
        body(unsafe { self.0.state.target.as_ref() }, self)
    }

    /// Changes where [`invoke`](Self::invoke) sends the message. For a class, pass
    /// `class.retain()`.
    pub fn set_target<T: ?Sized>(&mut self, target: Id<T>) {
        let target = target.into_object();
        self.0.state.target = target.object().into();
        self.0.journal.push(Undo::Retargeted { _target: target });
    }

    /// The selector.
    #[inline]
    pub fn selector(&self) -> Sel {
        self.0.state.selector
    }

    /// Changes what [`invoke`](Self::invoke) sends. The arguments stay as they are.
    #[inline]
    pub fn set_selector(&mut self, selector: Sel) {
        self.0.state.selector = selector;
    }

    #[inline]
    pub(crate) fn message(&self) -> Message<'_> {
        Message { target: self.target(), selector: self.selector(), sender: self.0.sender }
    }

    #[inline]
    pub(crate) fn is_super_send(&self) -> bool {
        self.0.state.is_super_send
    }

    #[inline]
    pub(crate) fn set_super_send(&mut self, is_super_send: bool) {
        self.0.state.is_super_send = is_super_send;
    }

    #[inline]
    pub(crate) fn hops(&self) -> &Hops {
        &self.0.hops
    }

    #[inline]
    pub(crate) fn hops_mut(&mut self) -> &mut Hops {
        &mut self.0.hops
    }

    #[inline]
    pub(crate) fn reply(&self) -> &Reply {
        &self.0.reply
    }

    #[inline]
    pub(crate) fn reply_mut(&mut self) -> &mut Reply {
        &mut self.0.reply
    }

    #[inline]
    pub(crate) fn slots(&self) -> &Slots<'_> {
        // SAFETY: the slots are lent to this invocation alone.
        unsafe { self.0.slots.as_ref() }
    }

    /// Private, because the slots of two invocations must not be swapped.
    #[inline]
    fn slots_mut(&mut self) -> &mut Slots<'static> {
        // SAFETY: as in `slots`.
        unsafe { self.0.slots.as_mut() }
    }
}

// Changing arguments. A function that takes an index fails if that argument does not fit.
impl Invocation {
    #[inline]
    pub(crate) fn slot_mut<T: ?Sized + 'static>(&mut self, index: usize) -> Option<&mut T> {
        self.slots_mut().value_mut(index)
    }

    /// What an argument of an `async fn` refers to, if it is a `&mut T` that the future will keep.
    pub(crate) fn kept_slot_mut<T: ?Sized + 'static>(&mut self, index: usize) -> Option<&mut T> {
        self.slots_mut().referent_mut(index)
    }

    #[inline]
    pub(crate) fn take_slot<T: 'static>(&mut self, index: usize) -> Option<T> {
        self.slots_mut().take(index)
    }

    /// Sets an owned argument that is exactly a `T`.
    #[inline]
    pub(crate) fn put_slot<T: 'static>(&mut self, index: usize, value: T) -> Result<(), T> {
        self.slots_mut().put(index, value)
    }

    /// Sets an owned argument to `value`. A borrowed argument borrows from `value`, or is nil, until
    /// the scope ends.
    pub(crate) fn set_slot(&mut self, index: usize, value: Option<AnyValue>) -> Option<()> {
        let owner = match value.map(|value| self.slots_mut().put_erased(index, value)) {
            Some(Ok(())) => return Some(()),
            Some(Err(owner)) => Some(Rc::new(owner)),
            None => None,
        };
        // SAFETY: the journal keeps the owner until it restores the slot.
        let old = unsafe { self.slots_mut().redirect(index, owner.as_deref()) }?;
        self.0.journal.push(Undo::Redirected { index, old, _owner: owner });
        Some(())
    }

    /// Drops the owned arguments that no method took.
    #[inline]
    pub(crate) fn drop_args(&mut self) {
        self.slots_mut().drop_values();
    }

    /// Adds an argument until the scope ends.
    pub(crate) fn push_slot(&mut self, value: AnyValue, converter: Option<&'static Converter>) {
        let index = self.slots().count();
        if !self.slots_mut().admit() {
            return self.0.journal.push(Undo::Pushed { index, _storage: None });
        }
        let storage = Rc::new(value.into_storage());
        let slot = Slot::lendable(storage.ty(), storage.raw()).with_converter(converter);
        self.0.journal.push(Undo::Pushed { index, _storage: Some(storage) });
        // SAFETY: the slot owns the value, and the journal keeps the storage until it pops the slot.
        unsafe { self.slots_mut().push(slot) };
    }
}

/// Runs a closure on an invocation when it drops, on unwinding too.
struct Restore<'a, F: FnMut(&mut Invocation)>(&'a mut Invocation, F);

impl<F: FnMut(&mut Invocation)> Drop for Restore<'_, F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        (self.1)(self.0);
    }
}

// Scopes and loans.
impl Invocation {
    /// Runs `body` in a scope, which undoes all its changes but those to the result and to the
    /// values of arguments.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn scoped<T>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<T, SendError>,
    ) -> Result<T, SendError> {
        let (state, count, len) = (self.0.state.saved(), self.0.hops.count, self.0.journal.len());
        let restore = Restore(self, move |this: &mut Self| {
            (this.0.state, this.0.hops.count) = (state, count);
            this.roll_back(len);
        });
        match body(restore.0) {
            Ok(value) => Ok(value),
            Err(error) => Err(outlive(error, restore)),
        }
    }

    /// Runs `body` in a scope in which [`proceed`](Self::proceed) resumes at `cursor`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scoped_at<T>(
        &mut self,
        cursor: Option<Cursor>,
        body: impl FnOnce(&mut Self) -> Result<T, SendError>,
    ) -> Result<T, SendError> {
        self.scoped(|this| {
            this.0.state.cursor = cursor;
            body(this)
        })
    }

    /// Runs an untyped hook, which may proceed to `rest`.
    #[inline]
    pub(crate) fn run_hook(
        &mut self,
        hook: &InvocationFn,
        rest: Rest<'_>,
    ) -> Result<(), SendError> {
        self.scoped_at(Some(Cursor::new(&rest)), hook)
    }

    /// Lends what comes after the hook that has this invocation, if a hook has it.
    #[inline]
    pub(crate) fn with_rest<R>(
        &mut self,
        body: impl FnOnce(&mut Self, Option<Rest<'_>>) -> R,
    ) -> R {
        // SAFETY: the scope that set the cursor is further up the stack, since it puts the old
        // cursor back. `body` cannot keep what it is lent.
        let rest = self.0.state.cursor.map(|cursor| unsafe { cursor.0.read() });
        body(self, rest)
    }

    /// Runs `body` in a scope in which it cannot [`proceed`](Self::proceed).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn outside_hooks<T>(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<T, SendError>,
    ) -> Result<T, SendError> {
        self.scoped_at(None, body)
    }

    /// Runs `body` with `target` as the target. This is no scope: only the target is restored.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn with_target<T>(
        &mut self,
        target: &Object,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let old = mem::replace(&mut self.0.state.target, target.into());
        body(Restore(self, move |this: &mut Self| this.0.state.target = old).0)
    }

    /// Runs `body` with `slots` as the arguments.
    ///
    /// # Safety
    ///
    /// `body` leaves nothing in the journal, which would be undone on the wrong slots.
    #[inline]
    unsafe fn with_slots<T>(
        &mut self,
        slots: &mut Slots<'_>,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let old = mem::replace(&mut self.0.slots, NonNull::from(slots).cast());
        body(Restore(self, move |this: &mut Self| this.0.slots = old).0)
    }

    /// Runs `body` in a scope, with clones in place of the owned arguments.
    pub(crate) fn with_cloned_args(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<(), SendError>,
    ) -> Result<(), SendError> {
        let arena = Arena::new();
        let mut clones = Slots::new();
        // SAFETY: the invocation's own slots are set aside while the clones are in use, and the
        // scope rolls the journal back.
        let outcome = unsafe {
            self.slots().clone_into(&mut clones, &arena).map_err(|index| self.not_cloned(index))?;
            self.with_slots(&mut clones, |this| this.scoped(body))
        };
        outlive(outcome, clones)
    }

    /// Runs `body`, whose result must be of the `declared` type even if the sender is a call by
    /// name, which takes any. Untyped code then sees the send as it would see a typed one.
    #[inline]
    pub(crate) fn expecting(
        &mut self,
        declared: Option<Type>,
        body: impl FnOnce(&mut Self) -> Result<(), SendError>,
    ) -> Result<(), SendError> {
        let wanted = self.0.reply.wanted();
        let Some(declared) =
            declared.filter(|_| matches!(wanted, Wanted::ThreadSafe | Wanted::Static))
        else {
            return body(self);
        };
        self.check_result(declared)?;
        // SAFETY: a typed reply always wants exactly its type, so this one is erased.
        unsafe { self.0.reply.want(Wanted::Exactly(declared)) };
        let outcome = body(self).and_then(|()| self.expect_result());
        // SAFETY: it is the same reply.
        unsafe { self.0.reply.want(wanted) };
        outcome
    }

    /// Undoes the journal's entries after the first `len`.
    #[inline]
    fn roll_back(&mut self, len: usize) {
        if self.0.journal.len() > len {
            self.undo(len);
        }
    }

    #[cold]
    fn undo(&mut self, len: usize) {
        // Every slot is restored before any value is dropped, because a drop may panic.
        let undone = match len {
            0 => mem::take(&mut *self.0.journal),
            _ => self.0.journal.split_off(len),
        };
        let mut arg_count = self.slots().count();
        for undo in undone.iter().rev() {
            match *undo {
                // SAFETY: the old slot's borrow outlives the scope that redirected it.
                Undo::Redirected { index, old, .. } => unsafe {
                    self.slots_mut().restore(index, old);
                },
                Undo::Pushed { index, .. } => arg_count = index,
                Undo::Retargeted { .. } => {}
            }
        }
        self.slots_mut().truncate(arg_count);
    }

    /// Drops every value that a finished invocation has left. The target may go with them.
    #[inline]
    fn clear(&mut self) {
        self.0.reply.clear();
        self.drop_args();
        self.roll_back(0);
    }

    /// Ends a send that has no result, or whose `outcome` is an error: goes back to `message` as it
    /// was sent, and lets `recover` answer it. If this succeeds, the result is not missing.
    ///
    /// # Safety
    ///
    /// The invocation was made of `message`, and no scope or loan is open on it.
    #[cold]
    #[inline(never)]
    unsafe fn fail(
        &mut self,
        &Message { target, selector, .. }: &Message<'_>,
        outcome: Result<(), SendError>,
        recover: Option<Recover>,
    ) -> Result<(), SendError> {
        (self.0.state, self.0.hops.count) = (State::new(target, selector), HopCount::default());
        self.roll_back(0);
        let error = outcome.err().unwrap_or_else(|| self.no_result());
        let outcome = match recover {
            Some(recover) => recover(self, error).and_then(|()| self.expect_result()),
            None => Err(error),
        };
        // The error still has an owner here, in case a drop panics.
        outcome.inspect_err(|_| self.clear())
    }
}
