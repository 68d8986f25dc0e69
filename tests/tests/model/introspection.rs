use objrt::prelude::*;

use crate::{instance, returning, subclass, texts};

const ANIMAL_LINE: u32 = line!() + 5;
/// A living thing.
///
/// It moves.
#[objc_class]
struct Animal {
    /// In grams.
    weight: u64,
    names: Vec<String>,
}

const FEED_LINE: u32 = line!() + 4;
#[objc_class]
impl Animal {
    /// Gives it food.
    fn feed(&self, food: &Object, _grams: i32) -> bool {
        food.is_placed() && self.weight > 0 && self.names.is_empty()
    }

    #[selector("sleep")]
    fn rest(&self) {}

    fn migrate(&self, distance: f64);

    fn kingdom() -> &'static str {
        "animalia"
    }
}

#[objc_class(extends = Animal)]
struct Bird;

#[objc_class(extends = Bird)]
struct Finch;

#[objc_class(extends = Animal)]
struct Ant;

#[test]
fn a_class_knows_its_source_and_its_own_fields() {
    let class = Animal::class();
    assert_eq!(class.doc(), "A living thing.\n\nIt moves.");
    assert_eq!(class.module_path(), Some(module_path!()));
    let location = class.declared_at().unwrap();
    assert_eq!((location.file(), location.line()), (file!(), ANIMAL_LINE));

    let [weight, names] = class.fields() else { panic!("expected two fields") };
    assert_eq!((weight.name(), weight.doc()), ("weight", "In grams.".into()));
    assert_eq!(names.offset(), std::mem::offset_of!(Animal, names));
    assert_eq!(names.ty().to_string(), "Vec<String>");
    assert!(Bird::class().fields().is_empty() && class.metaclass().fields().is_empty());
    assert_eq!(Finch::class().field("names").unwrap().offset(), names.offset());
    assert!(class.field("base").is_none());
}

#[test]
fn a_method_knows_its_names_types_and_source() {
    let feed = Animal::class().instance_method(sel!(feed:grams:)).unwrap();
    assert_eq!((feed.name(), feed.param_names()), (Some("feed"), vec!["food", "grams"]));
    assert_eq!(feed.signature().to_string(), "fn(&Object, i32) -> bool");
    assert_eq!(feed.type_encoding(), "B28@0:8@16i24");
    assert_eq!((feed.doc(), feed.category()), ("Gives it food.".into(), None));
    assert_eq!((feed.declared_at().unwrap().line(), feed.changed_at()), (FEED_LINE, None));
    assert_eq!(Animal::class().instance_method(sel!(sleep)).unwrap().name(), Some("rest"));
}

#[test]
fn an_added_method_knows_where_it_was_added() {
    let class = subclass("Appended", Object::class());
    let (added, line) = (class.add_method(sel!(name), returning("")), line!());
    added.unwrap();
    let [method] = &class.methods()[..] else { panic!("expected one method") };
    assert_eq!((method.changed_at().unwrap().line(), method.declared_at()), (line, None));
}

#[test]
fn method_lists_leave_out_inherited_and_declared_only_methods() {
    let class = Animal::class();
    assert_eq!(texts(class.methods()), ["-[Animal feed:grams:]", "-[Animal sleep]"]);
    assert_eq!(texts(class.class_methods()), ["+[Animal kingdom]"]);
    assert_eq!(class.class_method(sel!(kingdom)), class.class_methods().pop());
    assert!(class.class_methods()[0].is_class_method());
    assert_eq!(Bird::class().methods(), []);

    let [migrate] = &class.declared_only_methods()[..] else { panic!("expected one method") };
    assert!(migrate.is_declared_only() && migrate.imp() == Imp::forward());
    assert_eq!(migrate.signature().to_string(), "fn(f64)");
    assert_eq!(class.instance_method(sel!(migrate:)), None);
}

#[test]
fn a_declared_method_moves_to_the_main_list_once_it_has_a_body_of_its_type() {
    #[objc_class]
    struct Promise;

    #[objc_class]
    impl Promise {
        fn name(&self) -> String;
    }

    let class = Promise::class();
    assert!(class.add_method(sel!(name), imp!(|_: &Promise| {})).is_err());
    class.add_method(sel!(name), returning("kept")).unwrap();
    assert_eq!((class.methods().len(), class.declared_only_methods().len()), (1, 0));
}

#[test]
fn subclasses_include_those_never_used() {
    assert_eq!(texts(Animal::class().subclasses()), ["Ant", "Bird"]);
    assert_eq!(texts(Animal::class().descendants()), ["Ant", "Bird", "Finch"]);
    assert_eq!(Bird::class().metaclass().subclasses(), [Finch::class().metaclass()]);
}

#[test]
fn subclasses_show_neither_a_hooked_objects_class_nor_the_root_metaclass() {
    let root = ClassBuilder::root("Lonely").method(sel!(name), returning("")).register().unwrap();
    let object = instance(root);
    let hook = || Hook::selector(root, sel!(name), Invocation::proceed);
    let _token = hook().on(&object).install().unwrap();
    assert_eq!((root.subclasses(), root.descendants()), (vec![], vec![]));
    assert_eq!(object.class(), root);
}
