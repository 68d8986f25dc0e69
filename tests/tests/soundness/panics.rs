//! Panics in `Clone`, `Default` and `Drop`, while the runtime holds values whose types it erased.

use std::sync::atomic::{AtomicBool, Ordering};

use objrt::prelude::*;
use objrt_tests::support::{Drops, Tracked, panic_message};

use super::{assert_refused, forwarder};

#[derive(Debug)]
struct Uncloneable(#[expect(dead_code, reason = "it is held to be dropped")] Tracked);

impl Clone for Uncloneable {
    fn clone(&self) -> Self {
        panic!("clone");
    }
}

impl Default for Uncloneable {
    fn default() -> Self {
        panic!("default");
    }
}

/// Panics as it drops, if it is armed.
struct Bomb {
    is_armed: bool,
    _tracked: Tracked,
}

impl Drop for Bomb {
    fn drop(&mut self) {
        assert!(!self.is_armed, "drop");
    }
}

#[objc_class]
#[derive(Default)]
struct Vault;

#[objc_class]
impl Vault {
    fn keep(&self, _first: Tracked, _second: Uncloneable) {}
}

#[test]
fn a_clone_that_panics_drops_the_clones_before_it_and_keeps_the_originals() {
    let (drops, vault) = (Drops::default(), Id::new(Vault::default()));
    let seen = drops.clone();
    let proxy = forwarder(move |invocation| {
        assert_eq!(panic_message(|| invocation.invoke_with_target_cloned(&vault)), "clone");
        assert_eq!(panic_message(|| invocation.to_stored()), "clone");
        assert_eq!(seen.count(), 2);
        invocation.invoke_with_target(&vault)
    });
    msg_send![proxy, keep: drops.track(), second: Uncloneable(drops.track())];
    assert_eq!(drops.count(), 4);
}

#[test]
fn a_default_that_panics_leaves_no_result() {
    let drops = Drops::default();
    let made = drops.clone();
    let proxy = forwarder(move |invocation| {
        invocation.set_result(Uncloneable(made.track()))?;
        assert_eq!(panic_message(|| invocation.set_default_result()), "default");
        Ok(())
    });
    assert_refused!(try_msg_send![proxy, give => Uncloneable], NoResult);
    assert_eq!(drops.count(), 1);
}

#[test]
fn an_invocation_is_whole_after_a_replaced_value_panics_as_it_drops() {
    let drops = Drops::default();
    let made = drops.clone();
    let bomb = move |is_armed| Bomb { is_armed, _tracked: made.track() };
    let first = bomb(true);
    let proxy = forwarder(move |invocation| {
        assert_eq!(panic_message(|| invocation.set_arg(0, bomb(false))), "drop");
        assert!(!invocation.arg::<Bomb>(0)?.is_armed);
        invocation.set_result(bomb(true))?;
        assert_eq!(panic_message(|| invocation.set_result(bomb(false))), "drop");
        assert!(!invocation.has_result());
        Ok(())
    });
    msg_send![proxy, take: first];
    assert_eq!(drops.count(), 4);
}

#[test]
fn a_property_survives_a_clone_that_panics_or_replaces_it() {
    struct Fickle(String);

    static PROP: std::sync::LazyLock<Prop<Fickle>> =
        std::sync::LazyLock::new(|| Prop::new(Fickle("first".into())));
    static PANICS: AtomicBool = AtomicBool::new(true);

    impl Clone for Fickle {
        fn clone(&self) -> Self {
            assert!(!PANICS.swap(false, Ordering::Relaxed), "clone");
            PROP.set(Self("second".into()));
            Self(self.0.clone())
        }
    }

    assert_eq!(panic_message(|| PROP.get()), "clone");
    assert_eq!(PROP.get().0, "first");
    PROP.with(|value| assert_eq!(value.0, "second"));
}

#[test]
fn an_associated_value_that_panics_as_it_drops_lets_the_others_drop() {
    static FIRST: AssociatedKey<Bomb> = AssociatedKey::new();
    static SECOND: AssociatedKey<Tracked> = AssociatedKey::new();

    let (drops, object) = (Drops::default(), Id::new(Object::new()));
    object.set_associated(&FIRST, Bomb { is_armed: true, _tracked: drops.track() });
    object.set_associated(&SECOND, drops.track());
    let weak = Id::downgrade(&object);
    assert_eq!(panic_message(|| drop(object)), "drop");
    assert!(weak.upgrade().is_none());
    assert_eq!(drops.count(), 2);
}

#[objc_class]
#[derive(Default)]
struct Sapper;

#[objc_class]
impl Sapper {
    fn take(&self, _owned: Vec<Tracked>, _lent: &Bomb, _also: &Tracked) -> Tracked {
        Tracked::default()
    }
}

#[test]
fn a_lent_value_that_panics_as_it_drops_does_not_drop_a_moved_one_again() {
    let (drops, sapper) = (Drops::default(), Id::new(Sapper::default()));
    // The first send fills the cache, and the others go straight to the method.
    for sends in 1..=3 {
        let bomb = Bomb { is_armed: true, _tracked: drops.track() };
        let args = [Value::new(vec![drops.track()]), Value::new(bomb), Value::new(drops.track())];
        assert_eq!(panic_message(|| sapper.perform(sel!(take:lent:also:), args)), "drop");
        assert_eq!(drops.count(), 3 * sends);
    }
}
