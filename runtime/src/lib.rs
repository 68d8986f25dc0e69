//! Objective-C's object model and message dispatch, in safe Rust. It is its own runtime, and does
//! not talk to Apple's.
//!
//! ```
//! use objrt::prelude::*;
//!
//! #[objc_class]
//! #[derive(Default)]
//! struct Person;
//!
//! #[objc_class]
//! impl Person {
//!     fn greet(&self, other: &str) -> String {
//!         format!("hello {other}")
//!     }
//! }
//!
//! #[objc_class(extends = Person)]
//! #[derive(Default)]
//! struct Student;
//!
//! #[objc_class]
//! impl Student {
//!     fn greet(&self, other: &str) -> String {
//!         super.greet(other) + "!"
//!     }
//! }
//!
//! let person: Id<Person> = Id::new(Student::default()).upcast();
//! assert_eq!(person.greet("Ann"), "hello Ann!");
//! assert_eq!(msg_send![person, greet: "Bob" => String], "hello Bob!");
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | declare | [`objc_class`], [`objc_category`], [`objc_protocol`], [`Prop`] |
//! | hold objects | [`Id`], [`Weak`], [`Object`], [`AssociatedKey`] |
//! | send and forward | [`msg_send!`], [`try_msg_send!`], [`Invocation`], [`SendError`] |
//! | change classes | [`Class`], [`ClassBuilder`], [`imp!`] |
//! | intercept | [`Hook`], [`Pointcut`], [`Scope`], [`CrashGuard`], [`Mock`], [`PropertyRef::observe`] |
//! | call by name | [`Object::perform`], [`Value`], [`Object::value_for_key_path`] |
//! | see what happens | [`Object::explain`], [`Class::dump`], [`MessageLog`] |
//!
//! | Feature | Adds |
//! |---|---|
//! | `serde` | `#[export]` and `perform_json` |
//! | `c-api` | `objrt_msgSend` and the rest of `objrt.h` |
//! | `tracing` | the message log as `tracing` events |
//! | `inventory` | registration by `inventory` in place of `linkme` |

#![deny(unsafe_code)]

// The runtime declares its own classes with its own macros.
extern crate self as objrt;

// In the order of the layers, which is also the order of a type's methods in rustdoc.
mod sync;
mod types;
mod object;
mod class;
mod dispatch;
mod expansion;
mod root;
mod intercept;
mod introspect;
mod dynamic;
mod kit;
#[cfg(feature = "c-api")]
mod ffi;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
pub mod prelude;

#[doc = include_str!("attributes/objc_category.md")]
pub use objrt_macros::objc_category;
#[doc = include_str!("attributes/objc_class.md")]
pub use objrt_macros::objc_class;
#[doc = include_str!("attributes/objc_protocol.md")]
pub use objrt_macros::objc_protocol;

pub use crate::class::builder::ClassBuilder;
pub use crate::class::error::ClassError;
pub use crate::class::handle::Class;
pub use crate::class::hooks::pointcut::Pointcut;
pub use crate::class::imp::Imp;
pub use crate::class::members::{Field, Property};
pub use crate::class::method::Method;
pub use crate::class::protocol::{Conformer, Protocol, ProtocolMethod, ProtocolType};
pub use crate::class::register::Extension;
pub use crate::dispatch::describe::Undescribed;
pub use crate::dispatch::error::{Hop, SendError};
pub use crate::dispatch::invocation::Invocation;
pub use crate::dispatch::log::{MessageEvent, MessageLog, Step};
pub use crate::dispatch::receiver::Receiver;
pub use crate::dispatch::rescue::on_failed_send;
pub use crate::dynamic::boxed::{NumberObject, StringObject};
pub use crate::dynamic::error::{CallError, Withheld};
#[cfg(feature = "serde")]
pub use crate::dynamic::json::export::Export;
pub use crate::dynamic::limits;
pub use crate::dynamic::stored::StoredInvocation;
pub use crate::dynamic::value::{Value, ValueError};
pub use crate::expansion::adopts::Adopts;
pub use crate::expansion::method_ref::{MethodRef, PropertyRef};
pub use crate::intercept::hook::Hook;
pub use crate::intercept::installed::InstalledHook;
pub use crate::intercept::scope::Scope;
pub use crate::intercept::typed::Next;
pub use crate::introspect::category::{Category, CategoryConflict};
pub use crate::introspect::explain::Explanation;
pub use crate::kit::guard::CrashGuard;
pub use crate::kit::guard::report::CrashReport;
pub use crate::kit::mock;
pub use crate::kit::proxy::Proxy;
pub use crate::kit::proxy::lazy::LazyProxy;
pub use crate::kit::proxy::multicast::MulticastProxy;
pub use crate::kit::proxy::weak::WeakProxy;
pub use crate::object::associated::AssociatedKey;
pub use crate::object::header::Object;
pub use crate::object::id::Id;
pub use crate::object::leak::{Leak, LeakCause};
pub use crate::object::prop::Prop;
pub use crate::object::traits::{ClassType, HasClass, Inherits, Referent, Upcast};
pub use crate::object::weak::Weak;
pub use crate::sync::Token;
pub use crate::types::encoding;
pub use crate::types::selector::Sel;
pub use crate::types::shape::{Param, Passing};
pub use crate::types::signature::Signature;
pub use crate::types::stand_in::StandIn;
pub use crate::types::ty::Type;
#[doc(no_inline)]
pub use crate::{encoding::Encode, mock::Mock};

/// The types by which a [`MethodRef`] spells a signature, for code that is generic over methods.
///
/// `fn greet(&self, other: &str) -> String` is `Instance`, `(Ref<str>,)` and `String`.
pub mod modes {
    pub use crate::expansion::method_ref::Subject;
    pub use crate::expansion::overrides::{Instance, Meta};
    pub use crate::types::abi::Args;
    pub use crate::types::mode::{Mode, Mut, Opt, Own, Ref};
    pub use crate::types::slot::MAX_ARGS;
}

/// What a message to an `async fn` method returns. It retains the receiver.
pub type MethodFuture<T> = std::pin::Pin<Box<dyn Future<Output = T> + Send>>;
