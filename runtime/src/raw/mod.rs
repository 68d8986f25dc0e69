//! All the `unsafe` code outside `ffi`, behind functions that safe code cannot misuse.

#![allow(unsafe_code, unused_imports)]

pub(crate) mod abi;
pub(crate) mod allocation;
pub(crate) mod atomic_ref;
pub(crate) mod block;
pub(crate) mod cast;
pub(crate) mod class_data;
pub(crate) mod convert;
pub(crate) mod descriptor;
pub(crate) mod facts;
mod frame;
pub(crate) mod header;
pub(crate) mod id;
pub(crate) mod imp;
pub(crate) mod passage;
pub(crate) mod permanent;
pub(crate) mod probe;
mod reply;
mod slots;
pub(crate) mod stand_in;
pub(crate) mod supers;
pub(crate) mod table;
pub(crate) mod traits;
pub(crate) mod ty;
mod value;
pub(crate) mod value_cell;
pub(crate) mod weak;

pub use self::abi::{Args, Code, Mode, Mut, Opt, Own, Ref};
pub(crate) use self::abi::{ErasedCall, Invariant, ShapeOf};

pub use self::atomic_ref::*;

pub use self::block::*;
pub use self::cast::*;
pub use self::class_data::*;
pub use self::convert::*;
pub use self::descriptor::*;
pub use self::facts::*;
pub use self::frame::Invocation;
pub(crate) use self::frame::{Message, Sender};
pub use self::header::*;
pub use self::id::*;
pub use self::imp::*;
pub use self::passage::*;
pub use self::permanent::*;
pub use self::probe::*;
pub(crate) use self::reply::{Reply, Wanted};
pub use self::slots::MAX_ARGS;
pub(crate) use self::slots::{Arena, Converter, Slot, SlotState, Slots};
pub use self::stand_in::*;
pub use self::supers::*;
pub use self::table::*;
pub use self::traits::*;
pub use self::ty::*;
pub(crate) use self::value::{AnyRef, AnyValue, Raw, Storage, SyncValue, move_value};
pub use self::value_cell::*;
pub use self::weak::*;
