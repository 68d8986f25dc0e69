//! Describing a hook, and installing it.

use std::fmt;
use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::selection::{Narrowed, Owner, Placement, Selection};
use super::typed;
use crate::class::hooks::interceptor::{InstalledHook, Interceptor};
use crate::class::hooks::object;
use crate::class::hooks::place::Place;
use crate::class::state;
use crate::modes::{
    Arguments, Around, AsyncResult, AwaitedOutput, Instead, LocalAround, MethodTypes, Output,
    Subject, TryAround,
};
use crate::raw::shape::Shape;
use crate::raw::{Confined, InvocationFn, OutputAt, TypedHook};
use crate::sync::{ListenerId, Seniority, ThreadId};
use crate::{
    Class, ClassError, ClassType, Invocation, MethodRef, Object, Pointcut, Referent, Scope, Sel,
    SendError, Token,
};

/// Code to run around a method. Nothing happens until it is [installed](Self::install).
///
/// A hook on a class acts like an override in that class: it sees the sends to the class and to
/// descendants that inherit the method or call `super`. The method may be inherited, only declared,
/// or forwarded. Hooks run in order of [`priority`](Self::priority); then an object's before its
/// class's and a subclass's before its superclass's; then in order of installation.
///
/// ```
/// use objrt::prelude::*;
///
/// #[objc_class]
/// #[derive(Default)]
/// struct Person;
///
/// #[objc_class]
/// impl Person {
///     fn greet(&self, other: &str) -> String {
///         format!("hello {other}")
///     }
/// }
///
/// let person = Id::new(Person::default());
/// let token = Hook::new(method!(Person::greet), |_this, (other,), next| {
///     next.call((other,)).to_uppercase()
/// })
/// .on(&person)
/// .install()?;
/// assert_eq!(person.greet("Ann"), "HELLO ANN");
/// drop(token);
/// assert_eq!(person.greet("Ann"), "hello Ann");
/// # Ok::<(), ClassError>(())
/// ```
#[must_use = "a hook does nothing until `install` is called"]
pub struct Hook {
    selection: Selection,
    subject: Option<Result<Narrowed, ClassError>>,
    body: Box<InvocationFn>,
    typed: Option<TypedHook>,
    priority: i32,
    scope: Option<Scope>,
    is_one_shot: bool,
    label: Option<String>,
    /// The only thread that can run the closure, if the closure is not `Send + Sync`.
    thread: Option<ThreadId>,
}

impl Hook {
    /// A hook that gets the receiver, the arguments as a tuple, and the [`Next`](crate::Next) step, and gives
    /// the result.
    pub fn new<T: ?Sized + Referent, S: Subject<T>, A: MethodTypes<R>, R: 'static>(
        method: MethodRef<T, S, A, R>,
        around: impl Around<T, S, A, R>,
    ) -> Self {
        Self::typed(method, false, move |this, args, next| Ok(around(this, args, next)))
    }

    /// Like [`new`](Self::new), for a hook that can fail the send.
    pub fn try_new<T: ?Sized + Referent, S: Subject<T>, A: MethodTypes<R>, R: 'static>(
        method: MethodRef<T, S, A, R>,
        around: impl TryAround<T, S, A, R>,
    ) -> Self {
        Self::typed(method, true, around)
    }

    /// Unless the hook `may_fail`, its only errors are those of the rest of the send.
    fn typed<T: ?Sized + Referent, S: Subject<T>, A: MethodTypes<R>, R: 'static>(
        method: MethodRef<T, S, A, R>,
        may_fail: bool,
        around: impl TryAround<T, S, A, R>,
    ) -> Self {
        let selector = method.selector();
        let owner = match (method.class(), method.protocol()) {
            (Some(class), _) => Owner::Class(class),
            (None, protocol) => {
                let conforming =
                    Pointcut::protocol(protocol.expect("a method is a class's or a protocol's"));
                Owner::Protocol(conforming.only(selector), S::IS_META)
            }
        };
        let shape = Some(Shape::of_method::<A, R>());
        let (body, typed) = typed::entries::<T, S, A, R>(around);
        let typed = if may_fail { typed } else { typed.infallible() };
        Self {
            typed: Some(typed),
            ..Self::with_body(Selection::Method { owner, selector, shape }, body)
        }
    }

    /// A hook that runs first, and can read and change the arguments.
    pub fn before<T: ?Sized + Referent, S: Subject<T>, A: MethodTypes<R>, R: 'static>(
        method: MethodRef<T, S, A, R>,
        before: impl for<'m, 's, 'a, 'b, 'c, 'd> Fn(
            S::This<'s>,
            &mut Arguments<'m, 's, 'a, 'b, 'c, 'd, A>,
        ) + Send
        + Sync
        + 'static,
    ) -> Self {
        Self::typed(method, false, move |this, mut args, next| {
            before(this, &mut args);
            next.try_call(args)
        })
    }

    /// A hook that runs once the method has returned, and can read and change the result.
    pub fn after<T: ?Sized + Referent, S: Subject<T>, A: MethodTypes<R>, R: 'static>(
        method: MethodRef<T, S, A, R>,
        after: impl for<'s, 'a, 'b, 'c, 'd> Fn(S::This<'s>, &mut Output<'s, 'a, 'b, 'c, 'd, A, R>)
        + Send
        + Sync
        + 'static,
    ) -> Self {
        Self::typed(method, false, move |this, args, next| {
            let mut result = next.try_call(args)?;
            after(this, &mut result);
            Ok(result)
        })
    }

    /// A hook on an `async fn` that runs once its work is done, and can read and change the output.
    pub fn after_await<T: ?Sized + Referent, S: Subject<T>, A, R: 'static>(
        method: MethodRef<T, S, A, R>,
        after: impl for<'t, 's, 'a, 'b, 'c, 'd> Fn(
            S::This<'t>,
            &mut AwaitedOutput<'s, 'a, 'b, 'c, 'd, A, R>,
        ) + Send
        + Sync
        + 'static,
    ) -> Self
    where
        A: MethodTypes<R>
            + for<'s, 'a, 'b, 'c, 'd> OutputAt<'s, 'a, 'b, 'c, 'd, R, Output: AsyncResult>,
    {
        let after = Arc::new(after);
        Self::try_new(method, move |_, args, next| {
            let (after, target) = (after.clone(), next.target().retain());
            Ok(next.try_call(args)?.inspect(move |output| {
                after(S::view(&target).expect("the object is on another thread"), output);
            }))
        })
    }

    /// A hook that runs in the method's place.
    pub fn instead<T: ?Sized + Referent, S: Subject<T>, A: MethodTypes<R>, R: 'static>(
        method: MethodRef<T, S, A, R>,
        instead: impl Instead<T, S, A, R>,
    ) -> Self {
        Self::new(method, move |this, args, _| instead(this, args))
    }

    /// An untyped hook on `selector` in `class`, which for a class method is the metaclass. It goes
    /// on with [`Invocation::proceed`].
    pub fn selector(
        class: Class,
        selector: Sel,
        around: impl Fn(&mut Invocation) -> Result<(), SendError> + Send + Sync + 'static,
    ) -> Self {
        let owner = Owner::Class(class);
        Self::with_body(Selection::Method { owner, selector, shape: None }, Box::new(around))
    }

    /// An untyped hook on every message in `pointcut`. It runs once for each send, and not again
    /// for a send to `super`.
    pub fn matching(
        pointcut: Pointcut,
        around: impl Fn(&mut Invocation) -> Result<(), SendError> + Send + Sync + 'static,
    ) -> Self {
        Self::with_body(Selection::Pointcut(pointcut), Box::new(around))
    }

    /// Like [`new`](Self::new), for a closure that need not be `Send` or `Sync`.
    ///
    /// The hook must be put [`on`](Self::on) an `unsendable` object of this thread. A send that
    /// reaches it from another thread fails with [`SendError::WrongThread`].
    pub fn new_local<T: ?Sized + Referent, S: Subject<T>, A: MethodTypes<R>, R: 'static>(
        method: MethodRef<T, S, A, R>,
        around: impl LocalAround<T, S, A, R>,
    ) -> Self {
        let around = Confined::new(around);
        let hook = Self::try_new(method, move |this, args, next| match around.get() {
            Some(around) => Ok(around(this, args, next)),
            None => Err(next.target().wrong_thread(next.selector())),
        });
        hook.on_this_thread()
    }

    /// Like [`selector`](Self::selector), for a closure as in [`new_local`](Self::new_local).
    pub fn selector_local(
        class: Class,
        selector: Sel,
        around: impl Fn(&mut Invocation) -> Result<(), SendError> + 'static,
    ) -> Self {
        Self::selector(class, selector, confine(around)).on_this_thread()
    }

    /// Like [`matching`](Self::matching), for a closure as in [`new_local`](Self::new_local).
    pub fn matching_local(
        pointcut: Pointcut,
        around: impl Fn(&mut Invocation) -> Result<(), SendError> + 'static,
    ) -> Self {
        Self::matching(pointcut, confine(around)).on_this_thread()
    }

    fn on_this_thread(self) -> Self {
        Self { thread: Some(ThreadId::current()), ..self }
    }

    fn with_body(selection: Selection, body: Box<InvocationFn>) -> Self {
        Self {
            selection,
            subject: None,
            body,
            typed: None,
            priority: 0,
            scope: None,
            is_one_shot: false,
            label: None,
            thread: None,
        }
    }

    /// Limits the hook to one object, which it does not keep alive, and with which it ends. For a
    /// class method, that object is a class, without its subclasses.
    pub fn on(mut self, object: &Object) -> Self {
        let object = object.is_placed().then(|| Narrowed::Object(object.retain()));
        self.subject = Some(object.ok_or(ClassError::Unplaced));
        self
    }

    /// Puts the hook in `class`, which is a descendant of the method's class, or for a protocol's
    /// method any class.
    pub fn in_class(mut self, class: Class) -> Self {
        self.subject = Some(Ok(Narrowed::Class(class)));
        self
    }

    /// Makes the hook apply only inside `scope`.
    pub fn within(mut self, scope: &Scope) -> Self {
        self.scope = Some(scope.clone());
        self
    }

    /// A hook of higher priority runs around one of lower. The default is 0.
    pub fn priority(mut self, priority: i32) -> Self {
        self.priority = priority;
        self
    }

    /// Makes the hook run for one send, on whichever thread is first, and then remove itself.
    pub fn once(mut self) -> Self {
        self.is_one_shot = true;
        self
    }

    /// Names the hook in [`Hook::installed`] and [`Object::explain`].
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    /// Installs the hook, until the token drops. Every later send, on any thread, sees it.
    ///
    /// # Errors
    ///
    /// If the selector is malformed, the object or class is not of the method's class, or the
    /// class's method has another signature, or a [local](Self::new_local) hook is not on an
    /// `unsendable` object of the hook's thread. Nothing is installed then.
    #[track_caller]
    pub fn install(self) -> Result<Token, ClassError> {
        let Self { selection, subject, body, typed, priority, scope, is_one_shot, label, thread } =
            self;
        let subject = subject.transpose()?;
        let object = match &subject {
            Some(Narrowed::Object(object)) => Some(object),
            _ => None,
        };
        if thread.is_some() && thread != object.and_then(|object| object.owner()) {
            let class = object.map(|object| object.isa().visible());
            return Err(ClassError::NotConfined { class });
        }
        // Realizes the root class, and so runs every `#[load]`, before the lock is taken.
        Object::class();

        let mut state = state::lock();
        let Placement { place, pointcut } = selection.place(subject.as_ref(), &state)?;
        let (class, selector) = match place {
            Place::Method(class, selector) => (Some(class), Some(selector)),
            Place::Pattern(class, _) => (class, None),
        };
        let (id, location, is_on_one_object) =
            (ListenerId::next(), Location::caller(), object.is_some());
        let about = InstalledHook {
            id,
            class,
            selector,
            pointcut,
            is_on_one_object,
            priority,
            label,
            location,
        };
        let recorded = match object {
            #[cfg(feature = "plugins")]
            None => state.record(id, Some(&place), location),
            _ => None,
        };
        let (scope, limit) = match is_on_one_object || recorded.is_some() {
            true => (None, scope),
            false => (scope, None),
        };
        let keeper = match (object, &scope) {
            (Some(object), _) => Keeper::Object(object::Owner::new(object)),
            (None, Some(scope)) => Keeper::Scope(scope.clone(), place.clone()),
            (None, None) => Keeper::Class(place.clone()),
        };
        let (body, typed) = match is_one_shot {
            true => (one_shot(body, keeper.clone(), id, thread), None),
            false => (body, typed),
        };
        let hook =
            Interceptor::new(about, recorded.unwrap_or(Seniority::of(id)), limit, body, typed);
        match (object, &scope) {
            (Some(object), _) => state.add_object_hook(object, hook),
            (None, Some(scope)) => scope.add_hook(&mut state, &place, hook),
            (None, None) => state.add_hook(&place, hook),
        }
        Ok(Token::new(move || keeper.remove_hook(id)))
    }

    /// Every hook in the process, observers and mocks included, in order of installation.
    pub fn installed() -> Vec<InstalledHook> {
        Interceptor::all()
    }
}

/// Who has an installed hook.
#[derive(Clone)]
enum Keeper {
    Class(Place),
    Scope(Scope, Place),
    Object(object::Owner),
}

impl Keeper {
    fn remove_hook(&self, id: ListenerId) {
        match self {
            Self::Class(place) => state::lock().remove_hook(place, id),
            Self::Scope(scope, place) => scope.remove_hook(place, id),
            Self::Object(owner) => owner.remove_hook(id),
        }
    }
}

fn confine(
    around: impl Fn(&mut Invocation) -> Result<(), SendError> + 'static,
) -> impl Fn(&mut Invocation) -> Result<(), SendError> + Send + Sync {
    let around = Confined::new(around);
    move |invocation| match around.get() {
        Some(around) => around(invocation),
        None => Err(invocation.target().wrong_thread(invocation.selector())),
    }
}

fn one_shot(
    body: Box<InvocationFn>,
    keeper: Keeper,
    id: ListenerId,
    thread: Option<ThreadId>,
) -> Box<InvocationFn> {
    let has_run = AtomicBool::new(false);
    Box::new(move |invocation| {
        // The body refuses another thread's send, which must not use up the hook's one run.
        if thread.is_some_and(|thread| thread != ThreadId::current()) {
            return body(invocation);
        }
        if has_run.swap(true, Ordering::Relaxed) {
            return invocation.proceed();
        }
        keeper.remove_hook(id);
        body(invocation)
    })
}

impl fmt::Debug for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.selection {
            Selection::Method { selector, .. } => write!(f, "Hook({selector})"),
            Selection::Pointcut(pointcut) => write!(f, "Hook({pointcut})"),
        }
    }
}
