//! The objects that stand in for values when those receive messages.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

use crate::class::linked::built_in;
use crate::send::receiver::Destination;
use crate::types::number::{Number, Numeric};
use crate::{ClassType, Id, Object, Receiver, Value, objc_class};

/// A number or bool, as an object. Objective-C's `NSNumber`.
///
/// A category on this class gives every such [`Value`] new methods.
///
/// ```
/// use objrt::NumberObject;
/// use objrt::prelude::*;
///
/// #[objc_category(Parity)]
/// impl NumberObject {
///     fn is_even(&self) -> bool {
///         self.as_i64().is_some_and(|number| number % 2 == 0)
///     }
/// }
///
/// assert!(msg_send![Value::from(4_u8), is_even => bool]);
/// ```
#[objc_class(crate = built_in)]
pub struct NumberObject {
    scalar: Scalar,
}

#[derive(Clone, Copy, PartialEq)]
enum Scalar {
    Bool(bool),
    Number(Number),
}

impl NumberObject {
    fn exactly<T: Numeric>(&self) -> Option<T> {
        match self.scalar {
            Scalar::Bool(_) => None,
            Scalar::Number(number) => T::from_number(number),
        }
    }
}

#[objc_class]
impl NumberObject {
    /// The number, if an `i64` holds it exactly.
    pub fn as_i64(&self) -> Option<i64> {
        self.exactly()
    }

    /// The number, if a `u64` holds it exactly.
    pub fn as_u64(&self) -> Option<u64> {
        self.exactly()
    }

    /// The number, if an `f64` holds it exactly.
    pub fn as_f64(&self) -> Option<f64> {
        self.exactly()
    }

    /// The bool, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        match self.scalar {
            Scalar::Bool(flag) => Some(flag),
            Scalar::Number(_) => None,
        }
    }

    fn description(&self) -> String {
        match self.scalar {
            Scalar::Bool(flag) => flag.to_string(),
            Scalar::Number(number) => number.to_string(),
        }
    }

    #[selector("isEqual:")]
    fn is_equal(&self, other: &Object) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| other.scalar == self.scalar)
    }

    fn hash(&self) -> u64 {
        match self.scalar {
            Scalar::Bool(flag) => hash(flag),
            Scalar::Number(number) => hash(number),
        }
    }
}

/// Text, as an object. Objective-C's `NSString`.
///
/// A category on this class gives every [`Value`] that holds text new methods.
///
/// ```
/// let object = objrt::Value::from("Zoë").to_object().unwrap();
/// assert_eq!(object.downcast::<objrt::StringObject>().unwrap().length(), 3);
/// ```
#[objc_class(crate = built_in)]
pub struct StringObject {
    text: String,
}

impl StringObject {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

#[objc_class]
impl StringObject {
    /// The number of characters.
    pub fn length(&self) -> usize {
        self.text.chars().count()
    }

    fn description(&self) -> String {
        self.text.clone()
    }

    #[selector("isEqual:")]
    fn is_equal(&self, other: &Object) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| other.text == self.text)
    }

    fn hash(&self) -> u64 {
        hash(&self.text)
    }
}

/// Stands in for a value of any other type, of which it has only a description.
#[objc_class(crate = built_in)]
pub(crate) struct OpaqueObject {
    description: String,
}

#[objc_class]
impl OpaqueObject {
    fn description(&self) -> String {
        self.description.clone()
    }
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

impl Value {
    /// The object that receives this value's messages, unless it is nil: the object that it holds,
    /// or else a box, made once. That is a [`NumberObject`], a [`StringObject`], or for any other
    /// type an object that has only the root's methods.
    pub fn to_object(&self) -> Option<Id<Object>> {
        self.receiver().map(Object::retain)
    }

    pub(super) fn receiver(&self) -> Option<&Object> {
        if let Some(boxed) = self.boxed.get() {
            return Some(boxed);
        }
        if self.is_nil() {
            return None;
        }
        self.as_object().or_else(|| {
            // `+initialize` and `Debug` are users' code, so they must not run under the cell's lock.
            let opaque = || OpaqueObject { base: Object::new(), description: self.to_string() };
            _ = self.boxed.set(self.box_plain().unwrap_or_else(|| Id::new(opaque()).upcast()));
            self.boxed.get().map(|boxed| &**boxed)
        })
    }

    /// A new box, if this is a number, bool or text.
    pub(super) fn box_plain(&self) -> Option<Id<Object>> {
        let base = Object::new();
        if let Some(text) = self.as_str() {
            return Some(Id::new(StringObject { base, text: text.to_owned() }).upcast());
        }
        let scalar = (self.as_number().map(Scalar::Number)).or(self.as_bool().map(Scalar::Bool))?;
        Some(Id::new(NumberObject { base, scalar }).upcast())
    }
}

/// Nil, like `None`, runs nothing and gives the result's `Default`.
impl Receiver for Value {
    fn __destination(&self) -> Destination<'_> {
        self.receiver().map_or_else(|| None::<&Object>.__destination(), Destination::object)
    }
}
