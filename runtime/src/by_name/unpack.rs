//! Values with parts, for code that knows no types.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::hash::{BuildHasher, Hash};

use super::plan::peel_owned;
use crate::raw::Probe;
use crate::raw::container::{Entries, IsContainer, Parts};
use crate::types::number::{Number, Numeric, widen};
use crate::types::std_facts::ask;
use crate::{ClassType, Id, Object, SendError, Value};

/// What a [`Value`] is, in the terms that most languages share. [`Value::unpack`] gives one.
///
/// Its parts are `V`s, which for a [`Bridge`](crate::Bridge) are another language's values.
///
/// ```
/// # use objrt::{Unpacked, Value};
/// assert!(matches!(Value::from(Some(7_u8)).unpack(), Ok(Unpacked::Integer(7))));
/// ```
#[derive(Debug)]
pub enum Unpacked<V = Value> {
    /// `()` or a `None`.
    Nil,
    /// A bool.
    Bool(bool),
    /// An integer of any type.
    Integer(i128),
    /// A float. An `f32` is the `f64` with the same digits.
    Float(f64),
    /// Text, or a `char`.
    Text(String),
    /// An object or a class.
    Object(Id<Object>),
    /// The elements of a vector, array, set or tuple.
    Sequence(Vec<V>),
    /// The entries of a map, or the fields of a struct.
    Map(Vec<(V, V)>),
    /// A `Result`.
    Result(Result<V, V>),
    /// Anything else, still whole.
    Other(Value),
}

impl<V> Unpacked<V> {
    #[inline]
    pub(super) fn try_map<W, E>(self, part: impl Fn(V) -> Result<W, E>) -> Result<Unpacked<W>, E> {
        Ok(match self {
            Self::Nil => Unpacked::Nil,
            Self::Bool(flag) => Unpacked::Bool(flag),
            Self::Integer(integer) => Unpacked::Integer(integer),
            Self::Float(float) => Unpacked::Float(float),
            Self::Text(text) => Unpacked::Text(text),
            Self::Object(object) => Unpacked::Object(object),
            Self::Sequence(all) => {
                let mut parts = Vec::with_capacity(all.len());
                for own in all {
                    parts.push(part(own)?);
                }
                Unpacked::Sequence(parts)
            }
            Self::Map(all) => {
                let all = all.into_iter().map(|(key, own)| Ok((part(key)?, part(own)?)));
                Unpacked::Map(all.collect::<Result<_, _>>()?)
            }
            Self::Result(Ok(value)) => Unpacked::Result(Ok(part(value)?)),
            Self::Result(Err(error)) => Unpacked::Result(Err(part(error)?)),
            Self::Other(value) => Unpacked::Other(value),
        })
    }
}

pub(super) type Map = Entries<Value, Value>;

impl Value {
    /// A map with keys of any type, which converts to a `HashMap`, a `BTreeMap` or a struct.
    pub fn map<K: Into<Self>, V: Into<Self>>(entries: impl IntoIterator<Item = (K, V)>) -> Self {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value.into()));
        Self::new::<Map>(Entries(entries.collect()))
    }

    /// Takes the value apart, by one level.
    ///
    /// With the feature `serde`, a value of any other `Serialize` type comes apart as it would in
    /// JSON: a struct is a map, and an enum is its variant's name or a map from that. An `Id`
    /// inside it stays the object that it is.
    ///
    /// ```
    /// use objrt::Unpacked;
    /// use objrt::prelude::*;
    ///
    /// let Unpacked::Sequence(items) = Value::from(vec![1_u8, 2]).unpack()? else { panic!() };
    /// assert_eq!(items[1].as_i64(), Some(2));
    /// # Ok::<(), SendError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the value's `Serialize` fails.
    #[inline]
    pub fn unpack(self) -> Result<Unpacked, SendError> {
        let value = self.as_erased().borrow();
        match value.number() {
            Some(Number::Float(float)) => {
                Ok(Unpacked::Float(value.get().copied().map_or(float, widen)))
            }
            Some(integer) => {
                Ok(i128::from_number(integer).map_or(Unpacked::Other(self), Unpacked::Integer))
            }
            None if value.ty().is::<()>() => Ok(Unpacked::Nil),
            None => self.unpack_other(),
        }
    }

    fn unpack_other(self) -> Result<Unpacked, SendError> {
        let ty = self.ty();
        if ty.is::<String>() {
            return Ok(Unpacked::Text(self.downcast()?));
        }
        let this = Self::from_any(peel_owned(self.into_erased()));
        Ok(if this.ty() != ty {
            return this.unpack();
        } else if this.is_nil() {
            Unpacked::Nil
        } else if let Some(flag) = this.as_bool() {
            Unpacked::Bool(flag)
        } else if let Some(text) = this.as_str() {
            Unpacked::Text(text.to_owned())
        } else if let Some(&letter) = this.downcast_ref::<char>() {
            Unpacked::Text(letter.into())
        } else if let Some(object) = this.as_object().filter(|object| object.is_placed()) {
            Unpacked::Object(object.retain())
        } else if let Some(container) = ty.as_container() {
            let wrap = Self::from_any;
            match (container.into_parts)(this.into_erased()) {
                Parts::Sequence(all) => Unpacked::Sequence(all.into_iter().map(wrap).collect()),
                Parts::Map(all) => Unpacked::Map(
                    all.into_iter().map(|(key, own)| (wrap(key), wrap(own))).collect(),
                ),
                Parts::Result(result) => Unpacked::Result(result.map(wrap).map_err(wrap)),
            }
        } else {
            #[cfg(feature = "serde")]
            if let Some(value) = this.as_erased().borrow().as_serialize() {
                return Self::from_serialize(value)?.unpack();
            }
            Unpacked::Other(this)
        })
    }

    /// An `f64`, or the first of `i64`, `u64` and the 128-bit types that has the integer.
    #[inline]
    pub(super) fn of_number(number: Number) -> Self {
        match number {
            Number::Float(float) | Number::Rounded(float) => float.into(),
            Number::Negative(wide) => i64::try_from(wide).map_or_else(|_| wide.into(), Self::from),
            Number::Natural(wide) => match (i64::try_from(wide), u64::try_from(wide)) {
                (Ok(narrow), _) => narrow.into(),
                (_, Ok(narrow)) => narrow.into(),
                _ => wide.into(),
            },
        }
    }

    /// Wraps a container, whose type no declaration need name.
    pub(super) fn container<C: IsContainer + Send + Sync>(container: C) -> Self {
        let value = Self::new(container);
        Probe::<C>::learn_output();
        value
    }
}

impl<K, V, S> From<HashMap<K, V, S>> for Value
where
    K: Eq + Hash + Send + Sync + 'static,
    V: Send + Sync + 'static,
    S: BuildHasher + Default + Send + Sync + 'static,
{
    fn from(map: HashMap<K, V, S>) -> Self {
        Self::container(map)
    }
}

impl<K: Ord + Send + Sync + 'static, V: Send + Sync + 'static> From<BTreeMap<K, V>> for Value {
    fn from(map: BTreeMap<K, V>) -> Self {
        Self::container(map)
    }
}

impl<T: Send + Sync + 'static, E: Send + Sync + 'static> From<Result<T, E>> for Value {
    fn from(result: Result<T, E>) -> Self {
        Self::container(result)
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// Asks about the types that the runtime itself puts in a `Value`, or takes from one.
macro_rules! ask_own {
    ($kind:ident) => {
        ask!($kind of Value, Option<Value>, Vec<Value>, [Value], Map, Result<Value, Value>);
        ask!($kind of HashMap<String, Value>, BTreeMap<String, Value>);
        #[cfg(feature = "serde")]
        ask!($kind of serde_json::Value);
    };
}

pub(crate) fn learn_types() {
    ask_own!(basics);
}

pub(crate) fn learn_data() {
    ask_own!(data);
}
