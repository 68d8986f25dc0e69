use objrt::prelude::*;
use objrt_tests::support::panic_message;

use crate::{assert_says, instance, subclass, texts};

/// Something with a label.
#[objc_protocol]
trait Labelled {
    fn label(&self) -> String;
}

#[objc_protocol]
trait Shelf: Labelled {
    /// Stores an item.
    #[selector("putItem:count:")]
    fn put(&self, item: &str, count: u8) -> bool;
    fn capacity() -> u32;
    #[optional]
    fn dust(&self);
    #[optional]
    fn height(&self) -> u32 {
        30
    }
    #[optional]
    fn material() -> String {
        "wood".into()
    }
}

#[objc_class]
#[derive(Default)]
struct Rack;

#[objc_class]
impl Labelled for Rack {
    fn label(&self) -> String {
        "rack".into()
    }
}

#[objc_class]
impl Shelf for Rack {
    fn put(&self, item: &str, count: u8) -> bool {
        item.len() < usize::from(count)
    }

    fn capacity() -> u32 {
        12
    }
}

#[objc_class(extends = Rack)]
#[derive(Default)]
struct TallRack;

#[objc_class]
impl TallRack {
    fn label(&self) -> String {
        format!("tall {}", super.label())
    }

    fn height(&self) -> u32 {
        200
    }
}

#[objc_class(extends = TallRack)]
#[derive(Default)]
struct TallestRack;

fn shelf() -> Protocol {
    Protocol::of::<dyn Shelf>()
}

fn labelled() -> Protocol {
    Protocol::of::<dyn Labelled>()
}

#[test]
fn a_call_through_a_protocol_is_a_message_under_the_protocols_selector() {
    let rack: Id<dyn Shelf> = Id::new(Rack::default()).upcast();
    assert!(rack.put("cup", 4));
    assert!(!msg_send![rack, putItem: "saucer", count: 4_u8 => bool]);
    assert_eq!(size_of_val(&rack), size_of::<usize>());
}

#[test]
fn a_subclass_reaches_the_protocol_of_an_ancestor() {
    let tall: Id<dyn Shelf> = Id::new(TallestRack::default()).into_protocol();
    assert_eq!(tall.label(), "tall rack");
    assert_eq!(Id::new(Rack::default()).into_protocol::<dyn Labelled, _>().label(), "rack");
}

#[test]
fn a_protocol_upcasts_to_its_parent_and_to_object_and_downcasts_back() {
    let rack: Id<dyn Shelf> = Id::new(Rack::default()).upcast();
    let object: Id<Object> = rack.upcast::<dyn Labelled>().upcast();
    assert_eq!(object.downcast_ref::<dyn Labelled>().unwrap().label(), "rack");
    assert!(object.downcast::<dyn Shelf>().unwrap().downcast::<Rack>().is_ok());
    assert!(Id::new(Object::new()).downcast::<dyn Shelf>().is_err());
}

#[test]
fn class_methods_go_to_the_class() {
    fn describe<S: Shelf>() -> String {
        format!("{} {}", S::capacity(), S::material())
    }
    assert_eq!(describe::<Rack>(), "12 wood");
    assert_eq!(msg_send![TallRack::class(), capacity => u32], 12);
}

#[test]
fn an_optional_method_falls_back_to_its_body_until_the_object_has_one() {
    let class = subclass("AdjustableRack", Rack::class());
    let rack = instance(class).downcast::<dyn Shelf>().unwrap();
    assert_eq!(rack.height(), 30);
    assert!(!rack.responds_to(sel!(height)));
    class.add_method(sel!(height), imp!(|_: &Rack| -> u32 { 45 })).unwrap();
    assert_eq!(rack.height(), 45);
    assert_eq!(Id::new(TallRack::default()).into_protocol::<dyn Shelf, _>().height(), 200);
}

#[test]
fn an_optional_method_with_no_body_is_unrecognized() {
    let rack = Id::new(Rack::default());
    assert_says(panic_message(|| rack.dust()), "-[Rack dust]: unrecognized selector");
}

#[test]
fn conformance_covers_superclasses_and_inherited_protocols_but_the_list_does_not() {
    assert!(TallRack::class().conforms_to(shelf()));
    assert!(Id::new(TallRack::default()).conforms_to(labelled()));
    assert!(!Object::class().conforms_to(labelled()));
    assert_eq!(Rack::class().protocols(), [labelled(), shelf()]);
    assert_eq!(TallRack::class().protocols(), []);
}

#[test]
fn having_the_methods_is_not_conforming() {
    let builder = ClassBuilder::new("Lookalike", Object::class());
    let class = builder.method(sel!(label), crate::returning("alike")).register().unwrap();
    assert!(!class.conforms_to(labelled()));
    assert_eq!(instance(class).assume_protocol::<dyn Labelled>().label(), "alike");
}

#[test]
fn adding_a_protocol_reaches_descendants_that_had_been_asked() {
    let class = subclass("LateAdopter", Object::class());
    let child = instance(subclass("LateAdopterChild", class));
    assert!(!child.conforms_to(labelled()));
    assert!(class.add_protocol(shelf()));
    assert!(child.conforms_to(labelled()));
    assert!(!class.add_protocol(shelf()));
    assert!(!class.add_protocol(labelled()));
    assert_eq!(class.protocols(), [shelf()]);
    assert!(child.class().add_protocol(shelf()), "a superclass's adoption does not count");
}

#[test]
fn a_protocol_conforms_to_itself_and_its_ancestors() {
    assert!(shelf().conforms_to(shelf()) && shelf().conforms_to(labelled()));
    assert!(!labelled().conforms_to(shelf()));
    assert_eq!(shelf().parents().collect::<Vec<_>>(), [labelled()]);
}

/// Stacks a diamond on `$base` for each name, which doubles the paths down to it.
macro_rules! diamonds {
    ($base:path;) => {};
    ($base:path; $name:ident $($rest:ident)*) => {
        mod $name {
            #[objrt::objc_protocol]
            pub trait Left: $base {}
            #[objrt::objc_protocol]
            pub trait Right: $base {}
            #[objrt::objc_protocol]
            pub trait Top: Left + Right {}
        }
        diamonds!(super::$name::Top; $($rest)*);
    };
}

#[objc_protocol]
pub trait Bedrock {
    fn depth(&self) -> u32;
}

diamonds!(super::Bedrock; a b c d e f g h i j k l m n o p q r s t u v w x y z);

#[test]
fn a_protocol_that_is_inherited_by_many_paths_counts_once() {
    let names = texts(Protocol::of::<dyn a::Top>().lineage().iter());
    assert_eq!(names, ["Top", "Left", "Bedrock", "Right"]);

    let top = Protocol::of::<dyn z::Top>();
    assert_eq!(top.lineage().len(), 1 + 3 * 26);
    assert!(top.conforms_to(Protocol::of::<dyn Bedrock>()) && !top.conforms_to(shelf()));
    assert!(top.instance_method(sel!(depth)).is_some());
    assert!(top.instance_method(sel!(label)).is_none());
}

#[test]
fn looking_a_method_up_searches_parents_but_listing_does_not() {
    let selectors = texts(shelf().methods().iter().map(|method| method.selector()));
    assert_eq!(selectors, ["putItem:count:", "capacity", "dust", "height", "material"]);
    assert!(shelf().instance_method(sel!(label)).is_some());
    assert!(shelf().instance_method(sel!(capacity)).is_none());
    assert!(!shelf().class_method(sel!(capacity)).unwrap().is_optional());
    assert!(shelf().class_method(sel!(material)).unwrap().is_optional());

    let put = shelf().instance_method(sel!(putItem:count:)).unwrap();
    assert_eq!(put.signature().to_string(), "fn(&str, u8) -> bool");
    assert_eq!((put.param_names(), put.doc()), (vec!["item", "count"], "Stores an item.".into()));
}

#[test]
fn protocols_are_found_by_name_or_path() {
    assert_eq!(Protocol::named("Shelf"), Ok(shelf()));
    assert_eq!(Protocol::named("model::protocols::Shelf"), Ok(shelf()));
    let unknown = Protocol::named("Shelves").unwrap_err().to_string();
    assert!(unknown.starts_with("no protocol is named `Shelves` (nearest: Shelf"), "{unknown}");
}

#[test]
fn a_name_that_two_protocols_share_is_an_error_that_lists_both() {
    mod left {
        #[objrt::objc_protocol]
        pub trait Twin {}
    }
    mod right {
        #[objrt::objc_protocol]
        pub trait Twin {}
    }

    let error = Protocol::named("Twin").unwrap_err().to_string();
    assert!(error.contains("left::Twin") && error.contains("right::Twin"), "{error}");
    let by_path = Protocol::named("model::protocols::right::Twin");
    assert_eq!(by_path, Ok(Protocol::of::<dyn right::Twin>()));
    assert_ne!(by_path, Ok(Protocol::of::<dyn left::Twin>()));
    assert_eq!(Protocol::register::<dyn Shelf>(), shelf());
    assert_eq!(Protocol::all().iter().filter(|&&own| own == shelf()).count(), 1);
    assert_eq!(labelled().doc(), "Something with a label.");
}

#[test]
fn a_method_of_the_class_itself_can_satisfy_a_protocol() {
    #[objc_class]
    #[derive(Default)]
    struct Jar {
        #[property]
        label: Prop<String>,
    }

    #[objc_class]
    impl Labelled for Jar {
        fn label(&self) -> String;
    }

    let jar = Id::new(Jar::default());
    jar.set_label("jam".into());
    assert_eq!(jar.upcast::<dyn Labelled>().label(), "jam");
    assert_eq!(Jar::class().declared_only_methods(), []);
}

#[test]
fn an_object_is_passed_where_its_protocol_is_expected() {
    #[objc_class]
    #[derive(Default)]
    struct Reader;

    #[objc_class]
    impl Reader {
        fn keep(&self, item: Id<dyn Labelled>) -> String {
            item.label()
        }

        fn read(&self, item: &dyn Labelled) -> String {
            item.label()
        }
    }

    let (reader, rack) = (Id::new(Reader::default()), Id::new(TallRack::default()));
    assert_eq!(msg_send![reader, keep: rack.clone() => String], "tall rack");
    assert_eq!(reader.keep(rack.into_protocol()), "tall rack");
    assert_eq!(reader.read(&*Id::new(Rack::default())), "rack");
    let error = try_msg_send![reader, keep: reader.clone() => String].unwrap_err();
    assert!(matches!(error, SendError::ArgumentType { index: 0, .. }), "{error}");
}

#[objc_protocol]
trait Tagged {
    fn label(&self) -> String;
}

#[objc_class]
#[derive(Default)]
struct Crate;

#[objc_class]
impl Crate {
    fn label(&self) -> String {
        "crate".into()
    }
}

#[objc_class]
impl Labelled for Crate {
    fn label(&self) -> String {
        Crate::label(self)
    }
}

#[objc_class]
impl Tagged for Crate {
    fn label(&self) -> String;
}

#[test]
fn a_protocols_method_can_delegate_to_the_classs_own_of_the_same_name() {
    let object = Id::new(Crate::default());
    assert_eq!([object.label(), Labelled::label(&*object), Tagged::label(&*object)], ["crate"; 3]);
}

#[test]
fn a_subclass_overrides_a_method_that_the_class_and_its_protocols_all_name() {
    #[objc_class(extends = Crate)]
    #[derive(Default)]
    struct Chest;

    #[objc_class]
    impl Chest {
        fn label(&self) -> String {
            super.label() + "s"
        }
    }

    assert_eq!(Id::new(Chest::default()).into_protocol::<dyn Tagged, _>().label(), "crates");
}

#[test]
fn a_subclass_implements_its_superclasss_protocol_again() {
    #[objc_class(extends = Rack)]
    #[derive(Default)]
    struct WineRack;

    #[objc_class]
    impl Labelled for WineRack {
        fn label(&self) -> String {
            format!("wine {}", super.label())
        }
    }

    let rack = Id::new(WineRack::default());
    assert_eq!(Rack::label(&rack), "wine rack");
    assert_eq!(rack.upcast::<dyn Labelled>().label(), "wine rack");
}

#[test]
fn a_class_implements_a_child_protocol_of_one_that_its_superclass_implements() {
    #[objc_protocol]
    trait Priced: Labelled {
        fn price(&self) -> u8;
    }

    #[objc_class(extends = Rack)]
    #[derive(Default)]
    struct SaleRack;

    #[objc_class]
    impl Labelled for SaleRack {
        fn label(&self) -> String;
    }

    #[objc_class]
    impl Priced for SaleRack {
        fn price(&self) -> u8 {
            3
        }
    }

    let rack: Id<dyn Priced> = Id::new(SaleRack::default()).upcast();
    assert_eq!((rack.label(), rack.price()), ("rack".into(), 3));
}
