//! The classes and types that the runtime itself brings, from every layer.
//!
//! The core knows them from this list as it knows users' from the linker, which could drop them.

use crate::by_name::boxed::{NumberObject, OpaqueObject, StringObject};
use crate::raw::ClassDescriptor;
use crate::{Class, ClassType, LazyProxy, MulticastProxy, Object, Proxy, WeakProxy};

pub(crate) fn classes() -> [&'static ClassDescriptor; 8] {
    [
        Object::descriptor(),
        Proxy::descriptor(),
        WeakProxy::descriptor(),
        LazyProxy::descriptor(),
        MulticastProxy::descriptor(),
        NumberObject::descriptor(),
        StringObject::descriptor(),
        OpaqueObject::descriptor(),
    ]
}

pub(crate) use crate::by_name::unpack::{learn_data, learn_types};

/// The names that `perform_json` knows for `class`, from which an error suggests one.
pub(crate) fn exported_names(class: Class) -> Vec<&'static str> {
    #[cfg(feature = "serde")]
    return class.exports().iter().map(|export| export.name()).collect();
    #[cfg(not(feature = "serde"))]
    {
        let _ = class;
        Vec::new()
    }
}

/// The method that a plugin once had for this failed send, if the sender is code of that time.
#[cfg(feature = "plugins")]
pub(crate) use crate::plugin::removed::former_method;
