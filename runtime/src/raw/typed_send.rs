//! A send's way through typed hooks to typed code, all of which take their arguments in registers.
//!
//! An [`Invocation`] is made only where the next step needs one.

use std::mem;
use std::ptr::NonNull;
use std::sync::Arc;

use super::{Args, Function, InvocationFn, Message, ShapeOf};
use crate::SendError;
use crate::class::hooks::chain::Rest;
use crate::send::invocation::Invocation;
use crate::send::rescue;
use crate::types::shape::Shape;

/// What stays the same all along a chain.
pub(crate) struct TypedSend<'a> {
    pub message: Message<'a>,
    /// The invocation that the send came in, which knows its hops so far.
    pub origin: Option<&'a Invocation>,
}

/// Gets what comes after the hook, and whether it is the first thing that the send runs, in
/// which case nothing else will rescue a failure.
type HookFn<A, R> = for<'a> unsafe fn(
    NonNull<()>,
    &TypedSend<'_>,
    &Rest<'_>,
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
        F: Fn(&TypedSend<'_>, &Rest<'_>, A::Values<'_>) -> Result<R, SendError>
            + Send
            + Sync
            + 'static,
    {
        let entry: HookFn<A, R> = |address, send, rest, is_first, values| {
            // SAFETY: the address is the hook's, and the chain keeps it alive.
            match unsafe { address.cast::<F>().as_ref() }(send, rest, values) {
                Ok(result) => Ok(result),
                Err(error) if is_first => send.rescue::<A, R>(error),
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

/// What a send runs next, which takes exactly the types `A` and `R`.
pub(crate) struct TypedStep<'a, A, R> {
    send: &'a TypedSend<'a>,
    callee: Callee<'a>,
    types: ShapeOf<A, R>,
}

enum Callee<'a> {
    Hook(&'a TypedHook, Rest<'a>),
    /// It suits the target.
    Method(&'a Function),
}

impl<A: Args, R: 'static> TypedStep<'_, A, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn call(self, is_first: bool, values: A::Values<'_>) -> Result<R, SendError> {
        let Message { target, selector, .. } = self.send.message;
        // SAFETY: a shape has one `A` and one `R`, so these are the types that the callee has.
        unsafe {
            match self.callee {
                Callee::Hook(hook, rest) => {
                    let entry = mem::transmute::<unsafe fn(), HookFn<A, R>>(hook.entry);
                    entry(hook.address, self.send, &rest, is_first, values)
                }
                Callee::Method(function) => {
                    Ok(function.call_typed(self.types, target, values, selector))
                }
            }
        }
    }
}

impl TypedSend<'_> {
    #[inline]
    fn is_super_send(&self) -> bool {
        self.origin.is_some_and(|origin| origin.is_super_send())
    }

    /// The first hook of `rest`, or with none left the method, if that takes these types directly.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn typed_step<'a, A: Args, R: 'static>(
        &'a self,
        rest: Rest<'a>,
        types: ShapeOf<A, R>,
    ) -> Option<TypedStep<'a, A, R>> {
        let callee = match rest.next_hook(self.is_super_send()) {
            Some((hook, rest)) => {
                Callee::Hook(hook.typed.as_ref().filter(|hook| hook.shape.is(types.get()))?, rest)
            }
            None => Callee::Method(rest.imp.function().filter(|function| {
                function.shape.is(types.get()) && function.suits(self.message.target)
            })?),
        };
        Some(TypedStep { send: self, callee, types })
    }

    /// Runs `rest`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn resume<A: Args, R: 'static>(
        &self,
        rest: Rest<'_>,
        shape: ShapeOf<A, R>,
        values: A::Values<'_>,
    ) -> Result<R, SendError> {
        match self.typed_step(rest, shape) {
            Some(step) => step.call(false, values),
            None => self.resume_erased(rest, shape, values),
        }
    }

    #[inline(never)]
    fn resume_erased<A: Args, R: 'static>(
        &self,
        rest: Rest<'_>,
        shape: ShapeOf<A, R>,
        values: A::Values<'_>,
    ) -> Result<R, SendError> {
        self.message.invoke(shape, false, values, |invocation| self.run_chain(invocation, rest))
    }

    fn run_chain(&self, invocation: &mut Invocation, rest: Rest<'_>) -> Result<(), SendError> {
        invocation.set_super_send(self.is_super_send());
        invocation.continuing(self.origin, |this| this.run_chain(rest))
    }

    /// Gives a failed send its last chance. The hooks have had its arguments.
    #[cold]
    pub fn rescue<A: Args, R: 'static>(&self, error: SendError) -> Result<R, SendError> {
        self.message.invoke_spent(ShapeOf::<A, R>::new(), |this| self.rescue_erased(this, error))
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

/// Where a hook's `proceed` resumes. Only [`Invocation::run_hook`] makes one.
#[derive(Clone, Copy)]
pub(crate) struct Cursor(NonNull<Rest<'static>>);

impl Invocation {
    /// Runs an untyped hook, which may proceed to `rest`.
    #[inline]
    pub(crate) fn run_hook(
        &mut self,
        hook: &InvocationFn,
        rest: Rest<'_>,
    ) -> Result<(), SendError> {
        self.scoped_at(Some(Cursor(NonNull::from(&rest).cast())), hook)
    }

    /// Lends what comes after the hook that has this invocation, if a hook has it.
    #[inline]
    pub(crate) fn with_rest<R>(
        &mut self,
        body: impl FnOnce(&mut Self, Option<Rest<'_>>) -> R,
    ) -> R {
        // SAFETY: the `run_hook` that set the cursor is further up the stack, since its scope puts
        // the old cursor back. `body` cannot keep what it is lent.
        let rest = self.cursor().map(|cursor| unsafe { cursor.0.read() });
        body(self, rest)
    }
}
