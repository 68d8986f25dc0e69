//! Classes that the compile-time cases use from another crate.

/// Programs whose mistake shows only when a generic class is instantiated, which the `cargo check`
/// behind `tests/fail.rs` does not do.
#[cfg(doctest)]
mod instantiated {
    macro_rules! cases {
        ($($name:ident),*) => {$(
            #[doc = concat!(
                "```compile_fail,E0080\n",
                include_str!(concat!("../instantiated/", stringify!($name), ".rs")),
                "```"
            )]
            mod $name {}
        )*};
    }

    cases!(a_generic_class_whose_base_moves, override_with_another_signature);
}
