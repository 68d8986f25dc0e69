//! The hidden items behind generic classes, called as no expansion would, and subtyping.

use std::panic::Location;

use objrt::__private::{
    Block, ClassDescriptor, ClassSpec, GenericClass, MethodDescriptor, ProtocolCache,
    ProtocolDescriptor, Site, SitesOf, Table, learn_nothing,
};
use objrt::prelude::*;
use objrt_tests::stacks::{Source, Stack};
use objrt_tests::support::panic_message;

use super::assert_refused;

#[objc_class]
#[derive(Default)]
struct Plain;

impl GenericClass for Plain {
    const SPEC: ClassSpec<Self> = ClassSpec {
        name: "PlainTwin",
        module: "forged",
        doc: "",
        location: Location::caller(),
        fields: &[],
        properties: &[],
        blocks: [None, None],
        dealloc: None,
        constructor: None,
        default: || None,
        saving: objrt::__private::Saving::NONE,
    };

    fn extensions() -> Vec<&'static Block> {
        // Another class's methods, and a lookup from inside a lookup.
        Stack::<u8>::descriptor();
        Stack::<u8>::extensions()
    }
}

#[test]
fn a_forged_instantiation_is_not_the_types_class() {
    let twin = ClassDescriptor::of::<Plain>();
    assert!(!std::ptr::eq(twin, Plain::descriptor()));
    assert_refused!(try_msg_send![Id::new(Plain::default()), count => usize], Unrecognized);
}

impl Table<Plain> for Plain {
    const NAMES: &'static [u64] = &[1];
    const METHODS: &'static [MethodDescriptor] =
        &[MethodDescriptor::declared::<Self, (), u64>("hash", 0, [""; 3])];
}

#[test]
fn sites_of_one_name_are_not_shared_between_types() {
    let plain = Id::new(Plain::default());
    for _ in 0..3 {
        assert_eq!(SitesOf::<Plain, Plain>::send::<1, (), u64>(&plain, ()), plain.hash());
        let sent = panic_message(|| SitesOf::<Plain, Plain>::send::<1, (), String>(&plain, ()));
        assert!(sent.contains("u64"), "{sent}");
        let untyped = Site::of::<SitesOf<Plain, Plain>, 1>("description");
        assert_eq!(format!("{untyped:?}"), "Site(description)");
    }
}

#[test]
fn a_forged_protocol_descriptor_lets_no_wrong_type_through() {
    ProtocolDescriptor::of::<dyn Source<Plain>>(|| ProtocolDescriptor {
        name: "Forged",
        module: "",
        doc: "",
        supertraits: &[],
        methods: &[],
        learn: [learn_nothing; 2],
        cache: ProtocolCache::empty(),
    });
    let source = Id::new(Stack::<u8>::default()).assume_protocol::<dyn Source<Plain>>();
    assert!(panic_message(|| source.next().is_some()).contains("Plain"));
}

#[objc_class]
struct Holder<T: Copy + Send + Sync> {
    value: T,
}

#[objc_class]
impl<T: Copy + Send + Sync> Holder<T> {
    fn get(&self) -> T {
        self.value
    }
}

#[objc_class(extends = Holder<T>)]
struct Inner<T: Copy + Send + Sync>;

#[objc_class]
impl<T: Copy + Send + Sync> Inner<T> {
    fn by_super(&self) -> bool {
        try_msg_send![super, get => T].is_ok()
    }
}

#[test]
fn an_object_keeps_its_class_when_its_type_is_widened_by_subtyping() {
    type Any = for<'a> fn(&'a str) -> &'a str;
    type Static = fn(&'static str) -> &'static str;
    let base = Holder::<Any> { base: Object::new(), value: str::trim };
    let widened: Id<Inner<Static>> = Id::<Inner<Any>>::new(Inner { base });
    for _ in 0..3 {
        assert_eq!(widened.class(), Inner::<Any>::class());
        assert!(widened.downcast_ref::<Holder<Static>>().is_none());
        assert_refused!(try_msg_send![widened, get => Static], ResultType);
        widened.by_super();
    }
    let narrow = Id::new(Holder::<Static> { base: Object::new(), value: |text| text });
    assert!(narrow.downcast::<Holder<Any>>().is_err());
}
