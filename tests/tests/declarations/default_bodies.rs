//! The default bodies of a protocol, most of them another crate's.

use std::cell::Cell;
use std::fmt;

use objrt::prelude::*;
use objrt_tests::shapes::{Shape, Tile};
use objrt_tests::support::{instance, panic_message, subclass};

macro_rules! display {
    ($($class:ident),*) => {$(
        impl fmt::Display for $class {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(stringify!($class))
            }
        }
    )*};
}

display!(Triangle, Thin, Local);

#[objc_class]
#[derive(Debug, Default)]
struct Triangle;

#[objc_class]
impl Shape for Triangle {
    fn side(&self) -> u32 {
        4
    }

    fn area(&self) -> u32 {
        7
    }

    fn corners() -> u32 {
        3
    }
}

#[objc_class(extends = Triangle)]
#[derive(Debug, Default)]
struct Thin;

#[objc_class]
impl Shape for Thin {
    fn side(&self) -> u32;
}

#[objc_class(unsendable)]
#[derive(Debug, Default)]
struct Local {
    side: Cell<u32>,
}

#[objc_class]
impl Shape for Local {
    fn side(&self) -> u32 {
        self.side.get() + 2
    }
}

#[test]
fn a_default_is_a_method_of_the_class_that_omits_it() {
    let tile = Id::<Tile>::default();
    assert!(tile.responds_to(sel!(area)));
    assert_eq!((tile.area(), msg_send![tile, area => u32]), (9, 9));
    assert_eq!(msg_send![tile, labelFrom: "<", to: ">".to_owned() => String], "<9>");
    assert_eq!(tile.perform_named("area", []).unwrap().as_u64(), Some(9));
    assert_eq!((Tile::corners(), msg_send![Tile::class(), corners => u32]), (4, 4));

    let method = Tile::class().instance_method(sel!(labelFrom:to:)).unwrap();
    assert_eq!((method.class(), method.name()), (Tile::class(), Some("label")));
    let declared = Protocol::of::<dyn Shape>().instance_method(sel!(area)).unwrap();
    assert!(declared.has_default() && !declared.is_optional());
}

#[tokio::test]
async fn a_default_sends_messages_to_its_object_or_class_in_a_task() {
    let shape: Id<dyn Shape> = Id::<Triangle>::default().upcast();
    assert_eq!(shape.label("", String::new()), "7");
    let task = tokio::spawn(async move { (shape.total(2).await, Triangle::angles().await) });
    assert_eq!(task.await.unwrap(), (14, 180));
    assert_eq!(Tile::angles().await, 360);
}

#[test]
fn an_inherited_method_wins_over_a_default() {
    assert_eq!((Id::<Thin>::default().area(), Thin::corners()), (7, 3));
}

#[test]
fn a_subclass_overrides_a_default_and_calls_super() {
    #[objc_class(extends = Tile)]
    #[derive(Default)]
    struct Double;

    #[objc_class]
    impl Double {
        #[overrides]
        fn area(&self) -> u32 {
            super.area() * 2
        }

        fn corners() -> u32 {
            super.corners() * 2
        }
    }

    let tile: Id<Tile> = Id::<Double>::default().upcast();
    assert_eq!((tile.area(), tile.label("", String::new())), (18, "18".to_owned()));
    assert_eq!(Double::corners(), 8);
}

#[tokio::test]
async fn self_in_a_class_methods_default_is_the_class_that_adopts_it_again() {
    #[objc_class(extends = Tile)]
    #[derive(Debug)]
    struct Hexagon;

    display!(Hexagon);

    #[objc_class]
    impl Shape for Hexagon {
        fn side(&self) -> u32;

        fn corners() -> u32 {
            6
        }
    }

    assert_eq!(Hexagon::angles().await, 720);
}

#[test]
fn a_subclass_calls_the_default_of_a_root_class() {
    #[objc_class(root)]
    #[derive(Default)]
    struct Bare;

    #[objc_class]
    impl Named for Bare {}

    #[objc_class(extends = Bare)]
    #[derive(Default)]
    struct Clad;

    #[objc_class]
    impl Clad {
        fn description(&self) -> String {
            super.description() + "!"
        }
    }

    assert_eq!(Id::<Clad>::default().to_string(), "named!");
}

#[test]
fn a_default_is_hooked_and_swizzled() {
    let class = subclass("Swizzled", Tile::class());
    let tile = instance(class).downcast::<Tile>().unwrap();
    let _class =
        Hook::after(method!(Tile::area), |_, area| *area += 1).on(&tile).install().unwrap();
    let by_protocol = Hook::after(method!(<dyn Shape>::area), |_, area| *area += 10);
    let _protocol = by_protocol.on(&tile).install().unwrap();
    assert_eq!(tile.area(), 20);
    class.add_method(sel!(area), imp!(|_: &Tile| -> u32 { 100 })).unwrap();
    assert_eq!((tile.area(), Id::<Tile>::default().area()), (111, 9));
}

#[tokio::test]
async fn the_defaults_of_an_unsendable_class_reach_it_only_on_its_thread() {
    let shape: Id<dyn Shape> = Id::<Local>::default().upcast();
    assert_eq!(shape.total(2).await, 8);
    let elsewhere = shape.clone();
    let thread = std::thread::spawn(move || panic_message(|| elsewhere.area()));
    assert!(thread.join().unwrap().contains("unsendable"));
}

#[test]
fn a_class_that_adopts_at_run_time_gets_the_defaults() {
    let (protocol, side) = (Protocol::of::<dyn Shape>(), imp!(|_: &Object| -> u32 { 5 }));
    let builder = |name| ClassBuilder::new(name, Object::class()).method(sel!(side), side.clone());
    let built = instance(builder("BuiltShape").protocol(protocol).register().unwrap());
    assert_eq!(built.downcast_ref::<dyn Shape>().unwrap().area(), 25);

    let late = instance(builder("LateShape").register().unwrap());
    assert!(try_msg_send![late, area => u32].is_err() && !late.responds_to(sel!(area)));
    late.class().add_protocol(protocol);
    assert_eq!(msg_send![late, area => u32], 25);
}

#[test]
fn a_mock_and_a_proxy_answer_in_the_place_of_a_default() {
    let mock = Mock::<dyn Shape>::new();
    mock.expect(method!(<dyn Shape>::area)).returning(|()| 1);
    assert_eq!(mock.area(), 1);

    let triangle = Id::<Triangle>::default();
    assert_eq!(Id::new(WeakProxy::new(&triangle)).assume_protocol::<dyn Shape>().area(), 7);
    let partial = Mock::partial(&triangle);
    partial.stub(method!(<dyn Shape>::area)).returning(|()| 2);
    assert_eq!(triangle.label("", String::new()), "2");
}

#[objc_protocol]
trait Named {
    fn description(&self) -> String {
        "named".to_owned()
    }

    fn nickname(&self) -> Option<String> {
        panic!("has none")
    }

    #[tracing::instrument(skip(self))]
    fn r#type(&self, _: u8) -> u8 {
        1
    }

    #[cfg(any())]
    fn absent(&self) -> Missing {
        missing()
    }
}

#[objc_class]
#[derive(Default)]
struct Pet;

#[objc_class]
impl Pet {
    fn r#type(&self, _: u8) -> u8 {
        2
    }
}

#[objc_category(Naming)]
impl Named for Pet {}

#[test]
fn a_default_outranks_the_root_class_but_not_the_classs_own_method() {
    let pet: Id<dyn Named> = Id::<Pet>::default().upcast();
    assert_eq!((pet.to_string().as_str(), pet.r#type(0)), ("named", 2));
    assert_eq!(pet.upcast::<Object>().description(), "named");
}

#[test]
fn a_guard_contains_a_panic_in_a_default() {
    let pets = || Pointcut::tree(Pet::class());
    let guard = CrashGuard::new().matching(pets()).catching_panics(pets());
    let _guard = guard.on_report(|_| {}).install();
    assert_eq!(Id::<Pet>::default().nickname(), None);
}
