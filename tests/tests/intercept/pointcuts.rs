//! One hook on many methods.

use objrt::prelude::*;
use objrt_tests::support::{note, notes};

use crate::{Greeter, greeter, note_and_proceed};

macro_rules! documents {
    () => {
        #[objc_class]
        #[derive(Default)]
        struct Doc;
        #[objc_class]
        impl Doc {
            fn save(&self) {}
            fn save_as(&self, _path: &str) {}
            fn load(&self) {}
            fn save_all() {}
        }

        #[objc_class(extends = Doc)]
        #[derive(Default)]
        struct Sheet;
        #[objc_class]
        impl Sheet {
            fn save(&self) {
                super.save();
                self.load();
            }
        }

        /// What a hook on `pointcut` sees when each method is sent once.
        #[allow(dead_code)]
        fn seen(pointcut: Pointcut) -> Vec<String> {
            let _token = Hook::matching(pointcut, note_and_proceed).install().unwrap();
            let sheet = Id::new(Sheet::default());
            Id::new(Doc::default()).save_as("a");
            sheet.save();
            sheet.description();
            Doc::save_all();
            notes()
        }
    };
}

#[test]
fn a_pointcut_chooses_by_tree_pattern_side_and_predicate() {
    documents!();
    let docs = || Pointcut::tree(Doc::class());
    let [save_as, save, load, save_all] =
        ["-[Doc save_as:]", "-[Sheet save]", "-[Sheet load]", "+[Doc save_all]"];
    assert_eq!(seen(docs()), [save_as, save, load, save_all]);
    assert_eq!(seen(Pointcut::tree(Sheet::class())), [save, load]);
    assert_eq!(seen(docs().named("save*")), [save_as, save, save_all]);
    assert_eq!(seen(docs().named("*:").named("l*d")), [save_as, load]);
    assert_eq!(seen(docs().except("save_*")), [save, load]);
    assert_eq!(seen(docs().class_methods()), [save_all]);
    assert_eq!(seen(docs().named("save_*").instance_methods()), [save_as]);
    assert_eq!(seen(docs().filter(|class, _| class == Doc::class())), [save_as]);
    assert_eq!(seen(docs().named("description")), ["-[Sheet description]"]);
}

#[test]
fn patterns_match_whole_selectors() {
    for (pattern, name, expected) in [
        ("save", "saveAs:", false),
        ("*", "a:b:", true),
        ("a*a", "a", false),
        ("a*b*c", "abbc", true),
        ("a**c", "ac", true),
        ("*é*", "café:", true),
        ("", "save", false),
    ] {
        let pointcut = Pointcut::all().named(pattern);
        assert_eq!(pointcut.matches(Object::class(), Sel::new(name)), expected, "{pattern}");
    }
}

#[test]
fn a_pointcut_catches_classes_and_methods_that_come_later() -> Result<(), ClassError> {
    documents!();
    let pointcut = Pointcut::tree(Doc::class()).named("save*");
    let token = Hook::matching(pointcut, note_and_proceed).install()?;
    let built = ClassBuilder::new("LateDoc", Doc::class()).register()?;
    let late = built.instantiate(vec![]).unwrap().downcast::<Doc>().unwrap();
    Doc::class().add_method(sel!(save_copy), imp!(|_: &Doc| {}))?;
    let send_all = || {
        late.save();
        msg_send![late, save_copy];
        Id::new(Sheet::default()).save_as("a");
        notes()
    };
    assert_eq!(send_all(), ["-[LateDoc save]", "-[LateDoc save_copy]", "-[Sheet save_as:]"]);
    drop(token);
    assert_eq!(send_all(), [""; 0]);
    Ok(())
}

#[test]
fn a_protocol_pointcut_takes_only_that_protocols_methods() -> Result<(), ClassError> {
    #[objc_protocol]
    trait Closable {
        fn close(&self);
    }
    #[objc_class(extends = Greeter)]
    #[derive(Default)]
    struct Door;
    #[objc_class]
    impl Closable for Door {
        fn close(&self) {}
    }

    let pointcut = Pointcut::protocol(Protocol::of::<dyn Closable>());
    let _token = Hook::matching(pointcut, note_and_proceed).install()?;
    let door = Id::new(Door::default());
    door.close();
    door.double(1);
    assert!(try_msg_send![greeter(), close].is_err());
    assert_eq!(notes(), ["-[Door close]", "double"]);
    Ok(())
}

#[test]
fn a_pointcut_is_narrowed_to_one_object_or_installs_nothing() -> Result<(), ClassError> {
    let person = greeter();
    let hook = || Hook::matching(Pointcut::all(), note_and_proceed);
    assert!(hook().on(&Greeter::default()).install().is_err());
    let _token = hook().on(&person).install()?;
    greeter().double(1);
    person.double(1);
    assert_eq!(notes(), ["double", "-[Greeter double:]", "double"]);
    Ok(())
}

#[test]
fn a_predicate_and_a_hook_may_send_messages() -> Result<(), ClassError> {
    documents!();
    let has_method = |class: Class, selector| class.instance_method(selector).is_some();
    let hook = Hook::matching(Pointcut::tree(Doc::class()).filter(has_method), |invocation| {
        note(invocation.target().description()[..4].to_owned());
        invocation.proceed()
    });
    let _token = hook.install()?;
    let doc = Id::new(Doc::default());
    doc.save();
    assert!(try_msg_send![doc, fly].is_err());
    assert_eq!(notes(), ["<Doc"]);
    Ok(())
}

#[test]
fn a_predicate_is_not_asked_about_a_message_that_it_sends() -> Result<(), ClassError> {
    let class = ClassBuilder::new("OptsIn", Object::class())
        .class_method(sel!(isAudited), imp!(|_: Class| -> bool { true }))
        .register()?;
    let opts_in = Pointcut::tree(class).filter(move |_, _| msg_send![class, isAudited => bool]);
    let hook = Hook::matching(opts_in, |invocation| {
        note(invocation.selector().name());
        invocation.proceed()
    });
    let _token = hook.install()?;
    assert!(msg_send![class, isAudited => bool]);
    assert_eq!(notes(), ["isAudited"]);
    Ok(())
}

#[test]
fn a_pattern_with_no_colon_also_matches_by_the_methods_name() -> Result<(), ClassError> {
    #[objc_class]
    #[derive(Default)]
    struct Orders;
    #[objc_class]
    impl Orders {
        fn place(&self, _who: u8, _cents: u32) {}
        fn placeholder(&self) {}
        #[selector("cancelOrder:")]
        fn cancel(&self, _order: u8) {}
    }

    let (orders, tree) = (Id::new(Orders::default()), || Pointcut::tree(Orders::class()));
    let seen = |pointcut: Pointcut| {
        let _token = Hook::matching(pointcut.clone(), note_and_proceed).install()?;
        orders.place(1, 2);
        orders.placeholder();
        orders.cancel(1);
        orders.is_kind_of(Object::class());
        let seen = notes().join(" ").replace("-[Orders ", "").replace(']', "");
        assert_eq!(pointcut.matches(Orders::class(), sel!(cancelOrder:)), seen.contains("cancel"));
        Ok::<_, ClassError>(seen)
    };
    assert_eq!(seen(tree().named("place"))?, "place:cents:");
    assert_eq!(seen(tree().named("*ace"))?, "place:cents:");
    assert_eq!(seen(tree().named("place:"))?, "");
    assert_eq!(seen(tree().named("cancel"))?, "cancelOrder:");
    assert_eq!(seen(tree().named("cancelOrder"))?, "cancelOrder:");
    assert_eq!(seen(tree().except("place").except("cancel"))?, "placeholder");
    assert_eq!(seen(tree().named("is_kind_of"))?, "isKindOfClass:");
    Ok(())
}

#[test]
fn a_hook_on_a_protocols_method_takes_no_other_of_the_same_first_word() -> Result<(), ClassError> {
    #[objc_protocol]
    trait Saving {
        fn save(&self) -> u8;
        #[selector("save:")]
        fn save_to(&self, path: &str) -> u8;
    }
    #[objc_class]
    #[derive(Default)]
    struct Draft;
    #[objc_class]
    impl Saving for Draft {
        fn save(&self) -> u8 {
            1
        }

        fn save_to(&self, _path: &str) -> u8 {
            2
        }
    }

    let _token = Hook::instead(method!(<dyn Saving>::save), |_, ()| 0).install()?;
    let draft = Id::new(Draft::default());
    assert_eq!((draft.save(), draft.save_to("here")), (0, 2));
    Ok(())
}
