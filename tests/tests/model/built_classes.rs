use std::thread;

use objrt::prelude::*;
use objrt_tests::support::{note, notes};

use crate::{assert_says, instance, name_of, named_subclass, returning, subclass};

#[objc_class]
struct Account {
    owner: String,
    balance: i64,
}

#[objc_class]
impl Account {
    #[constructor]
    fn open(owner: &str, balance: i64) -> Self {
        Self { base: Object::new(), owner: owner.into(), balance }
    }

    fn summary(&self) -> String {
        format!("{}: {}", self.owner, self.balance)
    }
}

#[objc_protocol]
trait Audited {}

#[test]
fn a_built_class_has_its_methods_protocols_and_its_ancestors_fields() {
    let class = ClassBuilder::new("Savings", Account::class())
        .method(sel!(summary), imp!(|this: &Account| -> String { this.owner.to_uppercase() }))
        .class_method(sel!(kind), imp!(|class: Class| -> String { class.to_string() }))
        .protocol(Protocol::of::<dyn Audited>())
        .register()
        .unwrap();
    let account = class.instantiate(vec!["ann".into(), 5_i64.into()]).unwrap();
    assert_eq!(account.class(), class);
    assert!(account.conforms_to(Protocol::of::<dyn Audited>()));
    assert_eq!(msg_send![subclass("JuniorSavings", class), kind => String], "JuniorSavings");
    let account = account.downcast::<Account>().unwrap();
    assert_eq!((account.summary(), account.summary()), ("ANN".into(), "ANN".into()));
    assert_eq!(Id::new(Account::open("bo", 1)).summary(), "bo: 1");
}

#[test]
fn a_built_class_takes_its_place_among_the_metaclasses() {
    let class = subclass("Placed", Account::class());
    assert_eq!(class.metaclass().name(), "Placed");
    assert_eq!(class.metaclass().superclass(), Some(Account::class().metaclass()));
    assert_eq!(class.metaclass().metaclass(), Object::class().metaclass());
    assert_eq!((class.module_path(), class.declared_at()), (None, None));
}

#[test]
fn a_built_root_inherits_nothing() {
    let root = ClassBuilder::root("Island").method(sel!(name), returning("island"));
    let root = root.register().unwrap();
    assert_eq!((root.superclass(), root.metaclass().superclass()), (None, Some(root)));
    let object = instance(subclass("Islet", root));
    assert_eq!(name_of(&object), "island");
    assert!(try_msg_send![object, description].is_err());
    assert!(!root.is_subclass_of(Object::class()));
}

#[test]
fn a_name_is_neither_found_nor_reserved_before_registration() {
    let [first, second] = [(); 2].map(|()| ClassBuilder::new("Coveted", Object::class()));
    assert!(Class::named("Coveted").is_err());
    let class = second.register().unwrap();
    assert_says(first.register().unwrap_err(), "the class name `Coveted` is already taken");
    assert_eq!(Class::named("Coveted").unwrap(), class);
}

#[test]
fn the_name_of_a_class_that_was_never_used_is_taken() {
    #[objc_class]
    struct NeverUsed;

    for name in ["NeverUsed", "Object"] {
        let error = ClassBuilder::new(name, Object::class()).register().unwrap_err();
        assert!(matches!(error, ClassError::NameTaken { .. }));
    }
}

#[test]
fn one_of_the_threads_that_race_for_a_name_gets_it() {
    let register = || ClassBuilder::new("Raced", Object::class()).register().is_ok();
    let threads = [(); 4].map(|()| thread::spawn(register));
    let wins = threads.map(|thread| thread.join().unwrap());
    assert_eq!(wins.iter().filter(|&&won| won).count(), 1);
}

#[test]
fn a_name_must_be_an_identifier_and_a_superclass_no_metaclass() {
    for name in ["", "two words", "a::b", "9lives", "line\nbreak"] {
        let error = ClassBuilder::new(name, Object::class()).register().unwrap_err();
        assert_says(error, "is not an identifier");
    }
    let error = ClassBuilder::new("Meta", Account::class().metaclass()).register().unwrap_err();
    assert!(matches!(error, ClassError::Metaclass { .. }));
}

#[test]
fn a_method_that_does_not_fit_leaves_no_class_behind() {
    let parent = subclass("Picky", Account::class());
    let start = || ClassBuilder::new("Refused", parent).method(sel!(name), returning("fine"));
    let refusals = [
        (start().method(sel!(summary), imp!(|_: &Account| -> u8 { 0 })), "has the signature"),
        (start().method(sel!(takes:), returning("")), "has 1 colon(s)"),
        (start().method(Sel::new(""), returning("")), "the selector is empty"),
        (start().class_method(sel!(fee), imp!(|_: &Account| {})), "takes a `Class`"),
    ];
    for (builder, cause) in refusals {
        assert_says(builder.register().unwrap_err(), cause);
    }
    assert_eq!(parent.subclasses(), []);
    assert!(start().register().is_ok());
}

#[test]
fn the_later_of_two_methods_wins_with_its_own_signature() {
    let class = ClassBuilder::new("SecondThoughts", Object::class())
        .method(sel!(name), imp!(|_: &Object| -> u8 { 1 }))
        .method(sel!(name), returning("later"))
        .register()
        .unwrap();
    assert_eq!(name_of(&instance(class)), "later");
    assert!(class.replace_method(sel!(name), returning("latest")).is_ok());
}

#[test]
fn a_built_class_is_initialized_but_not_loaded() {
    #[objc_class]
    #[derive(Default)]
    struct Eager;

    #[objc_class]
    impl Eager {
        #[load]
        fn load() {
            note("load");
        }

        #[initialize]
        fn initialize(class: Class) {
            note(format!("initialize {class}"));
        }
    }

    let parent = Eager::class();
    notes();
    instance(subclass("EagerChild", parent)).description();
    assert_eq!(notes(), ["initialize Eager", "initialize EagerChild"]);
}

#[test]
fn a_long_line_of_built_classes_answers_from_the_nearest() {
    let top = named_subclass("Line", Object::class());
    let line = (0..300).fold(vec![top], |mut line, depth| {
        line.push(subclass(format!("Line{depth}"), line[depth]));
        line
    });
    let last = instance(line[300]);
    assert_eq!(name_of(&last), "Line");
    line[150].add_method(sel!(name), returning("middle")).unwrap();
    assert_eq!((name_of(&last), name_of(&instance(line[149]))), ("middle".into(), "Line".into()));
    assert!(last.is_kind_of(top));
}

#[test]
fn instantiate_checks_the_constructors_arguments() {
    let error = Account::class().instantiate(vec!["ann".into()]).unwrap_err();
    assert!(matches!(error, SendError::ArgumentCount { expected: 2, found: 1, .. }), "{error}");
    let error = Account::class().instantiate(vec!["ann".into(), "ten".into()]).unwrap_err();
    assert_says(error, "argument 1 has the wrong type: expected `i64`, found `String`");
    assert!(Object::class().instantiate(vec![1_u8.into()]).is_err());
}

#[test]
fn instantiate_needs_a_constructor_or_default_of_the_class_itself() {
    #[objc_class(extends = Account)]
    struct Joint;

    assert_says(Joint::class().instantiate(vec![]).unwrap_err(), "cannot instantiate Joint");
    assert_says(Object::class().metaclass().instantiate(vec![]).unwrap_err(), "metaclass");
}
