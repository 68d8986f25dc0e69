//! Hierarchies so deep that walking the ancestry once for each class would not finish.

use objrt::prelude::*;
use objrt_tests::support::{note, notes, sized};

use crate::{Node, adding, instance, returning, subclass};

const DEPTH: usize = sized(10_000, 100_000);

/// A line of `depth` classes below a new subclass of `Node`, which comes first.
fn line(
    name: &str,
    depth: usize,
    with_methods: impl Fn(ClassBuilder, usize) -> ClassBuilder,
) -> Vec<Class> {
    let mut line = vec![subclass(name, Node::class())];
    for level in 1..=depth {
        let builder = ClassBuilder::new(format!("{name}{level}"), line[level - 1]);
        line.push(with_methods(builder, level).register().unwrap());
    }
    line
}

#[test]
fn every_class_of_a_deep_line_answers_and_misses() {
    let line = line("Heir", DEPTH, |builder, _| builder);
    let objects: Vec<_> = line.iter().rev().map(|&class| instance(class)).collect();
    line[0].add_method(sel!(number), returning(1)).unwrap();
    let _hook = adding(10).in_class(line[0]).install().unwrap();
    for object in &objects {
        assert_eq!(object.number(), 11);
        assert!(try_msg_send![object, fly].is_err());
    }
}

#[test]
fn every_class_of_a_deep_line_can_override_a_method_and_add_one() {
    let own = |level| Sel::new(&format!("level{level}"));
    let line = line("Rebel", DEPTH, |builder, level| {
        builder.method(sel!(number), returning(level)).method(own(level), returning(level))
    });
    for (level, &class) in line.iter().enumerate().skip(1) {
        assert_eq!(instance(class).number(), level);
        assert!(class.instances_respond_to(own(level)));
    }
}

#[test]
fn a_deep_line_can_be_made_by_moving_classes_and_used_from_its_first_initialize() {
    let top = subclass("Founder", Node::class());
    let youngest = (0..DEPTH).fold(top, |superclass, level| {
        let class = subclass(format!("Adopted{level}"), Node::class());
        class.set_superclass(superclass).unwrap();
        class
    });
    let initialize = imp!(|class: Class| {
        if class == top {
            let object = instance(youngest);
            (0..10).for_each(|_| note(object.number().to_string()));
        }
    });
    top.metaclass().add_method(sel!(initialize), initialize).unwrap();
    assert_eq!(instance(top).number(), 0);
    assert_eq!(notes(), ["0"; 10]);
}

#[test]
fn a_distant_descendant_sees_each_change_to_an_ancestor() {
    #[objc_protocol]
    trait Numbered {
        fn number(&self) -> usize;
    }

    let line = line("Distant", 100, |builder, _| builder);
    let (youngest, protocol) = (instance(line[100]), Protocol::of::<dyn Numbered>());
    let number = || msg_send![youngest, number => usize];
    let _outermost = adding(1_000).in_class(line[0]).install().unwrap();
    assert_eq!(number(), 1_000);
    line[10].add_method(sel!(number), returning(1)).unwrap();
    assert_eq!(number(), 1, "an override hides the hooks above it");
    let _hook = adding(10).in_class(line[20]).install().unwrap();
    assert_eq!(number(), 11);

    let stub = |invocation: &mut Invocation| invocation.set_result(5_usize);
    let pointcut = Hook::matching(Pointcut::all(), stub).in_class(line[30]).install().unwrap();
    assert_eq!([number(), youngest.number()], [5, 5]);
    drop(pointcut);

    assert!(!youngest.conforms_to(protocol));
    line[5].add_protocol(protocol);
    assert!(youngest.conforms_to(protocol));
    line[40].set_superclass(Node::class()).unwrap();
    assert_eq!((number(), youngest.conforms_to(protocol)), (0, false));
}
