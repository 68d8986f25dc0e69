use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;

use objrt::prelude::*;
use objrt_tests::support::{Drops, Tracked, note, notes, panic_message};

use crate::{assert_says, instance, subclass};

static COLOUR: AssociatedKey<String> = AssociatedKey::new();
static SHAPE: AssociatedKey<String> = AssociatedKey::new();
static TRACKED: AssociatedKey<Tracked> = AssociatedKey::new();

fn object() -> Id<Object> {
    Id::new(Object::new())
}

#[test]
fn a_value_belongs_to_one_object_and_one_key() {
    let (a, b) = (object(), object());
    a.set_associated(&COLOUR, "red".into());
    assert_eq!(a.associated(&COLOUR).unwrap(), "red");
    assert_eq!((a.associated(&SHAPE), b.associated(&COLOUR)), (None, None));
}

#[test]
fn a_class_has_values_that_neither_subclasses_nor_instances_inherit() {
    let class = subclass("Painted", Object::class());
    class.set_associated(&COLOUR, "blue".into());
    assert_eq!(class.associated(&COLOUR).unwrap(), "blue");
    assert_eq!(subclass("Repainted", class).associated(&COLOUR), None);
    assert_eq!(instance(class).associated(&COLOUR), None);
    assert_eq!(class.metaclass().associated(&COLOUR), None);
}

#[test]
fn a_value_drops_when_replaced_removed_or_cleared_or_with_its_object() {
    let (drops, object) = (Drops::default(), object());
    object.set_associated(&TRACKED, drops.track());
    object.set_associated(&TRACKED, drops.track());
    assert_eq!(drops.count(), 1);
    object.remove_associated(&TRACKED);
    assert!(drops.count() == 2 && object.associated(&TRACKED).is_none());

    object.set_associated(&TRACKED, drops.track());
    object.set_associated(&COLOUR, "green".into());
    object.clear_associated();
    assert_eq!((drops.count(), object.associated(&COLOUR)), (3, None));

    object.set_associated(&TRACKED, drops.track());
    drop(object);
    assert_eq!(drops.count(), 4);
}

#[test]
fn many_keys_keep_their_values() {
    static KEYS: [AssociatedKey<usize>; 200] = [const { AssociatedKey::new() }; 200];
    let object = object();
    KEYS.iter().enumerate().for_each(|(index, key)| object.set_associated(key, index));
    assert!(KEYS.iter().map(|key| object.associated(key).unwrap()).eq(0..200));
}

#[test]
fn an_id_keeps_its_object_and_a_weak_does_not() {
    static STRONG: AssociatedKey<Id<Object>> = AssociatedKey::new();
    static WEAK: AssociatedKey<Weak<Object>> = AssociatedKey::new();
    let (owner, friend) = (object(), object());
    owner.set_associated(&WEAK, Id::downgrade(&friend));
    owner.set_associated(&STRONG, friend);
    assert!(owner.associated(&WEAK).unwrap().upgrade().is_some());
    owner.remove_associated(&STRONG);
    assert!(owner.associated(&WEAK).unwrap().upgrade().is_none());
}

#[test]
fn the_old_value_drops_after_the_new_one_is_in_place_and_can_read_it() {
    static SLOT: AssociatedKey<Arc<Parting>> = AssociatedKey::new();
    struct Parting(&'static str, Weak<Object>);

    impl Drop for Parting {
        fn drop(&mut self) {
            let successor = self.1.upgrade().and_then(|owner| owner.associated(&SLOT));
            note(successor.map_or("nobody", |successor| successor.0));
        }
    }

    let owner = object();
    for name in ["old", "new"] {
        owner.set_associated(&SLOT, Arc::new(Parting(name, Id::downgrade(&owner))));
    }
    drop(owner);
    assert_eq!(notes(), ["new", "nobody"]);
}

#[test]
fn values_are_readable_in_dealloc_and_drop_after_the_fields() {
    static LAST: AssociatedKey<Noted> = AssociatedKey::new();
    struct Noted(&'static str);

    impl Drop for Noted {
        fn drop(&mut self) {
            note(self.0);
        }
    }

    #[objc_class]
    struct Mortal {
        _field: Noted,
        this: Prop<Weak<Mortal>>,
    }

    #[objc_class]
    impl Mortal {
        #[dealloc]
        fn dealloc(&self) {
            assert!(self.this.upgrade().is_none());
            note(self.associated(&COLOUR).unwrap());
        }
    }

    let mortal = Mortal { base: Object::new(), _field: Noted("field"), this: Prop::default() };
    let mortal = Id::new(mortal);
    mortal.this.set(Id::downgrade(&mortal));
    mortal.set_associated(&LAST, Noted("associated"));
    mortal.set_associated(&COLOUR, "dealloc".into());
    mortal.set_class(subclass("BuiltMortal", Mortal::class())).unwrap();
    drop(mortal);
    assert_eq!(notes(), ["dealloc", "field", "associated"]);
}

#[test]
fn a_category_keeps_state_that_racing_threads_share() {
    static VISITS: AssociatedKey<Arc<AtomicU32>> = AssociatedKey::new();

    #[objc_category(Visited)]
    impl Object {
        fn count_visit(&self) -> u32 {
            self.associated_or_insert_with(&VISITS, Arc::default).fetch_add(1, Ordering::Relaxed)
        }
    }

    let objects: Vec<_> = (0..200).map(|_| object()).collect();
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| objects.iter().for_each(|object| _ = object.count_visit()));
        }
    });
    assert!(objects.iter().all(|object| object.count_visit() == 3));
}

#[test]
fn a_value_that_is_not_placed_has_none_and_takes_none() {
    let unplaced = Object::new();
    assert_eq!(unplaced.associated(&COLOUR), None);
    let message = panic_message(|| unplaced.set_associated(&COLOUR, String::new()));
    assert_says(message, "`Id::new` has not placed");
}
