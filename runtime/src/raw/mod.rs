//! All the `unsafe` code outside `ffi` and `plugin`, behind private fields and safe functions, with the safe code
//! that decides what it may do. `docs/safety.md` lists the little that it trusts outside.

#![allow(unsafe_code)]

// Sharing between threads.
mod atomic;
mod cell;
mod confined;
pub(crate) mod fence;
mod hazard;
mod interner;
mod table;
mod thread;

// Objects and classes.
mod cast;
mod class;
mod counts;
mod heap;
mod id;
mod own;
mod versions;

// What the macros say about users' types.
mod encode;
mod generic;
#[cfg(feature = "plugins")]
mod image;
mod implement;
mod link;
mod method;
mod traits;

// Values whose types are erased.
pub(crate) mod container;
mod facts;
mod future;
mod ty;
mod value;

// Calling typed code.
mod abi;
mod binding;
mod entry;
mod function;
mod lifetimes;
mod next;
pub(crate) mod scalars;
pub(crate) mod shape;
mod site;
mod typed_send;

// Invocations.
mod exclusive;
mod frame;
mod reply;
mod slots;

pub use self::abi::{Args, Code, Mode, Mut, Opt, Own, Ref};
pub(crate) use self::abi::{ErasedCall, Invariant, ShapeOf, for_each_arity};
pub(crate) use self::atomic::{AtomicRef, FilledRef, Permanent};
pub use self::cast::Kind;
pub(crate) use self::cast::{Form, ObjectType};
pub(crate) use self::cell::{AnyCell, Exchange, ValueCell};
pub(crate) use self::class::BLANK;
pub use self::class::{ClassData, ClassDescriptor, ClassRef, ClassSpec, Root};
pub(crate) use self::confined::Confined;
pub use self::encode::{Member, Proof};
pub use self::facts::asynchronous::{OutputOf, learn_outlasting, outlasts};
#[cfg(feature = "serde")]
pub(crate) use self::facts::data::with_erased;
pub(crate) use self::facts::{Absence, Facts, Unlisted, learn_error};
pub use self::facts::{FamilyProbe, Probe, Unimplemented};
pub use self::frame::Invocation;
pub use self::frame::suspend::{AsyncInvocation, Awaited};
pub(crate) use self::frame::{Message, Sender};
pub(crate) use self::function::{Closure, Function, ImpKind, InvocationFn};
pub use self::function::{Imp, closure_imp};
#[cfg(feature = "serde")]
pub(crate) use self::future::poll_watching;
pub use self::future::{BoxFuture, BoxedFuture, LocalBoxFuture, MethodFuture};
pub use self::generic::GenericClass;
pub(crate) use self::generic::{PerType, Place};
pub(crate) use self::hazard::{HazardCell, Protected, Retired};
pub use self::heap::Object;
pub(crate) use self::heap::{UNPLACED, run_due_deallocs};
pub use self::id::{Id, Weak};
#[cfg(feature = "plugins")]
pub(crate) use self::image::Sections;
pub use self::implement::{Checked, require, thread_safe};
pub(crate) use self::interner::Interner;
pub use self::lifetimes::{
    Arguments, Body, Borrowing, Canonical, Family, Fn1, Fn2, Fn3, Lent, Lifetimes, Many,
    MethodTypes, One, Outlives, Output, OutputAt, Parameter, Parameters, Retaining, ValueAt,
};
pub use self::link::{LinkedClass, LinkedExtension, LinkedLoad, LinkedProtocol, collector};
pub use self::method::{Inherited, MethodDescriptor, Side, Sites, SitesOf, This, super_of};
pub use self::next::{AsyncNext, Continuation, Detached, Link, LinkFrom, Next, OnStack};
pub use self::own::{OwnCode, View};
pub(crate) use self::reply::{Reply, Wanted};
use self::site::CodeCache;
#[cfg(feature = "c-api")]
pub(crate) use self::site::ShapeFn;
pub(crate) use self::site::{CacheProbe, Key, KeyOf, SiteOf};
pub use self::site::{Site, TypedSite};
pub use self::slots::MAX_ARGS;
pub(crate) use self::slots::{Arena, Converter, Slot, SlotState, Slots, Values};
pub(crate) use self::table::{AtomicKey, Table, TableKey, TableKeys, Word};
pub(crate) use self::thread::ThreadId;
pub(crate) use self::traits::OBJECT;
pub use self::traits::{
    AnyConformer, ClassType, Inherits, ProtocolType, Referent, Shares, Upcast, as_conformer,
    as_object,
};
pub use self::ty::Type;
pub(crate) use self::typed_send::{Linking, TypedHook, TypedSend};
pub(crate) use self::value::{AnyRef, AnyValue, Raw, Storage, SyncValue, move_value};
pub(crate) use self::versions::{Revision, Versions};
#[cfg(feature = "plugins")]
pub use self::{image::mention_class, link::LinkedOutline};
