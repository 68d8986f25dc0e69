//! The supertraits of a protocol: other protocols, and some of std's traits.
//!
//! Behind an `Id<dyn P>` is an [`AnyConformer`], which knows nothing of the object's type. Its impls
//! of std's traits therefore look for those of the object's class.

#![allow(missing_docs, reason = "public only for the macros")]

use std::any::Any;
use std::error::Error;
use std::fmt::{self, Debug, Display};

use crate::raw::AnyConformer;
use crate::send::describe::Format;
use crate::{Id, Protocol, ProtocolType};

/// What one supertrait means at run time.
#[derive(Clone, Copy, Debug)]
pub enum Supertrait {
    Protocol(fn() -> Protocol),
    /// A trait of std's, with the formats that it requires.
    Std(&'static [Format]),
}

/// Implemented for `dyn` and each trait that a protocol can have as a supertrait. The compiler
/// resolves the path, so a trait may have any name.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a supertrait of a protocol, because any object can be put behind one",
    label = "neither a protocol nor a trait that every object has",
    note = "put `#[objc_protocol]` above that trait, or remove it here",
    note = "of std's traits, a protocol takes `Debug`, `Display`, `Error`, `Any`, `Send`, `Sync` and `Unpin`"
)]
pub trait IsSupertrait {
    const OK: usize = 0;
    const KIND: Supertrait;
}

#[diagnostic::do_not_recommend]
impl<P: ?Sized + ProtocolType> IsSupertrait for P {
    const KIND: Supertrait = Supertrait::Protocol(Protocol::of::<P>);
}

macro_rules! std_supertraits {
    ($($name:ident: [$($format:ident),*],)*) => {$(
        #[diagnostic::do_not_recommend]
        impl IsSupertrait for dyn $name {
            const KIND: Supertrait = Supertrait::Std(&[$(Format::$format),*]);
        }
    )*};
}

std_supertraits! {
    Debug: [Debug],
    Display: [Display],
    Error: [Debug, Display],
    Any: [],
    Send: [],
    Sync: [],
    Unpin: [],
}

impl<P: ?Sized> Debug for AnyConformer<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Format::Debug.write(&self.0, f)
    }
}

impl<P: ?Sized> Display for AnyConformer<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Format::Display.write(&self.0, f)
    }
}

impl<P: ?Sized> Error for AnyConformer<P> {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.0.own_error()?.source()
    }
}

impl<P: ?Sized + ProtocolType + Error> Error for Id<P> {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        P::source(self)
    }
}
