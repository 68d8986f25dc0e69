//! Protocols with std's traits as supertraits.

use std::any::Any;
use std::cell::Cell;
use std::fmt::{self, Debug as Inspect};
use std::{error, io, thread};

use objrt::Undescribed;
use objrt::prelude::*;
use objrt_tests::shapes::{Shape, Tile};
use objrt_tests::support::{instance, subclass};

#[objc_protocol]
trait Node: Inspect + ::core::marker::Send + Sync + Any + Unpin {}

#[objc_protocol]
trait Leaf: Node {}

#[objc_class]
#[derive(Default)]
struct Link {
    #[property]
    next: Prop<Option<Id<dyn Node>>>,
}

impl Inspect for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Link({:?})", self.next.get())
    }
}

#[objc_class]
impl Node for Link {}

#[tokio::test]
async fn a_protocol_formats_as_the_class_does() {
    let tile = Id::<Tile>::default();
    let shape: Id<dyn Shape> = tile.clone().upcast();
    let show = |shape: &dyn Shape| format!("{shape:?} {shape:#?} {shape:>7}");
    assert_eq!(show(&*shape), "Tile(3) Tile(\n    3,\n)  a tile");
    assert_eq!(show(&*tile), show(&*shape));
    let task = tokio::spawn(async move { format!("{shape:?} {shape:>7}") });
    assert_eq!(task.await.unwrap(), "Tile(3)  a tile");
    assert!(tile.description().starts_with("<Tile: 0x"));
}

#[test]
fn the_nearest_class_with_an_impl_formats_the_object() {
    #[objc_class(extends = Tile)]
    #[derive(Debug, Default)]
    struct Edge;

    let edge = instance(subclass("Corner", Edge::class())).downcast::<dyn Shape>().unwrap();
    let _hook = Hook::after(method!(<dyn Shape>::side), |_, _| {}).on(&edge).install().unwrap();
    assert_eq!(format!("{edge:?}, {edge}"), "Edge { base: Tile(3) }, a tile");
}

#[test]
fn only_a_trait_that_a_protocol_requires_replaces_the_description() {
    #[objc_class]
    #[derive(Debug, Default)]
    struct Loner;

    let loner = Id::<Loner>::default();
    assert!(format!("{loner:?}").starts_with("<Loner: 0x"));
    Loner::class().add_protocol(Protocol::of::<dyn Leaf>());
    assert!(format!("{loner:?}").starts_with("Loner { base: <Loner: 0x"));
    assert!(format!("{loner}").starts_with("<Loner: 0x"));
    assert!(format!("{:?}", Undescribed(&loner)).starts_with("<Loner: 0x"));
}

#[test]
fn an_object_with_no_impl_gives_its_description() {
    let class = ClassBuilder::new("Blob", Object::class())
        .protocol(Protocol::of::<dyn Shape>())
        .method(sel!(description), imp!(|_: &Object| -> String { "blob".into() }));
    let blob = instance(class.register().unwrap()).downcast::<dyn Shape>().unwrap();
    assert_eq!(format!("{blob:?} {:?} {blob}", &*blob), "blob blob blob");

    let mock = Mock::<dyn Shape>::new();
    assert!(format!("{:?}", &**mock).starts_with("<MockShapeObject: 0x"));
    mock.verify().unwrap();
}

#[test]
fn a_cycle_of_objects_is_cut_short() {
    let link = Id::<Link>::default();
    link.set_next(Some(link.clone().upcast()));
    assert!(format!("{link:?}").starts_with("Link(Some(<Link: 0x"));
    link.set_next(None);
}

#[test]
fn another_thread_never_formats_the_fields_of_an_unsendable_class() {
    #[objc_class(extends = Tile, unsendable)]
    #[derive(Debug, Default)]
    struct Counted {
        count: Cell<u8>,
    }

    let counted = Id::<Counted>::default();
    counted.count.set(1);
    let shape: Id<dyn Shape> = counted.into_protocol();
    assert_eq!(format!("{shape:?}"), "Counted { base: Tile(3), count: Cell { value: 1 } }");
    let elsewhere = thread::scope(|scope| scope.spawn(|| format!("{shape:?}")).join());
    assert_eq!(elsewhere.unwrap(), "Tile(3)");
}

#[test]
fn a_protocol_can_be_an_error() {
    #[objc_protocol]
    trait Fault: error::Error {}

    #[objc_class]
    #[derive(Debug)]
    struct Outage {
        cause: io::Error,
    }

    impl fmt::Display for Outage {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("outage")
        }
    }

    impl error::Error for Outage {
        fn source(&self) -> Option<&(dyn error::Error + 'static)> {
            Some(&self.cause)
        }
    }

    #[objc_class]
    impl Fault for Outage {}

    let outage = Id::new(Outage { base: Object::new(), cause: io::Error::other("cable") });
    let error: Box<dyn error::Error + Send + Sync> = outage.upcast::<dyn Fault>().into();
    assert_eq!(format!("{error}: {}", error.source().unwrap()), "outage: cable");
    assert!(Mock::<dyn Fault>::new().source().is_none());
}

#[test]
fn a_supertrait_is_known_by_its_type_and_not_by_its_name() {
    #[objc_protocol]
    trait Display {}

    #[objc_protocol]
    trait Screen: Display + fmt::Display {}

    let parents = |protocol: Protocol| protocol.parents().collect::<Vec<_>>();
    assert_eq!(parents(Protocol::of::<dyn Screen>()), [Protocol::of::<dyn Display>()]);
    assert_eq!(parents(Protocol::of::<dyn Node>()), []);
    let node: Id<dyn Node> = Id::<Link>::default().upcast();
    assert!(node.downcast_ref::<Link>().is_some());
}
