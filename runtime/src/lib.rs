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
//! | hook or mock an existing trait | [`objc_proxy`] |
//! | hold objects | [`Id`], [`Weak`], [`Object`], [`AssociatedKey`] |
//! | send and forward | [`msg_send!`], [`try_msg_send!`], [`Invocation`], [`SendError`] |
//! | change classes | [`Class`], [`ClassBuilder`], [`imp!`] |
//! | intercept | [`Hook`], [`Pointcut`], [`Scope`], [`CrashGuard`], [`Mock`], [`PropertyRef::observe`] |
//! | call by name | [`Object::perform`], [`Value`], [`Object::value_for_key_path`], [`Bridge`] |
//! | see what happens | [`Object::explain`], [`Class::dump`], [`MessageLog`] |
//!
//! | Feature | Adds |
//! |---|---|
//! | `serde` | `#[export]` and `perform_json`; serde for classes, [`Id`] and [`Value`] |
//! | `c-api` | `objrt_msgSend` and the rest of `objrt.h` |
//! | `plugins` | `Plugin`, which loads and reloads libraries of classes, and `plugin!` |
//! | `tracing` | the message log as `tracing` events |
//! | `inventory` | registration by `inventory` in place of `linkme` |

#![deny(unsafe_code)]

// The runtime declares its own classes with its own macros.
extern crate self as objrt;

// In the order of the layers, which is also the order of a type's methods in rustdoc.
mod raw;
#[forbid(unsafe_code)]
mod sync;
#[forbid(unsafe_code)]
mod types;
#[forbid(unsafe_code)]
mod object;
#[forbid(unsafe_code)]
mod class;
#[forbid(unsafe_code)]
mod send;
#[forbid(unsafe_code)]
mod support;
#[forbid(unsafe_code)]
mod root;
#[forbid(unsafe_code)]
mod hook;
#[forbid(unsafe_code)]
mod reflect;
#[cfg(feature = "serde")]
#[forbid(unsafe_code)]
mod saved;
#[forbid(unsafe_code)]
mod by_name;
#[forbid(unsafe_code)]
mod kit;
#[cfg(feature = "plugins")]
mod plugin;
#[cfg(feature = "c-api")]
mod ffi;

#[forbid(unsafe_code)]
mod built_in;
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
#[doc = include_str!("attributes/objc_proxy.md")]
pub use objrt_macros::objc_proxy;

pub use crate::by_name::boxed::{NumberObject, StringObject};
pub use crate::by_name::bridge::Bridge;
#[cfg(feature = "serde")]
pub use crate::by_name::json::export::Export;
pub use crate::by_name::stored::StoredInvocation;
pub use crate::by_name::unpack::Unpacked;
pub use crate::by_name::value::{Value, ValueError};
pub use crate::class::builder::ClassBuilder;
pub use crate::class::error::ClassError;
pub use crate::class::handle::Class;
pub use crate::class::hooks::interceptor::InstalledHook;
pub use crate::class::hooks::pointcut::Pointcut;
pub use crate::class::hooks::scope::Scope;
pub use crate::class::members::{Field, Property};
pub use crate::class::method::Method;
pub use crate::class::protocol::{Conformer, Protocol, ProtocolMethod};
pub use crate::class::register::Extension;
#[doc(no_inline)]
pub use crate::encoding::Encode;
pub use crate::hook::builder::Hook;
pub use crate::kit::guard::CrashGuard;
pub use crate::kit::guard::report::CrashReport;
pub use crate::kit::mock;
pub use crate::kit::proxy::Proxy;
pub use crate::kit::proxy::lazy::LazyProxy;
pub use crate::kit::proxy::multicast::MulticastProxy;
pub use crate::kit::proxy::weak::WeakProxy;
#[doc(no_inline)]
pub use crate::mock::Mock;
pub use crate::object::associated::AssociatedKey;
pub use crate::object::leak::{Leak, LeakCause};
pub use crate::object::prop::Prop;
pub use crate::object::traits::HasClass;
#[cfg(feature = "plugins")]
pub use crate::plugin::{Plugin, PluginError, PluginWatcher};
pub use crate::raw::shape::{Param, Passing};
pub use crate::raw::{
    AsyncInvocation, AsyncNext, Awaited, BoxFuture, ClassType, Continuation, Id, Imp, Inherits,
    LocalBoxFuture, MethodFuture, Next, Object, ProtocolType, Referent, Type, Upcast, Weak,
};
pub use crate::reflect::category::{Category, CategoryConflict};
pub use crate::reflect::explain::Explanation;
pub use crate::send::call_error::{CallError, Withheld};
pub use crate::send::describe::Undescribed;
pub use crate::send::error::{BorrowError, Hop, SendError};
pub use crate::send::invocation::Invocation;
pub use crate::send::log::{MessageEvent, MessageLog, Step};
pub use crate::send::receiver::Receiver;
pub use crate::send::rescue::on_failed_send;
pub use crate::support::adopts::Adopts;
pub use crate::support::method_ref::{MethodRef, PropertyRef};
pub use crate::support::proxied::ProxyType;
pub use crate::sync::Token;
pub use crate::types::encoding;
pub use crate::types::limits;
pub use crate::types::selector::Sel;
pub use crate::types::signature::Signature;
pub use crate::types::stand_in::StandIn;

/// The types by which a [`MethodRef`] spells a signature, for code that is generic over methods.
///
/// `fn greet(&self, other: &str) -> String` is `Instance`, `(Ref<str>,)` and `String`. A
/// signature with lifetimes has a [`Borrowing`](modes::Borrowing) in place of that tuple, and
/// [`MethodTypes`](modes::MethodTypes) is the bound that takes in both.
pub mod modes {
    pub use crate::hook::typed::{Around, Instead, LocalAround, TryAround};
    pub use crate::raw::{
        Args, Arguments, Borrowing, Lent, MAX_ARGS, MethodTypes, Mode, Mut, Opt, Output, Own,
        Parameters, Ref, Retaining,
    };
    pub use crate::support::futures::{AsyncResult, AwaitedOutput, Resolves};
    pub use crate::support::method_ref::Subject;
    pub use crate::support::overrides::{Async, Instance, Meta};
}
