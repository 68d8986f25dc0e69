//! A message in flight, on its sender's stack.
//!
//! One invocation serves every forwarder and hook that the message passes. Each runs inside a
//! [`Scope`], which undoes its changes of target, selector and borrowed arguments when it returns,
//! so each sees the message as its own caller left it.

#![allow(unsafe_code)]

mod args;
mod bind;
mod hops;
pub(crate) mod owned;
pub(crate) mod reply;

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::panic::Location;
use std::ptr::{self, NonNull};
use std::rc::Rc;
use std::{fmt, mem};

use self::reply::Reply;
use super::error::Hop;
use super::passage::Passage;
use crate::class::hooks::chain::Chain;
use crate::types::any_value::{AnyValue, Room};
use crate::types::shape::Shape;
use crate::types::slot::{Slot, Slots};
use crate::{Class, Id, Object, Sel, SendError, Signature, Type};

/// A message as an object: its target, selector, arguments and result. Objective-C's
/// `NSInvocation`.
///
/// Forwarders, hooks and [`Imp::from_invocation`](crate::Imp::from_invocation) borrow one from the
/// sender's stack; [`to_stored`](Self::to_stored) makes a copy that outlives the send. Arguments
/// count from 0, and keep the types that the sender gave them.
///
/// It is unsized so that two cannot be swapped, which would move borrows between senders.
#[repr(C)]
pub struct Invocation(pub(crate) Parts, [()]);

pub(crate) struct Parts {
    /// Borrowed by the sender or a scope, or owned by the journal or a scope.
    target: NonNull<Object>,
    selector: Sel,
    slots: NonNull<Slots>,
    /// The shape that the arguments and the reply match exactly, until an argument is moved or added.
    exact: Option<&'static Shape>,
    /// Arguments pushed past the most that any method takes.
    surplus: u32,
    /// What forwarding has used of its budget.
    spent: u32,
    /// The hops that spent all of it.
    cycle: Option<&'static Vec<Hop>>,
    pub cursor: Option<Cursor>,
    pub is_super_send: bool,
    pub sender: Sender,
    pub reply: Reply,
    /// Scopes leave it empty and unallocated, so a send that never wrote to it has nothing to drop.
    journal: ManuallyDrop<Vec<Undo>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Sender {
    pub location: &'static Location<'static>,
    /// Whether a failure is returned as an error, rather than rescued or raised.
    pub takes_errors: bool,
}

impl Sender {
    #[inline]
    #[track_caller]
    pub(crate) fn here(takes_errors: bool) -> Self {
        Self { location: Location::caller(), takes_errors }
    }
}

/// Where a hook's `proceed` resumes. Set only in a scope that the chain outlives.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    chain: NonNull<Chain>,
    next: usize,
}

impl Cursor {
    #[inline]
    pub(super) fn new(chain: &Chain, next: usize) -> Self {
        let chain = chain.into();
        Self { chain, next }
    }
}

/// What a scope has to undo or keep alive. `Rc`, unlike `Box`, can move without disturbing
/// pointers into it.
enum Undo {
    Replaced { index: usize, old: Slot, _new: Option<Rc<AnyValue>> },
    Pushed { _room: Rc<Room> },
    Target { _target: Id<Object> },
    Hop(Hop, *const Object),
}

/// Owns an [`Invocation`], and ties it to what it borrows.
pub(crate) struct Frame<'a>(Parts, PhantomData<&'a mut Slots>);

impl<'a> Frame<'a> {
    #[inline(always)]
    pub fn new(
        target: &'a Object,
        selector: Sel,
        slots: &'a mut Slots,
        reply: Reply,
        sender: Sender,
    ) -> Self {
        let parts = Parts {
            target: target.into(),
            selector,
            slots: slots.into(),
            exact: None,
            surplus: 0,
            spent: 0,
            cycle: None,
            cursor: None,
            is_super_send: false,
            sender,
            reply,
            journal: ManuallyDrop::new(Vec::new()),
        };
        Self(parts, PhantomData)
    }

    /// # Safety
    ///
    /// The slots are all set or nil and have the parameters of `shape`, and the reply wants its
    /// result.
    #[inline(always)]
    pub unsafe fn assume_shape(&mut self, shape: &'static Shape) {
        self.0.exact = Some(shape);
    }

    /// Users' code must get this only through a [`Scope`].
    #[inline(always)]
    pub fn invocation(&mut self) -> &mut Invocation {
        let parts = ptr::slice_from_raw_parts_mut((&raw mut self.0).cast::<()>(), 0);
        // SAFETY: an invocation is its parts and an empty tail.
        unsafe { &mut *(parts as *mut Invocation) }
    }
}

pub(crate) struct Scope<'a> {
    invocation: &'a mut Invocation,
    target: NonNull<Object>,
    selector: Sel,
    cursor: Option<Cursor>,
    journal_len: usize,
    surplus: u32,
    spent: u32,
    is_super_send: bool,
    /// The forwarding target that the message has moved on to.
    held: Option<Id<Object>>,
}

impl Scope<'_> {
    /// Retargets the message, and lets go of the target that this call last set.
    #[inline]
    pub fn move_to(&mut self, target: Id<Object>) {
        self.invocation.0.target = target.object().into();
        self.held = Some(target);
    }
}

impl Deref for Scope<'_> {
    type Target = Invocation;

    #[inline(always)]
    fn deref(&self) -> &Invocation {
        self.invocation
    }
}

impl DerefMut for Scope<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Invocation {
        self.invocation
    }
}

impl Drop for Scope<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        let parts = &mut self.invocation.0;
        parts.target = self.target;
        parts.selector = self.selector;
        parts.cursor = self.cursor;
        parts.surplus = self.surplus;
        parts.is_super_send = self.is_super_send;
        parts.refund(self.spent);
        if parts.journal.len() > self.journal_len {
            self.invocation.roll_back(self.journal_len);
        }
    }
}

impl Invocation {
    #[inline(always)]
    pub(crate) fn scope(&mut self) -> Scope<'_> {
        Scope {
            target: self.0.target,
            selector: self.0.selector,
            cursor: self.0.cursor,
            journal_len: self.0.journal.len(),
            surplus: self.0.surplus,
            spent: self.0.spent,
            is_super_send: self.0.is_super_send,
            held: None,
            invocation: self,
        }
    }

    #[cold]
    fn roll_back(&mut self, len: usize) {
        // Restore every slot before any drop, which may panic.
        let undone = match len {
            0 => mem::take(&mut *self.0.journal),
            _ => self.0.journal.split_off(len),
        };
        let mut arg_count = self.slots().len();
        for undo in undone.iter().rev() {
            match *undo {
                // SAFETY: the old slot's borrow outlives the scope that replaced it.
                Undo::Replaced { index, old, .. } => unsafe { self.slots_mut()[index] = old },
                Undo::Pushed { .. } => arg_count -= 1,
                Undo::Target { .. } | Undo::Hop(..) => {}
            }
        }
        // SAFETY: the frame, or `with_cloned_args`, borrows the slots for this invocation.
        unsafe { self.0.slots.as_mut() }.truncate(arg_count);
    }

    /// Ends a send that succeeded. The arguments go first, while the result still has an owner, in
    /// case dropping one panics.
    #[inline(always)]
    pub(crate) fn hand_over(&mut self) {
        self.0.exact = None;
        // SAFETY: the frame borrows the slots for this invocation.
        unsafe { self.0.slots.as_mut() }.truncate(0);
        self.0.reply.hand_over();
    }

    #[inline]
    pub(crate) fn slots(&self) -> &Slots {
        // SAFETY: the frame, or `with_cloned_args`, borrows the slots for this invocation.
        unsafe { self.0.slots.as_ref() }
    }

    /// # Safety
    ///
    /// As for [`Slots::as_mut_slice`].
    #[inline]
    unsafe fn slots_mut(&mut self) -> &mut [Slot] {
        // SAFETY: as in `slots`.
        unsafe { self.0.slots.as_mut().as_mut_slice() }
    }

    /// The object that the message is for.
    #[inline]
    pub fn target(&self) -> &Object {
        // SAFETY: see the field.
        unsafe { self.0.target.as_ref() }
    }

    /// Changes where [`invoke`](Self::invoke) sends the message. For a class, pass
    /// `class.retain()`.
    pub fn set_target<T: ?Sized>(&mut self, target: Id<T>) {
        let target = target.into_object();
        self.0.target = target.object().into();
        self.0.journal.push(Undo::Target { _target: target });
    }

    /// The selector.
    #[inline]
    pub fn selector(&self) -> Sel {
        self.0.selector
    }

    /// Changes what [`invoke`](Self::invoke) sends. The arguments stay as they are.
    #[inline]
    pub fn set_selector(&mut self, selector: Sel) {
        self.0.selector = selector;
    }

    /// The types of the arguments, and of the result that the sender expects, which is `()` if it
    /// takes any.
    pub fn signature(&self) -> Signature {
        let params: Vec<_> = self.slots().iter().map(Slot::param).collect();
        Signature::new(params, self.result_type().unwrap_or_else(Type::sized::<()>))
    }

    /// Where the message was first sent.
    pub fn location(&self) -> &'static Location<'static> {
        self.0.sender.location
    }

    /// Whether the sender takes a failure as an error, as `try_msg_send!` does, and not as a panic.
    pub fn sender_takes_errors(&self) -> bool {
        self.0.sender.takes_errors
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

    /// Lends the current target beside the invocation, so that a forwarder or hook can use both.
    #[inline]
    pub fn with_receiver<R>(&mut self, body: impl FnOnce(&Object, &mut Self) -> R) -> R {
        // SAFETY: a target is let go only by the scope that set it, which is further up the stack.
        body(unsafe { self.0.target.as_ref() }, self)
    }

    /// In a hook: the send as typed hooks see it, and the index of the next hook.
    #[inline(always)]
    pub(crate) fn passage(&self) -> Option<(Passage<'_>, usize)> {
        let Parts { selector, sender, is_super_send, .. } = self.0;
        let cursor = self.0.cursor?;
        // SAFETY: see `Cursor`.
        let chain = unsafe { cursor.chain.as_ref() };
        Some((
            Passage {
                chain,
                target: self.target(),
                selector,
                sender,
                is_super_send,
                origin: Some(self),
            },
            cursor.next,
        ))
    }

    /// Has `run` carry on, with this new invocation, from where `passage` is.
    #[inline(always)]
    pub(super) fn join<R>(&mut self, passage: &Passage<'_>, run: impl FnOnce(&mut Self) -> R) -> R {
        self.0.is_super_send = passage.is_super_send;
        match passage.origin {
            Some(origin) if origin.0.spent > 0 => run(&mut self.inherit_hops(origin)),
            _ => run(self),
        }
    }

    #[inline(always)]
    pub(crate) fn with_cursor<R>(
        &mut self,
        body: impl FnOnce(&mut Self, &Chain, usize) -> Result<R, SendError>,
    ) -> Result<R, SendError> {
        match self.0.cursor {
            // SAFETY: see `Cursor`.
            Some(cursor) => body(self, unsafe { cursor.chain.as_ref() }, cursor.next),
            None => Err(self.error(|class, selector| SendError::NotInHook { class, selector })),
        }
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

    /// Makes an error about this message.
    #[cold]
    pub(crate) fn error(&self, make: impl FnOnce(Class, Sel) -> SendError) -> SendError {
        let selector = self.selector();
        match self.target().is_placed() {
            true => make(self.target().isa().visible(), selector),
            false => SendError::Unplaced { selector },
        }
    }
}

/// Displays as `-[Person greet:]`.
impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.target().is_placed() {
            true => {
                crate::class::handle::MessageName(self.target().isa().visible(), self.selector())
                    .fmt(f)
            }
            false => write!(f, "-[(unplaced) {}]", self.selector()),
        }
    }
}

/// Shows the arguments' values too.
impl fmt::Debug for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tuple = f.debug_tuple(&self.to_string());
        for index in 0..self.slots().len() {
            tuple.field(&self.debug_arg(index));
        }
        tuple.finish()
    }
}
