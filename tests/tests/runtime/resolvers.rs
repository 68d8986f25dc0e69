//! Dynamic method resolution.

use objrt::prelude::*;
use objrt_tests::support::{note, notes, panic_message};

/// Declares `Lazy`, whose resolvers take a note and then both run the body.
macro_rules! lazy {
    (|$cls:pat_param, $sel:pat_param| $body:expr) => {
        #[objc_class]
        #[derive(Default)]
        struct Lazy;

        #[objc_class]
        impl Lazy {
            #[resolve_instance_method]
            fn resolve(cls: Class, sel: Sel) -> bool {
                note(format!("-{cls} {sel}"));
                Self::decide(cls, sel)
            }
            #[resolve_class_method]
            fn resolve_class(cls: Class, sel: Sel) -> bool {
                note(format!("+{cls} {sel}"));
                Self::decide(cls.metaclass(), sel)
            }
        }

        impl Lazy {
            fn decide($cls: Class, $sel: Sel) -> bool {
                $body
            }
        }
    };
}

fn add_answer(class: Class, sel: Sel) -> bool {
    class.add_method(sel, Imp::from_invocation(|inv| inv.set_result(42))).is_ok()
}

#[test]
fn an_added_method_answers_this_send_and_later_ones() {
    lazy!(|cls, sel| add_answer(cls, sel));
    for _ in 0..3 {
        assert_eq!(msg_send![Id::<Lazy>::default(), ask => i32], 42);
        assert_eq!(msg_send![Lazy::class(), ask => i32], 42);
    }
    assert_eq!(notes(), ["-Lazy ask", "+Lazy ask"]);
}

#[test]
fn what_the_resolver_returns_is_ignored() {
    lazy!(|cls, sel| !(sel == sel!(added) && add_answer(cls, sel)));
    let lazy = Id::<Lazy>::default();
    assert_eq!(msg_send![lazy, added => i32], 42);
    assert!(matches!(try_msg_send![lazy, promised], Err(SendError::Unrecognized { .. })));
}

#[test]
fn an_unhandled_send_asks_twice_and_a_repeat_once() {
    lazy!(|_, _| false);
    let lazy = Id::<Lazy>::default();
    for times in [2, 1, 1] {
        try_msg_send![lazy, ask].unwrap_err();
        assert_eq!(notes(), vec!["-Lazy ask"; times]);
    }
}

#[test]
fn a_method_added_at_the_second_asking_serves_only_later_sends() {
    lazy!(|cls, sel| {
        static IS_SECOND: std::sync::Mutex<bool> = std::sync::Mutex::new(false);
        std::mem::replace(&mut *IS_SECOND.lock().unwrap(), true) && add_answer(cls, sel)
    });
    let lazy = Id::<Lazy>::default();
    assert!(matches!(try_msg_send![lazy, ask], Err(SendError::Unrecognized { .. })));
    assert_eq!(msg_send![lazy, ask => i32], 42);
}

#[test]
fn responding_asks_until_the_miss_is_cached_and_finding_a_method_always_asks() {
    lazy!(|_, _| false);
    let (class, lazy) = (Lazy::class(), Id::<Lazy>::default());
    for _ in 0..2 {
        assert!(!lazy.responds_to(sel!(a)) && !class.instances_respond_to(sel!(a)));
        assert!(class.instance_method(sel!(a)).is_none() && class.class_method(sel!(b)).is_none());
    }
    assert_eq!(notes(), ["-Lazy a", "-Lazy a", "+Lazy b", "-Lazy a", "+Lazy b"]);
}

#[test]
fn listing_and_adding_methods_never_ask() {
    lazy!(|_, _| false);
    assert!(Lazy::class().methods().is_empty());
    assert!(add_answer(Lazy::class(), sel!(a)));
    assert_eq!(Lazy::class().replace_method(sel!(b), Imp::forward()).unwrap(), None);
    assert!(notes().is_empty());
}

#[test]
fn a_cached_miss_survives_growth_of_the_cache_and_unrelated_changes() {
    lazy!(|_, _| false);
    let lazy = Id::<Lazy>::default();
    let selectors: Vec<Sel> = (0..500).map(|n| Sel::new(&format!("unheardOf{n}"))).collect();
    assert!(!selectors.iter().any(|&sel| lazy.responds_to(sel)));
    assert_eq!(notes().len(), 500);
    add_answer(Lazy::class(), sel!(unrelated));
    assert!(!selectors.iter().any(|&sel| lazy.responds_to(sel)));
    assert!(notes().is_empty());
}

#[test]
fn a_class_stops_caching_misses_but_goes_on_working() {
    lazy!(|cls, sel| sel == sel!(ask) && add_answer(cls, sel));
    let lazy = Id::<Lazy>::default();
    assert!(!(0..5000).any(|n| lazy.responds_to(Sel::new(&format!("unheardOf{n}")))));
    notes();
    assert!(!lazy.responds_to(sel!(oneMore)) && !lazy.responds_to(sel!(oneMore)));
    assert_eq!([msg_send![lazy, ask => i32], msg_send![lazy, ask => i32]], [42; 2]);
    assert_eq!(notes(), ["-Lazy oneMore", "-Lazy oneMore", "-Lazy ask"]);
}

#[test]
fn a_subclass_is_asked_for_itself_and_sees_what_its_superclass_gains() {
    lazy!(|_, _| false);

    #[objc_class(extends = Lazy)]
    #[derive(Default)]
    struct Lazier;

    let lazier = Id::<Lazier>::default();
    assert!(!Id::<Lazy>::default().responds_to(sel!(ask)) && !lazier.responds_to(sel!(ask)));
    assert_eq!(notes(), ["-Lazy ask", "-Lazier ask"]);
    add_answer(Lazy::class(), sel!(ask));
    assert_eq!(msg_send![lazier, ask => i32], 42);
}

#[test]
fn a_class_miss_also_asks_the_instance_resolver_of_the_root_alone() {
    #[objc_class(root)]
    struct Root;

    #[objc_class]
    impl Root {
        #[resolve_instance_method]
        fn resolve(cls: Class, sel: Sel) -> bool {
            note(format!("root {cls:?}"));
            add_answer(cls, sel)
        }
    }

    #[objc_class(extends = Root)]
    struct Branch;

    #[objc_class]
    impl Branch {
        #[resolve_instance_method]
        fn resolve(_: Class, _: Sel) -> bool {
            panic!("not the root's");
        }
        #[resolve_class_method]
        fn resolve_class(cls: Class, _: Sel) -> bool {
            note(format!("branch {cls:?}"));
            false
        }
    }

    assert_eq!(msg_send![Branch::class(), ask => i32], 42);
    assert_eq!(notes(), ["branch Class(Branch)", "root Metaclass(Branch)"]);
}

#[test]
fn a_resolver_may_send_messages_that_need_resolving() {
    lazy!(|cls, sel| {
        if sel == sel!(outer) {
            msg_send![Id::<Lazy>::default(), inner];
        }
        add_answer(cls, sel)
    });
    assert_eq!(msg_send![Id::<Lazy>::default(), outer => i32], 42);
    assert_eq!(notes(), ["-Lazy outer", "-Lazy inner"]);
}

#[test]
fn a_resolver_that_asks_about_its_own_selector_is_told_no() {
    lazy!(|cls, sel| {
        !cls.instances_respond_to(sel) && cls.instance_method(sel).is_none() && add_answer(cls, sel)
    });
    assert_eq!(msg_send![Id::<Lazy>::default(), ask => i32], 42);
}

#[test]
fn a_resolver_that_sends_its_own_selector_gets_an_error_with_the_hops() {
    lazy!(|_, sel| {
        let lazy = Id::<Lazy>::default();
        if sel == sel!(hen) { msg_send![lazy, egg => bool] } else { msg_send![lazy, hen => bool] }
    });
    let message = panic_message(|| msg_send![Id::<Lazy>::default(), hen]);
    assert!(message.starts_with("resolver cycle"), "{message}");
    assert!(message.ends_with("-[Lazy hen] -> -[Lazy egg] -> -[Lazy hen]"), "{message}");
}

#[test]
fn a_resolver_that_panicked_is_asked_again() {
    lazy!(|cls, sel| if sel == sel!(bad) { panic!("stumped") } else { add_answer(cls, sel) });
    let lazy = Id::<Lazy>::default();
    for _ in 0..2 {
        assert_eq!(panic_message(|| msg_send![lazy, bad]), "stumped");
        assert_eq!(msg_send![lazy, good => i32], 42);
    }
}

#[test]
fn a_resolver_that_is_added_later_is_asked_about_earlier_misses() {
    let parent = ClassBuilder::new("LateResolver", Object::class()).register().unwrap();
    let class = ClassBuilder::new("BelowLateResolver", parent).register().unwrap();
    let responses = || [class, class.metaclass()].map(|side| side.instances_respond_to(sel!(late)));
    assert_eq!(responses(), [false, false]);

    let resolver = |side: Class| {
        imp!(|_: Class, sel: Sel| -> bool { side.add_method(sel, Imp::forward()).is_ok() })
    };
    let meta = parent.metaclass();
    meta.add_method(sel!(resolveInstanceMethod:), resolver(parent)).unwrap();
    assert_eq!(responses(), [true, false]);
    meta.add_method(sel!(resolveClassMethod:), resolver(meta)).unwrap();
    assert_eq!(responses(), [true, true]);
}

#[test]
fn a_super_call_may_pass_the_class_on() {
    #[objc_class]
    struct Old;

    #[objc_class]
    impl Old {
        #[initialize]
        fn initialize(cls: Class) {
            note(format!("initialize {cls}"));
        }

        #[resolve_instance_method]
        fn resolve(cls: Class, sel: Sel) -> bool {
            note(format!("resolve {cls} {sel}"));
            false
        }
    }

    #[objc_class(extends = Old)]
    struct Young;

    #[objc_class]
    impl Young {
        #[initialize]
        fn initialize(cls: Class) {
            super.initialize(cls);
        }

        #[resolve_instance_method]
        fn resolve(cls: Class, sel: Sel) -> bool {
            super.resolve(cls, sel)
        }
    }

    assert!(Young::class().instance_method(sel!(skip)).is_none());
    assert_eq!(notes(), ["initialize Old", "initialize Young", "resolve Young skip"]);
}

#[test]
fn a_resolver_that_arrives_during_a_miss_is_asked_too() {
    #[objc_class]
    #[derive(Default)]
    struct Late;

    #[objc_class]
    impl Late {
        // Stands in for another thread, which replaces the resolver while this one is in it.
        #[resolve_instance_method]
        fn resolve(class: Class, _: Sel) -> bool {
            let successor = imp!(|class: Class, sel: Sel| -> bool {
                class.add_method(sel, imp!(|_: &Late| -> u8 { 7 })).is_ok()
            });
            class.metaclass().replace_method(sel!(resolveInstanceMethod:), successor).is_err()
        }
    }

    let late = Id::new(Late::default());
    assert!(late.responds_to(sel!(seven)));
    assert_eq!(msg_send![late, seven => u8], 7);
}
