//! Finding out what a send of a setter changed.

use std::{iter, ptr};

use crate::modes::Instance;
use crate::object::exchange::{self, Exchange, Stored};
use crate::raw::Held;
use crate::{ClassType, HasClass, MethodRef, Object, Property, SendError};

/// Where the values of one object's property come from.
pub(super) struct Source<T, V> {
    getter: MethodRef<T, Instance, (), V>,
    /// The `#[property]` and the address of its `Prop`, unless the accessors are plain methods.
    storage: Option<(&'static Property, usize)>,
    /// Whether the getter may give what is not in the `Prop`, and so must be asked beforehand in
    /// case the setter writes elsewhere.
    is_computed: bool,
}

impl<T: ClassType, V: 'static> Source<T, V> {
    pub fn new(object: &Object, getter: MethodRef<T, Instance, (), V>) -> Self {
        let name = getter.selector().name();
        let declared =
            iter::successors(Some(T::class()), |class| class.superclass()).find_map(|class| {
                let property = class.properties().iter().find(|own| own.name() == name)?;
                Some((class, property, class.field(name)?))
            });
        let declared = declared.filter(|(_, property, _)| property.ty().is::<V>());
        let is_stored = declared
            .zip(object.class().instance_method(getter.selector()))
            .is_some_and(|((class, ..), method)| {
                method.class() == class
                    && method.changed_at().is_none()
                    && method.category().is_none()
            });
        let address = ptr::from_ref(object).addr();
        let storage = declared.map(|(_, property, field)| (property, address + field.offset()));
        Self { getter, storage, is_computed: !is_stored }
    }

    /// Runs `set`, and gives the change that it made, each of whose values is a `V`. There is none
    /// for a set from inside the setter, which is part of the outer one's.
    #[inline]
    pub fn around(
        &self,
        object: &Object,
        set: impl FnOnce() -> Result<(), SendError>,
    ) -> (Result<(), SendError>, Option<Exchange>) {
        // With no `Prop` to watch, any address that is this property's alone marks the setter.
        let watched = self.storage.map_or(ptr::from_ref(self).addr(), |(_, prop)| prop);
        if exchange::is_watched(watched) {
            return (set(), None);
        }
        let before = self.is_computed.then(|| self.read(object));
        let (outcome, written) = exchange::watch(watched, set);
        let change = match (written, self.storage) {
            (Some(Exchange { old, new }), Some((property, _))) => {
                Some(Exchange { old: property.as_read(old), new: property.as_read(new) })
            }
            _ if outcome.is_err() => None,
            _ => (before.unwrap_or_else(|| self.read(object)))
                .and_then(|old| Some(Exchange { old, new: self.read(object)? })),
        };
        (outcome, change)
    }

    #[cold]
    fn read(&self, object: &Object) -> Option<Stored> {
        Some(Stored::new(Held::Alone(self.getter.try_send(object, ()).ok()?)))
    }
}
