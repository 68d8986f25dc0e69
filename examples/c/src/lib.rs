//! Classes for `main.c` to use. docs/c-interface.md shows how to build the two.

#![deny(unsafe_code)]

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use objrt::prelude::*;

#[derive(Encode)]
#[repr(C)]
struct Split {
    each: i64,
    left_over: i64,
}

#[objc_class]
#[derive(Default)]
struct Account {
    cents: AtomicI64,
}

#[objc_class]
impl Account {
    /// Adds to the balance, less any fee, and returns the new balance.
    fn deposit(&self, cents: i64) -> i64 {
        let net = cents - self.fee(cents);
        self.cents.fetch_add(net, Relaxed) + net
    }

    fn fee(&self, _cents: i64) -> i64 {
        0
    }

    fn split(&self, ways: i64) -> Split {
        let cents = self.cents.load(Relaxed);
        Split { each: cents / ways, left_over: cents % ways }
    }
}

/// Forwards everything to an account.
#[objc_class]
struct Teller {
    account: Id<Account>,
}

#[objc_class]
impl Teller {
    #[selector("tellerFor:")]
    fn teller_for(account: Id<Account>) -> Id<Teller> {
        Id::new(Self { base: Object::new(), account })
    }

    #[forwarding_target_for_selector]
    fn target(&self, _: Sel) -> Option<Id<Object>> {
        Some(self.account.clone().upcast())
    }
}

/// A linker takes from a static library only what is referred to, so C calls this first.
#[allow(unsafe_code, reason = "naming a symbol counts as unsafe")]
#[unsafe(no_mangle)]
pub extern "C" fn bank_register_classes() {
    Class::register::<Account>();
    Class::register::<Teller>();
}
