//! A proxy implements its trait's supertraits too.

use std::error::Error;
use std::fmt::{self, Debug, Display};

use objrt::prelude::*;
use objrt_tests::repos::{Memory, Named, RepoProxy};
use objrt_tests::support::notes;

use crate::watch;

#[derive(Debug, Clone)]
struct Ann;

impl Named for Ann {
    fn name(&self) -> &str {
        "Ann"
    }
}

#[test]
fn formats_and_errors_are_the_implementors() {
    #[objc_proxy(FaultProxy)]
    trait Fault: Error + Send + Sync + 'static {}
    #[derive(Debug)]
    struct Outer(fmt::Error);
    impl Display for Outer {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.pad("outer")
        }
    }
    impl Error for Outer {
        fn source(&self) -> Option<&(dyn Error + 'static)> {
            Some(&self.0)
        }
    }
    impl Fault for Outer {}

    let fault = FaultProxy::new(Outer(fmt::Error));
    assert_eq!(format!("{fault:>6} {fault:?}"), " outer Outer(Error)");
    assert!(fault.source().unwrap().is::<fmt::Error>());
    assert_eq!(format!("{:?}", RepoProxy::new(Memory::default())), "Memory({})");
    assert!(format!("{:?}", Mock::<RepoProxy>::new().proxy()).starts_with("<RepoProxy: 0x"));
}

#[test]
fn a_listing_can_replace_a_known_supertrait_or_give_a_body() {
    #[objc_proxy(FaultProxy, inherits(
        Error: Debug + Display {},
        Default { fn default() -> Self { Self::new(fmt::Error) } },
    ))]
    trait Fault: Error + Default {
        fn reset(&mut self) {}
    }
    impl Fault for fmt::Error {}

    let mut fault = FaultProxy::default();
    fault.reset();
    assert_eq!(fault.to_string(), fmt::Error.to_string());
}

#[test]
fn the_methods_of_a_listed_supertrait_are_messages_too() {
    #[objc_proxy(GuestProxy, inherits(Named { fn name(&self) -> &str; }))]
    trait Guest: Named + Debug {
        fn greet(&self) -> String {
            format!("I am {}", self.name())
        }
    }
    impl Guest for Ann {}

    let guest = GuestProxy::new(Ann);
    let _watch = watch(&guest);
    assert_eq!((guest.name(), &*guest.greet()), ("Ann", "I am Ann"));
    assert_eq!(notes(), ["name", "greet"]);

    let mock = Mock::<GuestProxy>::new();
    mock.expect(method!(GuestProxy::name)).returns("Bo");
    assert_eq!(mock.proxy().name(), "Bo");
}

#[test]
fn a_supertrait_may_have_associated_types() {
    #[objc_proxy(TapeProxy, inherits(Iterator {
        type Item;
        fn next(&mut self) -> Option<Self::Item>;
    }))]
    trait Tape: Iterator {
        fn rewind(&mut self, to: Self::Item);
    }
    impl Tape for std::ops::Range<u8> {
        fn rewind(&mut self, to: u8) {
            self.start = to;
        }
    }

    let mut tape = TapeProxy::new(2..3);
    tape.rewind(0);
    assert_eq!(Vec::from_iter(tape), [0, 1, 2]);
}

#[test]
fn a_supertrait_with_a_blanket_impl_needs_no_listing() {
    trait CloneBox {
        fn clone_box(&self) -> Box<dyn Shape>;
    }
    impl<T: Shape + Clone + 'static> CloneBox for T {
        fn clone_box(&self) -> Box<dyn Shape> {
            Box::new(self.clone())
        }
    }
    #[objc_proxy(ShapeProxy, inherits(CloneBox))]
    trait Shape: CloneBox {
        fn sides(&self) -> u8 {
            3
        }
    }
    impl Shape for Ann {}

    assert_eq!(ShapeProxy::new(Ann).clone_box().sides(), 3);
}

#[test]
fn a_trait_with_mut_methods_and_clone_clones_the_implementor() {
    #[objc_proxy(CounterProxy)]
    trait Counter: Clone {
        fn bump(&mut self) -> u8;
    }
    impl Counter for u8 {
        fn bump(&mut self) -> u8 {
            *self += 1;
            *self
        }
    }

    let mut counter = CounterProxy::new(0);
    assert_eq!((counter.bump(), counter.clone().bump(), counter.bump()), (1, 2, 2));

    let mock = Mock::<CounterProxy>::new();
    mock.expect(method!(CounterProxy::bump)).returns(9);
    assert_eq!(mock.proxy().clone().bump(), 9);
}
