//! Why a message failed.

use std::error::Error;
use std::ops::Range;
use std::sync::Arc;
use std::{fmt, io, mem, ptr};

use super::suggest;
use crate::class::handle::MessageName;
use crate::raw::UNPLACED;
use crate::{CallError, Class, ClassError, Object, Param, Sel, Type};

/// Why a message failed. [`msg_send!`](crate::msg_send) and typed calls panic with its text.
///
/// In each variant, `class` is the receiver's class, which is a metaclass if the receiver was a
/// class, and `index` counts arguments from 0.
///
/// ```
/// # use objrt::prelude::*;
/// let result = try_msg_send![Id::new(Object::new()), fly];
/// assert!(matches!(result, Err(SendError::Unrecognized { .. })));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the text above names the fields")]
// With a narrower tag, moving an `Ok` reads more than was just written, which stalls the CPU.
#[repr(usize)]
pub enum SendError {
    /// There is no method, and neither the resolver nor forwarding supplied one.
    #[non_exhaustive]
    Unrecognized { class: Class, selector: Sel, address: usize },
    /// The method takes another number of arguments.
    #[non_exhaustive]
    ArgumentCount { class: Class, selector: Sel, expected: usize, found: usize },
    /// An argument is not of the type that the method, or the code that reads it, expects.
    #[non_exhaustive]
    ArgumentType { class: Class, selector: Sel, index: usize, expected: Param, found: Param },
    /// A [`Value`](crate::Value) holds a number that its parameter's type does not have.
    #[non_exhaustive]
    ArgumentRange { class: Class, selector: Sel, index: usize, expected: Type, number: Box<str> },
    /// Something inside a [`Value`](crate::Value) does not fit the parameter at `index`, or without
    /// an index the result. `problem` says where and why.
    #[non_exhaustive]
    Conversion { class: Class, selector: Sel, index: Option<usize>, problem: Box<str> },
    /// An argument was never passed, is `None`, or has been moved into a method.
    #[non_exhaustive]
    ArgumentUnset { class: Class, selector: Sel, index: usize },
    /// The result is not of the type that the sender, or the code that reads it, expects.
    #[non_exhaustive]
    ResultType { class: Class, selector: Sel, expected: Type, found: Type },
    /// A forwarder or hook returned without setting the result.
    #[non_exhaustive]
    NoResult { class: Class, selector: Sel, expected: Option<Type> },
    /// The result is a future that the sender would drop, so its work would never be done.
    #[non_exhaustive]
    Unawaited { class: Class, selector: Sel, future: Type },
    /// `continue_async` was called on a message whose sender expects no future.
    #[non_exhaustive]
    NotAsync { class: Class, selector: Sel },
    /// The operation needs `ty` to implement a trait, and it does not, or is not known to.
    #[non_exhaustive]
    MissingTrait { selector: Sel, ty: Type, name: &'static str, purpose: &'static str },
    /// The message's types have lifetimes, and what was asked could outlive them.
    #[non_exhaustive]
    Borrowed { class: Class, selector: Sel, cause: BorrowError },
    /// Forwarding went round in a circle, or through too many objects.
    #[non_exhaustive]
    ForwardingCycle { hops: Vec<Hop> },
    /// A resolver sent the very message that it was resolving.
    #[non_exhaustive]
    ResolverCycle { hops: Vec<Hop> },
    /// The message was sent to `None` or to a proxy with no target, so nothing gave a result.
    #[non_exhaustive]
    NoReceiver { selector: Sel, expected: Option<Type> },
    /// The receiver has not been placed by `Id::new`, or is being dropped.
    #[non_exhaustive]
    Unplaced { selector: Sel },
    /// The method belongs to an `unsendable` class, or has a local hook or observer, and this is not
    /// the object's thread.
    #[non_exhaustive]
    WrongThread { class: Class, selector: Sel },
    /// An implementation was run on an object that is not of the `expected` class.
    #[non_exhaustive]
    WrongReceiver { class: Class, selector: Sel, expected: &'static str },
    /// `proceed` was called on an invocation that no hook was given.
    #[non_exhaustive]
    NotInHook { class: Class, selector: Sel },
    /// The class has no `#[constructor]` and does not implement `Default`.
    #[non_exhaustive]
    NoConstructor { class: Class },
    /// The class's `#[constructor]` returned an error that displays as `text`.
    #[non_exhaustive]
    ConstructorFailed { class: Class, text: String },
    /// A name, key or JSON argument was refused.
    Call(Box<CallError>),
    /// An error of a forwarder's or hook's own, made by [`SendError::other`].
    Other(Arc<dyn Error + Send + Sync>),
}

/// The text of a panic that a guard has contained, inside a [`SendError::Other`].
#[derive(Debug)]
pub(crate) struct Panicked(pub String);

impl fmt::Display for Panicked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error for Panicked {}

/// The cause of a [`SendError::Borrowed`].
///
/// ```
/// # use objrt::prelude::*;
/// #[objc_protocol]
/// trait Named {
///     fn name(&self) -> &str;
/// }
///
/// let cat = Mock::<dyn Named>::new();
/// cat.stub(method!(<dyn Named>::name)).returns("Tom");
/// // A `Value` could outlive the cat, so it cannot hold the `&str`.
/// let Err(SendError::Borrowed { cause, .. }) = cat.perform(sel!(name), []) else { panic!() };
/// assert!(matches!(cause, objrt::BorrowError::Result(_)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BorrowError {
    /// Untyped code tried to read, replace or store the argument at this index.
    Argument(usize, Param),
    /// Untyped code tried to read or set a result of this type, or to have it as a `Value`.
    Result(Type),
    /// Untyped code tried to keep the argument at this index in a future that may outlive it.
    Outlived(usize, Param),
    /// The method and the message have the same types but for their lifetimes.
    OtherLifetimes,
    /// The message borrows from its receiver, and was passed to another object.
    Forwarded,
}

/// One step of a cycle. It displays as `-[Agent run]`.
///
/// ```
/// # use objrt::prelude::*;
/// #[objc_class]
/// #[derive(Default)]
/// struct Agent;
///
/// #[objc_class]
/// impl Agent {
///     #[forward_invocation]
///     fn forward(&self, call: &mut Invocation) -> Result<(), SendError> {
///         call.invoke_with_target(self)
///     }
/// }
///
/// let result = try_msg_send![Id::new(Agent::default()), run];
/// let Err(SendError::ForwardingCycle { hops, .. }) = result else { panic!() };
/// assert_eq!(hops[0].to_string(), "-[Agent run]");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Hop {
    /// The class of the object that the message reached.
    pub class: Class,
    /// The selector that it had by then.
    pub selector: Sel,
}

impl SendError {
    /// Wraps any error or text, for a forwarder or hook to fail a send with.
    pub fn other(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Other(error.into().into())
    }

    /// The error that says that `receiver` does not recognize `selector`.
    pub fn unrecognized(receiver: &Object, selector: Sel) -> Self {
        if !receiver.is_placed() {
            return Self::Unplaced { selector };
        }
        Self::Unrecognized {
            class: receiver.isa().visible(),
            selector,
            address: ptr::from_ref(receiver).addr(),
        }
    }

    /// The error that says that a proxy has no target to pass `selector` to. `expected` is the type
    /// of the result that the sender expects.
    pub fn no_receiver(selector: Sel, expected: Option<Type>) -> Self {
        Self::NoReceiver { selector, expected }
    }

    /// The class and selector of the message that failed, where the error names both.
    pub fn message(&self) -> Option<(Class, Sel)> {
        match *self {
            Self::Unrecognized { class, selector, .. }
            | Self::ArgumentCount { class, selector, .. }
            | Self::ArgumentType { class, selector, .. }
            | Self::ArgumentRange { class, selector, .. }
            | Self::Conversion { class, selector, .. }
            | Self::ArgumentUnset { class, selector, .. }
            | Self::ResultType { class, selector, .. }
            | Self::NoResult { class, selector, .. }
            | Self::Unawaited { class, selector, .. }
            | Self::NotAsync { class, selector }
            | Self::Borrowed { class, selector, .. }
            | Self::WrongThread { class, selector }
            | Self::WrongReceiver { class, selector, .. }
            | Self::NotInHook { class, selector } => Some((class, selector)),
            _ => None,
        }
    }

    /// Appends the names of the parameters at `indices`, if a declaration gave them any.
    fn name_params(
        &self,
        f: &mut fmt::Formatter<'_>,
        indices: Range<usize>,
        label: &str,
    ) -> fmt::Result {
        let names = self.message().map(|(class, selector)| suggest::param_names(class, selector));
        match names.as_ref().and_then(|names| names.get(indices)) {
            None | Some([] | [""]) => Ok(()),
            Some(names) => write!(f, " ({label} `{}`)", names.join("`, `")),
        }
    }
}

impl fmt::Display for SendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((class, selector)) = self.message() {
            write!(f, "{}: ", MessageName(class, selector))?;
        }
        match self {
            Self::Unrecognized { class, selector, address } => {
                let receiver = if class.is_metaclass() { "class" } else { "instance" };
                write!(f, "unrecognized selector sent to {receiver} {address:#x}")?;
                match &suggest::nearest_selectors(*class, *selector)[..] {
                    [] => Ok(()),
                    nearest => write!(f, "; nearest selectors: {}", nearest.join(", ")),
                }
            }
            Self::ArgumentCount { expected, found, .. } => {
                write!(f, "the method takes {expected} argument(s), but the message has {found}")?;
                match found < expected {
                    true => self.name_params(f, *found..*expected, "missing"),
                    false => self.name_params(f, 0..*expected, "it takes"),
                }
            }
            Self::ArgumentType { index, expected, found, .. } => {
                write!(f, "argument {index} has the wrong type: ")?;
                mismatch(f, expected, found)?;
                self.name_params(f, *index..index + 1, "parameter")
            }
            Self::ArgumentRange { index, expected, number, .. } => {
                write!(
                    f,
                    "argument {index} is out of range: {number} does not fit in `{expected}`"
                )?;
                self.name_params(f, *index..index + 1, "parameter")
            }
            Self::Conversion { index: Some(index), problem, .. } => {
                write!(f, "argument {index}: {problem}")?;
                self.name_params(f, *index..index + 1, "parameter")
            }
            Self::Conversion { problem, .. } => write!(f, "the result: {problem}"),
            Self::ArgumentUnset { index, .. } => write!(
                f,
                "argument {index} is unset: it was not passed, is `None`, or has been moved into \
                 a method (the `_cloned` forms keep arguments)"
            ),
            Self::ResultType { expected, found, .. } => {
                f.write_str("the result has the wrong type: ")?;
                mismatch(f, expected, found)
            }
            Self::NoResult { expected, .. } => {
                f.write_str("no result was set")?;
                if let Some(expected) = expected {
                    write!(f, ", and the sender expects `{expected}`")?;
                }
                f.write_str("; invoke the message, or call `set_result` or `set_default_result`")
            }
            Self::Unawaited { future, .. } => write!(
                f,
                "the result is a future, which this send would drop with its work not done; write \
                 `=> {future}` and await it, or in a hook or forwarder use `continue_async`"
            ),
            Self::NotAsync { .. } => {
                f.write_str("`continue_async` is only for an `async fn`, so ask `is_async` first; for any other \
                 method that returns a future, use a typed hook")
            }
            Self::MissingTrait { selector, ty, name, purpose } => write!(
                f,
                "`{selector}`: {purpose} needs `{ty}: {name}`, and that type does not implement \
                 it, or is a parameter without that bound, or no declaration, `imp!` or `=> Type` \
                 names the type"
            ),
            Self::Borrowed { cause, .. } => cause.fmt(f),
            Self::ForwardingCycle { hops } => {
                write!(f, "forwarding cycle, or too many hops: {}", Path(hops))
            }
            Self::ResolverCycle { hops } => write!(
                f,
                "resolver cycle: a resolver sent the message that it was resolving: {}",
                Path(hops)
            ),
            Self::NoReceiver { selector, expected } => {
                write!(f, "`{selector}` was sent to `None`, or to a proxy with no target left")?;
                expected.map_or(Ok(()), |ty| write!(f, ", so nothing computed its `{ty}`"))
            }
            Self::Unplaced { selector } => write!(f, "`{selector}` was sent to {UNPLACED}"),
            Self::WrongThread { .. } => f.write_str(
                "the class is unsendable, and this is not the thread that made the object",
            ),
            Self::WrongReceiver { expected, .. } => {
                write!(f, "the implementation needs a receiver of type `{expected}`")
            }
            Self::NotInHook { .. } => f.write_str("only a hook can `proceed`; use `invoke`"),
            Self::NoConstructor { class } => write!(
                f,
                "cannot instantiate {class}: its compiled class has no `#[constructor]` and does \
                 not implement `Default`"
            ),
            Self::ConstructorFailed { class, text } => {
                write!(f, "cannot instantiate {class}: {text}")
            }
            Self::Call(error) => error.fmt(f),
            Self::Other(error) => error.fmt(f),
        }
    }
}

impl fmt::Display for BorrowError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Argument(index, param) => write!(
                f,
                "argument {index}, a `{param}`, has lifetimes that untyped code cannot name, so \
                 that can only print it and pass it on; use a typed hook"
            ),
            Self::Result(ty) => write!(
                f,
                "the result, a `{ty}`, is borrowed, so untyped code can only print it and let it \
                 through; use a typed call, hook or mock"
            ),
            Self::Outlived(index, param) => write!(
                f,
                "argument {index}, a `{param}`, may not live as long as the result does, so a \
                 future cannot keep it; declare the method as an `async fn`"
            ),
            Self::OtherLifetimes => f.write_str(
                "the message and the method differ in their lifetimes; in `msg_send!`, write \
                 each type that has one as the method does, as in `value as &mut Painter<'_>` and \
                 `=> &str`",
            ),
            Self::Forwarded => f.write_str(
                "the method borrows from its receiver, so another object cannot answer it: \
                 nothing would keep that object alive; return an owned value, or call that object \
                 from a method",
            ),
        }
    }
}

/// Names both types, with module paths if only those tell them apart.
fn mismatch<T: fmt::Display>(f: &mut fmt::Formatter<'_>, expected: &T, found: &T) -> fmt::Result {
    match expected.to_string() == found.to_string() {
        true => write!(f, "expected `{expected:#}`, found `{found:#}`"),
        false => write!(f, "expected `{expected}`, found `{found}`"),
    }
}

impl Error for SendError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        match self {
            Self::Other(error) => error.source(),
            _ => None,
        }
    }
}

/// Errors are equal if they are of one kind, are about the same message, and read the same.
impl PartialEq for SendError {
    fn eq(&self, other: &Self) -> bool {
        let key = |error: &Self| (mem::discriminant(error), error.message(), error.to_string());
        key(self) == key(other)
    }
}

impl Eq for SendError {}

// An error is never changed once made.
impl std::panic::UnwindSafe for SendError {}
impl std::panic::RefUnwindSafe for SendError {}

impl From<ClassError> for SendError {
    fn from(error: ClassError) -> Self {
        Self::other(error)
    }
}

impl From<crate::encoding::ParseError> for SendError {
    fn from(error: crate::encoding::ParseError) -> Self {
        Self::other(error)
    }
}

/// So that a guard or a dead proxy can answer an `io::Result` with `Err`.
impl From<SendError> for io::Error {
    fn from(error: SendError) -> Self {
        Self::other(error)
    }
}

/// So that a guard or a dead proxy can answer a `Result<T, String>` with `Err`.
impl From<SendError> for String {
    fn from(error: SendError) -> Self {
        error.to_string()
    }
}

impl fmt::Display for Hop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        MessageName(self.class, self.selector).fmt(f)
    }
}

struct Path<'a>(&'a [Hop]);

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hops: Vec<String> = self.0.iter().map(Hop::to_string).collect();
        f.write_str(&hops.join(" -> "))
    }
}
