//! `is_kind_of`, asked while classes move.

use super::{Payload, race};
use crate::raw::ClassData;
use crate::runtime::ancestry::Ancestors;
use crate::shim::check;
use crate::sync::leak;

type Class = &'static ClassData;

fn class(superclass: Option<Class>) -> Class {
    let class = leak(ClassData { ancestors: Ancestors::below(superclass) });
    superclass.inspect(|superclass| class.update_ancestors(superclass));
    class
}

#[test]
fn a_class_that_moves_never_loses_an_ancestor_that_it_keeps() {
    check(|| {
        let root = class(None);
        let (old, new) = (class(Some(root)), class(Some(root)));
        let moved = class(Some(old));
        let classes = [root, new, moved, class(Some(moved))];
        let reparent = |&[_, new, moved, leaf]: &[Class; 4]| {
            moved.update_ancestors(new);
            leaf.update_ancestors(moved);
        };
        let ask = |&[root, _, _, leaf]: &[Class; 4]| leaf.is_kind_of(root);
        let (_, (), is_kind) = race(classes, reparent, ask);
        assert!(is_kind);
        assert!(classes[3].is_kind_of(new) && !classes[3].is_kind_of(old));
    });
}

/// Two classes trade places. A reader that saw the second move without the first would circle.
#[test]
fn a_reader_that_sees_a_move_sees_the_earlier_ones() {
    check(|| {
        let root = class(None);
        let upper = class(Some(root));
        let shared = ([root, upper, class(Some(upper))], Payload::new(0));
        let trade = |&([root, upper, lower], ref effect): &([Class; 3], Payload)| {
            lower.update_ancestors(root);
            effect.write(1);
            upper.update_ancestors(lower);
        };
        let ask = |&([_, upper, lower], ref effect): &([Class; 3], Payload)| {
            upper.is_kind_of(lower).then(|| (effect.read(), lower.is_kind_of(upper)))
        };
        let (_, (), seen) = race(shared, trade, ask);
        assert!(matches!(seen, None | Some((1, false))));
    });
}
