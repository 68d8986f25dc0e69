//! The least that lets the lock-free files compile without the rest of the runtime.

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

    pub(crate) struct ClassData {
        pub ancestors: crate::runtime::ancestry::Ancestors,
    }
}

/// A selector, or none before its site is bound.
pub type Sel = Option<&'static crate::models::Payload>;

pub mod types {
    pub mod selector {
        use crate::Sel;
        use crate::models::Payload;
        use crate::sync::AtomicRef;

        pub struct AtomicSel(AtomicRef<Payload>);

        impl AtomicSel {
            pub const fn new() -> Self {
                Self(AtomicRef::new(None))
            }

            pub fn get(&self) -> Sel {
                self.0.get()
            }

            pub fn set(&self, selector: Sel) {
                self.0.set(selector);
            }
        }
    }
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
