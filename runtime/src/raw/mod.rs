//! All the `unsafe` code outside `ffi`, behind functions that safe code cannot misuse.

#![allow(unsafe_code, unused_imports)]

mod atomic;
mod table;
mod cell;
mod counts;
mod heap;
mod id;
mod traits;
mod implement;
mod cast;
mod class;
mod method;
mod encode;
mod link;

pub(crate) use self::atomic::{AtomicRef, FilledRef, Permanent};
pub use self::cast::Kind;
pub(crate) use self::cast::{Form, ObjectType, learn_pointers};
pub(crate) use self::cell::{AnyCell, Held, ValueCell};
pub(crate) use self::class::BLANK;
pub use self::class::{ClassData, ClassDescriptor, ClassRef, ClassSpec, Root};
pub use self::encode::{Member, Proof};
pub use self::heap::Object;
pub(crate) use self::heap::{UNPLACED, run_due_deallocs};
pub use self::id::{Id, Weak};
pub use self::implement::{Checked, ThreadSafe, require};
pub use self::link::{LinkedClass, LinkedExtension, LinkedLoad, LinkedProtocol, collector};
pub use self::method::{MethodDescriptor, Sites, This, super_of};
pub(crate) use self::table::{AtomicKey, Table, TableKey, TableKeys, Word};
pub(crate) use self::traits::OBJECT;
pub use self::traits::{
    AnyConformer, ClassType, Inherits, ProtocolType, Referent, Shares, Upcast, as_object,
};

pub(crate) mod abi;
pub(crate) mod any_ref;
pub(crate) mod any_value;
pub(crate) mod bind;
pub(crate) mod convert;
pub(crate) mod facts;
pub(crate) mod fence;
pub(crate) mod frame;
mod hazard;
pub(crate) mod imp;
pub(crate) mod journal;
pub(crate) mod mode;
pub(crate) mod owned;
pub(crate) mod passage;
pub(crate) mod probe;
pub(crate) mod reply;
pub(crate) mod slot;
pub(crate) mod slots;
pub(crate) mod stand_in;
pub(crate) mod ty;
pub(crate) mod typed;

pub use self::abi::*;

pub use self::any_ref::*;
pub use self::any_value::*;

pub use self::convert::*;
pub use self::facts::*;
pub use self::frame::*;
pub(crate) use self::hazard::{HazardCell, Protected, Retired};
pub use self::imp::*;
pub use self::journal::*;
pub use self::mode::*;
pub use self::owned::*;
pub use self::passage::*;
pub use self::probe::*;
pub use self::reply::*;
pub use self::slot::*;
pub use self::slots::*;
pub use self::stand_in::*;
pub use self::ty::*;
pub use self::typed::*;
