//! All the `unsafe` code outside `ffi`, behind functions that safe code cannot misuse.

#![allow(unsafe_code, unused_imports)]

pub(crate) mod abi;
pub(crate) mod allocation;
pub(crate) mod any_ref;
pub(crate) mod any_value;
pub(crate) mod atomic_ref;
pub(crate) mod bind;
pub(crate) mod block;
pub(crate) mod cast;
pub(crate) mod class_data;
pub(crate) mod descriptor;
mod facts;
pub(crate) mod frame;
pub(crate) mod header;
pub(crate) mod id;
pub(crate) mod imp;
pub(crate) mod journal;
pub(crate) mod mode;
pub(crate) mod owned;
pub(crate) mod passage;
pub(crate) mod permanent;
pub(crate) mod probe;
pub(crate) mod reply;
pub(crate) mod slot;
pub(crate) mod slots;
pub(crate) mod supers;
pub(crate) mod table;
pub(crate) mod traits;
mod ty;
pub(crate) mod typed;
pub(crate) mod value_cell;
pub(crate) mod weak;

pub use self::abi::*;

pub use self::any_ref::*;
pub use self::any_value::*;
pub use self::atomic_ref::*;

pub use self::block::*;
pub use self::cast::*;
pub use self::class_data::*;
pub use self::descriptor::*;
pub(crate) use self::facts::{Absence, Facts};
pub use self::facts::{Probe, Unimplemented};
pub use self::frame::*;
pub use self::header::*;
pub use self::id::*;
pub use self::imp::*;
pub use self::journal::*;
pub use self::mode::*;
pub use self::owned::*;
pub use self::passage::*;
pub use self::permanent::*;
pub use self::probe::*;
pub use self::reply::*;
pub use self::slot::*;
pub use self::slots::*;
pub use self::supers::*;
pub use self::table::*;
pub use self::traits::*;
pub use self::ty::Type;
pub use self::typed::*;
pub use self::value_cell::*;
pub use self::weak::*;
