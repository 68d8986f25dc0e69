//! The facts about a type as data: what it is made of, and how serde reads and writes it.

use std::fmt::Debug;
use std::sync::{Once, OnceLock};

use super::{Probe, Unlisted, probe_std, probes};
use crate::raw::container::{Container, IsContainer};
#[cfg(feature = "serde")]
use crate::raw::{AnyRef, AnyValue};
use crate::raw::{Raw, Type};
#[cfg(feature = "serde")]
use crate::types::{data, mismatch::Mismatch};

#[derive(Default)]
pub(super) struct DataFacts {
    container: OnceLock<&'static Container>,
    slice: OnceLock<SliceType>,
    #[cfg(feature = "serde")]
    serialize: OnceLock<Serialize>,
    #[cfg(feature = "serde")]
    deserialize: OnceLock<Deserialize>,
}

#[cfg(feature = "serde")]
type Serialize = fn(AnyRef<'_>) -> Option<&dyn erased_serde::Serialize>;

#[cfg(feature = "serde")]
type Deserialize = fn(&data::Data<'_>) -> Result<AnyValue, Mismatch>;

/// What the runtime knows of a `[T]`. Each function has sole use of what it is given.
#[derive(Clone, Copy)]
pub(in crate::raw) struct SliceType {
    pub vec: Type,
    /// From a vector to its elements.
    pub lend: unsafe fn(Raw) -> Raw,
    /// Swaps the elements of two slices, if they have as many.
    pub swap: unsafe fn(Raw, Raw) -> bool,
}

/// The standard types' facts of this kind are learnt only here, so a program that never takes a
/// value apart has no code for them.
#[inline]
fn known<F: Copy>(fact: &OnceLock<F>) -> Option<F> {
    static DONE: Once = Once::new();
    fact.get().copied().or_else(|| {
        DONE.call_once(|| {
            probe_std();
            crate::types::std_facts::learn_data();
        });
        super::known(fact)
    })
}

impl Type {
    pub(crate) fn as_container(self) -> Option<&'static Container> {
        known(&self.facts().data.container)
    }

    pub(in crate::raw) fn as_slice(self) -> Option<SliceType> {
        known(&self.facts().data.slice)
    }

    #[cfg(feature = "serde")]
    pub(crate) fn deserialize_fn(self) -> Option<Deserialize> {
        known(&self.facts().data.deserialize)
    }
}

#[cfg(feature = "serde")]
impl<'a> AnyRef<'a> {
    pub fn as_serialize(self) -> Option<&'a dyn erased_serde::Serialize> {
        known(&self.ty().facts().data.serialize)?(self)
    }
}

/// Lends `input` with its type erased. One that is erased already is not wrapped again, or each
/// value would pass through a wrapper for every object that it is inside.
#[cfg(feature = "serde")]
pub(crate) fn with_erased<'de, D: serde::Deserializer<'de>, R>(
    mut input: D,
    read: impl FnOnce(&mut dyn erased_serde::Deserializer<'de>) -> R,
) -> R {
    type Erased<'a, 'de> = &'a mut dyn erased_serde::Deserializer<'de>;
    if typeid::of::<D>() != typeid::of::<Erased<'_, '_>>() {
        return read(&mut <dyn erased_serde::Deserializer<'de>>::erase(input));
    }
    // SAFETY: `D` is an `Erased`, and one is a `Deserializer<'de>` only for its own `'de`. `read`
    // takes any other lifetimes, so it cannot keep the reference.
    read(unsafe { &mut **(&raw mut input).cast::<Erased<'_, 'de>>() })
}

// These share their names with the probes of futures, so that no type is asked a further question.
probes! {
    Probe:

    fn learn_output[C: IsContainer](C) {
        set_container(Type::sized::<C>(), const { &C::CONTAINER });
        C::learn();
    }

    fn learn_output[T: 'static]([T]) {
        Unlisted::<Vec<T>>::learn_output();
        _ = Type::of::<[T]>().facts().data.slice.set(SliceType {
            vec: Type::sized::<Vec<T>>(),
            // SAFETY: the caller passes a pointer to a vector, and has sole use of it.
            lend: |vec| Raw::new::<[T]>(&raw mut **unsafe { &mut *vec.get::<Vec<T>>() }),
            swap: |a, b| {
                // SAFETY: the caller passes pointers to two slices, and has sole use of both.
                let (a, b) = unsafe { (&mut *a.get::<[T]>(), &mut *b.get::<[T]>()) };
                (a.len() == b.len()).then(|| a.swap_with_slice(b)).is_some()
            },
        });
    }

    /// An alias such as `io::Result` hides its error from the macros.
    fn learn_default_output[T, E: Debug + 'static](Result<T, E>) {
        Unlisted::<E>::learn_debug();
    }
}

fn set_container(ty: Type, container: &'static Container) {
    _ = ty.facts().data.container.set(container);
    if ty.facts().is_thread_safe() {
        container.types.iter().for_each(|part| _ = part().facts().thread_safe.set(()));
    }
}

#[cfg(feature = "serde")]
probes! {
    Probe:

    fn learn_serialize[T: serde::Serialize + 'static](T) {
        _ = Type::of::<T>().facts().data.serialize.set(|value| Some(value.get::<T>()?));
    }

    /// A probe cannot ask for `DeserializeOwned`, which is a compile error for a `&'static str`.
    fn learn_deserialize[T: serde::Deserialize<'static> + 'static](T) {
        _ = Type::of::<T>().facts().data.deserialize.set(|from| data::read::<T>(from).map(AnyValue::new));
    }
}

/// Asks [`Probe`] the questions that only the feature `serde` has a use for.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __learn_serde {
    ($ty:ty) => {
        $crate::__private::Probe::<$ty>::learn_serialize();
        $crate::__private::Probe::<$ty>::learn_deserialize();
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __learn_serde {
    ($ty:ty) => {};
}

/// Asks about a type that is written inside a container, and may be `nested`: one itself.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __learn_part {
    ($(@nested)? ($ty:ty)) => {
        $crate::__learn!($ty)
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __learn_part {
    (@nested ($ty:ty)) => {{
        use $crate::__private::Unimplemented as _;
        $crate::__private::Probe::<$ty>::learn_structure();
        $crate::__private::Probe::<$ty>::learn_output();
    }};
    (($ty:ty)) => {};
}
