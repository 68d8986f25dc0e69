//! Why a class could not be found or changed.

use std::error::Error;
use std::fmt;

use super::handle::MessageName;
use crate::types::name::printable;
use crate::{Class, Sel, Signature};

/// Why a class could not be found, built or changed. After any of these, nothing has changed.
///
/// ```
/// # use objrt::prelude::*;
/// let Err(ClassError::UnknownClass { nearest, .. }) = Class::named("Objetc") else { panic!() };
/// assert!(nearest.contains(&"Object"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text names its fields")]
pub enum ClassError {
    /// No class has the `name`; `nearest` are similar names.
    #[non_exhaustive]
    UnknownClass { name: String, nearest: Vec<&'static str> },
    /// No protocol has the `name`; `nearest` are similar names.
    #[non_exhaustive]
    UnknownProtocol { name: String, nearest: Vec<&'static str> },
    /// Several classes, or several protocols, have the `name`, at these `paths`.
    #[non_exhaustive]
    AmbiguousName { name: String, paths: Vec<String> },
    /// A class already has the `name`.
    #[non_exhaustive]
    NameTaken { name: String },
    /// The `name` is not an identifier.
    #[non_exhaustive]
    MalformedName { name: String },
    /// The `selector` is neither one word nor words that each end in a colon.
    #[non_exhaustive]
    MalformedSelector { selector: Sel },
    /// The colons of the `selector` do not match the arguments of the `signature`.
    #[non_exhaustive]
    ColonCount { selector: Sel, signature: Signature },
    /// The `class` itself already has a method for the `selector`.
    #[non_exhaustive]
    MethodExists { class: Class, selector: Sel },
    /// The `class` has no method for the `selector`.
    #[non_exhaustive]
    NoSuchMethod { class: Class, selector: Sel },
    /// The implementation takes a `receiver` that instances of the `class` are not.
    #[non_exhaustive]
    WrongReceiver { class: Class, selector: Sel, receiver: &'static str },
    /// Senders of the `selector` to the `class` have `expected` a signature other than the one
    /// `found`.
    #[non_exhaustive]
    WrongSignature { class: Class, selector: Sel, expected: Box<Signature>, found: Box<Signature> },
    /// The `superclass` is the `class` or descends from it.
    #[non_exhaustive]
    SuperclassCycle { class: Class, superclass: Class },
    /// Instances of `old` and `new` do not have the same fields, or the same root.
    #[non_exhaustive]
    LayoutMismatch { old: Class, new: Class },
    /// The `class` is a root class, so it has no superclass to replace.
    #[non_exhaustive]
    RootClass { class: Class },
    /// The operation does not apply to a metaclass, such as `class`, or to its instance.
    #[non_exhaustive]
    Metaclass { class: Class },
    /// The value has not been placed by `Id::new`.
    Unplaced,
    /// A local hook must be on one `unsendable` object of the hook's thread, and is not. If it is
    /// on an object, `class` is that object's class.
    #[non_exhaustive]
    NotConfined { class: Option<Class> },
    /// A hook on `selector` would never run: that is the name of the method whose selector is `meant`.
    #[non_exhaustive]
    NameForSelector { class: Class, selector: Sel, meant: Sel },
}

impl fmt::Display for ClassError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownClass { name, nearest } => {
                unknown(f, "class", name, nearest)?;
                f.write_str(
                    "; if it is in a crate that nothing else names, add `use that_crate as _;` \
                     so that the crate is linked, and in a static library call `Class::register`",
                )
            }
            Self::UnknownProtocol { name, nearest } => unknown(f, "protocol", name, nearest),
            Self::AmbiguousName { name, paths } => {
                let paths = paths.join(", ");
                write!(f, "the name `{name}` is ambiguous; ask for one of {paths}")
            }
            Self::NameTaken { name } => write!(f, "the class name `{name}` is already taken"),
            Self::MalformedName { name } => {
                write!(f, "the class name {name:?} is not an identifier")
            }
            Self::MalformedSelector { selector } if selector.name().is_empty() => {
                f.write_str("the selector is empty")
            }
            Self::MalformedSelector { selector } => write!(
                f,
                "the selector `{selector}` is malformed: write one word, or words that each end \
                 in a colon"
            ),
            Self::ColonCount { selector, signature } => write!(
                f,
                "the selector `{selector}` has {} colon(s), but `{signature}` takes {} argument(s)",
                selector.arg_count(),
                signature.arg_count(),
            ),
            Self::NameForSelector { class, selector, meant } => write!(
                f,
                "{class} has no selector `{selector}`; the method of that name has `{meant}`"
            ),
            Self::MethodExists { class, selector } => {
                let method = MessageName(*class, *selector);
                write!(f, "{method} already exists; to change it, use `replace_method`")
            }
            Self::NoSuchMethod { class, selector } => {
                write!(f, "there is no method {}", MessageName(*class, *selector))
            }
            Self::WrongReceiver { class, selector, receiver } => {
                let method = MessageName(*class, *selector);
                write!(f, "{method} cannot have an implementation whose receiver is `{receiver}`")?;
                match (class.is_metaclass(), *receiver) {
                    (false, "Class") => f.write_str("; add class methods to the metaclass"),
                    (true, _) => f.write_str("; a class method takes a `Class`"),
                    _ => Ok(()),
                }
            }
            Self::WrongSignature { class, selector, expected, found } => {
                let method = MessageName(*class, *selector);
                write!(f, "{method} has the signature `{expected}`, not `{found}`")
            }
            Self::SuperclassCycle { class, superclass } => {
                write!(f, "making {superclass} the superclass of {class} would form a cycle")
            }
            Self::LayoutMismatch { old, new } => {
                write!(f, "{new} cannot take the place of {old}: they need the same ")?;
                let [a, b] = [new, old].map(|class| class.data().descriptor());
                match a.is(b) {
                    true => write!(f, "root, but have {} and {}", new.root(), old.root()),
                    false => write!(f, "nearest compiled class, but have {a:?} and {b:?}"),
                }
            }
            Self::RootClass { class } => {
                write!(f, "{class} is a root class, and has no superclass to replace")
            }
            Self::Metaclass { class } => write!(
                f,
                "the metaclass of {class} follows its class, and cannot be changed or extended \
                 on its own"
            ),
            Self::Unplaced => write!(f, "the object is {}", crate::raw::UNPLACED),
            Self::NotConfined { class } => {
                f.write_str("what is local needs an `unsendable` object of its own thread")?;
                match class {
                    None => f.write_str("; name one with `on`"),
                    Some(class) if class.data().is_unsendable() => {
                        write!(f, ", but this {class} belongs to another thread")
                    }
                    Some(class) => write!(f, ", but {class} is not unsendable"),
                }
            }
        }
    }
}

fn unknown(f: &mut fmt::Formatter<'_>, kind: &str, name: &str, nearest: &[&str]) -> fmt::Result {
    write!(f, "no {kind} is named `{}`", printable(name))?;
    match nearest {
        [] => Ok(()),
        _ => write!(f, " (nearest: {})", nearest.join(", ")),
    }
}

impl Error for ClassError {}
