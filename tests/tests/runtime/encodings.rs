//! Type encodings.

/// Checks that each type prints as the text, and that the text parses to the same tree.
macro_rules! assert_encodings {
    ($($ty:ty => $text:literal,)*) => {$(
        let encoding = <$ty as objrt::Encode>::encoding();
        assert_eq!(encoding.to_string(), $text, "for {}", stringify!($ty));
        assert_eq!(Ok(encoding), $text.parse());
    )*};
}

mod declared_methods;
mod derive;
mod parsing;
mod properties;
mod rust_types;
