//! The guard bits and the code cache together, used as a send and a mutation use them.

use loom::sync::atomic::{AtomicBool, Ordering};

use super::{Payload, race};
use crate::runtime::guard_bits::{Bits, GuardBit, GuardBits};
use crate::runtime::table::{Table, TableKey, TableKeys};
use crate::shim::check;
use crate::sync::{Mutex, lock};

const BIT: GuardBit = 70;
const DECLARED: u32 = 1;

struct Class {
    guard: GuardBits,
    code: Table<&'static Payload>,
    key: TableKey,
    /// What `+initialize` writes, and the declared body reads.
    setting: &'static Payload,
    method: Mutex<&'static Payload>,
    has_changed: AtomicBool,
}

impl Class {
    fn new() -> Self {
        let setting = Payload::permanent(0);
        Self {
            guard: GuardBits::all_set(),
            code: Table::new(),
            key: TableKeys::new().next(),
            setting,
            method: Mutex::new(setting),
            has_changed: AtomicBool::new(false),
        }
    }

    fn initialize(&self) {
        self.setting.write(DECLARED);
        let _state = lock(&self.method);
        self.guard.publish(Bits::default());
    }

    fn send(&self) -> u32 {
        if self.guard.is_clear(BIT) {
            return self.setting.read();
        }
        let look_up = || {
            let method = lock(&self.method);
            self.code.set(self.key, *method);
            *method
        };
        self.code.get(self.key).unwrap_or_else(look_up).read()
    }

    fn replace(&self, imp: &'static Payload) {
        let mut method = lock(&self.method);
        *method = imp;
        self.code.clear(self.key);
        let is_shadowed = !std::ptr::eq(imp, self.setting);
        self.guard.publish(Bits::default().with(is_shadowed.then_some(BIT)));
    }

    /// Replaces the method, says so, and fills the cache again.
    fn change_to(&self, imp: &'static Payload) {
        self.replace(imp);
        self.has_changed.store(true, Ordering::Release);
        assert_eq!(self.send(), imp.read());
    }

    fn send_knowingly(&self) -> (bool, u32) {
        (self.has_changed.load(Ordering::Acquire), self.send())
    }
}

fn initialized() -> Class {
    let class = Class::new();
    class.initialize();
    class
}

#[test]
fn a_direct_call_sees_what_initialize_did() {
    check(|| {
        let call = |class: &Class| class.guard.is_clear(BIT).then(|| class.setting.read());
        let (_, (), seen) = race(Class::new(), Class::initialize, call);
        assert!(matches!(seen, None | Some(DECLARED)));
    });
}

#[test]
fn no_call_is_direct_once_a_replacement_has_returned() {
    check(|| {
        let change = |class: &Class| class.change_to(Payload::permanent(2));
        let (_, (), seen) = race(initialized(), change, Class::send_knowingly);
        assert!(matches!(seen, (_, 2) | (false, DECLARED)));
    });
}

#[test]
fn a_fill_that_races_a_replacement_leaves_nothing_stale() {
    check(|| {
        let class = initialized();
        class.replace(Payload::permanent(2));
        let change = |class: &Class| class.change_to(Payload::permanent(3));
        let (class, (), seen) = race(class, change, Class::send_knowingly);
        assert!(matches!(seen, (_, 3) | (false, 2)));
        assert_eq!(class.send(), 3);
    });
}

#[test]
fn a_call_that_is_direct_again_sees_what_came_before_the_restoration() {
    check(|| {
        let class = initialized();
        class.replace(Payload::permanent(2));
        let restore = |class: &Class| {
            class.setting.write(4);
            class.change_to(class.setting);
        };
        let (_, (), seen) = race(class, restore, Class::send_knowingly);
        assert!(matches!(seen, (_, 4) | (false, 2)));
    });
}
