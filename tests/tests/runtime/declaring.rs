//! What `#[objc_class]` makes of structs and `impl` blocks.

use objrt::prelude::*;

fn selectors(class: Class) -> Vec<&'static str> {
    class.methods().iter().map(|method| method.selector().name()).collect()
}

#[test]
fn a_selector_is_the_name_and_the_later_parameters() {
    #[objc_class]
    struct Diary;

    #[objc_class]
    impl Diary {
        fn open(&self) {}
        fn note(&self, _text: &str, _level: u8) {}
        fn r#move(&self, _page: u32, r#in: u32) -> u32 {
            r#in
        }
        fn skip(&self, _: u8, _: u8) {}
        #[selector("closeDiary")]
        fn close(&self) {}
        fn shelf(#[receiver] _cls: Class, #[cmd] _sel: Sel, _row: u8, _column: u8) {}
    }

    let class = Diary::class();
    assert_eq!(selectors(class), ["closeDiary", "move:in:", "note:level:", "open", "skip::"]);
    assert_eq!(selectors(class.metaclass()), ["shelf:column:"]);
    let diary = Id::new(Diary { base: Object::new() });
    assert_eq!(msg_send![diary, move: 1_u32, in: 2_u32 => u32], 2);
    msg_send![diary, skip: 1_u8, : 2_u8];
}

#[test]
fn cmd_is_the_selector_that_was_sent() {
    #[objc_class]
    #[derive(Default)]
    struct Parrot;

    #[objc_class]
    impl Parrot {
        fn say(&self, #[cmd] sel: Sel, times: usize) -> String {
            sel.name().repeat(times)
        }
    }

    let class = Parrot::class();
    class.add_method(sel!(shout:), class.instance_method(sel!(say:)).unwrap().imp()).unwrap();
    let parrot = Id::<Parrot>::default();
    for _ in 0..3 {
        assert_eq!(parrot.say(1), "say:");
        assert_eq!(msg_send![parrot, say: 2_usize => String], "say:say:");
        assert_eq!(msg_send![parrot, shout: 1_usize => String], "shout:");
    }
}

#[test]
fn an_instance_method_and_a_class_method_may_share_a_selector() {
    #[objc_class]
    #[derive(Default)]
    struct Coin;

    #[objc_class]
    impl Coin {
        fn side(&self) -> char {
            '-'
        }
        #[selector("side")]
        fn class_side() -> char {
            '+'
        }
    }

    assert_eq!(msg_send![Id::<Coin>::default(), side => char], '-');
    assert_eq!(msg_send![Coin::class(), side => char], '+');
}

#[test]
fn extension_blocks_add_methods_and_plain_impls_do_not() {
    #[objc_class]
    #[derive(Default)]
    struct House;

    #[objc_class(extension)]
    impl House {
        fn garage(&self) -> u8 {
            self.helper()
        }
    }

    #[objc_class(extension)]
    impl House {
        fn porch(&self) -> u8 {
            self.garage() + 1
        }
    }

    impl House {
        fn helper(&self) -> u8 {
            1
        }
    }

    assert_eq!(selectors(House::class()), ["garage", "porch"]);
    assert_eq!(msg_send![Id::<House>::default(), porch => u8], 2);
}

#[test]
fn a_declared_method_has_no_implementation_until_one_is_added() {
    #[objc_class]
    #[derive(Default)]
    struct Promise;

    #[objc_class]
    impl Promise {
        fn keep(&self, days: u32) -> u32;
        fn make() -> bool;
    }

    let (class, promise) = (Promise::class(), Id::<Promise>::default());
    assert!(!promise.responds_to(sel!(keep:)));
    assert!(class.class_method(sel!(make)).is_none());
    class.add_method(sel!(keep:), imp!(|_: &Promise, days: u32| -> u32 { days + 1 })).unwrap();
    class.metaclass().add_method(sel!(make), imp!(|_: Class| -> bool { true })).unwrap();
    assert_eq!((promise.keep(1), Promise::make()), (2, true));
}

#[test]
fn the_name_option_renames_the_class() {
    #[objc_class(name = "XYZRenamedWidget")]
    struct Widget;

    assert_eq!(Widget::class().name(), "XYZRenamedWidget");
    assert_eq!(Class::named("XYZRenamedWidget").unwrap(), Widget::class());
}

#[test]
fn a_class_is_found_by_name_before_any_use() {
    #[objc_class]
    struct NeverMentioned;

    assert_eq!(Class::named("NeverMentioned").unwrap().superclass(), Some(Object::class()));
    let error = Class::named("NeverMentionned").unwrap_err().to_string();
    assert!(error.contains("nearest: NeverMentioned"), "{error}");
}

#[test]
fn namesakes_both_work_and_need_their_paths() {
    macro_rules! twins {
        ($($module:ident),*) => {$(
            mod $module {
                #[objrt::objc_class]
                #[derive(Default)]
                pub struct Twin;

                #[objrt::objc_class]
                impl Twin {
                    fn home(&self) -> String {
                        stringify!($module).into()
                    }
                }
            }
        )*};
    }
    twins!(left, right);

    assert_eq!(msg_send![Id::<left::Twin>::default(), home => String], "left");
    assert_eq!(msg_send![Id::<right::Twin>::default(), home => String], "right");
    assert!(Id::<left::Twin>::default().downcast::<right::Twin>().is_err());
    let Err(ClassError::AmbiguousName { paths, .. }) = Class::named("Twin") else {
        panic!("the short name should be ambiguous");
    };
    assert_eq!(paths, ["runtime::declaring::left::Twin", "runtime::declaring::right::Twin"]);
    assert_eq!(Class::named(&paths[1]).unwrap(), right::Twin::class());
}

/// Here the runtime has another name, and the usual names mean nothing useful.
#[no_implicit_prelude]
#[allow(dead_code, non_camel_case_types)]
mod hostile_scope {
    pub use ::objrt as renamed;

    mod objrt {}
    mod core {}
    mod std {}
    struct Option;
    struct Result;
    struct Box;
    struct bool;
    struct str;
    struct usize;

    #[renamed::objc_class(crate = self::renamed)]
    pub struct Far;

    #[renamed::objc_class(crate = self::renamed)]
    impl Far {
        pub fn distance(&self, #[cmd] _sel: renamed::Sel, from: u8) -> u8 {
            from
        }
    }

    #[renamed::objc_class(extends = Far, crate = crate::declaring::hostile_scope::renamed)]
    pub struct Farther;

    #[renamed::objc_class(extension, crate = self::renamed)]
    impl Farther {
        pub fn distance(&self, from: u8) -> u8 {
            super.distance(from) + renamed::msg_send![super, distance: from => u8]
        }
    }
}

#[test]
fn the_crate_option_finds_the_runtime_under_another_name() {
    use hostile_scope::{Far, Farther};

    let far: Id<Far> = Id::new(Farther { base: Far { base: Object::new() } }).upcast();
    assert_eq!(far.distance(2), 4);
}

#[test]
fn cfg_and_cfg_attr_apply_to_fields_methods_and_hooks() {
    #[objc_class]
    #[derive(Default)]
    struct Switch {
        #[cfg(false)]
        absent: NoSuchType,
        #[cfg(true)]
        present: u8,
    }

    #[objc_class]
    impl Switch {
        #[cfg(false)]
        fn state(&self, _: NoSuchType) -> NoSuchType {}
        #[cfg(true)]
        fn state(&self) -> u8 {
            self.present + 1
        }
        #[cfg_attr(true, cfg(false))]
        fn hidden(&self) {}
        #[cfg_attr(true, selector("renamed"), inline)]
        fn first(&self) {}
        #[cfg_attr(false, selector("notRenamed"))]
        fn second(&self) {}
        #[cfg(false)]
        #[dealloc]
        fn never(&self) {}
        #[cfg_attr(true, cfg_attr(true, forward_invocation))]
        fn forward(&self, inv: &mut Invocation) -> Result<(), SendError> {
            inv.set_result(7_u8)
        }
    }

    let class = Switch::class();
    assert_eq!(selectors(class), ["forwardInvocation:", "renamed", "second", "state"]);
    assert_eq!(class.fields().len(), 1);
    let switch = Id::<Switch>::default();
    assert_eq!((switch.state(), msg_send![switch, hidden => u8]), (1, 7));
}

#[test]
fn doc_comments_reach_the_runtime() {
    /// Lights a room.
    #[objc_class]
    struct Lamp;

    #[objc_class]
    impl Lamp {
        /// Turns it on.
        ///
        /// Twice is harmless.
        fn light(&self) {}
    }

    assert_eq!(Lamp::class().doc(), "Lights a room.");
    let method = Lamp::class().instance_method(sel!(light)).unwrap();
    assert_eq!(method.doc(), "Turns it on.\n\nTwice is harmless.");
}

#[test]
fn a_body_is_ordinary_rust() {
    #[objc_class]
    #[derive(Default)]
    struct Parser;

    #[objc_class]
    impl Parser {
        const RADIX: u32 = 10;

        fn sum(&self, (a, b): (&'static str, &'static str), mut total: u32) -> Option<u32> {
            if a.is_empty() {
                return None;
            }
            total += u32::from_str_radix(a, Self::RADIX).ok()?;
            Some(total + b.parse::<u32>().ok()?)
        }

        fn twin(&self, other: &Self) -> Id<Self> {
            other.retain()
        }
    }

    let parser = Id::<Parser>::default();
    assert_eq!(parser.sum(("1", "2"), 3), Some(6));
    assert_eq!(parser.sum(("x", "2"), 3), None);
    assert_eq!(msg_send![parser, twin: &parser => Id<Parser>], parser);
}

#[test]
fn a_second_root_inherits_no_methods() {
    #[objc_class(root)]
    #[derive(Default)]
    struct Bare;

    #[objc_class]
    impl Bare {
        fn ping(&self) -> u8 {
            1
        }
    }

    let bare = Id::<Bare>::default();
    assert_eq!(Bare::class().superclass(), None);
    assert_eq!(Bare::class().metaclass().superclass(), Some(Bare::class()));
    assert_eq!(bare.ping(), 1);
    assert!(matches!(try_msg_send![bare, description], Err(SendError::Unrecognized { .. })));
    assert_eq!(bare.to_string(), format!("<Bare: {bare:p}>"));
}
