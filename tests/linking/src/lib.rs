//! A library whose classes are mostly private, each kind of declaration in a module of its own so
//! that the compiler can put them in separate object files.

#![forbid(unsafe_code)]

use objrt::prelude::*;

pub use self::keeper::Keeper;

/// Registers all that the linker may have dropped.
pub fn register() {
    Class::register::<otter::Otter>();
    Protocol::register::<dyn tame::Tame>();
    swimming::SWIMMER.register();
    training::Training.register();
}

mod keeper {
    use objrt::prelude::*;

    /// The one class that users name.
    #[objc_class]
    #[derive(Debug, Default)]
    pub struct Keeper;

    #[objc_class]
    impl Keeper {
        /// What it says.
        pub fn shout(&self) -> String {
            "hello".into()
        }
    }
}

mod otter {
    use std::sync::atomic::{AtomicU32, Ordering};

    use objrt::prelude::*;

    pub static LOADS: AtomicU32 = AtomicU32::new(0);

    #[objc_class]
    #[derive(Default)]
    pub struct Otter;

    #[objc_class]
    impl Otter {
        fn loads() -> u32 {
            LOADS.load(Ordering::Relaxed)
        }

        #[load]
        fn load() {
            LOADS.fetch_add(1, Ordering::Relaxed);
        }
    }
}

mod tame {
    #[objrt::objc_protocol]
    pub trait Tame {}
}

mod swimming {
    use objrt::prelude::*;

    #[objc_protocol]
    trait Swimmer {
        fn depth(&self) -> u32;
    }

    #[objc_class(handle = pub SWIMMER)]
    impl Swimmer for crate::otter::Otter {
        fn depth(&self) -> u32 {
            18
        }
    }
}

mod training {
    use std::sync::atomic::Ordering;

    use objrt::prelude::*;

    #[objc_category(pub Training)]
    impl crate::Keeper {
        fn shout(&self) -> String {
            "sit".into()
        }

        fn whistle(&self) {}

        #[load]
        fn load() {
            crate::otter::LOADS.fetch_add(1, Ordering::Relaxed);
        }
    }
}
