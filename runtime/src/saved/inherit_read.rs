//! Reading a subclass from one struct, which has its ancestors' fields as well as its own.
//!
//! serde's derived code for the subclass is told that the first field is [`BASE`], and the
//! superclass's code then reads the inherited fields straight from the input. An own field that
//! comes among those is set aside as [`Data`]. `#[serde(flatten)]` would copy every inherited
//! field, which postcard and its like cannot do, and which loses integer keys in JSON.

#![allow(missing_docs, reason = "public only for the macros")]

use std::collections::VecDeque;
use std::fmt;

use serde::Deserializer;
use serde::de::value::{self, SeqAccessDeserializer, StrDeserializer};
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::inherit_write::shared_name;
use super::read::DeserializeClass;
use crate::ClassType;
use crate::raw::PerType;
use crate::types::data::{Cursor, Data, Within, path};
use crate::types::limits::MAX_OBJECT_DEPTH;
use crate::types::mismatch::Step;

type Name = &'static str;

/// What the macros rename the field `base` to.
const BASE: &str = "$base";

/// The depth of data that is set aside. Each object in a list takes three levels.
const SET_ASIDE: Within = Within(4 * MAX_OBJECT_DEPTH);

/// serde's derived code for a subclass, with `$base` as its first field.
pub trait ReadOwnFields<'de>: ClassType {
    fn read_own<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
}

pub fn read_subclass<
    'de,
    C: ReadOwnFields<'de>,
    Base: DeserializeClass<'de>,
    D: Deserializer<'de>,
>(
    input: D,
) -> Result<C, D::Error> {
    static LAYOUTS: PerType<Result<Layout, String>> = PerType::new();
    let layout = LAYOUTS.get::<C>(|| {
        let (mut inherited, mut own) = (None, None);
        _ = (Base::read(Survey(&mut inherited)), C::read_own(Survey(&mut own)));
        Layout::new(C::descriptor().name, inherited, own)
    });
    C::read_own(Subclass(input, layout.as_ref().map_err(Error::custom)?))
}

/// Reads the fields of `Object`.
pub(super) fn no_fields<'de, D: Deserializer<'de>>(input: D) -> Result<(), D::Error> {
    struct NoFields;

    impl<'de> Visitor<'de> for NoFields {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("struct Object")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, _: A) -> Result<(), A::Error> {
            Ok(())
        }

        fn visit_map<A: MapAccess<'de>>(self, _: A) -> Result<(), A::Error> {
            Ok(())
        }
    }
    input.deserialize_struct("Object", &[], NoFields)
}

/// The names of a subclass's fields. A part with a flattened field does not tell its names.
struct Layout {
    name: Name,
    inherited: Option<&'static [Name]>,
    own: Option<&'static [Name]>,
    all: Option<&'static [Name]>,
}

type Struct = Option<(Name, &'static [Name])>;

impl Layout {
    fn new(class: Name, inherited: Struct, own: Struct) -> Result<Self, String> {
        let name = own.map_or(class, |own| own.0);
        let (inherited, own) = (inherited.map(|part| part.1), own.map(|part| &part.1[1..]));
        let all = inherited.zip(own).map(|(inherited, own)| {
            match own.iter().find(|name| inherited.contains(name)) {
                Some(name) => Err(shared_name(class, name)),
                None => Ok(&*[inherited, own].concat().leak()),
            }
        });
        Ok(Self { name, inherited, own, all: all.transpose()? })
    }
}

/// The methods of a deserializer that treats every request alike.
macro_rules! any {
    ($($more:ident)*) => {
        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
            option unit unit_struct newtype_struct seq tuple tuple_struct map enum identifier
            ignored_any $($more)*
        }
    };
}

/// Notes which struct a type asks for, and then stops it with an error.
struct Survey<'a>(&'a mut Struct);

impl<'de> Deserializer<'de> for Survey<'_> {
    type Error = value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, value::Error> {
        Err(Error::custom(""))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: Name,
        fields: &'static [Name],
        visitor: V,
    ) -> Result<V::Value, value::Error> {
        *self.0 = Some((name, fields));
        self.deserialize_any(visitor)
    }

    any!();
}

/// The input, as the subclass's derived code sees it.
struct Subclass<D>(D, &'static Layout);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Subclass<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        let Self(input, layout) = self;
        let visitor = Splitter { visitor, layout, is_human_readable: input.is_human_readable() };
        match layout.all {
            Some(all) => input.deserialize_struct(layout.name, all, visitor),
            None => input.deserialize_map(visitor),
        }
    }

    any!(struct);
}

struct Splitter<V> {
    visitor: V,
    layout: &'static Layout,
    is_human_readable: bool,
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Splitter<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.visitor.expecting(f)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<V::Value, A::Error> {
        self.visitor.visit_seq(InOrder { seq, is_at_base: true })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        let Self { visitor, layout, is_human_readable } = self;
        visitor.visit_map(Fields {
            map: Some(map),
            layout,
            is_human_readable,
            unread: layout.inherited.map_or(usize::MAX, <[_]>::len),
            aside: VecDeque::new(),
            next: None,
        })
    }
}

/// Fields that come without their names.
struct InOrder<A> {
    seq: A,
    is_at_base: bool,
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for InOrder<A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        match std::mem::take(&mut self.is_at_base) {
            true => seed.deserialize(SeqAccessDeserializer::new(&mut self.seq)).map(Some),
            false => self.seq.next_element_seed(seed),
        }
    }
}

/// Fields that come by name, as the subclass sees them.
struct Fields<'de, A> {
    /// Absent once it has ended.
    map: Option<A>,
    layout: &'static Layout,
    is_human_readable: bool,
    /// How many more inherited fields there can be.
    unread: usize,
    aside: VecDeque<(Data<'de>, Data<'de>)>,
    /// Where the value of the last key is. Absent before the first key.
    next: Option<Source<'de>>,
}

enum Source<'de> {
    Base,
    Input,
    Aside(Data<'de>, Data<'de>),
}

struct Key;

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Data<'de>;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Data<'de>, D::Error> {
        Ok(match input.deserialize_identifier(SET_ASIDE)? {
            Data::Bytes(bytes) => Data::Text(String::from_utf8_lossy(&bytes).into_owned().into()),
            key => key,
        })
    }
}

/// Whether `key` is one of `names`, if those are known.
fn is_among(key: &Data<'_>, names: Option<&[Name]>) -> Option<bool> {
    names.map(|names| key.as_str().is_some_and(|key| names.contains(&key)))
}

impl<'de, A: MapAccess<'de>> Fields<'de, A> {
    fn input_key(&mut self) -> Result<Option<Data<'de>>, A::Error> {
        let key = self.map.as_mut().map_or(Ok(None), |map| map.next_key_seed(Key))?;
        match &key {
            None => self.map = None,
            // serde would take a number for the position of one of the subclass's own fields.
            Some(key) if key.as_str().is_none() && self.layout.all.is_some() => {
                return Err(Error::custom("a subclass's fields must be given by name"));
            }
            Some(_) => {}
        }
        Ok(key)
    }

    fn input_value<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        let no_key = || Error::custom("a value was asked for before its key");
        self.map.as_mut().ok_or_else(no_key)?.next_value_seed(seed)
    }

    fn value<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        match self.next.replace(Source::Input) {
            Some(Source::Aside(key, data)) => {
                let cursor = Cursor::new().with_readability(self.is_human_readable);
                seed.deserialize(cursor.reader::<_, A::Error>(&data)).inspect_err(|error| {
                    let step = key.as_str().map_or(Step::Unknown, Step::Key);
                    let inside = path::between(&data, cursor.place(&data, &data));
                    path::note_detour(&error.to_string(), format!("{step}{inside}"));
                })
            }
            _ => self.input_value(seed),
        }
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Fields<'de, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        if self.next.is_none() {
            self.next = Some(Source::Base);
            return seed.deserialize(StrDeserializer::new(BASE)).map(Some);
        }
        let (key, data) = match self.aside.pop_front() {
            Some((key, data)) => (key, Some(data)),
            None => match self.input_key()? {
                Some(key) => (key, None),
                None => return Ok(None),
            },
        };
        let Layout { inherited, all, .. } = self.layout;
        if let Some(name) =
            inherited.iter().copied().flatten().find(|own| key.as_str() == Some(own))
        {
            return Err(Error::duplicate_field(name));
        }
        let outcome = seed.deserialize(Cursor::new().reader(&key));
        // The subclass denies unknown fields, and would list only those that it knows.
        let outcome = outcome.map_err(|error| match key.as_str().zip(*all) {
            Some((key, all)) => Error::unknown_field(key, all),
            None => error,
        });
        self.next = Some(data.map_or(Source::Input, |data| Source::Aside(key, data)));
        outcome.map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        match self.next {
            Some(Source::Base) => seed.deserialize(Inherited(self)),
            _ => self.value(seed),
        }
    }
}

/// Fields that come by name, as the superclass sees them.
struct Inherited<'a, 'de, A>(&'a mut Fields<'de, A>);

impl<'de, A: MapAccess<'de>> Deserializer<'de> for Inherited<'_, 'de, A> {
    type Error = A::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, A::Error> {
        visitor.visit_map(self)
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable
    }

    any!(struct);
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Inherited<'_, 'de, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        let fields = &mut *self.0;
        while fields.unread > 0
            && let Some(key) = fields.input_key()?
        {
            let source = match (
                is_among(&key, fields.layout.inherited),
                is_among(&key, fields.layout.own),
            ) {
                (Some(true), _) | (None, Some(false)) => Source::Input,
                // Neither part tells its names, so both get the field.
                (None, None) => {
                    let data = fields.input_value(SET_ASIDE)?;
                    fields.aside.push_back((key.clone(), data.clone()));
                    Source::Aside(key.clone(), data)
                }
                (Some(false), Some(false)) => {
                    fields.input_value(std::marker::PhantomData::<IgnoredAny>)?;
                    fields.aside.push_back((key, Data::Null));
                    continue;
                }
                _ => {
                    let data = fields.input_value(SET_ASIDE)?;
                    fields.aside.push_back((key, data));
                    continue;
                }
            };
            (fields.unread, fields.next) = (fields.unread - 1, Some(source));
            return seed.deserialize(Cursor::new().reader(&key)).map(Some);
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.0.value(seed)
    }
}
