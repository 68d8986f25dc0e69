//! Observers of a property that is known only by its name.

use super::change::{Getter, Source};
use super::{add_observer, check_thread, deliver};
use crate::by_name::keys;
use crate::raw::{AnyRef, Confined, Exchange};
use crate::{HasClass, Hook, Object, Property, Sel, SendError, Token, Type, Value};

impl Object {
    /// Like [`PropertyRef::observe`](crate::PropertyRef::observe), for the `#[property]` named
    /// `key`. The observer gets copies of the old value and the new one. Observers of both kinds
    /// run oldest first.
    ///
    /// ```
    /// use objrt::prelude::*;
    ///
    /// #[objc_class]
    /// #[derive(Default)]
    /// struct Doc {
    ///     #[property]
    ///     pages: Prop<u32>,
    /// }
    ///
    /// let doc = Id::new(Doc::default());
    /// let (changed, changes) = std::sync::mpsc::channel();
    /// let _token = doc.observe_key("pages", move |_doc, old, new| {
    ///     changed.send(format!("{old} to {new}")).unwrap();
    /// })?;
    /// doc.set_pages(3);
    /// assert_eq!(changes.recv().unwrap(), "0 to 3");
    /// # Ok::<(), SendError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the object's class has no such property, or nothing sets it.
    #[track_caller]
    pub fn observe_key(
        &self,
        key: &str,
        observer: impl Fn(&Self, Value, Value) + Send + Sync + 'static,
    ) -> Result<Token, SendError> {
        self.add_key_observer(key, false, Box::new(observer))
    }

    /// Like [`observe_key`](Self::observe_key), for an observer that need not be `Send` or `Sync`,
    /// as in [`observe_local`](crate::PropertyRef::observe_local).
    ///
    /// # Errors
    ///
    /// As for `observe_key`.
    ///
    /// # Panics
    ///
    /// Unless the object is placed, is `unsendable`, and belongs to this thread.
    #[track_caller]
    pub fn observe_key_local(
        &self,
        key: &str,
        observer: impl Fn(&Self, Value, Value) + 'static,
    ) -> Result<Token, SendError> {
        self.expect_confined_here("add a local observer to");
        let observer = Confined::new(observer);
        let observer = move |object: &Self, old, new| {
            if let Some(observer) = observer.get() {
                observer(object, old, new);
            }
        };
        self.add_key_observer(key, true, Box::new(observer))
    }

    #[track_caller]
    fn add_key_observer(
        &self,
        key: &str,
        is_local: bool,
        observer: Box<KeyObserver>,
    ) -> Result<Token, SendError> {
        let (property, setter) = keys::settable(self, key)?;
        let notify = move |object: &Self, change: &Exchange| {
            let copies = (property.lend)(change).map(|values| values.map(AnyRef::try_clone));
            if let Some([Some(old), Some(new)]) = copies {
                observer(object, Value::from_any(old), Value::from_any(new));
            }
        };
        let source = Source::new(self, self.class(), property);
        Ok(add_observer(self, setter, is_local, notify, |list| {
            Hook::selector(self.class(), setter, move |invocation| {
                invocation.with_receiver(|object, invocation| {
                    check_thread(&list, object, setter)?;
                    source.around(
                        object,
                        || invocation.proceed(),
                        |own| deliver(&list, object, own),
                    )
                })
            })
        }))
    }
}

type KeyObserver = dyn Fn(&Object, Value, Value) + Send + Sync;

impl Getter for &'static Property {
    type Value = Value;

    fn selector(&self) -> Sel {
        self.getter()
    }

    fn gives(&self, ty: Type) -> bool {
        self.ty() == ty
    }

    fn read(&self, object: &Object) -> Option<Value> {
        object.perform(self.getter(), []).ok()
    }

    fn pair(&self, values: [Value; 2]) -> Option<Exchange> {
        (self.pair)(values.map(Value::into_erased))
    }
}
