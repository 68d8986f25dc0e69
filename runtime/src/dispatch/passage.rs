//! A send's way through typed hooks, which pass their arguments in registers.
//!
//! An [`Invocation`] is made only where the next step needs one.

#![allow(unsafe_code)]

use std::mem::{self, ManuallyDrop, MaybeUninit};
use std::ptr::NonNull;
use std::sync::Arc;

use super::invocation::reply::Reply;
use super::invocation::{Frame, Invocation, Sender};
use crate::class::hooks::chain::Chain;
use crate::types::abi::Args;
use crate::types::any_value::Room;
use crate::types::shape::{Param, Passing, Shape};
use crate::types::slot::{Slot, SlotState, Slots};
use crate::{Object, Sel, SendError};

/// What stays the same all along a chain.
pub(crate) struct Passage<'a> {
    pub chain: &'a Chain,
    pub target: &'a Object,
    pub selector: Sel,
    pub sender: Sender,
    pub is_super_send: bool,
    /// The invocation that the send came in, if it has had one, which knows its hops so far.
    pub origin: Option<&'a Invocation>,
}

/// Gets the index of the hook after it, and whether it is the first thing that the send runs, in
/// which case nothing else will rescue a failure.
type HookFn<A, R> = for<'a> unsafe fn(
    NonNull<()>,
    &Passage<'_>,
    usize,
    bool,
    <A as Args>::Values<'a>,
) -> Result<R, SendError>;

/// A hook's entry point for senders that have exactly its types.
pub(crate) struct TypedHook {
    shape: &'static Shape,
    /// A `HookFn` of that shape.
    entry: unsafe fn(),
    _closure: Arc<dyn Send + Sync>,
    address: NonNull<()>,
}

// SAFETY: the address is that of the closure, which is `Send + Sync`.
unsafe impl Send for TypedHook {}
// SAFETY: as above.
unsafe impl Sync for TypedHook {}

impl TypedHook {
    pub fn new<A: Args, R: 'static, F>(hook: Arc<F>) -> Self
    where
        F: Fn(&Passage<'_>, usize, A::Values<'_>) -> Result<R, SendError> + Send + Sync + 'static,
    {
        let entry: HookFn<A, R> = |address, passage, next, is_first, values| {
            // SAFETY: the address is the hook's, and the chain keeps it alive.
            match unsafe { address.cast::<F>().as_ref() }(passage, next, values) {
                Ok(result) => Ok(result),
                Err(error) if is_first => passage.rescue::<A, R>(error),
                Err(error) => Err(error),
            }
        };
        Self {
            shape: Shape::of::<A, R>(),
            // SAFETY: one function pointer as another, until `call` turns it back.
            entry: unsafe { mem::transmute::<HookFn<A, R>, unsafe fn()>(entry) },
            address: NonNull::from(&*hook).cast(),
            _closure: hook,
        }
    }
}

/// A typed hook that has a known shape, and the index of the hook after it.
pub(crate) struct Step<'a>(&'a TypedHook, usize);

impl Step<'_> {
    /// # Safety
    ///
    /// The step was asked for with the shape of `A` and `R`.
    #[inline(always)]
    pub unsafe fn call<A: Args, R>(
        self,
        passage: &Passage<'_>,
        is_first: bool,
        values: A::Values<'_>,
    ) -> Result<R, SendError> {
        // SAFETY: a shape has one `A` and one `R`, so this is the type that `new` erased.
        unsafe {
            let entry = mem::transmute::<unsafe fn(), HookFn<A, R>>(self.0.entry);
            entry(self.0.address, passage, self.1, is_first, values)
        }
    }
}

impl Passage<'_> {
    /// The next hook from the index `from` on, if it takes `shape` directly.
    #[inline(always)]
    pub fn typed_step(&self, from: usize, shape: &Shape) -> Option<Step<'_>> {
        let (hook, next) = self.chain.next_hook(from, self.is_super_send)?;
        let typed = hook.typed.as_ref().filter(|typed| typed.shape.is(shape))?;
        Some(Step(typed, next))
    }

    /// Runs the rest of the chain, from the index `from` on.
    ///
    /// # Safety
    ///
    /// `shape` is that of `A` and `R`.
    #[inline(always)]
    pub unsafe fn resume<A: Args, R: 'static>(
        &self,
        from: usize,
        shape: &Shape,
        values: A::Values<'_>,
    ) -> Result<R, SendError> {
        if from == self.chain.hooks.len()
            && let Some(function) = self.chain.imp.function()
            && let Some(code) = function.code
            && function.shape.is(shape)
            && function.suits(self.target)
        {
            let this = self.target.as_ptr().as_ptr().cast();
            // SAFETY: the code has this shape, and accepts the target.
            return Ok(unsafe { A::call(code, this, values, self.selector) });
        }
        // SAFETY: the caller's promise.
        unsafe {
            match self.typed_step(from, shape) {
                Some(step) => step.call::<A, R>(self, false, values),
                None => self.resume_erased::<A, R>(from, shape, values),
            }
        }
    }

    /// # Safety
    ///
    /// As for [`Self::resume`].
    #[inline(never)]
    unsafe fn resume_erased<A: Args, R: 'static>(
        &self,
        from: usize,
        shape: &Shape,
        values: A::Values<'_>,
    ) -> Result<R, SendError> {
        let mut values = ManuallyDrop::new(values);
        let mut slots = Slots::new();
        // SAFETY: the slots take over the values, which outlive them.
        unsafe {
            A::lend(&raw mut *values, &shape.params, &mut slots);
            self.with_invocation(shape, &mut slots, |invocation| {
                invocation.run_chain(self.chain, from)?;
                invocation.expect_result()
            })
        }
    }

    /// Gives a failed send its last chance. The hooks have had its arguments.
    #[cold]
    pub fn rescue<A: Args, R: 'static>(&self, error: SendError) -> Result<R, SendError> {
        let shape = Shape::of::<A, R>();
        // A rescuer may set an owned argument again, which writes where the old one was.
        let room =
            |param: &Param| (param.passing() == Passing::Owned).then(|| Room::new(param.ty()));
        let rooms: Vec<_> = shape.params.iter().map(room).collect();
        let mut slots = Slots::new();
        // SAFETY: the slots hold nothing, the rooms outlive them, and the shape's result is `R`.
        unsafe {
            for (&param, room) in std::iter::zip(&shape.params, &rooms) {
                let slot = Slot::new(param, room.as_ref().map(Room::raw));
                slots.push(Slot { state: SlotState::Moved, ..slot });
            }
            self.with_invocation(shape, &mut slots, |invocation| {
                super::rescue::attempt(invocation, error)
            })
        }
    }

    /// # Safety
    ///
    /// The result of `shape` is `R`, and `run` succeeds only if the invocation has a result.
    #[inline]
    unsafe fn with_invocation<R>(
        &self,
        shape: &Shape,
        slots: &mut Slots,
        run: impl FnOnce(&mut Invocation) -> Result<(), SendError>,
    ) -> Result<R, SendError> {
        let mut result = MaybeUninit::<R>::uninit();
        // SAFETY: the result's place outlives the frame, and is written if `run` succeeds.
        unsafe {
            let reply = Reply::exact(shape.result, result.as_mut_ptr().cast());
            let mut frame = Frame::new(self.target, self.selector, slots, reply, self.sender);
            let invocation = frame.invocation();
            invocation.join(self, run)?;
            invocation.hand_over();
            Ok(result.assume_init())
        }
    }
}
