//! Compiles and runs every Rust snippet in the README and the manual.

macro_rules! pages {
    ($($name:ident = $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme = "README.md",
    asynchronous = "docs/async.md",
    borrowing = "docs/borrowing.md",
    c_interface = "docs/c-interface.md",
    calls_by_name = "docs/calls-by-name.md",
    classes = "docs/classes.md",
    encodings = "docs/encodings.md",
    from_objective_c = "docs/from-objective-c.md",
    generics = "docs/generics.md",
    interception = "docs/interception.md",
    introspection = "docs/introspection.md",
    kit = "docs/kit.md",
    limits = "docs/limits.md",
    messages = "docs/messages.md",
    object_model = "docs/object-model.md",
    registration = "docs/registration.md",
    saving = "docs/saving.md",
    bridges = "docs/bridges.md",
    safety = "docs/safety.md",
    traits = "docs/traits.md",
}
