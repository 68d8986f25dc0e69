//! The least that lets `route.rs` and `cell.rs` compile without the rest of the runtime.

use std::sync::OnceLock;

pub mod class {
    pub mod hooks {
        pub mod chain {
            pub type Chain = crate::models::Payload;
        }
    }
}

pub mod raw {
    pub(crate) use crate::runtime::hazard::{HazardCell, Retired};

    pub type Function = crate::models::Payload;
}

pub mod cast {
    #[derive(PartialEq)]
    pub enum Form {
        Bare,
    }
}

/// A type about which nothing is known.
#[derive(Default)]
pub struct Type {
    pub copy: OnceLock<()>,
    pub object: OnceLock<ObjectType>,
}

pub struct ObjectType {
    pub form: cast::Form,
}

impl Type {
    #[allow(clippy::extra_unused_type_parameters, reason = "as the real one is called")]
    pub fn of<T>() -> Self {
        Self::default()
    }

    pub fn facts(self) -> Self {
        self
    }
}
