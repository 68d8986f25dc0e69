//! Test doubles: [`Mock`], and the types that describe what one expects.

mod answers;
mod calls;
mod expectation;
mod ledger;
mod matchers;
mod protocol_class;
mod quota;
mod showing;
mod subjects;

use std::ops::Deref;
use std::sync::{Arc, Mutex};
use std::{fmt, mem, thread};

pub use self::answers::Lends;
pub use self::expectation::Expectation;
pub use self::ledger::MockError;
pub use self::matchers::{Anything, Matchers, RefTo};
pub use self::quota::{Sequence, Times};
pub use self::subjects::{MethodsOf, Mockable};

use self::ledger::Ledger;
use self::showing::is_showing;
use super::{lock, priority};
use crate::__private::Destination;
use crate::modes::{Async, Instance, MethodTypes, Subject};
use crate::raw::OnStack;
use crate::{
    ClassType, HasClass, Hook, Id, Invocation, MethodRef, Object, Pointcut, Receiver, Referent,
    Sel, SendError, Token, sel,
};

/// An object whose answers a test sets, and whose calls it checks.
///
/// It derefs to an `Id<T>`, so the code under test gets `mock.clone()`, or `&**mock` for a `&dyn P`.
/// Dropping the mock removes its stubs, and panics if a call was missing or refused, unless the
/// thread is already panicking. An object that was made as a mock then refuses every call, or if
/// lenient goes on giving defaults. Arguments are recorded as text, so a mock keeps none alive.
///
/// ```
/// use objrt::prelude::*;
///
/// #[objc_protocol]
/// trait Store {
///     fn put(&self, key: &str, value: u32) -> bool;
/// }
///
/// let store = Mock::<dyn Store>::new();
/// store.expect(method!(<dyn Store>::put)).with(("age", 7)).times(1).returning(|_| true);
///
/// let subject: Id<dyn Store> = store.clone();
/// assert!(subject.put("age", 7));
/// ```
pub struct Mock<T: ?Sized> {
    object: Id<Object>,
    /// The same object, unless `T` is a trait's proxy, which no `Id` points to.
    typed: Option<Id<T>>,
    ledger: Arc<Ledger>,
    /// A partial mock's hook that records calls. Any other's lasts as long as its object.
    recorder: Option<Token>,
    /// The hooks that expectations have called for.
    stubs: Mutex<Vec<Token>>,
}

impl<P: ?Sized + Mockable> Mock<P> {
    /// A strict mock of a protocol, or of a trait by its [proxy](Self::proxy). No default body ever
    /// runs. It responds to a protocol's optional methods once they are expected or stubbed.
    #[track_caller]
    pub fn new() -> Self {
        P::__mock()
    }
}

impl<T: ClassType> Mock<T> {
    /// A strict mock of a class. `instance` supplies the fields, and its `#[init]` fns run as
    /// usual. After that none of its methods ever run, except those that `Object` has too.
    #[track_caller]
    pub fn of(instance: T) -> Self {
        Self::of_object(Id::new(instance), T::class().name()).without_methods()
    }
}

impl<T: ?Sized> Mock<T> {
    /// A lenient mock around a live object, which every holder of that object sees. A call runs
    /// the real method unless an expectation gives an answer.
    #[track_caller]
    pub fn partial(object: &Id<T>) -> Self {
        Self::of_object(object.clone(), object.as_ref().class().name()).lenient()
    }

    /// Lets through the calls that no expectation matches. They get the result type's `Default`,
    /// or in a partial mock the real method.
    #[must_use]
    pub fn lenient(self) -> Self {
        self.ledger.set_strict(false);
        self
    }

    /// Refuses the calls that no expectation matches.
    #[must_use]
    pub fn strict(self) -> Self {
        self.ledger.set_strict(true);
        self
    }

    /// Expects a method to be called: at least once, with any arguments, until the
    /// [`Expectation`] says otherwise.
    ///
    /// If several expectations match a call, it goes to the oldest one that is still below its
    /// minimum of calls. If none is, it goes to the newest one that is below its maximum.
    ///
    /// # Panics
    ///
    /// If the object has the selector with another signature.
    #[track_caller]
    pub fn expect<M: ?Sized + MethodsOf<T>, S: OnInstances, A: MethodTypes<R>, R: 'static>(
        &self,
        method: MethodRef<M, S, A, R>,
    ) -> Expectation<'_, A, R> {
        let method = method.with_side::<Instance>();
        let selector = method.selector();
        if !self.ledger.expects::<A, R>(selector) {
            self.intercept(method);
        }
        Expectation::new(&self.ledger, selector)
    }

    /// Like [`expect`](Self::expect), but the method may be called any number of times, or never.
    ///
    /// # Panics
    ///
    /// As for `expect`.
    #[track_caller]
    pub fn stub<M: ?Sized + MethodsOf<T>, S: OnInstances, A: MethodTypes<R>, R: 'static>(
        &self,
        method: MethodRef<M, S, A, R>,
    ) -> Expectation<'_, A, R> {
        self.expect(method).times(..)
    }

    /// Checks the calls so far, and then forgets them and every expectation and stub, so that the
    /// next phase of a test starts afresh.
    ///
    /// # Panics
    ///
    /// If an expected call is missing, or a call was refused.
    #[track_caller]
    pub fn checkpoint(&mut self) {
        let _stubs = mem::take(&mut *lock(&self.stubs));
        if let Err(error) = self.ledger.settle(false) {
            panic!("{error}");
        }
    }

    /// Ends the mock, as dropping it does, but returns a failure in place of panicking.
    ///
    /// # Errors
    ///
    /// If an expected call is missing, or a call was refused.
    pub fn verify(mut self) -> Result<(), MockError> {
        self.end()
    }

    #[track_caller]
    fn of_object(object: Id<T>, name: &'static str) -> Self {
        Self::around(object.clone().into_object(), Some(object), name)
    }

    /// A mock that records every call to `object`.
    #[track_caller]
    fn around(object: Id<Object>, typed: Option<Id<T>>, name: &'static str) -> Self {
        let alive = Id::downgrade(&object);
        let (ledger, stubs) = (Arc::new(Ledger::new(name)), Mutex::default());
        let mut mock = Self { object, typed, ledger, recorder: None, stubs };
        let ledger = mock.ledger.clone();
        let record = move |invocation: &mut Invocation| {
            // Messages from `show`, or from the object's `#[dealloc]`, are not the test's calls.
            if !is_showing() && alive.upgrade().is_some() {
                ledger.record(invocation)?;
            }
            invocation.proceed()
        };
        let hook = Hook::matching(Pointcut::all(), record).priority(priority::MOCK_RECORDER);
        mock.recorder = Some(mock.install(hook));
        mock
    }

    /// Ends every call that gets no answer with a default, short of the real method, for as long as
    /// the object lives.
    #[track_caller]
    fn without_methods(mut self) -> Self {
        let ledger = self.ledger.clone();
        let default = move |invocation: &mut Invocation| {
            invocation.set_default_result().map_err(|_| {
                let why = "its result has no `Default`, so an expectation must say `returning`";
                ledger.refuse(invocation.selector(), why)
            })
        };
        self.install(Hook::matching(Pointcut::all(), default).priority(priority::MOCK_DEFAULTS))
            .keep();
        self.recorder.take().into_iter().for_each(Token::keep);
        self
    }

    /// Hooks `method`, so that its calls go to its expectations.
    #[track_caller]
    fn intercept<M: ?Sized + Referent, A: MethodTypes<R>, R: 'static>(
        &self,
        method: MethodRef<M, Instance, A, R>,
    ) {
        let (selector, ledger) = (method.selector(), self.ledger.clone());
        let hook = Hook::try_new(method.with_side::<AsObject>(), move |this, args, next| {
            if is_showing() {
                return next.try_call(args);
            }
            let expected = ledger.assign::<A, R>(selector, &args)?;
            match expected.as_ref().and_then(|expected| expected.answer.as_ref()) {
                Some(answer) => {
                    answer.answer(this, args).map_err(|why| ledger.refuse(selector, why))
                }
                None => next.try_call(args),
            }
        });
        let token = self.install(hook.priority(priority::MOCK_EXPECTATIONS));
        lock(&self.stubs).push(token);
        self.respond_to(selector);
    }

    /// Makes the object say that it responds to `selector`, as callers of optional methods ask.
    #[track_caller]
    fn respond_to(&self, selector: Sel) {
        let (class, ledger) = (self.object.class(), self.ledger.clone());
        let answer = move |invocation: &mut Invocation| -> Result<(), SendError> {
            match ledger.is_lacking(*invocation.arg::<Sel>(0)?) {
                true => invocation.set_result(true),
                false => invocation.proceed(),
            }
        };
        if !class.instances_respond_to(selector) && self.ledger.add_lacking(selector) {
            let token = self.install(Hook::selector(class, sel!(respondsToSelector:), answer));
            lock(&self.stubs).push(token);
        }
    }

    #[track_caller]
    fn install(&self, hook: Hook) -> Token {
        match hook.on(&self.object).label("mock").install() {
            Ok(token) => token,
            Err(error) => panic!("cannot mock the method: {error}"),
        }
    }

    fn end(&mut self) -> Result<(), MockError> {
        let _hooks = (self.recorder.take(), mem::take(&mut *lock(&self.stubs)));
        self.ledger.settle(true)
    }
}

impl<P: ?Sized + Mockable> Default for Mock<P> {
    #[track_caller]
    fn default() -> Self {
        Self::new()
    }
}

impl<T: ?Sized + Referent> Deref for Mock<T> {
    type Target = Id<T>;

    fn deref(&self) -> &Id<T> {
        self.typed.as_ref().expect("a trait's proxy is no class or protocol")
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> Receiver for Mock<T> {
    fn __destination(&self) -> Destination<'_> {
        self.object.__destination()
    }
}

impl<T: ?Sized> Drop for Mock<T> {
    fn drop(&mut self) {
        // A second panic would abort, and hide the first.
        if let (Err(error), false) = (self.end(), thread::panicking()) {
            panic!("{error}");
        }
    }
}

impl<T: ?Sized> fmt::Debug for Mock<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mock({})", self.ledger.name)
    }
}

/// The side of a method that a mock can expect.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "a mock is an object, so it cannot expect a class method",
    note = "stub a class method with `Hook::instead`"
)]
pub trait OnInstances {}

#[diagnostic::do_not_recommend]
impl OnInstances for Instance {}
#[diagnostic::do_not_recommend]
impl OnInstances for Async<Instance> {}

/// Gives a hook its receiver as an `Object`, whichever class or protocol has the method.
struct AsObject;

impl<T: ?Sized + Referent> Subject<T> for AsObject {
    type This<'a> = &'a Object;
    type Link<'n> = OnStack<'n>;

    const IS_META: bool = false;

    fn view(object: &Object) -> Option<&Object> {
        object.view::<T>().map(|_| object)
    }
}
