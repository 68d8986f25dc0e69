//! Hooks among superclasses, siblings, protocols and swizzles.

use objrt::prelude::*;
use objrt_tests::support::{Drops, Tracked, note, notes, panic_message};

use crate::{noting, orders};

/// Gives a test classes of its own: `Child` overrides and calls `super`, and the others inherit.
macro_rules! family {
    () => {
        #[objc_class]
        #[derive(Default)]
        struct Parent;
        #[objc_class]
        impl Parent {
            fn act(&self) {
                note("parent");
            }

            fn rest(&self) {
                note("rest");
            }
        }

        #[objc_class(extends = Parent)]
        #[derive(Default)]
        struct Child;
        #[objc_class]
        impl Child {
            fn act(&self) {
                note("child");
                super.act();
            }
        }

        #[objc_class(extends = Parent)]
        #[derive(Default)]
        struct Heir;
    };
}

fn acts(class: Class) -> Vec<String> {
    msg_send![class.instantiate(vec![]).unwrap(), act];
    notes()
}

#[test]
fn hooks_on_a_parent_and_its_child_run_once_each() {
    family!();
    let child = Id::new(Child::default());
    for order in orders(3) {
        let hook = |&index: &usize| match index {
            0 => noting(method!(Parent::act), "parent's hook"),
            1 => noting(method!(Child::act), "child's hook"),
            _ => noting(method!(Parent::act), "object's hook").on(&child),
        };
        let _tokens: Vec<_> = order.iter().map(|index| hook(index).install().unwrap()).collect();
        child.act();
        assert_eq!(notes(), ["object's hook", "child's hook", "child", "parent's hook", "parent"]);
    }
    child.act();
    assert_eq!(notes(), ["child", "parent"]);
}

#[test]
fn siblings_fire_only_their_own_hooks() -> Result<(), ClassError> {
    family!();
    let built = ClassBuilder::new("HookedSibling", Parent::class()).register()?;
    let _heir = noting(method!(Heir::act), "heir's hook").install()?;
    let _built = noting(method!(Parent::act), "built's hook").in_class(built).install()?;
    assert_eq!(acts(Heir::class()), ["heir's hook", "parent"]);
    assert_eq!(acts(built), ["built's hook", "parent"]);
    assert_eq!(acts(Child::class()), ["child", "parent"]);
    assert_eq!(acts(Parent::class()), ["parent"]);
    Ok(())
}

#[test]
fn a_hook_on_an_inherited_method_follows_later_swizzles() -> Result<(), ClassError> {
    family!();
    let token = noting(method!(Heir::act), "hook").install()?;
    let heir = Id::new(Heir::default());
    heir.act();
    Parent::class().exchange_methods(sel!(act), sel!(rest))?;
    heir.act();
    heir.rest();
    assert_eq!(notes(), ["hook", "parent", "hook", "rest", "parent"]);
    Heir::class().add_method(sel!(act), imp!(|_: &Heir| note("added")))?;
    heir.act();
    drop(token);
    heir.act();
    assert_eq!(notes(), ["hook", "added", "added"]);
    Ok(())
}

#[test]
fn a_hooked_object_sees_changes_to_its_class() -> Result<(), ClassError> {
    family!();
    let heir = Id::new(Heir::default());
    let _own = noting(method!(Heir::act), "own").on(&heir).install()?;
    heir.act();
    let _later = noting(method!(Parent::act), "later").install()?;
    let other = ClassBuilder::new("Rehomed", Heir::class())
        .method(sel!(rest), imp!(|_: &Heir| note("rehomed")))
        .register()?;
    heir.set_class(other)?;
    heir.act();
    heir.rest();
    assert_eq!(notes(), ["own", "parent", "own", "later", "parent", "rehomed"]);
    assert_eq!(heir.class(), other);
    Ok(())
}

#[test]
fn a_hook_on_a_protocol_method_reaches_every_conformer() -> Result<(), ClassError> {
    #[objc_protocol]
    trait Named {
        fn name(&self) -> String;
    }
    #[objc_class]
    #[derive(Default)]
    struct Cat;
    #[objc_class]
    impl Named for Cat {
        fn name(&self) -> String {
            "cat".into()
        }
    }

    let _token = Hook::after(method!(<dyn Named>::name), |_, name| name.push('!')).install()?;
    assert_eq!(Id::new(Cat::default()).name(), "cat!");

    let name = imp!(|_: &Object| -> String { "stray".into() });
    let class = ClassBuilder::new("Stray", Object::class()).method(sel!(name), name).register()?;
    let stray = class.instantiate(vec![]).unwrap().assume_protocol::<dyn Named>();
    assert_eq!(stray.name(), "stray");
    class.add_protocol(Protocol::of::<dyn Named>());
    assert_eq!(stray.name(), "stray!");
    Ok(())
}

#[test]
fn a_hook_sees_calls_on_self_and_from_dealloc() -> Result<(), ClassError> {
    #[objc_class]
    #[derive(Default)]
    struct Countdown;
    #[objc_class]
    impl Countdown {
        fn count(&self, from: u8) {
            if from > 0 {
                self.count(from - 1);
            }
        }

        #[dealloc]
        fn dealloc(&self) {
            self.count(1);
        }
    }

    let countdown = Id::new(Countdown::default());
    let hook = Hook::before(method!(Countdown::count), |_, (from,)| note(from.to_string()));
    hook.on(&countdown).install()?.keep();
    countdown.count(2);
    drop(countdown);
    assert_eq!(notes(), ["2", "1", "0", "1", "0"]);
    Ok(())
}

#[test]
fn a_construction_that_panics_drops_only_what_it_made_and_runs_no_hook() -> Result<(), ClassError> {
    #[objc_class]
    struct Ground {
        _soil: Tracked,
    }
    #[objc_class]
    impl Ground {
        #[dealloc]
        fn dealloc(&self) {
            self.clear();
        }

        fn clear(&self) {}
    }
    #[objc_class(extends = Ground)]
    struct Walls {
        _bricks: Tracked,
    }
    #[objc_class(extends = Walls)]
    struct Roof {
        _tiles: Tracked,
    }

    let drops = Drops::default();
    let build = |tiles: &dyn Fn() -> Tracked| {
        let ground = Ground { base: Object::new(), _soil: drops.track() };
        Id::new(Roof { base: Walls { base: ground, _bricks: drops.track() }, _tiles: tiles() })
    };
    let _token = noting(method!(Ground::clear), "hook").install()?;
    assert_eq!(panic_message(|| build(&|| panic!("no tiles"))), "no tiles");
    assert_eq!((drops.count(), notes().len()), (2, 0));
    drop(build(&|| drops.track()));
    assert_eq!((drops.count(), notes().len()), (5, 1));
    Ok(())
}
