//! What an invocation is made of, and how long what it points to lives.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr::{self, NonNull};

use super::Cursor;
use super::{Reply, Slots, Undo};
use crate::send::error::Hop;
use crate::send::invocation::Sender;
use crate::send::invocation::hops::Hops;
use crate::types::shape::Shape;
use crate::{Object, Sel};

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
    pub(crate) target: NonNull<Object>,
    pub(crate) selector: Sel,
    pub(crate) slots: NonNull<Slots>,
    /// The shape that the arguments and the reply match exactly, until an argument is moved or added.
    /// An open reply matches any.
    pub(crate) exact: Option<&'static Shape>,
    /// Arguments pushed past the most that any method takes.
    pub(crate) surplus: usize,
    pub(crate) hops: Hops,
    /// The last turn of the cycle, once the message has gone too far.
    pub(crate) cycle: Option<Box<[Hop]>>,
    pub cursor: Option<Cursor>,
    pub is_super_send: bool,
    pub sender: Sender,
    pub reply: Reply,
    /// Rolling it back frees it, so a send that never wrote to it has nothing to drop.
    pub(crate) journal: ManuallyDrop<Vec<Undo>>,
}

/// Owns an [`Invocation`], and ties it to what it borrows.
pub(crate) struct Frame<'a>(Parts, PhantomData<&'a mut Slots>);

impl<'a> Frame<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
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
            hops: Hops::default(),
            cycle: None,
            cursor: None,
            is_super_send: false,
            sender,
            reply,
            journal: ManuallyDrop::new(Vec::new()),
        };
        Self(parts, PhantomData)
    }

    #[inline]
    pub fn invocation(&mut self) -> &mut Invocation {
        let parts = ptr::slice_from_raw_parts_mut((&raw mut self.0).cast::<()>(), 0);
        // SAFETY: an invocation is its parts and an empty tail.
        unsafe { &mut *(parts as *mut Invocation) }
    }
}

impl Drop for Frame<'_> {
    #[inline]
    fn drop(&mut self) {
        self.invocation().roll_back(0);
    }
}

impl Invocation {
    #[inline]
    pub(crate) fn slots(&self) -> &Slots {
        // SAFETY: the frame, or `with_slots`, borrows the slots for this invocation.
        unsafe { self.0.slots.as_ref() }
    }

    /// The caller may move an argument out, so the arguments no longer count as exact.
    #[inline]
    pub(crate) fn slots_mut(&mut self) -> &mut Slots {
        self.0.exact = None;
        self.exact_slots_mut()
    }

    /// The caller leaves every argument set that was.
    #[inline]
    pub(crate) fn exact_slots_mut(&mut self) -> &mut Slots {
        // SAFETY: as in `slots`.
        unsafe { self.0.slots.as_mut() }
    }

    /// The object that the message is for.
    #[inline]
    pub fn target(&self) -> &Object {
        // SAFETY: see the field.
        unsafe { self.0.target.as_ref() }
    }

    /// Lends the current target beside the invocation, so that a forwarder or hook can use both.
    #[inline]
    pub fn with_receiver<R>(&mut self, body: impl FnOnce(&Object, &mut Self) -> R) -> R {
        // SAFETY: a target is let go only by the scope that set it, which is further up the stack.
        body(unsafe { self.0.target.as_ref() }, self)
    }
}
