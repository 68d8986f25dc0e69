//! A send's way through typed hooks, which pass their arguments in registers.
//!
//! An [`Invocation`] is made only where the next step needs one.

use std::mem;
use std::ptr::NonNull;
use std::sync::Arc;

use super::{Args, Message, ShapeOf};
use crate::SendError;
use crate::class::hooks::chain::Chain;
use crate::send::invocation::Invocation;
use crate::send::rescue;
use crate::types::shape::Shape;

/// What stays the same all along a chain.
pub(crate) struct Passage<'a> {
    pub chain: &'a Chain,
    pub envelope: Message<'a>,
    /// The invocation that the send came in, which knows its hops so far. Without one, the target
    /// is an instance of the class that the chain was found in.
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

/// A typed hook of these types, and the index of the hook after it.
pub(crate) struct Step<'a, A, R> {
    passage: &'a Passage<'a>,
    hook: &'a TypedHook,
    next: usize,
    types: ShapeOf<A, R>,
}

impl<A: Args, R: 'static> Step<'_, A, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn call(self, is_first: bool, values: A::Values<'_>) -> Result<R, SendError> {
        debug_assert!(self.hook.shape.is(self.types.get()));
        // SAFETY: a shape has one `A` and one `R`, so this is the type that `new` erased.
        unsafe {
            let entry = mem::transmute::<unsafe fn(), HookFn<A, R>>(self.hook.entry);
            entry(self.hook.address, self.passage, self.next, is_first, values)
        }
    }
}

impl Passage<'_> {
    #[inline]
    fn is_super_send(&self) -> bool {
        self.origin.is_some_and(|origin| origin.is_super_send())
    }

    /// The next hook from the index `from` on, if it takes these types directly.
    #[inline]
    pub fn typed_step<A: Args, R: 'static>(
        &self,
        from: usize,
        shape: ShapeOf<A, R>,
    ) -> Option<Step<'_, A, R>> {
        let (hook, next) = self.chain.next_hook(from, self.is_super_send())?;
        let hook = hook.typed.as_ref().filter(|typed| typed.shape.is(shape.get()))?;
        Some(Step { passage: self, hook, next, types: shape })
    }

    /// Runs the rest of the chain, from the index `from` on.
    #[inline]
    pub fn resume<A: Args, R: 'static>(
        &self,
        from: usize,
        shape: ShapeOf<A, R>,
        values: A::Values<'_>,
    ) -> Result<R, SendError> {
        let Message { target, selector, .. } = self.envelope;
        if from == self.chain.hooks.len()
            && let Some(function) = self.chain.imp.function()
            && let Some(code) = function.code
            && function.shape.is(shape.get())
            && (self.origin.is_none() && !function.is_unsendable || function.suits(target))
        {
            // SAFETY: the code has this shape, and accepts the target.
            return Ok(unsafe { A::call(code, target.as_this(), values, selector) });
        }
        match self.typed_step(from, shape) {
            Some(step) => step.call(false, values),
            None => self.resume_erased(from, shape, values),
        }
    }

    #[inline(never)]
    fn resume_erased<A: Args, R: 'static>(
        &self,
        from: usize,
        shape: ShapeOf<A, R>,
        values: A::Values<'_>,
    ) -> Result<R, SendError> {
        self.envelope.invoke(shape, false, values, |invocation| self.run_chain(invocation, from))
    }

    fn run_chain(&self, invocation: &mut Invocation, from: usize) -> Result<(), SendError> {
        invocation.set_super_send(self.is_super_send());
        invocation.continuing(self.origin, |this| this.run_chain(self.chain, from))
    }

    /// Gives a failed send its last chance. The hooks have had its arguments.
    #[cold]
    pub fn rescue<A: Args, R: 'static>(&self, error: SendError) -> Result<R, SendError> {
        self.envelope.invoke_spent(ShapeOf::<A, R>::new(), |this| self.rescue_erased(this, error))
    }

    fn rescue_erased(
        &self,
        invocation: &mut Invocation,
        error: SendError,
    ) -> Result<(), SendError> {
        let is_rescued =
            invocation.continuing(self.origin, |this| rescue::attempt(this, &error))?;
        if is_rescued { Ok(()) } else { Err(error) }
    }
}

/// Where a hook's `proceed` resumes. Set only in a scope that the chain outlives.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    chain: NonNull<Chain>,
    next: usize,
}

impl Invocation {
    /// Runs `hook` in a scope in which `proceed` resumes `chain` at the index `next`.
    #[inline]
    pub(crate) fn in_hook(
        &mut self,
        chain: &Chain,
        next: usize,
        hook: impl FnOnce(&mut Self) -> Result<(), SendError>,
    ) -> Result<(), SendError> {
        self.scoped_at(Some(Cursor { chain: chain.into(), next }), hook)
    }

    /// In a hook: its chain, and the index of the hook after it. The chain outlives the hook's call.
    #[inline]
    pub(crate) fn with_cursor<R>(
        &mut self,
        body: impl FnOnce(&mut Self, Option<(&Chain, usize)>) -> R,
    ) -> R {
        // SAFETY: see `Cursor`.
        let cursor = self.cursor().map(|cursor| (unsafe { cursor.chain.as_ref() }, cursor.next));
        body(self, cursor)
    }
}
