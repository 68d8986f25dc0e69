//! The message log: Objective-C's `instrumentObjcMessageSends`.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::class::cache::runtime_methods::{RuntimeMethod, RuntimeMethods};
use crate::class::state;
use crate::raw::ClassData;
use crate::sync::{Entering, Listeners, ThreadStack, Token};
use crate::{Class, Sel};

/// Reports each message that reaches a method, those that the runtime sends included.
///
/// While any log is on, every send in the process takes the slow path. While none is, logging
/// costs nothing. Sends to `None`, sends that find no method, and sends to a class that is still
/// being initialized are not logged.
///
/// ```
/// use objrt::prelude::*;
///
/// let object = Id::new(Object::new());
/// let (_, events) = MessageLog::record(|| object.description());
/// assert_eq!(events[0].to_string(), "- Object Object description");
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct MessageLog;

/// One logged send. It displays as Objective-C's log line: `- Student Person greet:`.
///
/// ```
/// # use objrt::prelude::*;
/// let (_, events) = MessageLog::record(|| Id::new(Object::new()).hash());
/// assert_eq!((events[0].start_class, events[0].selector), (Object::class(), sel!(hash)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MessageEvent {
    /// The class where the lookup began: the receiver's, or for `super` a superclass.
    pub start_class: Class,
    /// The class that has the method.
    pub implementing_class: Class,
    /// The selector that was sent.
    pub selector: Sel,
    /// The part that this send plays in dispatch.
    pub step: Step,
}

/// The part that a send plays in dispatch. It displays as Objective-C's name for it.
///
/// ```
/// # use objrt::prelude::*;
/// let (_, events) = MessageLog::record(|| try_msg_send![Id::new(Object::new()), fly]);
/// assert!(events.iter().any(|event| event.step == objrt::Step::ResolveInstanceMethod));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// `objc_msgSend`
    Send,
    /// `objc_msgSendSuper`
    SuperSend,
    /// `resolveInstanceMethod:`
    ResolveInstanceMethod,
    /// `resolveClassMethod:`
    ResolveClassMethod,
    /// `forwardingTargetForSelector:`
    ForwardingTarget,
    /// `methodSignatureForSelector:`
    MethodSignature,
    /// `forwardInvocation:`
    ForwardInvocation,
    /// `doesNotRecognizeSelector:`
    DoesNotRecognize,
}

const STEPS: [(Step, RuntimeMethod); 6] = [
    (Step::ResolveInstanceMethod, RuntimeMethod::ResolveInstanceMethod),
    (Step::ResolveClassMethod, RuntimeMethod::ResolveClassMethod),
    (Step::ForwardingTarget, RuntimeMethod::ForwardingTarget),
    (Step::MethodSignature, RuntimeMethod::MethodSignature),
    (Step::ForwardInvocation, RuntimeMethod::ForwardInvocation),
    (Step::DoesNotRecognize, RuntimeMethod::DoesNotRecognize),
];

static IS_ON: AtomicBool = AtomicBool::new(false);
static HANDLERS: Listeners<dyn Fn(&MessageEvent) + Send + Sync> = Listeners::new();

/// Where one call of [`MessageLog::record`] collects its events. Clones are the same recording.
#[derive(Clone, Default)]
struct Recording(Rc<RefCell<Vec<MessageEvent>>>);

impl PartialEq for Recording {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

thread_local! {
    static RECORDINGS: ThreadStack<Recording> = const { ThreadStack::new() };
    static IN_HANDLER: ThreadStack<()> = const { ThreadStack::new() };
}

impl MessageLog {
    /// Runs `body`, and returns its result with the messages that this thread sent meanwhile.
    pub fn record<R>(body: impl FnOnce() -> R) -> (R, Vec<MessageEvent>) {
        let _on = switch_on();
        let recording = Recording::default();
        (RECORDINGS.enter(recording.clone(), body), recording.0.take())
    }

    /// Calls `handler` for each message on any thread, until the token drops. The messages that
    /// the handler sends are not logged.
    pub fn start(handler: impl Fn(&MessageEvent) + Send + Sync + 'static) -> Token {
        Token::all([HANDLERS.add(Arc::new(handler)), switch_on()])
    }

    /// Logs each message as a `tracing` event, with the level `TRACE` and the target `objrt`,
    /// until the token drops. Needs the feature `tracing`.
    ///
    /// A subscriber may hold a lock while it formats a value, and that may send messages. So the
    /// messages that format an object are left out, and an event names the current span in the
    /// field `span` and is not its child, which would have the subscriber lock that span.
    #[cfg(feature = "tracing")]
    pub fn trace() -> Token {
        Self::start(|event| {
            if super::describe::is_describing() {
                return;
            }
            tracing::trace!(
                target: "objrt",
                parent: None,
                span = tracing::Span::current().metadata().map(tracing::Metadata::name),
                start_class = event.start_class.name(),
                implementing_class = event.implementing_class.name(),
                selector = event.selector.name(),
                step = %event.step,
                "{event}",
            );
        })
    }
}

fn switch_on() -> Token {
    fn count(change: isize) {
        let mut state = state::lock();
        let logs = state.logs.saturating_add_signed(change);
        IS_ON.store(logs > 0, Ordering::Relaxed);
        state.set_logs(logs);
    }
    count(1);
    Token::new(|| count(-1))
}

#[inline]
pub(crate) fn is_on() -> bool {
    IS_ON.load(Ordering::Relaxed)
}

impl RuntimeMethods {
    /// For a method whose default has no effect, but which the log should still show.
    #[inline]
    pub fn is_worth_sending(self, method: RuntimeMethod) -> bool {
        self.is_own(method) || (is_on() && self.has(method))
    }
}

#[cold]
pub(super) fn record(start: &'static ClassData, selector: Sel, is_super_send: bool) {
    if !start.is_initialized() || IN_HANDLER.contains(&()) {
        return;
    }
    let Some(implementer) = state::lock().find(start, selector).map(|found| found.class) else {
        return;
    };
    let step = STEPS.iter().find(|(_, method)| method.selector() == selector);
    let event = MessageEvent {
        start_class: start.visible(),
        implementing_class: implementer.visible(),
        selector,
        step: match step {
            _ if is_super_send => Step::SuperSend,
            Some(&(step, _)) => step,
            None => Step::Send,
        },
    };
    RECORDINGS.with(|recordings| {
        recordings.with_entries(|all| all.iter().for_each(|own| own.0.borrow_mut().push(event)));
    });
    let call_handlers = || HANDLERS.snapshot().iter().for_each(|handler| handler(&event));
    IN_HANDLER.enter((), call_handlers);
}

impl fmt::Display for MessageEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (start, implementer) = (self.start_class, self.implementing_class);
        write!(f, "{} {start} {implementer} {}", implementer.sign(), self.selector)
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match STEPS.iter().find(|(step, _)| step == self) {
            Some((_, method)) => method.selector().name(),
            None if *self == Self::SuperSend => "objc_msgSendSuper",
            None => "objc_msgSend",
        })
    }
}
