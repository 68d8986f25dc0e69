//! serde for objects: an `Id` with its class's name, and a subclass with its ancestors' fields.

pub(crate) mod inherit_read;
pub(crate) mod inherit_write;
pub(crate) mod read;
pub(crate) mod write;

use std::sync::Mutex;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::class::saving::Saving;
use crate::class::supplied::Supplied;
use crate::raw::{ClassDescriptor, Kind};
use crate::sync::{Interner, lock};
use crate::types::limits::{MAX_NAME_LEN, MAX_OBJECT_DEPTH};
use crate::{Class, ClassError, ClassType, Prop};

/// By the address of its descriptor, each class that [`Class::register_saved`] was given.
static REGISTERED: Interner<(usize, Mutex<Saving>)> = Interner::new();

impl Class {
    /// Lets an instantiation of a generic class be saved and read through an [`Id`](crate::Id) of
    /// an ancestor or a protocol. No other class needs this. The latest call wins, so a plugin
    /// makes it in a `#[load]`, which each build runs. Needs the feature `serde`.
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// #[objc_class]
    /// #[derive(serde::Serialize, serde::Deserialize)]
    /// struct Boxed<T: Send + Sync> {
    ///     item: T,
    /// }
    ///
    /// Class::register_saved::<Boxed<u8>>();
    /// let object: Id<Object> = serde_json::from_str(r#"{"Boxed<u8>": {"item": 7}}"#)?;
    /// assert_eq!(object.downcast_ref::<Boxed<u8>>().unwrap().item, 7);
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    pub fn register_saved<T: ClassType + Serialize + DeserializeOwned>() {
        let address = T::class().data().descriptor().address();
        let saving = Saving { write: Supplied::<T>::WRITE, read: Supplied::<T>::READ };
        let make = || (address, Mutex::new(saving));
        *lock(&REGISTERED.intern(address, |own| own.0 == address, make).1) = saving;
    }
}

/// What the type of an `Id` says about its object.
#[derive(Clone, Copy)]
struct Held(Kind);

impl Held {
    fn name(self) -> &'static str {
        match self.0 {
            Kind::Class(class) => class.name,
            Kind::Protocol(protocol) => protocol.name(),
        }
    }

    fn includes(self, class: Class) -> bool {
        match self.0 {
            Kind::Class(ancestor) => class.data().descriptor().starts_with(ancestor),
            Kind::Protocol(protocol) => class.conforms_to(protocol),
        }
    }

    /// The one class with this name that the `Id` can hold. Other namesakes do not count, so that
    /// a new class in an unrelated crate cannot spoil stored data.
    fn class_named(self, name: &str) -> Result<Class, String> {
        if name.len() > MAX_NAME_LEN {
            return Err(format!("a class's name is longer than {MAX_NAME_LEN} bytes"));
        }
        let mut classes = match Class::named(name) {
            Ok(class) if self.includes(class) => return Ok(class),
            Err(ClassError::AmbiguousName { paths, .. }) => {
                paths.iter().map(|path| Class::named(path).ok()).collect()
            }
            _ => Vec::new(),
        };
        classes.retain(|class| class.is_none_or(|class| self.includes(class)));
        let held = self.name();
        match classes[..] {
            [Some(class)] => Ok(class),
            [] | [None] => Err(format!("no class named {name:?} is a kind of {held}")),
            _ => Err(format!(
                "the name {name:?} is ambiguous, because several kinds of {held} have it; rename \
                 one with `#[objc_class(name = \"..\")]`"
            )),
        }
    }

    /// The code that writes or reads instances of `class`, which is that of its nearest compiled
    /// class and never an ancestor's, which would leave fields out.
    ///
    /// `named` is the code of the class that the `Id`'s type names. A generic class's descriptor
    /// lacks what its bounds do not promise.
    fn code<F>(
        self,
        class: Class,
        needs: &str,
        named: Option<F>,
        pick: fn(Saving) -> Option<F>,
    ) -> Result<F, String> {
        let compiled: &ClassDescriptor = class.data().descriptor();
        let is_named = matches!(self.0, Kind::Class(own) if own.is(compiled));
        let registered = || REGISTERED.get(compiled.address(), |own| own.0 == compiled.address());
        let latest = pick(compiled.latest().saving);
        let code = match is_named {
            true if compiled.is_replaceable() => latest.or(named),
            true => named,
            false => latest,
        };
        code.or_else(|| pick(*lock(&registered()?.1))).ok_or_else(|| match compiled.arguments {
            "" => format!("the class {} does not implement `{needs}`", compiled.name),
            _ => format!(
                "the class {} is not known to implement `{needs}`; if it does, pass it to \
                 `Class::register_saved`",
                compiled.name
            ),
        })
    }
}

fn too_deep() -> String {
    format!("objects are nested more than {MAX_OBJECT_DEPTH} deep")
}

/// As its value.
impl<T: Serialize + 'static> Serialize for Prop<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.with(|value| value.serialize(serializer))
    }
}

/// From its value.
impl<'de, T: Deserialize<'de> + 'static> Deserialize<'de> for Prop<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::new)
    }
}

/// The place of an error, from the path that was tracked to it.
fn place(path: serde_path_to_error::Path) -> String {
    if path.iter().next().is_some() { path.to_string() } else { String::new() }
}
