//! What the reader can read where it lies: [`Data`], JSON, and the keys of JSON.

use std::borrow::Cow;
use std::{iter, ptr};

use serde_json::Value as Json;

use super::Data;
use crate::types::number::Number;

/// One level of a [`Node`].
pub(crate) enum View<'a, N: Node> {
    Null,
    Bool(bool),
    Number(Number),
    Text(&'a str),
    Bytes(&'a [u8]),
    Some(&'a N),
    Seq(&'a [N]),
    Map(&'a N::Entries),
    Empty { is_map: bool },
}

pub(crate) trait Node: Sized {
    type Key: Node;
    type Entries;

    fn view(&self) -> View<'_, Self>;

    fn entries<'a>(
        map: &'a Self::Entries,
    ) -> impl ExactSizeIterator<Item = (&'a Self::Key, &'a Self)>
    where
        Self: 'a;

    /// The node, whose depth has been checked, as data that borrows its text.
    fn to_data(&self) -> Cow<'_, Data<'_>> {
        Cow::Owned(copy(self, &|_, number| number))
    }
}

/// A copy that borrows its text, and has what `spell` gives for each number that is not a key.
pub(super) fn copy<'a, N: Node>(node: &'a N, spell: &impl Fn(&N, Number) -> Number) -> Data<'a> {
    let inner = |inner| copy(inner, spell);
    match node.view() {
        View::Null => Data::Null,
        View::Bool(flag) => Data::Bool(flag),
        View::Number(number) => Data::Number(spell(node, number)),
        View::Text(text) => Data::text(text),
        View::Bytes(bytes) => Data::Bytes(bytes.to_vec()),
        View::Some(content) => Data::Some(Box::new(inner(content))),
        View::Seq(items) => Data::Seq(items.iter().map(inner).collect()),
        View::Map(map) => Data::Map(
            N::entries(map).map(|(key, own)| (key.to_data().into_owned(), inner(own))).collect(),
        ),
        View::Empty { is_map } => Data::Empty { is_map },
    }
}

/// What `copy` has in the place where `node` has the value at the address `at`.
pub(super) fn find<'d, N: Node>(node: &N, copy: &'d Data<'d>, at: usize) -> Option<&'d Data<'d>> {
    let mut copies = copy.children();
    let mut inside = |inner| find(inner, copies.next()?.1, at);
    match node.view() {
        _ if ptr::from_ref(node).addr() == at => Some(copy),
        View::Some(inner) => inside(inner),
        View::Seq(items) => items.iter().find_map(inside),
        View::Map(map) => N::entries(map).find_map(|(_, inner)| inside(inner)),
        _ => None,
    }
}

/// Whether the arrays and objects of `json` are at most `depth` deep.
#[inline]
pub(crate) fn is_within(json: &Json, depth: usize) -> bool {
    fn all_within<'a>(mut all: impl Iterator<Item = &'a Json>, depth: usize) -> bool {
        depth > 0 && all.all(|inner| !is_nested(inner) || is_within(inner, depth - 1))
    }
    match json {
        Json::Array(items) => all_within(items.iter(), depth),
        Json::Object(fields) => all_within(fields.values(), depth),
        _ => true,
    }
}

#[inline]
pub(crate) fn is_nested(json: &Json) -> bool {
    matches!(json, Json::Array(_) | Json::Object(_))
}

impl Node for Data<'_> {
    type Key = Self;
    type Entries = Vec<(Self, Self)>;

    #[inline(always)]
    fn view(&self) -> View<'_, Self> {
        match self {
            Self::Null => View::Null,
            Self::Bool(flag) => View::Bool(*flag),
            Self::Number(number) => View::Number(*number),
            Self::Text(text) => View::Text(text),
            Self::Bytes(bytes) => View::Bytes(bytes),
            Self::Some(inner) => View::Some(inner),
            Self::Seq(items) => View::Seq(items),
            Self::Map(entries) => View::Map(entries),
            Self::Empty { is_map } => View::Empty { is_map: *is_map },
        }
    }

    #[inline]
    fn entries<'a>(map: &'a Self::Entries) -> impl ExactSizeIterator<Item = (&'a Self, &'a Self)>
    where
        Self: 'a,
    {
        map.iter().map(|(key, value)| (key, value))
    }

    fn to_data(&self) -> Cow<'_, Data<'_>> {
        Cow::Borrowed(self)
    }
}

impl Node for Json {
    type Key = String;
    type Entries = serde_json::Map<String, Self>;

    #[inline(always)]
    fn view(&self) -> View<'_, Self> {
        match self {
            Self::Null => View::Null,
            Self::Bool(flag) => View::Bool(*flag),
            Self::Number(number) => View::Number(match (number.as_u128(), number.as_i128()) {
                (Some(natural), _) => Number::Natural(natural),
                (_, Some(negative)) => Number::Negative(negative),
                _ => Number::parsed(number.as_f64().unwrap_or(f64::NAN)),
            }),
            Self::String(text) => View::Text(text),
            Self::Array(items) => View::Seq(items),
            Self::Object(fields) => View::Map(fields),
        }
    }

    #[inline]
    fn entries<'a>(map: &'a Self::Entries) -> impl ExactSizeIterator<Item = (&'a String, &'a Self)>
    where
        Self: 'a,
    {
        map.iter()
    }
}

impl Node for String {
    type Key = Self;
    type Entries = ();

    #[inline(always)]
    fn view(&self) -> View<'_, Self> {
        View::Text(self)
    }

    fn entries<'a>((): &'a ()) -> impl ExactSizeIterator<Item = (&'a Self, &'a Self)>
    where
        Self: 'a,
    {
        iter::empty()
    }
}
