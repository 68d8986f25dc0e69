//! Writing an object as a map from its class's name to its fields.

use std::cell::Cell;
use std::ptr;

use serde::ser::{Error, SerializeMap, SerializeStruct};
use serde::{Serialize, Serializer};
use serde_path_to_error::Track;

use super::{Held, place, too_deep};
use crate::class::saving::Write;
use crate::class::supplied::Supplied;
use crate::sync::{Entering, ThreadStack};
use crate::types::data::live;
use crate::types::limits::MAX_OBJECT_DEPTH;
use crate::types::mismatch::Mismatch;
use crate::{ClassType, Id, Object, Referent};

/// A class that is `Serialize`, or `Object`, which is not: through it, any object would be written
/// as if it had no fields.
#[diagnostic::on_unimplemented(
    message = "the class `{Self}` does not implement `Serialize`",
    note = "put `#[derive(Serialize)]` below its `#[objc_class]`"
)]
#[allow(missing_docs, reason = "public only for the macros")]
pub trait SerializeClass: ClassType {
    const WRITE: Option<Write>;

    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;
}

#[diagnostic::do_not_recommend]
impl<T: ClassType + Serialize> SerializeClass for T {
    const WRITE: Option<Write> = Supplied::<T>::WRITE;

    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize(serializer)
    }
}

impl SerializeClass for Object {
    const WRITE: Option<Write> = None;

    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_struct("Object", 0)?.end()
    }
}

thread_local! {
    /// The addresses of the objects that this thread is in the middle of writing.
    static OPEN: ThreadStack<usize> = const { ThreadStack::new() };
    /// The reason for the error on its way out, if that is one of ours. Any other, such as a full
    /// disk, must reach the caller as the format made it. Nor can an error be asked for its text:
    /// that of erased-serde's serializer panics.
    static REFUSAL: Cell<Option<String>> = const { Cell::new(None) };
}

/// An error to which the outermost `Id` will add the place.
pub(super) fn refusal<E: Error>(reason: String) -> E {
    let error = E::custom(&reason);
    _ = REFUSAL.try_with(|refusal| refusal.set(Some(reason)));
    error
}

fn take_refusal() -> Option<String> {
    REFUSAL.try_with(Cell::take).ok()?
}

/// Writes `{"Class": {..fields}}`, with the object's own class. `T` is a class that is `Serialize`,
/// a protocol, or `Object`. Needs the feature `serde`.
///
/// It fails if the object's class is not `Serialize`, if another kind of `T` has its name, in a
/// cycle, and past [`MAX_OBJECT_DEPTH`].
impl<T: ?Sized + Referent<Fields: SerializeClass>> Serialize for Id<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Writer(Held(T::kind()), T::Fields::WRITE).write_tree(self.object(), serializer)
    }
}

/// Writes an `Id`'s object, with the code of the class that the `Id`'s type names.
#[derive(Clone, Copy)]
struct Writer(Held, Option<Write>);

impl Writer {
    fn write_tree<S: Serializer>(self, object: &Object, serializer: S) -> Result<S::Ok, S::Error> {
        if !OPEN.with(ThreadStack::is_empty) {
            return self.write(object, serializer);
        }
        take_refusal();
        let mut track = Track::new();
        let outcome =
            self.write(object, serde_path_to_error::Serializer::new(serializer, &mut track));
        outcome.map_err(|error| match take_refusal() {
            Some(reason) => Error::custom(Mismatch { path: place(track.path()), reason }),
            None => error,
        })
    }

    fn write<S: Serializer>(self, object: &Object, serializer: S) -> Result<S::Ok, S::Error> {
        let (map, is_taken) = live::offer(object, || serializer.serialize_map(Some(1)));
        let mut map = map?;
        if !is_taken {
            let (name, fields) = self.contents(object).map_err(refusal)?;
            OPEN.enter(ptr::from_ref(object).addr(), || map.serialize_entry(name, fields))?;
        }
        map.end()
    }

    fn contents(
        self,
        object: &Object,
    ) -> Result<(&'static str, &dyn erased_serde::Serialize), String> {
        let class = object.isa().visible();
        if class.is_metaclass() {
            return Err(format!("{class} is a class, and only its instances can be saved"));
        } else if OPEN.contains(&ptr::from_ref(object).addr()) {
            return Err(format!(
                "a cycle: this {class} is inside itself; mark the field that leads back \
                 `#[serde(skip)]`"
            ));
        } else if OPEN.with(|open| open.with_entries(|all| all.len())) >= MAX_OBJECT_DEPTH {
            return Err(too_deep());
        }
        let write = self.0.code(class, "Serialize", self.1, |saving| saving.write)?;
        // A name that could not be read back is better refused now.
        if self.0.class_named(class.name())? != class {
            return Err(format!("the name {:?} now belongs to another class", class.name()));
        }
        let elsewhere = || format!("this {class} is unsendable, and belongs to another thread");
        Ok((class.name(), write(object).ok_or_else(elsewhere)?))
    }
}
