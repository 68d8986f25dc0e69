//! Finding out what a send of a setter changed.

use std::{iter, ptr};

use crate::class::cache::guard_bits::GuardBit;
use crate::class::state;
use crate::modes::Instance;
use crate::object::watch::{self, Watch};
use crate::raw::Exchange;
use crate::send::site::as_declared;
use crate::{Class, ClassType, HasClass, MethodRef, Object, Sel, SendError, Type};

/// How to ask an object for the value of a property.
pub(super) trait Getter: Send + Sync + 'static {
    type Value;

    fn selector(&self) -> Sel;

    fn gives(&self, ty: Type) -> bool;

    fn read(&self, object: &Object) -> Option<Self::Value>;

    /// A change whose values are of the property's own type.
    fn pair(&self, values: [Self::Value; 2]) -> Option<Exchange>;
}

impl<T: ClassType, V: 'static> Getter for MethodRef<T, Instance, (), V> {
    type Value = V;

    fn selector(&self) -> Sel {
        Self::selector(*self)
    }

    fn gives(&self, ty: Type) -> bool {
        ty.is::<V>()
    }

    #[cold]
    fn read(&self, object: &Object) -> Option<V> {
        self.try_send(object, ()).ok()
    }

    fn pair(&self, values: [V; 2]) -> Option<Exchange> {
        Some(Exchange::new(values))
    }
}

/// Where the values of one object's property come from.
pub(super) struct Source<G> {
    getter: G,
    /// The address of the `Prop`, unless the accessors are plain methods.
    prop: Option<usize>,
    upgrade: Option<fn(&Exchange) -> Option<Exchange>>,
    /// The class that declares the property, and the guard bit of its getter.
    declared: Option<(Class, GuardBit)>,
}

impl<G: Getter> Source<G> {
    /// `class` has the property, or inherits it.
    pub fn new(object: &Object, class: Class, getter: G) -> Self {
        let selector = getter.selector();
        let name = selector.name();
        let declared =
            iter::successors(Some(class), |class| class.superclass()).find_map(|class| {
                let property = class.properties().iter().find(|own| own.name() == name)?;
                Some((class, property, class.field(name)?))
            });
        let declared = declared.filter(|(_, property, _)| getter.gives(property.ty()));
        let with_bit = |(class, ..): (Class, _, _)| {
            Some((class, state::lock().declaration(class.data(), selector)?.bit))
        };
        Self {
            getter,
            prop: declared.map(|(.., field)| ptr::from_ref(object).addr() + field.offset()),
            upgrade: declared.and_then(|(_, property, _)| property.upgrade()),
            declared: declared.and_then(with_bit),
        }
    }

    /// Runs `set`, and gives `notify` the change that it made. A set from inside the setter is part of the outer set's change.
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
        let before = (!self.is_stored(object)).then(|| self.getter.read(object));
        let watch = Watch::begin(watched);
        let outcome = set();
        let change = match (watch.end(), self.upgrade) {
            (Some(written), None) => Some(written),
            (Some(written), Some(upgrade)) => upgrade(&written),
            (None, _) if outcome.is_err() => None,
            (None, _) => (before.unwrap_or_else(|| self.getter.read(object)))
                .and_then(|old| self.getter.pair([old, self.getter.read(object)?])),
        };
        if let Some(change) = change {
            notify(change);
        }
        outcome
    }

    /// Whether the getter gives what is in the `Prop`. Any other getter must be asked before the set,
    /// in case the setter writes elsewhere.
    #[inline]
    fn is_stored(&self, object: &Object) -> bool {
        self.declared.is_some_and(|(class, bit)| {
            as_declared(object, bit) || self.has_getter_of(object, class)
        })
    }

    #[cold]
    fn has_getter_of(&self, object: &Object, class: Class) -> bool {
        object.class().instance_method(self.getter.selector()).is_some_and(|method| {
            method.class() == class && method.changed_at().is_none() && method.category().is_none()
        })
    }
}
