//! What can be mocked with no instance: a protocol, and a trait that has a proxy.

use super::{Mock, protocol_class};
use crate::{ClassType, Id, Protocol, ProtocolType, ProxyType, Referent, Upcast};

/// What [`Mock::new`] can mock: `dyn P` for a protocol, or the [proxy](crate::objc_proxy) of a trait.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a protocol nor a trait's proxy",
    label = "expected `dyn` and a protocol, or the name in `#[objc_proxy(Name)]`",
    note = "to mock a class, write `Mock::of(instance)`"
)]
pub trait Mockable {
    #[doc(hidden)]
    #[track_caller]
    fn __mock() -> Mock<Self>;
}

#[diagnostic::do_not_recommend]
impl<P: ?Sized + ProtocolType> Mockable for P {
    fn __mock() -> Mock<Self> {
        let protocol = Protocol::of::<P>();
        let object = protocol_class::of(protocol).instantiate(Vec::new());
        let object = object.expect("a subclass of `Object` needs no arguments");
        Mock::<P>::of_object(object.assume_protocol(), protocol.name()).without_methods()
    }
}

/// A mock of `T` has the methods of the class or protocol `Self`.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "a mock of `{T}` does not have the methods of `{Self}`",
    label = "not a method of `{T}`, of a superclass or of a protocol that it implements"
)]
pub trait MethodsOf<T: ?Sized>: Referent {}

#[diagnostic::do_not_recommend]
impl<M: ?Sized + Upcast<T>, T: ?Sized> MethodsOf<T> for M {}

impl<P: ProxyType> Mock<P> {
    /// An implementor of the trait whose calls go to this mock. Each is a handle to the same object.
    ///
    /// # Panics
    ///
    /// If the proxy is `unsendable`, and this is not the mock's thread.
    pub fn proxy(&self) -> P {
        P::__around(self.object.clone().downcast().expect("a mock's proxy is for its own thread"))
    }

    #[doc(hidden)]
    #[track_caller]
    pub fn __of_proxy(object: Id<P::Class>) -> Self {
        Self::around(object.into_object(), None, P::Class::class().name()).without_methods()
    }
}
