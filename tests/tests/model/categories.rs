use std::task::{Context, Poll, Waker};

use objrt::CategoryConflict;
use objrt::prelude::*;
use objrt_tests::support::{note, notes};

use crate::{instance, subclass, texts};

#[objc_class]
#[derive(Default)]
struct Vehicle;

#[objc_class]
impl Vehicle {
    fn horn(&self) -> String {
        "beep".into()
    }

    fn wheels(&self) -> u8 {
        4
    }
}

#[objc_class(extends = Vehicle)]
#[derive(Default)]
struct Truck;

#[objc_class]
impl Truck {
    fn horn(&self) -> String {
        "honk".into()
    }

    fn horn_twice(&self) -> String {
        self.horn().repeat(2)
    }

    fn maker() -> String {
        "class".into()
    }
}

#[objc_category(Hauling)]
impl Truck {
    fn payload(&self, crates: u32) -> u32 {
        crates * 50
    }

    fn horn(&self) -> String {
        super.horn().to_uppercase()
    }

    fn wheels(&self) -> u8 {
        super.wheels() + 2
    }

    fn maker() -> String {
        "category".into()
    }
}

#[objc_class(extends = Truck)]
#[derive(Default)]
struct Tanker;

#[objc_class]
impl Tanker {
    fn payload(&self, crates: u32) -> u32 {
        msg_send![super, payload: crates => u32] + 1
    }
}

#[test]
fn a_category_adds_methods_for_typed_calls_and_selectors() {
    let truck = Id::new(Truck::default());
    assert_eq!(truck.payload(2), 100);
    assert_eq!(msg_send![truck, payload: 3_u32 => u32], 150);
    assert!(!Vehicle::class().instances_respond_to(sel!(payload:)));
}

#[test]
fn a_category_replaces_the_classs_own_method_for_every_caller() {
    let truck = Id::new(Truck::default());
    for _ in 0..2 {
        assert_eq!(truck.horn(), "BEEP");
        assert_eq!(truck.horn_twice(), "BEEPBEEP");
        assert_eq!(Vehicle::horn(&truck), "BEEP");
        assert_eq!(msg_send![truck, horn => String], "BEEP");
        assert_eq!(Truck::maker(), "category");
    }
}

#[test]
fn a_category_overrides_an_inherited_method_and_reaches_it_with_super() {
    let truck: Id<Vehicle> = Id::new(Truck::default()).upcast();
    assert_eq!((truck.wheels(), truck.wheels()), (6, 6));
    assert_eq!(Id::new(Vehicle::default()).wheels(), 4);
}

#[test]
fn a_subclass_overrides_a_categorys_method() {
    let tanker: Id<Truck> = Id::new(Tanker::default()).upcast();
    assert_eq!((tanker.payload(1), tanker.payload(1)), (51, 51));
}

#[test]
fn a_replaced_method_stays_listed_after_the_winner_and_can_be_run() {
    let mut horns = Truck::class().methods();
    horns.retain(|method| method.selector() == sel!(horn));
    let origins: Vec<_> = horns.iter().map(|own| (own.category(), own.is_shadowed())).collect();
    assert_eq!(origins, [(Some("Hauling"), false), (None, true)]);
    let truck = Id::new(Truck::default());
    assert_eq!(msg_send![horns[1].imp().on(&truck), horn => String], "honk");
}

#[test]
fn a_categorys_method_counts_as_the_classs_own_when_adding() {
    let imp = imp!(|_: &Truck, _: u32| -> u32 { 0 });
    let error = Truck::class().add_method(sel!(payload:), imp).unwrap_err();
    assert!(matches!(error, ClassError::MethodExists { .. }));
}

#[objc_category(Tagging)]
impl Object {
    fn category_tag(&self) -> String {
        format!("tagged {}", self.class())
    }
}

#[test]
fn a_category_on_object_reaches_every_instance_and_class() {
    assert_eq!(Id::new(Truck::default()).category_tag(), "tagged Truck");
    assert_eq!(instance(subclass("Taggable", Object::class())).category_tag(), "tagged Taggable");
    assert_eq!(msg_send![Vehicle::class(), category_tag => String], "tagged Vehicle");
}

#[objc_class]
#[derive(Default)]
struct Contested;

macro_rules! claim {
    ($name:ident, $priority:literal, $($method:ident),*) => {
        #[objc_category($name, priority = $priority)]
        impl Contested {
            $(fn $method(&self) -> &'static str { stringify!($name) })*
        }
    };
}

claim!(Beta, 0, by_name, by_priority);
claim!(Zeta, -1, by_name);
claim!(Gamma, 0, by_name, unrivalled);
claim!(Alpha, 1, by_priority);

#[test]
fn the_higher_priority_wins_and_then_the_later_name() {
    let object = Id::new(Contested::default());
    assert_eq!(msg_send![object, by_name => &'static str], "Gamma");
    assert_eq!(Beta::by_name(&*object), "Gamma");
    assert_eq!(Beta::by_priority(&*object), "Alpha");
    let names: Vec<_> = Contested::class().categories().iter().map(|own| own.name()).collect();
    assert_eq!(names, ["Alpha", "Gamma", "Beta", "Zeta"]);
}

#[test]
fn categories_that_implement_one_selector_are_reported() {
    let conflicts = Contested::class().category_conflicts();
    assert_eq!(texts(conflicts.iter().map(|own| own.selector)), ["by_name", "by_priority"]);
    assert_eq!(
        conflicts[1].to_string(),
        "-[Contested by_priority] is in several categories: \
         model::categories::Alpha over model::categories::Beta",
    );
    assert!(CategoryConflict::all().contains(&conflicts[0]));
    assert_eq!(Truck::class().category_conflicts(), []);
}

#[test]
fn a_category_describes_itself() {
    let [hauling] = Truck::class().categories()[..] else { panic!("expected one category") };
    assert_eq!(hauling.to_string(), "Truck(Hauling)");
    assert_eq!((hauling.module_path(), hauling.priority()), (module_path!(), 0));
    assert_eq!(
        texts(hauling.methods()),
        ["+[Truck maker]", "-[Truck horn]", "-[Truck payload:]", "-[Truck wheels]"],
    );
}

#[objc_class]
#[derive(Default)]
struct Plain;

#[objc_protocol]
trait Shiny {
    fn gloss(&self) -> u8;
}

#[objc_category(Dynamic)]
impl Plain {
    #[resolve_instance_method]
    fn resolve(class: Class, selector: Sel) -> bool {
        selector == sel!(resolved) && class.add_method(selector, crate::returning("yes")).is_ok()
    }

    #[forwarding_target_for_selector]
    fn target(&self, selector: Sel) -> Option<Id<Object>> {
        (selector == sel!(horn)).then(|| Id::new(Vehicle::default()).upcast())
    }
}

#[objc_category(Polish)]
impl Shiny for Plain {
    fn gloss(&self) -> u8 {
        9
    }
}

#[test]
fn a_category_supplies_a_resolver_and_a_forwarder() {
    let plain = Id::new(Plain::default());
    assert_eq!(msg_send![plain, resolved => String], "yes");
    assert_eq!(msg_send![plain, horn => String], "beep");
}

#[test]
fn a_category_adopts_a_protocol() {
    let shiny = Protocol::of::<dyn Shiny>();
    assert_eq!(Plain::class().protocols(), [shiny]);
    assert_eq!(Plain::class().categories()[0].protocols(), [shiny]);
    assert_eq!(Id::new(Plain::default()).upcast::<dyn Shiny>().gloss(), 9);
}

#[test]
fn registering_a_linked_category_again_changes_nothing() {
    #[objc_class]
    #[derive(Default)]
    struct Relinked;

    #[objc_category(Naming)]
    impl Relinked {
        fn name(&self) -> String {
            "category".into()
        }
    }

    let class = Relinked::class();
    class.replace_method(sel!(name), crate::returning("swizzled")).unwrap();
    Naming.register();
    assert_eq!(class.categories().len(), 1);
    assert_eq!(Id::new(Relinked::default()).name(), "swizzled");
}

#[test]
fn a_category_replaces_hooks_accessors_and_async_methods() {
    #[objc_class]
    #[derive(Default)]
    struct Kiosk {
        #[property]
        sign: Prop<String>,
    }

    #[objc_class]
    impl Kiosk {
        #[initialize]
        fn initialize(_class: Class) {
            note("the class's");
        }

        async fn wait(&self) -> u8 {
            1
        }
    }

    #[objc_category(Refit)]
    impl Kiosk {
        #[initialize]
        fn initialize(_class: Class) {
            note("the category's");
        }

        fn sign(&self) -> String {
            self.sign.get() + "!"
        }

        async fn wait(&self) -> u8 {
            2
        }
    }

    let kiosk = Id::new(Kiosk::default());
    kiosk.set_sign("open".into());
    assert_eq!((notes(), kiosk.sign()), (vec!["the category's".into()], "open!".into()));
    let poll = kiosk.wait().as_mut().poll(&mut Context::from_waker(Waker::noop()));
    assert_eq!(poll, Poll::Ready(2));
}
