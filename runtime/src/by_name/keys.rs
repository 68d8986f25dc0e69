//! Key-value access: reading and setting properties by name, through their messages.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::class::{linked, state};
use crate::raw::Revision;
use crate::sync::Interner;
use crate::types::limits::{self, MAX_PATH_KEYS, MAX_PATH_LEN};
use crate::types::sort;
use crate::{CallError, Class, Object, Property, Sel, SendError, Value};

/// The messages behind a key.
#[derive(Clone, Copy)]
struct Accessors {
    getter: Sel,
    setter: Option<Sel>,
}

/// The accessors for each class, revision of it and key. Only keys that are properties are ever added.
static KEYS: Interner<((Class, Revision), Accessors)> = Interner::new();

impl Accessors {
    /// A `readonly` property can be set after all if `has_method` finds a setter written by hand.
    fn of(property: &Property, has_method: impl Fn(&Sel) -> bool) -> Self {
        let by_hand = || Sel::lookup(&format!("set_{}:", property.name())).filter(has_method);
        Self { getter: property.getter(), setter: property.setter().or_else(by_hand) }
    }

    #[inline(always)]
    fn find(receiver: &Object, key: &str) -> Result<Self, SendError> {
        limits::check_name(key)?;
        let class = super::class_of(receiver)?;
        let owner = (class, class.data().revision());
        let is_match = |own: &(_, Self)| own.0 == owner && own.1.getter.name() == key;
        match KEYS.get((owner, key), is_match) {
            Some((_, accessors)) => Ok(*accessors),
            None => Self::search(owner, key, is_match),
        }
    }

    #[cold]
    fn search(
        owner @ (class, _): (Class, Revision),
        key: &str,
        is_match: impl Fn(&((Class, Revision), Self)) -> bool,
    ) -> Result<Self, SendError> {
        let is_declared = |setter: &Sel| {
            let state = state::lock();
            state.entries(class.data(), *setter).any(|(_, entry)| !entry.declarations.is_empty())
        };
        match class.property(key).map(|property| Self::of(property, is_declared)) {
            Some(found) => Ok(KEYS.intern((owner, key), is_match, || (owner, found)).1),
            None => Self::to_forward(class, key).ok_or_else(|| unknown_key(class, key)),
        }
    }

    /// A proxy declares no properties, so it is sent the accessors of any class's property named
    /// `key`. A key must never run a plain method, so this fails if `class` has either selector.
    #[cold]
    fn to_forward(class: Class, key: &str) -> Option<Self> {
        static PROPERTIES: LazyLock<HashMap<&str, &Property>> = LazyLock::new(|| {
            let mut all: Vec<_> = linked::classes().flat_map(|class| class.properties).collect();
            // Of two properties with one name, the map keeps the one that can be set.
            sort::by_key(&mut all, |property| property.setter().is_some());
            all.into_iter().map(|property| (property.name(), property)).collect()
        });
        let property = PROPERTIES.get(key).copied();
        #[cfg(feature = "plugins")]
        let property = property.or_else(|| state::lock().replaceable_property(key));
        let accessors = Self::of(property?, |_| true);
        let mut selectors = accessors.setter.into_iter().chain([accessors.getter]);
        selectors.all(|selector| !class.instances_respond_to(selector)).then_some(accessors)
    }
}

/// The property of `object` that `key` names, and the selector that sets it.
pub(crate) fn settable(object: &Object, key: &str) -> Result<(&'static Property, Sel), SendError> {
    let (setter, class) = (Accessors::find(object, key)?.setter, object.isa().visible());
    let property = class.property(key).ok_or_else(|| unknown_key(class, key))?;
    Ok((property, setter.ok_or_else(|| CallError::ReadOnlyKey { class, key: key.to_owned() })?))
}

#[cold]
fn unknown_key(class: Class, key: &str) -> SendError {
    CallError::UnknownKey { class, key: key.to_owned() }.into()
}

/// Rewords the error for an unrecognized `accessor`: the key is unknown after all, or read-only.
#[cold]
fn as_key_error(error: SendError, accessor: Sel, key: &str) -> SendError {
    match error {
        SendError::Unrecognized { class, selector, .. } if selector == accessor => {
            match class.property(key) {
                None => unknown_key(class, key),
                Some(own) if own.setter().is_none() && accessor != own.getter() => {
                    CallError::ReadOnlyKey { class, key: key.to_owned() }.into()
                }
                Some(_) => error,
            }
        }
        error => error,
    }
}

impl Object {
    /// Reads the `#[property]` named `key` by sending its getter. Objective-C's `valueForKey:`.
    ///
    /// # Errors
    ///
    /// If there is no such property, or the send fails.
    #[track_caller]
    pub fn value_for_key(&self, key: &str) -> Result<Value, SendError> {
        let getter = Accessors::find(self, key)?.getter;
        self.perform(getter, []).map_err(|error| as_key_error(error, getter, key))
    }

    /// Sets the `#[property]` named `key` by sending its setter, so observers and hooks fire. The
    /// setter of a `readonly` property is a method `set_<key>` that the class declares, if any.
    ///
    /// # Errors
    ///
    /// If there is no such property, it is read-only, `value` does not convert to its type, or the send fails.
    #[track_caller]
    pub fn set_value_for_key(&self, key: &str, value: Value) -> Result<(), SendError> {
        let Some(setter) = Accessors::find(self, key)?.setter else {
            let class = self.isa().visible();
            return Err(match class.property(key) {
                Some(_) => CallError::ReadOnlyKey { class, key: key.to_owned() }.into(),
                None => unknown_key(class, key),
            });
        };
        self.perform(setter, [value]).map(drop).map_err(|error| as_key_error(error, setter, key))
    }

    /// Follows keys that are joined by dots, such as `owner.name`. If an object on the way is nil,
    /// so is the result.
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Node {
    ///     #[property]
    ///     label: Prop<String>,
    ///     #[property]
    ///     next: Prop<Option<Id<Node>>>,
    /// }
    ///
    /// let node = Id::new(Node::default());
    /// assert!(node.value_for_key_path("next.label")?.is_nil());
    /// node.set_value_for_key("next", Value::from(Id::new(Node::default())))?;
    /// node.set_value_for_key_path("next.label", Value::from("last"))?;
    /// assert_eq!(node.value_for_key_path("next.label")?.as_str(), Some("last"));
    /// # Ok::<(), SendError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`value_for_key`](Self::value_for_key), or if a value on the way is not an object.
    #[track_caller]
    pub fn value_for_key_path(&self, path: &str) -> Result<Value, SendError> {
        check_path(path)?;
        Ok(self.follow(path)?.0)
    }

    /// Sets the last key of `path`, on the object that the keys before it lead to.
    ///
    /// # Errors
    ///
    /// As for [`set_value_for_key`](Self::set_value_for_key), or if a value on the way is nil or
    /// not an object.
    #[track_caller]
    pub fn set_value_for_key_path(&self, path: &str, value: Value) -> Result<(), SendError> {
        check_path(path)?;
        let Some((front, key)) = path.rsplit_once('.') else {
            return self.set_value_for_key(path, value);
        };
        let (owner, walked) = self.follow(front)?;
        as_owner(&owner, walked)?.set_value_for_key(key, value)
    }

    /// Reads each key of `path` in turn, and stops early at nil. Returns the last value, and the
    /// part of the path that leads to it.
    #[track_caller]
    fn follow<'a>(&self, path: &'a str) -> Result<(Value, &'a str), SendError> {
        let mut keys = path.split('.');
        let mut walked = keys.next().unwrap_or(path);
        let mut value = self.value_for_key(walked)?;
        for key in keys {
            if value.is_nil() {
                return Ok((Value::nil(), walked));
            }
            value = as_owner(&value, walked)?.value_for_key(key)?;
            walked = &path[..walked.len() + 1 + key.len()];
        }
        Ok((value, walked))
    }
}

/// The object in `value`, which `path` leads to and which must have the next key.
fn as_owner<'a>(value: &'a Value, path: &str) -> Result<&'a Object, CallError> {
    let found = || (!value.is_nil()).then(|| value.ty());
    value.as_object().ok_or_else(|| CallError::PathEnds { path: path.to_owned(), found: found() })
}

fn check_path(path: &str) -> Result<(), CallError> {
    if path.len() > MAX_PATH_LEN {
        return Err(CallError::TooLarge { what: "bytes in a key path", limit: MAX_PATH_LEN });
    }
    if path.split('.').nth(MAX_PATH_KEYS).is_some() {
        return Err(CallError::TooLarge { what: "keys in a key path", limit: MAX_PATH_KEYS });
    }
    match path.split('.').any(str::is_empty) {
        true => Err(CallError::EmptyKey { path: path.to_owned() }),
        false => Ok(()),
    }
}
