//! Finding out what a send of a setter changed.

use std::{iter, ptr};

use crate::modes::Instance;
use crate::object::watch::{self, Watch};
use crate::raw::Exchange;
use crate::{ClassType, HasClass, MethodRef, Object, SendError};

/// Where the values of one object's property come from.
pub(super) struct Source<T, V> {
    getter: MethodRef<T, Instance, (), V>,
    /// The address of the `Prop`, unless the accessors are plain methods.
    prop: Option<usize>,
    upgrade: Option<fn(&Exchange) -> Option<Exchange>>,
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
        Self {
            getter,
            prop: declared.map(|(.., field)| ptr::from_ref(object).addr() + field.offset()),
            upgrade: declared.and_then(|(_, property, _)| property.upgrade()),
            is_computed: !is_stored,
        }
    }

    /// Runs `set`, and gives `notify` the change that it made, each of whose values is a `V`. A set
    /// from inside the setter is part of the outer set's change.
    #[inline]
    pub fn around(
        &self,
        object: &Object,
        set: impl FnOnce() -> Result<(), SendError>,
        notify: impl FnOnce(Exchange),
    ) -> Result<(), SendError> {
        // With no `Prop` to watch, any address that is this property's alone marks the setter.
        let watched = self.prop.unwrap_or(ptr::from_ref(self).addr());
        if watch::is_active(watched) {
            return set();
        }
        let before = self.is_computed.then(|| self.read(object));
        let watch = Watch::begin(watched);
        let outcome = set();
        let change = match (watch.end(), self.upgrade) {
            (Some(written), None) => Some(written),
            (Some(written), Some(upgrade)) => upgrade(&written),
            (None, _) if outcome.is_err() => None,
            (None, _) => (before.unwrap_or_else(|| self.read(object)))
                .and_then(|old| Some(Exchange::new([old, self.read(object)?]))),
        };
        if let Some(change) = change {
            notify(change);
        }
        outcome
    }

    #[cold]
    fn read(&self, object: &Object) -> Option<V> {
        self.getter.try_send(object, ()).ok()
    }
}
