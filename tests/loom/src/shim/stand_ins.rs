//! The least that lets `route.rs` and `value_cell.rs` compile without the rest of the runtime.

use std::sync::Arc;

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

/// A type about which nothing is known.
pub struct Type;

impl Type {
    #[allow(clippy::extra_unused_type_parameters, reason = "as the real one is called")]
    pub fn of<T>() -> Self {
        Self
    }

    pub fn facts(self) -> Self {
        self
    }

    pub fn is_copy(&self) -> bool {
        false
    }

    pub fn is_object_pointer(&self) -> bool {
        false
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
