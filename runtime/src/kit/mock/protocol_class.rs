//! The one class that all the mocks of a protocol are instances of.

use std::sync::{LazyLock, Mutex};

use foldhash::HashMap;

use crate::kit::lock;
use crate::{Class, ClassBuilder, ClassError, Imp, Object, Protocol, Sel};

/// The class for mocks of `protocol`. Classes are permanent, so one for each mock would be a leak.
pub(super) fn of(protocol: Protocol) -> Class {
    static CLASSES: LazyLock<Mutex<HashMap<Protocol, Class>>> = LazyLock::new(Mutex::default);
    let root = Object::class();
    let mut selectors = required_selectors(protocol);
    selectors.retain(|&selector| !root.instances_respond_to(selector));

    let mut classes = lock(&CLASSES);
    if let Some(&class) = classes.get(&protocol) {
        return class;
    }
    let mut name = format!("Mock{protocol}Object");
    // A generic protocol's name has brackets.
    name.retain(unicode_ident::is_xid_continue);
    let class = loop {
        let builder = ClassBuilder::new(&name, root).protocol(protocol);
        let add = |builder: ClassBuilder, &selector| builder.method(selector, Imp::forward());
        match selectors.iter().fold(builder, add).register() {
            Err(ClassError::NameTaken { .. }) => name.push('_'),
            class => break class.expect("a protocol's name and selectors are well formed"),
        }
    };
    classes.insert(protocol, class);
    class
}

fn required_selectors(protocol: Protocol) -> Vec<Sel> {
    let methods = protocol.lineage().iter().flat_map(|own| own.methods());
    let required = methods.filter(|own| !own.is_optional() && !own.is_class_method());
    required.map(|own| own.selector()).collect()
}
