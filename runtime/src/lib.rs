//! Classes that can be extended, intercepted and reloaded while the program runs.
//!
//! You call a method as usual, and the compiler checks the call. But any method can also be wrapped
//! by a hook, mocked, replaced, or called by its name, with no change to the code that declares or
//! calls it. The design is Objective-C's, but you need none of that language, and objrt does not talk
//! to Apple's runtime.
//!
//! # Classes and hooks
//!
//! A *class* is a struct and its methods, under [`#[objc_class]`](objc_class). It can extend another
//! class. [`Id::new`] turns a value into an *object*, which is shared as if by an `Arc`, so methods
//! take `&self`. A [`Hook`] runs around a method until its [`Token`] drops.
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
//!
//! let shout = Hook::after(method!(Person::greet), |_this, text| *text = text.to_uppercase());
//! let token = shout.install()?;
//! assert_eq!(person.greet("Ann"), "HELLO ANN!");
//! drop(token);
//!
//! // The same call, with its name and types checked at run time.
//! assert_eq!(msg_send![person, greet: "Ann" => String], "hello Ann!");
//! # Ok::<(), ClassError>(())
//! ```
//!
//! These pages use a few more of Objective-C's words:
//!
//! | Word | Meaning |
//! |---|---|
//! | message, send | A method call. The object that it goes to is its *receiver*. |
//! | selector | A method's name at run time, with a colon for each argument: `greet:`. See [`Sel`]. |
//! | protocol | A trait whose methods are messages. |
//! | category | A block that adds methods to an existing class, from any crate. |
//! | property | A field with a getter and a setter, which can be observed. |
//! | resolver | A fn that can add a method when a message finds none. |
//! | forwarder | A fn that gets each message that still has no method, as an [`Invocation`]. |
//!
//! # Traits that you already have
//!
//! [`#[objc_proxy]`](objc_proxy) gives an ordinary trait a *proxy*, which implements the trait around
//! any implementor and makes each call a message. Hooks then work on it, and so does a [`Mock`].
//!
//! ```
//! use std::io::{ErrorKind, Result, Write};
//!
//! use objrt::prelude::*;
//!
//! #[objc_proxy(WriteProxy, remote = Write)] // `remote` is for another crate's trait
//! trait WriteMethods {
//!     fn write(&mut self, bytes: &[u8]) -> Result<usize>;
//!     fn flush(&mut self) -> Result<()>;
//! }
//!
//! let mut file = WriteProxy::new(Vec::new());
//! let full = Hook::instead(method!(WriteProxy::write), |_, _| Err(ErrorKind::StorageFull.into()));
//! let _token = full.on(&file).install().unwrap();
//! assert!(file.write_all(b"report").is_err());
//! ```
//!
//! # Async
//!
//! An `async fn` is a method like any other, on any executor. Its hook returns a future, so it can
//! wait, time out or retry. [`Invocation::continue_async`] does that for many methods at once.
//!
//! ```
//! # use objrt::prelude::*;
//! # use std::task::{Context, Poll::Ready, Waker};
//! # fn block_on<T>(mut future: impl Future<Output = T> + Unpin) -> T {
//! #     let poll = std::pin::Pin::new(&mut future).poll(&mut Context::from_waker(Waker::noop()));
//! #     if let Ready(output) = poll { output } else { unreachable!() }
//! # }
//! #[objc_protocol]
//! trait Gateway {
//!     async fn charge(&self, card: &str) -> Option<u32>;
//! }
//!
//! let (gateway, charge) = (Mock::<dyn Gateway>::new(), method!(<dyn Gateway>::charge));
//! gateway.expect(charge).times(1).resolves(None);
//! gateway.expect(charge).times(1).resolves(Some(7));
//!
//! let retry = Hook::new(charge, |_this, args, next| {
//!     Box::pin(async move {
//!         match next.call(args).await {
//!             None => next.call(args).await,
//!             receipt => receipt,
//!         }
//!     })
//! });
//! let _token = retry.on(&gateway).install().unwrap();
//! assert_eq!(block_on(gateway.charge("visa")), Some(7));
//! ```
//!
//! # Saving objects
//!
//! With the feature `serde`, a class can derive `Serialize` and `Deserialize`. An [`Id`] is saved with
//! its class's name, and comes back as that class.
//!
//! ```
//! # use objrt::prelude::*;
//! # #[cfg(feature = "serde")] {
//! #[objc_class]
//! #[derive(Default, serde::Serialize, serde::Deserialize)]
//! struct Button {
//!     size: u32,
//! }
//!
//! let object: Id<Object> = serde_json::from_str(r#"{"Button": {"size": 20}}"#).unwrap();
//! assert_eq!(object.downcast_ref::<Button>().unwrap().size, 20);
//! # }
//! ```
//!
//! # Plugins
//!
//! With the feature `plugins`, a program can load a library of classes, and reload it while their
//! objects live. That is `unsafe`, and the crates need a set-up that `Plugin` describes.
//!
//! ```no_run
//! # use objrt::prelude::*;
//! # #[cfg(feature = "plugins")] {
//! let mut plugin = unsafe { Plugin::load("target/debug/libgreeters.so")? };
//! let greeter = plugin.classes()[0].instantiate([])?;
//! unsafe { plugin.reload()? };
//! println!("{}", msg_send![greeter, greet => String]); // the same object, and the new method
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Where to look
//!
//! | To | Start at |
//! |---|---|
//! | declare classes | [`objc_class`], [`objc_category`], [`objc_protocol`], [`Prop`] |
//! | hold objects | [`Id`], [`Weak`], [`Object`], [`AssociatedKey`] |
//! | intercept calls | [`Hook`], [`Pointcut`], [`Scope`], [`PropertyRef::observe`] |
//! | test, or contain failures | [`Mock`], [`CrashGuard`] |
//! | send and forward messages | [`msg_send!`], [`try_msg_send!`], [`Invocation`], [`SendError`] |
//! | change classes at run time | [`Class`], [`ClassBuilder`], [`imp!`] |
//! | call by name | [`Object::perform`], [`Value`], [`Object::value_for_key_path`], [`Bridge`] |
//! | see what happens | [`Object::explain`], [`Class::dump`], [`MessageLog`] |
//!
//! | Feature | Adds |
//! |---|---|
//! | `serde` | serde for classes, [`Id`] and [`Value`]; calls with JSON, by `#[export]` and `perform_json` |
//! | `plugins` | `Plugin` and `plugin!` |
//! | `c-api` | calls from C, through `objrt.h` |
//! | `tracing` | the message log as `tracing` events |
//! | `inventory` | registration of classes by the `inventory` crate in place of `linkme` |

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
pub use crate::class::protocol::{Protocol, ProtocolMethod};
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
    AsyncInvocation, AsyncNext, Awaited, BoxFuture, ClassType, Id, Imp, LocalBoxFuture,
    MethodFuture, Next, Object, Type, Weak,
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
pub use crate::support::method_ref::{MethodRef, PropertyRef};
pub use crate::sync::Token;
pub use crate::types::encoding;
pub use crate::types::limits;
pub use crate::types::selector::Sel;
pub use crate::types::signature::Signature;
pub use crate::types::stand_in::StandIn;

// These paths are public too, and are only kept off the front page.
#[doc(hidden)]
pub use crate::bounds::{Adopts, Inherits, ProtocolType, ProxyType, Referent, Upcast};
#[doc(hidden)]
pub use crate::{class::protocol::Conformer, modes::Continuation};

/// The traits that the attributes implement, for code that is generic over classes or protocols.
///
/// Each can also be named at the crate's root, as in `objrt::Referent`.
pub mod bounds {
    pub use crate::raw::{Inherits, ProtocolType, Referent, Upcast};
    pub use crate::support::adopts::Adopts;
    pub use crate::support::proxied::ProxyType;
}

/// The types by which a [`MethodRef`] spells a signature, for code that is generic over methods.
///
/// `fn greet(&self, other: &str) -> String` is `Instance`, `(Ref<str>,)` and `String`. A
/// signature with lifetimes has a [`Borrowing`](modes::Borrowing) in place of that tuple, and
/// [`MethodTypes`](modes::MethodTypes) is the bound that accepts both.
pub mod modes {
    pub use crate::hook::typed::{Around, Instead, LocalAround, TryAround};
    pub use crate::raw::{
        Args, Arguments, Borrowing, Continuation, MAX_ARGS, MethodTypes, Mode, Mut, Opt, Output,
        Own, Ref,
    };
    #[doc(hidden)]
    pub use crate::raw::{Lent, Parameters, Retaining};
    pub use crate::support::futures::AwaitedOutput;
    #[doc(hidden)]
    pub use crate::support::futures::{AsyncResult, Resolves};
    pub use crate::support::method_ref::Subject;
    pub use crate::support::overrides::{Async, Instance, Meta};
}
