//! A value of any type that a message can carry.

use std::any::TypeId;
use std::error::Error;
use std::fmt;
use std::sync::OnceLock;

use crate::raw::{AnyRef, AnyValue, Confined, Probe, SyncValue};
use crate::types::mismatch::Mismatch;
use crate::types::number::{Number, Numeric};
use crate::{Class, Id, Object, Referent, Sel, SendError, Type};

/// Any argument or result of a message, owned.
///
/// Nil, bools, numbers and anything else of up to three words are stored in place, with no
/// allocation. A value keeps the type that it was made from, and converts on request:
///
/// - a number to another number type that has it, and a fraction to the nearest `f32`;
/// - nil to `None`, `T` to or from `Some`, and `T` to `Ok`;
/// - a sequence, [map](Self::map) or `Result` to another, part by part;
/// - with the feature `serde`, any of those to a `Deserialize` type.
///
/// [`unpack`](Self::unpack) takes it apart without naming a type.
///
/// ```
/// use objrt::prelude::*;
///
/// assert_eq!(Value::from(200).downcast::<u8>()?, 200);
/// assert!(Value::from(300).downcast::<u8>().is_err());
/// assert_eq!(Value::from("Ann").as_str(), Some("Ann"));
/// assert_eq!(msg_send![Value::from(1.5), description => String], "1.5");
/// # Ok::<(), SendError>(())
/// ```
pub struct Value {
    inner: SyncValue,
    /// The object that receives the value's messages, made when the first is sent.
    pub(super) boxed: OnceLock<Id<Object>>,
}

// A `Value` gives only shared access to its contents.
impl std::panic::RefUnwindSafe for Value {}

/// What a `Value` holds in place of something that is not `Send + Sync`. Errors on other threads
/// give this as the value's type, hence the name.
struct ValueOfAnotherThread {
    /// What other threads see of nil or an object. It drops first, so it is never the last release.
    elsewhere: Option<SyncValue>,
    own: Confined<AnyValue>,
}

type Local = ValueOfAnotherThread;

impl Local {
    #[cold]
    fn wrap(value: AnyValue) -> SyncValue {
        let elsewhere = match value.borrow().present() {
            Some(present) => present.retain().and_then(|object| SyncValue::checked(object).ok()),
            None => Some(SyncValue::new(())),
        };
        SyncValue::new(Self { elsewhere, own: Confined::new(value) })
    }

    #[cold]
    fn get(&self) -> Option<&AnyValue> {
        self.own.get().or(self.elsewhere.as_ref().map(SyncValue::as_any))
    }

    #[cold]
    fn unwrap(wrapped: AnyValue) -> AnyValue {
        let Self { elsewhere, own } = wrapped.downcast().ok().expect("it holds a local value");
        match (own.into_inner(), elsewhere) {
            (Ok(value), _) => value,
            (Err(_), Some(elsewhere)) => elsewhere.into_any(),
            (Err(own), None) => AnyValue::new(Self { elsewhere: None, own }),
        }
    }
}

impl Value {
    /// Wraps any value. A `Value` is not wrapped again.
    #[inline]
    pub fn new<T: Send + Sync + 'static>(value: T) -> Self {
        if TypeId::of::<T>() == TypeId::of::<Self>() {
            return Self::unwrap(AnyValue::new(value));
        }
        Self { inner: SyncValue::new(value), boxed: OnceLock::new() }
    }

    /// Wraps a value that need not be `Send` or `Sync`. Only this thread can read it, and drops it.
    /// Other threads see an object as an `Id<Object>`, `None` as nil, and nothing of the rest.
    pub fn new_local<T: 'static>(value: T) -> Self {
        Self::from_any(AnyValue::new(value))
    }

    /// No value: the result of a method that returns `()`, and a `None` for any `Option`.
    #[inline]
    pub fn nil() -> Self {
        Self::new(())
    }

    #[cold]
    fn unwrap(nested: AnyValue) -> Self {
        nested.downcast().ok().expect("it holds a `Value`")
    }

    /// Wraps a value, as a local one unless its type is known to be `Send + Sync`.
    #[inline(always)]
    pub(crate) fn from_any(value: AnyValue) -> Self {
        if value.ty().is::<Self>() {
            return Self::unwrap(value);
        }
        Self {
            inner: SyncValue::checked(value).unwrap_or_else(Local::wrap),
            boxed: OnceLock::new(),
        }
    }

    /// What this thread may see of the value.
    #[inline]
    pub(crate) fn as_erased(&self) -> &AnyValue {
        let inner = self.inner.as_any();
        inner.borrow().get::<Local>().and_then(Local::get).unwrap_or(inner)
    }

    /// The contents, without a look inside those that are local, which therefore fit no parameter.
    #[inline]
    pub(super) fn as_stored(&self) -> &AnyValue {
        self.inner.as_any()
    }

    /// Moves out what [`as_erased`](Self::as_erased) lends.
    #[inline]
    pub(crate) fn into_erased(self) -> AnyValue {
        let inner = self.inner.into_any();
        if inner.ty().is::<Local>() { Local::unwrap(inner) } else { inner }
    }

    #[inline]
    fn borrow(&self) -> AnyRef<'_> {
        self.as_erased().borrow()
    }

    /// Whether dropping the value would do nothing, as for a number.
    #[inline(always)]
    pub(super) fn is_trivial(&self) -> bool {
        self.inner.as_any().is_trivial() && self.boxed.get().is_none()
    }

    /// The type of what is inside.
    #[inline]
    pub fn ty(&self) -> Type {
        self.as_erased().ty()
    }

    /// Whether it is `()` or a `None`.
    pub fn is_nil(&self) -> bool {
        self.borrow().present().is_none()
    }

    /// What is inside, as a `T`. An `Id` can be taken as any class that its object is of.
    ///
    /// # Errors
    ///
    /// If it is of another type, and does not convert.
    #[inline(always)]
    pub fn downcast<T: 'static>(self) -> Result<T, ValueError> {
        match self.ty().is::<T>() {
            true => Ok(self.into_erased().downcast().ok().expect("it is a `T`")),
            false => self.convert(),
        }
    }

    #[inline(never)]
    fn convert<T: 'static>(self) -> Result<T, ValueError> {
        let expected = Type::sized::<T>();
        let (value, part) = match super::convert::convert(self.into_erased(), expected) {
            Ok(value) => match value.downcast() {
                Ok(value) => return Ok(value),
                Err(value) => (value, None),
            },
            Err(refused) => refused,
        };
        Err(ValueError {
            value: Box::new(Self::from_any(value)),
            expected,
            part: part.map(Box::new),
        })
    }

    /// Borrows what is inside, or inside its `Some`. A `String` or `Vec` can be borrowed as its
    /// slice, and an `Id` as any class that its object is of.
    pub fn downcast_ref<T: ?Sized + 'static>(&self) -> Option<&T> {
        let value = self.borrow();
        value.downcast().or_else(|| value.present()?.downcast())
    }

    /// The text, if it is text.
    pub fn as_str(&self) -> Option<&str> {
        self.downcast_ref()
    }

    /// The bool, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        self.downcast_ref().copied()
    }

    /// The number, if it is one that an `i64` holds exactly.
    pub fn as_i64(&self) -> Option<i64> {
        Numeric::from_number(self.as_number()?)
    }

    /// The number, if it is one that a `u64` holds exactly.
    pub fn as_u64(&self) -> Option<u64> {
        Numeric::from_number(self.as_number()?)
    }

    /// The number, if it is one that an `f64` holds exactly.
    pub fn as_f64(&self) -> Option<f64> {
        Numeric::from_number(self.as_number()?)
    }

    pub(crate) fn as_number(&self) -> Option<Number> {
        self.borrow().present()?.number()
    }

    /// The object, if it is an object or a class. [`to_object`](Self::to_object) boxes the rest.
    pub fn as_object(&self) -> Option<&Object> {
        self.downcast_ref().or_else(|| self.downcast_ref::<Class>().map(|class| &**class))
    }

    /// A copy, if the type is known to be `Clone`.
    pub fn try_clone(&self) -> Option<Self> {
        self.borrow().try_clone().map(Self::from_any)
    }
}

/// A [`Value`] that could not become the type asked for.
///
/// ```
/// let error = objrt::Value::from(300).downcast::<u8>().unwrap_err();
/// assert_eq!(error.into_value().as_i64(), Some(300));
/// ```
#[derive(Debug)]
pub struct ValueError {
    value: Box<Value>,
    expected: Type,
    /// What was wrong inside the value, unless it is simply of another type.
    part: Option<Box<Mismatch>>,
}

impl ValueError {
    /// The value, unchanged.
    pub fn into_value(self) -> Value {
        *self.value
    }
}

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { value, expected, part } = self;
        match part {
            Some(part) => write!(f, "cannot make a `{expected}`: {part}"),
            None => f.write_str(&super::plan::describe(value.borrow(), *expected)),
        }
    }
}

impl Error for ValueError {}

/// Errors are equal if they read the same.
impl PartialEq for ValueError {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for ValueError {}

impl From<ValueError> for SendError {
    fn from(error: ValueError) -> Self {
        Self::other(error)
    }
}

macro_rules! conversions {
    ($($ty:ty),*) => {$(
        impl From<$ty> for Value {
            #[inline]
            fn from(value: $ty) -> Self {
                Self::new(value)
            }
        }

        impl TryFrom<Value> for $ty {
            type Error = ValueError;

            #[inline]
            fn try_from(value: Value) -> Result<Self, ValueError> {
                value.downcast()
            }
        }
    )*};
}

conversions!((), bool, char, f32, f64, String, Class, Sel);
conversions!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::new(text.to_owned())
    }
}

impl From<&String> for Value {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

/// An `Id` of an `unsendable` class gives a [local](Value::new_local) value.
impl<T: ?Sized + Referent> From<Id<T>> for Value {
    fn from(object: Id<T>) -> Self {
        // Nothing may have told the runtime yet that this type is an object, or is sendable.
        if !Type::sized::<Id<T>>().facts().is_thread_safe() {
            Probe::<Id<T>>::learn_structure();
        }
        Self::new_local(object)
    }
}

impl<T: Send + Sync + 'static> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::container(items)
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or_else(Self::nil, T::into)
    }
}

/// Nil.
impl Default for Value {
    fn default() -> Self {
        Self::nil()
    }
}

/// Shows what is inside, or only its type if that is not known to be `Debug`.
impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.borrow(), f)
    }
}

/// Shows nil as `nil`, text without quotes, an object by its `description`, and the rest as
/// `Debug` does.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(text) = self.as_str() {
            f.pad(text)
        } else if let Some(object) = self.as_object() {
            fmt::Display::fmt(object, f)
        } else if self.is_nil() {
            f.pad("nil")
        } else {
            fmt::Debug::fmt(&self.borrow(), f)
        }
    }
}
