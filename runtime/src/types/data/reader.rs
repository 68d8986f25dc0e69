//! The deserializer of a [`Node`], which holds each number to the rules for its type.
//!
//! Left to itself, serde refuses `500.0` as an integer, and makes floats with `as`: `1e300` becomes
//! an infinite `f32`, and a large integer loses its last digits.

use std::any::type_name;
use std::cell::Cell;
use std::marker::PhantomData;
use std::{iter, ptr, slice};

use serde::Deserialize;
use serde::de::value::MapDeserializer;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::buffered::{is_wide, whole};
use super::node::{self, Node, View};
use super::{Data, trial};
use crate::types::number::{Number, Numeric};

/// What the readers of one value share.
pub(crate) struct Cursor {
    /// The address of the innermost value that is being read. An error leaves it where it was.
    at: Cell<usize>,
    /// Set when a [wide](is_wide) number is read with no type named.
    pub(super) has_met_wide: Cell<bool>,
    is_human_readable: bool,
}

impl Cursor {
    #[inline]
    pub fn new() -> Self {
        Self { at: Cell::new(0), has_met_wide: Cell::new(false), is_human_readable: true }
    }

    /// For data that was copied from a format, whose types may have a compact form.
    pub fn with_readability(self, is_human_readable: bool) -> Self {
        Self { is_human_readable, ..self }
    }

    #[inline]
    pub fn reader<'a, N, E>(&'a self, root: &'a N) -> Reader<'a, N, E> {
        Reader { node: root, cursor: self, is_key: false, error: PhantomData }
    }

    /// How far the reader of `root` got, as a place in the `copy` of that.
    pub fn place<'d>(&self, root: &impl Node, copy: &'d Data<'d>) -> &'d Data<'d> {
        node::find(root, copy, self.at.get()).unwrap_or(copy)
    }
}

pub(crate) struct Reader<'a, N, E> {
    node: &'a N,
    cursor: &'a Cursor,
    /// JSON writes every key as text, so a key is parsed if a number or bool is wanted.
    is_key: bool,
    error: PhantomData<E>,
}

impl<'a, N: Node, E: Error> Reader<'a, N, E> {
    #[inline]
    fn of<M>(&self, node: &'a M, is_key: bool) -> Reader<'a, M, E> {
        Reader { is_key, ..self.cursor.reader(node) }
    }

    /// Has `read` read a value inside this one.
    #[inline(always)]
    fn enter<T>(&self, inner: &'a N, read: impl FnOnce(Self) -> Result<T, E>) -> Result<T, E> {
        self.cursor.at.set(ptr::from_ref(inner).addr());
        let outcome = read(self.of(inner, false));
        if outcome.is_ok() {
            self.cursor.at.set(ptr::from_ref(self.node).addr());
        }
        outcome
    }

    #[inline(always)]
    fn number(&self) -> Option<Number> {
        match self.node.view() {
            View::Number(number) => Some(number),
            View::Text(key) if self.is_key => parse(key),
            _ => None,
        }
    }

    #[inline(always)]
    fn integer<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.node.view() {
            View::Number(integer @ (Number::Natural(_) | Number::Negative(_))) => {
                visit_number(integer, visitor)
            }
            _ => self.other_integer(visitor),
        }
    }

    #[inline(never)]
    fn other_integer<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.number() {
            // A trial's sample may not be buffered where the real data is, so it acts as a buffer.
            Some(float) if whole(float).is_some() && trial::is_running() => {
                visit_number(float, visitor)
            }
            Some(number) => visit_number(number.normalized(), visitor),
            None => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn float<'de, T: Numeric, V: Visitor<'de>>(
        self,
        visitor: V,
        visit: fn(V, T) -> Result<V::Value, E>,
    ) -> Result<V::Value, E> {
        match self.number().map(T::from_number) {
            Some(Some(float)) => visit(visitor, float),
            // A trial spells whole floats as integers, which need not fit as the floats did.
            Some(None) if !trial::is_running() => Err(misfit(type_name::<T>())),
            _ => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn text<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.node.view() {
            View::Text(text) => visitor.visit_str(text),
            _ => self.deserialize_any(visitor),
        }
    }

    fn seq<'de, V: Visitor<'de>>(self, items: &'a [N], visitor: V) -> Result<V::Value, E> {
        let mut access = Items(self, items.iter());
        let value = visitor.visit_seq(&mut access)?;
        ended(items.len(), access.1.len()).map(|()| value)
    }

    fn map<'de, V: Visitor<'de>>(
        self,
        entries: impl ExactSizeIterator<Item = (&'a N::Key, &'a N)>,
        visitor: V,
    ) -> Result<V::Value, E> {
        let len = entries.len();
        let mut access = Entries(self, entries, None);
        let value = visitor.visit_map(&mut access)?;
        ended(len, access.1.len()).map(|()| value)
    }
}

#[cold]
pub(super) fn misfit<E: Error>(float: &str) -> E {
    E::custom(format_args!("the number does not fit in {float}"))
}

fn ended<E: Error>(len: usize, unread: usize) -> Result<(), E> {
    if unread == 0 { Ok(()) } else { Err(E::invalid_length(len, &"fewer elements")) }
}

fn parse(key: &str) -> Option<Number> {
    let float = || key.parse().ok().filter(|float: &f64| float.is_finite()).map(Number::parsed);
    let integer = key.parse::<u128>().map(Number::from).or(key.parse::<i128>().map(Number::from));
    integer.ok().or_else(float)
}

#[inline(always)]
fn visit_number<'de, V: Visitor<'de>, E: Error>(number: Number, visitor: V) -> Result<V::Value, E> {
    match number {
        Number::Natural(wide) => match wide.try_into() {
            Ok(narrow) => visitor.visit_u64(narrow),
            Err(_) => visitor.visit_u128(wide),
        },
        Number::Negative(wide) => match wide.try_into() {
            Ok(narrow) => visitor.visit_i64(narrow),
            Err(_) => visitor.visit_i128(wide),
        },
        Number::Float(float) | Number::Rounded(float) => visitor.visit_f64(float),
    }
}

/// Methods that only pass their visitor to another.
macro_rules! same_as {
    ($target:ident: $($method:ident($($ty:ty),*))*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $(_: $ty,)* visitor: V) -> Result<V::Value, E> {
            self.$target(visitor)
        }
    )*};
}

type Name = &'static str;

impl<'de, N: Node, E: Error> Deserializer<'de> for Reader<'_, N, E> {
    type Error = E;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.node.view() {
            View::Null => visitor.visit_unit(),
            View::Bool(flag) => visitor.visit_bool(flag),
            View::Number(number) => {
                if whole(number).is_some() {
                    trial::doubt();
                }
                if is_wide(number) {
                    self.cursor.has_met_wide.set(true);
                }
                visit_number(number, visitor)
            }
            View::Text(text) => visitor.visit_str(text),
            View::Bytes(bytes) => visitor.visit_bytes(bytes),
            View::Some(inner) => visitor.visit_some(self.of(inner, false)),
            View::Seq(items) => self.seq(items, visitor),
            View::Map(map) => self.map(N::entries(map), visitor),
            View::Empty { is_map: false } => self.seq(&[], visitor),
            View::Empty { is_map: true } => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.node.view() {
            View::Bool(flag) => visitor.visit_bool(flag),
            View::Text(key @ ("true" | "false")) if self.is_key => {
                visitor.visit_bool(key == "true")
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        self.float(visitor, V::visit_f32)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        self.float(visitor, V::visit_f64)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.node.view() {
            View::Null => visitor.visit_none(),
            View::Some(inner) => visitor.visit_some(self.of(inner, false)),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.node.view() {
            View::Empty { .. } => self.seq(&[], visitor),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.node.view() {
            View::Empty { .. } => {
                visitor.visit_map(MapDeserializer::new(iter::empty::<((), ())>()))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: Name,
        visitor: V,
    ) -> Result<V::Value, E> {
        if !name.starts_with("$serde_json") {
            return visitor.visit_newtype_struct(self);
        }
        // A `RawValue` takes any JSON, but only from serde_json's own deserializers.
        let json = serde_json::Value::deserialize(self)?;
        json.deserialize_newtype_struct(name, visitor).map_err(E::custom)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: Name,
        _: &'static [Name],
        visitor: V,
    ) -> Result<V::Value, E> {
        match self.node.view() {
            View::Text(name) => visitor.visit_enum(Variant(self, &Data::text(name), None)),
            View::Map(map) => {
                let mut entries = N::entries(map);
                match (entries.len(), entries.next()) {
                    (1, Some((name, own))) => visitor.visit_enum(Variant(self, name, Some(own))),
                    (len, _) => Err(E::invalid_length(len, &"a map with a single key")),
                }
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        visitor.visit_unit()
    }

    fn is_human_readable(&self) -> bool {
        self.cursor.is_human_readable
    }

    same_as! { integer:
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
    }
    same_as!(deserialize_seq: deserialize_tuple(usize) deserialize_tuple_struct(Name, usize));
    same_as!(deserialize_map: deserialize_struct(Name, &'static [Name]));
    same_as!(text: deserialize_char() deserialize_str() deserialize_string() deserialize_identifier());
    same_as! { deserialize_any:
        deserialize_bytes() deserialize_byte_buf() deserialize_unit() deserialize_unit_struct(Name)
    }
}

struct Items<'a, N, E>(Reader<'a, N, E>, slice::Iter<'a, N>);

impl<'de, N: Node, E: Error> SeqAccess<'de> for Items<'_, N, E> {
    type Error = E;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, E> {
        self.1.next().map(|item| self.0.enter(item, |item| seed.deserialize(item))).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.1.len())
    }
}

/// The map, the entries that are left, and the value of the last key.
struct Entries<'a, N, I, E>(Reader<'a, N, E>, I, Option<&'a N>);

impl<'de, 'a, N: Node, I, E: Error> MapAccess<'de> for Entries<'a, N, I, E>
where
    I: ExactSizeIterator<Item = (&'a N::Key, &'a N)>,
{
    type Error = E;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, E> {
        let Some((key, value)) = self.1.next() else { return Ok(None) };
        self.2 = Some(value);
        seed.deserialize(self.0.of(key, true)).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, E> {
        let no_key = || E::custom("a value was asked for before its key");
        self.0.enter(self.2.ok_or_else(no_key)?, |value| seed.deserialize(value))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.1.len())
    }
}

/// The enum, its variant's name, and any content.
struct Variant<'a, N, K, E>(Reader<'a, N, E>, &'a K, Option<&'a N>);

impl<'a, N: Node, K, E: Error> Variant<'a, N, K, E> {
    fn content<T>(self, read: impl FnOnce(Reader<'a, N, E>) -> Result<T, E>) -> Result<T, E> {
        let bare =
            || E::invalid_type(serde::de::Unexpected::UnitVariant, &"a variant with content");
        self.0.enter(self.2.ok_or_else(bare)?, read)
    }
}

impl<'de, N: Node, K: Node, E: Error> EnumAccess<'de> for Variant<'_, N, K, E> {
    type Error = E;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), E> {
        Ok((seed.deserialize(self.0.of(self.1, false))?, self))
    }
}

impl<'de, N: Node, K, E: Error> VariantAccess<'de> for Variant<'_, N, K, E> {
    type Error = E;

    fn unit_variant(self) -> Result<(), E> {
        if self.2.is_some() { self.content(<()>::deserialize) } else { Ok(()) }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, E> {
        self.content(|content| seed.deserialize(content))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, E> {
        self.content(|content| content.deserialize_seq(visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[Name], visitor: V) -> Result<V::Value, E> {
        self.content(|content| content.deserialize_map(visitor))
    }
}
