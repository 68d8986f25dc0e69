//! Why a name, key or JSON argument was refused.

use std::error::Error;
use std::fmt;

use crate::types::name::similar;
use crate::{Class, Property, SendError, Type};

/// What was wrong with a call that arrived as text. It travels as [`SendError::Call`].
///
/// In each variant `class` is the receiver's class, and `method` the name of an export. Text from
/// outside is displayed in quotes, with control characters escaped.
///
/// ```
/// # use objrt::prelude::*;
/// let Err(SendError::Call(error)) = Id::new(Object::new()).value_for_key("age") else { panic!() };
/// assert!(matches!(*error, objrt::CallError::UnknownKey { .. }));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the text above names the fields")]
pub enum CallError {
    /// Nothing in the program has a selector with this name.
    #[non_exhaustive]
    UnknownSelector { class: Class, name: String },
    /// The class has no property with this name.
    #[non_exhaustive]
    UnknownKey { class: Class, key: String },
    /// The property has no setter.
    #[non_exhaustive]
    ReadOnlyKey { class: Class, key: String },
    /// A key path is empty, or has a dot with no key on one side.
    #[non_exhaustive]
    EmptyKey { path: String },
    /// A key path goes on past `path`, whose value is nil or, as `found`, not an object.
    #[non_exhaustive]
    PathEnds { path: String, found: Option<Type> },
    /// The class exports nothing by this name. Whether it has such a method is not disclosed.
    #[non_exhaustive]
    NotExported { class: Class, name: String },
    /// The export is an `async fn`, which needs `perform_json_async`.
    #[non_exhaustive]
    Async { class: Class, method: &'static str },
    /// The arguments are not a JSON object, array or `null`.
    #[non_exhaustive]
    MalformedArguments { class: Class, method: &'static str },
    /// No argument was given for `param`.
    #[non_exhaustive]
    MissingArgument { class: Class, method: &'static str, param: &'static str },
    /// An argument, described as `argument`, has no place among `params`.
    #[non_exhaustive]
    SurplusArgument { class: Class, method: &'static str, argument: String, params: String },
    /// The argument for `param` is of the wrong type, out of range, or nested too deeply. `path`
    /// is empty, or leads on from `param` to the fault, as `.lines[1].quantity` does.
    #[non_exhaustive]
    BadArgument {
        class: Class,
        method: &'static str,
        param: &'static str,
        path: String,
        reason: String,
    },
    /// The method ran, but its result has no JSON form.
    #[non_exhaustive]
    BadResult { class: Class, method: &'static str, reason: String },
    /// The message to an export failed.
    #[non_exhaustive]
    Undelivered { class: Class, method: &'static str, cause: Withheld },
    /// A name or path is past one of the [limits](crate::limits).
    #[non_exhaustive]
    TooLarge { what: &'static str, limit: usize },
}

/// An error that may name methods which are not exported, or quote a panic, and so is never printed
/// by accident.
///
/// ```
/// # use objrt::prelude::*;
/// # #[cfg(feature = "serde")] {
/// #[objc_class]
/// #[derive(Default)]
/// struct Vault;
///
/// #[objc_class]
/// impl Vault {
///     #[export]
///     fn open(&self); // has no body, so the message fails
/// }
///
/// let result = Id::new(Vault::default()).perform_json("open", serde_json::Value::Null);
/// let Err(SendError::Call(error)) = result else { panic!() };
/// let objrt::CallError::Undelivered { cause, .. } = *error else { panic!() };
/// assert!(matches!(cause.reveal(), SendError::Unrecognized { .. }));
/// # }
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Withheld(pub(crate) SendError);

impl Withheld {
    /// The error, for the program's own log.
    pub fn reveal(&self) -> &SendError {
        &self.0
    }
}

impl fmt::Debug for Withheld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Withheld(..)")
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownSelector { class, name } => {
                write!(f, "{class}: unrecognized selector {name:?}")?;
                let classes = std::iter::successors(Some(*class), |class| class.superclass());
                let methods = classes.flat_map(Class::methods);
                did_you_mean(f, name, methods.map(|method| method.selector().name()))
            }
            Self::UnknownKey { class, key } => {
                write!(f, "{class} has no property {key:?}")?;
                let classes = std::iter::successors(Some(*class), |class| class.superclass());
                did_you_mean(f, key, classes.flat_map(Class::properties).map(Property::name))
            }
            Self::ReadOnlyKey { class, key } => {
                write!(f, "the property {key:?} of {class} is read-only")
            }
            Self::EmptyKey { path } => write!(f, "the key path {path:?} has an empty key"),
            Self::PathEnds { path, found: None } => {
                write!(f, "the key path ends at {path:?}, which is nil")
            }
            Self::PathEnds { path, found: Some(ty) } => {
                write!(f, "the key path ends at {path:?}, which is a `{ty}` and not an object")
            }
            Self::NotExported { class, name } => {
                write!(f, "{class} exports no method {name:?}")?;
                did_you_mean(f, name, crate::built_in::exported_names(*class).into_iter())
            }
            Self::Async { class, method } => {
                write!(f, "{class}::{method} is async; call it with `perform_json_async`")
            }
            Self::MalformedArguments { class, method } => write!(
                f,
                "{class}::{method}: give the arguments as a JSON object, by name, or as an array"
            ),
            Self::MissingArgument { class, method, param } => {
                write!(f, "{class}::{method}: missing argument `{param}`")
            }
            Self::SurplusArgument { class, method, argument, params } => {
                write!(f, "{class}::{method}: unexpected argument {argument}; it takes ({params})")
            }
            Self::BadArgument { class, method, param, path, reason } => {
                write!(f, "{class}::{method}: argument `{param}{path}`: {reason}")
            }
            Self::BadResult { class, method, reason } => {
                write!(f, "{class}::{method} ran, but its result cannot be JSON: {reason}")
            }
            Self::Undelivered { class, method, .. } => {
                write!(f, "{class}::{method}: the receiver could not answer the message")
            }
            Self::TooLarge { what, limit } => write!(f, "too many {what}: the limit is {limit}"),
        }
    }
}

fn did_you_mean<'a>(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> fmt::Result {
    match &similar(name, candidates)[..] {
        [] => Ok(()),
        similar => write!(f, "; did you mean `{}`?", similar.join("` or `")),
    }
}

impl Error for CallError {}

impl From<CallError> for SendError {
    #[cold]
    fn from(error: CallError) -> Self {
        Self::Call(Box::new(error))
    }
}
