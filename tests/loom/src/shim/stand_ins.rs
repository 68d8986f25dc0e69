//! The least that lets `route.rs` and `cell.rs` compile without the rest of the runtime.

use std::sync::{Arc, OnceLock};

use super::sync::{Mutex, lock};

pub mod class {
    pub mod hooks {
        pub mod chain {
            pub type Chain = crate::models::Payload;
        }
    }
}

pub mod raw {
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

/// What `arc-swap` promises: each operation is atomic, and publishes the value.
pub struct ArcSwapOption<T>(Mutex<Option<Arc<T>>>);

impl<T> ArcSwapOption<T> {
    pub fn empty() -> Self {
        Self(Mutex::new(None))
    }

    pub fn load_full(&self) -> Option<Arc<T>> {
        lock(&self.0).clone()
    }

    pub fn store(&self, new: Option<Arc<T>>) {
        self.swap(new);
    }

    pub fn swap(&self, new: Option<Arc<T>>) -> Option<Arc<T>> {
        std::mem::replace(&mut lock(&self.0), new)
    }
}
