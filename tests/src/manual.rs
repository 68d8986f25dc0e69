//! Compiles and runs every Rust snippet in the README and the manual.
//!
//! Two pages build one program from several blocks. `examples/tests/programs` checks
//! `getting-started.md`, and `tests/plugins/walk-through` follows `plugins.md`.

macro_rules! pages {
    ($($name:ident = $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme = "README.md",
    architecture = "docs/architecture.md",
    asynchronous = "docs/async.md",
    bridges = "docs/bridges.md",
    c_interface = "docs/c-interface.md",
    calls_by_name = "docs/calls-by-name.md",
    classes = "docs/classes.md",
    from_objective_c = "docs/from-objective-c.md",
    interception = "docs/interception.md",
    introspection = "docs/introspection.md",
    kit = "docs/kit.md",
    limits = "docs/limits.md",
    messages = "docs/messages.md",
    mocks = "docs/mocks.md",
    object_model = "docs/object-model.md",
    registration = "docs/registration.md",
    safety = "docs/safety.md",
    saving = "docs/saving.md",
    signatures = "docs/signatures.md",
    traits = "docs/traits.md",
}
