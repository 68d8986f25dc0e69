//! Reading an object from a map from its class's name to its fields.

use std::any::type_name;
use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_path_to_error::Track;

use super::{Held, place, too_deep};
use crate::class::saving::place_new;
use crate::raw::with_erased;
use crate::sync::Defer;
use crate::types::data::{Misread, finish_object, live, path};
use crate::types::limits::MAX_OBJECT_DEPTH;
use crate::types::mismatch::Mismatch;
use crate::{ClassType, Id, Object, Referent};

type Read<'de> = fn(&mut dyn erased_serde::Deserializer<'de>) -> erased_serde::Result<Id<Object>>;

/// A class that is `Deserialize`, or `Object`.
#[diagnostic::on_unimplemented(
    message = "the class `{Self}` does not implement `Deserialize`",
    note = "put `#[derive(Deserialize)]` below its `#[objc_class]`"
)]
#[allow(missing_docs, reason = "public only for the macros")]
pub trait DeserializeClass<'de>: ClassType {
    const READ: Option<Read<'de>>;

    fn read<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
}

#[diagnostic::do_not_recommend]
impl<'de, T: ClassType + Deserialize<'de>> DeserializeClass<'de> for T {
    const READ: Option<Read<'de>> = Some(|input| place_new::<T>(input));

    fn read<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }
}

impl<'de> DeserializeClass<'de> for Object {
    const READ: Option<Read<'de>> = None;

    fn read<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        super::inherit_read::no_fields(deserializer).map(|()| Self::new())
    }
}

thread_local! {
    /// How many objects this thread is in the middle of reading.
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// Reads `{"Class": {..fields}}`, makes an object of that class, and runs its `#[init]` fns. `T` is
/// a class that is `Deserialize`, a protocol, or `Object`. Needs the feature `serde`.
///
/// It fails unless exactly one kind of `T` has that name and it is `Deserialize`, and past
/// [`MAX_OBJECT_DEPTH`].
impl<'de, T: ?Sized + Referent<Fields: DeserializeClass<'de>>> Deserialize<'de> for Id<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let held = Held(T::kind());
        Maker(held, T::Fields::READ).read_tree(deserializer)?.downcast().map_err(|object| {
            Error::custom(format_args!(
                "expected {}, found {}",
                held.name(),
                object.isa().visible()
            ))
        })
    }
}

/// Makes an object for an `Id`, with the code of the class that the `Id`'s type names.
#[derive(Clone, Copy)]
struct Maker<'de>(Held, Option<Read<'de>>);

impl<'de> Maker<'de> {
    fn read_tree<D: Deserializer<'de>>(self, input: D) -> Result<Id<Object>, D::Error> {
        // The runtime's own reader finds the place itself.
        if DEPTH.get() > 0 || type_name::<D::Error>() == type_name::<Misread>() {
            return input.deserialize_map(self);
        }
        let mut track = Track::new();
        let outcome =
            serde_path_to_error::Deserializer::new(input, &mut track).deserialize_map(self);
        outcome.map_err(|error| {
            let reason = error.to_string();
            match place(track.path()) + &path::take_detour(&reason) {
                path if path.is_empty() => error,
                path => Error::custom(Mismatch { path, reason }),
            }
        })
    }
}

impl<'de> Visitor<'de> for Maker<'de> {
    type Value = Id<Object>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match live::is_lending() {
            true => write!(f, "an object of {}", self.0.name()),
            false => write!(f, "a kind of {}, with its class's name as the one key", self.0.name()),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Id<Object>, A::Error> {
        let name: String = map.next_key()?.ok_or_else(|| Error::invalid_length(0, &self))?;
        if live::is_lending() {
            let index = (name == live::HANDLE).then(|| map.next_value()).transpose()?;
            let no_object = || Error::invalid_type(serde::de::Unexpected::Map, &self);
            return index.and_then(live::lent).ok_or_else(no_object);
        }
        let class = self.0.class_named(&name).map_err(Error::custom)?;
        let read = self
            .0
            .code(class, "Deserialize", self.1, |saving| saving.read)
            .map_err(Error::custom)?;
        let object = map.next_value_seed(Fields(read))?;
        if object.isa().visible() != class {
            object.adopt_class(class).map_err(Error::custom)?;
        }
        let object = finish_object(object);
        match map.next_key::<IgnoredAny>()? {
            Some(_) => Err(Error::invalid_length(2, &self)),
            None => Ok(object),
        }
    }
}

struct Fields<'de>(Read<'de>);

impl<'de> DeserializeSeed<'de> for Fields<'de> {
    type Value = Id<Object>;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Id<Object>, D::Error> {
        if DEPTH.get() >= MAX_OBJECT_DEPTH {
            return Err(Error::custom(too_deep()));
        }
        DEPTH.set(DEPTH.get() + 1);
        let _leave = Defer(|| DEPTH.set(DEPTH.get() - 1));
        with_erased(input, self.0).map_err(Error::custom)
    }
}
