use std::sync::{Arc, OnceLock};

use objrt::prelude::*;
use objrt_tests::support::{Drops, panic_message};

use crate::{assert_says, instance, name_of, named_subclass, returning, subclass};

/// Declares `Base`, with the methods `left` and `right`, and below it `Middle` and `Leaf`.
macro_rules! family {
    ($base:ident, $middle:ident, $leaf:ident) => {
        #[objc_class]
        #[derive(Default)]
        struct $base;

        #[objc_class]
        impl $base {
            fn left(&self) -> String {
                "left".into()
            }

            fn right(&self) -> String {
                "right".into()
            }

            fn both(&self) -> String {
                format!("{} {}", self.left(), self.right())
            }
        }

        #[objc_class(extends = $base)]
        #[derive(Default)]
        struct $middle;

        #[objc_class(extends = $middle)]
        #[derive(Default)]
        struct $leaf;
    };
}

#[test]
fn adding_overrides_an_inherited_method_but_not_an_own_one() {
    family!(AddBase, AddMiddle, AddLeaf);
    let (base, leaf) = (Id::new(AddBase::default()), Id::new(AddLeaf::default()));
    assert_eq!(leaf.both(), "left right");
    AddMiddle::class().add_method(sel!(left), returning("added")).unwrap();
    assert_eq!((leaf.both(), base.both()), ("added right".into(), "left right".into()));

    let error = AddMiddle::class().add_method(sel!(left), returning("again")).unwrap_err();
    assert_says(error, "-[AddMiddle left] already exists");
    assert_eq!(leaf.left(), "added");
}

#[test]
fn replacing_hands_back_only_the_classs_own_implementation() {
    family!(SwapBase, SwapMiddle, SwapLeaf);
    let leaf = Id::new(SwapLeaf::default());
    assert_eq!(SwapMiddle::class().replace_method(sel!(right), returning("new")).unwrap(), None);
    let old = SwapBase::class().replace_method(sel!(left), returning("new")).unwrap().unwrap();
    assert_eq!(leaf.both(), "new new");

    assert_eq!(msg_send![old.on(&leaf), left => String], "left");
    assert_says(try_msg_send![old.on(&leaf), left => u8].unwrap_err(), "expected `u8`");
    let stranger = Id::new(Object::new());
    assert_says(try_msg_send![old.on(&stranger), left].unwrap_err(), "of type `SwapBase`");

    SwapBase::class().replace_method(sel!(left), old).unwrap();
    assert_eq!(leaf.left(), "left");
    assert_eq!(SwapBase::class().instance_method(sel!(left)).unwrap().changed_at(), None);
}

#[test]
fn a_replacement_wraps_the_implementation_that_it_replaced() {
    let class = named_subclass("Wrapped", Object::class());
    let original = Arc::new(OnceLock::<Imp>::new());
    let inner = original.clone();
    let wrapper = imp!(|this: &Object| -> String {
        format!("<{}>", msg_send![inner.wait().on(this), name => String])
    });
    original.set(class.replace_method(sel!(name), wrapper).unwrap().unwrap()).unwrap();
    assert_eq!(name_of(&instance(class)), "<Wrapped>");
}

#[test]
fn exchanging_twice_restores() {
    family!(TwiceBase, TwiceMiddle, TwiceLeaf);
    let leaf = Id::new(TwiceLeaf::default());
    for expected in ["right left", "left right"] {
        TwiceBase::class().exchange_methods(sel!(left), sel!(right)).unwrap();
        assert_eq!(leaf.both(), expected);
    }
    TwiceBase::class().exchange_methods(sel!(left), sel!(left)).unwrap();
    assert_eq!(leaf.both(), "left right");
}

#[test]
fn exchanging_inherited_methods_leaves_the_ancestor_alone() {
    family!(HeirBase, HeirMiddle, HeirLeaf);
    let (base, leaf) = (Id::new(HeirBase::default()), Id::new(HeirLeaf::default()));
    assert_eq!(leaf.both(), "left right");
    HeirMiddle::class().exchange_methods(sel!(left), sel!(right)).unwrap();
    assert_eq!((leaf.both(), base.both()), ("right left".into(), "left right".into()));

    HeirMiddle::class().exchange_methods(sel!(left), sel!(right)).unwrap();
    assert_eq!(HeirMiddle::class().methods(), []);
    HeirBase::class().replace_method(sel!(left), returning("later")).unwrap();
    assert_eq!(leaf.both(), "later right");
}

#[test]
fn a_category_swizzles_in_the_classic_way() {
    family!(ClassicBase, ClassicMiddle, ClassicLeaf);

    #[objc_category(Logging)]
    impl ClassicMiddle {
        fn logged_left(&self, #[cmd] sent: Sel) -> String {
            format!("{sent}={}", self.logged_left())
        }

        #[load]
        fn load() {
            ClassicMiddle::class().exchange_methods(sel!(left), sel!(logged_left)).unwrap();
        }
    }

    assert_eq!(Id::new(ClassicLeaf::default()).both(), "left=left right");
    assert_eq!(Id::new(ClassicBase::default()).both(), "left right");
}

#[test]
fn a_method_found_through_a_subclass_is_the_ancestors_and_exchanges_across_classes() {
    let (a, b) = (named_subclass("East", Object::class()), named_subclass("West", Object::class()));
    let inherited = subclass("FarEast", a).instance_method(sel!(name)).unwrap();
    assert_eq!(inherited.class(), a);
    inherited.exchange_with(&b.instance_method(sel!(name)).unwrap()).unwrap();
    assert_eq!([a, b].map(|class| name_of(&instance(class))), ["West", "East"]);
}

#[test]
fn class_methods_change_through_the_metaclass() {
    #[objc_class]
    struct Coin;

    #[objc_class]
    impl Coin {
        fn heads() -> u8 {
            1
        }

        fn tails() -> u8 {
            2
        }
    }

    assert_eq!((Coin::heads(), Coin::tails()), (1, 2));
    Coin::class().metaclass().exchange_methods(sel!(heads), sel!(tails)).unwrap();
    assert_eq!((Coin::heads(), Coin::tails()), (2, 1));
}

#[test]
fn removing_uncovers_the_inherited_method_or_none() {
    family!(GoneBase, GoneMiddle, GoneLeaf);
    let leaf = Id::new(GoneLeaf::default());
    let added = returning("added");
    GoneMiddle::class().add_method(sel!(left), added.clone()).unwrap();
    assert_eq!(leaf.left(), "added");
    assert_eq!(GoneMiddle::class().remove_method(sel!(left)).unwrap(), added);
    assert_eq!(leaf.left(), "left");
    let error = GoneMiddle::class().remove_method(sel!(left)).unwrap_err();
    assert!(matches!(error, ClassError::NoSuchMethod { .. }));

    let compiled = GoneBase::class().remove_method(sel!(left)).unwrap();
    assert!(!leaf.responds_to(sel!(left)));
    assert_says(panic_message(|| leaf.left()), "unrecognized selector");
    GoneBase::class().add_method(sel!(left), compiled).unwrap();
    assert_eq!(leaf.left(), "left");
}

#[test]
fn the_forwarding_implementation_hides_an_inherited_method_and_keeps_its_signature() {
    let class = subclass("Hider", named_subclass("Hidden", Object::class()));
    class.add_method(sel!(name), Imp::forward()).unwrap();
    assert!(class.instances_respond_to(sel!(name)));
    assert!(matches!(try_msg_send![instance(class), name], Err(SendError::Unrecognized { .. })));
    let method = class.instance_method(sel!(name)).unwrap();
    assert_eq!(method.signature().to_string(), "fn() -> String");
}

#[test]
fn a_replaced_closure_is_freed_and_its_drop_can_use_the_runtime() {
    struct Restores(Class);

    impl Drop for Restores {
        fn drop(&mut self) {
            self.0.add_method(sel!(dropped), returning("")).unwrap();
        }
    }

    let (class, drops) = (subclass("Captor", Object::class()), Drops::default());
    let captures = (drops.track(), Restores(class));
    let imp = imp!(|_: &Object| -> String { size_of_val(&captures).to_string() });
    class.add_method(sel!(name), imp).unwrap();
    name_of(&instance(subclass("CaptorChild", class)));
    class.replace_method(sel!(name), returning("")).unwrap();
    assert_eq!(drops.count(), 1);
    assert!(class.instances_respond_to(sel!(dropped)));
}

#[test]
fn a_method_can_replace_itself_while_it_runs() {
    let (class, text) = (subclass("Mayfly", Object::class()), String::from("first"));
    let once = imp!(|this: &Object| -> String {
        this.class().replace_method(sel!(name), returning("second")).unwrap();
        text.clone()
    });
    class.add_method(sel!(name), once).unwrap();
    assert_eq!([(); 2].map(|()| name_of(&instance(class))), ["first", "second"]);
}

#[test]
fn an_implementation_that_does_not_fit_is_refused_and_nothing_changes() {
    family!(FitBase, FitMiddle, FitLeaf);
    let class = FitMiddle::class();
    let refusals = [
        (sel!(left), imp!(|_: &FitLeaf| -> String { "".into() }), "receiver is `FitLeaf`"),
        (
            sel!(left),
            imp!(|_: Class| -> String { "".into() }),
            "add class methods to the metaclass",
        ),
        (sel!(left), imp!(|_: &FitBase| -> u8 { 0 }), "`fn() -> String`, not `fn() -> u8`"),
        (sel!(left:), returning(""), "has 1 colon(s), but `fn() -> String` takes 0"),
        (sel!(up), imp!(|_: &FitBase, _: u8| {}), "has 0 colon(s), but `fn(u8)` takes 1"),
        (Sel::new(""), Imp::forward(), "the selector is empty"),
        (Sel::new("a:b"), Imp::forward(), "`a:b` is malformed"),
        (Sel::new("a b"), returning(""), "`a b` is malformed"),
    ];
    for (selector, imp, cause) in refusals {
        assert_says(class.add_method(selector, imp.clone()).unwrap_err(), cause);
        assert_says(class.replace_method(selector, imp).unwrap_err(), cause);
    }
    assert_eq!(class.methods(), []);
    assert_eq!(Id::new(FitLeaf::default()).both(), "left right");
}

#[test]
fn an_exchange_that_fails_on_either_side_changes_neither() {
    family!(HalfBase, HalfMiddle, HalfLeaf);
    let class = HalfBase::class();
    assert_says(class.exchange_methods(sel!(left), sel!(up)).unwrap_err(), "-[HalfBase up]");
    assert_says(class.exchange_methods(sel!(left), sel!(hash)).unwrap_err(), "has the signature");

    HalfLeaf::class().add_method(sel!(up), imp!(|_: &HalfLeaf| -> String { "up".into() })).unwrap();
    let [up, left] = [sel!(up), sel!(left)].map(|own| HalfLeaf::class().instance_method(own));
    let error = up.unwrap().exchange_with(&left.unwrap()).unwrap_err();
    assert!(matches!(error, ClassError::WrongReceiver { .. }));
    let leaf = Id::new(HalfLeaf::default());
    assert_eq!((leaf.both(), msg_send![leaf, up => String]), ("left right".into(), "up".into()));
}
