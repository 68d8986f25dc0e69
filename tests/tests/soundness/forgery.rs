//! Calling the hidden items as no expansion would.

use std::panic::Location;

use objrt::__private::{
    Block, BlockKind, ClassDescriptor, ClassSpec, Declares, Destination, Find as _, ForBlock,
    Instance, MethodDescriptor, Own, PhantomData, Ref, Search, Site, Sites, Table, TypedSite,
    learn_nothing, super_of,
};
use objrt::Extension;
use objrt::prelude::*;
use objrt_tests::support::panic_message;

use super::assert_refused;

#[objc_class]
#[derive(Default)]
struct Small;

#[objc_class]
#[derive(Default)]
struct Large {
    words: [u64; 16],
}

#[objc_class]
impl Large {
    fn word(&self, index: usize) -> u64 {
        self.words[index]
    }
}

const fn block(
    class: fn() -> &'static ClassDescriptor,
    methods: fn() -> &'static [MethodDescriptor],
) -> Block {
    Block {
        class,
        kind: BlockKind::Extension,
        module: "forged",
        line: 0,
        methods,
        protocols: &[],
        loads: &[],
        learn: learn_nothing,
        #[cfg(feature = "plugins")]
        outline: objrt::__private::BlockOutline::NONE,
    }
}

const LAST_WORD: MethodDescriptor =
    MethodDescriptor::new::<Large, (), u64>(Some(|this, _| this.words[15]), "lastWord", 0, [""; 3]);

#[test]
fn a_block_cannot_give_a_class_the_code_of_another() {
    static STOLEN: Extension = Extension::new(block(Small::descriptor, || &[LAST_WORD]));
    STOLEN.register();
    let small = Id::new(Small::default());
    for _ in 0..3 {
        assert_refused!(try_msg_send![small, lastWord => u64], Unrecognized);
    }
}

#[test]
fn a_second_descriptor_for_a_type_has_no_instances() {
    static TWIN: ClassDescriptor = ClassDescriptor::new::<Large>(ClassSpec {
        name: "LargeTwin",
        module: "forged",
        doc: "",
        location: Location::caller(),
        fields: &[],
        properties: &[],
        blocks: [None, None],
        dealloc: None,
        constructor: None,
        default: || Some(Id::new(Small::default()).upcast()),
        saving: objrt::__private::Saving::NONE,
    });
    static METHODS: Extension = Extension::new(block(|| &TWIN, || &[LAST_WORD]));
    METHODS.register();

    let twin = Class::named("LargeTwin").unwrap();
    assert!(twin.instantiate(vec![]).is_err());
    assert!(Id::new(Small::default()).set_class(twin).is_err());
}

#[test]
fn a_typed_site_of_the_wrong_types_is_checked_like_any_send() {
    static FORGED: TypedSite<(Ref<str>,), String> = TypedSite::new("word:");
    let large = Id::new(Large::default());
    assert_eq!(msg_send![large, word: 1_usize => u64], 0);
    let message = panic_message(|| FORGED.call(&large, ("text",)));
    assert!(message.contains("usize"), "{message}");
}

#[test]
fn a_site_that_discards_results_does_not_invent_one() {
    static DISCARDING: Site = Site::discarding("word:");
    let large = Id::new(Large::default());
    let mode: (Own<usize>,) = (objrt::__private::Classify::of(&1).pass(1).0,);
    for _ in 0..3 {
        DISCARDING
            .try_msg_send::<_, ()>(Destination::object(&large), Some(mode), (1,), learn_nothing)
            .unwrap();
        let text = DISCARDING.try_msg_send::<_, String>(
            Destination::object(&large),
            Some(mode),
            (1,),
            learn_nothing,
        );
        assert_refused!(text, ResultType);
    }
}

#[objc_class(extends = Large)]
#[derive(Default)]
struct Larger;

#[test]
fn a_super_send_needs_a_placed_receiver() {
    let send = |this: &Larger| try_msg_send![super_of::<Larger, Instance>(this), word: 1_usize];
    send(&Id::new(Larger::default())).unwrap();
    assert_refused!(send(&Larger::default()), Unplaced);
}

#[test]
fn the_selector_that_stands_for_none_finds_no_method() {
    let large = Id::new(Large::default());
    assert!(!large.responds_to(objrt::__private::UNREAD));
    assert_refused!(large.perform(objrt::__private::UNREAD, vec![]), Unrecognized);
}

/// A table whose `Declares` impls say that its methods take a `&Large` and return a `String`.
enum Forged {}

impl Table<[Forged]> for Large {
    const NAMES: &'static [u64] = &[1, 2];
    const METHODS: &'static [MethodDescriptor] = &[
        LAST_WORD,
        MethodDescriptor::new::<Small, (), String>(Some(|_, _| "small".into()), "", 0, [""; 3]),
    ];
}

impl Declares<1, (Instance, (), String), [Forged]> for Large {}
impl Declares<2, (Instance, (), String), [Forged]> for Large {}

#[test]
fn a_site_of_a_table_takes_only_the_types_of_its_method() {
    static SITES: Sites<Large, [Forged], 2> = Sites::new(&["hash"]);
    let large = Id::new(Large::default());
    for _ in 0..3 {
        assert_eq!(SITES.send::<1, (), u64>(&large, ()), large.hash());
        let message = panic_message(|| SITES.send::<1, (), String>(&large, ()));
        assert!(message.contains("other types than its method"), "{message}");
    }
}

#[test]
fn super_runs_no_body_of_other_types_or_another_class() {
    static SITE: Site = Site::new("description");
    type By = ForBlock<Large, [Forged]>;
    let larger = Id::new(Larger::default());
    let description = larger.description();
    Id::new(Large::default()).description();

    let other_types =
        Search::<Large, 1>::NEW.find_method().on_behalf_of(PhantomData::<By>).compare();
    assert_eq!(
        SITE.call_super::<Larger, Instance, _, (), String>(other_types, &larger, ()),
        description
    );
    let other_class =
        Search::<Large, 2>::NEW.find_method().on_behalf_of(PhantomData::<By>).compare();
    assert_eq!(
        SITE.call_super::<Larger, Instance, _, (), String>(other_class, &larger, ()),
        description
    );
}
