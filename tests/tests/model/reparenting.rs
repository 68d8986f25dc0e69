use objrt::prelude::*;
use objrt_tests::support::{note, notes};

use crate::{assert_says, instance, name_of, named_subclass, returning, subclass};

#[objc_class]
#[derive(Default)]
struct Larva {
    legs: u8,
}

#[objc_class]
impl Larva {
    fn name(&self) -> String {
        "larva".into()
    }
}

#[test]
fn set_class_keeps_identity_fields_associations_and_hooks() {
    static AGE: AssociatedKey<u8> = AssociatedKey::new();
    let moth = named_subclass("Moth", Larva::class());
    let insect = Id::new(Larva { base: Object::new(), legs: 6 });
    insect.set_associated(&AGE, 3);
    assert_eq!((insect.name(), name_of(&insect)), ("larva".into(), "larva".into()));

    assert_eq!(insect.set_class(moth).unwrap(), Larva::class());
    assert_eq!((insect.name(), name_of(&insect)), ("Moth".into(), "Moth".into()));
    assert_eq!((insect.class(), insect.legs, insect.associated(&AGE)), (moth, 6, Some(3)));

    let shout = Hook::after(method!(Larva::name), |_, name| name.push('!'));
    let _token = shout.on(&insect).install().unwrap();
    assert_eq!(insect.name(), "Moth!");
    assert_eq!(insect.set_class(Larva::class()).unwrap(), moth);
    assert_eq!((insect.name(), insect.is_kind_of(moth)), ("larva!".into(), false));
}

#[test]
fn set_class_initializes_the_new_class() {
    let builder = ClassBuilder::new("Pupa", Larva::class());
    let initialize = imp!(|class: Class| note(class.name()));
    let pupa = builder.class_method(sel!(initialize), initialize).register().unwrap();
    Id::new(Larva::default()).set_class(pupa).unwrap();
    assert_eq!(notes(), ["Pupa"]);
}

#[test]
fn set_class_refuses_other_fields_another_root_and_metaclasses() {
    let (insect, object) = (Id::new(Larva::default()), Id::new(Object::new()));
    let error = insect.set_class(Object::class()).unwrap_err();
    assert_says(error, "Object cannot take the place of Larva");
    assert!(matches!(object.set_class(Larva::class()), Err(ClassError::LayoutMismatch { .. })));
    let root = ClassBuilder::root("OtherRoot").register().unwrap();
    assert_says(object.set_class(root).unwrap_err(), "OtherRoot and Object");
    let metaclass = Object::class().metaclass();
    assert!(matches!(object.set_class(metaclass), Err(ClassError::Metaclass { .. })));
    assert!(matches!(root.set_class(Object::class()), Err(ClassError::Metaclass { .. })));
    assert!(matches!(Object::new().set_class(Object::class()), Err(ClassError::Unplaced)));
    assert_eq!((insect.class(), object.class()), (Larva::class(), Object::class()));
}

#[test]
fn set_superclass_moves_both_sides_and_reaches_warm_descendants() {
    let [old, new] = ["OldParent", "NewParent"].map(|name| {
        let class = named_subclass(name, Larva::class());
        class.metaclass().add_method(sel!(name), returning(name)).unwrap();
        class
    });
    let moved = subclass("Moved", old);
    let leaf = instance(subclass("MovedLeaf", moved)).downcast::<Larva>().unwrap();
    let answers = || [leaf.name(), name_of(&leaf), name_of(&leaf.class())];
    assert_eq!(answers(), ["OldParent"; 3]);
    assert!(leaf.is_kind_of(old) && !leaf.is_kind_of(new));

    assert_eq!(moved.set_superclass(new).unwrap(), old);
    assert_eq!(answers(), ["NewParent"; 3]);
    assert!(leaf.is_kind_of(new) && !leaf.is_kind_of(old));
    assert_eq!(moved.metaclass().superclass(), Some(new.metaclass()));
    assert_eq!((old.subclasses(), new.subclasses()), (vec![], vec![moved]));

    moved.set_superclass(Larva::class()).unwrap();
    assert_eq!(leaf.name(), "larva");
}

#[test]
fn super_follows_the_new_superclass() {
    #[objc_class(extends = Larva)]
    #[derive(Default)]
    struct Grub;

    #[objc_class]
    impl Grub {
        fn name(&self) -> String {
            format!("{} {}", super.name(), msg_send![super, name => String])
        }
    }

    let grub = Id::new(Grub::default());
    assert_eq!((grub.name(), grub.name()), ("larva larva".into(), "larva larva".into()));
    Grub::class().set_superclass(named_subclass("Between", Larva::class())).unwrap();
    assert_eq!(grub.name(), "Between Between");
}

#[test]
fn a_new_superclass_brings_its_protocols_and_is_initialized() {
    #[objc_protocol]
    trait Winged {}

    let winged = Protocol::of::<dyn Winged>();
    let parent = ClassBuilder::new("Flier", Object::class())
        .class_method(sel!(initialize), imp!(|class: Class| note(class.name())))
        .protocol(winged);
    let (parent, child) = (parent.register().unwrap(), subclass("Walker", Object::class()));
    assert!(!instance(child).conforms_to(winged));
    child.set_superclass(parent).unwrap();
    assert_eq!(notes(), ["Flier"]);
    assert!(instance(child).conforms_to(winged));
}

#[test]
fn set_superclass_refuses_a_cycle_other_fields_roots_and_metaclasses() {
    let upper = subclass("Upper", Object::class());
    let lower = subclass("Lower", upper);
    let error = upper.set_superclass(lower).unwrap_err();
    assert_says(error, "making Lower the superclass of Upper would form a cycle");
    assert!(matches!(upper.set_superclass(upper), Err(ClassError::SuperclassCycle { .. })));
    assert!(matches!(lower.set_superclass(Larva::class()), Err(ClassError::LayoutMismatch { .. })));
    assert!(matches!(lower.set_superclass(upper.metaclass()), Err(ClassError::Metaclass { .. })));
    assert!(matches!(lower.metaclass().set_superclass(upper), Err(ClassError::Metaclass { .. })));
    let root = ClassBuilder::root("Rootless").register().unwrap();
    assert_says(root.set_superclass(upper).unwrap_err(), "Rootless is a root class");
    assert_eq!((lower.superclass(), upper.superclass()), (Some(upper), Some(Object::class())));
}
