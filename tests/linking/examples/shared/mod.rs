//! What must hold once the zoo is registered, checked by name alone.

use objrt::prelude::*;

fn new(class: &str) -> Id<Object> {
    Class::named(class).unwrap().instantiate(vec![]).unwrap()
}

pub fn assert_all_found() {
    let (otter, keeper) = (new("Otter"), new("Keeper"));
    assert_eq!(msg_send![otter.class(), loads => u32], 2);
    assert_eq!(msg_send![otter, depth => u32], 18);
    assert!(otter.conforms_to(Protocol::named("Swimmer").unwrap()));
    assert!(Protocol::named("Tame").is_ok());
    assert_eq!(msg_send![keeper, shout => String], "sit");
    assert!(keeper.responds_to(sel!(whistle)));
    assert_eq!(keeper.class().categories().len(), 1);

    // Only the send that follows names this type.
    #[derive(Clone)]
    struct Fish;
    let is_known = || Value::new(Fish).try_clone().is_some();
    // Other targets have no list of expressions' types, and learn each as its expression runs.
    let is_listed =
        cfg!(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")));
    assert_eq!(is_known(), is_listed);
    assert!(try_msg_send![Object::class(), fish => Fish].is_err());
    assert!(is_known());
}
