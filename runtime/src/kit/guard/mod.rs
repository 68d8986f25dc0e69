//! Keeping a program running when a send fails.

mod panics;
mod repeats;
pub(crate) mod report;

use std::backtrace::Backtrace;
use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::{fmt, panic, ptr};

use arrayvec::ArrayVec;

use self::panics::{Caught, Origin};
use self::repeats::Repeats;
use self::report::CrashReport;
use super::priority;
use crate::modes::{MethodTypes, Output, Subject};
use crate::raw::Fn1;
use crate::send::error::Panicked;
use crate::sync::Defer;
use crate::{
    HasClass, Hook, Invocation, MethodRef, Pointcut, Referent, Scope, Sel, SendError, StandIn,
    Token, on_failed_send,
};

/// Turns a send that would panic into a report and a stand-in result. It guards against unknown
/// selectors and type mismatches, in instance and class methods.
///
/// It acts last, once the resolver and every forwarder have declined, and changes nothing that
/// `responds_to` says. The sender gets a result that [says that nothing
/// happened](StandIn::Absence): `()`, `None` or an `Err`. If it expects any other type, the send is
/// reported and still panics. Guards stack: each guard that covers a send reports it.
///
/// ```
/// use objrt::prelude::*;
///
/// let _guard = CrashGuard::new().on_report(|report| eprintln!("{report}")).install();
/// let object = Id::new(Object::new());
/// assert_eq!(msg_send![object, altitude => Option<u32>], None);
/// assert!(msg_send![object, fly => Result<u32, SendError>].is_err());
/// ```
#[must_use = "a guard does nothing until `install` is called"]
pub struct CrashGuard {
    handler: Box<dyn Fn(&CrashReport) + Send + Sync>,
    sends: Option<Pointcut>,
    panics: Option<Pointcut>,
    scope: Option<Scope>,
    stand_in: StandIn,
    fallbacks: Vec<Box<Fallback>>,
    wants_backtrace: bool,
    wants_arg_values: bool,
    repeats: Repeats,
}

/// Sets the result and returns true, if the message is for the fallback's method.
type Fallback = dyn Fn(&mut Invocation, &SendError) -> bool + Send + Sync;

impl CrashGuard {
    /// A guard for every class. It prints each kind of report to standard error the first time, and
    /// again at 10 times, 100 times and so on.
    pub fn new() -> Self {
        Self {
            handler: Box::new(|report| {
                if report.count() == 10_u64.pow(report.count().ilog10()) {
                    eprintln!("{report}");
                }
            }),
            sends: None,
            panics: None,
            scope: None,
            stand_in: StandIn::Absence,
            fallbacks: Vec::new(),
            wants_backtrace: false,
            wants_arg_values: false,
            repeats: Repeats::default(),
        }
    }

    /// Gives every report to `handler`, on the sender's thread, in place of printing it.
    ///
    /// A send that fails inside a handler is guarded and counted, but not reported, so a faulty
    /// handler cannot recurse.
    pub fn on_report(mut self, handler: impl Fn(&CrashReport) + Send + Sync + 'static) -> Self {
        self.handler = Box::new(handler);
        self
    }

    /// Guards only the messages in `pointcut`. One that was forwarded counts both as it was sent
    /// and as it was when it failed.
    pub fn matching(mut self, pointcut: Pointcut) -> Self {
        self.sends = Some(pointcut);
        self
    }

    /// Also contains panics in the methods that `pointcut` matches, in their hooks, and in
    /// each poll of an `async fn`.
    ///
    /// A panic becomes an `Err` at the nearest covered method that returns a `Result` which can
    /// hold it, or whose sender takes errors, as `try_msg_send!` and `perform` do. Any other method
    /// lets the panic pass if a covered method is further up the stack, so that its caller does not
    /// go on as if the call had worked. A hook's refusal always passes. If several guards cover one
    /// method, the newest gets the panic.
    ///
    /// To learn where a panic began, this adds a [panic hook](std::panic::set_hook) around the one
    /// that is in place. A program that sets its own should do so first.
    pub fn catching_panics(mut self, pointcut: Pointcut) -> Self {
        self.panics = Some(pointcut);
        self
    }

    /// Also answers with [a type's `Default`](StandIn::Default), such as 0 or `false`, which the
    /// sender cannot tell from a real result.
    pub fn with_defaults(mut self) -> Self {
        self.stand_in = StandIn::Default;
        self
    }

    /// Answers a failed send of `method`, or a contained panic in it, with what `answer` returns
    /// when given the cause. A fallback takes precedence over any other stand-in result.
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// #[objc_protocol]
    /// trait Gate {
    ///     #[optional]
    ///     fn is_locked(&self) -> bool;
    /// }
    ///
    /// let _guard = CrashGuard::new().with_fallback(method!(<dyn Gate>::is_locked), |_| true).install();
    /// assert!(Id::new(Object::new()).assume_protocol::<dyn Gate>().is_locked());
    /// ```
    pub fn with_fallback<T: ?Sized + Referent, S: Subject<T>, A: MethodTypes<R>, R: 'static>(
        mut self,
        method: MethodRef<T, S, A, R>,
        answer: impl for<'e, 's, 'a, 'b, 'c, 'd> Fn1<&'e SendError, Output<'s, 'a, 'b, 'c, 'd, A, R>>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let (selector, owner) = (method.selector(), method.class());
        self.fallbacks.push(Box::new(move |invocation, cause| {
            let class = invocation.target().class();
            invocation.selector() == selector
                && owner.map_or(class.is_metaclass() == S::IS_META, |own| class.is_subclass_of(own))
                && invocation.set_result_from::<A, R, _, _>(&answer, cause)
        }));
        self
    }

    /// Makes the guard apply only inside `scope`.
    pub fn within(mut self, scope: &Scope) -> Self {
        self.scope = Some(scope.clone());
        self
    }

    /// Puts a backtrace in each report and in its text: the sender's, or a panic's own.
    pub fn with_backtrace(mut self) -> Self {
        self.wants_backtrace = true;
        self
    }

    /// Puts the arguments' values in each report. They are left out by default because they may be
    /// private, and reports tend to be uploaded.
    pub fn with_arg_values(mut self) -> Self {
        self.wants_arg_values = true;
        self
    }

    /// Installs the guard, until the token drops.
    #[track_caller]
    pub fn install(mut self) -> Token {
        let panics = self.panics.take();
        let guard = Arc::new(self);
        let mut tokens = Vec::new();
        if let Some(pointcut) = panics {
            panics::note_origins();
            let guard = guard.clone();
            let hook = Hook::matching(pointcut, move |invocation| guard.contain(invocation));
            let hook = hook.priority(priority::PANIC_GUARD).label("crash guard");
            tokens.push(hook.install().expect("a pointcut fits every class"));
        }
        tokens.push(on_failed_send(move |invocation, error| guard.rescue(invocation, error)));
        Token::all(tokens)
    }

    fn is_in_scope(&self) -> bool {
        self.scope.as_ref().is_none_or(Scope::is_active)
    }

    #[inline]
    fn rescue(&self, invocation: &mut Invocation, error: &SendError) -> Result<bool, SendError> {
        let covers = |pointcut: &Pointcut| {
            let sent = (invocation.target().class(), invocation.selector());
            let failed = error.message().filter(|failed| *failed != sent);
            [sent].into_iter().chain(failed).any(|(class, sel)| pointcut.matches(class, sel))
        };
        if !(is_guarded(error) && self.is_in_scope() && self.sends.as_ref().is_none_or(covers)) {
            return Ok(false);
        }
        let arg_values = self.arg_values(invocation);
        let is_rescued = self.fall_back(invocation, error)
            || invocation.set_stand_in_result(self.stand_in, || error.clone());
        self.report(invocation, error, is_rescued, arg_values, None);
        Ok(is_rescued)
    }

    fn contain(self: &Arc<Self>, invocation: &mut Invocation) -> Result<(), SendError> {
        if !self.is_in_scope() {
            return invocation.proceed();
        }
        // The method consumes the arguments that are passed by value, so they are shown first.
        let arg_values = self.arg_values(invocation);
        let message = (ptr::from_ref(invocation.target()).addr(), invocation.selector());
        if invocation.is_async() && self.contain_polls(invocation, message, arg_values.clone()) {
            return Ok(());
        }
        panics::catch(self, message, || invocation.proceed())
            .unwrap_or_else(|caught| self.answer_panic(invocation, caught, arg_values))
    }

    /// Covers each poll of an `async fn`. Returns false if no future can keep its arguments.
    fn contain_polls(
        self: &Arc<Self>,
        invocation: &mut Invocation,
        message: (usize, Sel),
        arg_values: Option<Vec<String>>,
    ) -> bool {
        let guard = self.clone();
        let outcome = invocation.continue_async(async move |mut call| {
            let caught = {
                let mut work = pin!(call.proceed());
                let poll = |context: &mut Context<'_>| match panics::catch(&guard, message, || {
                    work.as_mut().poll(context)
                }) {
                    Ok(poll) => poll.map(Ok),
                    Err(caught) => Poll::Ready(Err(caught)),
                };
                match poll_fn(poll).await {
                    Ok(output) => return output,
                    Err(caught) => caught,
                }
            };
            call.answer(|invocation| guard.answer_panic(invocation, caught, arg_values)).await
        });
        outcome.is_ok()
    }

    #[cold]
    fn answer_panic(
        &self,
        invocation: &mut Invocation,
        caught: Caught,
        arg_values: Option<Vec<String>>,
    ) -> Result<(), SendError> {
        if SendError::is_refusal(&*caught.payload) {
            panic::resume_unwind(caught.payload);
        }
        let cause = SendError::other(Panicked(format!("{invocation} panicked: {}", caught.text())));
        let outcome = if invocation.sender_takes_errors() {
            Some(Err(cause.clone()))
        } else if self.fall_back(invocation, &cause)
            || invocation.set_error_result(cause.clone()).is_ok()
        {
            Some(Ok(()))
        } else if caught.has_covered_caller {
            panic::resume_unwind(caught.payload);
        } else {
            invocation.set_stand_in_result(self.stand_in, || cause.clone()).then_some(Ok(()))
        };
        self.report(invocation, &cause, outcome.is_some(), arg_values, caught.take_origin());
        outcome.unwrap_or_else(|| panic::resume_unwind(caught.payload))
    }

    /// The newest fallback for a method wins.
    #[inline]
    fn fall_back(&self, invocation: &mut Invocation, cause: &SendError) -> bool {
        self.fallbacks.iter().rev().any(|fallback| fallback(invocation, cause))
    }

    #[inline]
    fn arg_values(&self, invocation: &Invocation) -> Option<Vec<String>> {
        let show = |index| format!("{:?}", invocation.debug_arg(index));
        // Showing an object sends it a message, which must not come back here.
        let show_all = || unless_reporting(|| (0..invocation.arg_count()).map(show).collect());
        self.wants_arg_values.then(show_all)?
    }

    #[inline(always)]
    fn report(
        &self,
        invocation: &Invocation,
        cause: &SendError,
        is_rescued: bool,
        arg_values: Option<Vec<String>>,
        origin: Option<Origin>,
    ) {
        let (class, selector, location) =
            (invocation.target().class(), invocation.selector(), invocation.location());
        let mut report = CrashReport {
            count: self.repeats.count(class, selector, location),
            class,
            selector,
            location,
            result_type: invocation.result_type(),
            cause: cause.clone(),
            is_rescued,
            arg_types: ArrayVec::new(),
            arg_values,
            backtrace: None,
            panic_origin: origin.map(Arc::new),
        };
        // The list of types is large to move, so it is filled in place.
        invocation.arg_types().for_each(|ty| report.arg_types.push(ty));
        unless_reporting(|| {
            if self.wants_backtrace {
                let of_panic = report.panic_origin.as_ref().map(|own| own.backtrace.clone());
                report.backtrace = of_panic.or_else(|| Some(Arc::new(Backtrace::force_capture())));
            }
            (self.handler)(&report);
        });
    }
}

/// Whether `error` is a failure of dispatch. Any other is somebody's decision, such as a hook's
/// refusal, and must not become a success.
fn is_guarded(error: &SendError) -> bool {
    matches!(
        error,
        SendError::Unrecognized { .. }
            | SendError::NoReceiver { .. }
            | SendError::ForwardingCycle { .. }
            | SendError::ArgumentCount { .. }
            | SendError::ArgumentType { .. }
            | SendError::ResultType { .. }
    )
}

/// Runs `report`, unless this thread is already inside such a call.
#[inline(always)]
fn unless_reporting<R>(report: impl FnOnce() -> R) -> Option<R> {
    thread_local! {
        static IS_REPORTING: Cell<bool> = const { Cell::new(false) };
    }

    (!IS_REPORTING.replace(true)).then(|| {
        let _finish = Defer(|| IS_REPORTING.set(false));
        report()
    })
}

impl Default for CrashGuard {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for CrashGuard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CrashGuard")
            .field("matching", &self.sends)
            .field("catching_panics", &self.panics)
            .finish_non_exhaustive()
    }
}
