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
pub(crate) use self::cast::{Form, ObjectType};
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
mod facts;
pub(crate) mod fence;
mod frame;
mod hazard;
pub(crate) mod imp;
pub(crate) mod passage;
pub(crate) mod probe;
mod reply;
mod slots;
mod ty;
mod value;

pub use self::abi::{Args, Code, Mode, Mut, Opt, Own, Ref};
pub(crate) use self::abi::{ErasedCall, Invariant, ShapeOf};
pub(crate) use self::facts::{Absence, Facts};
pub use self::facts::{Probe, Unimplemented};
pub use self::frame::Invocation;
pub(crate) use self::frame::{Message, Sender};
pub(crate) use self::hazard::{HazardCell, Protected, Retired};
pub use self::imp::*;
pub use self::passage::*;
pub use self::probe::*;
pub(crate) use self::reply::{Reply, Wanted};
pub use self::slots::MAX_ARGS;
pub(crate) use self::slots::{Arena, Converter, Slot, SlotState, Slots};
pub use self::ty::Type;
pub(crate) use self::value::{AnyRef, AnyValue, Raw, Storage, SyncValue, move_value};
