//! Model checks of the runtime's lock-free code.
//!
//! The runtime's own source files are compiled here, over atomics and locks that loom schedules.
//! `weakening` then relaxes their orderings one at a time, to show that the models would notice.

#![cfg(test)]

mod models;
mod shim;
mod weakening;

use shim::stand_ins::{Sel, Type, class, raw, types};
use shim::sync;

#[allow(dead_code, reason = "the models use only what can race")]
#[path = "../../../runtime/src"]
mod runtime {
    #[path = "class/ancestry.rs"]
    pub mod ancestry;
    #[path = "raw/atomic.rs"]
    pub mod atomic;
    #[path = "raw/binding.rs"]
    pub mod binding;
    #[path = "raw/counts.rs"]
    pub mod counts;
    #[path = "class/cache/guard_bits.rs"]
    pub mod guard_bits;
    #[path = "raw/hazard.rs"]
    pub mod hazard;
    #[path = "class/cache/route.rs"]
    pub mod route;
    #[path = "raw/table.rs"]
    pub mod table;
    #[path = "raw/cell.rs"]
    pub mod cell;
}
