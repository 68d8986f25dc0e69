//! Keeping a program running when a send fails.

mod repeats;
pub(crate) mod report;

use std::any::Any;
use std::backtrace::Backtrace;
use std::cell::Cell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use self::repeats::Repeats;
use self::report::CrashReport;
use super::{priority, stand_in};
use crate::{HasClass, Hook, Invocation, Pointcut, Scope, SendError, Token, on_failed_send};

/// Turns a send that would panic into a report and a stand-in result. It guards against unknown
/// selectors and type mismatches, in instance and class methods.
///
/// It acts last, once the resolver and every forwarder have declined, and changes nothing that
/// `responds_to` or [`try_msg_send!`](crate::try_msg_send) says. The sender gets the result type's
/// `Default`, or `Err(error.into())`. If the type allows neither, the send is reported and still
/// panics. Guards stack: each one that covers a send reports it.
///
/// ```
/// use objrt::prelude::*;
///
/// let _guard = CrashGuard::new().on_report(|report| eprintln!("{report}")).install();
/// let object = Id::new(Object::new());
/// assert_eq!(msg_send![object, altitude => u32], 0);
/// assert!(msg_send![object, fly => Result<u32, SendError>].is_err());
/// ```
#[must_use = "a guard does nothing until `install` is called"]
pub struct CrashGuard {
    handler: Box<dyn Fn(&CrashReport) + Send + Sync>,
    sends: Option<Pointcut>,
    panics: Option<Pointcut>,
    scope: Option<Scope>,
    wants_backtrace: bool,
    wants_arg_values: bool,
    repeats: Repeats,
}

impl CrashGuard {
    /// A guard for every class, which prints the first report of each kind to standard error.
    pub fn new() -> Self {
        Self {
            handler: Box::new(|report| {
                if report.count() == 1 {
                    eprintln!("{report}");
                }
            }),
            sends: None,
            panics: None,
            scope: None,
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

    /// Also contains panics in the methods that `pointcut` matches, and in their hooks. Of several
    /// such guards, the newest gets the panic.
    pub fn catching_panics(mut self, pointcut: Pointcut) -> Self {
        self.panics = Some(pointcut);
        self
    }

    /// Makes the guard apply only inside `scope`.
    pub fn within(mut self, scope: &Scope) -> Self {
        self.scope = Some(scope.clone());
        self
    }

    /// Puts the sender's backtrace in each report.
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
        self.recover(invocation, error, arg_values)?;
        Ok(true)
    }

    fn contain(&self, invocation: &mut Invocation) -> Result<(), SendError> {
        if invocation.sender_takes_errors() || !self.is_in_scope() {
            return invocation.proceed();
        }
        // Afterwards, those that are passed by value are gone.
        let arg_values = self.arg_values(invocation);
        panic::catch_unwind(AssertUnwindSafe(|| invocation.proceed())).unwrap_or_else(|payload| {
            let cause = SendError::other(format!("{invocation} panicked: {}", text(&*payload)));
            self.recover(invocation, &cause, arg_values).map_err(|_| panic::resume_unwind(payload))
        })
    }

    #[inline]
    fn arg_values(&self, invocation: &Invocation) -> Option<Vec<String>> {
        let show = |index| format!("{:?}", invocation.debug_arg(index));
        // Showing an object sends it a message, which must not come back here.
        let show_all = || unless_reporting(|| (0..invocation.arg_count()).map(show).collect());
        self.wants_arg_values.then(show_all)?
    }

    /// Sets a stand-in result if there can be one, and reports either way.
    #[inline(always)]
    fn recover(
        &self,
        invocation: &mut Invocation,
        cause: &SendError,
        arg_values: Option<Vec<String>>,
    ) -> Result<(), SendError> {
        let outcome = stand_in(invocation, || cause.clone());
        let mut report = CrashReport::new(invocation, cause, outcome.is_ok(), arg_values);
        invocation.arg_types().for_each(|ty| report.arg_types.push(ty));
        report.count = self.repeats.count(report.class(), report.selector(), report.location());
        unless_reporting(|| {
            if self.wants_backtrace {
                report.backtrace = Some(Arc::new(Backtrace::force_capture()));
            }
            (self.handler)(&report);
        });
        outcome
    }
}

/// Any other error is somebody's decision, such as a hook's refusal, and must not become a success.
fn is_guarded(error: &SendError) -> bool {
    matches!(
        error,
        SendError::Unrecognized { .. }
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

    struct Finish;

    impl Drop for Finish {
        fn drop(&mut self) {
            IS_REPORTING.set(false);
        }
    }

    (!IS_REPORTING.replace(true)).then(|| {
        let _finish = Finish;
        report()
    })
}

fn text(panic: &(dyn Any + Send)) -> &str {
    let owned = || panic.downcast_ref::<String>().map(String::as_str);
    panic.downcast_ref::<&str>().copied().or_else(owned).unwrap_or("(not text)")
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
