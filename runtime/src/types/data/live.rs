//! Carrying objects that exist through serde, which has no way to say "this very object".
//!
//! Between `Value`s and the types of a signature, an `Id` inside a struct must stay the object that
//! it is. In every other format it is saved and made anew.

use std::cell::{Cell, RefCell};

use super::Data;
use crate::sync::Defer;
use crate::types::number::Number;
use crate::{ClassType, Id, Object};

/// The one key of the map that stands for an object. No class can have this name.
pub(crate) const HANDLE: &str = "$object";

thread_local! {
    /// Present while a type is read from a `Value`: the objects in that value.
    static LENT: RefCell<Option<Vec<Id<Object>>>> = const { RefCell::new(None) };
    /// The object whose `Id` is opening its map.
    static OFFERED: Cell<Option<Id<Object>>> = const { Cell::new(None) };
}

/// The objects in some data. Being plain data, their handles survive serde's buffers.
#[derive(Default)]
pub(crate) struct Objects(Vec<Id<Object>>);

impl Objects {
    pub fn handle<'a>(&mut self, object: Id<Object>) -> Data<'a> {
        let index = Data::Number(Number::from(self.0.len()));
        self.0.push(object);
        Data::Map(vec![(Data::text(HANDLE), index)])
    }

    /// Runs `read`, in which an `Id` can be read from one of the handles and from nothing else.
    pub fn lend<R>(self, read: impl FnOnce() -> R) -> R {
        let swap = |new| LENT.try_with(|lent| lent.replace(new)).unwrap_or_default();
        let mut outer = swap(Some(self.0));
        let _restore = Defer(|| drop(swap(outer.take())));
        read()
    }
}

pub(crate) fn is_lending() -> bool {
    LENT.try_with(|lent| lent.borrow().is_some()).unwrap_or(false)
}

pub(crate) fn lent(index: usize) -> Option<Id<Object>> {
    LENT.try_with(|lent| lent.borrow().as_ref()?.get(index).cloned()).ok()?
}

/// Runs `open`, which starts the map of `object`, and says whether the serializer took the object.
pub(crate) fn offer<R>(object: &Object, open: impl FnOnce() -> R) -> (R, bool) {
    let is_offered = OFFERED.try_with(|offered| offered.set(Some(object.retain()))).is_ok();
    let _withdraw = Defer(|| drop(take_offer()));
    (open(), is_offered && take_offer().is_none())
}

pub(crate) fn take_offer() -> Option<Id<Object>> {
    OFFERED.try_with(Cell::take).ok()?
}
