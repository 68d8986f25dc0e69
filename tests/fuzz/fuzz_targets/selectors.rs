//! Any text can be looked up, sent and interned, and only a well-formed one names a new method.

#![no_main]

use std::sync::LazyLock;

use objrt::prelude::*;

static CLASS: LazyLock<Class> = LazyLock::new(|| {
    let echo = imp!(|_: &Object, text: String| -> String { text });
    ClassBuilder::new("Target", Object::class()).method(sel!(echo:), echo).register().unwrap()
});

/// The rule for ASCII: one word, or words that each end in a colon, of which the first is there.
fn is_well_formed(name: &str) -> bool {
    name.starts_with(|first: char| first == '_' || first.is_ascii_alphabetic())
        && name.chars().all(|own| own.is_ascii_alphanumeric() || "_:".contains(own))
        && (name.ends_with(':') || !name.contains(':'))
}

libfuzzer_sys::fuzz_target!(|name: &str| {
    let object = CLASS.instantiate(vec![]).unwrap();
    let before = Sel::lookup(name);
    let sent = object.perform_named(name, [Value::from("text")]);
    assert_eq!(sent.is_ok(), ["echo:", "isEqual:"].contains(&name));
    assert!(sent.is_ok() || !sent.unwrap_err().to_string().contains('\r'));
    // Selectors are permanent, so long ones would only fill the memory.
    if name.len() > 48 {
        return assert_eq!(Sel::lookup(name), before);
    }

    let selector = Sel::new(name);
    assert_eq!((selector.name(), Sel::lookup(name)), (name, Some(selector)));
    assert!(!selector.to_string().contains(char::is_control));

    // The class method is checked last and always refused, so that no class is made.
    let builder = ClassBuilder::new("Never", *CLASS).method(selector, Imp::forward());
    let refusal = builder.class_method(Sel::new(""), Imp::forward()).register().unwrap_err();
    if let (ClassError::MalformedSelector { selector: refused, .. }, true) =
        (refusal, name.is_ascii())
    {
        assert_eq!(refused != selector, is_well_formed(name));
    }
});
