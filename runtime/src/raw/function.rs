//! Implementations: what a selector leads to.

use std::any::TypeId;
use std::sync::{Arc, OnceLock};
use std::{fmt, mem, ptr};

use super::abi;
use super::lifetimes::{Body, Erased, MethodTypes, erase_body};
use super::{
    Args, ClassData, ClassDescriptor, ClassRef, Code, ErasedCall, KeyOf, MethodDescriptor, ShapeOf,
    Slot, This,
};
use crate::class::attachments::Attachments;
use crate::class::encoded::EncodedImp;
use crate::raw::shape::Shape;
use crate::sync::{Interner, Word, leak, outlive};
use crate::{Invocation, Object, Sel, SendError, Signature};

/// Typed code, with what it takes to call it safely. Outside this file there are only shared
/// references to one, so its fields cannot be changed.
pub(crate) struct Function {
    pub shape: &'static Shape,
    /// The class that `self` is, or `None` for a class object.
    pub receiver: Option<&'static ClassDescriptor>,
    /// The receiver's depth, copied so that a check waits for one load fewer.
    depth: usize,
    /// Present unless the function has captured state.
    pub code: Option<Code>,
    /// For a closure, which has no `code`: its [`trampoline`].
    pub(super) trampoline: Option<Code>,
    /// Whether each call must check that it is on the receiver's thread.
    pub is_unsendable: bool,
    call: ErasedCall,
    context: *const (),
    /// For a closure: its [`ClosureFn`].
    typed_call: Option<unsafe fn()>,
    #[allow(dead_code, reason = "only some features attach anything")]
    pub attachments: OnceLock<Attachments>,
}

/// Calls the closure that `context` points to, on a receiver that it accepts.
type ClosureFn<A, R> =
    for<'a> unsafe fn(context: *const (), this: *const (), <A as Args>::Values<'a>, Sel) -> R;

// SAFETY: the context is code, or a closure that is `Send + Sync`.
unsafe impl Send for Function {}
// SAFETY: as above.
unsafe impl Sync for Function {}

impl Function {
    fn new(
        call: ErasedCall,
        context: *const (),
        shape: &'static Shape,
        receiver: Option<ClassRef>,
    ) -> Self {
        let receiver = receiver.map(|class| class());
        Self {
            shape,
            receiver,
            depth: receiver.map_or(0, |receiver| receiver.depth),
            code: None,
            trampoline: None,
            is_unsendable: receiver.is_some_and(|receiver| receiver.unsendable),
            call,
            context,
            typed_call: None,
            attachments: OnceLock::new(),
        }
    }

    fn from_code(
        code: Code,
        call: ErasedCall,
        shape: &'static Shape,
        receiver: Option<ClassRef>,
    ) -> Self {
        Self { code: Some(code), ..Self::new(call, code.into_raw().as_ptr(), shape, receiver) }
    }

    pub fn compiled(method: &MethodDescriptor) -> Option<&'static Self> {
        let (code, shape) = (method.code?.get(), (method.shape)());
        Some(leak(Self {
            attachments: method.attachments.into(),
            ..Self::from_code(code, method.call, shape, method.receiver)
        }))
    }

    /// Whether instances of `class` have the fields that the code reads.
    #[inline]
    pub fn runs_on(&self, class: &ClassData) -> bool {
        match self.receiver {
            Some(receiver) => class.lays_out(receiver, self.depth),
            None => class.is_meta,
        }
    }

    /// Whether the code may run on `object`, on this thread.
    #[inline(always)]
    pub fn suits(&self, object: &Object) -> bool {
        self.runs_on(object.isa()) && (!self.is_unsendable || object.is_on_own_thread())
    }

    /// # Safety
    ///
    /// The function has these types, and [suits](Self::suits) `receiver`.
    #[inline(always)]
    pub(super) unsafe fn call_typed<A: Args, R>(
        &self,
        _: ShapeOf<A, R>,
        receiver: &Object,
        values: A::Values<'_>,
        selector: Sel,
    ) -> R {
        // SAFETY: the caller's promise. A function has either code or a `ClosureFn` of its types.
        unsafe {
            match self.typed_call {
                None => A::call(self.code.unwrap_unchecked(), receiver.as_this(), values, selector),
                Some(call) => {
                    let call = mem::transmute::<unsafe fn(), ClosureFn<A, R>>(call);
                    call(self.context, receiver.as_this(), values, selector)
                }
            }
        }
    }

    /// Calls it with arguments from slots. It writes its result to `out`, or drops the result if
    /// that is null.
    ///
    /// # Safety
    ///
    /// It [suits](Self::suits) `receiver`. `args` fit its parameters, and it may take their owned
    /// values. `out` is null or room for its result.
    #[inline(always)]
    pub unsafe fn call(&self, receiver: &Object, args: *const Slot, selector: Sel, out: *mut ()) {
        // SAFETY: the context is the function's own; the caller promises the rest.
        unsafe { (self.call)(self.context, receiver.as_this(), args, selector, out) }
    }
}

pub(crate) struct Closure {
    function: Function,
    /// The type of the function's context.
    ty: TypeId,
    _captures: Arc<dyn Send + Sync>,
}

impl Closure {
    #[inline]
    pub fn function(&self) -> &Function {
        &self.function
    }
}

pub(crate) type InvocationFn = dyn Fn(&mut Invocation) -> Result<(), SendError> + Send + Sync;

/// A method's implementation. Objective-C's `IMP`.
///
/// [`imp!`](crate::imp) makes one from a closure, and [`Method::imp`](crate::Method::imp) gives an
/// existing method's. It knows its receiver's class and its signature, so a class refuses one that
/// does not fit. Clones are equal.
///
/// ```
/// # use objrt::prelude::*;
/// let double = imp!(|_: &Object, n: u8| -> u8 { 2 * n });
/// Object::class().add_method(sel!(double:), double).unwrap();
/// assert_eq!(msg_send![Id::new(Object::new()), double: 4_u8 => u8], 8);
/// ```
#[derive(Clone)]
pub struct Imp(pub(crate) ImpKind);

#[derive(Clone)]
pub(crate) enum ImpKind {
    Permanent(&'static Function),
    Closure(Arc<Closure>),
    Untyped(Arc<Box<InvocationFn>>),
    Forward,
    #[allow(dead_code, clippy::borrowed_box, reason = "only some features make one; it is thin")]
    Encoded(&'static Box<dyn EncodedImp>),
}

impl Imp {
    /// An implementation that fits every class and selector, and is handed each message whole.
    pub fn from_invocation(
        body: impl Fn(&mut Invocation) -> Result<(), SendError> + Send + Sync + 'static,
    ) -> Self {
        Self(ImpKind::Untyped(Arc::new(Box::new(body))))
    }

    /// The implementation that starts forwarding at once. Objective-C's `_objc_msgForward`.
    ///
    /// It is a real method: it hides an inherited one, and no resolver is asked.
    pub const fn forward() -> Self {
        Self(ImpKind::Forward)
    }

    pub(crate) fn permanent(function: &'static Function) -> Self {
        Self(ImpKind::Permanent(function))
    }

    /// The signature, unless the implementation takes any.
    pub fn signature(&self) -> Option<Signature> {
        if let Some(encoded) = self.encoded() {
            return Some(encoded.signature().clone());
        }
        self.function().map(|function| Signature::of(function.shape))
    }

    #[inline]
    pub(crate) fn function(&self) -> Option<&Function> {
        match &self.0 {
            ImpKind::Permanent(function) => Some(function),
            ImpKind::Closure(closure) => Some(&closure.function),
            _ => None,
        }
    }

    pub(crate) fn runs_on(&self, class: &ClassData) -> bool {
        self.function().is_none_or(|function| function.runs_on(class))
    }

    /// The part whose drop may run a user's code.
    pub(crate) fn into_garbage(self) -> Option<Arc<dyn Send + Sync>> {
        match self.0 {
            ImpKind::Closure(closure) => Some(closure),
            ImpKind::Untyped(body) => Some(body),
            _ => None,
        }
    }
}

/// What `imp!` expands to.
pub fn closure_imp<T: This, A: MethodTypes<R>, R: 'static, F>(closure: F) -> Imp
where
    F: Body<T, A, R> + Send + Sync + 'static,
{
    // SAFETY: the function that holds the closure has its shape.
    erased_imp::<T, Erased<A, R>, _, _>(unsafe { erase_body::<T, A, R, F>(closure) })
}

fn erased_imp<T: This, A: Args, R: 'static, F>(closure: F) -> Imp
where
    F: for<'a> Fn(&'a T, A::Values<'a>, Sel) -> R + Send + Sync + 'static,
{
    let shape = Shape::of::<A, R>();
    if size_of::<F>() == 0 && !mem::needs_drop::<F>() {
        // With nothing captured it is plain code, which callers can cache and jump to.
        static STATELESS: Interner<((TypeId, Option<Code>), Function)> = Interner::new();
        // SAFETY: `closure` has no size, and nothing to drop.
        let code = unsafe { A::code_of(&closure) };
        // In a plugin's next build, the closure has the same type and other code.
        let id = (TypeId::of::<(T, A, R, F)>(), cfg!(feature = "plugins").then_some(code));
        let make = || (id, Function::from_code(code, abi::call_code::<A, R>, shape, T::CLASS));
        return Imp::permanent(&STATELESS.intern(id, |entry| entry.0 == id, make).1);
    }
    let closure = Arc::new(closure);
    let (call, context) = (abi::call_closure::<T, A, R, F>, Arc::as_ptr(&closure).cast());
    let typed_call: ClosureFn<A, R> = |closure, this, values, selector| {
        // SAFETY: the contract of `ClosureFn`.
        unsafe { (*closure.cast::<F>())(&*this.cast(), values, selector) }
    };
    // SAFETY: one function pointer as another, until `call_typed` turns it back.
    let typed_call = Some(unsafe { mem::transmute::<ClosureFn<A, R>, unsafe fn()>(typed_call) });
    // SAFETY: a fn item has no size.
    let trampoline = unsafe { A::code_of(&trampoline::<T, A, R, F>) };
    // A trampoline knows its closure by a `TypeId`, which another build of a plugin may share.
    let trampoline = Some(trampoline).filter(|_| !cfg!(feature = "plugins"));
    let function =
        Function { typed_call, trampoline, ..Function::new(call, context, shape, T::CLASS) };
    Imp(ImpKind::Closure(Arc::new(Closure { function, ty: TypeId::of::<F>(), _captures: closure })))
}

/// What the code cache holds for a closure, which may be freed and so cannot be there itself. It
/// finds the closure in the receiver's route. If that has just changed, it sends the message again.
#[inline(always)]
fn trampoline<'v, T: This, A: Args, R: 'static, F>(
    this: &'v T,
    values: A::Values<'v>,
    selector: Sel,
) -> R
where
    F: for<'a> Fn(&'a T, A::Values<'a>, Sel) -> R + 'static,
{
    let route = this.object().isa().routes.get(selector.key());
    if let Some(chain) = route.and_then(|route| route.chain.load_quickly())
        && let Some(closure) = chain.lone_closure().filter(|own| own.ty == TypeId::of::<F>())
    {
        // SAFETY: the context is an `F`, which the chain keeps alive.
        let closure = unsafe { &*closure.function.context.cast::<F>() };
        // The result must have an owner while the closure drops, in case that panics.
        return outlive(closure(this, values, selector), chain);
    }
    KeyOf::<A, R>::send_again(this.object(), values, selector)
}

impl PartialEq for Imp {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (ImpKind::Permanent(a), ImpKind::Permanent(b)) => ptr::eq(*a, *b),
            (ImpKind::Closure(a), ImpKind::Closure(b)) => Arc::ptr_eq(a, b),
            (ImpKind::Untyped(a), ImpKind::Untyped(b)) => Arc::ptr_eq(a, b),
            (ImpKind::Forward, ImpKind::Forward) => true,
            (ImpKind::Encoded(a), ImpKind::Encoded(b)) => ptr::eq(*a, *b),
            _ => false,
        }
    }
}

impl Eq for Imp {}

impl fmt::Debug for Imp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.function(), &self.0) {
            (Some(function), _) => {
                let receiver = function.receiver.map_or("Class", |class| class.name);
                write!(f, "Imp({receiver}, {})", Signature::of(function.shape))
            }
            (None, ImpKind::Forward) => f.write_str("Imp::forward()"),
            (None, ImpKind::Encoded(own)) => {
                write!(f, "Imp({}, {})", own.language(), own.signature())
            }
            (None, _) => f.write_str("Imp::from_invocation(..)"),
        }
    }
}

// An implementation is never changed once made.
impl std::panic::UnwindSafe for Imp {}
impl std::panic::RefUnwindSafe for Imp {}
