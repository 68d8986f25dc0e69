//! A send's way through typed hooks to typed code, all of which take their arguments in registers.
//!
//! An [`Invocation`] is made only where the next step needs one.

use std::any::TypeId;
use std::mem;
use std::ptr::NonNull;
use std::sync::Arc;

use super::lifetimes::{Erased, relabel};
use super::next::{Continuation, OnStack, OwnedMessage};
use super::{Args, Arguments, Fn3, Function, InvocationFn, LinkFrom, Message, MethodTypes};
use super::{Code, KeyOf, Output, Sender, ShapeOf};
use crate::class::hooks::chain::Rest;
use crate::raw::shape::Shape;
use crate::send::failure::{Failure, Raise, catch_failure};
use crate::send::invocation::Invocation;
use crate::send::invocation::hops::{HopCount, SavedHops};
use crate::send::rescue;
use crate::sync::outlive;
use crate::{ClassType, Object, Sel, SendError};

/// What stays the same all along a chain.
pub(crate) struct TypedSend<'a> {
    pub message: Message<'a>,
    is_super_send: bool,
    origin: Origin<'a>,
}

/// What knows a send's hops so far.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Site,
    Invocation(&'a Invocation),
    Detached(&'a SavedHops),
}

/// Chooses how a hook holds the rest of its send.
pub(crate) trait Linking {
    type Link<'n>: LinkFrom<'n>;
}

/// Gets what comes after the hook, and whether it is the first thing that the send runs, in
/// which case nothing else will rescue a failure.
type HookFn<A, R> = for<'a> unsafe fn(
    &TypedHook,
    &TypedSend<'_>,
    &Rest<'_>,
    bool,
    <A as Args>::Values<'a>,
) -> Result<R, SendError>;

/// A hook's entry point for senders that have exactly its types.
#[derive(Clone)]
pub(crate) struct TypedHook {
    shape: &'static Shape,
    /// A `HookFn` of that shape.
    entry: unsafe fn(),
    /// That of the shape's `A` and `R` together.
    types: TypeId,
    trampoline: Code,
    may_fail: bool,
    _closure: Arc<dyn Send + Sync>,
    address: NonNull<()>,
}

// SAFETY: the address is that of the closure, which is `Send + Sync`.
unsafe impl Send for TypedHook {}
// SAFETY: as above.
unsafe impl Sync for TypedHook {}

impl TypedHook {
    /// The two ways into `hook`: from an invocation, and directly.
    pub fn entries<L: Linking, A: MethodTypes<R>, R: 'static, F>(
        hook: F,
    ) -> (Box<InvocationFn>, Self)
    where
        F: for<'n, 'm, 's, 'a, 'b, 'c, 'd> Fn3<
                &'s Object,
                Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
                Continuation<L::Link<'n>, A, R, A::Receiver<'s>>,
                Result<Output<'s, 'a, 'b, 'c, 'd, A, R>, SendError>,
            > + Send
            + Sync
            + 'static,
    {
        // This is the one call of `hook`, so the user's closure is inlined into it.
        let entry: HookFn<Erased<A, R>, A::StaticOutput> = |own, send, rest, is_first, values| {
            // SAFETY: the address is that of the closure, which `own` keeps alive. The send has the
            // hook's shape, and the hook works for all lifetimes.
            unsafe {
                let next = Continuation::new(L::Link::new(OnStack { send, rest }), own.shape);
                match own.address.cast::<F>().as_ref()(send.message.target, relabel(values), next) {
                    Ok(result) => Ok(relabel(result)),
                    Err(error) if is_first => send.rescue::<Erased<A, R>, A::StaticOutput>(error),
                    Err(error) => Err(error),
                }
            }
        };
        let (types, hook) = (ShapeOf::<Erased<A, R>, A::StaticOutput>::new(), Arc::new(hook));
        let typed = Self {
            shape: types.get(),
            // SAFETY: one function pointer as another, until `TypedStep::call` turns it back.
            entry: unsafe {
                mem::transmute::<HookFn<Erased<A, R>, A::StaticOutput>, unsafe fn()>(entry)
            },
            types: TypeId::of::<(Erased<A, R>, A::StaticOutput)>(),
            // SAFETY: a fn item has no size.
            trampoline: unsafe {
                Erased::<A, R>::code_of(&trampoline::<Erased<A, R>, A::StaticOutput>)
            },
            may_fail: true,
            address: NonNull::from(&*hook).cast(),
            _closure: hook,
        };
        let own = typed.clone();
        let erased = move |invocation: &mut Invocation| {
            invocation.with_rest(|invocation, rest| {
                let callee = Callee::Hook(&own, rest.expect("a hook is run from a chain"));
                invocation.answer_with(types, |origin, values| {
                    let send = TypedSend::of(origin);
                    TypedStep { send: &send, callee, types }.call(false, values)
                })
            })
        };
        (Box::new(erased), typed)
    }

    /// Says that the hook's only errors are those of the rest of its send.
    pub fn infallible(self) -> Self {
        Self { may_fail: false, ..self }
    }

    /// Code with the types of `shape` that runs the receiver's chain, unless this hook may fail it.
    #[inline]
    pub fn trampoline(&self, shape: &Shape) -> Option<Code> {
        (!self.may_fail && self.shape.is(shape)).then_some(self.trampoline)
    }
}

/// What the code cache holds for a chain of typed hooks. Like a closure's trampoline, it finds the
/// chain in the receiver's route, and sends the message again if that has just changed.
#[inline(always)]
fn trampoline<'v, A: Args, R: 'static>(
    target: &'v Object,
    values: A::Values<'v>,
    selector: Sel,
) -> R {
    let route = target.isa().routes.get(selector.key());
    if let Some(chain) = route.and_then(|route| route.chain.load())
        && let Some(hooks) = chain.seamless_hooks()
        && let Some((hook, rest)) = (Rest { hooks, imp: &chain.imp }).next_hook(false)
        && let Some(hook) = hook.typed.as_ref().filter(|own| own.types == TypeId::of::<(A, R)>())
    {
        let send = &TypedSend::new(Message { target, selector, sender: Sender::here(false) });
        // SAFETY: the hook has these types.
        let types = unsafe { ShapeOf::<A, R>::assume(hook.shape) };
        let step = TypedStep { send, callee: Callee::Hook(hook, rest), types };
        // The result must have an owner while the hooks drop, in case that panics.
        return outlive(Raise::conclude(step.call(true, values)), chain);
    }
    KeyOf::<A, R>::send_again(target, values, selector)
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
        let Message { target, selector, sender } = self.send.message;
        // SAFETY: a shape has one `A` and one `R`, so these are the types that the callee has.
        unsafe {
            match self.callee {
                Callee::Hook(hook, rest) => {
                    let entry = mem::transmute::<unsafe fn(), HookFn<A, R>>(hook.entry);
                    match sender.takes_errors {
                        true => enter_catching::<A, R>(hook, self.send, &rest, is_first, values),
                        false => entry(hook, self.send, &rest, is_first, values),
                    }
                }
                Callee::Method(function) => {
                    Ok(function.call_typed(self.types, target, values, selector))
                }
            }
        }
    }
}

/// The [`HookFn`] for a sender that takes errors, which `Next::call` throws.
#[cold]
#[inline(never)]
unsafe fn enter_catching<A: Args, R>(
    hook: &TypedHook,
    send: &TypedSend<'_>,
    rest: &Rest<'_>,
    is_first: bool,
    values: A::Values<'_>,
) -> Result<R, SendError> {
    // SAFETY: the caller has checked that the hook has these types.
    catch_failure(|| unsafe {
        mem::transmute::<unsafe fn(), HookFn<A, R>>(hook.entry)(hook, send, rest, is_first, values)
    })
}

impl<'a> TypedSend<'a> {
    #[inline(always)]
    pub fn new(message: Message<'a>) -> Self {
        Self { message, is_super_send: false, origin: Origin::Site }
    }

    #[inline(always)]
    fn of(invocation: &'a Invocation) -> Self {
        let (message, is_super_send) = (invocation.message(), invocation.is_super_send());
        Self { message, is_super_send, origin: Origin::Invocation(invocation) }
    }

    #[inline]
    pub(super) fn detached(message: &'a OwnedMessage) -> Self {
        let (is_super_send, origin) = (message.is_super_send, Origin::Detached(&message.hops));
        Self { message: message.borrow(), is_super_send, origin }
    }
}

impl TypedSend<'_> {
    #[inline]
    pub(super) fn to_owned(&self) -> OwnedMessage {
        let Message { target, selector, sender } = self.message;
        let hops = match self.origin {
            Origin::Site => HopCount::default().save(),
            Origin::Invocation(origin) => origin.hops().count.save(),
            Origin::Detached(hops) => *hops,
        };
        let is_super_send = self.is_super_send;
        OwnedMessage { target: target.retain(), selector, sender, is_super_send, hops }
    }

    /// Has a new invocation of this send carry on its count of hops.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pass_hops_to(&self, invocation: &mut Invocation) {
        match self.origin {
            Origin::Site => {}
            Origin::Invocation(origin) => *invocation.hops_mut() = origin.hops().continued(),
            Origin::Detached(hops) => invocation.hops_mut().count = hops.restore(),
        }
    }

    /// The first hook of `rest`, or with none left the method, if that takes these types directly.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn typed_step<'a, A: Args, R: 'static>(
        &'a self,
        rest: Rest<'a>,
        types: ShapeOf<A, R>,
    ) -> Option<TypedStep<'a, A, R>> {
        let callee = match rest.next_hook(self.is_super_send) {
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
    pub(super) fn resume<A: Args, R: 'static>(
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
        self.message.invoke(shape, false, values, |this| self.run_chain(this, rest), None)
    }

    fn run_chain(&self, invocation: &mut Invocation, rest: Rest<'_>) -> Result<(), SendError> {
        invocation.set_super_send(self.is_super_send);
        self.pass_hops_to(invocation);
        invocation.run_chain(rest)
    }

    /// Gives a failed send its last chance. The hooks have had its arguments.
    #[cold]
    pub(super) fn rescue<A: Args, R: 'static>(&self, error: SendError) -> Result<R, SendError> {
        self.message.invoke_spent(ShapeOf::<A, R>::new(), |this| self.rescue_erased(this, error))
    }

    fn rescue_erased(
        &self,
        invocation: &mut Invocation,
        error: SendError,
    ) -> Result<(), SendError> {
        self.pass_hops_to(invocation);
        if rescue::attempt(invocation, &error)? { Ok(()) } else { Err(error) }
    }
}
